package io.varve.sql.internal.statement;

import io.varve.Transaction;
import io.varve.error.NotFoundException;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Type;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.syntax.Value;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** ALTER TABLE: which of its forms it is, and those that change its layout and properties. */
final class AlterTable {
  private final Cursor cursor;
  private final List<String> table;

  private AlterTable(Cursor cursor, List<String> table) {
    this.cursor = cursor;
    this.table = table;
  }

  static Action parse(Cursor cursor) {
    cursor.expect("TABLE");
    boolean ifExists = cursor.accept("IF", "EXISTS");
    List<String> table = Statements.tableName(cursor);
    Action change = new AlterTable(cursor, table).change();
    return ifExists ? ifExists(table, change) : change;
  }

  /** Runs a change only if there is such a table. */
  static Action ifExists(List<String> table, Action change) {
    return call ->
        call.find(table).isEmpty()
            ? Outcome.saying("there is no table " + call.tableName(table))
            : change.run(call);
  }

  /** COMMENT ON TABLE or COLUMN. */
  static Action comment(Cursor cursor) {
    cursor.expect("ON");
    boolean onTable = cursor.oneOf("TABLE", "COLUMN").equals("TABLE");
    List<String> name = cursor.path();
    cursor.expect("IS");
    Value comment = Value.parse(cursor);
    if (onTable) {
      return comment(name, comment);
    }
    // Namespaces and columns both have levels, so only the catalog knows where the table ends.
    return call -> {
      int end = name.size() - 1;
      while (end > 0 && call.find(name.subList(0, end)).isEmpty()) {
        end--;
      }
      if (end == 0) {
        throw new NotFoundException(
            Identifiers.join(name) + " starts with no table's name. Write namespace.table.column.");
      }
      return ColumnChanges.comment(name.subList(end, name.size()), comment)
          .on(name.subList(0, end))
          .run(call);
    };
  }

  private static Action comment(List<String> table, Value comment) {
    return alter(
        table,
        "set the comment",
        (editor, call) -> {
          String text = (String) comment.orNull(Type.STRING, call.parameters());
          if (text == null) {
            editor.removeProperties(Definition.COMMENT);
          } else {
            editor.setProperties(Map.of(Definition.COMMENT, text));
          }
        });
  }

  private Action change() {
    if (RefStatements.isNext(cursor)) {
      return RefStatements.parse(cursor, table);
    }
    if (cursor.accept("EXECUTE")) {
      return Procedures.execute(cursor, table);
    }
    if (cursor.accept("RENAME", "TO")) {
      return CatalogStatements.renameTable(cursor, table);
    }
    if (cursor.accept("UNDROP")) {
      return HistoryStatements.undropColumn(cursor, table);
    }
    if (cursor.accept("SET", "COMMENT") || cursor.accept("COMMENT")) {
      return comment(table, Value.parse(cursor));
    }
    if (cursor.accept("SET", "TBLPROPERTIES")) {
      Function<Call, Map<String, String>> properties = Declarations.properties(cursor);
      return alter(
          table, "set properties", (editor, call) -> editor.setProperties(properties.apply(call)));
    }
    if (cursor.accept("UNSET")) {
      cursor.expect("TBLPROPERTIES");
      cursor.accept("IF", "EXISTS");
      String[] keys = cursor.list(() -> Declarations.propertyKey(cursor)).toArray(String[]::new);
      return alter(table, "removed properties", (editor, call) -> editor.removeProperties(keys));
    }
    Evolution evolution = evolution();
    return cursor.accept("DRY", "RUN") ? evolution.dryRunOn(table) : evolution.on(table);
  }

  private Evolution evolution() {
    if (cursor.peek(1).is("PARTITION") && cursor.peek(2).is("FIELD")) {
      return partitioning();
    }
    if (cursor.accept("WRITE", "UNORDERED")) {
      return Evolution.of("removed the sort order", update -> update.sortBy());
    }
    if (cursor.accept("WRITE", "ORDERED") || cursor.accept("WRITE", "LOCALLY", "ORDERED")) {
      String[] fields = Declarations.sortOrder(cursor).toArray(String[]::new);
      return Evolution.of("set the sort order", update -> update.sortBy(fields));
    }
    if (cursor.accept("SET", "IDENTIFIER", "FIELDS")) {
      return KeyChanges.set(Declarations.columns(cursor));
    }
    if (cursor.accept("DROP", "IDENTIFIER", "FIELDS")) {
      return KeyChanges.dropFields(Declarations.columns(cursor));
    }
    if (cursor.accept("DROP", "PRIMARY", "KEY")) {
      return KeyChanges.drop(cursor.accept("IF", "EXISTS"));
    }
    Refusals.clause(cursor);
    return switch (cursor.oneOf(
        "ADD", "ALTER", "RENAME", "DROP", "UNDROP", "SET", "UNSET", "WRITE", "CREATE", "REPLACE",
        "EXECUTE")) {
      case "ADD" ->
          Declarations.isConstraintNext(cursor)
              ? KeyChanges.add(Declarations.primaryKey(cursor))
              : ColumnChanges.add(cursor);
      case "ALTER" -> ColumnChanges.alter(cursor);
      case "RENAME" -> ColumnChanges.rename(cursor);
      case "DROP" -> ColumnChanges.drop(cursor);
      case "SET" -> throw cursor.expected("TBLPROPERTIES, COMMENT or IDENTIFIER FIELDS");
      case "WRITE" -> throw cursor.expected("ORDERED BY or UNORDERED");
      default -> throw cursor.expected("BRANCH or TAG");
    };
  }

  private Evolution partitioning() {
    String verb = cursor.oneOf("ADD", "DROP", "REPLACE");
    cursor.expect("PARTITION", "FIELD");
    if (verb.equals("ADD")) {
      boolean ifNotExists = cursor.accept("IF", "NOT", "EXISTS");
      String field = Declarations.namedPartitionField(cursor);
      return Evolution.of(
              "added partition field " + field, update -> update.addPartitionField(field))
          .unless(e -> ifNotExists && String.valueOf(e.getMessage()).endsWith("by it already."));
    }
    boolean ifExists = cursor.accept("IF", "EXISTS");
    String field = Declarations.partitionField(cursor);
    if (verb.equals("DROP")) {
      return Evolution.of(
              "dropped partition field " + field, update -> update.dropPartitionField(field))
          .unless(e -> ifExists && e instanceof NotFoundException);
    }
    if (ifExists) {
      throw cursor.error("REPLACE takes no IF EXISTS. Drop the field, and add the other.");
    }
    cursor.expect("WITH");
    String next = Declarations.namedPartitionField(cursor);
    return Evolution.of(
        "replaced partition field " + field + " with " + next,
        update -> update.dropPartitionField(field).addPartitionField(next));
  }

  private static Action alter(
      List<String> name, String done, BiConsumer<Transaction, Call> change) {
    return Evolution.changing(
        name,
        (editor, call) -> {
          change.accept(editor, call);
          return done;
        });
  }
}
