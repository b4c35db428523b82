package io.varve.sql.internal.export;

import io.varve.data.Row;
import io.varve.history.RowChange;
import io.varve.schema.Schema;
import java.util.function.BiConsumer;

/** How a changed row is spelled for programs. */
public final class ChangeLabels {
  public static final String COLUMN = "_change";

  private ChangeLabels() {}

  /** Passes on a change's rows, each with its label. An update has two. */
  public static void forEachRow(RowChange change, BiConsumer<String, Row> rows) {
    boolean update = change.kind() == RowChange.Kind.UPDATE;
    if (change.before() != null) {
      rows.accept(update ? "update_before" : "delete", change.before());
    }
    if (change.after() != null) {
      rows.accept(update ? "update_after" : "insert", change.after());
    }
  }

  /** The name of an added column, with underscores in front until the table has no such one. */
  public static String freeName(String name, Schema schema) {
    return schema.names().stream().anyMatch(name::equalsIgnoreCase)
        ? freeName("_" + name, schema)
        : name;
  }
}
