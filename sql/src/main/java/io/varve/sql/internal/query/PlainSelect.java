package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.internal.text.Token;
import io.varve.schema.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT that makes its rows from each row of one source alone. A filter on a column that it
 * hands on therefore means the same before it as after it.
 */
final class PlainSelect {
  private static final Set<String> CLAUSES =
      Set.of("type", "cte_map", "select_list", "from_table", "where_clause", "aggregate_handling");
  private static final Set<String> BARE_STAR = Set.of("class", "type", "query_location", "columns");

  /** On a struct, these give columns with names of their own. */
  private static final Set<String> EXPANDING = Set.of("unnest", "unlist");

  private PlainSelect() {}

  /**
   * The columns of a plain SELECT by name, each with the table's column that it is, or null if it
   * is computed. Empty for any other SELECT.
   *
   * @param source the same for what it selects from
   * @param columns gives the table's column that an expression names, if any
   */
  static Optional<Map<String, @Nullable Field>> columns(
      JsonNode select,
      Map<String, @Nullable Field> source,
      Function<JsonNode, @Nullable Field> columns) {
    if (!SyntaxTree.hasOnly(select, CLAUSES)
        || !select.path("aggregate_handling").asText().equals("STANDARD_HANDLING")
        || select.path("from_table").path("type").asText().equals("JOIN")
        || SyntaxTree.has(select, "WINDOW")
        || reachesUnnamedColumns(select.path("where_clause"))) {
      return Optional.empty();
    }
    Map<String, @Nullable Field> given = new HashMap<>();
    int count = 0;
    for (JsonNode item : select.path("select_list")) {
      if (isBareStar(item)) {
        given.putAll(source);
        count += source.size();
      } else {
        String name = nameOf(item);
        if (name == null) {
          return Optional.empty();
        }
        given.put(name, columns.apply(item));
        count++;
      }
    }
    // DuckDB renames columns that share a name.
    return given.size() == count ? Optional.of(given) : Optional.empty();
  }

  /** Whether it is {@code SELECT * FROM ... WHERE ...}, and otherwise names its columns. */
  static boolean hasOnlyItsStar(JsonNode select) {
    return SyntaxTree.hasOnly(select, CLAUSES)
        && select.path("select_list").size() == 1
        && isBareStar(select.at("/select_list/0"))
        && !SyntaxTree.hasUnnamedColumns(select.path("from_table"))
        && !reachesUnnamedColumns(select.path("where_clause"));
  }

  /** Null unless the item is certainly one column of that name. */
  private static @Nullable String nameOf(JsonNode item) {
    if (reachesUnnamedColumns(item)
        || EXPANDING.contains(Token.fold(item.path("function_name").asText()))) {
      return null;
    }
    if (item.has("alias")) {
      return Token.fold(item.path("alias").asText());
    }
    List<String> path = SyntaxTree.names(item.path("column_names"));
    return path.isEmpty() ? null : path.get(path.size() - 1);
  }

  static boolean isBareStar(JsonNode item) {
    return SyntaxTree.is(item, "STAR")
        && SyntaxTree.hasOnly(item, BARE_STAR)
        && !item.path("columns").asBoolean();
  }

  private static boolean reachesUnnamedColumns(JsonNode expression) {
    return SyntaxTree.is(expression, "STAR")
        || SyntaxTree.is(expression, "POSITIONAL_REFERENCE")
        || SyntaxTree.hasUnnamedColumns(expression);
  }
}
