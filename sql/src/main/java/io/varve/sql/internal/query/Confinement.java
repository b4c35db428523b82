package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.internal.text.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tells, from DuckDB's own parse, whether a query may run where DuckDB can open tables' files. */
final class Confinement {
  private static final Set<String> TABLE_FUNCTIONS = Set.of("range", "generate_series", "unnest");

  /** The first binds text as a query, and the second shows bounds, which deleted rows count in. */
  private static final Set<String> PRYING_FUNCTIONS = Set.of("json_serialize_plan", "stats");

  /** Outside its scope, DuckDB would try the name of a common table expression as a file's. */
  private static final Pattern NO_FILE_NAME = Pattern.compile("[\\p{L}\\p{N}_ ]+");

  private Confinement() {}

  /** Whether it takes rows from nothing but views that Varve supplies, and from values. */
  static boolean holds(JsonNode statement, Predicate<String> isView) {
    List<JsonNode> nodes = SyntaxTree.all(statement);
    Set<String> common = new HashSet<>();
    for (JsonNode node : nodes) {
      node.at("/cte_map/map").forEach(entry -> common.add(Token.fold(entry.path("key").asText())));
    }
    Predicate<String> isTable =
        isView.or(
            name -> common.contains(Token.fold(name)) && NO_FILE_NAME.matcher(name).matches());
    return !statement.isMissingNode()
        && nodes.stream()
            .allMatch(
                node ->
                    !PRYING_FUNCTIONS.contains(Token.fold(node.path("function_name").asText()))
                        && (!node.has("from_table") || isClosed(node.path("from_table"), isTable)));
  }

  /** The queries inside a source are judged by themselves. */
  private static boolean isClosed(JsonNode source, Predicate<String> isTable) {
    JsonNode function = source.path("function");
    return switch (source.path("type").asText()) {
      case "SUBQUERY", "EXPRESSION_LIST", "EMPTY" -> true;
      case "JOIN" ->
          isClosed(source.path("left"), isTable) && isClosed(source.path("right"), isTable);
      case "BASE_TABLE" ->
          !source.has("schema_name")
              && !source.has("catalog_name")
              && isTable.test(source.path("table_name").asText());
      case "TABLE_FUNCTION" ->
          !function.has("schema")
              && !function.has("catalog")
              && TABLE_FUNCTIONS.contains(Token.fold(function.path("function_name").asText()));
      default -> false;
    };
  }
}
