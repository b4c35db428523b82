package io.varve.event;

import io.varve.history.Commit;
import io.varve.maintenance.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Something that a catalog has done, as told to {@code Varve.builder().listener(...)}. Immutable,
 * and its {@code toString} is one line for a person. Varve implements this interface; apps only
 * call it.
 *
 * <p>A commit's operation is {@code append}, {@code merge} or the like, {@code transaction} for
 * several, and {@code create} or {@code alter} for no snapshot. A scan's is {@code read} or {@code
 * count}. A retry's is {@code commit} after a lost race, and {@code write}, {@code maintenance} or
 * {@code migrate} when that starts over. Maintenance gives {@code optimize}, {@code vacuum} or the
 * like, and {@code compact} behind a writer.
 *
 * <p>Dry runs, diffs, feeds, scan tasks and repeated calls to a database or server give no events.
 * At debug level, the logger {@code io.varve.commit} has one line for each commit.
 */
public interface Event {
  /** What happened. A later release may add kinds. */
  enum Kind {
    /**
     * A table has changed. A transaction gives one event for each table that it changes, and a
     * commit that fails gives none.
     */
    COMMIT,
    /** A scan's rows or count have been read, or its stream has failed or been closed. */
    SCAN,
    /** A write is tried again, usually because another writer came first. */
    RETRY,
    /**
     * A maintenance operation other than a dry run has ended. Its commits have their own events.
     */
    MAINTENANCE
  }

  /** What happened. */
  Kind kind();

  /** The table's name, or an empty string for work on the whole catalog. */
  String table();

  /** One of a small set of words, such as {@code append}, {@code count} or {@code optimize}. */
  String operation();

  /** The rows that a commit added, updated or deleted, or that a scan gave or counted. */
  long rows();

  /**
   * The data and delete files that a commit added, the data files that a scan had left after
   * pruning, or the files that maintenance replaced, deleted, copied or checked.
   */
  long files();

  /** The stored size of those {@link #files}; 0 where a maintenance report has none. */
  long bytes();

  /** When it ended, by the catalog's clock. */
  Instant time();

  /**
   * How long it really took. That of a commit starts once its data files are written, and that of a
   * scan includes the app's time between rows.
   */
  Duration duration();

  /** The snapshots that a commit made. */
  List<Commit> commits();

  /** What maintenance returned. */
  Optional<Report> report();

  /** What ended a scan or maintenance, or what caused a retry if that was more than a lost race. */
  Optional<Throwable> failure();
}
