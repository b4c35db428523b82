package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.InvalidInputException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a write says when DuckDB's cast would lose part of a value. */
class ConversionTest extends SqlFixture {
  private static final String MERGE = "MERGE INTO a.t t USING (SELECT %2$s AS v) s ON ";
  private static final List<String> WRITES =
      List.of(
          "INSERT INTO a.t (%s) VALUES (NULL), (%s)",
          "INSERT INTO a.t BY NAME SELECT %2$s AS %1$s",
          "UPDATE a.t SET %s = %s",
          MERGE + "false WHEN NOT MATCHED THEN INSERT (%1$s) VALUES (v)");

  private int turn;

  @BeforeEach
  void table() {
    run(
        """
        CREATE TABLE a.t (l BIGINT, n DECIMAL(9, 2), f FLOAT, d DOUBLE, day DATE, clock TIME, ts TIMESTAMP,
          tz TIMESTAMPTZ, ns TIMESTAMP_NS, tzns TIMESTAMPTZ_NS, days ARRAY<DATE>,
          p STRUCT<a INT, day DATE, s STRING>, m MAP<STRING, ARRAY<INT>>) TBLPROPERTIES ('format-version' = '3');
        INSERT INTO a.t (l) VALUES (1)
        """);
  }

  @Test
  void everyWayOfWritingRefusesTextThatWouldBeMisread() {
    for (String write : WRITES) {
      assertRefused(write.formatted("day", "'01/02/24'"), "day", "01/02/24");
      assertRefused(write.formatted("day", "'01/02/' || 24"), "day", "01/02/24");
      assertRefused(write.formatted("l", "?"), "l", "10.75", "10.75");
      assertRefused(
          write.formatted("days", "?"), "days.element", "1/2/3", List.of("2024-01-02", "1/2/3"));
      assertRefused(write.formatted("p", "{day: '1/2/3'}"), "p.day", "1/2/3");
    }
    assertRefused("INSERT INTO a.t (day) VALUES (DATE '01/02/24')", "day", "01/02/24");
    assertRefused(
        "UPDATE a.t SET ts = TIMESTAMP '2024-01-31 23:30:00-05'", "ts", "2024-01-31 23:30:00-05");
    assertRefused(
        "INSERT INTO a.t (day) SELECT if(range = 9000, '24-1-2', '2024-01-02') FROM range(9001)",
        "day",
        "24-1-2");
    assertThat(stored("a.t")).hasSize(1);
  }

  @Test
  void textThatAnExpressionChoosesIsCheckedToo() {
    for (String value :
        List.of(
            "coalesce(day, %s)",
            "CASE WHEN l = 1 THEN %s ELSE day END",
            "CASE l WHEN 0 THEN day ELSE (ifnull(day, %s)) END",
            "if(l IN (1, 2), %s, day)")) {
      String update = "UPDATE a.t SET day = " + value;
      assertRefused(update.formatted("'01/02/24'"), "day", "01/02/24");
      assertRefused(update.formatted("?"), "day", "01/02/24", "01/02/24");
    }
    assertRefused("INSERT INTO a.t (l) VALUES (coalesce('10.75', 1))", "l", "10.75");
    run(
        """
        UPDATE a.t SET day = CASE '1/2/3' WHEN '1/2/3' THEN '2024-01-02' ELSE day END,
          l = coalesce('1.5', 0.0) * 2, n = CASE WHEN l = 0 THEN 'n/a' ELSE '7' END,
          ts = coalesce(ts, strptime('01/02/24', '%d/%m/%y'))""");
    assertThat(query("SELECT day, l, n, ts FROM a.t"))
        .containsExactly("2024-01-02 3 7.00 2024-02-01T00:00");
  }

  @Test
  void aNumberForABooleanOrATimestampForATimeWarnsOfWhatIsLost() {
    run("ALTER TABLE a.t ADD COLUMN b BOOLEAN");
    for (String write : WRITES) {
      assertWarns(write.formatted("b", "7"), "b", "7");
      assertWarns(
          write.formatted("clock", "TIMESTAMP '2024-01-02 03:04'"), "clock", "2024-01-02T03:04");
    }
    assertThat(run("INSERT INTO a.t (b) VALUES (0), (1), (true), ('false'), (1 > 2)")).hasSize(1);
  }

  @Test
  void textMustBeWhollyAValueOfTheType() {
    refuses("day", "2024-01-31 10:00", "2024-01-31x", "2024-01-31 00:00:00-05:00");
    refuses("clock", "11:30:00 pm", "11:30:00+02", "2024-01-31 11:30:00");
    refuses("ts", "2024-01-31 23:30:00-05:00", "01/02/24 10:00:00");
    refuses("ns", "2024-01-31 23:30:00-05:00");
    refuses("tz", "01/02/24 10:00:00+00");
    refuses("l", "1e-1", "1_0.5", " - ", "+ ", "1e ");
    refuses("n", "1.005", "- ", "0e- ");
    refuses("d", "+-1", "+-.1", "+-1.");
    refuses("f", "1e40");
    refuses("d", "1e400", "1e-400");
    assertRefused(next("p", "'{a: 1.5}'"), "p.a", "1.5");
    assertRefused(next("p", "row(1, '1/2/3', 'x')"), "p.day", "1/2/3");
    assertRefused(next("p", "'{\"a\": 1, \"s\": 2, \"day\": \"1/2/3\"}'::JSON"), "p.day", "1/2/3");
    assertRefused(next("m", "MAP {'k': ['1', '2.5']}"), "m.value.element", "2.5");
    assertRefused(next("m", "{k: ['2.5']}"), "m.value.element", "2.5");
  }

  @Test
  void otherSpellingsThatLoseNothingAreTaken() {
    String row =
        """
        ' 1_000.0 ', '1.500', '0.1', 'NaN', '2024/1/2 00:00:00', '9:05', '2024-01-31T23:30:00Z',
        '2024-01-31 23:30:00 America/Lima', '2024-01-31', '2024-01-31 23:30:00.000000001-05:00',
        ['"2024-01-02"'::JSON], {s: 1.5, a: 2.0}, NULL""";
    for (String write :
        List.of(
            "INSERT OVERWRITE a.t VALUES (" + row + ")", "INSERT OVERWRITE a.t SELECT " + row)) {
      assertThat(run(write)).hasSize(1);
      assertThat(stored("a.t"))
          .containsExactly(
              "1000 1.50 0.1 NaN 2024-01-02 09:05 2024-01-31T23:30 2024-02-01T04:30:00Z 2024-01-31T00:00"
                  + " 2024-02-01T04:30:00.000000001Z [2024-01-02] {a=2, day=null, s=1.5} null");
    }
    assertThat(
            run("UPDATE a.t SET l = 10.75::BIGINT, n = 0.1e0, f = 0.3e0, d = 7, day = now()::DATE"))
        .hasSize(1);
  }

  @Test
  void numbersInOtherBasesAndWordsAreTaken() {
    run(
        """
        INSERT OVERWRITE a.t (l, d) SELECT * FROM (VALUES ('0x1F', '-Infinity'), ('0b11', 'nan'));
        INSERT INTO a.t (l, d) SELECT 'null'::JSON, 'inf'
        """);
    assertThat(query("SELECT l, d FROM a.t ORDER BY l"))
        .containsExactly("3 NaN", "31 -Infinity", "null Infinity");
  }

  @Test
  void roundingIsDoneWithAWarning() {
    for (String write : WRITES) {
      assertWarns(write.formatted("l", "10.75"), "l", "10.75");
      assertWarns(write.formatted("n", "?"), "n", "1.005", new BigDecimal("1.005"));
      assertWarns(write.formatted("p", "{a: 5 / 2}"), "p.a", "2.5");
    }
    assertThat(query("SELECT DISTINCT l FROM a.t WHERE l IS NOT NULL")).containsExactly("11");
    assertWarns(next("d", "9007199254740993"), "d", "9007199254740993");
    assertWarns(next("f", "16777217"), "f", "16777217");
    assertWarns(next("day", "?"), "day", "2024-01-02T03:04", LocalDateTime.of(2024, 1, 2, 3, 4));
    assertWarns(next("clock", "'10:00:00.0000001'"), "clock", "'10:00:00.0000001'");
    assertWarns("INSERT INTO a.t (l) VALUES (1), (1.5), (2.5), (7 / 2)", "l", "1.5");
    run("BEGIN");
    assertWarns("INSERT INTO a.t (l) SELECT range / 2 FROM range(9000)", "l", "0.5");
  }

  private void refuses(String column, String... texts) {
    for (String text : texts) {
      assertRefused(next(column, "'" + text + "'"), column, text);
    }
  }

  /** The ways of writing take turns. */
  private String next(String column, String value) {
    return WRITES.get(turn++ % WRITES.size()).formatted(column, value);
  }

  private void assertRefused(String sql, String column, String value, Object... parameters) {
    assertThatThrownBy(() -> session.execute(sql, parameters), sql)
        .as(sql)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("Column '" + column + "' of a.t", "'" + value + "' is not wholly");
  }

  private void assertWarns(String sql, String column, String value, Object... parameters) {
    assertThat(session.execute(sql, parameters).messages())
        .as(sql)
        .filteredOn(line -> line.startsWith("warning: "))
        .singleElement()
        .asString()
        .contains("Column '" + column + "' of a.t rounded " + value + ",");
  }
}
