package io.varve.parquet.internal.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.varve.error.InvalidInputException;
import io.varve.internal.parallel.ForkJoin;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.OutputFile;
import io.varve.internal.text.Limits;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.LongRows;
import io.varve.internal.vector.VectorBatch;
import io.varve.parquet.internal.compress.PageCompressor;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Parquet file. Rows gather until there are enough for a round, in which the columns are
 * encoded and compressed in parallel while the caller goes on to make the next rows.
 */
public final class ParquetFileSink implements FileFormat.Writer {
  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  /** A row group ends early rather than hold more than this. */
  static final long HEAP_LIMIT = Runtime.getRuntime().maxMemory() / 5;

  private static final long ROUND_BYTES = Math.min(12 << 20, HEAP_LIMIT / 6);

  /** A batch of a few rows may keep whole pages of its source alive. */
  private static final int ROUND_RUNS = 32;

  /** Less than this is encoded faster than another thread wakes. */
  private static final long PARALLEL_BYTES = 128 << 10;

  private final OutputFile file;
  private final Executor executor;
  private final WriteSettings settings;
  private final FileLayout layout;
  private final FileSummary summary;
  private final BufferedFile out;
  private final ConcurrentLinkedQueue<PageBuffer> buffers = new ConcurrentLinkedQueue<>();
  private final Map<List<String>, PageCompressor> compressors = new HashMap<>();
  private final List<Rows> waiting = new ArrayList<>();

  /** The part of the layout that the open row group encodes; it copies the rest. */
  private FileLayout encoded;

  private Map<Integer, CopiedChunk> copies = Map.of();
  private List<ChunkEncoder> chunks;
  private @Nullable ForkJoin round;

  /** The row group that the running round completes. */
  private @Nullable Sealed sealed;

  private record Sealed(long rows, List<ChunkEncoder> chunks, Map<Integer, CopiedChunk> copies) {}

  private long groupRows;
  private long chunkHeapBytes;

  // Sizes of the input: all of it, what rounds have been given, and what they have completed.
  private long receivedBytes;
  private long startedBytes;
  private long encodedBytes;

  /** What the completed input has come to. */
  private long outputBytes;

  /** The part of the output that was copied, and so had no input. */
  private long copiedBytes;

  /** Starts a file; see {@link FileFormat#create}. */
  public ParquetFileSink(
      OutputFile file, Schema schema, Map<String, String> properties, Executor executor) {
    this.file = file;
    this.executor = executor;
    try {
      settings = WriteSettings.of(properties);
      layout = new FileLayout(schema);
      layout.checkHasColumns();
      encoded = layout;
      chunks = newChunks();
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
    summary = new FileSummary(layout);
    out = new BufferedFile(file);
    out.write(MAGIC);
  }

  @Override
  public void write(VectorBatch batch) {
    if (batch.size() == 0) {
      return;
    }
    encoded.checkNothingIsLost(batch);
    long[] columnBytes = new long[batch.columns().size()];
    long rowBytes = 0;
    for (int i = 0; i < columnBytes.length; i++) {
      columnBytes[i] = Math.max(1, batch.columns().get(i).heapBytes() / batch.size());
      rowBytes += columnBytes[i];
    }
    requireWritable(batch, rowBytes);
    long roundBytes = Math.min(ROUND_BYTES, settings.rowGroupBytes() / 2 + 1);
    long mostRows = copies.isEmpty() ? settings.rowGroupRows() : Long.MAX_VALUE;
    for (int from = 0; from < batch.size(); ) {
      long room = (roundBytes - (receivedBytes - startedBytes)) / Math.max(1, rowBytes) + 1;
      int count = (int) Math.min(batch.size() - from, Math.min(room, mostRows - groupRows));
      waiting.add(new Rows(batch, from, from + count, columnBytes));
      from += count;
      groupRows += count;
      receivedBytes += count * rowBytes;
      if (groupRows == mostRows) {
        endRowGroup();
      } else if (receivedBytes - startedBytes >= roundBytes || waiting.size() == ROUND_RUNS) {
        encodeWaitingRows();
      }
    }
    if (rowBytes > ROUND_BYTES) {
      // There may be no room for the next such row beside this one.
      completeRound();
      if (copies.isEmpty()
          && groupRows > 0
          && (isRowGroupFull() || chunkHeapBytes + rowBytes >= HEAP_LIMIT)) {
        finishRowGroup();
      }
    }
  }

  @Override
  public boolean copy(FileFormat.StoredGroup group, Set<Integer> fieldIds, BatchSource others) {
    try (others) {
      finishRowGroup();
      copies = ((OriginalFile.Group) group).chunks(fieldIds);
      encoded = layout.without(fieldIds);
      chunks = newChunks();
      if (!encodeBesideCopies(others)) {
        return false;
      }
    }
    if (!chunks.isEmpty() && groupRows != group.rowCount()) {
      throw new IllegalArgumentException(
          groupRows + " rows were given for a row group of " + group.rowCount());
    }
    groupRows = group.rowCount();
    copiedBytes += sizeOfCopies();
    finishRowGroup();
    return true;
  }

  @Override
  public long estimatedSize() {
    double ratio = encodedBytes == 0 ? 1 : (double) (outputBytes - copiedBytes) / encodedBytes;
    return copiedBytes + (long) (ratio * receivedBytes);
  }

  @Override
  public boolean isFull() {
    return summary.heapBytes() >= HEAP_LIMIT / 2;
  }

  @Override
  public long heapBytes() {
    return chunkHeapBytes + receivedBytes - encodedBytes;
  }

  @Override
  public FileFormat.FileStats finish() {
    finishRowGroup();
    summary.writeFooter(out);
    out.write(MAGIC);
    out.flush();
    long size = out.position();
    file.finish();
    return summary.stats(size);
  }

  @Override
  public void close() {
    if (round != null) {
      round.cancel();
      round = null;
    }
    file.close();
  }

  /**
   * A row group with copied chunks cannot end early. None of it is out before its end, so it is
   * dropped if it grows too large.
   */
  private boolean encodeBesideCopies(BatchSource others) {
    long before = receivedBytes;
    long room = settings.copiedRowGroupBytes() - sizeOfCopies();
    for (VectorBatch batch = others.next(); batch != null; batch = others.next()) {
      write(batch);
      if (outputBytes - out.position() > room || chunkHeapBytes >= HEAP_LIMIT) {
        completeRound();
        waiting.clear();
        receivedBytes = before;
        startedBytes = before;
        startRowGroup();
        measure();
        return false;
      }
    }
    return true;
  }

  private long sizeOfCopies() {
    return copies.values().stream().mapToLong(copy -> copy.source().size()).sum();
  }

  /** Rows from a reader or from Arrow have not been measured before. */
  private void requireWritable(VectorBatch batch, long rowBytes) {
    if (rowBytes * batch.size() <= Limits.ROW_BYTES) {
      return;
    }
    LongRows.firstPast(Limits.ROW_BYTES, batch)
        .ifPresent(
            row -> {
              throw new InvalidInputException(
                  "Cannot write "
                      + row
                      + ", to "
                      + file.location()
                      + ": "
                      + Limits.rowLimit()
                      + ".");
            });
  }

  private boolean isRowGroupFull() {
    return outputBytes - out.position() >= settings.rowGroupBytes() || chunkHeapBytes >= HEAP_LIMIT;
  }

  private void encodeWaitingRows() {
    completeRound();
    if (isRowGroupFull() && copies.isEmpty()) {
      endRowGroup();
    } else {
      startRound(false);
    }
  }

  private void startRound(boolean last) {
    List<Rows> runs = List.copyOf(waiting);
    waiting.clear();
    // Largest first, so that no thread is left alone with a long job at the end.
    List<ChunkEncoder> jobs = new ArrayList<>(chunks);
    jobs.sort(Comparator.comparingLong(ChunkEncoder::size).reversed());
    long work = receivedBytes - startedBytes + (last ? chunkHeapBytes : 0);
    startedBytes = receivedBytes;
    int helpers = work >= PARALLEL_BYTES ? ForkJoin.HELPERS : 0;
    round = ForkJoin.fork(executor, helpers, jobs.size(), job -> encode(jobs.get(job), runs, last));
  }

  private void encode(ChunkEncoder chunk, List<Rows> runs, boolean last) {
    PageBuffer buffer = Objects.requireNonNullElseGet(buffers.poll(), PageBuffer::new);
    for (Rows run : runs) {
      chunk.add(run, buffer);
    }
    if (last) {
      chunk.finish(buffer);
    }
    buffers.add(buffer);
  }

  private void completeRound() {
    ForkJoin running = round;
    if (running != null) {
      round = null;
      running.join();
      Sealed complete = sealed;
      sealed = null;
      if (complete != null) {
        writeOut(complete);
      }
      measure();
    }
  }

  private void measure() {
    encodedBytes = startedBytes;
    outputBytes = out.position();
    chunkHeapBytes = 0;
    for (ChunkEncoder chunk : chunks) {
      outputBytes += chunk.size();
      chunkHeapBytes += chunk.heapBytes();
    }
  }

  private void finishRowGroup() {
    if (groupRows > 0) {
      sealRowGroup();
    }
    completeRound();
  }

  /**
   * The caller makes the next rows during the last round, unless the heap is needed, or row groups
   * are so small that the file's size cannot be estimated without this one.
   */
  private void endRowGroup() {
    sealRowGroup();
    if (chunkHeapBytes >= HEAP_LIMIT / 2 || settings.rowGroupBytes() < 2 * ROUND_BYTES) {
      completeRound();
    }
  }

  /** Starts the open row group's last round, and opens the next. */
  private void sealRowGroup() {
    completeRound();
    startRound(true);
    sealed = new Sealed(groupRows, chunks, copies);
    startRowGroup();
  }

  private void writeOut(Sealed group) {
    long offset = out.position();
    List<ChunkEncoder.Written> written = new ArrayList<>();
    List<byte @Nullable []> filters = new ArrayList<>();
    Iterator<ChunkEncoder> encoders = group.chunks().iterator();
    for (Leaf leaf : layout.leaves()) {
      CopiedChunk copy = group.copies().get(leaf.fieldId());
      if (copy != null) {
        written.add(copy.writeTo(out, leaf));
        filters.add(settings.hasBloomFilter(leaf) ? copy.bloomFilter() : null);
      } else {
        ChunkEncoder encoder = encoders.next();
        written.add(encoder.writeTo(out));
        filters.add(encoder.bloomFilter());
      }
    }
    for (int i = 0; i < filters.size(); i++) {
      byte[] filter = filters.get(i);
      if (filter != null) {
        written
            .get(i)
            .metadata()
            .setBloom_filter_offset(out.position())
            .setBloom_filter_length(filter.length);
        out.write(filter);
      }
    }
    summary.addRowGroup(offset, group.rows(), written);
  }

  private void startRowGroup() {
    groupRows = 0;
    copies = Map.of();
    encoded = layout;
    chunks = newChunks();
  }

  private List<ChunkEncoder> newChunks() {
    return encoded.leaves().stream()
        .map(leaf -> new ChunkEncoder(leaf, settings, compressor(leaf)))
        .toList();
  }

  private PageCompressor compressor(Leaf leaf) {
    return compressors.computeIfAbsent(
        leaf.parquetPath(), path -> new PageCompressor(settings.codec(), settings.level()));
  }
}
