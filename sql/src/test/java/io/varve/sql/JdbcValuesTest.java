package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Scan;
import io.varve.data.Row;
import io.varve.internal.value.JavaValues;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Getters and setters. */
class JdbcValuesTest extends JdbcFixture {
  private static final Instant NOON_UTC = Instant.parse("2026-07-01T12:00:00.123456Z");

  @Test
  void everyTypeComesBackAsItWent() throws SQLException {
    update(
        """
        CREATE TABLE v.every (b boolean, i int, l long, f float, d double, m decimal(30, 4), day date,
          t time, ts timestamp, tz timestamptz, s string, u uuid, bytes binary,
          a list<date>, kv map<string, int>, r struct<x: int, y: list<string>>)""");
    Object[] values = {
      true,
      7,
      Long.MIN_VALUE,
      0.1f,
      0.1,
      new BigDecimal("12345678901234567890123456.7891"),
      LocalDate.of(1500, 3, 1),
      LocalTime.of(1, 2, 3, 456_789_000),
      LocalDateTime.of(2026, 3, 29, 2, 30),
      NOON_UTC,
      "'); DROP TABLE x; --",
      UUID.randomUUID(),
      new byte[] {0, -1},
      List.of(LocalDate.of(2026, 1, 2)),
      Map.of("k'", 1),
      Row.of("x", 1, "y", List.of("z"))
    };
    String insert = "INSERT INTO v.every VALUES (?" + ", ?".repeat(values.length - 1) + ")";
    update(insert, values);
    update(insert, new Object[values.length]);
    assertThat(catalog.table("v.every").scan().where("i = 7").toList().get(0).values())
        .containsExactly(values);

    ResultSet result = first("FROM v.every ORDER BY i");
    for (int i = 1; i <= values.length; i++) {
      Class<?> type =
          JavaValues.javaClass(catalog.table("v.every").schema().fields().get(i - 1).type());
      assertThat((Object) result.getObject(i, type)).isEqualTo(values[i - 1]);
      assertThat(result.getObject(i)).isInstanceOf(classOf(result, i));
    }
    assertThat(result.getObject("TZ")).isEqualTo(NOON_UTC.atOffset(ZoneOffset.UTC));
    assertThat(result.getString("ts")).isEqualTo("2026-03-29 02:30:00");
    assertThat(result.getDate("day")).isEqualTo(Date.valueOf("1500-03-01"));
    assertThat((Date[]) result.getArray("a").getArray())
        .containsExactly(Date.valueOf("2026-01-02"));
    Struct struct = (Struct) result.getObject("r");
    assertThat(((Array) struct.getAttributes()[1]).getArray()).isEqualTo(new String[] {"z"});
    assertThat(
            update(
                "UPDATE v.every SET r = ?, a = ? WHERE i = 7",
                connection.createStruct(
                    "struct<x: int, y: list<string>>",
                    new Object[] {
                      2, connection.createArrayOf("VARCHAR", new String[] {"w", null})
                    }),
                result.getArray("a")))
        .isEqualTo(1);
    assertThat(first("SELECT r, a FROM v.every WHERE i = 7").getString(1))
        .isEqualTo("{x=2, y=[w, null]}");

    assertThat(result.next()).isTrue();
    assertThat(result.getInt("i")).isZero();
    assertThat(result.wasNull()).isTrue();
    assertThat(result.getBoolean("b")).isFalse();
    assertThat(result.getDouble("d")).isZero();
    assertThat(result.getObject("l", Long.class)).isNull();
  }

  /** A batch takes short cuts, and so must be shown to store what single statements do. */
  @Test
  void aBatchStoresWhatEachStatementWould() throws SQLException {
    LocalDateTime fine = LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_900);
    Map<String, List<Object>> cases = new LinkedHashMap<>();
    cases.put("int", List.of((short) 1, 2L, 2.5, new BigDecimal("3.0"), "4", true));
    cases.put("float", List.of(0.1, 0.1f, 16_777_217, new BigDecimal("0.1")));
    cases.put("double", List.of(0.1f, Double.NaN, -0.0, 7L, new BigDecimal("0.1")));
    cases.put("decimal(9, 2)", List.of(1, 0.1, new BigDecimal("1.005"), new BigDecimal("1E+2")));
    cases.put("string", List.of("", 'c', 1.50, Thread.State.NEW, new UUID(1, 2)));
    cases.put("timestamp", List.of(fine, fine.withNano(1000), fine.toLocalDate(), NOON_UTC));
    cases.put(
        "timestamptz", List.of(fine, fine.withNano(0), NOON_UTC.atZone(ZoneId.of("Asia/Tokyo"))));
    cases.put("fixed(2)", List.of(new byte[] {1, 2}, "ab"));
    cases.put("list<long>", List.of(new int[] {1, 2}, List.of()));
    int tables = 0;
    for (Map.Entry<String, List<Object>> type : cases.entrySet()) {
      String table = "v.batch" + tables++;
      update("CREATE TABLE " + table + " (batched boolean, v " + type.getKey() + ")");
      connection.setAutoCommit(false);
      for (Object value : type.getValue()) {
        PreparedStatement insert = prepare("INSERT INTO " + table + " VALUES (?, ?)", false, value);
        insert.execute();
        JdbcStatementTest.add(insert, true, value);
        insert.executeBatch();
      }
      connection.setAutoCommit(true);
      Scan rows = catalog.table(table).scan();
      assertThat(rows.where("batched = true").select("v").toList())
          .as(type.getKey())
          .hasSameSizeAs(type.getValue())
          .containsExactlyInAnyOrderElementsOf(rows.where("batched = false").select("v").toList());
    }
  }

  private static Class<?> classOf(ResultSet result, int column) throws SQLException {
    try {
      return Class.forName(result.getMetaData().getColumnClassName(column));
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void convertsOnlyWithoutLoss() throws SQLException {
    ResultSet row =
        first(
            """
            SELECT 300 AS n, 1.5 AS half, 2.0 AS two, ' 42' AS digits, 'x' AS word, 1e300 AS huge,
              9007199254740993 AS odd, true AS yes, 'nan'::double AS nan, [1, NULL] AS gaps,
              TIMESTAMP '2026-01-02 03:04:05' AS ts""");
    assertThat(row.getShort("n")).isEqualTo((short) 300);
    assertThat(row.getInt("two")).isEqualTo(2);
    assertThat(row.getDouble("half")).isEqualTo(1.5);
    assertThat(row.getLong("digits")).isEqualTo(42);
    assertThat(row.getInt("yes")).isEqualTo(1);
    assertThat(row.getFloat("nan")).isNaN();
    assertThat(row.getBigDecimal("odd")).isEqualTo("9007199254740993");
    assertThat(row.getObject("gaps", Long[].class)).containsExactly(1L, null);
    assertThat(row.getTime("ts")).isEqualTo(Time.valueOf("03:04:05"));
    assertThat(fails("22003", () -> row.getByte("n")).getMessage()).contains("'n'", "300");
    fails("22003", () -> row.getInt("half"));
    fails("22003", () -> row.getFloat("huge"));
    fails("22003", () -> row.getDouble("odd"));
    fails("22003", () -> row.getLong("nan"));
    fails("22018", () -> row.getBoolean("n"));
    fails("22018", () -> row.getBoolean("word"));
    fails("22018", () -> row.getInt("word"));
    fails("22018", () -> row.getObject("ts", Instant.class));
    fails("22002", () -> row.getObject("gaps", int[].class));
    fails("42703", () -> row.getInt("nowhere"));

    PreparedStatement echo = prepare("SELECT typeof($1) || ' ' || $1 AS v");
    echo.setObject(1, "12", Types.BIGINT);
    assertThat(lines(echo.executeQuery(), "v")).containsExactly("BIGINT 12");
    echo.setCharacterStream(1, new StringReader("abcdef"), 3);
    assertThat(lines(echo.executeQuery(), "v")).containsExactly("VARCHAR abc");
    fails("22003", () -> echo.setObject(1, 1.5, JDBCType.INTEGER));
    fails("22003", () -> echo.setObject(1, new BigDecimal("1.25"), Types.DECIMAL, 1));
    fails("22026", () -> echo.setBinaryStream(1, new ByteArrayInputStream(new byte[2]), 3));
  }

  @Test
  void aTimestampIsLocalOrAnInstantAsItsColumnIs() throws SQLException {
    update("CREATE TABLE v.times (ts timestamp, tz timestamptz, day date)");
    Calendar auckland = Calendar.getInstance(TimeZone.getTimeZone("Pacific/Auckland"));
    Timestamp noon = Timestamp.from(NOON_UTC);
    PreparedStatement insert = prepare("INSERT INTO v.times VALUES (?, ?, ?)");
    insert.setTimestamp(1, noon, auckland);
    insert.setTimestamp(2, noon, auckland);
    insert.setDate(3, new Date(noon.getTime()), auckland);
    insert.execute();
    insert.addBatch();
    insert.addBatch();
    insert.executeBatch();
    PreparedStatement update =
        prepare("UPDATE v.times SET ts = $1, tz = $1 WHERE ts = $1 AND tz = $1");
    update.setTimestamp(1, noon, auckland);
    assertThat(update.executeUpdate()).isEqualTo(3);
    assertThat(stored("v.times"))
        .hasSize(3)
        .containsOnly("2026-07-02T00:00:00.123456 2026-07-01T12:00:00.123456Z 2026-07-02");

    // The second is not pushed down, so that DuckDB compares.
    for (String where : List.of("ts = $1 AND tz = $1", "(ts = $1 AND tz = $1) OR random() > 2")) {
      PreparedStatement select = prepare("FROM v.times WHERE " + where);
      select.setTimestamp(1, noon, auckland);
      ResultSet row = select.executeQuery();
      assertThat(row.next()).isTrue();
      assertThat(row.getTimestamp("ts", auckland)).isEqualTo(noon);
      assertThat(row.getTimestamp("tz")).isEqualTo(noon);
      long midnight = Instant.parse("2026-07-01T12:00:00Z").toEpochMilli();
      assertThat(row.getDate("day", auckland).getTime()).isEqualTo(midnight);
      assertThat(row.getDate("tz", auckland).getTime()).isEqualTo(midnight);
    }

    update(
        "CREATE TABLE v.merged (ts timestamp, tz timestamptz, ns timestamp_ns) TBLPROPERTIES ('format-version' = 3)");
    for (String sql :
        List.of(
            "MERGE INTO v.merged t USING (VALUES ($1)) s(at_) ON t.tz = s.at_::timestamptz WHEN NOT MATCHED THEN INSERT (ts, tz) VALUES (s.at_, s.at_)",
            "UPDATE v.merged SET ns = $1")) {
      PreparedStatement write = prepare(sql);
      write.setTimestamp(1, noon, auckland);
      assertThat(write.executeUpdate()).isEqualTo(1);
    }
    assertThat(stored("v.merged"))
        .containsExactly(
            "2026-07-02T00:00:00.123456 2026-07-01T12:00:00.123456Z 2026-07-02T00:00:00.123456");
    for (String sql : List.of("FROM v.merged WHERE ns = ?", "DELETE FROM v.merged WHERE ns = ?")) {
      PreparedStatement nanos = prepare(sql);
      nanos.setTimestamp(1, noon, auckland);
      fails("0A000", nanos::execute);
    }
  }
}
