package io.varve.internal.mapping;

import io.varve.error.InvalidInputException;
import io.varve.internal.value.JavaValues;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Layout;
import io.varve.schema.Field;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks Java values against one field, and collects them into columns. For one thread. */
abstract class ColumnSink {
  private static final int FIRST_CAPACITY = 16;

  final Field field;
  final String path;
  private boolean @Nullable [] nulls;
  private @Nullable Converters converters;
  private int size;
  private int capacity;
  private int lastSize;

  /** Counts the bytes of the values whose size varies, across all sinks of a batch. */
  static final class Weight {
    long bytes;
  }

  ColumnSink(Field field, String path) {
    this.field = field;
    this.path = path;
  }

  static ColumnSink of(Field field, String path, Weight weight) {
    return switch (Layout.of(field.type())) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE -> new NumberSink(field, path);
      case BYTES -> new BytesSink(field, path, weight);
      case STRUCT -> new StructSink(field, path, weight);
      case LIST -> new ListSink(field, path, weight);
    };
  }

  /** Adds a value that is not null. */
  abstract void put(Object value);

  /** Makes room for this many rows, keeping those already added. */
  abstract void resize(int rows);

  /** Hands over the rows added so far, and starts afresh. */
  abstract Column drain(int rows, boolean @Nullable [] isNull);

  /** Keeps nested columns in step with a null in this row. */
  void putNull(int row) {}

  final int size() {
    return size;
  }

  /** Claims the next row. It may replace the subclass's arrays, so call it before reading them. */
  final int nextRow() {
    if (size == capacity) {
      capacity = Math.max(Math.max(FIRST_CAPACITY, lastSize), 2 * capacity);
      resize(capacity);
      if (nulls != null) {
        nulls = Arrays.copyOf(nulls, capacity);
      }
    }
    return size++;
  }

  final void add(@Nullable Object value) {
    if (value == null) {
      if (field.isRequired()) {
        throw Misfit.nullInRequired(path);
      }
      skip();
    } else if (value instanceof Optional<?> optional) {
      add(optional.orElse(null));
    } else if (converters == null) {
      put(value);
    } else {
      addConverted(converted(value));
    }
  }

  private void addConverted(@Nullable Object value) {
    if (value == null) {
      add(null);
    } else {
      put(value);
    }
  }

  /** Applies those of an app's converters that fit this column, or one inside it. */
  void convertWith(Converters all) {
    Converters fitting = all.forColumn(field.type());
    converters = fitting.all().isEmpty() ? null : fitting;
  }

  /** The value, or what its converter makes of it. */
  final @Nullable Object converted(Object value) {
    return converters == null ? value : converters.toColumn(path, value);
  }

  void addBoolean(boolean value) {
    add(value);
  }

  void addInt(int value) {
    add(value);
  }

  void addLong(long value) {
    add(value);
  }

  void addFloat(float value) {
    add(value);
  }

  void addDouble(double value) {
    add(value);
  }

  /** Adds what a row that leaves this field out should hold. */
  final void addDefault() {
    if (field.isRequired() && field.writeDefault() == null) {
      throw new Misfit(
          path,
          "it is required, but the row leaves it out. Give a value, or make the column optional");
    }
    add(field.writeDefault());
  }

  /** Adds a null unchecked, as a field needs where its struct is null. */
  final void skip() {
    int row = nextRow();
    if (nulls == null) {
      nulls = new boolean[capacity];
    }
    nulls[row] = true;
    putNull(row);
  }

  /** Takes back all rows after the first so many, and the part of one that was refused. */
  void truncate(int rows) {
    if (nulls != null) {
      Arrays.fill(nulls, rows, size, false);
    }
    size = rows;
  }

  final Column build() {
    Column column = drain(size, nulls == null ? null : Arrays.copyOf(nulls, size));
    lastSize = size;
    nulls = null;
    size = 0;
    capacity = 0;
    return column;
  }

  /** The general conversion of a primitive, for values that a subclass has no shortcut for. */
  final Object stored(Object value) {
    try {
      return JavaValues.toStored(field.type(), value);
    } catch (InvalidInputException e) {
      throw new Misfit(path, e.getMessage());
    }
  }

  final Misfit wrongType(Object value, String remedy) {
    return new Misfit(
        path,
        JavaValues.describe(value) + " is not a value of type " + field.type() + "; use " + remedy);
  }
}
