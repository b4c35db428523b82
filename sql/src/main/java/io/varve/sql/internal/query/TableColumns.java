package io.varve.sql.internal.query;

import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The columns that a statement writes. */
public final class TableColumns {
  private TableColumns() {}

  /** The top-level columns with these names; all of them for no names. */
  public static List<Field> named(String table, Schema schema, List<String> names) {
    Set<Field> fields = new LinkedHashSet<>();
    for (String name : names) {
      int index = Identifiers.indexOf(schema.names(), name);
      if (index < 0) {
        throw new NotFoundException(
            "Table %s has no column '%s'. Its columns are: %s."
                .formatted(table, name, String.join(", ", schema.names())));
      }
      if (!fields.add(schema.fields().get(index))) {
        throw new InvalidInputException("Column '" + name + "' is given twice.");
      }
    }
    return names.isEmpty() ? schema.fields() : List.copyOf(fields);
  }

  /** The message for too many or too few values. */
  public static String mismatch(String table, List<Field> columns, int given) {
    return "INSERT into "
        + table
        + " needs one value for each of "
        + columns.stream().map(Field::name).toList()
        + ", but has "
        + given
        + ". To fill only some columns, list them in parentheses first.";
  }
}
