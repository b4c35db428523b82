package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Runs random changes on Varve's tables and on plain DuckDB's own. The seed picks the write mode,
 * the format version and the partitioning, so that twelve in a row have each combination.
 */
class DifferentialTest extends SqlFixture {
  private static final List<String> PARTITIONS =
      List.of("", "PARTITIONED BY (city)", "PARTITIONED BY (bucket(3, id), month(day))");

  @Test
  void randomChangesAgreeWithDuckDb() throws SQLException {
    compare(0, 4);
  }

  @Test
  @Tag("long")
  void manyMoreAgree() throws SQLException {
    compare(4, 4 + Integer.getInteger("seeds", 20));
  }

  private void compare(int from, int to) throws SQLException {
    int changed = 0;
    for (int seed = from; seed < to; seed++) {
      try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
          Statement duck = connection.createStatement()) {
        changed += compare(seed, duck);
      }
      run("DROP TABLE a.t; DROP TABLE a.s");
    }
    assertThat(changed).as("statements that changed rows").isGreaterThan(3 * (to - from));
  }

  private int compare(int seed, Statement duck) throws SQLException {
    String mode = seed % 2 == 0 ? "copy-on-write" : "merge-on-read";
    run(
        """
        CREATE TABLE a.s %1$s;
        CREATE TABLE a.t %1$s %2$s TBLPROPERTIES ('format-version' = '%3$d',
          'write.merge.mode' = '%4$s', 'write.update.mode' = '%4$s', 'write.delete.mode' = '%4$s')
        """
            .formatted(RandomChanges.COLUMNS, PARTITIONS.get(seed % 3), 2 + seed / 2 % 2, mode));
    duck.execute(
        "CREATE SCHEMA a; CREATE TABLE a.s %1$s; CREATE TABLE a.t %1$s"
            .formatted(RandomChanges.COLUMNS));
    RandomChanges changes = new RandomChanges(new Random(seed));
    int changed = 0;
    for (int step = 0; step < 12; step++) {
      if (step % 4 == 0) {
        String load =
            "DELETE FROM a.s; INSERT INTO a.s "
                + changes.rows(12)
                + "; INSERT INTO a.t "
                + changes.rows(20);
        run(load);
        duck.execute(load);
      }
      RandomChanges.Change change = changes.next();
      String where = "seed " + seed + ", step " + step + ": " + change.sql();
      if (rows(duck, change.ambiguous()).isEmpty()) {
        assertThatCode(() -> duck.execute(change.sql())).as(where).doesNotThrowAnyException();
        changed += session.execute(change.sql()).commits().get(0).changed() ? 1 : 0;
      } else {
        // DuckDB takes any one of the matches.
        assertThatThrownBy(() -> run(change.sql()), where)
            .hasMessageContaining("more than one source row");
      }
      assertThat(stored("a.t")).as(where).isEqualTo(rows(duck, "FROM a.t"));
    }
    return changed;
  }

  private static List<String> rows(Statement duck, String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = duck.executeQuery(query)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(String.valueOf(result.getObject(i)));
        }
        rows.add(row.toString());
      }
    }
    return rows.stream().sorted().toList();
  }
}
