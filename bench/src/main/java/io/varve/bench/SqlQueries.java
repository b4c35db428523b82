package io.varve.bench;

import io.varve.Table;
import io.varve.sql.SqlSession;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** TPC-H queries 1 and 6, through Varve's SQL and by DuckDB alone on the table's Parquet files. */
final class SqlQueries implements Benchmark {
  private static final String Q1 =
      """
      SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
        sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
        avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
      FROM %s
      WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '90' DAY
      GROUP BY l_returnflag, l_linestatus
      ORDER BY l_returnflag, l_linestatus""";
  private static final String Q6 =
      """
      SELECT sum(l_extendedprice * l_discount)
      FROM %s
      WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1994-01-01' + INTERVAL '1' YEAR
        AND l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 AND l_quantity < 24""";

  @Override
  public List<String> keys() {
    return List.of("tpch_q1", "tpch_q6");
  }

  @Override
  public void run(Bench bench) throws SQLException {
    Table table = bench.cache().varve(Line.table(bench));
    String files = files(table);
    try (SqlSession session = SqlSession.open(bench.cache().varve());
        Connection duckDb = duckDb()) {
      for (String key : keys()) {
        String query = key.equals("tpch_q1") ? Q1 : Q6;
        bench.compare(
            new Comparison(
                key,
                key.equals("tpch_q1") ? "SQL: TPC-H Q1" : "SQL: TPC-H Q6",
                Contender.timed("Varve", () -> checksum(session, query.formatted(table.name()))),
                Contender.timed(
                    "DuckDB on the files", () -> checksum(duckDb, query.formatted(files))),
                Goal.costAtMost(2)));
      }
    }
  }

  /** A DuckDB alone, which caches footers as Varve's does. */
  static Connection duckDb() throws SQLException {
    Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement setup = duckDb.createStatement()) {
      setup.execute("SET GLOBAL parquet_metadata_cache = true");
    }
    return duckDb;
  }

  /** How DuckDB alone reads a table. */
  static String files(Table table) {
    return BareFiles.read(BareFiles.files(table));
  }

  static long checksum(SqlSession session, String query) {
    return checksum(
        session.execute(query).toList().stream().flatMap(row -> row.values().stream()).toList());
  }

  static long checksum(Connection duckDb, String query) {
    try (Statement statement = duckDb.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      List<@Nullable Object> values = new ArrayList<>();
      while (rows.next()) {
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          values.add(rows.getObject(i));
        }
      }
      return checksum(values);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Sums of doubles depend on their order, so only a float's worth of each is compared. */
  private static long checksum(List<@Nullable Object> values) {
    return values.stream()
        .map(
            value ->
                value instanceof Double sum
                    ? Float.toString(sum.floatValue())
                    : String.valueOf(value))
        .toList()
        .hashCode();
  }
}
