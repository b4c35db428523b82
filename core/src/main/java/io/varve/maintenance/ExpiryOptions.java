package io.varve.maintenance;

import io.varve.error.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which snapshots {@link Maintenance#expireSnapshots(ExpiryOptions)} keeps. A ref's own retention
 * wins over these. Immutable.
 */
public final class ExpiryOptions {
  private final @Nullable Duration retention;
  private final @Nullable Instant cutoff;
  private final @Nullable Integer minSnapshots;
  private final boolean dropUnused;

  private ExpiryOptions(
      @Nullable Duration retention,
      @Nullable Instant cutoff,
      @Nullable Integer minSnapshots,
      boolean dropUnused) {
    this.retention = retention;
    this.cutoff = cutoff;
    this.minSnapshots = minSnapshots;
    this.dropUnused = dropUnused;
  }

  /** As the table's {@code history.expire.*} properties say. */
  public static ExpiryOptions defaults() {
    return new ExpiryOptions(null, null, null, false);
  }

  /** Keeps the snapshots younger than this. */
  public ExpiryOptions withRetention(Duration value) {
    if (value.isNegative()) {
      throw new InvalidInputException(
          "The retention " + value + " is negative. Give zero or more.");
    }
    return new ExpiryOptions(value, null, minSnapshots, dropUnused);
  }

  /** Expires only the snapshots from before this time. It takes the place of a retention. */
  public ExpiryOptions olderThan(Instant time) {
    return new ExpiryOptions(null, time, minSnapshots, dropUnused);
  }

  /** Keeps this many of each branch's latest snapshots, however old. */
  public ExpiryOptions withMinSnapshots(int count) {
    if (count < 1) {
      throw new InvalidInputException(
          "A branch cannot keep " + count + " snapshots. Give 1 or more.");
    }
    return new ExpiryOptions(retention, cutoff, count, dropUnused);
  }

  /**
   * Also drops the schemas and partition specs that nothing left needs.
   *
   * <p>A schema is kept while files still hold one of its dropped columns.
   */
  public ExpiryOptions droppingUnusedSchemas() {
    return new ExpiryOptions(retention, cutoff, minSnapshots, true);
  }

  /** The age, unless it is the table's. */
  public Optional<Duration> retention() {
    return Optional.ofNullable(retention);
  }

  /** The time given to {@link #olderThan}, if any. */
  public Optional<Instant> cutoff() {
    return Optional.ofNullable(cutoff);
  }

  /** The count, unless it is the table's. */
  public Optional<Integer> minSnapshots() {
    return Optional.ofNullable(minSnapshots);
  }

  /** Whether unused schemas and specs are dropped. */
  public boolean dropsUnusedSchemas() {
    return dropUnused;
  }
}
