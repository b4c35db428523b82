package io.varve.parquet.internal.read;

import static java.util.Objects.requireNonNull;

import io.varve.error.VarveException;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.VectorBatch;
import io.varve.parquet.internal.decode.LeafReader;
import io.varve.parquet.internal.file.Chunk;
import io.varve.parquet.internal.file.ChunkWindow;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.ParquetFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one {@link Part} of one row group, forwards. Rows are counted from the group's first. */
final class Leaves {
  private static final int BATCH_BYTES = VectorBatch.TARGET_BYTES;

  /** Stretches of matching rows are read one by one if on average this many rows apart. */
  private static final int SPARSE = 32;

  private final ParquetFile file;
  private final Part part;
  private final long groupStart;
  private final List<LeafReader> readers = new ArrayList<>();
  private final @Nullable LeafReader[] byIndex;
  private final List<LeafReader> heavy = new ArrayList<>();
  private final int batchRows;

  // The batch being read: `count` rows from `first`, or those at the picked offsets from it.
  private long first;
  private int count;
  private int @Nullable [] picked;

  Leaves(ParquetFile file, int group, Part part) {
    this.file = file;
    this.part = part;
    groupStart = file.firstRow(group);
    byIndex = new LeafReader[file.leaves().size()];
    double bytes = 1;
    for (Source source : part.sources()) {
      bytes += unstoredBytes(source, group, file.rowCount(group));
    }
    for (ChunkWindow window : ChunkWindow.over(file, part.chunks(file, group))) {
      Chunk chunk = window.chunk();
      Leaf leaf = chunk.leaf();
      LeafReader reader;
      try {
        reader = new LeafReader(window);
      } catch (FormatException e) {
        throw e.in(location(), leaf.name());
      }
      readers.add(reader);
      byIndex[leaf.index()] = reader;
      bytes += chunk.uncompressedSize() + 8.0 * chunk.valueCount();
      if ((leaf.width() == 0 || leaf.isRepeated()) && chunk.uncompressedSize() > BATCH_BYTES) {
        heavy.add(reader);
      }
    }
    double fitting = BATCH_BYTES / bytes * file.rowCount(group);
    batchRows = (int) Math.max(1, Math.min(VectorBatch.TARGET_ROWS, fitting));
  }

  /** What the values that the file does not hold take, for a field with this many slots. */
  private double unstoredBytes(Source source, int group, long slots) {
    if (source instanceof Source.Constant constant) {
      return (double) constant.pair().heapBytes() * slots;
    }
    if (source instanceof Source.Struct struct) {
      return struct.fields().stream()
          .mapToDouble(field -> unstoredBytes(field, group, slots))
          .sum();
    }
    return source instanceof Source.Repeated list
        ? unstoredBytes(list.element(), group, file.chunk(group, list.witness()).valueCount())
        : 0;
  }

  String location() {
    return file.location();
  }

  LeafReader get(Leaf leaf) {
    return requireNonNull(byIndex[leaf.index()]);
  }

  /**
   * How many rows from this one on make a batch of modest size. An average cannot tell where the
   * long strings and lists are, so a batch also ends where a page of them does.
   */
  int fit(long row, long most) {
    int rows = (int) Math.min(most, batchRows);
    for (LeafReader reader : heavy) {
      try {
        rows = (int) Math.max(1, Math.min(rows, reader.rowsNearby(row)));
      } catch (FormatException e) {
        throw failure(e, reader);
      }
    }
    return rows;
  }

  /** The part's columns for consecutive rows. */
  List<Column> read(long from, int rows) {
    return read(from, rows, null);
  }

  /** The part's columns for the rows at these ascending offsets from a row. */
  List<Column> read(long base, int[] offsets) {
    int lowest = offsets[0];
    int span = offsets[offsets.length - 1] - lowest + 1;
    if (span == offsets.length) {
      return read(base + lowest, span);
    }
    int stretches = 1;
    int[] inSpan = new int[offsets.length];
    for (int i = 1; i < offsets.length; i++) {
      inSpan[i] = offsets[i] - lowest;
      stretches += offsets[i] == offsets[i - 1] + 1 ? 0 : 1;
    }
    if (stretches * SPARSE <= span) {
      return read(base, offsets.length, offsets);
    }
    List<Column> columns = read(base + lowest, span);
    columns.replaceAll(column -> column.take(inSpan));
    return columns;
  }

  private List<Column> read(long from, int rows, int @Nullable [] offsets) {
    first = from;
    count = rows;
    picked = offsets;
    for (LeafReader reader : readers) {
      try {
        fill(reader);
      } catch (FormatException e) {
        throw failure(e, reader);
      }
    }
    List<Column> columns = new ArrayList<>(part.sources().size());
    for (Source source : part.sources()) {
      try {
        columns.add(source.column(this, rows, null));
      } catch (FormatException e) {
        throw e.in(location(), part.fields().get(columns.size()).name());
      }
    }
    return columns;
  }

  private void fill(LeafReader reader) {
    reader.start(count);
    int[] offsets = picked;
    if (offsets == null) {
      reader.read(first, count);
      return;
    }
    int start = 0;
    for (int end = 1; end <= count; end++) {
      if (end == count || offsets[end] != offsets[end - 1] + 1) {
        reader.read(first + offsets[start], end - start);
        start = end;
      }
    }
  }

  /** The positions in the file of the batch being read. */
  long[] positions() {
    long[] positions = new long[count];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = groupStart + first + (picked == null ? i : picked[i]);
    }
    return positions;
  }

  /** Checks that every chunk tallies with the row group. */
  void finish() {
    for (LeafReader reader : readers) {
      try {
        reader.finish();
      } catch (FormatException e) {
        throw failure(e, reader);
      }
    }
  }

  /** Ends all reading. */
  void release() {
    readers.forEach(LeafReader::release);
  }

  private VarveException failure(FormatException problem, LeafReader reader) {
    return problem.in(location(), reader.chunk().leaf().name());
  }
}
