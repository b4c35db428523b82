package io.varve.parquet.internal.decode;

import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Slices;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.PageBuffer;
import io.varve.parquet.internal.file.SizeLimit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings. A batch from dictionary pages is only IDs into the shared dictionary. One from
 * plain pages copies its stretch of the page in one piece, length prefixes and all.
 */
final class ByteValues extends Values {
  /** Each length is found only from the one before, so the memory is touched this far ahead. */
  private static final int FETCH_AHEAD = 1024;

  private static final int[] NO_INTS = new int[0];
  private static final byte[] NO_BYTES = new byte[0];

  /** The length of every value, or 0 if each states its own. */
  private final int width;

  // While set, the batch so far is IDs into this, and the offsets array holds them.
  private @Nullable Slices dictionary;
  private int[] offsets = NO_INTS;
  private int[] lengths = NO_INTS;
  private byte[] array = NO_BYTES;
  private int used;
  private int size;

  @SuppressWarnings("unused") // Keeps the compiler from dropping the reads ahead.
  private int fetched;

  ByteValues(int width) {
    this.width = width;
  }

  @Override
  void start(int capacity) {
    dictionary = null;
    offsets = new int[capacity];
    lengths = NO_INTS;
    array = NO_BYTES;
    used = 0;
    size = 0;
  }

  private void reserve(int count, boolean plain) {
    if (count > offsets.length - size) {
      offsets = Arrays.copyOf(offsets, grown(offsets.length, (long) size + count));
    }
    if (plain && lengths.length < offsets.length) {
      lengths = Arrays.copyOf(lengths, offsets.length);
    }
  }

  @Override
  void readPlain(PageBuffer page, int count) {
    if ((long) count * (width == 0 ? 4 : width) > page.remaining()) {
      throw FormatException.damaged("a page ends before its values do");
    }
    reserve(count, true);
    if (dictionary != null) {
      copyEntries(dictionary, 0, size);
      dictionary = null;
    }
    int length = width == 0 ? measure(page, count) : measureFixed(count);
    int start = page.take(length);
    if (used == 0 && page.handOver(length)) {
      array = page.bytes();
      used = array.length;
      for (int i = size; i < size + count; i++) {
        offsets[i] += start;
      }
    } else {
      append(page.bytes(), start, length);
    }
    size += count;
  }

  /** Notes where the next values will lie, and returns how many bytes they span. */
  private int measure(PageBuffer page, int count) {
    byte[] bytes = page.bytes();
    int[] starts = offsets;
    int[] sizes = lengths;
    int at = page.position();
    int end = at + page.remaining();
    int shift = used - at;
    int i = size;
    int last = size + count;
    // While the lengths are alike, as those of keys are, no step waits for the one before.
    int usual = PageBuffer.intAt(bytes, at);
    for (;
        i < last && usual >= 0 && usual <= end - at - 4 && PageBuffer.intAt(bytes, at) == usual;
        i++) {
      starts[i] = at + 4 + shift;
      sizes[i] = usual;
      at += 4 + usual;
    }
    int ahead = 0;
    for (; i < last; i++) {
      ahead += bytes[Math.min(end, at + FETCH_AHEAD)];
      int length = PageBuffer.intAt(bytes, at);
      at += 4;
      if ((length | (end - at - length)) < 0 || at > end) {
        throw FormatException.damaged("a value runs past its page");
      }
      starts[i] = at + shift;
      sizes[i] = length;
      at += length;
    }
    fetched = ahead;
    return at - page.position();
  }

  private int measureFixed(int count) {
    for (int i = 0; i < count; i++) {
      offsets[size + i] = used + i * width;
    }
    Arrays.fill(lengths, size, size + count, width);
    return count * width;
  }

  private void append(byte[] source, int offset, int length) {
    if (used == 0) {
      array = Arrays.copyOfRange(source, offset, offset + length);
    } else {
      if (length > array.length - used) {
        int needed = SizeLimit.check((long) used + length, "one batch");
        array = Arrays.copyOf(array, Math.max(needed, used + used / 2));
      }
      System.arraycopy(source, offset, array, used, length);
    }
    used += length;
  }

  /** Turns IDs into values, for a batch that has pages of both kinds. */
  private void copyEntries(Slices entries, int from, int to) {
    for (int i = from; i < to; i++) {
      int id = offsets[i];
      offsets[i] = used;
      lengths[i] = entries.lengths()[id];
      append(entries.array(), entries.offsets()[id], lengths[i]);
    }
  }

  @Override
  void skipPlain(PageBuffer page, int count) {
    page.take((long) count * width);
    for (int i = 0; width == 0 && i < count; i++) {
      page.take(page.readInt());
    }
  }

  @Override
  void readIds(Runs runs, Column column, int count) {
    Slices entries = ((BytesColumn) column).slices();
    boolean plain = size > 0 && dictionary == null;
    reserve(count, plain);
    runs.read(offsets, size, count);
    int[] ids = offsets;
    int highest = entries.count() - 1;
    int outside = 0;
    for (int i = size, end = size + count; i < end; i++) {
      outside |= ids[i] | (highest - ids[i]);
    }
    if (outside < 0) {
      throw badId();
    }
    if (plain) {
      copyEntries(entries, size, size + count);
    } else {
      dictionary = entries;
    }
    size += count;
  }

  @Override
  BytesColumn finish(int slots, boolean @Nullable [] nulls, int[] places) {
    int[] first = fitted(offsets, slots, places);
    return dictionary != null
        ? new BytesColumn(dictionary, first, nulls)
        : new BytesColumn(Slices.plain(array, first, fitted(lengths, slots, places)), null, nulls);
  }

  private int[] fitted(int[] values, int slots, int[] places) {
    int[] out = values.length == slots ? values : Arrays.copyOf(values, slots);
    if (size < slots) {
      spread(out, size, places);
    }
    return out;
  }

  @Override
  Column readDictionary(PageBuffer page, int count) {
    Slices plain = ((BytesColumn) super.readDictionary(page, count)).slices();
    return new BytesColumn(
        Slices.dictionary(plain.array(), plain.offsets(), plain.lengths()), null, null);
  }
}
