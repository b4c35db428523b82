package io.varve.bench;

import io.varve.Catalog;
import io.varve.sql.SqlSession;
import java.io.IOException;
import java.sql.Connection;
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
  private static final int FIRST_ROUNDS = 3;
  private static final String PEER = "DuckDB on the files";

  @Override
  public List<String> keys() {
    return List.of("tpch_all", "tpch_worst", "tpch_first");
  }

  @Override
  public void run(Bench bench) throws IOException, SQLException {
    TpchTables.ensure(bench.cache().varve(), TpchQueries::inVarve, SCALE);
    if (bench.wants("tpch_all") || bench.wants("tpch_worst")) {
      warm(bench);
    }
    if (bench.wants("tpch_first")) {
      first(bench);
    }
  }

  private static void warm(Bench bench) throws IOException, SQLException {
    Catalog catalog = bench.cache().varve();
    List<Result> results = new ArrayList<>();
    try (SqlSession session = SqlSession.open(catalog);
        Connection duckDb = duckDb(views(catalog))) {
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

  /** One pass with nothing cached, so that Varve's check of each file is inside the time. */
  private static void first(Bench bench) throws IOException {
    List<String> views = views(bench.cache().varve());
    List<String> ours = new ArrayList<>();
    List<String> theirs = new ArrayList<>();
    for (int number = 1; number <= TpchTables.QUERIES; number++) {
      ours.add(TpchTables.query(number, TpchQueries::inVarve));
      theirs.add(TpchTables.query(number, name -> name));
    }
    bench.race(
        race -> race.run(FIRST_ROUNDS),
        new Comparison(
            "tpch_first",
            "SQL: TPC-H, one pass in a new catalog and session",
            Contender.timed("Varve", () -> pass(bench.cache(), ours)),
            Contender.timed(PEER, () -> pass(views, theirs)),
            new Goal(false, null)));
  }

  private static long pass(Warehouse warehouse, List<String> queries) {
    try (Catalog catalog = warehouse.open();
        SqlSession session = SqlSession.open(catalog)) {
      return queries.stream().mapToLong(query -> SqlQueries.checksum(session, query)).sum();
    }
  }

  private static long pass(List<String> views, List<String> queries) {
    try (Connection duckDb = duckDb(views)) {
      return queries.stream().mapToLong(query -> SqlQueries.checksum(duckDb, query)).sum();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> views(Catalog catalog) {
    return TpchTables.NAMES.stream()
        .map(
            name ->
                "CREATE VIEW "
                    + name
                    + " AS FROM "
                    + SqlQueries.files(catalog.table(inVarve(name))))
        .toList();
  }

  private static Connection duckDb(List<String> views) throws SQLException {
    Connection duckDb = SqlQueries.duckDb();
    try (Statement setup = duckDb.createStatement()) {
      for (String view : views) {
        setup.execute(view);
      }
    }
    return duckDb;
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
