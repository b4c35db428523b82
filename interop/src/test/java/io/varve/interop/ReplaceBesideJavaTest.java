package io.varve.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.fixtures.RestServer;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.interop.rest.OnRest;
import io.varve.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Varve replaces a table, and Iceberg Java reads and writes what is left. */
class ReplaceBesideJavaTest {
  private static final TableDefinition OLD =
      TableDefinition.of(Schema.parse("id int, day date, note string, gone string"))
          .partitionBy("day")
          .sortBy("gone")
          .property("owner", "ana")
          .property("write.delete.mode", "merge-on-read");
  private static final LocalDate DAY = LocalDate.of(2024, 1, 5);

  @TempDir Path warehouse;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void javaSeesOneMoreSnapshotOfTheSameTable(int version) {
    try (Catalog catalog = Varve.open(warehouse);
        JavaPeer java = new JavaPeer(warehouse)) {
      replaceAndCheck(catalog, version, () -> java.table("a.t"));
    }
  }

  @Nested
  @Tag("interop")
  @ExtendWith(OnRest.class)
  class ThroughRest {
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void javaSeesTheSame(int version) throws IOException {
      try (Catalog catalog = OnRest.open();
          RESTCatalog java = JavaPeer.rest(RestServer.shared().uri())) {
        replaceAndCheck(catalog, version, () -> java.loadTable(TableIdentifier.of("a", "t")));
      }
    }
  }

  private static void replaceAndCheck(
      Catalog catalog, int version, Supplier<org.apache.iceberg.Table> load) {
    Table table = catalog.createTable("a.t", OLD.formatVersion(version));
    table.append(List.of(old(1), old(2), old(3)));
    long head = table.delete("id = 3").snapshotId();
    table.createTag("before", At.current());
    table.createBranch("side", At.current());
    UUID uuid = load.get().uuid();

    Row fresh = Row.of("note", 7, "id", 5_000_000_000L, "day", DAY, "more", "m");
    Commit commit =
        table.replace(
            TableDefinition.of(Schema.parse("note int, id long, day date, more string"))
                .partitionBy("bucket(4, id)")
                .sortBy("note desc")
                .property("tier", "gold"),
            Stream.of(fresh));

    assertThat(List.of(commit.rowsAdded(), commit.rowsDeleted())).containsExactly(1L, 2L);
    org.apache.iceberg.Table seen = load.get();
    assertThat(seen.uuid()).isEqualTo(uuid);
    assertThat(seen.snapshots()).hasSize(3);
    assertThat(seen.currentSnapshot().parentId()).isEqualTo(head);
    assertThat(seen.currentSnapshot().operation()).isEqualTo("overwrite");
    assertThat(seen.currentSnapshot().summary())
        .containsEntry("total-records", "1")
        .containsEntry("total-delete-files", "0");
    assertThat(seen.refs()).containsOnlyKeys("main", "before", "side");
    assertThat(seen.schema().columns())
        .extracting(column -> column.fieldId())
        .containsExactly(5, 1, 2, 6);
    assertThat(seen.spec().fields())
        .extracting(field -> field.transform().toString())
        .isEqualTo(version == 1 ? List.of("void", "bucket[4]") : List.of("bucket[4]"));
    assertThat(seen.sortOrder().fields()).extracting(field -> field.sourceId()).containsExactly(5);
    assertThat(seen.properties()).containsEntry("owner", "ana").containsEntry("tier", "gold");
    assertThat(JavaPeer.rows(seen)).containsExactly(fresh);
    assertThat(JavaPeer.rows(seen, head)).containsExactlyInAnyOrder(old(1), old(2));
    assertThat(table.onBranch("side").scan().select("id", "note").toList())
        .containsExactlyInAnyOrder(Row.of("id", 1L, "note", null), Row.of("id", 2L, "note", null));

    seen.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    assertThat(table.scan().count()).isZero();
    table.replace(OLD.formatVersion(Math.max(2, version)), Stream.empty());
    table.restore(At.ref("before"));
    assertThat(JavaPeer.rows(load.get()))
        .extracting(row -> row.get("note"))
        .containsExactlyInAnyOrder("n1", "n2");
  }

  private static Row old(int id) {
    return Row.of("id", id, "day", DAY, "note", "n" + id, "gone", "g");
  }
}
