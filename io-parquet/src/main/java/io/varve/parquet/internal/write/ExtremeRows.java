package io.varve.parquet.internal.write;

import static io.varve.parquet.internal.file.PageBuffer.longAt;

import io.varve.internal.vector.BytesColumn;
import java.util.Arrays;

/**
 * Finds the rows with the least and the greatest byte string. Nearly every value starts as both
 * extremes so far do, and has its next eight bytes between theirs, which is quickly seen.
 */
final class ExtremeRows {
  private final BytesColumn values;
  private final byte[] array;
  private int lowest;
  private int highest;

  // The extremes' common prefix, and the words that follow it.
  private int prefixAt;
  private int prefix;
  private long low;
  private long high;

  /** None of the values is null. */
  ExtremeRows(BytesColumn values) {
    this.values = values;
    array = values.array();
    for (int row = 1, count = values.size(); row < count; row++) {
      if (!isPlainlyBetween(values.offset(row), values.length(row))) {
        observe(row);
      }
    }
  }

  boolean includes(int row) {
    return row == lowest || row == highest;
  }

  private boolean isPlainlyBetween(int offset, int length) {
    if (length < prefix + Long.BYTES) {
      return false;
    }
    long word = word(offset + prefix);
    return word > low
        && word < high
        && (prefix == 0
            || Arrays.equals(array, offset, offset + prefix, array, prefixAt, prefixAt + prefix));
  }

  private void observe(int row) {
    if (compare(row, lowest) < 0) {
      lowest = row;
    } else if (compare(row, highest) > 0) {
      highest = row;
    } else {
      return;
    }
    prefixAt = values.offset(lowest);
    int other = values.offset(highest);
    prefix =
        Arrays.mismatch(
            array,
            prefixAt,
            prefixAt + values.length(lowest),
            array,
            other,
            other + values.length(highest));
    low = paddedWord(lowest);
    high = paddedWord(highest);
  }

  /** The word after the prefix, with zeros past the value's end, which keep its order. */
  private long paddedWord(int row) {
    long word = 0;
    for (int at = prefix; at < prefix + Long.BYTES; at++) {
      word = (word << 8) | (at < values.length(row) ? array[values.offset(row) + at] & 0xFF : 0);
    }
    return word + Long.MIN_VALUE;
  }

  private int compare(int left, int right) {
    int from = values.offset(left);
    int other = values.offset(right);
    if (values.length(left) > 0 && values.length(right) > 0 && array[from] != array[other]) {
      return Byte.compareUnsigned(array[from], array[other]);
    }
    return Arrays.compareUnsigned(
        array, from, from + values.length(left), array, other, other + values.length(right));
  }

  /** Eight bytes as a number in their order. */
  private long word(int at) {
    return Long.reverseBytes(longAt(array, at)) + Long.MIN_VALUE;
  }
}
