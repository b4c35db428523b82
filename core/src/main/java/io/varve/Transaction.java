package io.varve;

import io.varve.data.Batch;
import io.varve.data.Row;
import io.varve.data.RowEdit;
import io.varve.error.UnsupportedFeatureException;
import io.varve.filter.Filter;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.merge.Merge;
import io.varve.schema.Schema;
import io.varve.schema.SchemaUpdate;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads and changes of one table, on which a {@link Table} and a transaction agree.
 *
 * <p>On a {@code Table} each call is a transaction of its own, and has committed when it returns.
 * Inside {@link Table#transaction} the calls see each other's changes, commit together or not at
 * all, and belong to one thread; the versions that they return are provisional.
 *
 * <p>Rows to write may be records, beans and like objects, {@link Row rows}, maps from column
 * names, or {@link Batch batches}, and are matched to columns by name. A column left out takes its
 * write default, or null. A stream is consumed once and closed. Varve implements this interface;
 * apps only call it.
 *
 * <p>An explicit null stays null. A value that does not fit is refused with its table, its column
 * and its row, counted from 1. A call that throws inside a transaction is taken back alone, so the
 * body may catch that and go on.
 *
 * <p>In format v3, rows keep their {@code _row_id} under both copy-on-write and merge-on-read.
 * Format v1 always rewrites. Rewriting a large file that Varve wrote costs little more than reading
 * it: row groups without a change, and columns without one in row groups that lose no row, are
 * copied undecoded. A change to a partition or sort column moves the row, which counts as losing
 * it.
 */
// For a record, update with a UnaryOperator is the more specific; for any other class it does not
// apply.
@SuppressWarnings({"overloads", "FunctionalInterfaceClash"})
public interface Transaction {
  /** The current schema. */
  Schema schema();

  /** The fields by which new files are partitioned, such as {@code day(ts)}. */
  default List<String> partitionFields() {
    throw new UnsupportedFeatureException(
        getClass().getName()
            + " cannot list partition fields. Make it pass Transaction.partitionFields on.");
  }

  /** Reads the current rows with the current schema. */
  default Scan scan() {
    return scan(At.current());
  }

  /** Reads a snapshot with the schema it was written under. */
  default Scan scan(long snapshotId) {
    return scan(At.snapshot(snapshotId));
  }

  /** Reads a point in history. */
  Scan scan(At at);

  /** Adds rows. */
  Commit append(Stream<?> rows);

  /** Adds rows. */
  default Commit append(Iterable<?> rows) {
    return append(stream(rows));
  }

  /** Replaces all rows, in one snapshot. */
  default Commit overwrite(Stream<?> rows) {
    return overwrite(Filter.all(), rows);
  }

  /** Replaces all rows, in one snapshot. */
  default Commit overwrite(Iterable<?> rows) {
    return overwrite(stream(rows));
  }

  /** Replaces the rows that match a filter. Every new row must match it too. */
  Commit overwrite(Filter filter, Stream<?> rows);

  /** Replaces the rows that match a filter. Every new row must match it too. */
  default Commit overwrite(Filter filter, Iterable<?> rows) {
    return overwrite(filter, stream(rows));
  }

  /** Replaces the rows that match a filter. Every new row must match it too. */
  default Commit overwrite(String filter, Iterable<?> rows) {
    return overwrite(Filter.parse(filter), rows);
  }

  /**
   * Replaces each partition for which there is a new row, and leaves the others.
   *
   * <p>That includes their rows inside files of older specs. An unpartitioned table is one
   * partition.
   */
  Commit overwritePartitions(Stream<?> rows);

  /** Replaces each partition for which there is a new row, and leaves the others. */
  default Commit overwritePartitions(Iterable<?> rows) {
    return overwritePartitions(stream(rows));
  }

  /**
   * Gives the table another definition and other rows, in one snapshot on main. Its UUID, location,
   * refs and history stay, and so do the properties that the definition does not set. A column
   * keeps its field ID only if its name matches and its type is equal or promoted.
   *
   * @throws io.varve.error.CommitConflictException if another commit changes main or the schema
   *     meanwhile
   */
  default Commit replace(TableDefinition definition, Stream<?> rows) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " cannot replace its table. Make it pass Transaction.replace on.");
  }

  /**
   * Deletes the rows for which a filter is true.
   *
   * <p>A file whose statistics prove that all its rows match is dropped unread.
   */
  Commit delete(Filter filter);

  /** Deletes the rows for which a filter is true. */
  default Commit delete(String filter) {
    return delete(Filter.parse(filter));
  }

  /**
   * Sets top-level columns in the rows that match.
   *
   * <p>Rows that already have the new values are not counted or rewritten.
   */
  Commit update(Filter filter, Map<String, ? extends @Nullable Object> values);

  /** Sets top-level columns in the rows that match. */
  default Commit update(String filter, Map<String, ? extends @Nullable Object> values) {
    return update(Filter.parse(filter), values);
  }

  /**
   * Changes each row that matches by a function, called once for it. Columns that the record lacks
   * keep their values.
   *
   * <p>The record may leave out columns, but no field inside one.
   */
  <T extends Record> Commit update(Filter filter, Class<T> type, UnaryOperator<T> function);

  /**
   * Changes each row that matches by a function, called once for it. Columns that the record lacks
   * keep their values.
   */
  default <T extends Record> Commit update(
      String filter, Class<T> type, UnaryOperator<T> function) {
    return update(Filter.parse(filter), type, function);
  }

  /**
   * Like {@link #update(Filter, Class, UnaryOperator)}, for any class that {@link Scan#as} takes.
   * The function may change the object that it is given, and return it.
   */
  default <T> Commit update(Filter filter, Class<T> type, Function<T, T> function) {
    throw new UnsupportedFeatureException(
        getClass().getName()
            + " cannot update rows as "
            + type.getSimpleName()
            + ". Make it pass Transaction.update(Filter, Class, Function) on.");
  }

  /** See {@link #update(Filter, Class, Function)}. */
  default <T> Commit update(String filter, Class<T> type, Function<T, T> function) {
    return update(Filter.parse(filter), type, function);
  }

  /**
   * Replaces the rows that have the same keys as the given ones, and adds the rest. The given rows'
   * keys must be distinct and not null. A column that a row leaves out loses its value, which
   * {@link #merge} keeps. Rows that do not fit in memory spill to disk.
   *
   * <p>If the table had a key twice, one row remains.
   *
   * @param keys the key columns; none means the schema's identifier fields
   */
  Commit upsert(Stream<?> rows, String... keys);

  /** See {@link #upsert(Stream, String...)}. */
  default Commit upsert(Iterable<?> rows, String... keys) {
    return upsert(stream(rows), keys);
  }

  /**
   * Updates, deletes and inserts rows by key, in one snapshot, as in {@code merge(rows, m ->
   * m.on("id").latestBy("lsn").deleteWhen("op = 'd'"))}. It reads only the files that the keys can
   * touch, and rows that do not fit in memory spill to disk.
   */
  default Commit merge(Stream<?> rows, Consumer<Merge> clauses) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " cannot merge rows. Make it pass Transaction.merge on.");
  }

  /** See {@link #merge(Stream, Consumer)}. */
  default Commit merge(Iterable<?> rows, Consumer<Merge> clauses) {
    return merge(stream(rows), clauses);
  }

  /**
   * Runs a body once, which picks among the rows that match a filter and changes them in one
   * snapshot. All those rows count as read.
   *
   * <p>A wrapper that does not pass this call on has SQL's {@code UPDATE} refused, and a {@code
   * DELETE} whose condition is no plain filter.
   */
  default Commit edit(RowEdit.Kind kind, Filter candidates, Consumer<RowEdit> body) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " cannot edit rows. Make it pass Transaction.edit on.");
  }

  /**
   * Copies the rows of Parquet files into the table, matching columns by name whatever field IDs
   * the files carry.
   *
   * @param files paths or URIs
   */
  Commit importParquet(List<String> files);

  /**
   * Makes Parquet files part of the table where they lie, through a name mapping. They must stay as
   * they are. Expiry never deletes one that lies outside the table's directory. A file is refused
   * if its field IDs conflict with the table's, if it spans partitions, or if the table has it
   * already.
   *
   * <p>Clean-up cannot see the imports of a table on a store, other than S3, for which its process
   * has no storage. So a table on such a store imports in place only from the same one, and one
   * that has imported in place cannot move its metadata there.
   *
   * @param files paths or URIs
   */
  Commit importParquetInPlace(List<String> files);

  /**
   * Changes columns, partitioning or sort order, and returns the new schema. Makes no snapshot and
   * touches no data file, except as {@link SchemaUpdate#makeRequired} says.
   */
  Schema evolve(Consumer<SchemaUpdate> changes);

  /** Sets table properties. */
  void setProperties(Map<String, String> properties);

  /** Removes table properties. */
  void removeProperties(String... keys);

  private static Stream<?> stream(Iterable<?> rows) {
    return StreamSupport.stream(rows.spliterator(), false);
  }
}
