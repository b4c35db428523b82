package io.varve.sql.internal.statement;

import static java.util.Objects.requireNonNull;

import io.varve.data.Batch;
import io.varve.internal.text.Cursor;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.syntax.Relation;
import java.util.List;

/** The statements and functions that stand in FROM, and whose rows Varve computes. */
final class Requests {
  private Requests() {}

  /** The cursor holds just the request: a statement without its brackets, or a function call. */
  static Relation.Computed rows(Cursor cursor, Call call) {
    if (cursor.accept("table_changes")) {
      return TableChanges.parse(cursor, call);
    }
    Action listing =
        cursor.oneOf("SHOW", "DESCRIBE", "DESC").equals("SHOW")
            ? Listings.show(cursor)
            : Listings.describe(cursor);
    cursor.expectEnd();
    try (Rows rows = requireNonNull(listing.run(call).rows())) {
      List<Batch> batches = rows.stream().toList();
      return new Relation.Computed(rows.schema(), (columns, filter) -> batches.stream());
    }
  }
}
