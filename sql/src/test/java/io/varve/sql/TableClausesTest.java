package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.history.At;
import io.varve.history.Ref;
import io.varve.history.Retention;
import io.varve.history.Snapshot;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Keys, sort orders, comments, defaults, refs and procedures, checked through the Java API. */
class TableClausesTest extends SqlFixture {
  @Test
  void truncateTakesIfExists() {
    assertThat(run("TRUNCATE TABLE IF EXISTS a.t")).containsExactly("there is no table a.t");
    run("CREATE TABLE a.t AS SELECT 1 AS id; TRUNCATE IF EXISTS a.t");
    assertThat(stored("a.t")).isEmpty();
  }

  @Test
  void aPrimaryKeyIsTheIdentifierFields() {
    run(
        """
        CREATE TABLE a.one (id INT PRIMARY KEY, "primary" INT, check INT, constraint INT);
        CREATE TABLE a.t (id INT, s STRUCT<k STRING, v INT>, n INT, CONSTRAINT pk PRIMARY KEY (id, s.k) NOT ENFORCED)
        """);
    assertThat(key("a.one")).containsExactly("id");
    assertThat(key("a.t")).containsExactly("id", "s.k");
    Table table = catalog.table("a.t");
    assertThat(table.schema())
        .hasToString("id int not null, s struct<k string not null, v int> not null, n int");

    table.append(List.of(Row.of("id", 1, "s", Row.of("k", "x"))));
    assertThatThrownBy(() -> run("ALTER TABLE a.t ADD PRIMARY KEY (n)"))
        .hasMessageContaining("DROP PRIMARY KEY first");
    run("ALTER TABLE a.t DROP IDENTIFIER FIELDS s.k");
    assertThat(key("a.t")).containsExactly("id");
    run("ALTER TABLE a.t DROP PRIMARY KEY; ALTER TABLE a.t DROP PRIMARY KEY IF EXISTS");
    assertThatThrownBy(() -> run("ALTER TABLE a.t ADD PRIMARY KEY (n)"))
        .hasMessageContaining("make n required");
    assertThat(key("a.t")).isEmpty();
    table.update("id = 1", Map.of("n", 5));
    run("ALTER TABLE a.t ADD PRIMARY KEY (n)");
    assertThat(key("a.t")).containsExactly("n");
    run("ALTER TABLE a.t SET IDENTIFIER FIELDS id, n");
    assertThat(key("a.t")).containsExactly("id", "n");
  }

  @Test
  void sortOrdersCommentsAndDefaultsAreSetAndRemoved() {
    run(
        """
        CREATE TABLE a.t (id INT, ts TIMESTAMP, s STRUCT<x INT>) COMMENT 'first'
          ORDERED BY (day(ts) DESC, id NULLS LAST) TBLPROPERTIES ('format-version' = 3)
        """);
    Table table = catalog.table("a.t");
    assertThat(table.sortFields()).containsExactly("day(ts) desc", "id nulls last");
    assertThat(table.properties()).containsEntry("comment", "first");
    run(
        """
        ALTER TABLE a.t WRITE ORDERED BY s.x DESC NULLS FIRST, id ASC;
        COMMENT ON TABLE a.t IS 'it''s';
        COMMENT ON COLUMN a.t.s.x IS 'inner';
        ALTER TABLE a.t ALTER id SET DEFAULT -7;
        ALTER TABLE a.t ADD PARTITION FIELD day(ts) AS d;
        ALTER TABLE a.t REPLACE PARTITION FIELD d WITH hour(ts)
        """);
    assertThat(query("SHOW SORT FIELDS a.t")).containsExactly("s.x desc nulls first", "id");
    assertThat(query("DESCRIBE DETAIL a.t").get(0)).startsWith("a.t it's 3  hour(ts) s.x desc");
    assertThat(table.schema().field("s.x").comment()).isEqualTo("inner");
    assertThat(table.schema().field("id").writeDefault()).isEqualTo(-7);
    assertThat(query("ALTER TABLE a.t DROP COLUMN ts DRY RUN").get(0)).contains("illegal");
    run(
        """
        USE a; ALTER TABLE t WRITE UNORDERED; COMMENT ON TABLE t IS NULL;
        COMMENT ON COLUMN t.s.x IS NULL; ALTER TABLE t ALTER COLUMN id DROP DEFAULT
        """);
    assertThat(table.sortFields()).isEmpty();
    assertThat(table.properties()).doesNotContainKey("comment");
    assertThat(table.schema().field("s.x").comment()).isNull();
    assertThat(table.schema().field("id").writeDefault()).isNull();
  }

  @Test
  void aScriptWithIfExistsThroughoutRunsTwice() {
    Table table = threeVersions();
    table.evolve(
        update -> update.add("old", Type.INT).add("was", Type.INT).addPartitionField("id"));
    table.createTag("gone", At.current());
    table.follow("reader").close();
    String script =
        """
        CREATE DATABASE IF NOT EXISTS b COMMENT 'c' WITH PROPERTIES ('k' = 'v');
        DROP SCHEMA IF EXISTS nope RESTRICT;
        ALTER TABLE IF EXISTS a.nope ADD COLUMN x INT;
        ALTER TABLE a.t ADD COLUMNS IF NOT EXISTS (id INT, x INT);
        ALTER TABLE a.t DROP COLUMNS IF EXISTS old, nope;
        ALTER TABLE a.t RENAME COLUMN IF EXISTS was TO is_now;
        ALTER TABLE a.t ALTER COLUMN IF EXISTS nope TYPE BIGINT;
        ALTER TABLE a.t ADD PARTITION FIELD IF NOT EXISTS bucket(2, x);
        ALTER TABLE a.t DROP PARTITION FIELD IF EXISTS id;
        ALTER TABLE a.t UNSET TBLPROPERTIES IF EXISTS ('nope');
        ALTER TABLE a.t CREATE BRANCH IF NOT EXISTS side;
        ALTER TABLE a.t DROP TAG IF EXISTS gone;
        ALTER TABLE a.t DROP FEED IF EXISTS reader
        """;
    assertThat(query("SHOW FEEDS a.t")).containsExactly("reader");
    run(script);
    Map<String, String> properties = table.properties();
    assertThat(run(script)).filteredOn(line -> line.endsWith("nothing to change")).hasSize(6);
    assertThat(table.properties()).isEqualTo(properties);
    assertThat(table.schema().names()).containsExactly("id", "is_now", "x");
    assertThat(table.partitionFields()).containsExactly("bucket(2, x)");
    assertThat(table.refs()).extracting(Ref::name).containsExactly("main", "side");
    assertThat(query("FROM (DESCRIBE SCHEMA b)")).contains("comment c", "k v");
    assertThat(query("SHOW SCHEMAS")).isEqualTo(query("SHOW DATABASES")).containsExactly("a", "b");
    assertThat(query("SHOW COLUMNS FROM a.t")).hasSize(3);
    assertThatThrownBy(() -> run("ALTER TABLE a.t ADD PARTITION FIELD IF NOT EXISTS day(x)"))
        .hasMessageContaining("does not apply");
    assertThatThrownBy(() -> run("ALTER TABLE a.t CREATE TAG IF NOT EXISTS side"))
        .hasMessageContaining("there is a branch");
  }

  @Test
  void refsTakeARetentionAndKeepItWhenTheyMove() {
    Table table = threeVersions();
    long first = table.snapshots().get(0).id();
    run(
        """
        ALTER TABLE a.t CREATE OR REPLACE TAG v RETAIN 36 HOURS;
        ALTER TABLE a.t CREATE OR REPLACE TAG v AS OF VERSION 0;
        ALTER TABLE a.t CREATE BRANCH b RETAIN 30 DAYS WITH SNAPSHOT RETENTION 3 SNAPSHOTS 2 DAYS;
        ALTER TABLE a.t REPLACE BRANCH b AS OF VERSION 0 WITH SNAPSHOT RETENTION 90 MINUTES
        """);
    assertThat(table.refs())
        .contains(
            new Ref("v", false, first, new Retention(Duration.ofHours(36), null, null)),
            new Ref(
                "b", true, first, new Retention(Duration.ofDays(30), Duration.ofMinutes(90), 3)));
    assertThat(query("SHOW TAGS a.t")).containsExactly("v " + first + " 36 hours null null");
    assertThatThrownBy(() -> run("ALTER TABLE a.t REPLACE TAG w")).hasMessageContaining("no tag w");
    assertThatThrownBy(() -> run("ALTER TABLE a.t CREATE OR REPLACE TAG b"))
        .hasMessageContaining("there is a branch");
    assertThatThrownBy(() -> run("CREATE OR REPLACE TABLE a.t.branch_b (id INT)"))
        .hasMessageContaining("names a branch");
  }

  @Test
  void sparksProceduresTakeSparksArguments() {
    Table table = threeVersions();
    List<Snapshot> made = table.snapshots();
    table.createBranch("side", At.version(0));
    run("CALL system.fast_forward('a.t', 'side', 'main')");
    assertThat(table.onBranch("side").scan().count()).isEqualTo(3);
    run("CALL ice.system.rollback_to_snapshot('a.t', " + made.get(1).id() + ")");
    assertThat(table.scan().count()).isEqualTo(2);
    run(
        "CALL system.set_current_snapshot(table => 'a.t', snapshot_id => 2); OPTIMIZE a.t WHERE id > 9");
    assertThat(table.inspect("files").count()).isEqualTo(3);
    query("CALL system.expire_snapshots('a.t', ?, force => true)", made.get(1).committedAt());
    assertThat(table.snapshots()).containsExactly(made.get(1), made.get(2));
    run("OPTIMIZE a.t");
    assertThat(query("SHOW PARTITIONS a.t")).hasSize(1);
    assertThat(table.inspect("files").count()).isEqualTo(1);
    run("CALL system.rewrite_data_files('a.t', 'sort', 'id DESC')");
    assertThat(spell(table.scan().toList())).containsExactly("2", "1", "0");
    run("ALTER TABLE a.t ADD x INT; RESTORE ROWS OF a.t TO VERSION AS OF 1");
    assertThat(stored("a.t")).containsExactly("0 null", "1 null");
    assertThat(query("CALL system.verify('a.t', deep => true)")).isEmpty();
    assertThatThrownBy(() -> run("CALL other.system.optimize('a.t')"))
        .hasMessageContaining("not other");
  }

  @Test
  void proceduresThatNameFilesNeedLeave() throws IOException {
    Table table = threeVersions();
    String file = directory.resolve("rows.parquet").toString();
    catalog.parquetFiles().write(file, table.scan());
    String register = "CALL system.register_table('a.u', ?)";
    String load = "CALL system.import_parquet('a.t', ?, in_place => true)";
    String other;
    try (Catalog second = Varve.open(directory.resolve("second"))) {
      other = second.createTable("a.u", table.schema()).metadataLocation();
    }
    assertThatThrownBy(() -> query(register, other)).hasMessageContaining("may not");
    assertThatThrownBy(() -> query(load, file)).hasMessageContaining("may not");
    assertThatThrownBy(() -> run("CALL system.relocate('a.t', '/x')"))
        .hasMessageContaining("may not");
    assertThatThrownBy(() -> run("CREATE SCHEMA n WITH PROPERTIES (location = '/x')"))
        .hasMessageContaining("may not");
    try (SqlSession trusted =
        SqlSession.open(catalog, SqlOptions.defaults().withLocations(true).withFileAccess(true))) {
      trusted.execute(register, other);
      trusted.execute(load, file);
    }
    assertThat(catalog.table("a.u").metadataLocation()).isEqualTo(other);
    assertThat(table.scan().count()).isEqualTo(6);
    Files.delete(Path.of(file));
    assertThat(query("ALTER TABLE a.t EXECUTE verify"))
        .singleElement()
        .asString()
        .contains("rows.parquet");
    run(
        "DROP TABLE a.t; CALL system.purge_dropped_tables(); CALL system.relocate(dry_run => true)");
    assertThat(query("SHOW DROPPED TABLES")).singleElement().asString().startsWith("a.t ");
  }

  @Test
  void createOrReplaceKeepsTheHistoryAndIsAtomic() {
    run("CREATE OR REPLACE TABLE a.t AS SELECT 1 AS id, 'x' AS s; ALTER TABLE a.t CREATE TAG old");
    Table table = catalog.table("a.t");
    table.setProperties(Map.of("varve-import.1", "day1.csv"));
    long head = head("a.t");
    run(
        "CREATE OR REPLACE TABLE a.t PRIMARY KEY (id) AS SELECT 7 AS s, id + 1::BIGINT AS id FROM a.t");
    assertThat(stored("a.t")).containsExactly("7 2");
    assertThat(table.schema().fields()).extracting(Field::id).containsExactly(3, 1);
    assertThat(table.snapshots()).extracting(Snapshot::parentId).containsExactly(null, head);
    assertThat(table.properties()).doesNotContainKey("varve-import.1");
    assertThat(query("FROM a.t VERSION AS OF 'old'")).containsExactly("1 x");

    assertThatThrownBy(
            () -> run("CREATE OR REPLACE TABLE a.t PRIMARY KEY (n) AS SELECT NULL::INT n"))
        .isInstanceOf(InvalidInputException.class);
    run("BEGIN; REPLACE TABLE a.t (z DATE); INSERT INTO a.t VALUES ('2024-01-05')");
    assertThat(stored("a.t")).containsExactly("7 2");
    run("COMMIT WORK");
    assertThat(stored("a.t")).containsExactly("2024-01-05");
    assertThatThrownBy(() -> run("REPLACE TABLE a.u (z DATE)"))
        .isInstanceOf(NotFoundException.class);
  }

  @Test
  void whatVarveLacksIsRefusedByNameWithWhatToUse() {
    for (String line :
        List.of(
            "GRANT SELECT ON a.t TO ana | GRANT | storage",
            "create unique index i on a.t (id) | CREATE UNIQUE INDEX | WRITE ORDERED BY",
            "ANALYZE a.t | ANALYZE | SUMMARIZE",
            "SAVEPOINT s | SAVEPOINT | branch",
            "ROLLBACK TO s | ROLLBACK TO | branch",
            "SET threads = 1 | SET | TBLPROPERTIES",
            "CREATE TEMP TABLE t (id INT) | CREATE TEMP TABLE | TEMPORARY VIEW",
            "CREATE TABLE a.t (id INT, UNIQUE (id)) | UNIQUE | PRIMARY KEY",
            "CREATE TABLE a.t (id INT REFERENCES a.u) | REFERENCES | PRIMARY KEY",
            "CREATE TABLE a.t (ts DATE DEFAULT current_date) | A computed default | INSERT",
            "CREATE TABLE a.t (id INT) WITH (format = 'PARQUET') | WITH | TBLPROPERTIES",
            "ALTER TABLE a.t ADD CONSTRAINT c CHECK (id > 0) | CHECK | query",
            "ALTER TABLE a.t DROP PARTITION (id = 1) | DROP PARTITION | DELETE",
            "OPTIMIZE a.t WHERE id > 0 ZORDER BY (id) | ZORDER | sort_by",
            "INSERT INTO a.t VALUES (1) ON CONFLICT DO NOTHING | ON CONFLICT | MERGE",
            "CREATE TABLE a.t (key VARCHAR(9), INDEX i (key)) | An index | ORDERED BY",
            "EXPLAIN DELETE FROM a.t | EXPLAIN DELETE | SELECT",
            "ALTER TABLE a.t ADD COLUMN a INT, ADD COLUMN b INT | A second change in one ALTER TABLE | BEGIN",
            "INSERT INTO a.t DEFAULT VALUES | DEFAULT VALUES | VALUES (DEFAULT",
            "TRUNCATE a.t PARTITION (id = 1) | TRUNCATE of a partition | DELETE",
            "UPDATE a.t SET (a, b) = (1, 2) | SET (a, b) | SET a =",
            "MERGE INTO a.t USING a.u USING (id) | USING after MERGE's source | ON t.id",
            "DROP SCHEMA a CASCADE | CASCADE | each table",
            "COPY a.t FROM 'x.csv' | COPY into a table | varve import")) {
      String[] parts = line.split(" \\| ", -1);
      assertThatThrownBy(() -> run(parts[0]))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll(": " + parts[1] + " is not supported.", parts[2]);
    }
  }

  private Table threeVersions() {
    Table table = catalog.createTable("a.t", Schema.parse("id int"));
    for (int id = 0; id < 3; id++) {
      table.append(List.of(Row.of("id", id)));
    }
    return table;
  }

  private List<String> key(String table) {
    Schema schema = catalog.table(table).schema();
    return schema.identifierFieldIds().stream().map(schema::nameOf).toList();
  }
}
