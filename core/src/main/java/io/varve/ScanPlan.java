package io.varve;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a query engine may know of the files behind a {@link Scan}, and the way to read them itself.
 * It belongs to one thread. Varve implements these interfaces; apps only call them.
 */
public interface ScanPlan extends AutoCloseable {
  /** Roughly the rows in the files that pruning has left, matching or not. */
  long rows();

  /**
   * What the manifests say of a top-level column's values, apart from null and NaN. Empty if they
   * say nothing.
   */
  Optional<Bounds> bounds(String column);

  /**
   * The files, if each is local and any Parquet reader would find in it just the values that the
   * scan does, even one that believes all statistics and verifies no checksum. Their rows, less the
   * deleted ones, include the scan's: the reader applies the filter.
   *
   * <p>To know that, Varve reads each of the scan's columns once, and remembers the outcome until
   * the file's size or time changes. A nested column or an equality delete makes the result empty.
   *
   * @param meanwhile is called often while files are read, on any thread, and may throw to stop
   *     that
   */
  Optional<List<PlainFile>> plainFiles(Runnable meanwhile);

  /** Tells the catalog's listeners of a scan, if {@link #plainFiles} gave its files. */
  @Override
  void close();

  /** The ends of a column's values, as a row would give them. */
  interface Bounds {
    /** Near the lowest value. */
    Object lower();

    /** Near the highest value. */
    Object upper();

    /** Whether they are just the lowest and highest value of the scan's rows, none of them NaN. */
    boolean isExact();
  }

  /** A Parquet file, and where the scan's columns are in it. */
  interface PlainFile {
    /** Where it is. */
    Path path();

    /** The rows that it holds, deleted ones too. */
    long rows();

    /** Equal for files whose Parquet schemas are the same. */
    String layout();

    /**
     * Which of the file's top-level columns, counted from 0, holds one of the scan's, in its type
     * or one that was promoted to it; -1 if none does.
     */
    int position(String column);

    /** The value in every row of a column that the file does not hold. */
    @Nullable Object constant(String column);

    /** The positions of the rows that must be left out. */
    BitSet deletedRows();
  }
}
