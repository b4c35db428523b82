package io.varve.sql.internal.query;

import static io.varve.internal.text.Identifiers.quote;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.filter.Filter;
import io.varve.internal.text.Token;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.sql.internal.duck.DuckTypes;
import io.varve.sql.internal.duck.Execution;
import io.varve.sql.internal.duck.SqlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table that a join's condition equates with values of the source. They give a
 * filter that every matching row passes: the values while they are few, and otherwise their range.
 */
final class SourceKeys {
  private static final int MOST_VALUES = 100_000;
  private static final long MOST_BYTES = 4 << 20;

  /** These give the same answer each time, so a key may be computed apart from the join. */
  private static final Set<String> FUNCTIONS =
      Set.of("+", "-", "*", "||", "lower", "upper", "trim");

  private static final Set<String> CASTS =
      Set.of("INTEGER", "BIGINT", "VARCHAR", "DATE", "TIMESTAMP", "UUID");
  private static final Pattern EXACT =
      Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\\(.*\\)");
  private static final Pattern TIME = Pattern.compile("DATE|TIMESTAMP( WITH TIME ZONE)?");

  private final String target;
  private final Schema schema;
  private final String sourceAlias;
  private final List<Key> keys = new ArrayList<>();

  /** {@code used} has the folded names that the value takes for columns of the source. */
  private record Key(Field column, String value, Set<String> used, boolean matchesNull) {}

  /** The SELECT joins a view of the table, under an alias, to the source. */
  SourceKeys(JsonNode select, String view, String alias, Schema schema) {
    this.target = Token.fold(alias);
    this.schema = schema;
    JsonNode source = select.at("/from_table/right");
    String named = source.path("alias").asText();
    sourceAlias = named.isEmpty() ? source.at("/function/function_name").asText() : named;
    // Storing a source of several tables would hide their names from the condition.
    if (select.at("/from_table/left/table_name").asText().equals(view)
        && !source.path("type").asText().equals("JOIN")) {
      for (JsonNode test : Conditions.conjuncts(select.path("where_clause"))) {
        String type = test.path("type").asText();
        boolean matchesNull = type.equals("COMPARE_NOT_DISTINCT_FROM");
        if (matchesNull || type.equals("COMPARE_EQUAL")) {
          add(test.path("left"), test.path("right"), matchesNull);
          add(test.path("right"), test.path("left"), matchesNull);
        }
      }
    }
  }

  /** Empty if it has none. */
  String sourceAlias() {
    return sourceAlias;
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  List<String> columns() {
    return schema.fields().stream()
        .filter(field -> keys.stream().anyMatch(key -> key.column().equals(field)))
        .map(Field::name)
        .toList();
  }

  /** Reads the keys from the temporary table in which the source is stored. */
  Filter filter(Execution execution, SqlText blank, String table, String alias, Schema source) {
    List<String> names = source.names().stream().map(Token::fold).toList();
    List<Filter> filters = new ArrayList<>();
    for (Key key : keys) {
      Values values =
          new Values(execution, blank, key, " FROM " + quote(table) + " AS " + quote(alias));
      // Another name is a word such as current_date, or a mistake that the join reports.
      if (names.containsAll(key.used()) && values.areComparable(table)) {
        Filter filter = values.filter();
        filters.add(
            key.matchesNull() && values.hasNull()
                ? filter.or(Filter.col(key.column().name()).isNull())
                : filter);
      }
    }
    return new Filter.And(filters);
  }

  private void add(JsonNode left, JsonNode right, boolean matchesNull) {
    Optional<Field> column = column(left);
    Set<String> used = new HashSet<>();
    String value =
        column.isEmpty() || right.findValue("column_names") == null ? null : spell(right, used);
    if (value != null) {
      keys.add(new Key(column.get(), value, used, matchesNull));
    }
  }

  private Optional<Field> column(JsonNode node) {
    List<String> path = SyntaxTree.names(node.path("column_names"));
    return path.size() == 1 || (path.size() == 2 && path.get(0).equals(target))
        ? field(path.get(path.size() - 1))
        : Optional.empty();
  }

  private Optional<Field> field(String name) {
    return schema.fields().stream()
        .filter(field -> Token.fold(field.name()).equals(name))
        .findFirst();
  }

  /** An expression of the source's columns as SQL; null for any other. */
  private @Nullable String spell(JsonNode node, Set<String> used) {
    if (SyntaxTree.is(node, "COLUMN_REF")) {
      List<String> path = SyntaxTree.names(node.path("column_names"));
      boolean qualified = path.size() > 1 && path.get(0).equals(Token.fold(sourceAlias));
      if (path.get(0).equals(target) || (!qualified && field(path.get(0)).isPresent())) {
        return null;
      }
      used.add(path.get(qualified ? 1 : 0));
      return path.stream().map(part -> quote(part)).collect(Collectors.joining("."));
    }
    if (SyntaxTree.is(node, "CONSTANT")) {
      JsonNode value = node.at("/value/value");
      return switch (node.at("/value/type/id").asText()) {
        case "INTEGER" -> value.isInt() ? value.asText() : null;
        case "VARCHAR" -> value.isTextual() ? "'" + value.asText().replace("'", "''") + "'" : null;
        default -> null;
      };
    }
    String type = node.at("/cast_type/id").asText();
    if (SyntaxTree.is(node, "CAST")
        && CASTS.contains(type)
        && !node.at("/cast_type").has("type_info")) {
      String operand = spell(node.path("child"), used);
      return operand == null ? null : "CAST(" + operand + " AS " + type + ")";
    }
    String function = node.path("function_name").asText();
    List<@Nullable String> operands =
        node.path("children")
            .valueStream()
            .<@Nullable String>map(child -> spell(child, used))
            .toList();
    return SyntaxTree.is(node, "FUNCTION")
            && FUNCTIONS.contains(function)
            && node.path("schema").asText("main").equals("main")
            && operands.stream().allMatch(Objects::nonNull)
        ? quote(function) + "(" + String.join(", ", operands) + ")"
        : null;
  }

  /** Queries of one key's values in the source. */
  private record Values(Execution execution, SqlText blank, Key key, String from) {
    /** Whether a value that equals the column's is also that value once cast to its type. */
    boolean areComparable(String table) {
      String given = ask("typeof(any_value(TRY(" + key.value() + ")))" + from);
      Type type = key.column().type();
      return switch (type.kind()) {
        case INT, LONG -> given.equals("VARCHAR") || EXACT.matcher(given).matches();
        case DECIMAL -> EXACT.matcher(given).matches();
        case DATE, TIMESTAMP, TIMESTAMPTZ ->
            (TIME.matcher(given).matches() || given.equals("VARCHAR")) && areFinite();
        case TIMESTAMP_NS, TIMESTAMPTZ_NS -> given.equals("TIMESTAMP_NS") && areFinite();
        case UUID -> given.equals("UUID") || given.equals("VARCHAR");
        // Only a table's definition shows a collation, under which different texts are equal.
        case STRING ->
            given.equals("VARCHAR")
                && ask("count(*) FROM duckdb_tables() WHERE sql LIKE '% COLLATE %' AND table_name = '"
                        + table
                        + "'")
                    .equals("0");
        case BOOLEAN, FLOAT, DOUBLE, BINARY -> given.equalsIgnoreCase(DuckTypes.name(type));
        default -> false;
      };
    }

    /** A filter cannot hold an infinite time. */
    private boolean areFinite() {
      return ask("count(*)" + from + " WHERE NOT isfinite(" + cast() + ")").equals("0");
    }

    private String cast() {
      return "TRY(CAST(" + key.value() + " AS " + DuckTypes.name(key.column().type()) + "))";
    }

    boolean hasNull() {
      return !ask("count(*)" + from + " WHERE TRY(" + key.value() + ") IS NULL").equals("0");
    }

    Filter filter() {
      Field column = key.column();
      String value = cast();
      List<Object> listed =
          list(
              "DISTINCT " + value + from + " LIMIT " + (MOST_VALUES + 1),
              column.type(),
              MOST_BYTES);
      if (listed == null) {
        List<Object> range =
            requireNonNull(
                list(
                    "unnest([min(" + value + "), max(" + value + ")])" + from,
                    column.type(),
                    Long.MAX_VALUE));
        return Filter.col(column.name()).between(range.get(0), range.get(1));
      }
      return listed.isEmpty() ? Filter.all().not() : Filter.col(column.name()).in(listed);
    }

    private String ask(String query) {
      return (String) requireNonNull(list(query, Type.STRING, Long.MAX_VALUE)).get(0);
    }

    /** The values that are not null, or null if there are too many. */
    private @Nullable List<Object> list(String query, Type type, long mostBytes) {
      List<Object> values = new ArrayList<>();
      long rows = 0;
      long bytes = 0;
      try (BatchSource batches =
          execution.run(
              blank.sibling().append("SELECT " + query), List.of(Field.optional("value", type)))) {
        for (VectorBatch batch = batches.next(); batch != null; batch = batches.next()) {
          rows += batch.size();
          bytes += batch.heapBytes();
          if (rows > MOST_VALUES || bytes > mostBytes) {
            return null;
          }
          batch.values("value").stream().filter(Objects::nonNull).forEach(values::add);
        }
      }
      return values;
    }
  }
}
