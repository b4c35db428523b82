package io.varve.history;

import io.varve.internal.time.Offsets;
import java.time.Duration;
import java.time.Instant;

/**
 * A point in a table's history. The current table and branches read with the current schema; every
 * other point reads with the schema that its snapshot was written under.
 *
 * <p>Asking for a point that has expired gives an error that names the earliest one left. Snapshots
 * written under format v1 have no version.
 */
public sealed interface At {
  /** The latest commit. */
  static At current() {
    return new Current();
  }

  /** The snapshot with this ID. */
  static At snapshot(long id) {
    return new SnapshotId(id);
  }

  /** The table's first write is version 0, the next version 1, and so on across all branches. */
  static At version(long version) {
    return new Version(version);
  }

  /** The snapshot that was current at this time. */
  static At time(Instant time) {
    return new Time(time);
  }

  /**
   * The snapshot that was current this long before now. A catalog that was given a clock counts
   * back from that clock's time, when it uses the point.
   */
  static At ago(Duration offset) {
    return Offsets.remember(new Time(Instant.now().minus(offset.abs())), offset.abs());
  }

  /** The head of a branch, or a tag. */
  static At ref(String name) {
    return new Named(name);
  }

  /** The snapshot on which the commit with this snapshot ID was made. */
  static At before(long snapshotId) {
    return new Before(snapshotId);
  }

  /** See {@link At#current}. */
  record Current() implements At {}

  /**
   * See {@link At#snapshot}.
   *
   * @param id the snapshot ID
   */
  record SnapshotId(long id) implements At {}

  /**
   * See {@link At#version}.
   *
   * @param number the version
   */
  record Version(long number) implements At {}

  /**
   * See {@link At#time}.
   *
   * @param instant the time
   */
  record Time(Instant instant) implements At {}

  /**
   * See {@link At#ref}.
   *
   * @param name the branch or tag
   */
  record Named(String name) implements At {}

  /**
   * See {@link At#before}.
   *
   * @param snapshotId the commit's snapshot ID
   */
  record Before(long snapshotId) implements At {}
}
