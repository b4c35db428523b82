package io.varve.sql.internal.statement;

import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.PathKeys;
import io.varve.internal.text.Token;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.syntax.TypeParser;
import io.varve.sql.internal.syntax.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The clauses that CREATE TABLE and ALTER TABLE share. */
final class Declarations {
  private static final Set<String> CONSTRAINTS = Set.of("primary", "foreign", "unique", "check");

  private Declarations() {}

  /** A column, whose default may be a parameter. */
  record Declared(Field field, @Nullable Value defaultValue, boolean isKey) {
    Field toField(Call call) {
      return defaultValue == null
          ? field
          : field.withDefault(defaultValue.orNull(field.type(), call.parameters()));
    }
  }

  /** What follows a column's name. */
  static Declared column(Cursor cursor, String name) {
    Field field = Field.optional(name, TypeParser.column(cursor));
    Value defaultValue = null;
    boolean isKey = false;
    while (true) {
      if (cursor.accept("NOT", "NULL")) {
        field = field.withRequired(true);
      } else if (cursor.accept("DEFAULT")) {
        defaultValue = defaultValue(cursor);
      } else if (cursor.accept("PRIMARY", "KEY")) {
        cursor.accept("NOT", "ENFORCED");
        isKey = true;
      } else if (cursor.accept("COMMENT")) {
        field = field.withComment(cursor.string());
      } else if (!cursor.accept("NULL")) {
        Refusals.clause(cursor);
        return new Declared(field, defaultValue, isKey);
      }
    }
  }

  static Value defaultValue(Cursor cursor) {
    boolean isClock =
        cursor.peek().kind() == Token.Kind.WORD && cursor.peek().folded().startsWith("current_");
    if (isClock || cursor.at("(") || cursor.peek(1).is("(")) {
      throw Refusals.error(
          cursor, "A computed default", "Iceberg stores a constant. Compute the value in INSERT.");
    }
    return Value.parse(cursor);
  }

  /** Whether a constraint comes next, and not a column whose name is the same word. */
  static boolean isConstraintNext(Cursor cursor) {
    return cursor.at("PRIMARY", "KEY")
        || cursor.at("FOREIGN", "KEY")
        || cursor.at("UNIQUE", "(")
        || cursor.at("CHECK", "(")
        || (cursor.at("CONSTRAINT") && cursor.peek(2).isAny(CONSTRAINTS));
  }

  /** A constraint, which must be a primary key. Iceberg has no place for its name. */
  static List<String> primaryKey(Cursor cursor) {
    if (cursor.accept("CONSTRAINT")) {
      cursor.name();
    }
    Refusals.clause(cursor);
    cursor.expect("PRIMARY", "KEY");
    List<String> columns = cursor.list(() -> path(cursor.path()));
    cursor.accept("NOT", "ENFORCED");
    return columns;
  }

  /** The fields that a key makes NOT NULL: its own, and the structs around them. */
  static List<Field> neededBy(List<String> key, Schema schema) {
    return key.stream()
        .flatMap(column -> schema.path(schema.field(column).id()).stream())
        .distinct()
        .toList();
  }

  /** One or more items, with or without parentheses around them. */
  static <T> List<T> several(Cursor cursor, Supplier<T> item) {
    return cursor.at("(") ? cursor.list(item) : cursor.separated(",", item);
  }

  static List<String> columns(Cursor cursor) {
    return several(cursor, () -> path(cursor.path()));
  }

  /** BY and the sort fields, as the Java API takes them. */
  static List<String> sortOrder(Cursor cursor) {
    cursor.expect("BY");
    return several(
        cursor,
        () -> {
          String field =
              partitionField(cursor)
                  + (cursor.accept("ASC") || !cursor.accept("DESC") ? "" : " desc");
          return cursor.accept("NULLS")
              ? field + " nulls " + Token.fold(cursor.oneOf("FIRST", "LAST"))
              : field;
        });
  }

  /** A {@link #partitionField}, and the name that AS may give it. */
  static String namedPartitionField(Cursor cursor) {
    String field = partitionField(cursor);
    return cursor.accept("AS") ? field + " as " + Identifiers.token(cursor.name()) : field;
  }

  /** A column's path as the Java API takes it. Quotes keep it from meaning a name with a dot. */
  static String path(List<String> parts) {
    return parts.size() == 1
        ? Identifiers.join(parts)
        : parts.stream().map(Identifiers::quote).collect(Collectors.joining("."));
  }

  /** A partition field as the Java API takes it. */
  static String partitionField(Cursor cursor) {
    String field = term(cursor);
    return cursor.at("(")
        ? field + "(" + String.join(", ", cursor.list(() -> term(cursor))) + ")"
        : field;
  }

  private static String term(Cursor cursor) {
    return cursor.peek().kind() == Token.Kind.NUMBER
        ? Integer.toString(cursor.integer())
        : cursor.path().stream().map(Identifiers::token).collect(Collectors.joining("."));
  }

  static String propertyKey(Cursor cursor) {
    return cursor.peek().isName() ? String.join(".", cursor.path()) : cursor.string();
  }

  static Function<Call, Map<String, String>> properties(Cursor cursor) {
    List<Map.Entry<String, Value>> entries =
        cursor.list(
            () -> {
              String key = propertyKey(cursor);
              cursor.expect("=");
              return Map.entry(key, Value.parse(cursor));
            });
    return call -> {
      Map<String, String> properties = new LinkedHashMap<>();
      for (Map.Entry<String, Value> entry : entries) {
        if (PathKeys.ALL.contains(entry.getKey())) {
          call.session().requireLocations("The property " + entry.getKey());
        }
        if (properties.put(entry.getKey(), entry.getValue().asString(call.parameters())) != null) {
          throw entry.getValue().error("the property '" + entry.getKey() + "' is given twice");
        }
      }
      return properties;
    };
  }
}
