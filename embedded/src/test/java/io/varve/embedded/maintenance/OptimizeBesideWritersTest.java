package io.varve.embedded.maintenance;

import static io.varve.embedded.maintenance.Disk.add;
import static io.varve.embedded.maintenance.Disk.contents;
import static io.varve.embedded.maintenance.Disk.dataFiles;
import static io.varve.embedded.maintenance.Disk.mergingOnRead;
import static io.varve.embedded.maintenance.Disk.once;
import static io.varve.embedded.maintenance.Disk.songs;
import static io.varve.embedded.maintenance.Disk.titles;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.history.Snapshot;
import io.varve.maintenance.OptimizeOptions;
import io.varve.maintenance.RewriteReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class OptimizeBesideWritersTest {
  @TempDir Path warehouse;
  private Catalog catalog;

  @BeforeEach
  void open() {
    catalog = Varve.open(warehouse);
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  /** Rows change at every step of the rewrite, so one that started over would never end. */
  @ParameterizedTest
  @CsvSource({"2, plain", "3, plain", "2, sorted", "3, sorted", "2, partitioned", "3, split"})
  void changesMadeMeanwhileFollowTheRowsToTheNewFiles(int version, String layout) {
    Table table = mergingOnRead(catalog, version);
    Random random = new Random(version + layout.hashCode());
    Map<Integer, String> model = new HashMap<>();
    for (int file = 0; file < 4; file++) {
      IntStream ids = IntStream.range(file * 6_000, (file + 1) * 6_000);
      table.append(ids.mapToObj(id -> row(model, id, "t" + random.nextLong())).toList());
    }
    Runnable change =
        () -> {
          table.upsert(
              random
                  .ints(40, 0, 25_000)
                  .distinct()
                  .mapToObj(id -> row(model, id, "u" + random.nextLong()))
                  .toList(),
              "id");
          int gone = random.nextInt(24_000);
          table.delete("id >= " + gone + " and id < " + (gone + 5));
          IntStream.range(gone, gone + 5).forEach(model::remove);
        };
    change.run();
    if (layout.equals("partitioned")) {
      table.evolve(update -> update.addPartitionField("bucket(3, id)"));
    }
    OptimizeOptions options =
        switch (layout) {
          case "sorted" -> OptimizeOptions.defaults().sortedBy("title").withTargetFileSize(100_000);
          case "split" -> OptimizeOptions.defaults().withTargetFileSize(60_000);
          default -> OptimizeOptions.defaults();
        };
    List<Long> progress = new ArrayList<>();
    RewriteReport report =
        table
            .maintenance()
            .withProgress(
                step -> {
                  progress.add(step.done());
                  change.run();
                })
            .optimize(options);

    assertThat(progress).isSorted().hasSizeGreaterThan(3);
    Snapshot made = table.scan().snapshot().orElseThrow();
    assertThat(report.commits()).extracting(Commit::snapshotId).containsExactly(made.id());
    assertThat(made.summary())
        .containsEntry("operation", "replace")
        .containsKey("added-position-deletes");
    assertThat(contents(table)).isEqualTo(model);
    assertThat(table.scan().count()).isEqualTo(model.size());
    assertThat(table.changes(At.snapshot(made.parentId()), At.current())).isEmpty();
    assertThat(table.maintenance().verifyDeep().problems()).isEmpty();
    assertThat(table.maintenance().force().removeOrphanFiles(Duration.ZERO).files()).isEmpty();
    change.run();
    assertThat(contents(table)).isEqualTo(model);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aFileWhoseLastRowIsDeletedMeanwhileIsFollowedToo(int version) {
    Table table = mergingOnRead(catalog, version);
    List.of("abcd", "e", "fg").forEach(letters -> add(table, letters));
    table
        .maintenance()
        .withProgress(once("Rewriting rows", () -> table.delete("id in (2, 5)")))
        .optimize();
    assertThat(titles(table.scan())).isEqualTo("acdfg");
    assertThat(table.scan().snapshot().orElseThrow().summary())
        .containsEntry("added-position-deletes", "2");
  }

  @ParameterizedTest
  @CsvSource({"2, rollback", "3, rollback", "2, restore", "3, restore"})
  void aRowBroughtBackMeanwhileStays(int version, String how) {
    Table table = mergingOnRead(catalog, version);
    add(table, "abcdef");
    table.delete("id = 1");
    At before = At.snapshot(add(table, "g"));
    table.delete("id = 2");
    Runnable back =
        how.equals("rollback") ? () -> table.rollback(before) : () -> table.restore(before);
    table.maintenance().withProgress(once("Rewriting rows", back)).optimize();
    assertThat(titles(table.scan())).isEqualTo("bcdefg");
  }

  @Test
  void twoAtOnceDoNotDoubleRows() {
    Table table = mergingOnRead(catalog, 2);
    List.of("abc", "de").forEach(letters -> add(table, letters));
    table.delete("id = 1");
    table
        .maintenance()
        .withProgress(once("Rewriting rows", () -> table.maintenance().optimize()))
        .optimize();
    assertThat(titles(table.scan())).isEqualTo("bcde");
    assertThat(dataFiles(table, At.current())).hasSize(1);
  }

  @Test
  void aLargeFileIsLeftAloneForSmallOnes() {
    Table table = songs(catalog);
    table.append(
        new Random(1).longs(50_000).mapToObj(n -> Row.of("id", (int) n, "title", "t" + n)));
    Path large = dataFiles(table, At.current()).get(0);
    add(table, "a");
    assertThat(table.maintenance().optimize().commits()).isEmpty();
    add(table, "b");
    assertThat(table.maintenance().optimize().filesRemoved()).isEqualTo(2);
    assertThat(dataFiles(table, At.current())).hasSize(2).contains(large);
    table.maintenance().optimize(OptimizeOptions.defaults().rewritingAll());
    assertThat(dataFiles(table, At.current())).hasSize(1);
  }

  private static Row row(Map<Integer, String> model, int id, String title) {
    model.put(id, title);
    return Row.of("id", id, "title", title);
  }
}
