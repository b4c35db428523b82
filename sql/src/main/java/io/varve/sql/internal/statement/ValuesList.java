package io.varve.sql.internal.statement;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Source;
import io.varve.internal.text.Token;
import io.varve.schema.Field;
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.query.Conversions;
import io.varve.sql.internal.query.Query;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.query.TableColumns;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.QueryParser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The VALUES of an INSERT. */
record ValuesList(Source source, List<ValuesRow> rows) {
  /** The expressions that one query checks, as its columns. */
  private static final int CHECKED_AT_ONCE = 500;

  /** A null value is DEFAULT. */
  record ValuesRow(int start, List<@Nullable Fragment> values) {}

  private record Cell(Field column, Fragment value) {}

  /** What follows the word VALUES. */
  static ValuesList parse(Cursor cursor) {
    return new ValuesList(
        cursor.source(),
        cursor.separated(
            ",",
            () ->
                new ValuesRow(
                    cursor.peek().start(),
                    cursor.<@Nullable Fragment>list(
                        () -> cursor.accept("DEFAULT") ? null : QueryParser.expression(cursor)))));
  }

  boolean readsTables() {
    return rows.stream()
        .flatMap(row -> row.values().stream())
        .anyMatch(value -> value != null && !value.tables().isEmpty());
  }

  void requireOneValueForEach(String table, List<Field> columns) {
    for (ValuesRow row : rows) {
      if (row.values().size() != columns.size()) {
        throw new InvalidInputException(
            source.describe(
                row.start(), "Error", TableColumns.mismatch(table, columns, row.values().size())));
      }
    }
  }

  /** Each value is cast by itself, or DuckDB would first force a column's values into one type. */
  Rows open(Call call, String table, List<Field> columns) {
    requireOneValueForEach(table, columns);
    SqlText text = call.newText().into(table);
    Conversions conversions = new Conversions(text, call::warn);
    List<Cell> computed = new ArrayList<>();
    Set<List<Object>> seen = new HashSet<>();
    String separator = "VALUES (";
    for (ValuesRow row : rows) {
      for (int i = 0; i < columns.size(); i++) {
        Fragment value = row.values().get(i);
        Field column = columns.get(i);
        text.append(i == 0 ? separator : ", ").appendCast(value, column);
        if (value != null
            && Conversions.concerns(column.type())
            && !conversions.checkLiteral(value, column)
            && (hasParameter(value)
                || seen.add(List.of(i, source.text().substring(value.start(), value.end()))))) {
          computed.add(new Cell(column, value));
        }
      }
      separator = "), (";
    }
    for (int from = 0; from < computed.size(); from += CHECKED_AT_ONCE) {
      check(
          call,
          text.sibling(),
          conversions,
          computed.subList(from, Math.min(computed.size(), from + CHECKED_AT_ONCE)));
    }
    text.append(")");
    return call.query(
        text,
        given ->
            IntStream.range(0, columns.size())
                .mapToObj(i -> text.columnFor(given.get(i).type(), columns.get(i), null))
                .toList());
  }

  private static boolean hasParameter(Fragment value) {
    return value.pieces().stream()
        .anyMatch(piece -> piece instanceof Token token && token.kind() == Token.Kind.PARAMETER);
  }

  /** The casts hide what the values were, so they are asked for apart, as one wide row. */
  private static void check(Call call, SqlText uncast, Conversions statement, List<Cell> cells) {
    String separator = "VALUES ((";
    for (Cell cell : cells) {
      uncast.append(separator).appendFor(cell.value(), cell.column().type());
      separator = "), (";
    }
    Conversions conversions = statement.of(uncast);
    List<Field> originals =
        conversions.originals(
            Query.columns(call.session().engine(), uncast.append("))"), call::scan),
            cells.stream().map(Cell::column).toList(),
            cells.stream().<@Nullable Fragment>map(Cell::value).toList());
    if (!originals.isEmpty()) {
      conversions.checked(call.query(uncast, given -> originals)).drain(checked -> {});
    }
  }
}
