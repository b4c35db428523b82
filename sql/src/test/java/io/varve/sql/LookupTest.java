package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.sql.internal.duck.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lists, extremes and first rows. A file that must stay unread is deleted. */
class LookupTest extends RouteFixture {
  private static final String ROWS =
      """
      INSERT INTO a.t SELECT range, if(range %% 500 = 0, NULL, range // 3), range / 100,
        if(range = 2500, 'NaN'::DOUBLE, range), 'a long common start ' || (100000 + range),
        chr((200 + range)::INT), DATE '2020-01-01' + range::INT, to_timestamp(range), hash(range) %% 1000
      FROM range(%d, %d)""";

  /** Fills three files in the order of most columns, and gives them. */
  private List<Path> fill() {
    run(
        """
        CREATE TABLE a.t (id BIGINT, i INT, n DECIMAL(9, 2), d DOUBLE, long STRING, s STRING, day DATE,
          tz TIMESTAMPTZ, r INT) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')""");
    Path[] files = new Path[3];
    for (int i = 0; i < files.length; i++) {
      run(ROWS.formatted(i * 2000, i * 2000 + 2000));
      List<Path> earlier = Arrays.asList(files);
      files[i] = files("a.t").stream().filter(f -> !earlier.contains(f)).findAny().orElseThrow();
    }
    return List.of(files);
  }

  @Test
  void aListSkipsFiles() throws IOException {
    Files.delete(fill().get(1));
    for (String condition : List.of("id IN ?", "id = ANY(?)", "list_contains(?, t.id)")) {
      assertThat(query("SELECT id FROM a.t WHERE " + condition + " ORDER BY 1", List.of(5, 5000L)))
          .containsExactly("5", "5000");
    }
    assertThat(query("SELECT id FROM a.t WHERE s IN ?", List.of("\u00c9", "x")))
        .containsExactly("1");
    assertThat(query("SELECT id FROM a.t WHERE day IN ?", List.of(LocalDate.of(2020, 1, 3))))
        .containsExactly("2");
    assertThat(query("SELECT id FROM a.t WHERE id IN ?", List.of())).isEmpty();
    session.execute("DELETE FROM a.t WHERE id IN ?", List.of(0, 1));
    assertThat(query("SELECT id FROM a.t WHERE id < 3")).containsExactly("2");
  }

  @Test
  void aListNeverChangesAResult() {
    fill();
    List<List<?>> lists =
        List.of(
            List.of(1, 2), List.of(), Arrays.asList(1, null), List.of(1.5, 2), List.of(Double.NaN));
    for (String condition :
        List.of(
            "i IN ?",
            "i NOT IN ?",
            "NOT i = ANY(?)",
            "i <> ALL(?)",
            "i > ANY(?)",
            "d IN ?",
            "d NOT IN ?")) {
      for (List<?> list : lists) {
        String sql = "SELECT count(*), sum(id) FROM @ WHERE " + condition;
        assertThat(query(sql.replace("@", "a.t"), list))
            .as("%s with %s", condition, list)
            .isEqualTo(query(sql.replace("@", "(FROM a.t OFFSET 0)"), list));
      }
    }
  }

  @Test
  void exactBoundsNeedNoFile() throws IOException {
    for (Path file : fill()) {
      Files.delete(file);
    }
    assertThat(query("SELECT min(id), max(i), max(n), min(day), max(tz), count(*) FROM a.t"))
        .containsExactly("0 1999 59.99 2020-01-01 1970-01-01T01:39:59Z 6000");
    assertThat(query("SELECT coalesce(max(t.id), 0) + 1 FROM a.t")).containsExactly("6000");
  }

  @Test
  void theEndsSkipTheFilesBetween() throws IOException {
    Path middle = fill().get(1);
    run("DELETE FROM a.t WHERE id IN (0, 5999)");
    Files.delete(middle);
    assertThat(query("SELECT min(id), max(id), count(*) FROM a.t")).containsExactly("1 5998 5998");
    assertThat(query("SELECT id FROM a.t ORDER BY id DESC LIMIT ? OFFSET 1", 2))
        .containsExactly("5997", "5996");
    assertThat(query("SELECT id FROM a.t WHERE r >= 0 ORDER BY tz, r LIMIT 2"))
        .containsExactly("1", "2");
    assertThat(query("SELECT id FROM a.t WHERE id = 1 AND id < (SELECT max(id) FROM a.t)"))
        .containsExactly("1");
    assertThat(query("SELECT count(*) FROM a.t WHERE id > 1000")).containsExactly("4998");
  }

  @Test
  void fewRowsGiveWhatAllDo() {
    fill();
    for (String change : List.of("SELECT 1", "DELETE FROM a.t WHERE id > 5900 OR id < 3")) {
      run(change);
      for (String column : List.of("i", "n", "d", "long", "s", "day", "r")) {
        assertFewAgree(
            """
            SELECT (SELECT [min(@), max(@)]::VARCHAR FROM a.t), (SELECT max(@) || count(*) FROM a.t),
              (SELECT min(@) FROM a.t WHERE r > 500), (SELECT max(@) || count(*) FROM a.t WHERE r < 9),
              array(SELECT id FROM a.t ORDER BY @ DESC, id LIMIT 4),
              array(SELECT id FROM a.t ORDER BY @ NULLS FIRST, id DESC LIMIT 15),
              array(SELECT id FROM a.t WHERE id < 5000 ORDER BY @ DESC NULLS FIRST, id LIMIT 2 OFFSET 9)
            """
                .replace("@", column));
      }
    }
  }

  @Test
  void otherShapesGetAllRows() {
    fill();
    List.of(
            "SELECT -id AS id FROM a.t ORDER BY id LIMIT 2",
            "SELECT r AS id, id AS k FROM a.t ORDER BY id, k LIMIT 2",
            "SELECT * REPLACE (-id AS id) FROM a.t ORDER BY id LIMIT 2",
            "SELECT DISTINCT i FROM a.t ORDER BY i LIMIT 30",
            "SELECT id, count(*) OVER () FROM a.t ORDER BY id LIMIT 2",
            "SELECT id, unnest(if(id < 99, [], [1])) FROM a.t ORDER BY id LIMIT 2",
            "SELECT id FROM a.t WHERE id % 1000 = 9 ORDER BY id LIMIT 3",
            "SELECT id FROM a.t ORDER BY id LIMIT 1%",
            "SELECT i, count(*) FROM a.t GROUP BY i ORDER BY i LIMIT 20",
            "SELECT id FROM a.t, range(99, 200) WHERE id = range ORDER BY id LIMIT 2",
            "SELECT max(id) FILTER (r = 7) FROM a.t",
            "SELECT max(id, 30), min(id) FROM a.t",
            "SELECT max(id), count(i), sum(id) FROM a.t",
            "SELECT max(-id), max(id % 77) FROM a.t",
            "SELECT max(id) FROM a.t HAVING count(*) > 100",
            "SELECT max(id), count(*) FROM a.t WHERE id < 0")
        .forEach(this::assertFewAgree);
  }

  private void assertFewAgree(String sql) {
    assertThat(by(Route.FASTER, sql)).as(sql).isEqualTo(by(Route.SCAN, sql));
  }

  /** The short cuts list such functions by name, so a new DuckDB's must be added. */
  @Test
  void noOtherMacroMakesRowsOrReadsATable() {
    assertThat(
            query(
                """
                SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type = 'macro'
                  AND regexp_matches(macro_definition, 'unnest|unlist|from |stats|serialize', 'i')"""))
        .containsExactlyInAnyOrder(
            "generate_subscripts",
            "regexp_split_to_table",
            // These read only DuckDB's catalog.
            "format_type",
            "get_block_size",
            "pg_get_constraintdef",
            "pg_get_viewdef");
  }
}
