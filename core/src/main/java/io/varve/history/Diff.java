package io.varve.history;

import io.varve.error.UnsupportedFeatureException;
import io.varve.filter.Filter;
import io.varve.schema.Schema;
import io.varve.schema.SchemaChange;
import java.util.List;
import java.util.stream.Stream;

/**
 * How one point of a table differs from another. Immutable. Varve implements this interface; apps
 * only call it.
 *
 * <p>Only files that differ are opened, and a compaction shows nothing. Where both points have such
 * files their rows are sorted, in {@code java.io.tmpdir} if need be. Keys longer than 1 KiB are
 * paired, but come in no useful order. The first point may be the expired parent of a snapshot that
 * remains, if that only added or compacted files.
 *
 * <p>Equal rows are counted. NaN equals NaN; 0.0 and -0.0 differ, as do maps with their entries in
 * another order. A date that became a timestamp is compared as midnight, and counts as widened only
 * where the spec allows that promotion. Rows cannot be compared across a change to an unrelated
 * type.
 */
public interface Diff {
  /** The changes to the schema, by field ID, so that a rename is a rename. */
  List<SchemaChange> schemaChanges();

  /**
   * The columns of the changed rows: those of the second point, as optional, and widened where the
   * first point's are wider. An old row has null, or the initial default, in a column it lacked.
   *
   * <p>To replay the changes, first bring your copy to this schema by field ID. The values of a
   * column that was undropped then arrive as changes.
   */
  Schema schema();

  /**
   * The net changes to the rows, in no stated order within a step. Each call reads the files that
   * differ. The stream releases them when it is exhausted, fails or is closed.
   */
  Stream<RowChange> rows();

  /**
   * Like {@link #rows}, as records, beans or the like. Only their columns are read and compared.
   */
  default <T> Stream<RecordChange<T>> records(Class<T> type) {
    throw lacks("records");
  }

  /**
   * Keeps these columns of the second point, so that an update of others alone is no change. The
   * keys need not be among them.
   */
  default Diff select(String... columns) {
    throw lacks("select");
  }

  /**
   * Compares only the rows that match this filter too, and opens only the files that may hold some.
   * A row that comes to match is an insert, and one that ceases to is a delete.
   */
  default Diff where(Filter filter) {
    throw lacks("where");
  }

  /** See {@link #where(Filter)}. */
  default Diff where(String filter) {
    return where(Filter.parse(filter));
  }

  /**
   * Gives the changes of each commit in turn, oldest first.
   *
   * <p>If a rollback or expiry left no line of commits between the points, the first step is the
   * net change to where the surviving line begins.
   */
  default Diff byCommit() {
    throw lacks("byCommit");
  }

  /**
   * Gives the net changes of each transaction in turn, oldest first, and so passes through no state
   * that readers never saw.
   *
   * <p>Commits that a fast-forward published together are one step too.
   */
  default Diff byTransaction() {
    throw lacks("byTransaction");
  }

  private UnsupportedFeatureException lacks(String method) {
    return new UnsupportedFeatureException(
        getClass().getName() + " does not pass Diff." + method + " on.");
  }
}
