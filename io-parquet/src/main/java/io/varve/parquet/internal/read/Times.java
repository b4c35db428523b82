package io.varve.parquet.internal.read;

import io.varve.internal.value.JavaValues;
import io.varve.internal.value.StoredValues;
import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.LongColumn;
import io.varve.parquet.internal.file.Annotation;
import io.varve.parquet.internal.file.Annotation.Kind;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.PageBuffer;
import io.varve.parquet.internal.file.Physical;
import io.varve.schema.Type;
import org.jspecify.annotations.Nullable;

/** Conversions of dates, times and timestamps between units. */
final class Times {
  static final long SECONDS_PER_DAY = 86_400;
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  private final Type type;
  private final long unitsPerSecond;
  private final boolean exact;

  private Times(Type type, boolean exact) {
    this.type = type;
    this.unitsPerSecond = JavaValues.unitsPerSecond(type);
    this.exact = exact;
  }

  static @Nullable Conversion conversion(Leaf leaf, Type type, boolean exact) {
    Times times = new Times(type, exact);
    boolean timeOfDay = type.kind() == Type.Kind.TIME;
    if (leaf.physical() == Physical.INT96) {
      return timeOfDay ? null : times::fromInt96;
    }
    if (leaf.physical() != Physical.INT32 && leaf.physical() != Physical.INT64) {
      return null;
    }
    if (leaf.is(Kind.NONE) && leaf.physical() == Physical.INT64) {
      return Conversion.NONE;
    }
    if (leaf.is(Kind.DATE)) {
      boolean local = type.kind() == Type.Kind.TIMESTAMP || type.kind() == Type.Kind.TIMESTAMP_NS;
      return local ? times.scaling(SECONDS_PER_DAY * times.unitsPerSecond) : null;
    }
    if (!leaf.is(timeOfDay ? Kind.TIME : Kind.TIMESTAMP)) {
      return null;
    }
    long stored = leaf.annotation().unitsPerSecond();
    if (stored == times.unitsPerSecond) {
      return Conversion::widen;
    }
    return stored < times.unitsPerSecond
        ? times.scaling(times.unitsPerSecond / stored)
        : column -> Conversion.map(column, times::fromNanos);
  }

  static Column withinDay(Column times) {
    for (long micros : ((LongColumn) times).values()) {
      if (micros < 0 || micros >= StoredValues.MICROS_PER_DAY) {
        throw FormatException.outOfRange("a time is not between midnight and the end of the day");
      }
    }
    return times;
  }

  private Conversion scaling(long factor) {
    return column -> {
      try {
        return Conversion.map(column, value -> Math.multiplyExact(value, factor));
      } catch (ArithmeticException e) {
        throw outOfRange();
      }
    };
  }

  private long fromNanos(long nanos) {
    long step = Annotation.NANOS / unitsPerSecond;
    if (exact && nanos % step != 0) {
      throw FormatException.outOfRange("a value has nanoseconds, which " + type + " would lose");
    }
    return Math.floorDiv(nanos, step);
  }

  /** Eight bytes of nanoseconds in the day, then four of the Julian day. */
  private Column fromInt96(Column column) {
    BytesColumn bytes = (BytesColumn) column;
    long[] values = new long[bytes.size()];
    for (int i = 0; i < values.length; i++) {
      if (!bytes.isNull(i)) {
        long nanos = PageBuffer.longAt(bytes.array(), bytes.offset(i));
        long day = PageBuffer.intAt(bytes.array(), bytes.offset(i) + 8) - JULIAN_DAY_OF_EPOCH;
        values[i] = join(day, fromNanos(nanos));
      }
    }
    return new LongColumn(values, column.nulls());
  }

  private long join(long day, long inDay) {
    long perDay = SECONDS_PER_DAY * unitsPerSecond;
    // The earliest day that the type reaches starts before its range does.
    long carried = day < 0 ? 1 : 0;
    try {
      return Math.addExact(Math.multiplyExact(day + carried, perDay), inDay - carried * perDay);
    } catch (ArithmeticException e) {
      throw outOfRange();
    }
  }

  private FormatException outOfRange() {
    return FormatException.outOfRange("a value is outside the range of " + type);
  }
}
