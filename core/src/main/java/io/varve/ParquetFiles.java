package io.varve;

import io.varve.data.Batch;
import io.varve.error.UnsupportedFeatureException;
import io.varve.schema.Schema;
import java.util.stream.Stream;

/**
 * Parquet files that belong to no table, by their paths or URIs. Thread-safe. Varve implements this
 * interface; apps only call it.
 */
public interface ParquetFiles {
  /** A file's columns, as a table made to import it would have them. */
  Schema schema(String file);

  /**
   * A file's rows in its own columns, for an upsert, a merge or an overwrite. The stream releases
   * the file when it is exhausted, fails or is closed.
   *
   * @param table the columns that the rows are meant for, which settle the types that the file
   *     leaves open, such as that of INT96 or of unmarked bytes
   */
  default Stream<Batch> read(String file, Schema table) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " cannot read rows. Make it pass ParquetFiles.read on.");
  }

  /** Exports a scan; see {@link #write(String, Schema, Stream)}. */
  default long write(String file, Scan scan) {
    return write(file, scan.schema(), scan.batches());
  }

  /**
   * Writes one new file, in bounded memory, and returns the number of rows. A write that fails
   * leaves no file.
   *
   * @param rows as {@link Transaction#append} takes them. The stream is closed.
   * @throws io.varve.error.AlreadyExistsException if there is such a file
   */
  long write(String file, Schema schema, Stream<?> rows);
}
