package io.varve.sql.internal.statement;

import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.List;

/** Changes to a table's primary key, which is its identifier fields. */
final class KeyChanges {
  private KeyChanges() {}

  static Evolution add(List<String> columns) {
    return new Evolution(
        "added the primary key",
        (update, schema, call) -> {
          if (!schema.identifierFieldIds().isEmpty()) {
            throw new InvalidInputException(
                "The table has the primary key " + key(schema) + ". DROP PRIMARY KEY first.");
          }
          set(columns).edit().apply(update, schema, call);
        });
  }

  /** The columns become NOT NULL, if their rows allow it. */
  static Evolution set(List<String> columns) {
    return new Evolution(
        "set the primary key",
        (update, schema, call) -> {
          Declarations.neededBy(columns, schema).stream()
              .filter(field -> !field.isRequired())
              .forEach(field -> update.makeRequired(schema.nameOf(field.id())));
          update.identifierFields(columns.toArray(String[]::new));
        });
  }

  static Evolution drop(boolean ifExists) {
    return new Evolution(
            "dropped the primary key",
            (update, schema, call) -> {
              if (schema.identifierFieldIds().isEmpty()) {
                throw new NotFoundException("The table has no primary key.");
              }
              update.identifierFields();
            })
        .skippedIf(schema -> ifExists && schema.identifierFieldIds().isEmpty());
  }

  static Evolution dropFields(List<String> columns) {
    return new Evolution(
        "dropped identifier fields",
        (update, schema, call) -> {
          List<String> left = new ArrayList<>(key(schema));
          for (String column : columns) {
            if (!left.remove(schema.nameOf(schema.field(column).id()))) {
              throw new NotFoundException(
                  "Column '" + column + "' is not in the primary key " + key(schema) + ".");
            }
          }
          update.identifierFields(left.toArray(String[]::new));
        });
  }

  static List<String> key(Schema schema) {
    return schema.identifierFieldIds().stream().map(schema::nameOf).toList();
  }
}
