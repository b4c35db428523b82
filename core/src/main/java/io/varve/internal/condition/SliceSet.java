package io.varve.internal.condition;

import io.varve.internal.value.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Byte strings, most others of which are turned away by a glance at their two ends. */
final class SliceSet {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private final Set<ByteBuffer> members = new HashSet<>();

  /** A bit for each member's glance, among at least 32 times as many. */
  private final long[] sieve;

  SliceSet(List<Object> values) {
    sieve = new long[Integer.highestOneBit(values.size() | 16)];
    for (Object value : values) {
      byte[] bytes = ((Bytes) value).array();
      members.add(ByteBuffer.wrap(bytes));
      long bit = bit(bytes, 0, bytes.length);
      sieve[(int) (bit >>> 6)] |= 1L << bit;
    }
  }

  boolean contains(byte[] array, int from, int to) {
    long bit = bit(array, from, to);
    return ((sieve[(int) (bit >>> 6)] >>> bit) & 1) != 0
        && members.contains(ByteBuffer.wrap(array, from, to - from));
  }

  private long bit(byte[] array, int from, int to) {
    long hash = (long) to - from;
    if (to - from >= Long.BYTES) {
      hash =
          (hash + (long) LONGS.get(array, from)) * SPREAD
              + (long) LONGS.get(array, to - Long.BYTES);
    } else {
      for (int at = from; at < to; at++) {
        hash = (hash << 8) + array[at];
      }
    }
    return ((hash ^ (hash >>> 32)) * SPREAD) >>> Long.numberOfLeadingZeros(64L * sieve.length - 1);
  }
}
