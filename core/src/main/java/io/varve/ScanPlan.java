package io.varve;

import io.varve.data.Bounds;
import io.varve.data.PlainFile;
import java.util.List;
import java.util.Optional;

/**
 * What a query engine may know of the files behind a {@link Scan}, and the way to read them itself.
 * It belongs to one thread. Varve implements this interface; apps only call it.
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
}
