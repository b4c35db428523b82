package io.varve.embedded.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.TableDefinition;
import io.varve.TableWriter;
import io.varve.WriterOptions;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.NotFoundException;
import io.varve.error.VarveException;
import io.varve.internal.commit.WriterLogs;
import io.varve.internal.table.StoredTable;
import io.varve.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Fails each call to storage, the catalog and the log in the life of a writer, and in its recovery.
 * The next writer must leave a prefix of the changes, with all that were acknowledged, once each.
 */
@Tag("long")
class WriterFaultsTest {
  /** The rows after each change. */
  private static final List<String> STATES =
      List.of("[]", "[1=1]", "[1=1, 2=2]", "[1=3, 2=2]", "[1=3]");

  private static final List<Function<TableWriter, CompletableFuture<Void>>> CHANGES =
      List.of(
          writer -> writer.append(Row.of("id", 1, "n", 1)),
          writer -> writer.append(Row.of("id", 2, "n", 2)),
          writer -> writer.upsert(Row.of("id", 1, "n", 3)),
          writer -> writer.delete(Row.of("id", 2)));

  @TempDir Path directory;

  @Test
  void aFailedCallLosesNothingAndRepeatsNothing() throws IOException {
    strikeEachCall(Faults.Kind.ERROR, true, false);
  }

  @ParameterizedTest
  @CsvSource({"true, false", "true, true", "false, true"})
  void norDoesAPowerCut(boolean logged, boolean checkpoints) throws IOException {
    strikeEachCall(Faults.Kind.POWER_CUT, logged, checkpoints);
  }

  private void strikeEachCall(Faults.Kind kind, boolean logged, boolean checkpoints)
      throws IOException {
    for (int call = 0; ; call++) {
      Path warehouse = prepare(call);
      WriterOptions options = logged ? options().withLog(warehouse.resolve("log")) : options();
      Faults faults = new Faults(kind, call);
      int acknowledged = write(faults, warehouse, options, checkpoints);
      faults.aftermath();
      try (Catalog catalog = Varve.open(warehouse);
          TableWriter next = catalog.table("db.t").writer(options)) {
        int state = STATES.indexOf(rows(catalog));
        assertThat(state)
            .as("%s with call %d struck", rows(catalog), call)
            .isGreaterThanOrEqualTo(acknowledged);
        if (checkpoints) {
          assertThat(next.lastCheckpoint().orElse("0")).isEqualTo(Integer.toString(state));
        }
      }
      if (!faults.struck()) {
        assertThat(acknowledged).isEqualTo(CHANGES.size());
        return;
      }
    }
  }

  @Test
  void aRecoveryThatIsCutShortCanBeRepeated() throws IOException {
    for (int call = 0; ; call++) {
      Path warehouse = prepare(call);
      WriterOptions options = options().withLog(warehouse.resolve("log"));
      Faults crash = healthy();
      try (Catalog catalog = crash.open(warehouse)) {
        TableWriter writer = catalog.table("db.t").writer(options);
        CHANGES.subList(0, 2).forEach(change -> change.apply(writer).join());
        catalog.renameTable("db.t", "db.away");
        assertThatThrownBy(writer::close).isInstanceOf(NotFoundException.class);
        catalog.renameTable("db.away", "db.t");
      }
      Faults faults = new Faults(Faults.Kind.POWER_CUT, call);
      try (Catalog catalog = faults.open(warehouse)) {
        catalog.table("db.t").writer(options).close();
      } catch (VarveException e) {
        assertThat(faults.struck()).as("%s", e).isTrue();
      }
      faults.aftermath();
      try (Catalog catalog = healthy().open(warehouse)) {
        catalog.table("db.t").writer(options).close();
        assertThat(rows(catalog)).as("with call %d struck", call).isEqualTo(STATES.get(2));
        assertThat(WriterLogs.describe(((StoredTable) catalog.table("db.t")).state().metadata()))
            .isEmpty();
      }
      if (!faults.struck()) {
        return;
      }
    }
  }

  /** Returns how many changes were acknowledged. No future may be left waiting. */
  private static int write(
      Faults faults, Path warehouse, WriterOptions options, boolean checkpoints) {
    List<CompletableFuture<Void>> futures = new ArrayList<>();
    try (Catalog catalog = faults.open(warehouse);
        TableWriter writer = catalog.table("db.t").writer(options)) {
      if (checkpoints) {
        writer.checkpoint("0");
      }
      for (var change : CHANGES) {
        futures.add(change.apply(writer));
        if (checkpoints) {
          writer.checkpoint(Integer.toString(futures.size()));
        }
        if (futures.size() == 2) {
          writer.flush();
        }
      }
    } catch (VarveException e) {
      assertThat(faults.struck()).as("%s", e).isTrue();
    }
    assertThat(futures).allMatch(CompletableFuture::isDone);
    return (int) futures.stream().filter(future -> !future.isCompletedExceptionally()).count();
  }

  private Path prepare(int call) throws IOException {
    Path warehouse = Files.createDirectory(directory.resolve("warehouse" + call));
    try (Catalog catalog = healthy().open(warehouse)) {
      // A writer would wait a minute for the power to come back.
      catalog.createTable(
          "db.t",
          TableDefinition.of(Schema.parse("id long not null, n int"))
              .property("commit.retry.total-timeout-ms", "0"));
    }
    return warehouse;
  }

  private static Faults healthy() {
    return new Faults(Faults.Kind.ERROR, Integer.MAX_VALUE);
  }

  private static WriterOptions options() {
    return WriterOptions.named("sink").withKeys("id").withoutMaintenance();
  }

  private static String rows(Catalog catalog) {
    return catalog.table("db.t").scan().toList().stream()
        .map(row -> row.get("id") + "=" + row.get("n"))
        .sorted()
        .toList()
        .toString();
  }
}
