package io.varve.parquet.internal.file;

import java.util.Arrays;

/** The bits of Parquet's Bloom filter: a hash picks a block, and one bit in each of its words. */
public final class SplitBlocks {
  public static final int BLOCK_BYTES = 32;

  private SplitBlocks() {}

  /** Where a hash's block starts in a filter of this size. */
  public static int offset(long hash, int filterBytes) {
    return (int) (((hash >>> 32) * (filterBytes / BLOCK_BYTES)) >>> 32) * BLOCK_BYTES;
  }

  /** Sets a hash's bits in the block at an offset, and says whether any was clear. */
  public static boolean add(byte[] bits, int block, long hash) {
    int key = (int) hash;
    long fresh =
        set(bits, block, pair(key, 0x47b6137b, 0x44974d91))
            | set(bits, block + 8, pair(key, 0x8824ad5b, 0xa2b7289d))
            | set(bits, block + 16, pair(key, 0x705495c7, 0x2df1424b))
            | set(bits, block + 24, pair(key, 0x9efc4947, 0x5c6bfb31));
    return fresh != 0;
  }

  /** Whether the block at an offset has all of a hash's bits. */
  static boolean has(byte[] bits, int block, long hash) {
    byte[] copy = Arrays.copyOfRange(bits, block, block + BLOCK_BYTES);
    return !add(copy, 0, hash);
  }

  /** The bits for two neighbouring 32-bit words, given their salts. */
  private static long pair(int key, int low, int high) {
    return (1L << ((key * low) >>> 27)) | (1L << (32 + ((key * high) >>> 27)));
  }

  private static long set(byte[] bits, int at, long mask) {
    long before = PageBuffer.longAt(bits, at);
    PageBuffer.putLong(bits, at, before | mask);
    return mask & ~before;
  }
}
