package io.varve.embedded.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.ChangeFeed;
import io.varve.Scan;
import io.varve.Table;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Fails each storage and catalog call of each operation in turn. The tables must be wholly as
 * before or wholly as after.
 */
@Tag("long")
class FaultInjectionTest {
  @TempDir Path directory;
  private int warehouses;

  static Stream<Scenario> scenarios() {
    return Stream.of(WriteScenarios.all(), HistoryScenarios.all(), MaintenanceScenarios.all())
        .flatMap(family -> family);
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void aFailedCallLeavesAllOrNothing(Scenario scenario) throws IOException {
    strikeEachCall(scenario, Faults.Kind.ERROR);
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void aPowerCutLeavesAllOrNothing(Scenario scenario) throws IOException {
    strikeEachCall(scenario, Faults.Kind.POWER_CUT);
  }

  private void strikeEachCall(Scenario scenario, Faults.Kind kind) throws IOException {
    Path warehouse = prepare(scenario);
    List<String> before = contents(warehouse);
    assertThat(succeeds(scenario, new Faults(kind, Integer.MAX_VALUE), warehouse)).isTrue();
    List<String> after = contents(warehouse);
    assertThat(after).isNotEqualTo(before);

    warehouse = prepare(scenario);
    for (int call = 0; ; call++) {
      Set<Path> files = tableFiles(warehouse);
      Faults faults = new Faults(kind, call);
      boolean acknowledged = succeeds(scenario, faults, warehouse);
      faults.aftermath();
      List<String> found = contents(warehouse);
      assertThat(found)
          .as("with call %d struck", call)
          .isIn(acknowledged ? List.of(after) : List.of(before, after));
      if (!faults.struck()) {
        assertThat(acknowledged).isTrue();
        return;
      }
      if (found.equals(after)) {
        warehouse = prepare(scenario);
      } else if (kind == Faults.Kind.ERROR && scenario.leavesNoFiles()) {
        assertThat(tableFiles(warehouse)).as("files with call %d struck", call).isEqualTo(files);
      }
    }
  }

  private Path prepare(Scenario scenario) throws IOException {
    Path warehouse = Files.createDirectory(directory.resolve("warehouse" + warehouses++));
    try (Catalog catalog = new Faults(Faults.Kind.ERROR, Integer.MAX_VALUE).open(warehouse)) {
      scenario.prepare(catalog);
    }
    return warehouse;
  }

  private static boolean succeeds(Scenario scenario, Faults faults, Path warehouse) {
    try (Catalog catalog = faults.open(warehouse)) {
      scenario.operation().accept(catalog);
      return true;
    } catch (VarveException e) {
      if (!faults.struck()) {
        throw e;
      }
      return false;
    }
  }

  private static List<String> contents(Path warehouse) {
    try (Catalog catalog = Varve.open(warehouse)) {
      List<String> contents = new ArrayList<>(contents(catalog));
      catalog.migrations().forEach(migration -> contents.add(migration.name()));
      // The records of names and schemas must have moved with the pointers.
      Catalog recorded = catalog.at(Instant.now().plusSeconds(1));
      assertThat(recorded.tables()).isEqualTo(catalog.tables());
      for (String name : catalog.tables()) {
        assertThat(recorded.table(name).schema()).isEqualTo(catalog.table(name).schema());
        assertThat(recorded.table(name).scan().snapshot())
            .isEqualTo(catalog.table(name).scan().snapshot());
      }
      return contents;
    }
  }

  /** Every table's current rows and snapshots, in terms that do not depend on random IDs. */
  static List<String> contents(Catalog catalog) {
    List<String> contents = new ArrayList<>();
    for (String name : catalog.tables()) {
      Table table = catalog.table(name);
      contents.add(name + ": " + rows(table.scan()));
      for (String follower : table.feeds()) {
        try (ChangeFeed feed = table.follow(follower)) {
          contents.add(
              follower
                  + " is due "
                  + feed.poll(Duration.ZERO)
                      .map(change -> change.kind() + " " + change.row())
                      .sorted()
                      .toList());
        }
      }
      table
          .snapshots()
          .forEach(
              snapshot ->
                  contents.add(
                      snapshot.version()
                          + " "
                          + snapshot.operation()
                          + ": "
                          + rows(table.scan(snapshot.id()))));
    }
    return contents;
  }

  private static String rows(Scan scan) {
    return scan.schema() + " " + scan.toList().stream().map(Row::toString).sorted().toList();
  }

  static Set<Path> tableFiles(Path warehouse) throws IOException {
    try (Stream<Path> files = Files.walk(warehouse.resolve("db"))) {
      return files.filter(Files::isRegularFile).collect(Collectors.toSet());
    }
  }
}
