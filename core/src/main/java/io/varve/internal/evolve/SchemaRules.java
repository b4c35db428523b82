package io.varve.internal.evolve;

import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.error.VarveException;
import io.varve.internal.mapping.JavaRows;
import io.varve.internal.value.StoredValues;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What every schema must satisfy. Each refusal is a clause, to which the caller adds the table. */
final class SchemaRules {
  private static final List<String> EDGE_ALGORITHMS =
      List.of("spherical", "vincenty", "thomas", "andoyer", "karney");

  private SchemaRules() {}

  /** Checks a new field and all inside it, and gives its defaults the classes that rows have. */
  static Field admit(Field field, int formatVersion) {
    Type type = field.type();
    String what = "column '" + field.name() + "' of type " + type;
    switch (type.kind()) {
      case UNKNOWN, TIMESTAMP_NS, TIMESTAMPTZ_NS, VARIANT, GEOMETRY, GEOGRAPHY ->
          requireV3(formatVersion, what);
      default -> {}
    }
    if (type.kind() == Type.Kind.UNKNOWN && field.isRequired()) {
      throw new InvalidInputException(what + " is always null, so it must be optional");
    }
    if (type.kind() == Type.Kind.GEOGRAPHY && !EDGE_ALGORITHMS.contains(type.edgeAlgorithm())) {
      throw new InvalidInputException(
          what + " needs one of the edge algorithms " + EDGE_ALGORITHMS);
    }
    Field admitted =
        field.withType(
            type.withFields(
                type.fields().stream().map(part -> admit(part, formatVersion)).toList()));
    return admitted
        .withDefault(defaultOf(admitted, field.initialDefault(), formatVersion))
        .withWriteDefault(defaultOf(admitted, field.writeDefault(), formatVersion));
  }

  static @Nullable Object defaultOf(Field field, @Nullable Object value, int formatVersion) {
    if (value == null) {
      return null;
    }
    requireV3(formatVersion, "the default of column '" + field.name() + "'");
    if (StoredValues.isOpaque(field.type())) {
      throw new InvalidInputException(
          "column '" + field.name() + "' of type " + field.type() + " cannot have a default");
    }
    Object normal = JavaRows.normalize(field, value);
    if (field.type().kind() != Type.Kind.STRUCT) {
      return normal;
    }
    if (!Map.of().equals(value)) {
      throw new InvalidInputException(
          "the default of struct '"
              + field.name()
              + "' must be null or an empty map. Give its fields defaults of their own");
    }
    return Map.of();
  }

  static void requireV3(int formatVersion, String what) {
    if (formatVersion < 3) {
      throw new InvalidInputException(
          what
              + " needs format v3, and the table is in v"
              + formatVersion
              + ". Set its property format-version to 3");
    }
  }

  /** Refuses a schema that Parquet cannot store, or that Iceberg Java cannot load. */
  static void checkWhole(Schema schema) {
    if (schema.fields().isEmpty()) {
      throw new InvalidInputException("a table needs at least one column");
    }
    Set<String> names = new HashSet<>();
    for (Field field : schema.allFields()) {
      String name = SchemaTree.dottedName(schema, field.id());
      if (field.type().kind() == Type.Kind.STRUCT && field.type().fields().isEmpty()) {
        throw new InvalidInputException(
            "struct '" + name + "' needs at least one field. Give it one, or drop the struct");
      }
      if (!names.add(name)) {
        throw new InvalidInputException(
            "two fields would have the full name '"
                + name
                + "', which other engines cannot tell apart. Rename one");
      }
    }
  }

  static void checkIdentifiers(Schema schema) {
    for (int id : schema.identifierFieldIds()) {
      List<Field> path = schema.path(id);
      if (path.isEmpty()) {
        throw new InvalidInputException(
            "field " + id + " identifies a row. Change the identifier fields first");
      }
      Type type = path.get(path.size() - 1).type();
      if (!StoredValues.hasOrder(type)
          || type.equals(Type.FLOAT)
          || type.equals(Type.DOUBLE)
          || !SchemaTree.isSingle(schema, id)
          || !path.stream().allMatch(Field::isRequired)) {
        throw new InvalidInputException(
            "identifier field '"
                + schema.nameOf(id)
                + "' must be a required primitive other than float, double, geometry or"
                + " geography, with only required structs around it. Choose other identifier fields (another primary key)");
      }
    }
  }

  /** The same kind of error, as a sentence that says what was attempted. */
  static VarveException refusal(String attempt, VarveException cause) {
    String reason = cause.getMessage();
    String message = "Cannot " + attempt + ": " + reason + (reason.endsWith(".") ? "" : ".");
    if (cause instanceof NotFoundException) {
      return new NotFoundException(message, cause);
    }
    return cause instanceof UnsupportedFeatureException
        ? new UnsupportedFeatureException(message, cause)
        : new InvalidInputException(message, cause);
  }
}
