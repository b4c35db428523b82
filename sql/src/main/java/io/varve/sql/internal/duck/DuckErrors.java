package io.varve.sql.internal.duck;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.error.StorageException;
import io.varve.error.VarveException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Restates DuckDB's errors, which come as JSON, in terms of the user's own text. */
public final class DuckErrors {
  static final String NO_FILES =
      "SQL may not reach files in this session. An app allows it with"
          + " SqlOptions.withFileAccess, JDBC with fileAccess=true, and varve sql with --allow-files.";

  private static final String NO_SUCH_COLUMN = "\" does not have a column named \"";
  private static final String HOW_TO_INSTALL = "Please try installing";
  private static final String NEAR = "syntax error at or near ";
  private static final ObjectMapper JSON = new ObjectMapper();

  private DuckErrors() {}

  /** A missing node stands for text that is not JSON, or is nested too deeply to walk safely. */
  static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  /**
   * Whether DuckDB lost the real error. When one of its threads fails while a result streams, it
   * may report only that the others were interrupted.
   */
  public static boolean isLost(VarveException translated) {
    return translated.getCause() != null
        && details(translated.getCause()).path("exception_type").asText().equals("INTERRUPT");
  }

  /** The column that a translated error says is not there, if that is what it says. */
  public static @Nullable String missingColumn(VarveException translated) {
    return translated.getCause() == null ? null : missingColumn(details(translated.getCause()));
  }

  private static @Nullable String missingColumn(JsonNode error) {
    // The error for a qualified name has nothing but its message.
    String message = error.path("exception_message").asText().lines().findFirst().orElse("");
    int at = message.indexOf(NO_SUCH_COLUMN);
    if (at >= 0 && message.endsWith("\"")) {
      return message.substring(at + NO_SUCH_COLUMN.length(), message.length() - 1);
    }
    return error.path("error_subtype").asText().equals("COLUMN_NOT_FOUND")
        ? error.path("name").textValue()
        : null;
  }

  private static JsonNode details(Throwable cause) {
    String raw = String.valueOf(cause.getMessage());
    return json(raw.substring(Math.max(0, raw.indexOf("{\""))));
  }

  /**
   * Varve's text in front of a query.
   *
   * @param casts the column that each cast in it is for, by offset
   */
  record Prefix(String text, Map<Integer, String> casts) {
    static Prefix of(String text) {
      return new Prefix(text, Map.of());
    }
  }

  /** The query ran with the prefix in front of it. */
  static VarveException translate(Exception cause, @Nullable SqlText query, Prefix prefix) {
    JsonNode error = details(cause);
    String type = error.path("exception_type").asText();
    String problem =
        DuckWording.restated(
            problem(
                type,
                error,
                error.path("exception_message").asText(String.valueOf(cause.getMessage()))),
            query);
    String message =
        query != null && error.has("position") ? locate(problem, error, query, prefix) : problem;
    return switch (type) {
      case "Catalog" -> new NotFoundException(message, cause);
      case "IO", "Out of Memory", "INTERNAL", "FATAL" -> new StorageException(message, cause);
      default -> new InvalidInputException(message, cause);
    };
  }

  private static String locate(String problem, JsonNode error, SqlText query, Prefix prefix) {
    int position = offset(prefix.text() + query, error.path("position").asInt(), error);
    int offset = position - prefix.text().length();
    if (error.path("exception_type").asText().equals("Parser")) {
      return query.describe(
          offset,
          "Syntax error",
          query.isAfterFragment(offset) ? "something is missing here" : problem);
    }
    String column = offset < 0 ? prefix.casts().get(position) : query.castAt(offset);
    return query.describe(
        offset, "Error", column == null ? problem : query.cannotHold(column) + problem);
  }

  private static String problem(String type, JsonNode error, String message) {
    if (type.equals("Out of Memory")) {
      // The lines after the first advise settings that SQL cannot change here.
      return message.contains("max_temp_directory_size")
          ? "The query needs to spill more than it may. Make room, or raise the limit with SqlOptions.withSpillLimit or varve sql --spill-limit."
          : "The query needs more memory than it may use: "
              + message.lines().findFirst().orElse("")
              + ". Raise the limit with SqlOptions.withMemoryLimit or varve sql --memory-limit, or use fewer threads.";
    }
    if (type.equals("Permission")) {
      return NO_FILES;
    }
    if (type.equals("Catalog") && error.path("type").asText().equals("Table")) {
      return "there is no table '"
          + error.path("name").asText()
          + "'. Write a table's name as namespace.table, or USE its namespace.";
    }
    if (missingColumn(error) != null) {
      return "there is no column '" + missingColumn(error) + "' here.";
    }
    if (message.contains("current_transaction_invalidation_policy")) {
      // DuckDB would find the values by a statement of its own, before the one that stores rows.
      return "A PIVOT in EXPLAIN or in the source of a write must list its values, as in ON city IN ('Lima').";
    }
    if (message.contains(HOW_TO_INSTALL)) {
      return message.substring(0, message.indexOf(HOW_TO_INSTALL)).strip()
          + " Varve loads no extensions.";
    }
    if (message.contains("INT128") && message.contains("INT64")) {
      return message + ". Cast so large a sum or integer to DECIMAL(38, 0).";
    }
    return message.startsWith(NEAR) ? "unexpected " + message.substring(NEAR.length()) : message;
  }

  /** DuckDB's grammar counts code points, and its later stages count bytes of UTF-8. */
  private static int offset(String sql, int position, JsonNode error) {
    if (error.path("error_subtype").asText().equals("SYNTAX_ERROR")) {
      return sql.offsetByCodePoints(0, Math.min(position, sql.codePointCount(0, sql.length())));
    }
    byte[] bytes = sql.getBytes(UTF_8);
    return new String(bytes, 0, Math.max(0, Math.min(position, bytes.length)), UTF_8).length();
  }
}
