package io.varve.internal.mapping;

import io.varve.internal.vector.BooleanColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.DoubleColumn;
import io.varve.internal.vector.FloatColumn;
import io.varve.internal.vector.IntColumn;
import io.varve.internal.vector.Layout;
import io.varve.internal.vector.LongColumn;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the types that are held in a primitive array, as their bits. */
final class NumberSink extends ColumnSink {
  private static final long[] NONE = {};

  private final Type.Kind kind;
  private final Layout layout;
  private long[] bits = NONE;

  /** Whether a primitive may have a converter, and so cannot be taken as it is. */
  private boolean convertsBoxes;

  NumberSink(Field field, String path) {
    super(field, path);
    kind = field.type().kind();
    layout = Layout.of(field.type());
  }

  @Override
  void convertWith(Converters all) {
    super.convertWith(all);
    Converters fitting = all.forColumn(field.type());
    convertsBoxes =
        Stream.of(Boolean.class, Integer.class, Long.class, Float.class, Double.class)
            .anyMatch(box -> fitting.find(box) != null);
  }

  @Override
  void put(Object value) {
    if (value instanceof BigDecimal decimal && fitsAsItIs(decimal)) {
      // Unlike unscaledValue(), this makes no BigInteger.
      putBits(decimal.scaleByPowerOfTen(decimal.scale()).longValue());
    } else if (value instanceof OptionalInt optional) {
      add(optional.isPresent() ? optional.getAsInt() : null);
    } else if (value instanceof OptionalLong optional) {
      add(optional.isPresent() ? optional.getAsLong() : null);
    } else if (value instanceof java.util.OptionalDouble optional) {
      add(optional.isPresent() ? optional.getAsDouble() : null);
    } else {
      putBits(bitsOf(stored(value)));
    }
  }

  @Override
  void addBoolean(boolean value) {
    if (!convertsBoxes && kind == Type.Kind.BOOLEAN) {
      putBits(value ? 1 : 0);
    } else {
      add(value);
    }
  }

  @Override
  void addInt(int value) {
    if (!convertsBoxes && (kind == Type.Kind.INT || kind == Type.Kind.LONG)) {
      putBits(value);
    } else {
      add(value);
    }
  }

  @Override
  void addLong(long value) {
    if (!convertsBoxes && kind == Type.Kind.LONG) {
      putBits(value);
    } else {
      add(value);
    }
  }

  @Override
  void addFloat(float value) {
    if (!convertsBoxes && kind == Type.Kind.FLOAT) {
      putBits(Float.floatToRawIntBits(value));
    } else {
      add(value);
    }
  }

  @Override
  void addDouble(double value) {
    if (!convertsBoxes && kind == Type.Kind.DOUBLE) {
      putBits(Double.doubleToRawLongBits(value));
    } else {
      add(value);
    }
  }

  @Override
  void resize(int rows) {
    bits = Arrays.copyOf(bits, rows);
  }

  @Override
  Column drain(int rows, boolean @Nullable [] isNull) {
    long[] values = bits;
    bits = NONE;
    return switch (layout) {
      case BOOLEAN -> new BooleanColumn(booleans(values, rows), isNull);
      case INT -> new IntColumn(ints(values, rows), isNull);
      case FLOAT -> new FloatColumn(floats(values, rows), isNull);
      case DOUBLE -> new DoubleColumn(doubles(values, rows), isNull);
      default ->
          new LongColumn(values.length == rows ? values : Arrays.copyOf(values, rows), isNull);
    };
  }

  private boolean fitsAsItIs(BigDecimal value) {
    return kind == Type.Kind.DECIMAL
        && value.scale() == field.type().scale()
        && value.precision() <= field.type().precision();
  }

  private void putBits(long value) {
    int row = nextRow();
    bits[row] = value;
  }

  private long bitsOf(Object stored) {
    return switch (layout) {
      case BOOLEAN -> (Boolean) stored ? 1 : 0;
      case INT -> (Integer) stored;
      case FLOAT -> Float.floatToRawIntBits((Float) stored);
      case DOUBLE -> Double.doubleToRawLongBits((Double) stored);
      default ->
          stored instanceof BigDecimal d ? d.unscaledValue().longValueExact() : (Long) stored;
    };
  }

  private static boolean[] booleans(long[] bits, int rows) {
    boolean[] values = new boolean[rows];
    for (int i = 0; i < rows; i++) {
      values[i] = bits[i] != 0;
    }
    return values;
  }

  private static int[] ints(long[] bits, int rows) {
    int[] values = new int[rows];
    for (int i = 0; i < rows; i++) {
      values[i] = (int) bits[i];
    }
    return values;
  }

  private static float[] floats(long[] bits, int rows) {
    float[] values = new float[rows];
    for (int i = 0; i < rows; i++) {
      values[i] = Float.intBitsToFloat((int) bits[i]);
    }
    return values;
  }

  private static double[] doubles(long[] bits, int rows) {
    double[] values = new double[rows];
    for (int i = 0; i < rows; i++) {
      values[i] = Double.longBitsToDouble(bits[i]);
    }
    return values;
  }
}
