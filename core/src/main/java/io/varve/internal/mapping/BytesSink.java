package io.varve.internal.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.internal.text.Limits;
import io.varve.internal.value.Bytes;
import io.varve.internal.value.StoredValues;
import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Slices;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Collects the types that are held as byte strings. Rows that repeat a recent string share its
 * slice, so that neither this nor the file's dictionary handles its bytes again.
 */
final class BytesSink extends ColumnSink {

  private static final int RECENT = 256;

  /** A longer value is neither looked up, nor copied if it comes first. */
  private static final int LONG_VALUE = 1 << 16;

  private final Weight weight;
  private final boolean isString;
  private int[] ids = {};
  // Slice 0 is empty, and serves the nulls.
  private int[] offsets = new int[1];
  private int[] lengths = new int[1];
  private int slices = 1;
  private byte[] array = {};
  private int used;
  private int lastUsed;

  /** By hash. Empty for other types, and once a batch has shown that the strings seldom repeat. */
  private @Nullable String[] recent;

  private final int[] recentSlices;

  BytesSink(Field field, String path, Weight weight) {
    super(field, path);
    this.weight = weight;
    isString = field.type().kind() == Type.Kind.STRING;
    recent = new String[isString ? RECENT : 0];
    recentSlices = new int[recent.length];
  }

  @Override
  void put(Object value) {
    requireRoom(
        value instanceof String text
            ? text.length()
            : value instanceof byte[] bytes
                ? bytes.length
                : value instanceof ByteBuffer buffer ? buffer.remaining() : 0);
    int slice =
        isString && value instanceof String text
            ? sliceOf(text)
            : append(StoredValues.toBinary(stored(value)).array());
    int row = nextRow();
    ids[row] = slice;
    weight.bytes += lengths[slice];
  }

  @Override
  void truncate(int rows) {
    Arrays.fill(ids, rows, size(), 0);
    super.truncate(rows);
  }

  @Override
  void resize(int rows) {
    ids = Arrays.copyOf(ids, rows);
  }

  @Override
  Column drain(int rows, boolean @Nullable [] isNull) {
    Column column =
        new BytesColumn(
            Slices.plain(array, Arrays.copyOf(offsets, slices), Arrays.copyOf(lengths, slices)),
            ids.length == rows ? ids : Arrays.copyOf(ids, rows),
            isNull);
    recent = new String[rows > RECENT && slices > rows / 2 ? 0 : recent.length];
    ids = new int[0];
    slices = 1;
    array = new byte[0];
    lastUsed = Math.min(used, VectorBatch.TARGET_BYTES);
    used = 0;
    return column;
  }

  private int sliceOf(String text) {
    if (recent.length == 0 || text.length() > LONG_VALUE) {
      return append(encode(text));
    }
    int hash = text.hashCode();
    int slot = (hash ^ (hash >>> 8)) & (RECENT - 1);
    if (!text.equals(recent[slot])) {
      recentSlices[slot] = append(encode(text));
      recent[slot] = text;
    }
    return recentSlices[slot];
  }

  /**
   * The encoder turns half a surrogate pair into '?', so any surrogate calls for the full check.
   */
  private byte[] encode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return ((Bytes) stored(text)).array();
      }
    }
    return text.getBytes(UTF_8);
  }

  private int append(byte[] bytes) {
    requireRoom(bytes.length);
    if (used == 0 && bytes.length > LONG_VALUE) {
      array = bytes;
    } else {
      if (bytes.length > array.length - used) {
        grow(used + bytes.length);
      }
      System.arraycopy(bytes, 0, array, used, bytes.length);
    }
    if (slices == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * slices);
      lengths = Arrays.copyOf(lengths, 2 * slices);
    }
    offsets[slices] = used;
    lengths[slices] = bytes.length;
    used += bytes.length;
    return slices++;
  }

  /** The rows before this one in its batch are below the target size. */
  private void requireRoom(long bytes) {
    if (bytes > Limits.ROW_BYTES
        || weight.bytes + bytes > Limits.ROW_BYTES + 2L * VectorBatch.TARGET_BYTES) {
      throw new Misfit(path, Limits.rowLimit());
    }
  }

  private void grow(int needed) {
    long expected = Math.max(2L * array.length, lastUsed + (long) lastUsed / 16);
    array = Arrays.copyOf(array, (int) Math.max(needed, Math.min(expected, Limits.ROW_BYTES)));
  }
}
