package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.filter.Filter;
import io.varve.filter.Filter.Operator;
import io.varve.internal.value.StoredValues;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns conditions in DuckDB's syntax tree into filters that mean exactly the same. */
final class Conditions {
  /** Well inside the limit on filters. */
  private static final int MAX_DEPTH = 50;

  private static final Set<String> CONTAINS = Set.of("contains", "list_contains");
  private static final Set<String> BARE_SELECT =
      Set.of("type", "select_list", "from_table", "aggregate_handling");

  private final Function<JsonNode, @Nullable Field> columns;
  private final Constants constants;

  /** The function gives the column that a node names, if it is certainly one of this table's. */
  Conditions(Function<JsonNode, @Nullable Field> columns, Constants constants) {
    this.columns = columns;
    this.constants = constants;
  }

  /** The conditions that are joined by AND. */
  static List<JsonNode> conjuncts(JsonNode condition) {
    if (!condition.path("type").asText().equals("CONJUNCTION_AND")) {
      return condition.isMissingNode() ? List.of() : List.of(condition);
    }
    return children(condition).stream().flatMap(child -> conjuncts(child).stream()).toList();
  }

  Optional<Filter> translate(JsonNode node) {
    return translate(node, 0);
  }

  private Optional<Filter> translate(JsonNode node, int depth) {
    if (depth > MAX_DEPTH) {
      return Optional.empty();
    }
    List<JsonNode> children = children(node);
    return switch (node.path("type").asText()) {
      case "CONJUNCTION_AND" -> all(children, depth).map(Filter.And::new);
      case "CONJUNCTION_OR" -> all(children, depth).map(Filter.Or::new);
      case "OPERATOR_NOT" -> translate(children.get(0), depth + 1).map(Filter::not);
      case "OPERATOR_IS_NULL" -> test(Operator.IS_NULL, children);
      case "OPERATOR_IS_NOT_NULL" -> test(Operator.IS_NULL, children).map(Filter::not);
      case "COMPARE_IN" -> test(Operator.IN, children);
      case "COMPARE_NOT_IN" -> test(Operator.IN, children).map(Filter::not);
      case "COMPARE_EQUAL" -> compare(node, Operator.EQ, Operator.EQ);
      case "COMPARE_NOTEQUAL" -> compare(node, Operator.NE, Operator.NE);
      case "COMPARE_LESSTHAN" -> compare(node, Operator.LT, Operator.GT);
      case "COMPARE_LESSTHANOREQUALTO" -> compare(node, Operator.LE, Operator.GE);
      case "COMPARE_GREATERTHAN" -> compare(node, Operator.GT, Operator.LT);
      case "COMPARE_GREATERTHANOREQUALTO" -> compare(node, Operator.GE, Operator.LE);
      case "COMPARE_BETWEEN" -> between(node);
      case "COLUMN_REF" -> column(node, Type.Kind.BOOLEAN).map(name -> Filter.col(name).eq(true));
      case "FUNCTION" -> like(node, children).or(() -> contains(node, children, depth));
      case "SUBQUERY" -> any(node, depth);
      default -> Optional.empty();
    };
  }

  private Optional<List<Filter>> all(List<JsonNode> nodes, int depth) {
    List<Filter> parts =
        nodes.stream().flatMap(node -> translate(node, depth + 1).stream()).toList();
    return parts.size() == nodes.size() ? Optional.of(parts) : Optional.empty();
  }

  private Optional<Filter> compare(JsonNode node, Operator operator, Operator flipped) {
    JsonNode left = node.path("left");
    JsonNode right = node.path("right");
    return test(operator, List.of(left, right)).or(() -> test(flipped, List.of(right, left)));
  }

  /** Both bounds or neither, since one of another type changes how DuckDB compares the other. */
  private Optional<Filter> between(JsonNode node) {
    JsonNode input = node.path("input");
    return test(Operator.GE, List.of(input, node.path("lower")))
        .flatMap(low -> test(Operator.LE, List.of(input, node.path("upper"))).map(low::and));
  }

  private Optional<Filter> like(JsonNode node, List<JsonNode> operands) {
    if (!node.path("function_name").asText().equals("~~")
        || operands.size() != 2
        || !(constants.valueFor(Type.STRING, operands.get(1)) instanceof String pattern)
        || pattern.isEmpty()
        || pattern.indexOf('%') != pattern.length() - 1
        || pattern.indexOf('_') >= 0) {
      return Optional.empty();
    }
    String prefix = pattern.substring(0, pattern.length() - 1);
    return column(operands.get(0), Type.Kind.STRING)
        .map(name -> Filter.col(name).startsWith(prefix));
  }

  /** {@code id IN [1, 2]}, and so {@code id IN ?}, is parsed as {@code contains([1, 2], id)}. */
  private Optional<Filter> contains(JsonNode node, List<JsonNode> operands, int depth) {
    return CONTAINS.contains(node.path("function_name").asText()) && operands.size() == 2
        ? inList(operands.get(1), operands.get(0), depth)
        : Optional.empty();
  }

  /** {@code id = ANY(list)} is parsed as {@code id IN (SELECT unnest(list))}. */
  private Optional<Filter> any(JsonNode node, int depth) {
    JsonNode select = node.at("/subquery/node");
    JsonNode unnest = select.at("/select_list/0");
    return node.path("subquery_type").asText().equals("ANY")
            && node.path("comparison_type").asText().equals("COMPARE_EQUAL")
            && SyntaxTree.hasOnly(select, BARE_SELECT)
            && select.at("/from_table/type").asText().equals("EMPTY")
            && !select.path("from_table").has("sample")
            && select.path("select_list").size() == 1
            && unnest.path("function_name").asText().equals("unnest")
            && unnest.path("children").size() == 1
        ? inList(node.path("child"), unnest.at("/children/0"), depth)
        : Optional.empty();
  }

  /** A list of text has that type, whereas text between brackets takes the column's. */
  private Optional<Filter> inList(JsonNode value, JsonNode list, int depth) {
    Field column = columns.apply(value);
    List<JsonNode> elements = children(list);
    if (column == null
        || !list.path("function_name").asText().equals("list_value")
        || (column.type().kind() != Type.Kind.STRING
            && elements.stream()
                .anyMatch(element -> constants.valueFor(Type.STRING, element) != null))) {
      return Optional.empty();
    }
    if (elements.isEmpty()) {
      // No row matches. But a null is unknown rather than false, which matters under NOT.
      return depth == 0 ? Optional.of(new Filter.Or(List.of())) : Optional.empty();
    }
    return test(Operator.IN, Stream.concat(Stream.of(value), elements.stream()).toList());
  }

  private Optional<String> column(JsonNode node, Type.Kind kind) {
    return Optional.ofNullable(columns.apply(node))
        .filter(field -> field.type().kind() == kind)
        .map(Field::name);
  }

  /** The operands are a column and then constants. */
  private Optional<Filter> test(Operator operator, List<JsonNode> operands) {
    Field column = columns.apply(operands.get(0));
    if (column == null
        || !StoredValues.hasOrder(column.type())
        || column.type().kind() == Type.Kind.UNKNOWN) {
      return Optional.empty();
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (JsonNode operand : operands.subList(1, operands.size())) {
      values.add(constants.valueFor(column.type(), operand));
    }
    return values.contains(null)
        ? Optional.empty()
        : Optional.of(new Filter.Comparison(column.name(), operator, values));
  }

  private static List<JsonNode> children(JsonNode node) {
    return node.path("children").valueStream().toList();
  }
}
