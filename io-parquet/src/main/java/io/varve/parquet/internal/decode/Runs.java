package io.varve.parquet.internal.decode;

import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.PageBuffer;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;

/** Decodes the hybrid of repeated and bit-packed runs that holds levels and dictionary IDs. */
final class Runs {
  private final PageBuffer in;
  private final byte[] bytes;
  private final int width;
  private final long mask;
  private int left;
  private boolean packed;
  private int value;
  private long bit;

  Runs(PageBuffer in, int width) {
    if (width > 32) {
      throw FormatException.damaged("a page has values of " + width + " bits");
    }
    this.in = in;
    this.bytes = in.bytes();
    this.width = width;
    this.mask = (1L << width) - 1;
  }

  /** The levels at the start of a version 1 page, which the cursor passes. */
  static Runs ofLevels(PageBuffer buffer, Encoding encoding, int width, int count) {
    if (width == 0 || encoding == Encoding.RLE) {
      return new Runs(buffer.slice(width == 0 ? 0 : buffer.readInt()), width);
    }
    if (encoding != Encoding.BIT_PACKED) {
      throw FormatException.damaged("a page's levels are encoded as " + encoding);
    }
    // This deprecated encoding fills bytes from the top. Each level becomes a run of one.
    long bit = 8L * buffer.take(((long) count * width + 7) / 8);
    PageBuffer runs = new PageBuffer();
    byte[] out = runs.reset(2L * count);
    for (int i = 0; i < count; i++, bit += width) {
      long word = Long.reverseBytes(PageBuffer.longAt(buffer.bytes(), (int) (bit >>> 3)));
      out[2 * i] = 2;
      out[2 * i + 1] = (byte) (word << (bit & 7) >>> (64 - width));
    }
    return new Runs(runs, width);
  }

  /** The bits that a level of at most this needs. */
  static int widthOf(int highest) {
    return 32 - Integer.numberOfLeadingZeros(highest);
  }

  /** Passes as many of the next values as are plainly all this one, up to a count. */
  int skipRepeats(int expected, int count) {
    int done = 0;
    while (done < count) {
      startRun();
      if (packed || value != expected) {
        break;
      }
      int step = Math.min(left, count - done);
      left -= step;
      done += step;
    }
    return done;
  }

  void skip(int count) {
    for (int todo = count; todo > 0; ) {
      startRun();
      int step = Math.min(left, todo);
      bit += (long) step * width;
      left -= step;
      todo -= step;
    }
  }

  void read(int[] target, int offset, int count) {
    for (int at = offset, end = offset + count; at < end; ) {
      startRun();
      int step = Math.min(left, end - at);
      if (packed) {
        unpack(target, at, at + step);
      } else {
        Arrays.fill(target, at, at + step, value);
      }
      left -= step;
      at += step;
    }
  }

  /**
   * Reads values of one bit, and lists the numbers of those that are set.
   *
   * @param first the number of the next value
   * @return the list's new length
   */
  int listOnes(int[] list, int length, int first, int count) {
    int size = length;
    for (int at = first, end = first + count; at < end; ) {
      startRun();
      int step = Math.min(left, end - at);
      if (packed) {
        step = Math.min(step, 56);
        long word =
            (PageBuffer.longAt(bytes, (int) (bit >>> 3)) >>> (bit & 7)) & ((1L << step) - 1);
        for (; word != 0; word &= word - 1) {
          list[size++] = at + Long.numberOfTrailingZeros(word);
        }
        bit += step;
      } else if (value == 1) {
        for (int i = 0; i < step; i++) {
          list[size + i] = at + i;
        }
        size += step;
      } else if (value != 0) {
        throw BatchLevels.tooHigh();
      }
      left -= step;
      at += step;
    }
    return size;
  }

  private void startRun() {
    while (left == 0) {
      long header = in.readVarint();
      if (header >>> 32 != 0) {
        throw FormatException.damaged("a run in a page is too long");
      }
      long count = header >>> 1;
      packed = (header & 1) == 1;
      if (packed) {
        // Some writers cut the last group of eight short.
        long size = Math.min(count * width, in.remaining());
        bit = 8L * in.take(size);
        left = (int) Math.min(width == 0 ? count * 8 : size * 8 / width, Integer.MAX_VALUE);
      } else {
        int size = (width + 7) / 8;
        value = (int) (PageBuffer.longAt(bytes, in.take(size)) & ((1L << (8 * size)) - 1));
        left = (int) count;
      }
    }
  }

  private void unpack(int[] target, int from, int to) {
    int at = from;
    while (at < to && (bit & 7) != 0) {
      target[at++] = unpackOne();
    }
    int whole = width > 16 ? 0 : (to - at) & ~7;
    if (width <= 8) {
      unpackNarrow(bytes, (int) (bit >>> 3), width, target, at, at + whole);
    } else {
      unpackWide(bytes, (int) (bit >>> 3), width, target, at, at + whole);
    }
    bit += (long) whole * width;
    for (at += whole; at < to; at++) {
      target[at] = unpackOne();
    }
  }

  private int unpackOne() {
    long word = PageBuffer.longAt(bytes, (int) (bit >>> 3)) >>> (bit & 7);
    bit += width;
    return (int) (word & mask);
  }

  /** Up to 8 bits, a group of eight values lies in one word. */
  private static void unpackNarrow(
      byte[] bytes, int start, int width, int[] target, int from, int to) {
    for (int at = from, offset = start; at < to; at += 8, offset += width) {
      long word = PageBuffer.longAt(bytes, offset);
      unpackFour(word, width, target, at);
      unpackFour(word >>> (4 * width), width, target, at + 4);
    }
  }

  /** Up to 16 bits, each half of a group lies in one word. */
  private static void unpackWide(
      byte[] bytes, int start, int width, int[] target, int from, int to) {
    int half = width / 2;
    int shift = width % 2 * 4;
    for (int at = from, offset = start; at < to; at += 8, offset += width) {
      unpackFour(PageBuffer.longAt(bytes, offset), width, target, at);
      unpackFour(PageBuffer.longAt(bytes, offset + half) >>> shift, width, target, at + 4);
    }
  }

  private static void unpackFour(long word, int width, int[] target, int at) {
    int mask = (1 << width) - 1;
    long second = word >>> width;
    long third = second >>> width;
    target[at] = (int) word & mask;
    target[at + 1] = (int) second & mask;
    target[at + 2] = (int) third & mask;
    target[at + 3] = (int) (third >>> width) & mask;
  }
}
