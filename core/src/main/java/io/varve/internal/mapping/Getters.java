package io.varve.internal.mapping;

import io.varve.data.Row;
import io.varve.error.NotFoundException;
import io.varve.internal.value.JavaValues;
import io.varve.internal.vector.Cells;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.ListColumn;
import io.varve.internal.vector.StructColumn;
import io.varve.schema.Converter;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans how a field is read as a declared Java type, refusing a pair that can never fit. */
final class Getters {
  private final Converters converters;

  /** Whether a class may be ahead of its table, with properties that have no column yet. */
  private final boolean lenient;

  Getters(Converters converters, boolean lenient) {
    this.converters = converters;
    this.lenient = lenient;
  }

  /**
   * The position of each property's field, or -1 for one that is ahead of the table. Unless it is
   * an Optional, that takes a class that has all the fields, so that a misspelt or renamed one is
   * never read as null.
   */
  int[] positions(String path, List<Field> fields, Class<?> type) {
    FieldNames names = new FieldNames(path, fields);
    List<Property> properties = ClassShape.of(type).properties();
    int[] positions = properties.stream().mapToInt(one -> names.find(one.column(), true)).toArray();
    long found = IntStream.of(positions).filter(position -> position >= 0).distinct().count();
    for (int i = 0; i < positions.length; i++) {
      Property property = properties.get(i);
      boolean mayBeAbsent =
          lenient
              && found > 0
              && !property.isRequired()
              && (found == fields.size() || property.type().optionalContent() != null);
      if (positions[i] < 0 && !mayBeAbsent) {
        throw new NotFoundException(
            "There is no column for "
                + (type.isRecord() ? "component '%s' of record " : "property '%s' of class ")
                    .formatted(property.column())
                + type.getSimpleName()
                + ". The columns are: "
                + names
                + ". Name its column with @Column, add the column, or use a class without it."
                + (lenient ? " An Optional may be ahead of its table." : ""));
      }
    }
    return positions;
  }

  Getter.Factory instances(String path, List<Field> fields, JavaType type, int[] positions) {
    ClassShape shape = ClassShape.of(type.raw());
    List<Getter.Factory> members = new ArrayList<>();
    for (Property property : shape.properties()) {
      int position = positions[members.size()];
      Field field =
          position < 0 ? Field.optional(property.column(), Type.UNKNOWN) : fields.get(position);
      members.add(of(path, field, property.typeIn(type)));
    }
    return column -> {
      List<Column> columns = ((StructColumn) column).fields();
      Getter[] getters = new Getter[positions.length];
      // An absent field has no column, and its getter looks at none.
      Arrays.setAll(
          getters, i -> members.get(i).on(positions[i] < 0 ? column : columns.get(positions[i])));
      RowCursor cursor = new RowCursor(getters);
      return Getter.of(column, row -> shape.read(cursor.at(row)));
    };
  }

  /** The converter with which a field is read as a class, if any. */
  @Nullable Converter<?> converter(Type type, JavaType wanted) {
    return converters.forColumn(type).find(wanted.boxed());
  }

  private Getter.@Nullable Factory converted(
      String path, Type type, Converter<?> converter, Class<?> wanted) {
    Getter.Factory stored = values(path, type, JavaType.of(JavaValues.javaClass(converter.type())));
    if (stored == null) {
      return null;
    }
    return column -> {
      Getter values = stored.on(column);
      return Getter.of(
          column,
          row ->
              Converters.fromColumn(
                  path, converter, Objects.requireNonNull(values.get(row)), wanted));
    };
  }

  private Getter.@Nullable Factory struct(String path, List<Field> fields, JavaType wanted) {
    Class<?> type = wanted.raw();
    if (!ClassProperties.hasProperties(type)) {
      return null;
    }
    ClassShape.of(type).requireBuildable(path);
    return instances(path, fields, wanted, positions(path, fields, type));
  }

  private Getter.Factory of(String parent, Field field, JavaType wanted) {
    String path = FieldNames.child(parent, field.name());
    JavaType content = wanted.optionalContent();
    if (content != null) {
      Getter.Factory values = of(parent, field, content);
      return column -> optional(values.on(column), wanted.raw());
    }
    Converter<?> converter = converter(field.type(), wanted);
    Getter.Factory values =
        converter == null
            ? values(path, field.type(), wanted)
            : converted(path, field.type(), converter, wanted.boxed());
    if (values == null) {
      throw new Misfit(
          path,
          "it is of type "
              + field.type()
              + ", which "
              + wanted.raw().getSimpleName()
              + " cannot hold. Use "
              + JavaValues.javaClass(field.type()).getSimpleName()
              + ", or give the class a converter");
    }
    return wanted.raw().isPrimitive() ? column -> neverNull(path, wanted, values, column) : values;
  }

  private Getter.@Nullable Factory values(String path, Type type, JavaType wanted) {
    Class<?> raw = wanted.raw();
    if ((raw == Object.class && type.kind() != Type.Kind.UNKNOWN)
        || (raw == Row.class && type.kind() == Type.Kind.STRUCT)) {
      return column -> Getter.always(row -> Cells.java(type, column, row));
    }
    return switch (type.kind()) {
      case UNKNOWN -> column -> Getter.always(row -> null);
      case STRUCT -> struct(path, type.fields(), wanted);
      case LIST -> lists(of(path, type.fields().get(0), wanted.argument(0)), raw);
      case MAP -> raw.isAssignableFrom(LinkedHashMap.class) ? maps(path, type, wanted) : null;
      default -> PrimitiveGetters.of(path, type, wanted.boxed());
    };
  }

  private static Getter neverNull(
      String path, JavaType wanted, Getter.Factory values, Column column) {
    Getter getter = values.on(column);
    if (column.nulls() == null) {
      return getter;
    }
    return Getter.always(
        row -> {
          if (column.isNull(row)) {
            throw new Misfit(
                path,
                "it holds a null, which "
                    + wanted.raw()
                    + " cannot. Use "
                    + wanted.boxed().getSimpleName()
                    + " or Optional");
          }
          return getter.get(row);
        });
  }

  private static Getter optional(Getter values, Class<?> kind) {
    return Getter.always(
        row -> {
          Object value = values.get(row);
          if (kind == OptionalInt.class) {
            return value == null ? OptionalInt.empty() : OptionalInt.of((Integer) value);
          }
          if (kind == OptionalLong.class) {
            return value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
          }
          if (kind == java.util.OptionalDouble.class) {
            return value == null
                ? java.util.OptionalDouble.empty()
                : java.util.OptionalDouble.of((Double) value);
          }
          return Optional.ofNullable(value);
        });
  }

  private static Getter.@Nullable Factory lists(Getter.Factory elements, Class<?> raw) {
    Function<List<@Nullable Object>, Object> finish;
    if (raw.isAssignableFrom(ArrayList.class)) {
      finish = list -> list;
    } else if (raw.isAssignableFrom(LinkedHashSet.class)) {
      finish = LinkedHashSet::new;
    } else if (raw.isArray()) {
      finish = list -> toArray(list, raw.getComponentType());
    } else {
      return null;
    }
    return column -> {
      int[] offsets = ((ListColumn) column).offsets();
      Getter values = elements.on(((ListColumn) column).elements());
      return Getter.of(
          column,
          row -> {
            List<@Nullable Object> list = new ArrayList<>(offsets[row + 1] - offsets[row]);
            for (int at = offsets[row]; at < offsets[row + 1]; at++) {
              list.add(values.get(at));
            }
            return finish.apply(list);
          });
    };
  }

  private static Object toArray(List<@Nullable Object> list, Class<?> element) {
    Object array = Array.newInstance(element, list.size());
    for (int i = 0; i < list.size(); i++) {
      Array.set(array, i, list.get(i));
    }
    return array;
  }

  private Getter.Factory maps(String path, Type type, JavaType wanted) {
    Getter.Factory keyFactory = of(path, type.fields().get(0), wanted.argument(0));
    Getter.Factory valueFactory = of(path, type.fields().get(1), wanted.argument(1));
    return column -> {
      int[] offsets = ((ListColumn) column).offsets();
      List<Column> entries = ((StructColumn) ((ListColumn) column).elements()).fields();
      Getter keys = keyFactory.on(entries.get(0));
      Getter values = valueFactory.on(entries.get(1));
      return Getter.of(
          column,
          row -> {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int at = offsets[row]; at < offsets[row + 1]; at++) {
              map.put(keys.get(at), values.get(at));
            }
            return map;
          });
    };
  }
}
