package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.Transaction;
import io.varve.data.Batch;
import io.varve.error.AlreadyExistsException;
import io.varve.error.InvalidInputException;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.session.Target;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.QueryParser;
import io.varve.sql.internal.syntax.Travel;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** CREATE TABLE and CREATE OR REPLACE TABLE: from columns, a query or another table. */
final class CreateTable {
  /** Passes a definition, and the rows that go with it, to what stores them. */
  private interface Content {
    Outcome into(Call call, BiFunction<TableDefinition, Stream<Batch>, Outcome> store);
  }

  private CreateTable() {}

  static Action parse(Cursor cursor) {
    boolean ifNotExists = cursor.accept("IF", "NOT", "EXISTS");
    List<String> name = Statements.tableName(cursor);
    Action create =
        cursor.accept("CLONE") ? cloned(cursor, name) : create(name, content(cursor, name));
    return ifNotExists
        ? unlessThere(
            name,
            create,
            call -> Outcome.saying("table " + call.tableName(name) + " already exists"))
        : create;
  }

  /** CREATE OR REPLACE TABLE or, if the table must exist, REPLACE TABLE. */
  static Action replace(Cursor cursor, boolean mustExist) {
    if (cursor.at("IF", "NOT")) {
      throw cursor.error("write OR REPLACE or IF NOT EXISTS, not both");
    }
    List<String> name = Statements.tableName(cursor);
    if (cursor.at("CLONE")) {
      throw Refusals.error(
          cursor, "Replacing a table with a clone", "Write AS SELECT * FROM, or drop it first.");
    }
    Content content = content(cursor, name);
    Action replace =
        call -> {
          String table = call.wholeTable(name);
          return call.session()
              .redefine(
                  table,
                  /* readsTables= */ true,
                  editor ->
                      content.into(
                          call, (shape, rows) -> replace(call, table, editor, shape, rows)));
        };
    return mustExist ? replace : unlessThere(name, create(name, content), replace);
  }

  private static Outcome replace(
      Call call, String table, Transaction editor, TableDefinition definition, Stream<Batch> rows) {
    List<String> known = editor.schema().warnings();
    Commit commit = editor.replace(definition, rows);
    if (call.catalog().tableExists(table)) {
      editor.removeProperties(
          call.catalog().table(table).properties().keySet().stream()
              .filter(Definition::isImportRecord)
              .toArray(String[]::new));
    }
    return Outcome.of(commit).warning(known, editor.schema());
  }

  /** The table may also appear while the statement runs. */
  private static Action unlessThere(List<String> name, Action create, Action otherwise) {
    return call -> {
      String table = call.tableName(name);
      if (!call.session().exists(table)) {
        try {
          return create.run(call);
        } catch (AlreadyExistsException e) {
          if (!call.session().exists(table)) {
            throw e;
          }
        }
      }
      return otherwise.run(call);
    };
  }

  private static Action cloned(Cursor cursor, List<String> name) {
    List<String> source = Statements.tableName(cursor);
    Travel travel = Travel.parseIfPresent(cursor);
    return Action.alone(
        "CLONE",
        call -> {
          String original = call.sourceTable(source);
          At at = call.point(travel, call.catalog().table(original));
          Table clone = call.catalog().cloneTable(original, newName(call, name), at);
          return Outcome.saying("created table " + clone.name() + " as a clone of " + original);
        });
  }

  private static Content content(Cursor cursor, List<String> name) {
    if (cursor.accept("LIKE")) {
      List<String> source = Statements.tableName(cursor);
      return (call, store) -> store.apply(like(call, call.sourceTable(source)), Stream.empty());
    }
    Definition definition = Definition.parse(cursor);
    if (definition.listsColumns()) {
      if (cursor.at("AS")) {
        throw cursor.error(
            "the query gives the columns. Leave the list out and name and cast them in the query,"
                + " or INSERT afterwards.");
      }
      return (call, store) -> store.apply(definition.withListedColumns(call), Stream.empty());
    }
    if (!cursor.accept("AS")) {
      throw cursor.expected("columns in parentheses, AS, LIKE or CLONE");
    }
    Fragment query = QueryParser.query(cursor);
    return (call, store) -> {
      try (Rows rows =
          call.query(
              call.newText().into(call.tableName(name)).append(query), UnaryOperator.identity())) {
        return store.apply(definition.withColumns(call, rows.schema().fields()), rows.stream());
      }
    };
  }

  private static TableDefinition like(Call call, String table) {
    if (call.session().hasUncommittedDefinition(table)) {
      throw new InvalidInputException(
          "LIKE copies what is committed, and this transaction has made or altered %s. COMMIT first."
              .formatted(table));
    }
    return Definition.of(call.catalog().table(table));
  }

  private static Action create(List<String> name, Content content) {
    return call -> {
      String table = newName(call, name);
      return content.into(
          call,
          (definition, rows) ->
              call.session()
                  .create(
                      table,
                      definition,
                      editor -> {
                        Commit commit = editor.append(rows);
                        return (commit.changed()
                                ? Outcome.of(commit)
                                : Outcome.saying("created table " + table))
                            .warning(List.of(), editor.schema());
                      }));
    };
  }

  /** A table under a branch's name would take the writes that are meant for the branch. */
  private static String newName(Call call, List<String> name) {
    Optional<Target> taken = call.find(name).filter(target -> target.branch() != null);
    if (taken.isPresent()) {
      throw new InvalidInputException(
          "%s names a branch of %s, and a table of that name would hide it. Use ALTER TABLE ... CREATE BRANCH, or another name."
              .formatted(Identifiers.join(name), taken.get().table()));
    }
    return call.tableName(name);
  }
}
