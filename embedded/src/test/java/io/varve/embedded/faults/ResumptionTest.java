package io.varve.embedded.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.error.StorageException;
import io.varve.history.At;
import io.varve.internal.storage.LocalStorage;
import io.varve.internal.storage.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * An operation that deletes files and is cut off at any point finishes the job when it is run
 * again.
 */
@Tag("long")
class ResumptionTest {
  @TempDir Path directory;

  @Test
  void anErasureLeavesNoOldFile() throws IOException {
    cutAndResume(
        4,
        catalog -> catalog.table("db.a").maintenance().eraseColumn("stock"),
        (catalog, location) -> {
          Table table = catalog.table("db.a");
          assertThat(table.maintenance().eraseColumn("stock").copies()).isEmpty();
          assertThat(table.scan(At.version(0)).toList())
              .extracting(row -> row.get("stock"))
              .containsExactly(null, null, null);
          assertThat(table.maintenance().force().removeOrphanFiles(Duration.ZERO).files())
              .isEmpty();
        });
  }

  @Test
  void anErasureOfRowsLeavesNoOldFileOrPartition() throws IOException {
    cutAndResume(
        4,
        catalog -> catalog.table("db.a").maintenance().eraseRows("id IN (2, 3)"),
        (catalog, location) -> {
          Table table = catalog.table("db.a");
          assertThat(table.maintenance().eraseRows("id IN (2, 3)").copies()).isEmpty();
          assertThat(table.scan(At.version(0)).toList())
              .extracting(row -> row.get("id"))
              .containsExactly(1L);
          assertThat(Locations.path(location).resolve("data/shelf=low")).doesNotExist();
          assertThat(table.maintenance().verify().warnings()).isEmpty();
          assertThat(table.maintenance().force().removeOrphanFiles(Duration.ZERO).files())
              .isEmpty();
        });
  }

  @ParameterizedTest
  @EnumSource(Faults.Kind.class)
  void aCopyHasEachTableWholeOrNotAtAll(Faults.Kind kind) throws IOException {
    Path warehouse = Files.createDirectory(directory.resolve("source"));
    Faults none = new Faults(Faults.Kind.ERROR, Integer.MAX_VALUE);
    try (Catalog source = none.open(warehouse)) {
      Scenario.onCatalog("copied", catalog -> {}).prepare(source);
      for (int call = 0; ; call++) {
        Path backup = Files.createDirectory(directory.resolve("backup" + call));
        Faults faults = new Faults(kind, call);
        try (Catalog from = faults.open(warehouse);
            Catalog to = faults.open(backup)) {
          from.maintenance().copyTo(to.maintenance());
        } catch (StorageException cut) {
          assertThat(cut).hasMessageContaining("Injected");
        }
        faults.aftermath();
        try (Catalog copy = none.open(backup)) {
          assertSame(copy.tables(), source, copy);
          source.maintenance().copyTo(copy.maintenance());
          assertSame(source.tables(), source, copy);
        }
        if (!faults.struck()) {
          assertThat(call).isPositive();
          return;
        }
      }
    }
  }

  private static void assertSame(List<String> tables, Catalog source, Catalog copy) {
    for (String name : tables) {
      assertThat(copy.table(name).scan().toList()).isEqualTo(source.table(name).scan().toList());
      assertThat(copy.table(name).maintenance().verify().problems()).isEmpty();
    }
  }

  @Test
  void aPurgeLeavesNoFile() throws IOException {
    cutAndResume(
        1,
        catalog -> catalog.maintenance().purgeTable("db.a"),
        (catalog, location) -> {
          if (catalog.tableExists("db.a")) {
            catalog.maintenance().purgeTable("db.a");
          }
          catalog.maintenance().purgeDroppedTables();
          List<String> left = new ArrayList<>();
          new LocalStorage().list(location, file -> left.add(file.location()));
          assertThat(left).isEmpty();
        });
  }

  private void cutAndResume(
      int stride, Consumer<Catalog> operation, BiConsumer<Catalog, String> resume)
      throws IOException {
    for (int call = 0; ; call += stride) {
      Path warehouse = Files.createDirectory(directory.resolve("warehouse" + call));
      Faults faults = new Faults(Faults.Kind.POWER_CUT, call);
      try (Catalog healthy = new Faults(Faults.Kind.ERROR, Integer.MAX_VALUE).open(warehouse);
          Catalog doomed = faults.open(warehouse)) {
        Scenario.onCatalog("resumed", operation).prepare(healthy);
        String location = healthy.table("db.a").location();
        try {
          operation.accept(doomed);
        } catch (StorageException cut) {
          assertThat(cut).hasMessageContaining("Injected");
        }
        resume.accept(healthy, location);
      }
      if (!faults.struck()) {
        assertThat(call).isPositive();
        return;
      }
    }
  }
}
