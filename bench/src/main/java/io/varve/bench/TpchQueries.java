package io.varve.bench;

import io.varve.Catalog;
import io.varve.sql.SqlSession;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** All of TPC-H, through Varve's SQL and by DuckDB alone on the tables' Parquet files. */
final class TpchQueries implements Benchmark {
  private static final double SCALE = 0.5;
  private static final int WARM_UPS = 2;
  private static final int ROUNDS = 7;
  private static final String PEER = "DuckDB on the files";

  @Override
  public List<String> keys() {
    return List.of("tpch_all", "tpch_worst");
  }

  @Override
  public void run(Bench bench) throws IOException, SQLException {
    Catalog catalog = bench.cache().varve();
    TpchTables.ensure(catalog, TpchQueries::inVarve, SCALE);
    List<Result> results = new ArrayList<>();
    try (SqlSession session = SqlSession.open(catalog);
        Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement setup = duckDb.createStatement()) {
      for (String name : TpchTables.NAMES) {
        setup.execute(
            "CREATE VIEW " + name + " AS FROM " + SqlQueries.files(catalog.table(inVarve(name))));
      }
      for (int number = 1; number <= TpchTables.QUERIES; number++) {
        results.add(race(number, session, duckDb));
      }
    }
    bench.report(
        Result.of(
            "tpch_all",
            "SQL: TPC-H, geometric mean of 22 queries",
            PEER,
            geometricMean(results, Result::varve),
            geometricMean(results, Result::other),
            "ms",
            Goal.costAtMost(1.25)));
    Result worst = results.stream().max(Comparator.comparingDouble(Result::ratio)).orElseThrow();
    bench.report(worst);
  }

  private static Result race(int number, SqlSession session, Connection duckDb) throws IOException {
    String ours = TpchTables.query(number, TpchQueries::inVarve);
    String theirs = TpchTables.query(number, name -> name);
    Comparison comparison =
        new Comparison(
            "tpch_worst",
            "SQL: TPC-H, the worst query (Q" + number + ")",
            Contender.timed("Varve", () -> SqlQueries.checksum(session, ours)),
            Contender.timed(PEER, () -> SqlQueries.checksum(duckDb, theirs)),
            Goal.costAtMost(2.5));
    Race race = new Race(List.of(comparison));
    race.skip(WARM_UPS);
    race.run(ROUNDS);
    Result result = race.result(comparison);
    System.err.printf(
        Locale.ROOT, "Q%d: %.0f ms against %.0f%n", number, result.varve(), result.other());
    return result;
  }

  private static String inVarve(String table) {
    return Warehouse.qualified("tpch_" + table);
  }

  private static double geometricMean(List<Result> results, ToDoubleFunction<Result> figure) {
    return Math.exp(results.stream().mapToDouble(figure).map(Math::log).average().orElseThrow());
  }
}
