package io.varve;

import io.varve.data.Batch;
import io.varve.data.Row;
import io.varve.error.UnsupportedFeatureException;
import io.varve.filter.Filter;
import io.varve.history.Snapshot;
import io.varve.schema.Converter;
import io.varve.schema.Schema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A read of one snapshot. Immutable and thread-safe: refining it returns another, and later commits
 * do not change what it gives.
 *
 * <p>Results stream. A stream releases its files when it is exhausted, fails or is closed, so close
 * one that you may not finish. Varve implements this interface; apps only call it.
 */
public interface Scan {
  /**
   * Keeps these columns, in this order. A path such as {@code address.city} keeps that part of its
   * struct.
   */
  Scan select(String... columns);

  /** Keeps the rows that match this filter too. It may test columns that are not selected. */
  Scan where(Filter filter);

  /** Keeps the rows that match a filter such as {@code city = 'Lima' AND id IN (1, 2)}. */
  Scan where(String filter);

  /** Stops after this many rows. */
  Scan limit(long rows);

  /**
   * Makes each reading or count fail with {@link io.varve.error.TimedOutException} once it has run
   * this long, the app's time between rows included. It stops before the next file or batch, so a
   * call to the storage is waited for.
   */
  default Scan withTimeout(Duration timeout) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " does not implement withTimeout.");
  }

  /** Reads this snapshot's rows with the table's current columns. */
  Scan withCurrentSchema();

  /** The columns that the scan gives. */
  Schema schema();

  /** The snapshot being read; empty for a table that has none. */
  Optional<Snapshot> snapshot();

  /**
   * What a reader should know: that the snapshot was never the table's current one, if so. Running
   * the scan, or restoring its point, logs the same.
   */
  default List<String> warnings() {
    return List.of();
  }

  /** The number of rows, from metadata alone where that is enough. */
  long count();

  /** The rows as column batches, the fastest form. */
  Stream<Batch> batches();

  /**
   * The batches for a query engine that applies the scan's filter again. Where most rows match, the
   * others may be left in, which is quicker. Deleted rows never are.
   */
  default Stream<Batch> looseBatches() {
    return batches();
  }

  /** The rows. */
  Stream<Row> rows();

  /**
   * The rows as records, beans, Kotlin data classes or classes with a constructor for their fields.
   * Properties match columns ignoring case and underscores, and only those columns are read.
   *
   * @param converters any that come before the catalog's
   */
  default <T> Stream<T> as(Class<T> type, Converter<?>... converters) {
    if (type.isRecord() && converters.length == 0) {
      return records(type.asSubclass(Record.class)).map(type::cast);
    }
    BatchMapper<T> mapper = BatchMapper.of(type, schema(), List.of(converters));
    return batches().flatMap(batch -> mapper.map(batch).stream());
  }

  /** The rows {@link #as} records. */
  <T extends Record> Stream<T> records(Class<T> type);

  /** Passes each batch to an action, on the calling thread. */
  default void forEachBatch(Consumer<? super Batch> action) {
    try (Stream<Batch> batches = batches()) {
      batches.forEachOrdered(action);
    }
  }

  /** All the rows, in memory. */
  default List<Row> toList() {
    try (Stream<Row> rows = rows()) {
      return rows.toList();
    }
  }

  /** All the rows as {@link #records records}, in memory. */
  default <T extends Record> List<T> toList(Class<T> type) {
    try (Stream<T> records = records(type)) {
      return records.toList();
    }
  }

  /** All the rows {@link #as} objects of any class, in memory. */
  default <T> List<T> toList(Class<T> type, Converter<?>... converters) {
    try (Stream<T> objects = as(type, converters)) {
      return objects.toList();
    }
  }

  /** What each stage of pruning skips. Reads metadata, footers and dictionaries, but no rows. */
  Explanation explain();

  /**
   * Splits the scan into tasks of about this many bytes on disk, to run elsewhere. Together they
   * give its rows.
   */
  List<ScanTask> tasks(long targetBytes);

  /** Plans the files, for a query engine. Empty for a metadata table, and with a limit. */
  default Optional<ScanPlan> plan() {
    return Optional.empty();
  }
}
