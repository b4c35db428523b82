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
 *
 * <p>One snapshot always gives its rows in the same order. What Varve cannot read, such as an ORC
 * file, is refused before the first row, and only if the scan needs it. A column that a file lacks
 * is read as its identity partition value, through the name mapping, as its initial default, or as
 * null.
 *
 * <p>A scan reads ahead by about an eighth of the heap, at most 256 MiB, and has at most twice as
 * many data files open as there are processors (four on one). The keys of equality deletes stay
 * until it closes, and spill to disk.
 *
 * <p>A scan made in a transaction can be read after its commit, unless the transaction's own
 * manifests outgrew a thirty-second of the heap. Once the transaction is abandoned, it is refused.
 */
public interface Scan {
  /**
   * Keeps these columns, in this order. A path such as {@code address.city} keeps that part of its
   * struct.
   *
   * <p>Lists and maps have paths such as {@code items.element.price} and {@code
   * prices.value.amount}. In format v3, {@code _row_id} and {@code _last_updated_sequence_number}
   * can be selected and tested too.
   */
  Scan select(String... columns);

  /** Keeps the rows that match this filter too. It may test columns that are not selected. */
  Scan where(Filter filter);

  /** Keeps the rows that match a filter such as {@code city = 'Lima' AND id IN (1, 2)}. */
  Scan where(String filter);

  /**
   * Stops after this many rows.
   *
   * <p>It applies after all filters, wherever it is called.
   */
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

  /**
   * The number of rows, from metadata alone where that is enough.
   *
   * <p>It reads a data file's rows only if the file has equality deletes or the filter may match
   * part of it. It reads another writer's footer, unless the file's value counts bear out its row
   * count.
   */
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
   * <p>An exact name wins, and several matches are an error. A property with no column is empty if
   * it is an {@code Optional}, and null if it is another object and the class has all the table's
   * columns, which rules out a misspelling. A primitive or required one is refused.
   *
   * <p>Reading calls the constructor that takes the most final fields, then setters, and sets any
   * other field directly. Parameters match fields by name, which the defaults of Maven, Gradle and
   * Kotlin preserve ({@code -g} or {@code -parameters}). Kotlin's default arguments are not
   * applied.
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
   *
   * <p>It splits at row groups. A scan with a limit is a single task.
   */
  List<ScanTask> tasks(long targetBytes);

  /** Plans the files, for a query engine. Empty for a metadata table, and with a limit. */
  default Optional<ScanPlan> plan() {
    return Optional.empty();
  }
}
