package io.varve;

import static java.util.Objects.requireNonNull;

import io.varve.error.InvalidInputException;
import io.varve.internal.commit.WriterClaim;
import io.varve.internal.storage.Locations;
import io.varve.maintenance.ExpiryOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link TableWriter}. Immutable. */
public final class WriterOptions {
  private final String name;

  // Set only on a copy that has not been handed out yet.
  private @Nullable Path log;
  private List<String> keys = List.of();
  private @Nullable String latestBy;
  private Duration maxDelay = Duration.ofMinutes(1);
  private long maxBytes = 64 << 20;
  private boolean forcedReplay;
  private boolean compacts = true;
  private @Nullable ExpiryOptions expiry;

  private WriterOptions(String name) {
    this.name = name;
  }

  /**
   * A table has one writer of a name at a time: opening another fences off the earlier one.
   *
   * <p>No call forgets a name: its table properties stay. A REST catalog does not guard table
   * properties, so there opening a writer adds an empty snapshot.
   */
  public static WriterOptions named(String name) {
    return new WriterOptions(WriterClaim.checkName(name));
  }

  /**
   * Makes rows durable in a log before they are committed. The next writer of this name with this
   * directory commits whatever a crash left there.
   *
   * <p>Threads share the log's syncs, and committed rows are overwritten in it at once. Another
   * table's log is never replayed. An erasure lists each log that was not closed as a remaining
   * copy, even one that you deleted; it does not list an open writer without a log.
   *
   * @param directory on a local disk, outside the table, and for this writer alone
   */
  public WriterOptions withLog(Path directory) {
    Path absolute = Locations.requireOnDisk(directory).toAbsolutePath().normalize();
    return with(copy -> copy.log = absolute);
  }

  /** The columns by which upserts and deletes find rows. The default is the identifier fields. */
  public WriterOptions withKeys(String... columns) {
    return with(copy -> copy.keys = List.of(columns));
  }

  /**
   * Lets the change with the highest value in a column win for its key, in whatever order changes
   * come, deletes included.
   */
  public WriterOptions latestBy(String column) {
    return with(copy -> copy.latestBy = requireNonNull(column, "column"));
  }

  /** How long a row may wait until its commit begins. The default is a minute. */
  public WriterOptions withMaxDelay(Duration delay) {
    if (delay.isNegative()) {
      throw new InvalidInputException(
          "The delay of writer '" + name + "' is " + delay + ". Give zero or more.");
    }
    return with(copy -> copy.maxDelay = delay);
  }

  /**
   * The size of the waiting rows, uncompressed, at which a commit begins. Calls wait while twice as
   * much is uncommitted. The default is 64 MiB.
   */
  public WriterOptions withMaxBytes(long bytes) {
    if (bytes < 1) {
      throw new InvalidInputException(
          "The commit size of writer '" + name + "' is " + bytes + " bytes. Give 1 or more.");
    }
    return with(copy -> copy.maxBytes = bytes);
  }

  /**
   * Replays a log even if another writer of this name, a rollback or an erasure has come since. Its
   * rows may then overwrite newer ones, or bring back erased values.
   */
  public WriterOptions withForcedReplay() {
    return with(copy -> copy.forcedReplay = true);
  }

  /**
   * Leaves all maintenance to others. By default a writer compacts the table in the background.
   *
   * <p>That compaction merges a partition's small files once there are 16, rewrites a file once one
   * row in 16 is deleted, and merges a file's position deletes once there are 16 files of them. It
   * keeps the columns that can still be undropped, and skips partitions with ORC, Avro or encrypted
   * files. A failure is logged and tried again later, and closing the writer waits for the work
   * that is due.
   */
  public WriterOptions withoutMaintenance() {
    return with(
        copy -> {
          copy.compacts = false;
          copy.expiry = null;
        });
  }

  /** Expires snapshots now and then, beside compacting. By default a writer expires nothing. */
  public WriterOptions withExpiry(ExpiryOptions options) {
    return with(
        copy -> {
          copy.compacts = true;
          copy.expiry = requireNonNull(options, "options");
        });
  }

  /** See {@link #named}. */
  public String name() {
    return name;
  }

  /** See {@link #withLog}. */
  public Optional<Path> log() {
    return Optional.ofNullable(log);
  }

  /** See {@link #withKeys}. */
  public List<String> keys() {
    return keys;
  }

  /** See {@link #latestBy(String)}. */
  public Optional<String> latestBy() {
    return Optional.ofNullable(latestBy);
  }

  /** See {@link #withMaxDelay}. */
  public Duration maxDelay() {
    return maxDelay;
  }

  /** See {@link #withMaxBytes}. */
  public long maxBytes() {
    return maxBytes;
  }

  /** See {@link #withForcedReplay}. */
  public boolean forcesReplay() {
    return forcedReplay;
  }

  /** See {@link #withoutMaintenance}. */
  public boolean compacts() {
    return compacts;
  }

  /** See {@link #withExpiry}. */
  public Optional<ExpiryOptions> expiry() {
    return Optional.ofNullable(expiry);
  }

  private WriterOptions with(Consumer<WriterOptions> change) {
    WriterOptions copy = new WriterOptions(name);
    copy.log = log;
    copy.keys = keys;
    copy.latestBy = latestBy;
    copy.maxDelay = maxDelay;
    copy.maxBytes = maxBytes;
    copy.forcedReplay = forcedReplay;
    copy.compacts = compacts;
    copy.expiry = expiry;
    change.accept(copy);
    return copy;
  }
}
