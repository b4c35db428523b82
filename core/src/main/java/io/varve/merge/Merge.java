package io.varve.merge;

import io.varve.data.Batch;
import io.varve.filter.Filter;
import io.varve.schema.Schema;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The clauses of a merge of <em>source</em> rows into a table, whose rows are the <em>target</em>.
 * Without any, a source row updates the target rows that have its key, and is inserted if there are
 * none. An update sets the columns that the source row has; those that it leaves out keep their
 * values.
 *
 * <p>A condition tests the source row's columns, and the target row's as {@code target.price},
 * which are null for a source row that matches none. Source rows may have a column that the table
 * lacks if a condition or {@link #latestBy} names it; it is not stored.
 *
 * <p>Each clause may be given once, in any order, and returns this object. A merge that is given a
 * function runs it on the calling thread, a batch at a time, and does not start over after a
 * conflict. Varve implements this interface; apps only call it.
 */
public interface Merge {
  /** Takes the fate of some rows of a batch of the target. Each may be changed once. */
  interface Changes {
    /** Deletes the rows with these indexes in the batch. */
    void delete(int... rows);

    /** Sets top-level columns of the rows with these indexes, from a row of values for each. */
    void update(int[] rows, Batch values);
  }

  /** Decides what becomes of target rows that match. Those that it leaves alone stay. */
  @FunctionalInterface
  interface Matched {
    /** Each row of one batch matches that row of the other. */
    void decide(Batch target, Batch source, Changes changes);
  }

  /**
   * Matches rows by these columns, in place of the table's identifier fields.
   *
   * <p>Null keys are refused, and so are duplicates without {@link #latestBy}; see {@link
   * #allowAnyKeys}.
   */
  Merge on(String... keys);

  /**
   * Of the source rows with one key, only that with the highest value in this column counts; of
   * equals, the last. If the table has the column, a row is also ignored if its value is lower than
   * the target row's, or than that of a delete which an unexpired snapshot remembers.
   *
   * <p>Such deletes are kept in their snapshot's statistics file, which each later merge with this
   * clause reads. A rollback or restore forgets the deletes that it undoes, an erasure those with
   * its values, and a clone all of them. An engine that computes statistics for a snapshot, as
   * {@code ANALYZE} does, replaces that snapshot's.
   */
  Merge latestBy(String column);

  /** A source row for which this is true deletes the rows it matches, and is never inserted. */
  Merge deleteWhen(Filter condition);

  /** See {@link #deleteWhen(Filter)}. */
  default Merge deleteWhen(String condition) {
    return deleteWhen(Filter.parse(condition));
  }

  /** Updates only where this is true. */
  Merge updateWhen(Filter condition);

  /** See {@link #updateWhen(Filter)}. */
  default Merge updateWhen(String condition) {
    return updateWhen(Filter.parse(condition));
  }

  /** Updates no top-level columns but these, and that of {@link #latestBy}. */
  Merge updateOnly(String... columns);

  /** Updates no row. */
  default Merge withoutUpdates() {
    return updateWhen(Filter.all().not());
  }

  /** Inserts only where this is true. */
  Merge insertWhen(Filter condition);

  /** See {@link #insertWhen(Filter)}. */
  default Merge insertWhen(String condition) {
    return insertWhen(Filter.parse(condition));
  }

  /** Inserts no row. */
  default Merge withoutInserts() {
    return insertWhen(Filter.all().not());
  }

  /** Deletes the rows that pass a filter on the table's columns and match no source row. */
  Merge deleteUnmatched(Filter scope);

  /** See {@link #deleteUnmatched(Filter)}. */
  default Merge deleteUnmatched(String scope) {
    return deleteUnmatched(Filter.parse(scope));
  }

  /**
   * Declares columns that source rows may have beside the table's. They are not stored.
   *
   * <p>Under a schema merge, every new column that is not declared here is stored.
   */
  Merge sourceColumns(Schema columns);

  /**
   * Lets source rows share a key, and have null in it, which matches nothing. As in SQL, the merge
   * is then refused only if a target row matches two source rows.
   */
  Merge allowAnyKeys();

  /**
   * Narrows the match. The function gets a batch of the target and one of the source, whose rows
   * have equal keys pair by pair, and says for each pair whether it matches.
   */
  Merge matching(BiFunction<Batch, Batch, boolean[]> test);

  /** Takes the place of the usual update. */
  Merge whenMatched(Matched action);

  /** Takes the place of the usual insert: the function gives the rows to add, as for an append. */
  Merge whenNotMatched(Function<Batch, ? extends Iterable<?>> rows);

  /** Decides about the rows that pass a filter on the table's columns and match no source row. */
  Merge whenNotMatchedBySource(Filter scope, BiConsumer<Batch, Changes> action);
}
