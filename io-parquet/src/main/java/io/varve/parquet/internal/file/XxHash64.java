package io.varve.parquet.internal.file;

/** The XXH64 hash with seed 0, which Parquet's Bloom filters take of a value's plain bytes. */
public final class XxHash64 {
  private static final long P1 = 0x9E3779B185EBCA87L;
  private static final long P2 = 0xC2B2AE3D27D4EB4FL;
  private static final long P3 = 0x165667B19E3779F9L;
  private static final long P4 = 0x85EBCA77C2B2AE63L;
  private static final long P5 = 0x27D4EB2F165667C5L;
  private static final int STRIPE = 32;

  private XxHash64() {}

  public static long ofInt(int value) {
    return finish(addInt(P5 + Integer.BYTES, value));
  }

  public static long ofLong(long value) {
    return finish(addLong(P5 + Long.BYTES, value));
  }

  public static long of(byte[] bytes, int offset, int length) {
    int end = offset + length;
    int at = offset + length / STRIPE * STRIPE;
    long hash = (at == offset ? P5 : stripes(bytes, offset, at)) + length;
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      hash = addLong(hash, PageBuffer.longAt(bytes, at));
    }
    if (end - at >= Integer.BYTES) {
      hash = addInt(hash, PageBuffer.intAt(bytes, at));
      at += Integer.BYTES;
    }
    for (; at < end; at++) {
      hash = Long.rotateLeft(hash ^ (Byte.toUnsignedLong(bytes[at]) * P5), 11) * P1;
    }
    return finish(hash);
  }

  @SuppressWarnings("ConstantOverflow") // All of its arithmetic wraps.
  private static long stripes(byte[] bytes, int from, int to) {
    long first = P1 + P2;
    long second = P2;
    long third = 0;
    long fourth = -P1;
    for (int at = from; at < to; at += STRIPE) {
      first = round(first, PageBuffer.longAt(bytes, at));
      second = round(second, PageBuffer.longAt(bytes, at + 8));
      third = round(third, PageBuffer.longAt(bytes, at + 16));
      fourth = round(fourth, PageBuffer.longAt(bytes, at + 24));
    }
    long hash =
        Long.rotateLeft(first, 1)
            + Long.rotateLeft(second, 7)
            + Long.rotateLeft(third, 12)
            + Long.rotateLeft(fourth, 18);
    return merge(merge(merge(merge(hash, first), second), third), fourth);
  }

  private static long merge(long hash, long lane) {
    return (hash ^ round(0, lane)) * P1 + P4;
  }

  private static long addLong(long hash, long value) {
    return Long.rotateLeft(hash ^ round(0, value), 27) * P1 + P4;
  }

  private static long addInt(long hash, int value) {
    return Long.rotateLeft(hash ^ (Integer.toUnsignedLong(value) * P1), 23) * P2 + P3;
  }

  private static long round(long lane, long input) {
    return Long.rotateLeft(lane + input * P2, 31) * P1;
  }

  private static long finish(long hash) {
    long mixed = (hash ^ (hash >>> 33)) * P2;
    mixed = (mixed ^ (mixed >>> 29)) * P3;
    return mixed ^ (mixed >>> 32);
  }
}
