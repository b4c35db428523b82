package io.varve.parquet.internal.write;

import static io.varve.parquet.internal.file.PageBuffer.longAt;

import io.varve.internal.vector.BytesColumn;
import java.util.Arrays;

/**
 * Finds the rows with the least and the greatest byte string. The eight bytes that follow what all
 * values start with decide nearly every comparison, whether the values are short, sorted or random.
 */
final class ExtremeRows {
  private final BytesColumn values;
  private final byte[] array;
  private int lowest;
  private int highest;

  /** None of the values is null. */
  ExtremeRows(BytesColumn values) {
    this.values = values;
    array = values.array();
    if (values.size() > 0) {
      search(commonPrefix());
    }
  }

  boolean includes(int row) {
    return row == lowest || row == highest;
  }

  private int commonPrefix() {
    int first = values.offset(0);
    int prefix = values.length(0);
    for (int row = 1, count = values.size(); row < count && prefix > 0; row++) {
      int offset = values.offset(row);
      prefix = Math.min(prefix, values.length(row));
      for (int at = 0; at < prefix; at += Long.BYTES) {
        long difference = word(first + at, prefix - at) ^ word(offset + at, prefix - at);
        if (difference != 0) {
          prefix = at + Long.numberOfLeadingZeros(difference) / Byte.SIZE;
        }
      }
    }
    return prefix;
  }

  private void search(int prefix) {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int row = 0, count = values.size(); row < count; row++) {
      long word = word(values.offset(row) + prefix, values.length(row) - prefix) + Long.MIN_VALUE;
      if (word < low || (word == low && compare(row, lowest) < 0)) {
        lowest = row;
        low = word;
      }
      if (word > high || (word == high && compare(row, highest) > 0)) {
        highest = row;
        high = word;
      }
    }
  }

  private int compare(int left, int right) {
    int from = values.offset(left);
    int other = values.offset(right);
    return Arrays.compareUnsigned(
        array, from, from + values.length(left), array, other, other + values.length(right));
  }

  /** Up to eight bytes as an unsigned number in their order, which zeros past their end keep. */
  private long word(int at, int length) {
    if (at <= array.length - Long.BYTES) {
      long word = Long.reverseBytes(longAt(array, at));
      return length >= Long.BYTES ? word : word & ~(-1L >>> (Byte.SIZE * length));
    }
    long word = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      word = (word << Byte.SIZE) | (i < length ? array[at + i] & 0xFF : 0);
    }
    return word;
  }
}
