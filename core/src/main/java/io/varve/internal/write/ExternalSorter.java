package io.varve.internal.write;

import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.Slicer;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of any number of rows in bounded memory. What does not fit goes to one file under
 * {@code java.io.tmpdir}. Used by one thread at a time.
 */
public final class ExternalSorter implements AutoCloseable {
  /** Sorting needs about twice this at its peak. */
  public static final long DEFAULT_BUDGET =
      Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 10);

  private static final int MAX_FAN_IN = 64;
  private static final int LONG_ROW_BYTES = 256 << 10;

  /** A short key, its place and its entry in the sort. */
  private static final int ROW_OVERHEAD = 40;

  /** The objects of one column of one batch. */
  private static final int COLUMN_OVERHEAD = 96;

  private final Schema schema;
  private final Function<VectorBatch, BytesColumn> keys;
  private final long budget;
  private final long blockBytes;
  private final Path directory;
  private final List<VectorBatch> held = new ArrayList<>();
  private List<SpillFile.Run> runs = new ArrayList<>();
  private long heldBytes;
  private int longestKey;
  private @Nullable SpillFile file;

  /**
   * Starts a sort.
   *
   * @param keys gives each row a key, compared as unsigned bytes, such as {@link SortKeys}. No key
   *     may be a prefix of another.
   */
  public ExternalSorter(Schema schema, Function<VectorBatch, BytesColumn> keys) {
    this(schema, keys, DEFAULT_BUDGET, Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** Starts a sort that spills to a directory once it holds this many bytes. */
  public ExternalSorter(
      Schema schema, Function<VectorBatch, BytesColumn> keys, long budget, Path directory) {
    this.schema = schema;
    this.keys = keys;
    this.budget = Math.min(budget, KeyOrder.MAX_ROWS / 8 * 7L * ROW_OVERHEAD);
    this.directory = directory;
    blockBytes = this.budget / MAX_FAN_IN / 2;
  }

  public void add(VectorBatch batch) {
    if (batch.size() > 2 * VectorBatch.TARGET_ROWS || batch.heapBytes() > budget / 4) {
      new Slicer(batch, Columns.range(0, batch.size()), budget / 8).drain(this::hold);
    } else if (batch.size() > 0) {
      hold(batch);
    }
  }

  /** All the rows, in order. Call it once. Closing the result closes the sorter. */
  public BatchSource sorted() {
    BatchSource rows = file == null ? sortHeld(Math.max(blockBytes, budget / 16)) : mergeRuns(file);
    return new BatchSource() {
      @Override
      public @Nullable VectorBatch next() {
        return rows.next();
      }

      @Override
      public void close() {
        ExternalSorter.this.close();
      }
    };
  }

  @Override
  public void close() {
    held.clear();
    if (file != null) {
      file.close();
    }
  }

  private void hold(VectorBatch batch) {
    // A copy, since a few rows can keep whole pages alive.
    held.add(VectorBatch.concat(schema, List.of(batch)));
    heldBytes +=
        batch.heapBytes()
            + (long) ROW_OVERHEAD * batch.size()
            + (long) COLUMN_OVERHEAD * batch.columns().size();
    if (heldBytes >= budget) {
      if (file == null) {
        file = new SpillFile(schema, directory);
      }
      runs.add(file.store(sortHeld(blockBytes)));
    }
  }

  private BatchSource sortHeld(long batchBytes) {
    if (held.isEmpty()) {
      return () -> null;
    }
    List<VectorBatch> parts = List.copyOf(held);
    boolean longRows =
        heldBytes / parts.stream().mapToInt(VectorBatch::size).sum() > LONG_ROW_BYTES;
    held.clear();
    heldBytes = 0;
    if (longRows) {
      return rowByRow(parts);
    }
    VectorBatch all = parts.size() == 1 ? parts.get(0) : VectorBatch.concat(schema, parts);
    return new Slicer(all, order(keys.apply(all)), batchBytes);
  }

  /** Joining long rows or keys would need one array that a small heap may have no gap for. */
  private BatchSource rowByRow(List<VectorBatch> parts) {
    record Keyed(VectorBatch row, byte[] key) {}
    List<Keyed> rows = new ArrayList<>();
    for (VectorBatch part : parts) {
      for (int at = 0; at < part.size(); at++) {
        VectorBatch row = part.take(new int[] {at});
        byte[] key = keys.apply(row).bytes(0).array();
        longestKey = Math.max(longestKey, key.length);
        rows.add(new Keyed(row, key));
      }
    }
    rows.sort(Comparator.comparing(Keyed::key, Arrays::compareUnsigned));
    return BatchSource.of(rows.stream().map(Keyed::row).toList());
  }

  private int[] order(BytesColumn encoded) {
    for (int row = 0; row < encoded.size(); row++) {
      longestKey = Math.max(longestKey, encoded.length(row));
    }
    return KeyOrder.of(encoded);
  }

  private BatchSource mergeRuns(SpillFile spill) {
    runs.add(spill.store(sortHeld(blockBytes)));
    int fanIn =
        (int) Math.max(2, Math.min(MAX_FAN_IN, budget / (blockBytes + 2L * longestKey + 1)));
    while (runs.size() > fanIn) {
      List<SpillFile.Run> longer = new ArrayList<>();
      for (int from = 0; from < runs.size(); from += fanIn) {
        List<SpillFile.Run> group = runs.subList(from, Math.min(runs.size(), from + fanIn));
        longer.add(
            group.size() == 1
                ? group.get(0)
                : spill.store(new RunMerger(schema, keys, blockBytes, blockBytes, group)));
      }
      runs = longer;
    }
    return new RunMerger(schema, keys, Math.max(1, budget / 16), blockBytes, runs);
  }
}
