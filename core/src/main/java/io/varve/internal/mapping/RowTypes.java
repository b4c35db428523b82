package io.varve.internal.mapping;

import io.varve.data.Batch;
import io.varve.data.Row;
import io.varve.data.Variant;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Limits;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Column;
import io.varve.schema.Converter;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Infers columns from Java classes and values, for a new table or a write that merges its schema.
 */
public final class RowTypes {
  private static final Map<Class<?>, Type> PRIMITIVES =
      Map.ofEntries(
          Map.entry(Boolean.class, Type.BOOLEAN),
          Map.entry(Byte.class, Type.INT),
          Map.entry(Short.class, Type.INT),
          Map.entry(Integer.class, Type.INT),
          Map.entry(Long.class, Type.LONG),
          Map.entry(Float.class, Type.FLOAT),
          Map.entry(Double.class, Type.DOUBLE),
          // A scale can never be changed, and one value says little about the next.
          Map.entry(BigDecimal.class, Type.decimal(38, 18)),
          Map.entry(BigInteger.class, Type.decimal(38, 0)),
          Map.entry(LocalDate.class, Type.DATE),
          Map.entry(LocalTime.class, Type.TIME),
          Map.entry(LocalDateTime.class, Type.TIMESTAMP),
          Map.entry(Instant.class, Type.TIMESTAMPTZ),
          Map.entry(OffsetDateTime.class, Type.TIMESTAMPTZ),
          Map.entry(ZonedDateTime.class, Type.TIMESTAMPTZ),
          Map.entry(CharSequence.class, Type.STRING),
          Map.entry(Character.class, Type.STRING),
          Map.entry(Enum.class, Type.STRING),
          Map.entry(UUID.class, Type.UUID),
          Map.entry(Variant.class, Type.VARIANT),
          Map.entry(byte[].class, Type.BINARY),
          Map.entry(ByteBuffer.class, Type.BINARY));

  private final Converters converters;

  /** Whether a new column may be required, as only one of a new table can. */
  private final boolean requiring;

  RowTypes(Converters converters) {
    this(converters, false);
  }

  private RowTypes(Converters converters, boolean requiring) {
    this.converters = converters;
    this.requiring = requiring;
  }

  /** The columns of a new table for a class. */
  public static List<Field> columnsOf(Class<?> type, List<Converter<?>> converters) {
    try {
      if (!ClassProperties.hasProperties(type)) {
        throw new Misfit("", "it is not a record, a bean or a like class of the app's own");
      }
      return new RowTypes(new Converters(converters), true)
          .properties("", JavaType.of(type), List.of(), 1);
    } catch (Misfit e) {
      throw e.refusing("make a schema of " + type.getName());
    }
  }

  static boolean isRow(Object value) {
    return value instanceof Record
        || value instanceof Row
        || value instanceof Map
        || ClassProperties.hasProperties(value.getClass());
  }

  List<Field> fieldsOf(Object row, List<Field> known) {
    if (row instanceof VectorBatch batch) {
      return aligned("", batch.schema().fields(), known);
    }
    if (row instanceof Batch batch) {
      Map<String, @Nullable Object> samples = new LinkedHashMap<>();
      batch.names().forEach(name -> samples.put(name, sample(batch.array(name))));
      return members("", samples, known, 0);
    }
    if (ClassProperties.hasProperties(row.getClass())) {
      return properties("", JavaType.of(row.getClass()), known, 1);
    }
    if (isRow(row)) {
      return typeOf("", JavaType.ANY, row, Type.struct(known), 0).fields();
    }
    throw StructSink.notARow(row);
  }

  static Object withoutUnknownNulls(Object row, FieldNames known) {
    Map<?, ?> values =
        row instanceof Row named ? named.toMap() : row instanceof Map<?, ?> map ? map : Map.of();
    Predicate<Map.Entry<?, ?>> unknownNull =
        entry ->
            entry.getValue() == null
                && entry.getKey() instanceof String name
                && known.find(name, false) < 0;
    if (values.entrySet().stream().noneMatch(unknownNull)) {
      return row;
    }
    Map<?, ?> rest = new LinkedHashMap<>(values);
    rest.entrySet().removeIf(unknownNull);
    return rest;
  }

  static boolean isPrimitive(Class<?> type) {
    return primitive(JavaType.of(type), null) != null;
  }

  private static List<Field> aligned(String path, List<Field> given, List<Field> known) {
    FieldNames names = new FieldNames(path, known);
    List<Field> fields = new ArrayList<>();
    for (Field field : given) {
      int index = names.find(field.name(), false);
      Field old = index < 0 ? null : known.get(index);
      Type type = field.type();
      if (old != null && type.isNested() && old.type().kind() == type.kind()) {
        String child = FieldNames.child(path, old.name());
        type = type.withFields(aligned(child, type.fields(), old.type().fields()));
      }
      fields.add(old == null ? field : old.withType(type));
    }
    return fields;
  }

  private Type typeOf(
      String path, JavaType declared, @Nullable Object value, @Nullable Type known, int depth) {
    if (depth > Limits.TYPE_DEPTH) {
      throw new Misfit("", "it contains itself, or is nested over " + Limits.TYPE_DEPTH + " deep");
    }
    JavaType content = declared.optionalContent();
    if (content != null || value instanceof Optional) {
      Object inner = value instanceof Optional<?> optional ? optional.orElse(null) : null;
      return typeOf(path, content == null ? JavaType.ANY : content, inner, known, depth);
    }
    JavaType type =
        value != null && declared.raw() == Object.class ? JavaType.of(value.getClass()) : declared;
    Type given = known != null && known.kind() == Type.Kind.UNKNOWN ? null : known;
    Converter<?> converter =
        (given == null ? converters : converters.forColumn(given)).find(type.boxed());
    if (converter != null) {
      return given == null ? converter.type() : given;
    }
    Type found = primitive(type, given);
    if (found == null) {
      found = nested(path, type, value, given, depth + 1);
    }
    if (found != null) {
      return found;
    }
    if (known == null) {
      throw new Misfit(
          path,
          "no column type follows from "
              + (type.raw() == Object.class && !requiring
                  ? "a null or empty value"
                  : type.raw().getSimpleName())
              + (requiring
                  ? ". Give it a converter, or @Column(type = ...)"
                  : ". Add the column with evolve first"));
    }
    return known;
  }

  private static @Nullable Type primitive(JavaType type, @Nullable Type known) {
    Type found =
        PRIMITIVES.entrySet().stream()
            .filter(entry -> entry.getKey().isAssignableFrom(type.boxed()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(null);
    if (found == null || known == null) {
      return found;
    }
    boolean wider =
        (known.equals(Type.INT) && found.equals(Type.LONG))
            || (known.equals(Type.FLOAT) && found.equals(Type.DOUBLE));
    return wider ? found : known;
  }

  private @Nullable Type nested(
      String path, JavaType type, @Nullable Object value, @Nullable Type known, int depth) {
    Type.Kind kind = known == null ? null : known.kind();
    List<Field> parts = known == null ? List.of() : known.fields();
    boolean struct = kind == null || kind == Type.Kind.STRUCT;
    if (struct && ClassProperties.hasProperties(type.raw())) {
      return Type.struct(properties(path, type, parts, depth));
    }
    if (struct && value instanceof Row row) {
      return Type.struct(members(path, row.toMap(), parts, depth));
    }
    if (kind == Type.Kind.STRUCT && value instanceof Map<?, ?> map) {
      return Type.struct(members(path, map, parts, depth));
    }
    if ((kind == null || kind == Type.Kind.MAP) && Map.class.isAssignableFrom(type.raw())) {
      Map<?, ?> map = value instanceof Map<?, ?> given ? given : Map.of();
      return Type.map(
          field(path, "key", type.argument(0), sample(map.keySet()), at(parts, 0), depth),
          field(path, "value", type.argument(1), sample(map.values()), at(parts, 1), depth));
    }
    if ((kind == null || kind == Type.Kind.LIST)
        && (Collection.class.isAssignableFrom(type.raw()) || type.raw().isArray())) {
      return Type.list(
          field(path, "element", type.argument(0), sample(value), at(parts, 0), depth));
    }
    return null;
  }

  private List<Field> properties(String path, JavaType type, List<Field> known, int depth) {
    FieldNames names = new FieldNames(path, known);
    boolean camelCase = known.stream().anyMatch(old -> !words(old.name()).equals(old.name()));
    List<Field> fields = new ArrayList<>();
    for (Property property : ClassShape.of(type.raw()).properties()) {
      String name = property.column();
      Field old = at(known, names.find(name, true));
      String spelled =
          camelCase || property.isRenamed() || words(name).equals(name)
              ? name
              : words(name).toLowerCase(Locale.ROOT);
      Column annotation = property.annotation();
      Field field;
      if (annotation == null || annotation.type().isEmpty()) {
        field = field(path, spelled, property.typeIn(type), null, old, depth);
      } else {
        field =
            old != null
                ? old
                : Field.optional(spelled, declared(FieldNames.child(path, spelled), annotation));
      }
      fields.add(requiring ? field.withRequired(property.isRequired()) : field);
    }
    return fields;
  }

  private static Type declared(String path, Column annotation) {
    try {
      return Type.parse(annotation.type());
    } catch (InvalidInputException e) {
      throw new Misfit(path, e.getMessage());
    }
  }

  private List<Field> members(String path, Map<?, ?> values, List<Field> known, int depth) {
    FieldNames names = new FieldNames(path, known);
    return StructSink.keys(path, values).stream()
        .map(
            name ->
                field(
                    path,
                    name,
                    JavaType.ANY,
                    values.get(name),
                    at(known, names.find(name, false)),
                    depth))
        .toList();
  }

  private Field field(
      String path,
      String name,
      JavaType type,
      @Nullable Object value,
      @Nullable Field known,
      int depth) {
    String child = FieldNames.child(path, name);
    return known == null
        ? Field.optional(name, typeOf(child, type, value, null, depth))
        : known.withType(typeOf(child, type, value, known.type(), depth));
  }

  private static String words(String name) {
    return name.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_");
  }

  private static @Nullable Field at(List<Field> fields, int index) {
    return index >= 0 && index < fields.size() ? fields.get(index) : null;
  }

  /** A value that stands for the elements of a collection or array. */
  private static @Nullable Object sample(@Nullable Object values) {
    if (values instanceof Collection<?> collection) {
      return collection.stream().filter(Objects::nonNull).findFirst().orElse(null);
    }
    if (values instanceof Object[] array) {
      return sample(Arrays.asList(array));
    }
    return values == null || !values.getClass().isArray()
        ? null
        : java.lang.reflect.Array.get(
            java.lang.reflect.Array.newInstance(values.getClass().getComponentType(), 1), 0);
  }
}
