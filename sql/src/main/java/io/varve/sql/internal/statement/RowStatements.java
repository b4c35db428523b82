package io.varve.sql.internal.statement;

import io.varve.data.RowEdit;
import io.varve.filter.Filter;
import io.varve.history.Commit;
import io.varve.internal.text.Cursor;
import io.varve.sql.internal.duck.Execution;
import io.varve.sql.internal.query.EditQuery;
import io.varve.sql.internal.query.RowChange;
import io.varve.sql.internal.query.RowChange.Rule;
import io.varve.sql.internal.query.RowChange.Side;
import io.varve.sql.internal.query.RowChange.Verb;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.session.Target;
import io.varve.sql.internal.syntax.Clause;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.QueryParser;
import io.varve.sql.internal.syntax.TableRef;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** UPDATE, DELETE, TRUNCATE and MERGE. */
final class RowStatements {
  private RowStatements() {}

  static Action update(Cursor cursor) {
    TableRef table = target(cursor);
    cursor.expect("SET");
    Rule rule = assignments(cursor, table, Side.BOTH, null);
    Fragment source = cursor.accept("FROM") ? Clause.tables(cursor, "where") : null;
    return edit(new RowChange(RowEdit.Kind.UPDATE, table, source, where(cursor), List.of(rule)));
  }

  static Action delete(Cursor cursor) {
    cursor.expect("FROM");
    TableRef table = target(cursor);
    Fragment source = cursor.accept("USING") ? Clause.tables(cursor, "where") : null;
    Fragment condition = where(cursor);
    return source == null && condition == null
        ? deleteAll(table.name())
        : edit(
            new RowChange(
                RowEdit.Kind.DELETE,
                table,
                source,
                condition,
                List.of(plain(Side.BOTH, null, Verb.DELETE))));
  }

  static Action truncate(Cursor cursor) {
    if (cursor.peek(1).isName()) {
      cursor.accept("TABLE");
    }
    boolean ifExists = cursor.accept("IF", "EXISTS");
    List<String> table = Statements.tableName(cursor);
    if (cursor.at("PARTITION")) {
      throw Refusals.error(cursor, "TRUNCATE of a partition", "Use DELETE FROM t WHERE.");
    }
    Refusals.clause(cursor);
    return ifExists ? AlterTable.ifExists(table, deleteAll(table)) : deleteAll(table);
  }

  static Action merge(Cursor cursor) {
    cursor.expect("INTO");
    TableRef table = target(cursor);
    cursor.expect("USING");
    Fragment source = Clause.tables(cursor, "on", "when", ",", "join", "using");
    if (cursor.at("USING") || cursor.at("JOIN")) {
      throw Refusals.error(
          cursor,
          cursor.peek().text() + " after MERGE's source",
          "Name one source, which may be a subquery, and then write ON t.id = s.id.");
    }
    cursor.expect("ON");
    Fragment condition = Clause.expression(cursor, "when");
    List<Rule> rules = new ArrayList<>();
    Set<Side> settled = EnumSet.noneOf(Side.class);
    do {
      int start = cursor.peek().start();
      Rule rule = rule(cursor, table);
      if (settled.contains(rule.side())) {
        throw cursor
            .source()
            .syntaxError(
                start, "no row reaches this clause, since an earlier one of its kind has no AND");
      }
      if (rule.condition() == null) {
        settled.add(rule.side());
      }
      rules.add(rule);
    } while (cursor.at("WHEN"));
    return edit(new RowChange(RowEdit.Kind.MERGE, table, source, condition, rules));
  }

  static @Nullable Fragment valueOrDefault(Cursor cursor, String... ends) {
    return cursor.accept("DEFAULT") ? null : Clause.expression(cursor, ends);
  }

  private static Rule rule(Cursor cursor, TableRef table) {
    cursor.expect("WHEN");
    Side side = cursor.accept("NOT") ? Side.SOURCE_ONLY : Side.BOTH;
    cursor.expect("MATCHED");
    if (side == Side.SOURCE_ONLY
        && cursor.accept("BY")
        && cursor.oneOf("SOURCE", "TARGET").equals("SOURCE")) {
      side = Side.TARGET_ONLY;
    }
    Fragment condition = cursor.accept("AND") ? Clause.expression(cursor, "then") : null;
    cursor.expect("THEN");
    if (cursor.accept("DO", "NOTHING")) {
      return plain(side, condition, Verb.NOTHING);
    }
    if (side == Side.SOURCE_ONLY) {
      cursor.expect("INSERT");
      return insertion(cursor, table, condition);
    }
    if (cursor.oneOf("UPDATE", "DELETE").equals("DELETE")) {
      return plain(side, condition, Verb.DELETE);
    }
    cursor.expect("SET");
    return side == Side.BOTH && cursor.accept("*")
        ? plain(side, condition, Verb.UPDATE)
        : assignments(cursor, table, side, condition);
  }

  private static Rule insertion(Cursor cursor, TableRef table, @Nullable Fragment condition) {
    if (cursor.accept("*")) {
      return plain(Side.SOURCE_ONLY, condition, Verb.INSERT);
    }
    List<String> columns = cursor.at("(") ? cursor.list(() -> column(cursor, table)) : List.of();
    cursor.expect("VALUES");
    return new Rule(
        Side.SOURCE_ONLY,
        condition,
        Verb.INSERT,
        columns,
        cursor.<@Nullable Fragment>list(() -> valueOrDefault(cursor, ",")));
  }

  private static Rule assignments(
      Cursor cursor, TableRef table, Side side, @Nullable Fragment condition) {
    List<String> columns = new ArrayList<>();
    List<@Nullable Fragment> values = new ArrayList<>();
    do {
      if (cursor.at("(")) {
        throw Refusals.error(cursor, "SET (a, b)", "Write SET a = ..., b = ... instead.");
      }
      columns.add(column(cursor, table));
      cursor.expect("=");
      values.add(valueOrDefault(cursor, ",", "from", "where", "when"));
    } while (cursor.accept(","));
    return new Rule(side, condition, Verb.UPDATE, columns, values);
  }

  private static Rule plain(Side side, @Nullable Fragment condition, Verb verb) {
    return new Rule(side, condition, verb, List.of(), List.of());
  }

  /** A top-level column, which may have the table's alias in front. */
  private static String column(Cursor cursor, TableRef table) {
    String name = cursor.name();
    if (name.equalsIgnoreCase(table.alias()) && cursor.accept(".")) {
      name = cursor.name();
    }
    if (cursor.at(".")) {
      throw cursor.error(
          "SET takes a top-level column of "
              + table.alias()
              + ". Change a field with struct_update.");
    }
    return name;
  }

  private static TableRef target(Cursor cursor) {
    int start = cursor.peek().start();
    List<String> name = Statements.tableName(cursor);
    String alias = QueryParser.alias(cursor);
    return new TableRef(
        name, null, alias == null ? name.get(name.size() - 1) : alias, alias != null, start);
  }

  private static @Nullable Fragment where(Cursor cursor) {
    return cursor.accept("WHERE") ? QueryParser.expression(cursor) : null;
  }

  private static Action deleteAll(List<String> table) {
    return call ->
        call.session()
            .write(call.writable(table), false, editor -> Outcome.of(editor.delete(Filter.all())));
  }

  private static Action edit(RowChange written) {
    RowChange change = written.withAliases();
    return call -> {
      Target target = call.writable(change.target().name());
      return call.session()
          .write(
              target,
              change.readsTables(),
              editor -> {
                try (Execution execution = call.session().engine().begin()) {
                  EditQuery edit =
                      new EditQuery(
                          execution,
                          call.newText().into(target.table()),
                          change,
                          editor,
                          target.table(),
                          call::scan,
                          call::warn);
                  Commit commit = edit.apply();
                  call.session().noteUnchanged(edit.rowsSet() - commit.rowsUpdated());
                  return Outcome.of(commit);
                }
              });
    };
  }
}
