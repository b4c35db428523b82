package io.varve.bench;

import io.varve.schema.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.data.IcebergGenerics;

/** Every value of lineitem. */
final class FullScans implements Benchmark {
  @Override
  public List<String> keys() {
    return List.of(
        "scan_records_1_thread",
        "scan_vs_arrow",
        "scan_1_thread",
        "scan_2_threads",
        "scan_vs_duckdb",
        "scan_vs_pyiceberg",
        "scan_rows",
        "scan_beans",
        "scan_vs_tuned");
  }

  @Override
  public void run(Bench bench) throws SQLException, IOException {
    String table = Line.table(bench);
    Warehouse tables = bench.cache();
    Contender one =
        Contender.timed(
            "Varve, one thread", () -> Checksums.of(tables.varveOnOneThread(table).scan()));
    Contender two = Contender.timed("Varve", () -> Checksums.of(tables.varve(table).scan()));
    Contender records =
        Contender.timed(
            "Varve, records",
            () -> tables.varve(table).scan().records(Line.class).mapToLong(Line::checksum).sum());
    Contender recordsOnOne =
        Contender.timed(
            "Varve, records on one thread",
            () ->
                tables
                    .varveOnOneThread(table)
                    .scan()
                    .records(Line.class)
                    .mapToLong(Line::checksum)
                    .sum());
    Contender beans =
        Contender.timed(
            "Varve, beans",
            () ->
                tables.varve(table).scan().as(LineBean.class).mapToLong(LineBean::checksum).sum());
    Contender generics = IcebergJava.generics(tables, table, scan -> scan);
    Contender tuned =
        Contender.timed(
            "IcebergGenerics, tuned",
            () ->
                IcebergJava.checksum(
                    IcebergGenerics.read(tables.icebergTuned(table)).reuseContainers()));
    Contender python =
        new Contender(
            "PyIceberg", () -> bench.python().ask("scan", tables.directory().toString(), table));
    List<Comparison> comparisons =
        new ArrayList<>(
            List.of(
                new Comparison(
                    "scan_records_1_thread",
                    "Full scan to records, one thread",
                    recordsOnOne,
                    generics,
                    Goal.NONE),
                new Comparison(
                    "scan_1_thread",
                    "Full scan in batches, one thread",
                    one,
                    generics,
                    Goal.timesAsFast(5)),
                new Comparison(
                    "scan_2_threads", "Full scan in batches", two, generics, Goal.timesAsFast(9)),
                new Comparison(
                    "scan_vs_pyiceberg",
                    "Full scan in batches",
                    two,
                    python,
                    Goal.timesAsFast(1.1)),
                new Comparison(
                    "scan_rows",
                    "Full scan to Java records",
                    records,
                    generics,
                    Goal.timesAsFast(3)),
                new Comparison(
                    "scan_beans", "Full scan to JavaBeans", beans, records, Goal.costAtMost(1.5)),
                new Comparison(
                    "scan_vs_tuned", "Full scan in batches, one thread", one, tuned, Goal.NONE)));
    if (bench.wants("scan_vs_duckdb")) {
      comparisons.add(
          2,
          new Comparison(
              "scan_vs_duckdb",
              "Full scan in batches",
              two,
              duckDb(bench, table),
              Goal.timesAsFast(0.85)));
    }
    if (bench.wants("scan_vs_arrow")) {
      arrow(bench, table)
          .ifPresent(
              arrow ->
                  comparisons.add(
                      new Comparison(
                          "scan_vs_arrow",
                          "Full scan in batches, one thread",
                          one,
                          arrow,
                          Goal.NONE)));
    }
    bench.compare(comparisons.toArray(Comparison[]::new));
  }

  private static Contender duckDb(Bench bench, String table) throws SQLException {
    Connection connection = bench.own(DriverManager.getConnection("jdbc:duckdb:"));
    Statement statement = bench.own(connection.createStatement());
    statement.execute("SET threads = 2; SET autoinstall_known_extensions = false");
    String files = BareFiles.read(BareFiles.files(bench.cache().varve(table)));
    String sums =
        Line.SCHEMA.fields().stream().map(FullScans::sumInSql).collect(Collectors.joining(" + "));
    String query = "SELECT (" + sums + ")::BIGINT FROM " + files;
    return Contender.timed(
        "DuckDB, bare files",
        () -> {
          try (ResultSet rows = statement.executeQuery(query)) {
            rows.next();
            return rows.getLong(1);
          } catch (SQLException e) {
            throw new IllegalStateException(e);
          }
        });
  }

  private static String sumInSql(Field field) {
    String name = field.name();
    return switch (field.type().kind()) {
      case STRING -> "sum(strlen(" + name + "))";
      case DATE -> "sum(" + name + " - DATE '1970-01-01')";
      // Only the prices are large enough for a plain sum to lose a cent.
      case DOUBLE -> "(" + (name.endsWith("price") ? "fsum(" : "sum(") + name + ") * 100)::BIGINT";
      default -> "sum(" + name + ")";
    };
  }

  /**
   * The reader comes from Iceberg's Spark bundle, whose classes clash with ours, so it has its own
   * JVM.
   */
  private static Optional<Contender> arrow(Bench bench, String table) throws IOException {
    String bundle = System.getProperty("bench.icebergBundle");
    if (bundle == null) {
      System.err.println("Skipping scan_vs_arrow: it needs the jar that bench/run fetches.");
      return Optional.empty();
    }
    Path source =
        Files.writeString(
            bench.scratch().directory().resolve("ArrowScan.java"),
            Peers.resource("ArrowScan.java"));
    String classpath = bundle + java.io.File.pathSeparator + System.getProperty("java.class.path");
    Worker worker = bench.own(new Worker(Peers.java(classpath, source.toString())));
    String metadata = bench.cache().varve(table).metadataLocation();
    return Optional.of(new Contender("Iceberg Java's Arrow reader", () -> worker.ask(metadata)));
  }
}
