package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.data.Row;
import io.varve.error.CommitConflictException;
import io.varve.error.VarveException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** INSERT by name and over part of a table, and TRUNCATE. */
class OverwriteTest extends SqlFixture {
  @BeforeEach
  void table() {
    run(
        """
        CREATE TABLE a.t (city STRING, n INT, day DATE) PARTITIONED BY (city, month(day));
        INSERT INTO a.t VALUES ('Lima', 1, '2024-01-05'), ('Lima', 2, '2024-02-05'), ('Cali', 3, '2024-01-05'), (NULL, 4, NULL)
        """);
  }

  @Test
  void partitionsWithValuesAreReplacedEvenByNoRows() {
    session.execute("INSERT OVERWRITE a.t PARTITION (city = ?) VALUES (5, '2024-03-01')", "Lima");
    run("INSERT OVERWRITE TABLE a.t PARTITION (CITY = NULL) (n) SELECT 6 WHERE false");
    run("INSERT INTO a.t PARTITION (city = 'Cali') BY NAME SELECT 7 AS N");
    assertThat(stored("a.t"))
        .containsExactly("Cali 3 2024-01-05", "Cali 7 null", "Lima 5 2024-03-01");
  }

  @Test
  void partitionsWithoutValuesAreThoseOfTheNewRows() {
    run(
        "INSERT OVERWRITE a.t PARTITION (city, day) VALUES ('Cali', 5, '2024-01-31'), ('Quito', 6, NULL)");
    run("INSERT OVERWRITE a.t PARTITION (city = 'Lima', day) SELECT 7, '2024-02-01'");
    assertThat(run("INSERT OVERWRITE a.t PARTITION (city, day) FROM a.t LIMIT 0"))
        .containsExactly("no rows changed");
    assertThat(stored("a.t"))
        .containsExactly(
            "Cali 5 2024-01-31",
            "Lima 1 2024-01-05",
            "Lima 7 2024-02-01",
            "Quito 6 null",
            "null 4 null");
  }

  @Test
  void replaceWhereTakesAnyColumnAndConflictsOverItsRowsAlone() {
    String replace =
        "INSERT INTO a.t BY NAME REPLACE WHERE day < ? AND n IN (1, 2, 9) SELECT 9 AS n, DATE '2023-01-01' AS day";
    run("BEGIN");
    session.execute(replace, LocalDate.of(2024, 2, 1));
    catalog.table("a.t").append(List.of(Row.of("n", 1, "day", LocalDate.of(2020, 1, 1))));
    assertThatThrownBy(() -> run("COMMIT")).isInstanceOf(CommitConflictException.class);
    run("BEGIN");
    session.execute(replace, LocalDate.of(2024, 2, 1));
    catalog.table("a.t").append(List.of(Row.of("n", 8)));
    run("COMMIT");
    assertThat(query("SELECT n FROM a.t ORDER BY 1")).containsExactly("2", "3", "4", "8", "9");
  }

  @Test
  void truncateKeepsTheHistoryAndOtherBranches() {
    run(
        "ALTER TABLE a.t CREATE BRANCH b; TRUNCATE a.t.branch_b; BEGIN; TRUNCATE TABLE a.t; ROLLBACK");
    assertThat(query("SELECT (SELECT count(*) FROM a.t.branch_b), count(*) FROM a.t"))
        .containsExactly("0 4");
    assertThat(run("TRUNCATE TABLE a.t")).singleElement().asString().endsWith("4 rows deleted");
    assertThat(query("SELECT count(*) FROM a.t VERSION AS OF 0")).containsExactly("4");
  }

  @Test
  void aRefusedStatementNamesItsCauseAndChangesNothing() {
    long before = head("a.t");
    Map.of(
            "INSERT OVERWRITE a.t PARTITION (n) FROM a.t", "partitioned by city, month(day)",
            "INSERT OVERWRITE a.t PARTITION (day = '2024-01-01') SELECT 'x', 1",
                "cannot give a value for 'day'",
            "INSERT OVERWRITE a.t PARTITION (city = 'Lima') FROM a.t", "[n, day], but has 3",
            "INSERT OVERWRITE a.t PARTITION (city = 'Lima') BY NAME FROM a.t",
                "its value from PARTITION",
            "INSERT INTO a.t REPLACE WHERE city = 'Lima' VALUES ('Cali', 1, NULL)", "match",
            "INSERT INTO a.t REPLACE WHERE n % 2 = 0 FROM a.t", "DELETE and INSERT",
            "INSERT INTO a.t BY NAME SELECT 1 AS m", "no column 'm'",
            "INSERT INTO a.t BY NAME VALUES (1)", "BY NAME needs a query",
            "TRUNCATE a.t PARTITION (city = 'Lima')", "Use DELETE FROM",
            "BEGIN; CREATE TABLE a.u (n INT); INSERT OVERWRITE a.u PARTITION (n) VALUES (1)",
                "not partitioned")
        .forEach(
            (sql, cause) ->
                assertThatThrownBy(() -> run(sql), sql)
                    .as(sql)
                    .isInstanceOf(VarveException.class)
                    .hasMessageContaining(cause));
    run("COMMIT");
    assertThat(head("a.t")).isEqualTo(before);
  }
}
