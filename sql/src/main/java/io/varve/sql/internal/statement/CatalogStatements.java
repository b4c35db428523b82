package io.varve.sql.internal.statement;

import io.varve.error.AlreadyExistsException;
import io.varve.internal.text.Cursor;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.syntax.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The statements on namespaces, and those that drop, undrop and rename tables. */
final class CatalogStatements {
  private CatalogStatements() {}

  static Action createNamespace(Cursor cursor) {
    boolean ifNotExists = cursor.accept("IF", "NOT", "EXISTS");
    List<String> name = cursor.path();
    Value comment = cursor.accept("COMMENT") ? Value.parse(cursor) : null;
    Function<Call, Map<String, String>> given = namespaceProperties(cursor);
    return Action.alone(
        "CREATE NAMESPACE",
        call -> {
          String namespace = call.namespace(name);
          Map<String, String> properties = new LinkedHashMap<>(given.apply(call));
          if (properties.keySet().stream().anyMatch("location"::equalsIgnoreCase)) {
            call.session().requireLocations("The property location");
          }
          if (comment != null) {
            properties.put(Definition.COMMENT, comment.asString(call.parameters()));
          }
          try {
            call.catalog().createNamespace(namespace, properties);
          } catch (AlreadyExistsException e) {
            if (!ifNotExists) {
              throw e;
            }
            return Outcome.saying("namespace " + namespace + " already exists");
          }
          return Outcome.saying("created namespace " + namespace);
        });
  }

  private static Function<Call, Map<String, String>> namespaceProperties(Cursor cursor) {
    if (!cursor.accept("WITH")) {
      return call -> Map.of();
    }
    cursor.oneOf("PROPERTIES", "DBPROPERTIES");
    return Declarations.properties(cursor);
  }

  static Action dropNamespace(Cursor cursor) {
    boolean ifExists = cursor.accept("IF", "EXISTS");
    List<String> name = cursor.path();
    cursor.accept("RESTRICT");
    Refusals.clause(cursor);
    return Action.alone(
        "DROP NAMESPACE",
        call -> {
          String namespace = call.namespace(name);
          if (ifExists && !call.catalog().namespaces().contains(namespace)) {
            return Outcome.saying("there is no namespace " + namespace);
          }
          call.catalog().dropNamespace(namespace);
          return Outcome.saying("dropped namespace " + namespace);
        });
  }

  static Action dropTable(Cursor cursor) {
    boolean ifExists = cursor.accept("IF", "EXISTS");
    List<String> name = Statements.tableName(cursor);
    boolean purge = cursor.accept("PURGE");
    Refusals.clause(cursor);
    return Action.alone(
        "DROP TABLE",
        call -> {
          boolean exists = call.find(name).isPresent() || call.isView(name);
          String table = exists ? call.wholeTable(name) : call.tableName(name);
          if (ifExists && !exists) {
            return Outcome.saying("there is no table " + table);
          }
          if (purge) {
            return Procedures.outcome(
                call.catalog()
                    .maintenance()
                    .withProgress(call.session().progress())
                    .purgeTable(table));
          }
          call.catalog().dropTable(table);
          boolean kept =
              call.catalog().droppedTables().stream().anyMatch(one -> one.name().equals(table));
          return Outcome.saying(
              "dropped table " + table + (kept ? "; UNDROP TABLE brings it back" : ""));
        });
  }

  static Action undropTable(Cursor cursor) {
    cursor.expect("TABLE");
    List<String> name = Statements.tableName(cursor);
    List<String> newName = cursor.accept("AS") ? sibling(name, cursor.path()) : name;
    return Action.alone(
        "UNDROP TABLE",
        call ->
            Outcome.saying(
                "undropped table "
                    + call.catalog()
                        .undropTable(call.tableName(name), call.tableName(newName))
                        .name()));
  }

  static Action renameTable(Cursor cursor, List<String> name) {
    List<String> newName = sibling(name, cursor.path());
    return Action.alone(
        "RENAME TO",
        call -> {
          String table = call.wholeTable(name);
          call.catalog().renameTable(table, call.tableName(newName));
          return Outcome.saying("renamed table " + table + " to " + call.tableName(newName));
        });
  }

  /** A new name with no namespace stays in the table's. */
  static List<String> sibling(List<String> table, List<String> name) {
    return name.size() > 1
        ? name
        : Stream.concat(table.stream().limit(table.size() - 1L), name.stream()).toList();
  }
}
