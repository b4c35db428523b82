package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.history.UndroppedColumn;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Schema;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.syntax.Travel;
import java.util.List;
import java.util.stream.Stream;

/** RESTORE and UNDROP COLUMN. */
final class HistoryStatements {
  private HistoryStatements() {}

  static Action restore(Cursor cursor) {
    boolean rowsOnly = cursor.accept("ROWS", "OF");
    cursor.accept("TABLE");
    List<String> name = Statements.tableName(cursor);
    cursor.accept("TO");
    Travel travel = Travel.parse(cursor);
    return Action.alone(
        "RESTORE",
        call -> {
          Table table = call.handle(name);
          Schema before = table.schema();
          At at = call.point(travel, table);
          Commit commit = rowsOnly ? table.restoreRows(at) : table.restore(at);
          Schema after = table.schema();
          Outcome outcome =
              commit.changed() || after.equals(before)
                  ? Outcome.of(commit)
                  : new Outcome(
                      null, List.of(commit), List.of("restored the columns; no rows changed"));
          return outcome.warning(before.warnings(), after);
        });
  }

  static Action undropColumn(Cursor cursor, List<String> name) {
    cursor.expect("COLUMN");
    List<String> path = cursor.path();
    String newName = cursor.accept("AS") ? cursor.name() : null;
    return Action.alone(
        "UNDROP COLUMN",
        call -> {
          Table table = call.catalog().table(call.wholeTable(name));
          String column = Identifiers.join(path);
          List<String> known = table.schema().warnings();
          UndroppedColumn back =
              newName == null ? table.undropColumn(column) : table.undropColumn(column, newName);
          String done = table.name() + ": undropped column " + back.field().name();
          return new Outcome(
                  null, List.of(), Stream.concat(Stream.of(done), back.warning().stream()).toList())
              .warning(known, table.schema());
        });
  }
}
