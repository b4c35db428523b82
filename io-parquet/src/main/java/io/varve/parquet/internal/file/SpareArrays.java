package io.varve.parquet.internal.file;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Large working arrays on their way from one row group to the next. A new one must be zeroed, is in
 * no processor cache, and may start a collection of the whole heap. They are held softly, up to a
 * sixteenth of the heap. Thread-safe.
 */
final class SpareArrays {
  /** A smaller array is as quickly made anew. */
  static final int SMALLEST = 64 << 10;

  private static final long MOST_BYTES = Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 16);
  private static final int MOST_ARRAYS = 128;

  private record Spare(SoftReference<byte[]> array, int length) {}

  /** The most recently used first. */
  private static final Deque<Spare> SPARES = new ArrayDeque<>();

  private static long bytes;

  private SpareArrays() {}

  /** An array of at least this length and at most about twice that, with any content. */
  static byte[] take(int length) {
    byte[] spare = length < SMALLEST ? null : find(length);
    // Some room, since the next page may be a little longer.
    return spare != null ? spare : new byte[length + Math.min(length / 8, 1 << 18)];
  }

  /** Takes an array that nothing refers to any more. */
  static void give(byte[] array) {
    if (array.length < SMALLEST || array.length > MOST_BYTES / 2) {
      return;
    }
    synchronized (SPARES) {
      SPARES.addFirst(new Spare(new SoftReference<>(array), array.length));
      bytes += array.length;
      while (bytes > MOST_BYTES || SPARES.size() > MOST_ARRAYS) {
        bytes -= SPARES.removeLast().length();
      }
    }
  }

  private static byte @Nullable [] find(int length) {
    synchronized (SPARES) {
      for (Iterator<Spare> rest = SPARES.iterator(); rest.hasNext(); ) {
        Spare spare = rest.next();
        if (spare.length() >= length && spare.length() / 2 <= length) {
          rest.remove();
          bytes -= spare.length();
          return spare.array().get();
        }
      }
      return null;
    }
  }
}
