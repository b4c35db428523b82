package io.varve.sql.internal.statement;

import io.varve.Transaction;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Token;
import io.varve.internal.value.JavaValues;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.query.TableColumns;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.syntax.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code PARTITION (city = 'Lima', day)} in an INSERT. A column with a value is <em>fixed</em>. */
record PartitionClause(List<Part> parts) {
  static final PartitionClause NONE = new PartitionClause(List.of());

  /** The value is null if the rows give it. */
  record Part(String column, @Nullable Value value) {}

  static PartitionClause parse(Cursor cursor) {
    return new PartitionClause(
        cursor.list(
            () -> new Part(cursor.name(), cursor.accept("=") ? Value.parse(cursor) : null)));
  }

  /**
   * The fixed columns with their Java values. Refuses a column that does not partition the table.
   */
  Map<Field, @Nullable Object> fixed(Call call, String name, Transaction table) {
    Map<Field, @Nullable Object> fixed = new LinkedHashMap<>();
    if (parts.isEmpty()) {
      return fixed;
    }
    List<String> spec = table.partitionFields();
    List<Field> columns =
        TableColumns.named(name, table.schema(), parts.stream().map(Part::column).toList());
    for (int i = 0; i < parts.size(); i++) {
      Field column = columns.get(i);
      Value value = parts.get(i).value();
      if (spec.stream().noneMatch(field -> isOf(field, column, value != null))) {
        throw new InvalidInputException(
            "Table %s is %s, so PARTITION cannot %s '%s'. Use INSERT INTO ... REPLACE WHERE."
                .formatted(
                    name,
                    spec.isEmpty()
                        ? "not partitioned"
                        : "partitioned by " + String.join(", ", spec),
                    value == null ? "name" : "give a value for",
                    column.name()));
      }
      if (value != null) {
        fixed.put(column, value.orNull(column.type(), call.parameters()));
      }
    }
    return fixed;
  }

  /** Whether some partitions are known only from the rows. */
  boolean isDynamic() {
    return parts.stream().anyMatch(part -> part.value() == null);
  }

  static Filter filter(Map<Field, @Nullable Object> fixed) {
    List<Filter> tests = new ArrayList<>();
    fixed.forEach(
        (column, value) ->
            tests.add(
                value == null
                    ? Filter.col(column.name()).isNull()
                    : Filter.col(column.name()).eq(value)));
    return new Filter.And(tests);
  }

  /** The rows with the fixed columns added. */
  static Stream<Batch> complete(Rows rows, Map<Field, @Nullable Object> fixed) {
    if (fixed.isEmpty()) {
      return rows.stream();
    }
    List<Field> fields = new ArrayList<>(rows.schema().fields());
    fixed.keySet().forEach(column -> fields.add(Field.optional(column.name(), column.type())));
    Schema schema = Schema.of(fields);
    return rows.stream()
        .map(
            batch -> {
              List<Column> columns = new ArrayList<>(((VectorBatch) batch).columns());
              fixed.forEach(
                  (column, value) ->
                      columns.add(
                          Columns.constant(
                              column.type(),
                              value == null ? null : JavaValues.toStored(column.type(), value),
                              batch.size())));
              return new VectorBatch(schema, batch.size(), columns);
            });
  }

  /**
   * Whether a partition field, such as {@code city} or {@code bucket(8, id)}, is made of a column.
   */
  private static boolean isOf(String partitionField, Field column, boolean asItIs) {
    Cursor cursor = Cursor.over("partition field", partitionField);
    if (!cursor.peek(1).is("(")) {
      return cursor.path().equals(List.of(column.name()));
    }
    String transform = cursor.name();
    cursor.expect("(");
    if (cursor.peek().kind() == Token.Kind.NUMBER) {
      cursor.next();
      cursor.expect(",");
    }
    return (asItIs ? transform.equals("identity") : !transform.equals("void"))
        && cursor.path().equals(List.of(column.name()));
  }
}
