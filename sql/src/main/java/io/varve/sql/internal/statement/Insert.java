package io.varve.sql.internal.statement;

import static java.util.Objects.requireNonNull;

import io.varve.Transaction;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.history.Commit;
import io.varve.internal.text.Cursor;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.duck.Execution;
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.query.Conversions;
import io.varve.sql.internal.query.EditQuery;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.query.TableColumns;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.session.Target;
import io.varve.sql.internal.syntax.Clause;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.QueryParser;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * INSERT INTO and INSERT OVERWRITE. The rows are either a query or plain VALUES.
 *
 * @param columns empty for all of the table's, or for those that the query names
 * @param replaced the condition of REPLACE WHERE
 */
record Insert(
    List<String> table,
    boolean overwrite,
    PartitionClause partition,
    List<String> columns,
    boolean byName,
    @Nullable Fragment replaced,
    @Nullable Fragment query,
    @Nullable ValuesList values)
    implements Action {

  static Action parse(Cursor cursor) {
    boolean overwrite = cursor.oneOf("INTO", "OVERWRITE").equals("OVERWRITE");
    if (!cursor.peek(1).is(".")) {
      cursor.accept("TABLE");
    }
    List<String> table = Statements.tableName(cursor);
    PartitionClause partition =
        cursor.accept("PARTITION") ? PartitionClause.parse(cursor) : PartitionClause.NONE;
    boolean listed =
        cursor.at("(")
            && !cursor.peek(1).is("from")
            && (cursor.peek(2).is(",") || cursor.peek(2).is(")"));
    List<String> columns = listed ? cursor.list(cursor::name) : List.of();
    boolean byName = !listed && cursor.accept("BY", "NAME");
    Fragment replaced =
        !overwrite && partition.parts().isEmpty() && cursor.accept("REPLACE", "WHERE")
            ? Clause.expression(cursor, "select", "values", "with", "from", "table")
            : null;
    if (cursor.at("DEFAULT", "VALUES")) {
      throw Refusals.error(cursor, "DEFAULT VALUES", "Write VALUES (DEFAULT, ...).");
    }
    int start = cursor.position();
    if (cursor.accept("VALUES")) {
      if (byName) {
        throw cursor.error(
            "BY NAME needs a query, whose columns have names. List the columns instead");
      }
      ValuesList values = ValuesList.parse(cursor);
      if (cursor.atEnd()) {
        return new Insert(table, overwrite, partition, columns, false, replaced, null, values);
      }
      cursor.rewind(start);
    }
    return new Insert(
        table, overwrite, partition, columns, byName, replaced, QueryParser.query(cursor), null);
  }

  @Override
  public Outcome run(Call call) {
    Target target = call.writable(table);
    return call.session()
        .write(
            target,
            values == null || values.readsTables(),
            editor -> Outcome.of(write(call, target.table(), editor)));
  }

  private Commit write(Call call, String name, Transaction editor) {
    Schema schema = editor.schema();
    Map<Field, @Nullable Object> fixed = partition.fixed(call, name, editor);
    Filter scope =
        replaced == null ? PartitionClause.filter(fixed) : filter(call, schema, replaced);
    try (Rows rows = rows(call, name, schema, fixed.keySet())) {
      Stream<Batch> batches = PartitionClause.complete(rows, fixed);
      if (!overwrite && replaced == null) {
        return editor.append(batches);
      }
      return partition.isDynamic()
          ? editor.overwritePartitions(batches)
          : editor.overwrite(scope, batches);
    }
  }

  /** The new rows, cast and checked, without the columns that PARTITION gives. */
  Rows rows(Call call, String name, Schema schema, Set<Field> fixed) {
    if (values != null) {
      return values.open(call, name, columns(name, schema, columns, fixed));
    }
    SqlText text = call.newText().into(name).append(requireNonNull(query));
    Conversions conversions = new Conversions(text, call::warn);
    return conversions.checked(
        call.query(
            text,
            given -> {
              List<Field> fields =
                  columns(
                      name,
                      schema,
                      byName ? given.stream().map(Field::name).toList() : columns,
                      fixed);
              if (given.size() != fields.size()) {
                throw new InvalidInputException(TableColumns.mismatch(name, fields, given.size()));
              }
              return conversions.cast(given, fields);
            }));
  }

  private static List<Field> columns(
      String name, Schema schema, List<String> named, Set<Field> fixed) {
    List<Field> fields = TableColumns.named(name, schema, named);
    for (Field column : fixed) {
      if (!named.isEmpty() && fields.contains(column)) {
        throw new InvalidInputException(
            "Column '"
                + column.name()
                + "' has its value from PARTITION. Leave it out of the rows.");
      }
    }
    return fields.stream().filter(column -> !fixed.contains(column)).toList();
  }

  private Filter filter(Call call, Schema schema, Fragment condition) {
    try (Execution execution = call.session().engine().begin()) {
      Filter filter =
          EditQuery.exactFilter(
              execution, call.newText(), table.get(table.size() - 1), schema, condition);
      if (filter == null) {
        throw new InvalidInputException(
            condition
                .source()
                .describe(
                    condition.start(),
                    "Error",
                    "REPLACE WHERE compares the table's columns with constants of their types. For any other condition, DELETE and INSERT inside BEGIN. The columns are: "
                        + String.join(", ", schema.names())
                        + "."));
      }
      return filter;
    }
  }
}
