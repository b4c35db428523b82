package io.varve.bench;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericRecord;

/** A thousand one-row appends, of which the last hundred are timed, and what they leave behind. */
final class Commits implements Benchmark {
  static final Schema SCHEMA = Schema.parse("id long not null, note string not null");
  private static final String TABLE = "events";
  private static final int UNTIMED = 900;
  private static final int TIMED = 100;

  @Override
  public List<String> keys() {
    return List.of(
        "commit", "commit_vs_tuned", "metadata_size", "metadata_size_same", "scale_snapshots");
  }

  @Override
  public void run(Bench bench) throws IOException {
    Warehouse ours = bench.scratch();
    Warehouse theirs = bench.scratch();
    Table table = ours.create(TABLE, SCHEMA);
    theirs.createInIceberg(TABLE, SCHEMA);
    Contender varve = varve(table);
    boolean timesStandard = bench.wants("commit");
    int untimed = timesStandard ? UNTIMED : UNTIMED + TIMED;
    boolean needsPeer =
        Stream.of("commit", "commit_vs_tuned", "metadata_size", "metadata_size_same")
            .anyMatch(bench::wants);
    CompletableFuture<Void> peer =
        needsPeer ? leadIn(theirs, untimed) : CompletableFuture.completedFuture(null);
    varve.repeat(untimed);
    peer.join();
    bench.race(
        race -> race.run(TIMED),
        new Comparison(
            "commit",
            "One-row commits 901 to 1,000",
            varve,
            iceberg("Iceberg Java", theirs.iceberg(TABLE)),
            Goal.timesAsFast(5)));
    reportSize(bench, "metadata_size", "each with its defaults", ours, theirs, false);
    reportSize(bench, "metadata_size_same", "both keeping 100 old files", ours, theirs, true);
    if (bench.wants("scale_snapshots")) {
      varve(ours.create("fewer", SCHEMA)).repeat(100);
      bench.compare(
          new Comparison(
              "scale_snapshots",
              "Open, list the history and scan at 1,000 snapshots",
              reopen(ours, TABLE, 1000),
              reopen(ours, "fewer", 100),
              Goal.costAtMost(12)));
    }
    org.apache.iceberg.Table tuned = theirs.icebergTuned(TABLE);
    tuned
        .updateProperties()
        .set("write.metadata.delete-after-commit.enabled", "true")
        .set("write.metadata.previous-versions-max", "10")
        .commit();
    bench.race(
        race -> race.run(TIMED),
        new Comparison(
            "commit_vs_tuned",
            "One-row commits 1,001 to 1,100",
            varve,
            iceberg("Iceberg Java, tuned", tuned),
            Goal.NONE));
  }

  static Contender varve(Table table) {
    AtomicLong next = new AtomicLong();
    return new Contender(
        "Varve",
        () ->
            Sample.time(
                () -> table.append(List.of(Map.of("id", next.getAndIncrement(), "note", "event"))),
                () -> table.scan().count()));
  }

  static Contender iceberg(String name, org.apache.iceberg.Table table) {
    GenericRecord template = GenericRecord.create(table.schema());
    LongSupplier rows =
        () ->
            table.currentSnapshot() == null
                ? 0
                : Long.parseLong(table.currentSnapshot().summary().get("total-records"));
    return new Contender(
        name,
        () ->
            Sample.time(
                () ->
                    IcebergJava.append(
                        table,
                        List.of(List.of(IcebergJava.record(template, rows.getAsLong(), "event")))),
                rows));
  }

  /** Reaches the same table sooner with the tuned file access; the last few warm up Hadoop's. */
  private static CompletableFuture<Void> leadIn(Warehouse warehouse, int commits) {
    return CompletableFuture.runAsync(
        () -> {
          iceberg("", warehouse.icebergTuned(TABLE)).repeat(commits - 30);
          iceberg("", warehouse.iceberg(TABLE)).repeat(30);
        });
  }

  private static Contender reopen(Warehouse warehouse, String name, int snapshots) {
    return new Contender(
        "Varve at " + snapshots,
        () -> {
          try (Catalog fresh = warehouse.open()) {
            return Sample.time(
                () -> {
                  Table table = fresh.table(Warehouse.qualified(name));
                  // Zero if each commit shows once in the history and once as a row.
                  return table.history().size() + table.scan().toList().size() - 2L * snapshots;
                });
          }
        });
  }

  private static void reportSize(
      Bench bench, String key, String setting, Warehouse ours, Warehouse theirs, boolean onlyLogged)
      throws IOException {
    if (bench.wants(key)) {
      bench.report(
          Result.of(
              key,
              "Metadata after 1,000 commits, " + setting,
              "Iceberg Java",
              metadataMegabytes(ours, onlyLogged),
              metadataMegabytes(theirs, onlyLogged),
              "MB",
              new Goal(false, null)));
    }
  }

  /** Delete-after-commit, a default of Varve's, removes just the files that have left the log. */
  private static double metadataMegabytes(Warehouse warehouse, boolean onlyLogged)
      throws IOException {
    TableMetadata metadata =
        ((HasTableOperations) warehouse.icebergTuned(TABLE)).operations().current();
    Path current = PlainFileIO.path(metadata.metadataFileLocation());
    Set<Path> logged = new HashSet<>(Set.of(current));
    metadata.previousFiles().forEach(entry -> logged.add(PlainFileIO.path(entry.file())));
    try (Stream<Path> files = Files.list(current.getParent())) {
      return files
              .filter(
                  file ->
                      !onlyLogged || !file.toString().endsWith(".json") || logged.contains(file))
              .mapToLong(file -> file.toFile().length())
              .sum()
          / 1e6;
    }
  }
}
