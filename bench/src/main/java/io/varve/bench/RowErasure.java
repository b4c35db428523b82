package io.varve.bench;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.embedded.Varve;
import io.varve.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Erases one key from 1,000 snapshots of a sorted table and from 100, in a JVM with a 256 MB heap.
 * The key is in the first file, so every snapshot changes.
 */
final class RowErasure implements Benchmark {
  private static final int SNAPSHOTS = 1000;
  private static final int ROWS_PER_COMMIT = 1000;
  private static final String TABLE = "crm.people";

  record Person(long id, String email) {}

  @Override
  public List<String> keys() {
    return List.of("scale_erase");
  }

  @Override
  public void run(Bench bench) {
    Worker worker = bench.worker(256, RowErasure.class);
    Contender tenth = erasing("Varve at 100", worker, bench.scratch().directory(), SNAPSHOTS / 10);
    bench.race(
        race -> {
          tenth.repeat(8);
          race.run(3);
        },
        new Comparison(
            "scale_erase",
            "Erase a key from 1,000 snapshots in a 256 MB heap",
            erasing("Varve", worker, bench.scratch().directory(), SNAPSHOTS),
            tenth,
            Goal.costAtMost(12)));
  }

  /** Each run gets the warehouse back as its appends left it, old metadata files included. */
  private static Contender erasing(String name, Worker worker, Path scratch, int snapshots) {
    Path warehouse = scratch.resolve("erased" + snapshots);
    Path saved = scratch.resolve("saved" + snapshots);
    try (Catalog catalog = Varve.open(warehouse)) {
      Table table =
          catalog.createTable(
              TABLE,
              TableDefinition.of(Schema.parse("id long not null, email string")).sortBy("id"));
      for (long first = 0; first < (long) snapshots * ROWS_PER_COMMIT; first += ROWS_PER_COMMIT) {
        table.append(
            LongStream.range(first, first + ROWS_PER_COMMIT)
                .mapToObj(id -> new Person(id, "person" + id + "@example.com")));
      }
    }
    copy(warehouse, saved);
    return new Contender(
        name,
        () -> {
          Sample sample = worker.ask(warehouse.toString());
          if (sample.checksum() != (long) snapshots * ROWS_PER_COMMIT - 1) {
            throw new IllegalStateException(sample.checksum() + " rows are left.");
          }
          Bench.delete(warehouse);
          copy(saved, warehouse);
          return new Sample(sample.nanos(), 0);
        });
  }

  private static void copy(Path from, Path to) {
    try (Stream<Path> tree = Files.walk(from)) {
      for (Path path : tree.toList()) {
        Files.copy(path, to.resolve(from.relativize(path)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The worker. It opens the catalog anew for each request, so that nothing is cached. */
  public static void main(String[] arguments) throws IOException {
    Worker.serve(
        line -> {
          try (Catalog catalog = Varve.open(Path.of(line))) {
            Table table = catalog.table(TABLE);
            return Sample.time(
                () -> table.maintenance().eraseRows("id = 500"), () -> table.scan().count());
          }
        });
  }
}
