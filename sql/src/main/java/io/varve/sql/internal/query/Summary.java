package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.internal.text.Token;
import io.varve.schema.Field;
import io.varve.schema.Type;
import io.varve.sql.internal.query.Ends.End;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT from one table whose result depends only on the rows at the ends of some columns, and
 * perhaps on the number of all: {@code min}, {@code max} and {@code count(*)}, or {@code ORDER BY}
 * with {@code LIMIT}.
 *
 * @param aggregates whether it needs no more of those rows than the values at the ends
 */
record Summary(List<End> ends, boolean aggregates, boolean counts) {
  private static final Set<String> CLAUSES =
      Set.of(
          "type",
          "cte_map",
          "select_list",
          "from_table",
          "where_clause",
          "aggregate_handling",
          "modifiers");

  /** These make any number of rows from one. */
  static final Set<String> UNNESTING =
      Set.of("unnest", "unlist", "generate_subscripts", "regexp_split_to_table");

  /** The function gives the table's column that an expression names, if any. */
  static Optional<Summary> of(
      JsonNode select, Function<JsonNode, @Nullable Field> columns, Constants constants) {
    if (!SyntaxTree.hasOnly(select, CLAUSES)
        || !select.path("aggregate_handling").asText().equals("STANDARD_HANDLING")) {
      return Optional.empty();
    }
    if (select.has("modifiers")) {
      return first(select, columns, constants).map(end -> new Summary(List.of(end), false, false));
    }
    List<JsonNode> calls = new ArrayList<>();
    if (!select.path("select_list").valueStream().allMatch(item -> collect(item, calls))) {
      return Optional.empty();
    }
    List<End> ends = new ArrayList<>();
    boolean counts = false;
    for (JsonNode call : calls) {
      String name = Token.fold(call.path("function_name").asText());
      Field column =
          call.path("children").size() == 1 ? columns.apply(call.at("/children/0")) : null;
      if (name.equals("count_star")) {
        counts = true;
      } else if (column != null && (name.equals("min") || name.equals("max"))) {
        ends.add(new End(column, name.equals("max"), false, 1));
      } else {
        return Optional.empty();
      }
    }
    return calls.isEmpty() ? Optional.empty() : Optional.of(new Summary(ends, true, counts));
  }

  /** Whether an expression is made of constants, operators and plain calls, which it collects. */
  private static boolean collect(JsonNode node, List<JsonNode> calls) {
    if (SyntaxTree.is(node, "FUNCTION") && !node.path("is_operator").asBoolean()) {
      calls.add(node);
      return !node.has("filter")
          && !node.has("schema")
          && !node.path("order_bys").has("orders")
          && !node.path("export_state").asBoolean();
    }
    return switch (node.path("class").asText()) {
      case "CONSTANT", "PARAMETER" -> true;
      case "CAST" -> collect(node.path("child"), calls);
      case "FUNCTION", "OPERATOR" ->
          node.path("children").valueStream().allMatch(child -> collect(child, calls));
      default -> false;
    };
  }

  private static Optional<End> first(
      JsonNode select, Function<JsonNode, @Nullable Field> columns, Constants constants) {
    JsonNode modifiers = select.path("modifiers");
    JsonNode key = modifiers.at("/0/orders/0");
    JsonNode limit = modifiers.path(1);
    Field column = columns.apply(key.path("expression"));
    Object offset = limit.has("offset") ? constants.valueFor(Type.INT, limit.path("offset")) : 0;
    if (modifiers.size() != 2
        || !limit.path("type").asText().equals("LIMIT_MODIFIER")
        || column == null
        || !(constants.valueFor(Type.INT, limit.path("limit")) instanceof Integer rows && rows > 0)
        || !(offset instanceof Integer skipped && skipped >= 0)
        || SyntaxTree.has(select, "WINDOW")
        || select.findValuesAsText("function_name").stream()
            .anyMatch(name -> UNNESTING.contains(Token.fold(name)))
        || select.path("select_list").valueStream().anyMatch(i -> mayHide(i, column, columns))) {
      return Optional.empty();
    }
    return Optional.of(
        new End(
            column,
            key.path("type").asText().equals("DESCENDING"),
            key.path("null_order").asText().contains("FIRST"),
            (long) rows + skipped));
  }

  /** ORDER BY takes a name for an item of the select list before it does for a column. */
  private static boolean mayHide(
      JsonNode item, Field column, Function<JsonNode, @Nullable Field> columns) {
    if (SyntaxTree.is(item, "STAR")) {
      return !PlainSelect.isBareStar(item);
    }
    List<String> path = SyntaxTree.names(item.path("column_names"));
    String name =
        item.has("alias") || path.isEmpty()
            ? Token.fold(item.path("alias").asText())
            : path.get(path.size() - 1);
    return SyntaxTree.hasUnnamedColumns(item)
        || (name.equals(Token.fold(column.name())) && !column.equals(columns.apply(item)));
  }
}
