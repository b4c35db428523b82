package io.varve.internal.mapping;

import io.varve.internal.vector.Cells;
import io.varve.internal.vector.Column;
import io.varve.schema.Field;
import org.jspecify.annotations.Nullable;

/** Takes one of an app's values as a write would, in any form that its column accepts. */
public final class JavaRows {
  private JavaRows() {}

  static @Nullable Object toStored(Field field, @Nullable Object value, Converters converters) {
    return Cells.stored(field.type(), toColumn(field, value, converters), 0);
  }

  /** The value as a row would give it back, such as a Long for an Integer in a long column. */
  public static @Nullable Object normalize(Field field, @Nullable Object value) {
    return Cells.java(field.type(), toColumn(field, value, Converters.NONE), 0);
  }

  private static Column toColumn(Field field, @Nullable Object value, Converters converters) {
    ColumnSink sink = ColumnSink.of(field, field.name(), new ColumnSink.Weight());
    sink.convertWith(converters);
    try {
      sink.add(value);
    } catch (Misfit e) {
      throw e.refusing("use the value");
    }
    return sink.build();
  }
}
