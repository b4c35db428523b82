package io.varve.sql.internal.statement;

import io.varve.internal.text.Cursor;
import io.varve.internal.text.Source;
import io.varve.internal.text.Token;
import io.varve.sql.internal.query.Explain;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.QueryParser;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tells statements apart by their first words. */
public final class Statements {
  static final Set<String> NAMESPACE = Set.of("namespace", "schema", "database");

  private Statements() {}

  /** Parses the tokens of one statement. */
  public static Parsed parse(Source source, List<Token> tokens) {
    Cursor cursor = new Cursor(source, tokens);
    Refusals.statement(cursor);
    Action reading = reading(cursor);
    Action action = reading == null ? writing(cursor) : reading;
    cursor.expectEnd();
    int parameters =
        tokens.stream()
            .filter(token -> token.kind() == Token.Kind.PARAMETER)
            .mapToInt(token -> Integer.parseInt(token.text()))
            .max()
            .orElse(0);
    return new Parsed(source, action, reading == null, parameters);
  }

  private static @Nullable Action reading(Cursor cursor) {

    if (cursor.accept("COMMIT") || cursor.accept("END")) {
      transaction(cursor);
      return call -> call.session().commit();
    }
    if (cursor.accept("ROLLBACK") || cursor.accept("ABORT")) {
      transaction(cursor);
      return call -> call.session().rollback();
    }
    if (cursor.accept("USE")) {
      return use(cursor);
    }
    if (cursor.accept("SHOW")) {
      return Listings.show(cursor);
    }
    if (cursor.accept("DESCRIBE") || cursor.accept("DESC")) {
      return Listings.describe(cursor);
    }
    if (cursor.accept("EXPLAIN")) {
      return explain(cursor);
    }
    if (cursor.accept("COPY")) {
      return Copy.parse(cursor);
    }
    if (!QueryParser.isNext(cursor)) {
      return CreateView.parse(cursor, /* temporary= */ true);
    }
    Fragment query = QueryParser.query(cursor);
    return call -> Outcome.of(call.query(call.newText().append(query), UnaryOperator.identity()));
  }

  private static Action explain(Cursor cursor) {
    if (!QueryParser.isNext(cursor) && !cursor.atEnd()) {
      throw Refusals.error(
          cursor,
          "EXPLAIN " + cursor.peek().text(),
          "EXPLAIN takes only a query. For a write, explain a SELECT with the same WHERE.");
    }
    Fragment query = QueryParser.query(cursor);
    return call ->
        Outcome.of(
            Rows.of(
                "plan string not null",
                Explain.lines(call.session().engine(), call.newText().append(query), call::scan)
                    .stream()
                    .map(line -> Listings.row(line))));
  }

  private static Action use(Cursor cursor) {
    if (cursor.peek(1).isName() && !cursor.accept("NAMESPACE")) {
      cursor.accept("SCHEMA");
    }
    List<String> name = cursor.path();
    return call -> {
      call.session().use(call.namespace(name));
      return Outcome.saying();
    };
  }

  private static Action writing(Cursor cursor) {
    // A transaction cannot move to another catalog, so it must begin on one that can be written.
    if (cursor.accept("BEGIN") || cursor.accept("START", "TRANSACTION")) {
      transaction(cursor);
      return call -> call.session().begin();
    }
    Action onView = ViewStatements.writing(cursor);
    if (onView != null) {
      return onView;
    }
    Token first = cursor.peek();
    int start = cursor.position();
    cursor.next();
    return switch (first.kind() == Token.Kind.WORD ? first.folded() : "") {
      case "insert" -> Insert.parse(cursor);
      case "update" -> RowStatements.update(cursor);
      case "delete" -> RowStatements.delete(cursor);
      case "merge" -> RowStatements.merge(cursor);
      case "truncate" -> RowStatements.truncate(cursor);
      case "create" -> create(cursor);
      case "replace" -> {
        cursor.expect("TABLE");
        yield CreateTable.replace(cursor, /* mustExist= */ true);
      }
      case "comment" -> AlterTable.comment(cursor);
      case "call" -> Calls.parse(cursor);
      case "optimize" -> Procedures.optimize(cursor);
      case "drop" ->
          isTable(cursor)
              ? CatalogStatements.dropTable(cursor)
              : CatalogStatements.dropNamespace(cursor);
      case "undrop" -> CatalogStatements.undropTable(cursor);
      case "alter" -> AlterTable.parse(cursor);
      case "restore" -> HistoryStatements.restore(cursor);
      case "vacuum" -> Procedures.vacuum(cursor);
      default -> {
        cursor.rewind(start);
        throw cursor.expected(
            "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, UNDROP, COMMENT, RESTORE,"
                + " OPTIMIZE, VACUUM, CALL, COPY, EXPLAIN, USE, SHOW,"
                + " DESCRIBE, BEGIN, COMMIT or ROLLBACK");
      }
    };
  }

  private static void transaction(Cursor cursor) {
    if (!cursor.accept("TRANSACTION")) {
      cursor.accept("WORK");
    }
  }

  private static Action create(Cursor cursor) {
    if (cursor.accept("OR", "REPLACE")) {
      cursor.expect("TABLE");
      return CreateTable.replace(cursor, /* mustExist= */ false);
    }
    return isTable(cursor) ? CreateTable.parse(cursor) : CatalogStatements.createNamespace(cursor);
  }

  private static boolean isTable(Cursor cursor) {
    return cursor.oneOf("TABLE", "NAMESPACE", "SCHEMA", "DATABASE").equals("TABLE");
  }

  /** A table's name, which {@link io.varve.sql.internal.session.Call} resolves. */
  static List<String> tableName(Cursor cursor) {
    return cursor.path();
  }
}
