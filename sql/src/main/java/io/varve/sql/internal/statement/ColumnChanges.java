package io.varve.sql.internal.statement;

import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Schema;
import io.varve.schema.SchemaUpdate;
import io.varve.schema.Type;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.syntax.TypeParser;
import io.varve.sql.internal.syntax.Value;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The forms of ALTER TABLE that change columns, each after its verb. */
final class ColumnChanges {
  private ColumnChanges() {}

  /** A new column, and where it goes. */
  private record Added(
      List<String> path, Declarations.Declared column, boolean first, @Nullable String after) {
    void apply(SchemaUpdate update, Call call) {
      if (path.size() == 1) {
        update.add(column.toField(call));
      } else {
        update.addTo(Declarations.path(path.subList(0, path.size() - 1)), column.toField(call));
      }
      if (first) {
        update.first();
      } else if (after != null) {
        update.after(after);
      }
    }
  }

  static Evolution add(Cursor cursor) {
    keyword(cursor);
    boolean ifNotExists = cursor.accept("IF", "NOT", "EXISTS");
    List<Added> columns = Declarations.several(cursor, () -> added(cursor));
    BiPredicate<Added, Schema> skip = (one, schema) -> ifNotExists && has(schema, one.path());
    return new Evolution(
            "added " + spelled(columns.stream().map(Added::path).toList()),
            (update, schema, call) ->
                columns.stream()
                    .filter(one -> !skip.test(one, schema))
                    .forEach(one -> one.apply(update, call)))
        .skippedIf(schema -> columns.stream().allMatch(one -> skip.test(one, schema)));
  }

  static Evolution drop(Cursor cursor) {
    keyword(cursor);
    boolean ifExists = cursor.accept("IF", "EXISTS");
    List<List<String>> paths = Declarations.several(cursor, cursor::path);
    Refusals.clause(cursor);
    return new Evolution(
            "dropped " + spelled(paths),
            (update, schema, call) ->
                paths.stream()
                    .filter(path -> !ifExists || has(schema, path))
                    .forEach(path -> update.drop(Declarations.path(path))))
        .skippedIf(schema -> ifExists && paths.stream().noneMatch(path -> has(schema, path)));
  }

  static Evolution rename(Cursor cursor) {
    cursor.accept("COLUMN");
    boolean ifExists = cursor.accept("IF", "EXISTS");
    List<String> path = cursor.path();
    cursor.expect("TO");
    String name = cursor.name();
    return Evolution.of(
            "renamed column " + Identifiers.join(path) + " to " + name,
            update -> update.rename(Declarations.path(path), name))
        .skippedIf(schema -> ifExists && !has(schema, path));
  }

  static Evolution alter(Cursor cursor) {
    cursor.accept("COLUMN");
    boolean ifExists = cursor.accept("IF", "EXISTS");
    List<String> path = cursor.path();
    Evolution change =
        cursor.accept("COMMENT")
            ? comment(path, Value.parse(cursor))
            : altered(path, edit(cursor, Declarations.path(path)));
    return change.skippedIf(schema -> ifExists && !has(schema, path));
  }

  static Evolution comment(List<String> path, Value comment) {
    return altered(
        path,
        (update, schema, call) ->
            update.comment(
                Declarations.path(path), (String) comment.orNull(Type.STRING, call.parameters())));
  }

  private static Evolution altered(List<String> path, Evolution.Edit edit) {
    return new Evolution("altered column " + Identifiers.join(path), edit);
  }

  private static Evolution.Edit edit(Cursor cursor, String column) {
    if (cursor.accept("TYPE") || cursor.accept("SET", "DATA", "TYPE")) {
      Type type = TypeParser.column(cursor);
      return (update, schema, call) -> update.promote(column, type);
    }
    if (cursor.accept("DROP", "NOT", "NULL")) {
      return (update, schema, call) -> update.makeOptional(column);
    }
    if (cursor.accept("SET", "NOT", "NULL")) {
      return (update, schema, call) -> update.makeRequired(column);
    }
    if (cursor.accept("SET", "DEFAULT")) {
      Value value = Declarations.defaultValue(cursor);
      return (update, schema, call) ->
          update.writeDefault(column, value.orNull(schema.field(column).type(), call.parameters()));
    }
    if (cursor.accept("DROP", "DEFAULT")) {
      return (update, schema, call) -> update.writeDefault(column, null);
    }
    if (cursor.accept("FIRST")) {
      return (update, schema, call) -> update.moveFirst(column);
    }
    if (!cursor.accept("AFTER")) {
      throw cursor.expected(
          "TYPE, SET NOT NULL, DROP NOT NULL, SET DEFAULT, DROP DEFAULT, COMMENT, FIRST or AFTER");
    }
    String sibling = cursor.name();
    return (update, schema, call) -> update.moveAfter(column, sibling);
  }

  private static Added added(Cursor cursor) {
    List<String> path = cursor.path();
    Declarations.Declared column = Declarations.column(cursor, path.get(path.size() - 1));
    if (column.isKey()) {
      throw cursor.error("add the column and fill it, and then ADD PRIMARY KEY");
    }
    boolean first = cursor.accept("FIRST");
    return new Added(path, column, first, !first && cursor.accept("AFTER") ? cursor.name() : null);
  }

  private static void keyword(Cursor cursor) {
    if (!cursor.accept("COLUMN")) {
      cursor.accept("COLUMNS");
    }
  }

  private static boolean has(Schema schema, List<String> path) {
    return schema.find(Declarations.path(path)).isPresent();
  }

  private static String spelled(List<List<String>> paths) {
    return (paths.size() == 1 ? "column " : "columns ")
        + paths.stream().map(Identifiers::join).collect(Collectors.joining(", "));
  }
}
