package io.varve.bench;

import static io.varve.bench.BareFiles.files;
import static io.varve.bench.BareFiles.quoted;
import static io.varve.bench.BareFiles.read;
import static io.varve.filter.Filter.col;

import io.varve.Scan;
import io.varve.Table;
import io.varve.data.Batch;
import io.varve.data.ByteSlices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** Long distinct strings, nulls and decimals: scans, an append and lookups, against DuckDB. */
final class WebEvents implements Benchmark {
  private static final int ROWS = 3_000_000;
  private static final int LOOKUPS = 20;

  /** Times are cut to their low bits, so that no sum overflows. */
  private static final long TIME_BITS = 0xFFFF_FFFFL;

  private static final String CHECKSUM =
      """
      SELECT (sum(strlen(id)) + sum(epoch_us("at") & %d) + sum(user_id) + sum(strlen(url))
        + coalesce(sum(strlen(referrer)), 0) + coalesce(sum(amount) * 100, 0)
        + sum(strlen(country)))::BIGINT FROM"""
              .formatted(TIME_BITS)
          + " ";

  /** A file with its writer's default row groups and pages. */
  private record Written(String key, String writer, String codec) {}

  private static final List<Written> FILES =
      List.of(
          new Written("events_scan", "DuckDB", "zstd"),
          new Written("events_scan_snappy", "DuckDB", "snappy"),
          new Written("events_scan_pyarrow", "pyarrow", "snappy"),
          new Written("events_scan_pyarrow_zstd", "pyarrow", "zstd"));

  @Override
  public List<String> keys() {
    return List.of(
        "events_scan",
        "events_scan_snappy",
        "events_scan_pyarrow",
        "events_scan_pyarrow_zstd",
        "events_lookup",
        "events_append",
        "events_append_size");
  }

  @Override
  public void run(Bench bench) throws SQLException, IOException {
    Warehouse out = bench.scratch();
    Table ours = out.create("events", Event.SCHEMA);
    ours.append(Event.range(0, ROWS));
    Connection duckDb = bench.own(DriverManager.getConnection("jdbc:duckdb:"));
    execute(duckDb, "SET threads = 2; SET autoinstall_known_extensions = false");
    for (Written file : FILES) {
      if (bench.wants(file.key())) {
        scan(bench, duckDb, file, ours);
      }
    }
    lookUp(bench, duckDb, out, ours);
    if (bench.wants("events_append") || bench.wants("events_append_size")) {
      append(bench, duckDb, out, ours);
    }
  }

  private static void scan(Bench bench, Connection duckDb, Written file, Table source) {
    Warehouse tables = bench.cache();
    String name = file.key() + "_" + ROWS;
    Path path = tables.directory().resolve(name + ".parquet");
    if (!tables.varve().tableExists(Warehouse.qualified(name))) {
      if (file.writer().equals("DuckDB")) {
        copy(duckDb, "(FROM " + read(files(source)) + ")", path, file.codec());
      } else {
        Peers.output(
            Peers.python(
                "rewrite.py", files(source).get(0).toString(), path.toString(), file.codec()));
      }
      // It gets its name when it is whole.
      Table table = tables.create(name + "_" + System.currentTimeMillis(), Event.SCHEMA);
      table.importParquetInPlace(List.of(path.toString()));
      tables.varve().renameTable(table.name(), Warehouse.qualified(name));
    }
    bench.compare(
        new Comparison(
            file.key(),
            "Scan events that " + file.writer() + " wrote with " + file.codec(),
            Contender.timed("Varve", () -> checksum(tables.varve(name).scan())),
            Contender.timed("DuckDB, bare files", () -> checksum(duckDb, List.of(path))),
            Goal.timesAsFast(1)));
  }

  /** Both are given the same new keys in each round, all of which exist, and read whole rows. */
  private static void lookUp(Bench bench, Connection duckDb, Warehouse out, Table table)
      throws SQLException {
    try (PreparedStatement query =
        duckDb.prepareStatement(CHECKSUM + read(files(table)) + " WHERE id = ?")) {
      Contender varve =
          lookUps("Varve", key -> checksum(out.varve("events").scan().where(col("id").eq(key))));
      Contender other =
          lookUps(
              "DuckDB, bare files",
              key -> {
                try {
                  query.setString(1, key);
                  return only(query.executeQuery());
                } catch (SQLException e) {
                  throw new IllegalStateException(e);
                }
              });
      bench.race(
          race -> {
            race.skip(5);
            race.runUntilSteady();
          },
          new Comparison(
              "events_lookup",
              LOOKUPS + " lookups of events by a random key",
              varve,
              other,
              Goal.timesAsFast(2)));
    }
  }

  private static Contender lookUps(String name, ToLongFunction<String> lookUp) {
    SplittableRandom random = new SplittableRandom(1);
    return Contender.timed(
        name,
        () ->
            random
                .longs(LOOKUPS, 0, ROWS)
                .mapToObj(number -> Event.of(number, 0).id())
                .mapToLong(lookUp)
                .sum());
  }

  /** Each starts from its own form in memory: Java records, and a table of DuckDB's. */
  private static void append(Bench bench, Connection duckDb, Warehouse out, Table source)
      throws IOException {
    execute(duckDb, "CREATE TABLE events AS FROM " + read(files(source)));
    List<Event> events = Event.range(0, ROWS).toList();
    System.gc();
    Path copied = out.directory().resolve("copied.parquet");
    Consumer<Path> copy = path -> copy(duckDb, "events", path, "zstd");
    int[] tables = {0};
    Contender varve =
        new Contender(
            "Varve",
            () -> {
              Table table = out.create("t" + tables[0]++, Event.SCHEMA);
              return Sample.time(() -> table.append(events), () -> checksum(duckDb, files(table)));
            });
    Contender other =
        new Contender(
            "DuckDB's COPY",
            () -> Sample.time(() -> copy.accept(copied), () -> checksum(duckDb, List.of(copied))));
    bench.compare(
        new Comparison(
            "events_append", "Append events as records", varve, other, Goal.timesAsFast(1.5)));
    if (!Files.exists(copied)) {
      copy.accept(copied);
    }
    bench.report(
        Result.of(
            "events_append_size",
            "Size of the appended events, with Bloom filters",
            other.name(),
            files(source).stream().mapToLong(file -> file.toFile().length()).sum() / 1e6,
            Files.size(copied) / 1e6,
            "MB",
            Goal.costAtMost(1)));
  }

  private static long checksum(Scan scan) {
    long[] sum = {0};
    scan.forEachBatch(
        batch ->
            sum[0] +=
                lengths(batch, "id")
                    + numbers(batch, "at", TIME_BITS)
                    + numbers(batch, "user_id", -1)
                    + lengths(batch, "url")
                    + lengths(batch, "referrer")
                    + numbers(batch, "amount", -1)
                    + lengths(batch, "country"));
    return sum[0];
  }

  private static long lengths(Batch batch, String column) {
    ByteSlices values = batch.bytes(column);
    boolean[] nulls = batch.nulls(column);
    long sum = 0;
    for (int row = 0, rows = batch.size(); row < rows; row++) {
      sum += nulls != null && nulls[row] ? 0 : values.length(row);
    }
    return sum;
  }

  private static long numbers(Batch batch, String column, long bits) {
    long[] values = batch.longs(column);
    boolean[] nulls = batch.nulls(column);
    long sum = 0;
    for (int row = 0; row < values.length; row++) {
      sum += nulls != null && nulls[row] ? 0 : values[row] & bits;
    }
    return sum;
  }

  private static long checksum(Connection duckDb, List<Path> files) {
    try (Statement statement = duckDb.createStatement()) {
      return only(statement.executeQuery(CHECKSUM + read(files)));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static long only(ResultSet result) throws SQLException {
    try (result) {
      if (!result.next() || result.getLong(1) == 0) {
        throw new IllegalStateException("DuckDB found no row.");
      }
      return result.getLong(1);
    }
  }

  private static void copy(Connection duckDb, String source, Path target, String codec) {
    execute(duckDb, "COPY " + source + " TO " + quoted(target) + " (COMPRESSION " + codec + ")");
  }

  private static void execute(Connection duckDb, String sql) {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
