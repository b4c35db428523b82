package io.varve.embedded.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.fixtures.TableCase;
import io.varve.history.At;
import io.varve.history.RowChange;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Goes back and forth in tables that other engines wrote, whose plain reads are checked elsewhere.
 */
@Tag("long")
class ForeignHistoryTest {
  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource("io.varve.fixtures.TableCase#ours")
  void everySnapshotIsClonedComparedAndRestored(TableCase original) {
    try (Catalog catalog = Varve.open(directory.resolve("warehouse"))) {
      Table moved =
          catalog.registerTable("old.source", original.copyTo(directory).metadataFile().toString());
      List<At> points =
          moved.snapshots().stream().map(snapshot -> At.snapshot(snapshot.id())).toList();
      for (int i = 0; i < points.size(); i++) {
        At point = points.get(i);
        assertThat(catalog.cloneTable("old.source", "new.t" + i, point).scan().toList())
            .containsExactlyInAnyOrderElementsOf(moved.scan(point).toList());
        assertReplays(moved, point, moved.changes(point, At.current()));
        assertReplays(moved, point, moved.diff(point, At.current()).rows());
      }

      catalog.maintenance().relocate("old.source");
      Table table = catalog.table("old.source");
      for (At point : points) {
        table.restore(point);
        assertThat(table.schema().names()).isEqualTo(table.scan(point).schema().names());
        assertThat(table.scan().toList())
            .containsExactlyInAnyOrderElementsOf(table.scan(point).withCurrentSchema().toList());
      }
    }
  }

  private static void assertReplays(Table table, At from, Stream<RowChange> changes) {
    List<Row> rows = new ArrayList<>(table.scan(from).withCurrentSchema().toList());
    changes.forEach(
        change -> {
          if (change.kind() == RowChange.Kind.INSERT) {
            rows.add(change.row());
          } else {
            assertThat(rows.remove(change.row())).as("%s finds its row", change).isTrue();
          }
        });
    assertThat(rows).containsExactlyInAnyOrderElementsOf(table.scan().toList());
  }
}
