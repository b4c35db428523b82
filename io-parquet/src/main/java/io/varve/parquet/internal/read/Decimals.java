package io.varve.parquet.internal.read;

import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Cells;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Layout;
import io.varve.internal.vector.LongColumn;
import io.varve.internal.vector.Slices;
import io.varve.parquet.internal.file.Annotation.Kind;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.PageBuffer;
import io.varve.parquet.internal.file.Physical;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Conversions from any of a decimal's four physical types to the layout of its precision. */
final class Decimals {
  /** The digits of the largest unsigned 64-bit number. */
  static final int UNSIGNED_DIGITS = 20;

  private Decimals() {}

  static @Nullable Conversion conversion(Leaf leaf, Type type) {
    Physical physical = leaf.physical();
    if (leaf.is(Kind.UNSIGNED) && physical == Physical.INT64) {
      boolean fits = type.scale() == 0 && type.precision() >= UNSIGNED_DIGITS;
      return fits ? column -> toBytes(column, false) : null;
    }
    boolean whole =
        leaf.is(Kind.NONE) && (physical == Physical.INT32 || physical == Physical.INT64);
    // Another scale would leave open which one the bounds in a manifest have.
    if (!(whole || leaf.is(Kind.DECIMAL)) || leaf.annotation().scale() != type.scale()) {
      return null;
    }
    boolean compact = Layout.of(type) == Layout.LONG;
    return switch (physical) {
      case INT32, INT64 -> compact ? Conversion::widen : column -> toBytes(column, true);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
          compact ? Decimals::toLongs : leaf.width() > 0 ? Conversion.NONE : Decimals::nonEmpty;
      case BOOLEAN, INT96, FLOAT, DOUBLE -> null;
    };
  }

  /** From a decimal to longs; null if it may have a fraction. */
  static @Nullable Conversion toWhole(Leaf leaf) {
    return conversion(leaf, Type.decimal(18, 0));
  }

  /** Whether the type holds every value that the file declares. */
  static boolean alwaysFits(Leaf leaf, Type type) {
    return !leaf.is(Kind.NONE) && leaf.annotation().precision() <= type.precision();
  }

  /** Nothing in the format keeps a writer from storing more digits than it declares. */
  static Column withinPrecision(Column decimals, Type type) {
    for (int row = 0; row < decimals.size(); row++) {
      if (Cells.stored(type, decimals, row) instanceof BigDecimal value
          && value.precision() > type.precision()) {
        throw FormatException.damaged("a decimal has more digits than its type");
      }
    }
    return decimals;
  }

  private static Column toBytes(Column column, boolean signed) {
    long[] values = Conversion.widen(column).values();
    int width = signed ? 8 : 9;
    byte[] array = new byte[values.length * width];
    ByteBuffer out = ByteBuffer.wrap(array);
    int[] offsets = new int[values.length];
    int[] lengths = new int[values.length];
    for (int i = 0; i < values.length; i++) {
      offsets[i] = i * width;
      lengths[i] = width;
      out.putLong(offsets[i] + width - 8, values[i]);
    }
    return new BytesColumn(Slices.plain(array, offsets, lengths), null, column.nulls());
  }

  private static Column toLongs(Column column) {
    BytesColumn bytes = (BytesColumn) column;
    long[] values = new long[bytes.size()];
    boolean[] nulls = bytes.nulls();
    for (int i = 0; i < values.length; i++) {
      if (nulls == null || !nulls[i]) {
        values[i] = toLong(bytes.array(), bytes.offset(i), bytes.length(i));
      }
    }
    return new LongColumn(values, column.nulls());
  }

  private static long toLong(byte[] array, int offset, int length) {
    if (length == 0) {
      throw empty();
    }
    if (length <= Long.BYTES && offset <= array.length - Long.BYTES) {
      return Long.reverseBytes(PageBuffer.longAt(array, offset)) >> (Long.SIZE - 8 * length);
    }
    long value = array[offset];
    for (int i = 1; i < length; i++) {
      if (i >= 8 && value << 8 >> 8 != value) {
        throw FormatException.damaged("a decimal has more digits than its type");
      }
      value = (value << 8) | (array[offset + i] & 0xFF);
    }
    return value;
  }

  private static Column nonEmpty(Column column) {
    BytesColumn bytes = (BytesColumn) column;
    for (int i = 0; i < bytes.size(); i++) {
      if (!bytes.isNull(i) && bytes.length(i) == 0) {
        throw empty();
      }
    }
    return column;
  }

  private static FormatException empty() {
    return FormatException.damaged("a decimal has no bytes");
  }
}
