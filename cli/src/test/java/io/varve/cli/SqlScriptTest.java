package io.varve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every kind of statement through {@code bin/varve}. */
@Tag("long")
class SqlScriptTest {
  private static final String ORDERS = "\"my shop\".\"q1.\"\"final\"\"$\"";

  @TempDir Path directory;

  @Test
  void flagsCapWhatQueriesTake() {
    Shell shell = new Shell(directory);
    sql(shell, "CREATE NAMESPACE a");
    String settings =
        "SELECT current_setting('memory_limit') m, current_setting('threads') t, current_setting('max_temp_directory_size') s";
    assertThat(
            shell
                .run(
                    "sql",
                    "--format=csv",
                    "--memory-limit=1.5gb",
                    "--threads=3",
                    "--spill-limit=200M",
                    settings)
                .lines())
        .containsExactly("m,t,s", "1.5 GiB,3,200.0 MiB");
    assertThat(shell.run("sql", "--memory-limit=lots", settings).err()).contains("not a size");
  }

  @Test
  void aTableIsBuiltChangedRewoundAndMaintained() {
    Shell shell = new Shell(directory);
    Shell.Result built =
        sql(
            shell,
            """
            CREATE NAMESPACE a.b; DROP NAMESPACE a.b;
            CREATE TABLE IF NOT EXISTS @ (id INT NOT NULL, name STRING COMMENT 'as billed', ts TIMESTAMP)
              USING iceberg PARTITIONED BY (day(ts), bucket(8, id)) LOCATION 'here'
              TBLPROPERTIES ('format-version' = '3');
            INSERT INTO @ VALUES (1, 'Ana', '2026-10-20'), (2, 'Bo', NULL);
            ALTER TABLE @ ADD COLUMN phone STRING DEFAULT 'none' COMMENT 'mobile' AFTER name;
            ALTER TABLE @ RENAME COLUMN name TO who;
            ALTER TABLE @ ALTER COLUMN id TYPE BIGINT;
            ALTER TABLE @ DROP PARTITION FIELD day(ts);
            ALTER TABLE @ ADD PARTITION FIELD who;
            ALTER TABLE @ DROP COLUMN ts;
            ALTER TABLE @ UNDROP COLUMN ts;
            ALTER TABLE @ SET TBLPROPERTIES ('owner' = 'sales');
            BEGIN; UPDATE @ SET phone = '555-' || id WHERE id = 1; COMMIT;
            BEGIN; DELETE FROM @; ROLLBACK;
            DELETE FROM @ WHERE lower(who) = 'bo';
            ALTER TABLE @ CREATE TAG launch AS OF VERSION 0;
            ALTER TABLE @ CREATE BRANCH audit;
            ALTER TABLE @ CREATE BRANCH fix;
            INSERT OVERWRITE @.branch_audit (id, who) SELECT id + 10, who FROM @;
            INSERT INTO @.branch_fix (id) VALUES (20);
            SELECT id, who, phone FROM @;
            SELECT name FROM @ FOR VERSION AS OF 'launch' ORDER BY id;
            SELECT count(*) AS n FROM varve."my shop"."q1.""final""$$snapshots";
            """);
    assertThat(built.lines())
        .containsExactly(
            "{\"id\":1,\"who\":\"Ana\",\"phone\":\"555-1\"}",
            "{\"name\":\"Ana\"}",
            "{\"name\":\"Bo\"}",
            "{\"n\":5}");
    assertThat(
            built
                .err()
                .lines()
                .filter(line -> line.startsWith("version"))
                .map(line -> line.replaceAll("snapshot \\d+, ", "")))
        .containsExactly(
            "version 0, 2 rows added",
            "version 1, 1 row updated",
            "version 2, 1 row deleted",
            "version 3, 1 row added, 1 row deleted",
            "version 4, 1 row added");

    List<String[]> history =
        shell.ok("history", ORDERS, "--format", "csv").stream()
            .skip(1)
            .map(line -> line.split(",", -1))
            .toList();
    Shell.Result rewound =
        sql(
            shell,
            """
            ALTER TABLE @ EXECUTE fast_forward('audit');
            ALTER TABLE @ EXECUTE cherry_pick(%3$s);
            ALTER TABLE @ DROP BRANCH audit; ALTER TABLE @ DROP BRANCH fix; ALTER TABLE @ DROP TAG launch;
            SELECT list(id ORDER BY id) AS published FROM @;
            SELECT count(*) AS first FROM @ TIMESTAMP AS OF '%2$s';
            SELECT count(*) AS before FROM @ BEFORE (STATEMENT => '%1$s');
            ALTER TABLE @ EXECUTE rollback_to_snapshot(%1$s);
            SELECT list(id) AS rolled FROM @;
            ALTER TABLE @ EXECUTE rollback_to_timestamp('%2$s');
            RESTORE TABLE @ TO VERSION AS OF 2;
            CREATE TABLE a.clone CLONE @ VERSION AS OF 1;
            RESTORE TABLE @ TO TIMESTAMP AS OF '%2$s';
            CREATE TABLE a.names AS SELECT name FROM @;
            ALTER TABLE a.names RENAME TO a.people;
            DROP TABLE a.people; UNDROP TABLE a.people;
            DROP TABLE @ PURGE;
            SHOW TABLES;
            DESCRIBE a.people;
            ALTER TABLE a.clone EXECUTE optimize;
            ALTER TABLE a.clone EXECUTE rewrite_manifests;
            ALTER TABLE a.clone EXECUTE erase_column('phone');
            ALTER TABLE a.clone EXECUTE expire_snapshots(retention_threshold => '0s', force => true, dry_run => false);
            ALTER TABLE a.clone EXECUTE remove_orphan_files(retention_threshold => '7d');
            VACUUM a.clone RETAIN 168 HOURS DRY RUN; VACUUM a.clone;
            SELECT count(*) AS kept, count(phone) AS phones FROM a.clone;
            DESCRIBE HISTORY a.clone;
            SELECT * FROM a.clone AT (OFFSET => -3600);
            """
                .formatted(history.get(2)[1], history.get(0)[2], history.get(4)[1]));
    assertThat(rewound.error(1)).contains("a.clone has no snapshot at or before");
    assertThat(rewound.out().lines())
        .hasSize(9)
        .startsWith(
            "{\"published\":[11,20]}",
            "{\"first\":2}",
            "{\"before\":2}",
            "{\"rolled\":[1]}",
            "{\"name\":\"a.clone\"}",
            "{\"name\":\"a.people\"}",
            "{\"id\":1,\"name\":\"name\",\"type\":\"string\",\"nullable\":true,\"comment\":null}",
            "{\"kept\":2,\"phones\":0}")
        .last()
        .asString()
        .contains("\"snapshot_id\"");
  }

  @Test
  void aSyntaxErrorPointsToItsPlaceBeforeAnythingRuns() {
    Shell shell = new Shell(directory);
    assertThat(sql(shell, "CREATE TABLE a.t (id INT);\nALTER TABLE a.t SET c INT;").error(1))
        .contains("line 2, column 21", "  ALTER TABLE a.t SET c INT;\n                      ^");
    assertThat(shell.warehouse()).doesNotExist();
  }

  @Test
  void whatShowCreatePrintsCanBeRun() {
    Shell shell = new Shell(directory);
    shell.ok("sql", "CREATE TABLE a.t (id INT NOT NULL, city STRING)");
    String definition = shell.run("sql", "/* Copy */ show create table a.t").out();
    shell.ok("sql", definition.replace("a.t", "a.copy"));
    assertThat(shell.ok("sql", "FROM a.copy", "--format", "csv")).containsExactly("id,city");
  }

  private static Shell.Result sql(Shell shell, String script) {
    return shell.launch(script.replace("@", ORDERS), "sql", "--format", "jsonl");
  }
}
