package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.NotFoundException;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** USE, and the shorter spellings of names. */
class BareNamesTest extends SqlFixture {
  @BeforeEach
  void createTables() {
    run("CREATE TABLE s.t AS SELECT 1 id; INSERT INTO s.t VALUES (2)");
  }

  @Test
  void everyStatementTakesABareName() {
    assertThat(session.namespace()).isEmpty();
    run(
        """
        USE ice.s;
        CREATE TABLE u (id INT);
        INSERT INTO u FROM t;
        UPDATE u SET id = u.id + 10 WHERE id IN (SELECT max(id) FROM t);
        ALTER TABLE u CREATE BRANCH b;
        DELETE FROM u.branch_b WHERE id = 1;
        ALTER TABLE u RENAME TO w;
        """);
    assertThat(session.namespace()).contains("s");
    assertThat(stored("s.w")).containsExactly("1", "12");
    assertThat(query("FROM w.branch_b")).containsExactly("12");
    assertThat(query("SELECT t.id FROM t JOIN w x ON x.id = t.id")).containsExactly("1");
    assertThat(query("FROM t VERSION AS OF 0")).containsExactly("1");
    assertThat(query("FROM t FOR SYSTEM_VERSION AS OF 0 AS old")).containsExactly("1");
    assertThat(query("FROM t FOR SYSTEM_TIME AS OF ?", Instant.now())).hasSize(2);
    for (String name : new String[] {"t.snapshots", "s.t.snapshots", "\"t$snapshots\""}) {
      assertThat(query("SELECT count(*) FROM " + name)).as(name).containsExactly("2");
    }
    assertThat(query("SELECT h.version FROM (DESCRIBE HISTORY t) h WHERE version > 0"))
        .containsExactly("1");
    assertThat(query("FROM (SHOW NAMESPACES), (SHOW NAMESPACES)")).containsExactly("s s");
    run("DROP TABLE w");
    assertThat(catalog.tables()).containsExactly("s.t");
  }

  @Test
  void aCommonTableExpressionWinsWhereItIsInScope() {
    run("USE s");
    assertThat(query("WITH T AS (SELECT 7) FROM t")).containsExactly("7");
    assertThat(query("WITH t AS (SELECT sum(id) FROM t) FROM t")).containsExactly("3");
    assertThat(query("WITH a(n) AS (SELECT max(id) FROM t), t AS MATERIALIZED (FROM a) FROM t"))
        .containsExactly("2");
    assertThat(query("SELECT (WITH t AS (SELECT 7) FROM t), count(*) FROM t"))
        .containsExactly("7 2");
    assertThat(
            query(
                "WITH RECURSIVE t(n) AS (SELECT 5 UNION ALL SELECT n + 1 FROM t WHERE n < 6)"
                    + " FROM t ORDER BY n"))
        .containsExactly("5", "6");
    assertThat(query("SELECT count(*) FROM range(2) WITH ORDINALITY AS r(a, b), t"))
        .containsExactly("4");
  }

  @Test
  void aNameThatMeansNothingSaysWhatToDo() {
    for (String sql :
        new String[] {
          "FROM t", "FROM t VERSION AS OF 5", "DELETE FROM t", "CREATE TABLE u (id INT)"
        }) {
      assertThatThrownBy(() -> run(sql), sql).hasMessageContainingAll("namespace.table", "USE");
    }
    assertThatThrownBy(() -> run("USE nope")).isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> run("FROM s.t.snapshot")).hasMessageContaining("snapshots");
    assertThatThrownBy(() -> run("WITH c AS (SELECT 1) FROM c VERSION AS OF 1"))
        .hasMessageContaining("has no history");
  }
}
