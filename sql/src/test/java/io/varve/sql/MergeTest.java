package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.data.Row;
import io.varve.data.Variant;
import io.varve.error.CommitConflictException;
import io.varve.error.VarveException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** MERGE, UPDATE ... FROM and DELETE ... USING. */
class MergeTest extends SqlFixture {
  private static final String UPSERT =
      " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

  @BeforeEach
  void tables() {
    run(
        """
        CREATE TABLE a.stock (id BIGINT NOT NULL, name STRING, n INT);
        INSERT INTO a.stock VALUES (1, 'pen', 10), (2, 'ink', 20), (3, 'pad', 30);
        CREATE TABLE b.news (n INT, id INT, name STRING, op STRING);
        INSERT INTO b.news VALUES (5, 1, 'nib', 'u'), (0, 2, 'ink', 'd'), (7, 4, 'cap', 'u')
        """);
  }

  @Test
  void aStarTakesTheSourcesColumnsByName() {
    assertThat(run("MERGE INTO a.stock t USING b.news s ON t.id = s.id" + UPSERT))
        .containsExactly(
            "version 1, snapshot " + head("a.stock") + ", 1 row added, 2 rows updated");
    assertThat(stored("a.stock")).containsExactly("1 nib 5", "2 ink 0", "3 pad 30", "4 cap 7");
    assertThat(
            run(
                "MERGE INTO a.stock USING b.news ON stock.id = news.id WHEN MATCHED THEN UPDATE SET *"))
        .containsExactly("no rows changed");
  }

  @Test
  void aSourceCountsEvenIfNoneOfItsColumnsIsUsed() {
    run(
        """
        CREATE TABLE order.one AS SELECT 1 AS k;
        CREATE TABLE order.none (k INT);
        UPDATE a.stock SET n = 0 FROM order.one WHERE id = 1;
        UPDATE a.stock SET n = 9 FROM order.none;
        MERGE INTO a.stock USING order.one ON id = 2 WHEN MATCHED THEN UPDATE SET n = 1;
        DELETE FROM a.stock USING order.none;
        DELETE FROM a.stock USING b.news WHERE stock.id = 3
        """);
    assertThat(stored("a.stock")).containsExactly("1 pen 0", "2 ink 1");
  }

  @Test
  void aSourceTakesNoClauseOfAQuery() {
    for (String clause : List.of("LIMIT 1", "USING SAMPLE 1", "QUALIFY random() < 2", "OFFSET 1")) {
      for (String start : List.of("UPDATE a.stock SET n = k FROM", "DELETE FROM a.stock USING")) {
        assertThatThrownBy(() -> run(start + " (SELECT 1 AS k) s " + clause))
            .hasMessageContaining("is not supported here. Put it in a subquery");
      }
    }
    assertThat(stored("a.stock")).containsExactly("1 pen 10", "2 ink 20", "3 pad 30");
  }

  @Test
  void theFirstClauseThatHoldsAppliesAndSeesOnlyItsOwnSide() {
    session.execute(
        """
        MERGE INTO a.stock AS t USING b.news AS s ON t.id = s.id
        WHEN MATCHED AND CASE WHEN op = 'd' THEN true END THEN DELETE
        WHEN MATCHED THEN UPDATE SET t.n = t.n + 100 // s.n, name = CASE WHEN s.n IS DISTINCT FROM ? THEN op END
        WHEN NOT MATCHED AND id > 9 THEN DO NOTHING
        WHEN NOT MATCHED BY TARGET THEN INSERT (id, name) VALUES (id, name || (SELECT count(*) FROM a.stock))
        WHEN NOT MATCHED BY SOURCE AND n < (SELECT max(n) FROM b.news) THEN DELETE
        WHEN NOT MATCHED BY SOURCE THEN UPDATE SET n = -n
        """,
        9);
    assertThat(stored("a.stock")).containsExactly("1 u 30", "3 pad -30", "4 cap3 null");
  }

  @Test
  void aValueIsComputedOnlyForTheRowsThatTakeIt() {
    run(
        """
        MERGE INTO a.stock t USING (VALUES (1, 'x'), (2, '8'), (9, 'y')) s(id, text) ON t.id = s.id
        WHEN MATCHED AND text = 'x' THEN UPDATE SET name = text
        WHEN MATCHED THEN UPDATE SET n = text
        WHEN NOT MATCHED AND text <> 'y' THEN INSERT VALUES (id, error('no'), DEFAULT)
        """);
    assertThat(stored("a.stock")).containsExactly("1 x 10", "2 ink 8", "3 pad 30");
  }

  @Test
  void aColumnThatAClauseDoesNotSetNeverPassesThroughSql() {
    run("CREATE TABLE a.v (id INT, n INT, v VARIANT) TBLPROPERTIES ('format-version' = '3')");
    Variant day = Variant.of(LocalDate.of(2024, 1, 2));
    catalog.table("a.v").append(List.of(Row.of("id", 1, "v", day), Row.of("id", 2, "v", day)));
    run(
        """
        MERGE INTO a.v t USING b.news s ON t.id = s.id
        WHEN MATCHED AND op = 'd' THEN UPDATE SET v = NULL WHEN MATCHED THEN UPDATE SET n = s.n
        """);
    assertThat(catalog.table("a.v").scan().toList())
        .containsExactlyInAnyOrder(
            Row.of("id", 1, "n", 5, "v", day), Row.of("id", 2, "n", null, "v", null));
  }

  @Test
  void theSourceIsEvaluatedOnce() {
    run(
        """
        INSERT OVERWRITE a.stock (id, n) SELECT range, 0 FROM range(20000);
        MERGE INTO a.stock t USING (SELECT range AS id FROM range(20000) ORDER BY random() LIMIT 9000) s ON t.id = s.id
        WHEN MATCHED AND random() < 0.5 THEN UPDATE SET n = 1
        WHEN MATCHED THEN UPDATE SET name = 'other', n = 1
        WHEN NOT MATCHED THEN INSERT (id) VALUES (id)
        """);
    assertThat(query("SELECT count(*), sum(n), count(name) BETWEEN 1 AND 8999 FROM a.stock"))
        .containsExactly("20000 9000 true");
  }

  @Test
  @Tag("long")
  void aSourceLargerThanDuckDbsMemorySpills() {
    try (SqlSession small =
        SqlSession.open(catalog, SqlOptions.defaults().withMemoryLimit(128L << 20))) {
      small.execute("INSERT OVERWRITE a.stock (id) FROM range(1500000)");
      small.execute(
          "MERGE INTO a.stock t USING (SELECT range AS id, repeat(md5(id::VARCHAR), 3) AS name, 2 AS n"
              + " FROM range(1000000, 2500000)) s ON t.id = s.id"
              + UPSERT);
    }
    assertThat(query("SELECT count(*), count(n) FROM a.stock")).containsExactly("2500000 1500000");
  }

  @Test
  void sourcesAndNamesOfEveryKind() {
    run(
        """
        CREATE TABLE b.stock AS SELECT 1 AS id, 11 AS n;
        MERGE INTO a.stock USING b.stock ON a.stock.id = b.stock.id WHEN MATCHED THEN UPDATE SET n = b.stock.n;
        MERGE INTO a.stock USING range(3, 5) ON id = range.range WHEN NOT MATCHED THEN INSERT (id) VALUES (range);
        MERGE INTO a.stock USING (SELECT 4 AS k) ON id = k WHEN MATCHED AND n IS NULL THEN UPDATE SET n = k;
        MERGE INTO a.stock t USING a.stock VERSION AS OF 0 old ON t.id = old.id + 1 AND old.name = 'pad'
          WHEN MATCHED THEN UPDATE SET name = old.name || '2';
        MERGE INTO a.stock t USING (PIVOT b.news ON op IN ('d') USING sum(n) GROUP BY id) p ON t.id = p.id
          WHEN MATCHED AND p.d = 0 THEN DELETE;
        UPDATE a.stock SET name = news.op FROM b.news JOIN b.stock x USING (id) WHERE a.stock.id = b.news.id;
        USE a;
        DELETE FROM stock USING b.news s, range(2) WHERE s.n < stock.n AND stock.name = 'pad'
        """);
    assertThat(stored("a.stock")).containsExactly("1 u 11", "4 pad2 4");
  }

  @Test
  void keysOfEveryTypeAndNameMatchAndColumnsLeftOutTakeTheirDefaults() {
    run(
        """
        CREATE TABLE a.odd ("a.b" UUID, "it's" BINARY, d DOUBLE, m DECIMAL(20, 2), ok BOOLEAN, tz TIMESTAMPTZ_NS,
          rowid INT DEFAULT 7) TBLPROPERTIES ('format-version' = '3');
        CREATE TEMPORARY VIEW two AS
        SELECT 'f79c3e09-677c-4bbd-a479-3f349cb785e7'::UUID AS u, X'00FF' AS b, unnest(['NaN'::DOUBLE, -0e0]) AS d,
          3 AS m, true AS ok, TIMESTAMP_NS '2024-01-02 03:04:05.000000006' AS tz
        """);
    String merge =
        """
        MERGE INTO a.odd t USING two ON "a.b" = u AND "it's" = b AND t.d = two.d AND t.m = two.m AND t.ok = two.ok
          AND t.tz = two.tz AND EXISTS (FROM b.news WHERE n > t.m AND id < two.m)
        WHEN MATCHED THEN UPDATE SET rowid = t.rowid + 1
        WHEN NOT MATCHED THEN INSERT ("a.b", "it's", d, m, ok, tz) VALUES (u, b, abs(d), m, ok, tz)
        """;
    run(merge + ";" + merge);
    assertThat(query("SELECT d, rowid FROM a.odd ORDER BY d")).containsExactly("0.0 8", "NaN 8");
  }

  @Test
  void aRefusedStatementNamesItsCauseAndChangesNothing() {
    String twice =
        "(SELECT 2 AS id, 'a' AS name, range AS n FROM range(2) UNION ALL SELECT 9, 'b', 1) s";
    String merge = "MERGE INTO a.stock t USING b.news s ON t.id = s.id ";
    long before = head("a.stock");
    Map.ofEntries(
            Map.entry(
                "MERGE INTO a.stock t USING " + twice + " ON t.id = s.id" + UPSERT,
                "The row {id=2} of a.stock matches more than one"),
            Map.entry(
                "MERGE INTO a.stock t USING b.news s ON t.id > s.id WHEN MATCHED THEN DELETE",
                "{id=3} of a.stock matches more"),
            Map.entry(
                "UPDATE a.stock t SET n = s.n FROM " + twice + " WHERE t.id = s.id",
                "{id=2} of a.stock matches more"),
            Map.entry(
                "MERGE INTO a.stock t USING (SELECT 1 AS id) s ON t.id = s.id" + UPSERT,
                "has no column 'name'"),
            Map.entry(
                "MERGE INTO a.stock t USING b.news s ON t.id = s.key" + UPSERT, "no column 'key'"),
            Map.entry("MERGE INTO a.stock t USING b.news s ON t.id = x.id" + UPSERT, "column 47"),
            Map.entry(
                "MERGE INTO a.stock t USING (PIVOT b.news ON op) s ON true" + UPSERT,
                "list its values"),
            Map.entry(merge, "expected WHEN"),
            Map.entry(
                merge + "WHEN MATCHED THEN DELETE WHEN MATCHED AND true THEN DELETE",
                "no row reaches"),
            Map.entry(merge + "WHEN MATCHED THEN INSERT *", "UPDATE or DELETE"),
            Map.entry(merge + "WHEN MATCHED THEN UPDATE SET cost = 1", "no column 'cost'"),
            Map.entry(merge + "WHEN MATCHED THEN UPDATE SET n = n", "mbiguous"),
            Map.entry(merge + "WHEN MATCHED AND true THEN UPDATE SET name = s", "whole row"),
            Map.entry(merge + "WHEN MATCHED AND true THEN UPDATE SET name = t", "whole row"),
            Map.entry(
                merge + "WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (name) VALUES ('x')",
                "'id'"),
            Map.entry(merge + "WHEN NOT MATCHED THEN INSERT VALUES (1)", "[id, name, n]"),
            Map.entry(merge + "WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id)", "\"t\""),
            Map.entry(
                merge + "WHEN NOT MATCHED THEN INSERT (id) VALUES (unnest([8, 9]))",
                "one value from one row"),
            Map.entry(merge + "WHEN NOT MATCHED BY SOURCE THEN UPDATE SET n = s.n", "\"s\""))
        .forEach(
            (sql, cause) ->
                assertThatThrownBy(() -> run(sql), sql)
                    .as(sql)
                    .isInstanceOf(VarveException.class)
                    .hasMessageContaining(cause));
    assertThat(head("a.stock")).isEqualTo(before);

    run("MERGE INTO a.stock t USING " + twice + " ON t.id = s.id WHEN NOT MATCHED THEN INSERT *");
    run("DELETE FROM a.stock t USING " + twice + " WHERE t.id = s.id AND s.name = 'a'");
    assertThat(stored("a.stock")).containsExactly("1 pen 10", "3 pad 30", "9 b 1");
  }

  @Test
  void onABranchAndInsideATransaction() {
    run(
        """
        ALTER TABLE a.stock CREATE BRANCH work;
        BEGIN;
        INSERT INTO a.stock.branch_work VALUES (4, 'new', 0);
        MERGE INTO a.stock.branch_work t USING b.news s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = s.n;
        DELETE FROM b.news s USING a.stock.branch_work t WHERE t.n = s.n AND t.name = 'new';
        """);
    assertThatThrownBy(() -> run("UPDATE a.stock.branch_work SET n = 1 FROM range(2)"))
        .hasMessageContaining("more than one");
    run("COMMIT");
    assertThat(query("FROM a.stock.branch_work ORDER BY id"))
        .containsExactly("1 pen 5", "2 ink 0", "3 pad 30", "4 new 7");
    assertThat(stored("a.stock")).containsExactly("1 pen 10", "2 ink 20", "3 pad 30");
    assertThat(stored("b.news")).hasSize(2);
  }

  @Test
  void anotherWriterConflictsOnlyOverRowsThatTheMergeCouldTouch() {
    String merge =
        "BEGIN; MERGE INTO a.stock t USING (SELECT %d AS id, 'ours' AS name, 0 AS n) s ON t.id = s.id"
            + UPSERT;
    run(merge.formatted(7));
    catalog.table("a.stock").append(List.of(Row.of("id", 8)));
    run("COMMIT");

    run(merge.formatted(9));
    catalog.table("a.stock").append(List.of(Row.of("id", 9)));
    assertThatThrownBy(() -> run("COMMIT")).isInstanceOf(CommitConflictException.class);

    run(merge.formatted(1));
    catalog.table("a.stock").update("id = 1", Map.of("n", 11));
    assertThatThrownBy(() -> run("COMMIT")).isInstanceOf(CommitConflictException.class);

    run(merge.formatted(1) + " WHEN NOT MATCHED BY SOURCE AND id > 50 THEN DELETE");
    catalog.table("a.stock").append(List.of(Row.of("id", 99)));
    assertThatThrownBy(() -> run("COMMIT")).isInstanceOf(CommitConflictException.class);
    assertThat(query("SELECT id FROM a.stock WHERE name = 'ours'")).containsExactly("7");
  }
}
