package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.data.Row;
import io.varve.error.MissingFileException;
import io.varve.internal.storage.Locations;
import io.varve.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Compares each query with the same one over {@code (FROM table OFFSET 0)}, which no projection or
 * filter is pushed through.
 */
class PushdownTest extends SqlFixture {
  private static final Map<String, List<String>> CONSTANTS =
      new TreeMap<>(
          Map.of(
              "i",
                  List.of(
                      "0", "-1", "2", "1.5", "2.0", "'1'", "'1.5'", "1e0", "3000000000", "NULL"),
              "l", List.of("9007199254740993", "9007199254740992e0", "1", "-9223372036854775808"),
              "f", List.of("0.1", "0.1e0", "0", "1", "16777217", "'NaN'", "'0.1'"),
              "d",
                  List.of(
                      "0.1",
                      "0.07",
                      "1e-1",
                      "0",
                      "-0.0",
                      "'NaN'::DOUBLE",
                      "0.30000000000000004",
                      "0.06 + 0.01",
                      "0.1 + 0.2",
                      "0.1e0 + 0.2"),
              "n", List.of("0.05", "0.055", "1", "0.05e0", "1000000", "'0.051'"),
              "s",
                  List.of(
                      "''",
                      "'a'",
                      "'A'",
                      "('a' COLLATE NOCASE)",
                      "'é'",
                      "'\uD83C\uDF0B'",
                      "'\uFFFD'"),
              "day",
                  List.of(
                      "'2020-01-02'",
                      "DATE '2020-01-02'",
                      "TIMESTAMP '2020-01-02 10:00'",
                      "'2020-1-2'",
                      "DATE '2019-12-03' + INTERVAL '1' MONTH",
                      "DATE '2020-01-03' - INTERVAL 1 HOUR",
                      "'2020-01-02 10:00:00'"),
              "ts",
                  List.of(
                      "DATE '2020-01-02'",
                      "'2020-01-02 10:00:00'",
                      "'2020-01-02 10:00:00.0000009'",
                      "'2020-01-02 12:00:00+02'",
                      "TIMESTAMPTZ '2020-01-02 12:00:00+02'"),
              "tz",
                  List.of(
                      "DATE '2020-01-02'",
                      "'2020-01-02 12:00:00+02'",
                      "TIMESTAMP '2020-01-02 10:00:00'",
                      "'2020-01-02T10:00:00Z'",
                      "now() - INTERVAL 1 DAY",
                      "TIMESTAMPTZ '2021-01-02 12:00:00+02' - INTERVAL (1.5) YEAR",
                      "DATE '2020-01-02' + INTERVAL 600 MINUTE"),
              "u",
                  List.of(
                      "'80000000-0000-0000-0000-000000000000'",
                      "UUID '00000000-0000-0000-0000-00000000000A'")));
  private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");

  private final Random random = new Random(11);

  private void fill() {
    run(
        """
        CREATE TABLE a.t (id INT, i INT, l BIGINT, f FLOAT, d DOUBLE, n DECIMAL(4, 2), s STRING, day DATE,
          ts TIMESTAMP, tz TIMESTAMPTZ, u UUID, b BOOLEAN) PARTITIONED BY (day(ts));
        INSERT INTO a.t SELECT range, [0, -1, 1, 2][1 + range % 5],
          [9007199254740992, 9007199254740993, 1][1 + range % 4],
          ['0.1', '-0.0', 'NaN', '1', '16777216', '-inf'][1 + range % 7],
          ['0.1', '-0.0', 'NaN', '0.07', '0.30000000000000004'][1 + range % 6], [0.05, 0.06, 1][1 + range // 2 % 4],
          ['', 'a', 'A', 'ab', 'é', '\uD83C\uDF0B', '\uFFFD', 'a_'][1 + range % 9],
          ['2020-01-02', '2020-01-03'][1 + range % 3],
          ['2020-01-02', '2020-01-02 10:00:00', '2020-01-02 12:00:00', '2020-01-03'][1 + range // 3 % 5],
          ['2020-01-02', '2020-01-02 10:00:00', '2020-01-02 12:00:00'][1 + range // 5 % 4],
          ['80000000-0000-0000-0000-000000000000', '00000000-0000-0000-0000-00000000000a'][1 + range // 7 % 3],
          [true, false][1 + range // 4 % 3]
        FROM range(60)
        """);
  }

  @Test
  void aFilterNeverChangesAResult() {
    fill();
    for (int round = 0; round < 10; round++) {
      String sql =
          IntStream.range(0, 12)
              .mapToObj(
                  n ->
                      "SELECT %d, list(id ORDER BY id) FROM @ t WHERE %s"
                          .formatted(n, condition(n % 3)))
              .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY 1"));
      assertAgrees(sql);
    }
  }

  @Test
  void aDeleteRemovesJustTheRowsThatAQueryFinds() {
    fill();
    for (int round = 0; round < 25; round++) {
      String condition = condition(round % 3);
      List<String> kept =
          query(
              "SELECT id FROM (FROM a.t OFFSET 0) t WHERE ("
                  + condition
                  + ") IS NOT TRUE ORDER BY 1");
      run("BEGIN; DELETE FROM a.t WHERE " + condition);
      assertThat(query("SELECT id FROM a.t ORDER BY 1")).as(condition).isEqualTo(kept);
      run("ROLLBACK");
    }
  }

  @Test
  void theShapeOfAQueryNeverHidesAColumnOrARow() {
    fill();
    List.of(
            "SELECT x.id, y.id FROM @ x LEFT JOIN @ y ON x.id = y.l WHERE y.i IS NULL AND x.i = 1",
            "SELECT x.id, y.id FROM @ x RIGHT JOIN @ y ON x.l = y.id WHERE x.i IS NULL AND y.i = 1",
            "SELECT x.id, y.id FROM @ x FULL JOIN @ y ON x.id = y.id + 1 WHERE x.i IS NULL",
            "SELECT x.id, y.id FROM @ x ASOF JOIN @ y ON x.id > y.id WHERE y.i = 1",
            "SELECT x.id, y.id FROM @ x POSITIONAL JOIN @ y WHERE y.i = 1",
            "SELECT x.id FROM @ x ANTI JOIN @ y ON x.id = y.l WHERE i = 1",
            "SELECT count(*) FROM @ x NATURAL JOIN @ y",
            "SELECT id FROM @ x JOIN (SELECT 1 AS l) USING (l) WHERE l = 1",
            "SELECT id FROM @ x WHERE i = 1 AND EXISTS (FROM @ y WHERE y.id = x.l AND x.s = 'a' AND i = -1)",
            "SELECT EXISTS (SELECT DISTINCT * FROM @ x OFFSET 50), EXISTS (FROM @ x WHERE #2 = 2)",
            "SELECT EXISTS (FROM @ x NATURAL JOIN (SELECT 99 AS l) y)",
            "SELECT i FROM @ x(i, id) WHERE id = 1",
            "SELECT x FROM @ x WHERE id = 1",
            "SELECT to_json(x), x['s'] FROM @ x WHERE id = 1",
            "SELECT s.upper(), x.s.lower() FROM @ x",
            "SELECT #3 FROM @ x WHERE id < 3",
            "SELECT max(COLUMNS('^d')) FROM @ x",
            "SELECT * EXCLUDE (id) FROM @ x WHERE id = 2",
            "SELECT id + 1 AS i FROM @ x WHERE i = 1",
            "SELECT id + 1 AS k FROM @ x WHERE k = 1",
            "SELECT count(*) FROM (SELECT DISTINCT * FROM @ x)",
            "SELECT count(*) FROM (FROM @ x LIMIT 9) WHERE i = 1",
            "SELECT count(*) FROM @ x UNPIVOT (v FOR k IN (i, id)) WHERE l = 1",
            "SELECT id FROM @ x WHERE i = 1 USING SAMPLE reservoir(60 ROWS)")
        .forEach(sql -> assertAgrees(sql));
  }

  @Test
  void noSubqueryOrCommonTableExpressionHidesAColumnOrARow() {
    fill();
    List<String> inners =
        List.of(
            "FROM @ t WHERE l > 1",
            "SELECT id AS i, t.i AS id FROM @ t",
            "SELECT id, i + 1 AS i FROM @ t",
            "SELECT l AS i, * FROM @ t",
            "SELECT *, id AS i FROM @ t",
            "SELECT *, id % 7 AS k FROM @ t",
            "SELECT * REPLACE (id AS i) FROM @ t",
            "SELECT * RENAME (id AS i, i AS id) FROM @ t",
            "SELECT #1 AS i, #2 AS id FROM @ t",
            "SELECT unnest({i: id}) AS z, id, i FROM @ t",
            "SELECT id, i, sum(id) OVER () AS n FROM @ t",
            "SELECT max(id) AS id, i FROM @ t GROUP BY ROLLUP (i)",
            "SELECT DISTINCT ON (b) id, i FROM @ t ORDER BY id",
            "FROM @ t QUALIFY row_number() OVER (ORDER BY id) < 9",
            "FROM @ t ORDER BY id LIMIT 9",
            "FROM @ t WHERE COLUMNS('^[lf]$') >= 1",
            "SELECT t.id, u.i FROM @ t LEFT JOIN @ u ON t.l = u.id",
            "SELECT id, i FROM @ t UNION ALL SELECT i, id FROM @ t");
    List<String> outers =
        List.of(
            "SELECT x.id FROM # x WHERE i = 1 OR x.i IS NULL",
            "SELECT hash(x) FROM # x WHERE i = 1",
            "SELECT y.id FROM # x RIGHT JOIN @ y ON x.id = y.id WHERE x.i IS NULL");
    for (String inner : inners) {
      for (String outer : outers) {
        assertAgrees(outer.replace("#", "(" + inner + ")"));
      }
      assertAgrees("WITH c AS (" + inner + ") FROM c WHERE i = 1");
    }
    List.of(
            "WITH c AS (FROM @ t) SELECT id, (SELECT count(*) FROM c) FROM c WHERE i = 1",
            "WITH c AS (FROM @ t) SELECT id, (SELECT sum(count) FROM histogram_values('c', id)) FROM c WHERE i = 1",
            "WITH c AS (FROM @ t) SELECT c FROM c WHERE id = 1",
            "WITH c AS (FROM @ t) SELECT c FROM 'c' WHERE id = 1",
            "WITH c AS (FROM @ t) SELECT (SELECT hash(c)) FROM c WHERE id = 1",
            "WITH c(i, id) AS (FROM @ t) SELECT i FROM c WHERE id = 1",
            "WITH c AS (FROM @ t) SELECT i FROM c x(i, id) WHERE id = 1",
            "WITH c AS (FROM @ t), e AS (FROM c WHERE i = 1) SELECT x.id FROM e x, e y WHERE y.id = 2",
            "WITH c AS (FROM @ t) FROM (WITH c AS (SELECT id AS i FROM c) FROM c WHERE i = 1)",
            "WITH c AS (FROM @ t) SELECT count(*) FROM c NATURAL JOIN @ y",
            "SELECT unnamed_subquery FROM (FROM @ t) WHERE id = 1",
            "SELECT #3 FROM (FROM (FROM @ t)) WHERE id = 1",
            "SELECT k FROM (SELECT j AS k FROM (SELECT i AS j, id AS k FROM @ t)) WHERE k = 1")
        .forEach(sql -> assertAgrees(sql));
  }

  @Test
  void aStringMayStandForAName() {
    run("CREATE TABLE a.t AS SELECT 1 AS id, 2 AS i");
    for (String alias : List.of("'x'", "$$x$$", "E'x'", "E'\\x78'")) {
      assertThat(query("SELECT x::VARCHAR FROM (FROM a.t) AS " + alias + " WHERE id = 1"))
          .as(alias)
          .containsExactly("{'id': 1, 'i': 2}");
    }
    assertThat(query("SELECT count(*) FROM a.t x JOIN a.t y USING ('i')")).containsExactly("1");
  }

  @Test
  void aSubqueryReadsOnlyTheColumnsThatItsReaderNames() {
    // A query that took this struct would be refused.
    catalog
        .createTable("a.t", Schema.parse("id int, unreadable struct<x int, \"X\" int>"))
        .append(List.of(Row.of("id", 1)));
    assertThat(query("SELECT id FROM (SELECT * FROM a.t)")).containsExactly("1");
    assertThat(
            query("SELECT 7 WHERE EXISTS (SELECT * FROM a.t WHERE id = 1) AND EXISTS (FROM a.t)"))
        .containsExactly("7");
    assertThat(query("WITH c AS (FROM a.t), e AS (SELECT *, id + 1 AS k FROM c) SELECT e.k FROM e"))
        .containsExactly("2");
    assertThatThrownBy(() -> query("FROM (FROM a.t)")).hasMessageContaining("differ only in case");
  }

  @Test
  void aFilterKeepsOtherFilesUnread() throws IOException {
    run(
        """
        CREATE TABLE a.t (id INT, day DATE, s STRING, n DECIMAL(4, 2), d DOUBLE);
        INSERT INTO a.t VALUES (1, '2020-01-01', 'lost', 0.01, 0.01)
        """);
    Files.delete(Locations.path(query("SELECT file_path FROM a.t$files").get(0)));
    run("INSERT INTO a.t VALUES (2, '2020-01-02', 'kept', 0.06, 0.06)");
    for (String condition :
        List.of(
            "id = 2",
            "1 < t.id AND random() < 2",
            "id IN (2, 3) OR s IS NULL",
            "NOT id <= 1",
            "day > '2020-01-01'",
            "day >= DATE '2020-01-02'",
            "s LIKE 'k%'",
            "n BETWEEN 0.05 AND 0.07",
            "d > 0.06 - 0.01",
            "day > DATE '2019-01-01' + INTERVAL '1' YEAR")) {
      assertThat(query("SELECT s FROM a.t WHERE " + condition))
          .as(condition)
          .containsExactly("kept");
    }
    assertThat(
            query(
                "SELECT s FROM a.t JOIN range(5) ON id = range WHERE day = ? AND id = ?",
                LocalDate.of(2020, 1, 2),
                2))
        .containsExactly("kept");
    for (String sql :
        List.of(
            "SELECT s FROM (FROM a.t) WHERE id = 2",
            "WITH c AS (SELECT s FROM a.t WHERE id = 2) FROM c",
            "WITH c AS (SELECT id AS k, lower(s) AS s FROM a.t) SELECT s FROM c WHERE c.k = 2",
            "WITH c AS (FROM a.t), e AS (FROM c) SELECT s FROM e x, (SELECT 1) WHERE x.id = 2")) {
      assertThat(query(sql)).as(sql).containsExactly("kept");
    }
    assertThat(query("SELECT count(*) FROM a.t")).containsExactly("2");
    assertThatThrownBy(() -> query("SELECT s FROM (FROM a.t OFFSET 0) WHERE id = 2"))
        .isInstanceOf(MissingFileException.class);
    run("UPDATE a.t SET s = upper(s) WHERE id = 2; DELETE FROM a.t WHERE id = 1");
    assertThat(query("SELECT s FROM a.t")).containsExactly("KEPT");
  }

  @Test
  void nowHasOneValueInTheFilterAndTheQuery() {
    run(
        "CREATE TABLE a.t AS SELECT range AS id, now() + to_microseconds(range * 50) AS tz FROM range(100000)");
    // Some row is always just past now, and would be lost to a filter with an earlier clock.
    assertThat(
            query(
                "SELECT max(id) = least(99999, (epoch_us(now()) - epoch_us(min(tz))) // 50) FROM a.t WHERE tz <= now()"))
        .containsExactly("true");
  }

  @Test
  void aParameterFinerThanItsColumnIsNotRounded() {
    fill();
    LocalDateTime justAfter = LocalDateTime.parse("2020-01-02T00:00:00.000000001");
    assertThat(query("SELECT id FROM a.t WHERE ts < ? ORDER BY 1", justAfter))
        .isEqualTo(query("SELECT id FROM (FROM a.t OFFSET 0) WHERE ts < ? ORDER BY 1", justAfter));
  }

  private void assertAgrees(String sql) {
    List<String> expected = query(sql.replace("@", "(FROM a.t OFFSET 0)"));
    for (String source : List.of("a.t", "(FROM a.t)")) {
      assertThat(query(sql.replace("@", source)))
          .as("%s over %s", sql, source)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private String condition(int depth) {
    if (depth > 0) {
      return pick(List.of("", "NOT "))
          + "("
          + condition(depth - 1)
          + pick(List.of(" AND ", " OR "))
          + condition(depth - 1)
          + ")";
    }
    String column = pick(List.copyOf(CONSTANTS.keySet()));
    String one = pick(CONSTANTS.get(column));
    String other = pick(CONSTANTS.get(column));
    String not = pick(List.of("", " NOT"));
    return switch (random.nextInt(8)) {
      case 0 -> column + not + " IN (" + one + ", " + other + ")";
      case 1 -> column + not + " BETWEEN " + one + " AND " + other;
      case 2 ->
          pick(
              List.of(
                  column + " IS" + not + " NULL",
                  "b",
                  "b = false",
                  "s LIKE 'a%'",
                  "s LIKE 'a_%'",
                  "s LIKE '%'"));
      case 3 -> one + " " + pick(OPERATORS) + " t." + column;
      default -> column + " " + pick(OPERATORS) + " " + one;
    };
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
