package io.varve.sql.internal.statement;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Cursor;
import java.util.List;
import java.util.Set;

/** The statements and clauses of other databases that Varve lacks, and what to use instead. */
final class Refusals {
  private static final String USE_MERGE =
      "Use MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *.";

  private static final List<Refusal> STATEMENTS =
      List.of(
          new Refusal(
              "GRANT|REVOKE|DENY|CREATE USER|CREATE ROLE|ALTER USER|DROP USER|DROP ROLE|SHOW GRANTS",
              "Control access in the catalog's database or server, and in the storage."),
          new Refusal(
              "CREATE INDEX|CREATE UNIQUE INDEX|DROP INDEX|REINDEX|SHOW INDEX|SHOW INDEXES|CLUSTER",
              "Sort the table with ALTER TABLE t WRITE ORDERED BY c, partition it, or set the"
                  + " property write.parquet.bloom-filter-enabled.column.c. Then OPTIMIZE t."),
          new Refusal(
              "ANALYZE|ANALYSE|SHOW STATS",
              "Every write records its files' statistics. Query \"t$files\", or SUMMARIZE t."),
          new Refusal(
              "SAVEPOINT|RELEASE|ROLLBACK TO",
              "A statement that fails inside BEGIN changes nothing, and ROLLBACK undoes them all."
                  + " To keep work apart, write to a branch."),
          new Refusal(
              "LOCK|UNLOCK|SET TRANSACTION",
              "Transactions take no locks: COMMIT fails if another commit changed what they read."),
          new Refusal(
              "SET|RESET|PRAGMA|ALTER SESSION",
              "A session gets its options when it is opened, and its time zone is UTC. For a table,"
                  + " use ALTER TABLE t SET TBLPROPERTIES; for a namespace, USE."),
          new Refusal(
              "LOAD DATA|BULK INSERT",
              "Use INSERT INTO t BY NAME FROM read_csv('file'), or varve import."),
          new Refusal(
              "INSTALL|FORCE INSTALL|LOAD|CREATE EXTENSION|CREATE SECRET",
              "Varve loads no extensions. Load the data into a table with varve import."),
          new Refusal(
              "ATTACH|DETACH|CREATE CATALOG|SHOW CATALOGS",
              "A session has one catalog. Add another's table with CALL system.register_table."),
          new Refusal(
              "EXPORT|IMPORT|UNLOAD|BACKUP",
              "Use COPY t TO 'file' for a table's rows, and varve import to load them."),
          new Refusal(
              "PREPARE|EXECUTE|DEALLOCATE|DECLARE|FETCH",
              "Write ? in a statement, and give the values when you run it. Results stream."),
          new Refusal(
              "REFRESH|CACHE|UNCACHE|CHECKPOINT|MSCK|REPAIR",
              "Every statement sees the latest commit, and every commit is durable. Leave it out."),
          new Refusal("UPSERT|REPLACE INTO|INSERT OR|INSERT IGNORE", USE_MERGE),
          new Refusal("RENAME", "Use ALTER TABLE t RENAME TO u."),
          new Refusal(
              "CREATE MATERIALIZED VIEW|CREATE OR REPLACE MATERIALIZED VIEW|DROP MATERIALIZED VIEW",
              "Use a view, or run CREATE OR REPLACE TABLE t AS SELECT to bring a table up to date."),
          new Refusal(
              "CREATE TEMP TABLE|CREATE TEMPORARY TABLE|CREATE OR REPLACE TEMP TABLE"
                  + "|CREATE OR REPLACE TEMPORARY TABLE|CREATE GLOBAL|CREATE LOCAL",
              "Use CREATE TEMPORARY VIEW, or a table that you drop with PURGE."),
          new Refusal(
              "CREATE EXTERNAL TABLE",
              "Use CREATE TABLE with LOCATION, or CALL system.register_table for one that exists."),
          new Refusal(
              "CREATE SEQUENCE|DROP SEQUENCE",
              "Make keys in the query, with uuid() or row_number()."),
          new Refusal(
              "CREATE FUNCTION|CREATE MACRO|CREATE PROCEDURE|CREATE OR REPLACE FUNCTION"
                  + "|CREATE OR REPLACE MACRO|CREATE OR REPLACE PROCEDURE|DROP FUNCTION|DROP MACRO",
              "Put the expression in a view."),
          new Refusal(
              "CREATE TRIGGER|DROP TRIGGER|CREATE STREAM", "Read the changes with table_changes."),
          new Refusal("CREATE TYPE|CREATE DOMAIN", "Declare the column as STRING, or as a STRUCT."),
          new Refusal(
              "ALTER NAMESPACE|ALTER SCHEMA|ALTER DATABASE|COMMENT ON NAMESPACE|COMMENT ON SCHEMA"
                  + "|COMMENT ON DATABASE",
              "A namespace gets its comment and properties from CREATE NAMESPACE. To move a table,"
                  + " use ALTER TABLE t RENAME TO."),
          new Refusal(
              "EXPLAIN ANALYZE|EXPLAIN ANALYSE", "EXPLAIN alone shows the files that are skipped."),
          new Refusal(
              "SHOW TABLES LIKE|SHOW ALL",
              "Filter a listing as in FROM (SHOW TABLES) WHERE name LIKE 'a%'."),
          new Refusal("COMMENT ON VIEW", "Give the COMMENT in CREATE OR REPLACE VIEW."),
          new Refusal("SHOW FUNCTIONS", "Query duckdb_functions()."));

  private static final List<Refusal> CLAUSES =
      List.of(
          new Refusal(
              "UNIQUE|CHECK|FOREIGN KEY|REFERENCES|DROP CONSTRAINT",
              "Varve has only PRIMARY KEY and NOT NULL. Check the rows with a query."),
          new Refusal(
              "AUTO_INCREMENT|AUTOINCREMENT|IDENTITY|GENERATED",
              "Compute the values in the query that writes them, as with uuid() or row_number()."),
          new Refusal(
              "ZORDER|CLUSTER BY|CLUSTERED BY|DISTRIBUTED BY|WRITE DISTRIBUTED",
              "Use ORDERED BY (a, b) or PARTITIONED BY (bucket(8, a)) for the table, or"
                  + " EXECUTE optimize(sort_by => 'a, b') once."),
          new Refusal("PARTITION BY", "Write PARTITIONED BY (day(ts), region)."),
          new Refusal(
              "ADD PARTITION|DROP PARTITION",
              "Partitions come and go with their rows: use INSERT and DELETE. To change the"
                  + " partitioning, write PARTITION FIELD."),
          new Refusal(
              "WITH|OPTIONS|STORED AS|SET PROPERTIES",
              "Write TBLPROPERTIES ('key' = 'value'), and PARTITIONED BY (...) for partitions."),
          new Refusal(
              "SET LOCATION", "Move the directory, and CALL system.relocate('t', 'location')."),
          new Refusal("MODIFY|CHANGE", "Use ALTER COLUMN or RENAME COLUMN."),
          new Refusal("CASCADE", "Drop each table or view by its name."));

  /** The openings have a bar between them. */
  private record Refusal(String openings, String advice) {
    void check(Cursor cursor) {
      for (String opening : openings.split("\\|", -1)) {
        if (cursor.at(opening.split(" ", -1))) {
          throw error(cursor, opening, advice);
        }
      }
    }
  }

  private Refusals() {}

  /** Throws if such a statement starts here. */
  static void statement(Cursor cursor) {
    STATEMENTS.forEach(refusal -> refusal.check(cursor));
    if (cursor.at("WITH")) {
      writeAfterWith(cursor);
    }
    if (cursor.at("ALTER", "TABLE")) {
      secondChange(cursor);
    }
    if (cursor.at("INSERT")) {
      int start = cursor.position();
      for (; !cursor.atEnd(); cursor.next()) {
        if (cursor.at("ON", "CONFLICT", "DO")
            || cursor.at("ON", "CONFLICT", "(")
            || cursor.at("ON", "DUPLICATE", "KEY")) {
          throw error(cursor, "ON " + cursor.peek(1).text(), USE_MERGE);
        }
      }
      cursor.rewind(start);
    }
  }

  private static void secondChange(Cursor cursor) {
    int start = cursor.position();
    for (; !cursor.atEnd(); cursor.next()) {
      if (cursor.peek(-1).is(",")
          && cursor.peek().isAny(Set.of("add", "drop", "alter", "rename"))
          && cursor.peek(1).is("COLUMN")) {
        throw error(
            cursor,
            "A second change in one ALTER TABLE",
            "List columns as in ADD COLUMNS (a INT, b INT), or write a statement for each change,"
                + " inside BEGIN.");
      }
    }
    cursor.rewind(start);
  }

  private static void writeAfterWith(Cursor cursor) {
    int start = cursor.position();
    for (int depth = 0; !cursor.atEnd(); cursor.next()) {
      if (depth == 0 && cursor.peek(-1).is(")")) {
        if (cursor.peek().isAny(Set.of("insert", "update", "delete", "merge"))) {
          throw error(
              cursor,
              "WITH before " + cursor.peek().text(),
              "Put it in the query, as in INSERT INTO t WITH ... SELECT or USING (WITH ... SELECT ...) s.");
        }
        if (!cursor.peek().isAny(Set.of(",", "as"))) {
          break;
        }
      }
      depth += cursor.at("(") ? 1 : cursor.at(")") ? -1 : 0;
    }
    cursor.rewind(start);
  }

  /** Throws if such a clause starts here. Call it where none of Varve's own does. */
  static void clause(Cursor cursor) {
    CLAUSES.forEach(refusal -> refusal.check(cursor));
  }

  static InvalidInputException error(Cursor cursor, String what, String advice) {
    return cursor.error(what + " is not supported. " + advice);
  }
}
