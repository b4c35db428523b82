package io.varve.sql;

import io.varve.Catalog;
import io.varve.error.InvalidInputException;
import io.varve.maintenance.Progress;
import io.varve.sql.internal.duck.Engine;
import io.varve.sql.internal.duck.Resources;
import io.varve.sql.internal.session.Session;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link SqlSession} may do, and whom it tells. Immutable. */
public final class SqlOptions {
  private static final long LEAST_MEMORY_BYTES = 16 << 20;

  private final boolean fileAccess;
  private final boolean locations;
  private final Consumer<Progress> progress;
  private final Resources resources;
  private final @Nullable Duration timeout;

  private SqlOptions(
      boolean fileAccess,
      boolean locations,
      Consumer<Progress> progress,
      Resources resources,
      @Nullable Duration timeout) {
    this.timeout = timeout;
    this.resources = resources;
    this.fileAccess = fileAccess;
    this.locations = locations;
    this.progress = progress;
  }

  /** SQL reaches nothing but the catalog's tables, and makes new ones in the warehouse. */
  public static SqlOptions defaults() {
    return new SqlOptions(false, false, progress -> {}, Resources.DEFAULTS, null);
  }

  /**
   * Whether queries may read any file that the process can, as with {@code read_csv}. This allows
   * {@link #withLocations locations} too.
   */
  public SqlOptions withFileAccess(boolean allowed) {
    return new SqlOptions(allowed, locations, progress, resources, timeout);
  }

  /**
   * Whether SQL may choose where a table's files go, with {@code LOCATION} or a property such as
   * {@code write.data.path}.
   */
  public SqlOptions withLocations(boolean allowed) {
    return new SqlOptions(fileAccess, allowed, progress, resources, timeout);
  }

  /** Tells a listener how far maintenance is, on the calling thread. */
  public SqlOptions withProgress(Consumer<Progress> listener) {
    return new SqlOptions(fileAccess, locations, listener, resources, timeout);
  }

  /**
   * Makes each query fail with {@link io.varve.error.TimedOutException} once it has run this long,
   * the reading of its result included. So does one that gives a write its rows, and that write
   * commits nothing. The default is no limit.
   */
  public SqlOptions withTimeout(Duration value) {
    if (value.isNegative() || value.isZero()) {
      throw new InvalidInputException(
          "The timeout for SQL cannot be " + value + ". Give a positive time.");
    }
    return new SqlOptions(fileAccess, locations, progress, resources, value);
  }

  /**
   * The memory that the session's DuckDB may use, outside the JVM's heap, before it spills. The
   * default is the size of the heap, and at least 256 MiB. A session has two DuckDBs, so results
   * that are open at the same time may together take twice this, and twice the spill limit.
   */
  public SqlOptions withMemoryLimit(long bytes) {
    require("memory limit", bytes, LEAST_MEMORY_BYTES, " bytes");
    return with(
        new Resources(
            bytes, resources.threads(), resources.spillBytes(), resources.spillDirectory()));
  }

  /** DuckDB's threads. The default is one for each processor, as far as each has 128 MiB. */
  public SqlOptions withThreads(int threads) {
    require("number of threads", threads, 1, "");
    return with(
        new Resources(
            resources.memoryBytes(), threads, resources.spillBytes(), resources.spillDirectory()));
  }

  /** The most that DuckDB may spill. The default is 90% of the free space, and 0 forbids it. */
  public SqlOptions withSpillLimit(long bytes) {
    require("spill limit", bytes, 0, " bytes");
    return with(
        new Resources(
            resources.memoryBytes(), resources.threads(), bytes, resources.spillDirectory()));
  }

  /** An existing directory for DuckDB to spill under. The default is {@code java.io.tmpdir}. */
  public SqlOptions withSpillDirectory(Path directory) {
    if (!directory.getFileSystem().equals(FileSystems.getDefault())
        || !Files.isDirectory(directory)) {
      throw new InvalidInputException(
          "SQL cannot spill to " + directory + ", which is not a local directory.");
    }
    return with(
        new Resources(
            resources.memoryBytes(),
            resources.threads(),
            resources.spillBytes(),
            directory.toAbsolutePath()));
  }

  private SqlOptions with(Resources changed) {
    return new SqlOptions(fileAccess, locations, progress, changed, timeout);
  }

  private static void require(String what, long value, long least, String unit) {
    if (value < least) {
      throw new InvalidInputException(
          "The " + what + " for SQL must be at least " + least + unit + ", but is " + value + ".");
    }
  }

  Session newSession(Catalog catalog) {
    return new Session(
        catalog, new Engine(fileAccess, resources, timeout), locations || fileAccess, progress);
  }
}
