package io.varve.bench;

import io.varve.Table;
import io.varve.data.Batch;
import io.varve.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * {@code varve import --upsert} of a 2 GB CSV file, and of a tenth of that, each in a new JVM with
 * a 256 MB heap. Keys are in no order, and a quarter of them replace rows all over the table.
 */
final class CsvUpsert implements Benchmark {
  private static final Schema SCHEMA =
      Schema.parse("id long not null, visits long, day date, name string, address string");
  private static final int ROWS = 10_000_000;
  private static final int BATCH = 10_000;

  /** Odd, so that multiplying by it gives each number its own key. */
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  @Override
  public List<String> keys() {
    return List.of("import_upsert");
  }

  @Override
  public void run(Bench bench) {
    bench.race(
        race -> race.run(1),
        new Comparison(
            "import_upsert",
            "Import a 2 GB CSV file with --upsert, in a 256 MB heap",
            new Contender("Varve at 2 GB", () -> measure(bench.scratch(), ROWS)),
            new Contender("Varve at 0.2 GB", () -> measure(bench.scratch(), ROWS / 10)),
            Goal.costAtMost(12)));
  }

  /** The table has the numbers below half the rows, and the file that many even numbers. */
  private static Sample measure(Warehouse warehouse, int rows) {
    Table table = warehouse.create("customers", SCHEMA);
    table.append(unvisited(rows / 2));
    Path csv = write(warehouse.directory().resolve("day.csv"), rows);
    List<String> command =
        Peers.java(
            System.getProperty("java.class.path"),
            "-Xmx256m",
            "io.varve.cli.Main",
            "import",
            table.name(),
            csv.toString(),
            "--upsert",
            "--key=id",
            "--warehouse=" + warehouse.directory());
    Sample sample = Sample.time(() -> Peers.start(command).onExit().join().exitValue());
    if (sample.checksum() != 0) {
      throw new IllegalStateException("The import failed.");
    }
    if (table.scan().count() != rows + rows / 4 || Checksums.of(table.scan()) != expected(rows)) {
      throw new IllegalStateException("The import left the wrong rows.");
    }
    return sample;
  }

  private static long expected(int rows) {
    return LongStream.range(0, 2L * rows)
        .filter(number -> number % 2 == 0 || number < rows / 2)
        .map(
            number ->
                number * SCATTER
                    + (number + 1) % 2
                    + Checksums.of(day(number))
                    + Checksums.of(name(number))
                    + Checksums.of(address(number)))
        .sum();
  }

  private static Stream<Batch> unvisited(int rows) {
    return IntStream.iterate(0, first -> first < rows, first -> first + BATCH)
        .mapToObj(
            first -> {
              long[] numbers = LongStream.range(first, first + BATCH).toArray();
              return Batch.builder()
                  .longs("id", LongStream.of(numbers).map(number -> number * SCATTER).toArray())
                  .longs("visits", new long[BATCH])
                  .values("day", LongStream.of(numbers).mapToObj(CsvUpsert::day).toList())
                  .values("name", LongStream.of(numbers).mapToObj(CsvUpsert::name).toList())
                  .values("address", LongStream.of(numbers).mapToObj(CsvUpsert::address).toList())
                  .build();
            });
  }

  private static Path write(Path file, int rows) {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("id,visits,day,name,address\n");
      for (long number = 0; number < 2L * rows; number += 2) {
        out.write(
            number * SCATTER
                + ",1,"
                + day(number)
                + ","
                + name(number)
                + ",\""
                + address(number)
                + "\"\n");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (file.toFile().length() < 200L * rows) {
      throw new IllegalStateException("The file is smaller than the benchmark's title says.");
    }
    return file;
  }

  private static LocalDate day(long number) {
    return LocalDate.ofEpochDay(19_000 + number % 1_000);
  }

  private static String name(long number) {
    return "customer with the code " + Long.toHexString(number * SCATTER * 3);
  }

  private static String address(long number) {
    return "Flat "
        + number % 97
        + ", building "
        + Long.toHexString(number * SCATTER * 5)
        + ", "
        + number % 1_009
        + " Long Acre Road, the district of "
        + Long.toHexString(number * SCATTER * 7)
        + ", leave parcels with the neighbour at number "
        + number % 211;
  }
}
