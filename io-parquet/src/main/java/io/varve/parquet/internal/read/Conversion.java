package io.varve.parquet.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.DoubleColumn;
import io.varve.internal.vector.FloatColumn;
import io.varve.internal.vector.IntColumn;
import io.varve.internal.vector.LongColumn;
import io.varve.parquet.internal.file.Annotation.Kind;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.Physical;
import io.varve.schema.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.UUID;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns a column of a file's physical type into one of a table's type.
 *
 * <p>Whole numbers and decimals of scale 0 are read as each other where each value fits.
 */
interface Conversion {
  Conversion NONE = column -> column;

  Column apply(Column physical);

  /**
   * The conversion from a leaf to a type, or null if the one cannot be read as the other.
   *
   * @param exact refuse what a table's reader must let pass: a time or decimal with more digits
   *     than the type has, and unmarked bytes that are not text
   */
  static @Nullable Conversion of(Leaf leaf, Type type, boolean exact) {
    Physical physical = leaf.physical();
    boolean plain = leaf.is(Kind.NONE);
    return switch (type.kind()) {
      case BOOLEAN -> physical == Physical.BOOLEAN ? NONE : null;
      case INT, LONG -> integers(leaf, type);
      case DATE -> physical == Physical.INT32 && (plain || leaf.is(Kind.DATE)) ? NONE : null;
      case FLOAT, DOUBLE -> floats(leaf, type);
      case DECIMAL ->
          checked(
              Decimals.conversion(leaf, type),
              exact || !Decimals.alwaysFits(leaf, type)
                  ? column -> Decimals.withinPrecision(column, type)
                  : NONE);
      case TIME -> checked(Times.conversion(leaf, type, exact), Times::withinDay);
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          Times.conversion(leaf, type, exact);
      case STRING -> !holdsBytes(leaf) ? null : (exact && plain) ? Conversion::text : NONE;
      case BINARY, GEOMETRY, GEOGRAPHY -> holdsBytes(leaf) ? NONE : null;
      case UUID -> fixed(leaf, 16);
      case FIXED -> fixed(leaf, type.length());
      case UNKNOWN, STRUCT, LIST, MAP, VARIANT, UNSUPPORTED -> null;
    };
  }

  private static @Nullable Conversion checked(@Nullable Conversion first, Conversion check) {
    return first == null ? null : column -> check.apply(first.apply(column));
  }

  /** Applies a function to each value of an int or long column, skipping nulls. */
  static LongColumn map(Column column, LongUnaryOperator function) {
    long[] values = widen(column).values();
    for (int i = 0; i < values.length; i++) {
      values[i] = column.isNull(i) ? 0 : function.applyAsLong(values[i]);
    }
    return new LongColumn(values, column.nulls());
  }

  static LongColumn widen(Column column) {
    if (column instanceof LongColumn longs) {
      return longs;
    }
    int[] narrow = ((IntColumn) column).values();
    long[] wide = new long[narrow.length];
    for (int i = 0; i < wide.length; i++) {
      wide[i] = narrow[i];
    }
    return new LongColumn(wide, column.nulls());
  }

  private static @Nullable Conversion integers(Leaf leaf, Type type) {
    if (leaf.is(Kind.DECIMAL)) {
      Conversion longs = Decimals.toWhole(leaf);
      return type.kind() == Type.Kind.INT ? checked(longs, Conversion::ints) : longs;
    }
    boolean narrow = leaf.physical() == Physical.INT32;
    boolean same = type.kind() == Type.Kind.INT ? narrow : leaf.physical() == Physical.INT64;
    if (!same && !narrow) {
      return null;
    }
    if (leaf.is(Kind.NONE)) {
      return same ? NONE : Conversion::widen;
    }
    if (!leaf.is(Kind.UNSIGNED)) {
      return null;
    }
    return same
        ? column -> withoutTopBit(column, type)
        : column -> map(column, value -> value & 0xFFFF_FFFFL);
  }

  private static Column ints(Column column) {
    long[] wide = ((LongColumn) column).values();
    int[] narrow = new int[wide.length];
    for (int i = 0; i < wide.length; i++) {
      narrow[i] = (int) wide[i];
      if (narrow[i] != wide[i]) {
        throw FormatException.outOfRange("a value is too large for int");
      }
    }
    return new IntColumn(narrow, column.nulls());
  }

  private static Column withoutTopBit(Column unsigned, Type type) {
    for (long value : widen(unsigned).values()) {
      if (value < 0) {
        throw FormatException.outOfRange("an unsigned value is too large for " + type);
      }
    }
    return unsigned;
  }

  private static @Nullable Conversion floats(Leaf leaf, Type type) {
    boolean wide = type.kind() == Type.Kind.DOUBLE;
    if (leaf.is(Kind.FLOAT16) && leaf.width() == 2) {
      return wide ? column -> doubles(halves(column)) : Conversion::halves;
    }
    if (leaf.physical() == Physical.FLOAT) {
      return wide ? Conversion::doubles : NONE;
    }
    return wide && leaf.physical() == Physical.DOUBLE ? NONE : null;
  }

  private static Column doubles(Column column) {
    float[] narrow = ((FloatColumn) column).values();
    double[] wide = new double[narrow.length];
    for (int i = 0; i < wide.length; i++) {
      wide[i] = narrow[i];
    }
    return new DoubleColumn(wide, column.nulls());
  }

  /** IEEE 754 half precision: a sign, five bits of exponent and ten of fraction. */
  private static Column halves(Column column) {
    BytesColumn bytes = (BytesColumn) column;
    ByteBuffer buffer = ByteBuffer.wrap(bytes.array()).order(ByteOrder.LITTLE_ENDIAN);
    float[] values = new float[bytes.size()];
    for (int i = 0; i < values.length; i++) {
      int bits = bytes.isNull(i) ? 0 : buffer.getShort(bytes.offset(i));
      int exponent = (bits >> 10) & 31;
      int fraction = bits & 1023;
      float special = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
      float digits = exponent == 0 ? 2 * fraction : 1024 + fraction;
      float magnitude = exponent == 31 ? special : Math.scalb(digits, exponent - 25);
      values[i] = bits < 0 ? -magnitude : magnitude;
    }
    return new FloatColumn(values, column.nulls());
  }

  private static boolean holdsBytes(Leaf leaf) {
    return (leaf.physical() == Physical.BYTE_ARRAY
            || leaf.physical() == Physical.FIXED_LEN_BYTE_ARRAY)
        && !leaf.is(Kind.DECIMAL)
        && !leaf.is(Kind.FLOAT16);
  }

  private static Column text(Column column) {
    BytesColumn bytes = (BytesColumn) column;
    CharsetDecoder decoder = UTF_8.newDecoder();
    try {
      for (int i = 0; i < bytes.size(); i++) {
        if (!bytes.isNull(i)) {
          decoder.decode(ByteBuffer.wrap(bytes.array(), bytes.offset(i), bytes.length(i)));
        }
      }
      return column;
    } catch (CharacterCodingException e) {
      throw FormatException.outOfRange("a value is not UTF-8, so it is no string");
    }
  }

  private static @Nullable Conversion fixed(Leaf leaf, int length) {
    if (!holdsBytes(leaf) || leaf.width() != 0) {
      return holdsBytes(leaf) && leaf.width() == length ? NONE : null;
    }
    return column -> {
      BytesColumn bytes = (BytesColumn) column;
      for (int i = 0; i < bytes.size(); i++) {
        if (!bytes.isNull(i) && bytes.length(i) != length) {
          throw FormatException.outOfRange("a value is not " + length + " bytes long");
        }
      }
      return column;
    };
  }
}
