package io.varve.internal.vector;

import io.varve.data.ByteSlices;
import io.varve.error.InvalidInputException;
import io.varve.internal.value.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Strings, binaries, UUIDs and wide decimals, as slices of one array.
 *
 * @param slices the distinct slices: a decoded page, or a dictionary shared between batches
 * @param ids each row's slice, valid for null rows too; null if row i is slice i
 */
public record BytesColumn(Slices slices, int @Nullable [] ids, boolean @Nullable [] nulls)
    implements Column, ByteSlices {
  @Override
  public int size() {
    return ids == null ? slices.count() : ids.length;
  }

  /** The slice that holds a row's value. */
  public int id(int row) {
    return ids == null ? row : ids[row];
  }

  @Override
  public byte[] array() {
    return slices.array();
  }

  @Override
  public int offset(int row) {
    return slices.offsets()[id(row)];
  }

  @Override
  public int length(int row) {
    return slices.lengths()[id(row)];
  }

  public Bytes bytes(int row) {
    return Bytes.copyOf(array(), offset(row), length(row));
  }

  public String string(int row) {
    return slices.string(id(row));
  }

  /** Shares the slices, and so keeps all of them alive; {@link Columns#concat} copies. */
  @Override
  public BytesColumn take(int[] rows) {
    return new BytesColumn(
        slices, ids == null ? rows : Columns.take(ids, rows), Columns.takeNulls(nulls, rows));
  }

  @Override
  public long heapBytes() {
    long bytes = 8L * size();
    int[] lengths = slices.lengths();
    if (ids == null) {
      for (int length : lengths) {
        bytes += length;
      }
    } else {
      for (int id : ids) {
        bytes += lengths[id];
      }
    }
    return bytes;
  }

  /** Copies values into a new column, one at a time. */
  public static final class Builder {
    private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

    private final int[] offsets;
    private final int[] lengths;
    private boolean @Nullable [] nulls;
    private byte[] array;
    private int rows;
    private int used;

    /** For at most this many rows. */
    public Builder(int capacity, long expectedBytes) {
      offsets = new int[capacity];
      lengths = new int[capacity];
      array = new byte[(int) Math.min(expectedBytes, MAX_BYTES)];
    }

    public void addNull() {
      if (nulls == null) {
        nulls = new boolean[offsets.length];
      }
      nulls[rows++] = true;
    }

    public void add(byte[] value) {
      add(value, 0, value.length);
    }

    public void add(byte[] source, int offset, int length) {
      if (length > array.length - used) {
        if (length > MAX_BYTES - used) {
          throw new InvalidInputException(
              "One column of a batch may hold at most 2 GB. Use smaller batches.");
        }
        array =
            Arrays.copyOf(
                array,
                (int) Math.min(MAX_BYTES, Math.max(2L * array.length, (long) used + length)));
      }
      System.arraycopy(source, offset, array, used, length);
      offsets[rows] = used;
      lengths[rows++] = length;
      used += length;
    }

    public BytesColumn build() {
      if (rows == offsets.length) {
        return new BytesColumn(Slices.plain(array, offsets, lengths), null, nulls);
      }
      return new BytesColumn(
          Slices.plain(array, Arrays.copyOf(offsets, rows), Arrays.copyOf(lengths, rows)),
          null,
          nulls == null ? null : Arrays.copyOf(nulls, rows));
    }
  }
}
