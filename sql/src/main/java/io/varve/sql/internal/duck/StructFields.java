package io.varve.sql.internal.duck;

import io.varve.internal.text.Token;
import io.varve.schema.Field;
import io.varve.schema.Type;
import io.varve.sql.internal.syntax.TypeParser;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds a field that a column lacks, which DuckDB's cast of a struct would silently drop. */
public final class StructFields {
  private StructFields() {}

  /** Whether a cast to this type can drop a field. */
  public static boolean canDrop(Type column) {
    return column.kind() == Type.Kind.STRUCT
        || column.fields().stream().anyMatch(field -> canDrop(field.type()));
  }

  /** The field of a nested value that the cast puts in a field of a column of the same kind. */
  public static Optional<Field> sourceOf(Type given, Type column, int index) {
    return given.kind() == Type.Kind.STRUCT && isCastByName(given.fields(), column)
        ? find(given, column.fields().get(index).name())
        : given.fields().stream().skip(index).findFirst();
  }

  /** The first such field of a value's type. */
  static Optional<String> unknown(Type given, Type column) {
    List<Field> fields = given.fields();
    if (given.kind() == Type.Kind.STRUCT && column.kind() == Type.Kind.MAP) {
      Type mapped = column.fields().get(1).type();
      return fields.stream().flatMap(field -> unknown(field.type(), mapped).stream()).findFirst();
    }
    if (given.kind() != column.kind()) {
      return Optional.empty();
    }
    boolean byName = given.kind() == Type.Kind.STRUCT && isCastByName(fields, column);
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      Optional<Field> target =
          byName ? find(column, field.name()) : column.fields().stream().skip(i).findFirst();
      Optional<String> unknown =
          target.isEmpty() ? Optional.of(field.name()) : unknown(field.type(), target.get().type());
      if (unknown.isPresent()) {
        return unknown;
      }
    }
    return Optional.empty();
  }

  /** What {@code row(...)} makes has no names, and is cast by position. */
  private static boolean isCastByName(List<Field> fields, Type column) {
    return IntStream.range(0, fields.size())
        .anyMatch(
            i ->
                !fields.get(i).name().equals(TypeParser.unnamedField(i))
                    || find(column, fields.get(i).name()).isPresent());
  }

  private static Optional<Field> find(Type struct, String name) {
    return struct.fields().stream()
        .filter(field -> Token.fold(field.name()).equals(Token.fold(name)))
        .findFirst();
  }
}
