package io.varve.parquet.internal.file;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * A footer, parsed and checked. Reads of the same file may share it, so nothing in it is changed.
 *
 * @param id tells it from every other that this process has parsed
 * @param stored its bytes in the file
 * @param firstRows each row group's first row, and then the number of rows
 */
record Footer(
    long id,
    long fileLength,
    byte[] stored,
    FileMetaData metadata,
    FileSchema schema,
    long[] firstRows) {
  private static final AtomicLong PARSED = new AtomicLong();
  private static final int CHUNK_BYTES = 800;

  static Footer of(long fileLength, byte[] stored, FileMetaData metadata) {
    FileSchema schema = new FileSchema(metadata.schema);
    long[] starts = new long[metadata.row_groups.size() + 1];
    for (int i = 0; i + 1 < starts.length; i++) {
      RowGroup group = metadata.row_groups.get(i);
      starts[i + 1] = starts[i] + group.num_rows;
      if (starts[i + 1] < starts[i] || group.columns.size() != schema.leaves().size()) {
        throw FormatException.damaged("a row group does not fit the schema");
      }
    }
    // Early versions of the Rust library left the total at zero.
    if (metadata.num_rows != 0 && metadata.num_rows != starts[starts.length - 1]) {
      throw FormatException.damaged("its row groups do not add up to its row count");
    }
    return new Footer(PARSED.incrementAndGet(), fileLength, stored, metadata, schema, starts);
  }

  boolean is(byte[] bytes) {
    return Arrays.equals(stored, bytes);
  }

  /** Roughly, with the schema counted as one more row group. */
  long heapBytes() {
    return 3L * stored.length + (long) CHUNK_BYTES * firstRows.length * schema.leaves().size();
  }
}
