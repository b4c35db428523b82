package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Table;
import io.varve.data.Row;
import io.varve.history.At;
import io.varve.schema.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** History as rows in a query. */
class TableChangesTest extends SqlFixture {
  private static final String CHANGES = "SELECT _version, _change, id, s FROM table_changes";
  private Table table;

  @BeforeEach
  void fourVersions() {
    table = catalog.createTable("a.t", Schema.parse("id int not null, s string"));
    table.append(List.of(Row.of("id", 1, "s", "a"), Row.of("id", 2, "s", "b")));
    table.update("id = 1", Map.of("s", "A"));
    table.delete("id = 2");
    table.append(List.of(Row.of("id", 3, "s", "c")));
  }

  @Test
  void bothVersionsAreIncludedAndTheKeyPairsUpdates() {
    assertThat(query(CHANGES + "('a.t', 0, 1) ORDER BY ALL"))
        .containsExactly("0 insert 1 a", "0 insert 2 b", "1 delete 1 a", "1 insert 1 A");
    run("USE a; ALTER TABLE t ADD PRIMARY KEY (id)");
    assertThat(query(CHANGES + "('t', ?, ?)", 1, 2))
        .containsExactly("1 update_before 1 a", "1 update_after 1 A", "2 delete 2 b");
    assertThat(query(CHANGES + "('t', 1) WHERE s = 'A'")).containsExactly("1 update_after 1 A");
    assertThat(query("SELECT count(*) FROM table_changes('t', 1)")).containsExactly("4");

    Instant third = table.snapshots().get(2).committedAt();
    assertThat(query("FROM table_changes('t', ?, ?)", third, third.toString()))
        .containsExactly("2 b delete 2 " + third);
    table.createTag("seen", At.version(2));
    assertThat(query(CHANGES + "('t', 'seen')")).containsExactly("3 insert 3 c");
    assertThatThrownBy(() -> query(CHANGES + "('t', 2, 1)")).hasMessageContaining("after the last");
    assertThatThrownBy(() -> query(CHANGES + "('t', 1, 9)")).hasMessageContaining("version 9");
  }

  @Test
  void aTimeThatNoCommitPrecedesGivesThemAllUnlessSomeExpired() {
    List<String> all = query(CHANGES + "('a.t', 0) ORDER BY ALL");
    assertThat(all).hasSize(6);
    String since = CHANGES + "('a.t', ?) ORDER BY ALL";
    assertThat(query(since, "2020-01-01")).isEqualTo(all);
    assertThat(query(since, table.snapshots().get(0).committedAt())).isEqualTo(all);

    run("CREATE TABLE a.fresh (id INT)");
    assertThat(query("FROM table_changes('a.fresh', '2020-01-01')")).isEmpty();
    table.createTag("first", At.version(0));
    run("ALTER TABLE a.t EXECUTE expire_snapshots('0s', force => true)");
    for (Object first : List.of("2020-01-01", 0)) {
      assertThatThrownBy(() -> query(since, first)).hasMessageContaining("Start at version 3");
    }
    assertThat(query(since, 3)).containsExactly("3 insert 3 c");
    table.dropTag("first");
    run("ALTER TABLE a.t EXECUTE expire_snapshots('0s', force => true)");
    assertThatThrownBy(() -> query(since, "2020-01-01")).hasMessageContaining("a.t");
  }

  @Test
  void showBeforeAQueryIsDuckDbsAndBeforeADotIsANamespace() {
    assertThat(query("SELECT column_name FROM (SHOW SELECT 1 AS a)")).containsExactly("a");
    assertThat(query("WITH c AS (SELECT 1 AS a) SELECT column_name FROM (SHOW FROM c)"))
        .containsExactly("a");
    run("CREATE TABLE show.u AS SELECT 3 AS id");
    assertThat(query("SELECT s FROM (show.u JOIN a.t USING (id))")).containsExactly("c");
  }

  @Test
  void changesJoinWithThemselvesAndWithTheHistory() {
    assertThat(
            query(
                """
                SELECT h.operation, old.s, new.s
                FROM table_changes('a.t', 1) old
                JOIN table_changes('a.t', 1) new USING (id, _version)
                JOIN (DESCRIBE HISTORY a.t) h ON h.version = _version
                WHERE old._change = 'delete' AND new._change = 'insert'
                """))
        .containsExactly("update a A");
    assertThat(query("SELECT name FROM (SHOW BRANCHES a.t)")).containsExactly("main");
    assertThat(query("SELECT name FROM (SHOW COLUMNS FROM a.t) WHERE nullable"))
        .containsExactly("s");
  }

  @Test
  void manyNestedRowsAndAColumnOfTheSameNameComeThrough() {
    run("CREATE TABLE a.u AS SELECT 'own' AS _change, {'l': [i]} AS n FROM range(20000) r(i)");
    assertThat(
            query(
                "SELECT _change, __change, sum(n.l[1]) FROM table_changes('a.u', 0) GROUP BY ALL"))
        .containsExactly("own insert " + 19_999L * 20_000 / 2);
  }
}
