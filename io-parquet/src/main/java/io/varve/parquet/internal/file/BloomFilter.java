package io.varve.parquet.internal.file;

import io.varve.internal.spi.FileCache;
import org.apache.parquet.format.BloomFilterHeader;
import org.jspecify.annotations.Nullable;

/**
 * A chunk's Bloom filter. From an object store it is fetched whole and cached. From a local file
 * only the blocks that are asked about are read, which is as quick, and as quick for a table whose
 * filters no cache would hold. For one thread.
 */
public final class BloomFilter {
  private static final int HEADER_BYTES = 256;
  private static final long LARGEST_LOADED = Math.min(16 << 20, SizeLimit.BYTES / 16);

  /** Reading one block takes about as long as reading this much more. */
  private static final int BLOCK_READ_BYTES = 8 << 10;

  /** A filter's header and as much of its bits as were read with it. */
  private record Loaded(byte[] bytes, int bitsAt, int size) {
    boolean isWhole() {
      return bytes.length - bitsAt >= size;
    }
  }

  private final ParquetFile file;
  private final long offset;
  private Loaded loaded;
  private long blocksRead;

  private BloomFilter(ParquetFile file, long offset, Loaded loaded) {
    this.file = file;
    this.offset = offset;
    this.loaded = loaded;
  }

  /**
   * Null if it is of a kind that Varve does not know.
   *
   * @param length with its header, or 0 if the footer does not say
   */
  static @Nullable BloomFilter at(ParquetFile file, long offset, int length) {
    FileCache cache = file.isRemote() ? file.cache() : null;
    String part = file.partName(offset);
    if (cache != null && cache.get(part) instanceof Loaded known) {
      return new BloomFilter(file, offset, known);
    }
    if (!file.holds(offset, Math.max(1, length))) {
      throw FormatException.damaged("a Bloom filter lies outside the file");
    }
    boolean atOnce = file.isRemote() && length > 0 && length <= LARGEST_LOADED;
    String what = "a Bloom filter";
    ThriftInput in =
        file.parse(
            offset, atOnce ? length : (int) Math.min(HEADER_BYTES, file.dataEnd() - offset), what);
    BloomFilterHeader header = in.fill(new BloomFilterHeader(), what);
    if (!header.algorithm.isSetBLOCK()
        || !header.hash.isSetXXHASH()
        || !header.compression.isSetUNCOMPRESSED()) {
      return null;
    }
    Loaded loaded = new Loaded(in.getBuffer(), in.getBufferPosition(), header.numBytes);
    if (loaded.size() <= 0
        || loaded.size() % SplitBlocks.BLOCK_BYTES != 0
        || !file.holds(offset + loaded.bitsAt(), loaded.size())
        || (length != 0 && length != loaded.bitsAt() + loaded.size())) {
      throw FormatException.damaged("a Bloom filter's size does not fit the footer");
    }
    BloomFilter filter = new BloomFilter(file, offset, loaded);
    if (file.isRemote()) {
      filter.load();
    }
    if (cache != null) {
      cache.put(part, filter.loaded, filter.loaded.bytes().length);
    }
    return filter;
  }

  /** False only if the chunk has no value with this hash. */
  public boolean mayHold(long hash) {
    if (blocksRead * BLOCK_READ_BYTES > loaded.size()) {
      load();
    }
    int block = loaded.bitsAt() + SplitBlocks.offset(hash, loaded.size());
    if (loaded.isWhole()) {
      return SplitBlocks.has(loaded.bytes(), block, hash);
    }
    if (file.isRemote() && blocksRead > 0) {
      // Too large to load, and a request for each value would cost more than the chunk.
      return true;
    }
    blocksRead++;
    return SplitBlocks.has(file.read(offset + block, SplitBlocks.BLOCK_BYTES), 0, hash);
  }

  private void load() {
    if (!loaded.isWhole() && loaded.size() <= LARGEST_LOADED) {
      int bitsAt = loaded.bitsAt();
      loaded = new Loaded(file.read(offset, bitsAt + loaded.size()), bitsAt, loaded.size());
    }
  }
}
