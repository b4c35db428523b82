package io.varve.parquet.internal.write;

import static io.varve.parquet.internal.file.PageBuffer.longAt;
import static io.varve.parquet.internal.file.PageBuffer.putLong;
import static io.varve.parquet.internal.file.SplitBlocks.BLOCK_BYTES;

import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.DoubleColumn;
import io.varve.internal.vector.FloatColumn;
import io.varve.internal.vector.IntColumn;
import io.varve.internal.vector.LongColumn;
import io.varve.parquet.internal.file.SplitBlocks;
import io.varve.parquet.internal.file.TwosComplement;
import io.varve.parquet.internal.file.XxHash64;
import io.varve.schema.Type;
import java.util.Arrays;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;

/**
 * Makes one column chunk's Bloom filter. A usual chunk's is made at its end, from the hashes. A
 * larger one's is filled at the largest size. Either is then folded to what its distinct values
 * need, always a power of two, since Arrow's reader takes no other.
 */
final class BloomFilterBuilder {
  /**
   * Those of a usual row group, if the heap is not small. Set at once, they share the processor's
   * cache.
   */
  private static final long HELD_HASHES = Math.min(1 << 18, ParquetFileSink.HEAP_LIMIT >> 10);

  private final boolean narrow;
  private final byte[] fixed;
  private final int maxBytes;
  private final double bitsPerValue;
  private long[] hashes = new long[0];
  private int held;
  private byte[] bits = new byte[0];
  private long distinct;

  BloomFilterBuilder(Type type, int maxBytes, double falsePositiveRate) {
    narrow = ParquetTypes.physical(type) == org.apache.parquet.format.Type.INT32;
    fixed = new byte[type.kind() == Type.Kind.DECIMAL ? ParquetTypes.fixedLength(type) : 0];
    this.maxBytes = Math.max(BLOCK_BYTES, Integer.highestOneBit(maxBytes));
    bitsPerValue = -8 / Math.log1p(-Math.pow(falsePositiveRate, 1.0 / 8));
  }

  long heapBytes() {
    return bits.length + 8L * hashes.length;
  }

  /** Adds values, none of which is null. */
  void add(Column values) {
    int count = values.size();
    if (count > hashes.length - held) {
      hashes = Arrays.copyOf(hashes, Math.max(held + count, 2 * held));
    }
    for (int row = 0; row < count; row++) {
      hashes[held + row] = hash(values, row);
    }
    held += count;
    if (held > HELD_HASHES) {
      setBits(maxBytes);
    }
  }

  /** The header and the bits. */
  byte[] finish() {
    setBits(sizeFor(held, maxBytes));
    int size = sizeFor(distinct, bits.length);
    ByteSink out = new ByteSink();
    out.writeThrift(
        new BloomFilterHeader(
            size,
            BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
            BloomFilterHash.XXHASH(new XxHash()),
            BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
        Util::writeBloomFilterHeader);
    byte[] stored = Arrays.copyOf(out.array(), out.size() + size);
    // A block is chosen by the hash's top bits, so neighbouring blocks fold into one.
    int factor = bits.length / size;
    for (int from = 0; from < bits.length; from += BLOCK_BYTES) {
      int to = out.size() + from / BLOCK_BYTES / factor * BLOCK_BYTES;
      for (int i = 0; i < BLOCK_BYTES; i += Long.BYTES) {
        putLong(stored, to + i, longAt(stored, to + i) | longAt(bits, from + i));
      }
    }
    return stored;
  }

  private int sizeFor(long values, int most) {
    int size = most;
    while (size > BLOCK_BYTES && 4.0 * size >= bitsPerValue * values) {
      size /= 2;
    }
    return size;
  }

  /** Apart from the hashing, so that the processor fetches many blocks at once. */
  private void setBits(int sizeIfFirst) {
    byte[] target = bits.length == 0 ? new byte[sizeIfFirst] : bits;
    int fresh = 0;
    for (int i = 0; i < held; i++) {
      long hash = hashes[i];
      fresh += SplitBlocks.add(target, SplitBlocks.offset(hash, target.length), hash) ? 1 : 0;
    }
    distinct += fresh;
    bits = target;
    held = 0;
  }

  private long hash(Column values, int row) {
    if (values instanceof BytesColumn bytes) {
      if (fixed.length == 0) {
        return XxHash64.of(bytes.array(), bytes.offset(row), bytes.length(row));
      }
      TwosComplement.resize(
          bytes.array(), bytes.offset(row), bytes.length(row), fixed, 0, fixed.length);
      return XxHash64.of(fixed, 0, fixed.length);
    }
    if (values instanceof LongColumn longs) {
      long value = longs.values()[row];
      return narrow ? XxHash64.ofInt((int) value) : XxHash64.ofLong(value);
    }
    if (values instanceof IntColumn ints) {
      return XxHash64.ofInt(ints.values()[row]);
    }
    return values instanceof FloatColumn floats
        ? XxHash64.ofInt(Float.floatToRawIntBits(floats.values()[row]))
        : XxHash64.ofLong(Double.doubleToRawLongBits(((DoubleColumn) values).values()[row]));
  }
}
