package io.varve.parquet.internal.decode;

import io.varve.internal.vector.Column;
import io.varve.internal.vector.DoubleColumn;
import io.varve.internal.vector.FloatColumn;
import io.varve.internal.vector.IntColumn;
import io.varve.internal.vector.LongColumn;
import io.varve.parquet.internal.file.PageBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values of four or eight bytes. Each array type needs loops of its own to stay unboxed. */
abstract sealed class NumberValues extends Values {
  private final int width;
  private int[] ids = new int[0];
  private int capacity;
  private int size;

  private NumberValues(int width) {
    this.width = width;
  }

  /** Replaces the array with one of this length that starts with as many of its values. */
  abstract void resize(int length, int kept);

  abstract void copy(ByteBuffer plain, int at, int count);

  abstract void lookUp(Column dictionary, int[] ids, int at, int count);

  abstract Column column(int count, boolean @Nullable [] nulls, int[] places);

  @Override
  final void start(int slots) {
    size = 0;
    capacity = slots;
    resize(slots, 0);
  }

  private void reserve(int count) {
    if (count > capacity - size) {
      capacity = grown(capacity, (long) size + count);
      resize(capacity, size);
    }
  }

  @Override
  final void readPlain(PageBuffer page, int count) {
    int start = page.take((long) count * width);
    reserve(count);
    copy(
        ByteBuffer.wrap(page.bytes(), start, count * width).order(ByteOrder.LITTLE_ENDIAN),
        size,
        count);
    size += count;
  }

  @Override
  final void skipPlain(PageBuffer page, int count) {
    page.take((long) count * width);
  }

  @Override
  final void readIds(Runs runs, Column dictionary, int count) {
    reserve(count);
    if (ids.length < Math.min(count, STEP)) {
      ids = new int[STEP];
    }
    for (int end = size + count; size < end; ) {
      int step = Math.min(STEP, end - size);
      runs.read(ids, 0, step);
      try {
        lookUp(dictionary, ids, size, step);
      } catch (ArrayIndexOutOfBoundsException e) {
        // The look-up's own bounds check costs nothing more than it already does.
        throw badId();
      }
      size += step;
    }
  }

  @Override
  final Column finish(int slots, boolean @Nullable [] nulls, int[] places) {
    if (capacity != slots) {
      resize(slots, size);
    }
    return column(size, nulls, places);
  }

  static final class Ints extends NumberValues {
    private int[] values = new int[0];

    Ints() {
      super(4);
    }

    @Override
    void resize(int length, int kept) {
      values = kept == 0 ? new int[length] : Arrays.copyOf(values, length);
    }

    @Override
    void copy(ByteBuffer plain, int at, int count) {
      plain.asIntBuffer().get(values, at, count);
    }

    @Override
    void lookUp(Column dictionary, int[] ids, int at, int count) {
      int[] entries = ((IntColumn) dictionary).values();
      int[] out = values;
      for (int i = 0; i < count; i++) {
        out[at + i] = entries[ids[i]];
      }
    }

    @Override
    Column column(int count, boolean @Nullable [] nulls, int[] places) {
      if (nulls != null) {
        spread(values, count, places);
      }
      return new IntColumn(values, nulls);
    }
  }

  static final class Longs extends NumberValues {
    private long[] values = new long[0];

    Longs() {
      super(8);
    }

    @Override
    void resize(int length, int kept) {
      values = kept == 0 ? new long[length] : Arrays.copyOf(values, length);
    }

    @Override
    void copy(ByteBuffer plain, int at, int count) {
      plain.asLongBuffer().get(values, at, count);
    }

    @Override
    void lookUp(Column dictionary, int[] ids, int at, int count) {
      long[] entries = ((LongColumn) dictionary).values();
      long[] out = values;
      for (int i = 0; i < count; i++) {
        out[at + i] = entries[ids[i]];
      }
    }

    @Override
    Column column(int count, boolean @Nullable [] nulls, int[] places) {
      for (int from = nulls == null ? -1 : count - 1; from >= 0; from--) {
        long value = values[from];
        values[from] = 0;
        values[places[from]] = value;
      }
      return new LongColumn(values, nulls);
    }
  }

  static final class Floats extends NumberValues {
    private float[] values = new float[0];

    Floats() {
      super(4);
    }

    @Override
    void resize(int length, int kept) {
      values = kept == 0 ? new float[length] : Arrays.copyOf(values, length);
    }

    @Override
    void copy(ByteBuffer plain, int at, int count) {
      plain.asFloatBuffer().get(values, at, count);
    }

    @Override
    void lookUp(Column dictionary, int[] ids, int at, int count) {
      float[] entries = ((FloatColumn) dictionary).values();
      float[] out = values;
      for (int i = 0; i < count; i++) {
        out[at + i] = entries[ids[i]];
      }
    }

    @Override
    Column column(int count, boolean @Nullable [] nulls, int[] places) {
      for (int from = nulls == null ? -1 : count - 1; from >= 0; from--) {
        float value = values[from];
        values[from] = 0;
        values[places[from]] = value;
      }
      return new FloatColumn(values, nulls);
    }
  }

  static final class Doubles extends NumberValues {
    private double[] values = new double[0];

    Doubles() {
      super(8);
    }

    @Override
    void resize(int length, int kept) {
      values = kept == 0 ? new double[length] : Arrays.copyOf(values, length);
    }

    @Override
    void copy(ByteBuffer plain, int at, int count) {
      plain.asDoubleBuffer().get(values, at, count);
    }

    @Override
    void lookUp(Column dictionary, int[] ids, int at, int count) {
      double[] entries = ((DoubleColumn) dictionary).values();
      double[] out = values;
      for (int i = 0; i < count; i++) {
        out[at + i] = entries[ids[i]];
      }
    }

    @Override
    Column column(int count, boolean @Nullable [] nulls, int[] places) {
      for (int from = nulls == null ? -1 : count - 1; from >= 0; from--) {
        double value = values[from];
        values[from] = 0;
        values[places[from]] = value;
      }
      return new DoubleColumn(values, nulls);
    }
  }
}
