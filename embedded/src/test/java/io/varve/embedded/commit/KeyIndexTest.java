package io.varve.embedded.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.CommitConflictException;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.internal.change.KeyIndex;
import io.varve.internal.commit.Draft;
import io.varve.internal.commit.SnapshotChange;
import io.varve.internal.mapping.RowBatches;
import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.storage.Locations;
import io.varve.internal.table.StoredTable;
import io.varve.maintenance.ExpiryOptions;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyIndexTest {
  private static final Schema SCHEMA = Schema.parse("id long not null, lsn int, part long");

  @TempDir Path warehouse;
  private Catalog catalog;

  /** A row. */
  public record Item(long id, Integer lsn, Long part) {}

  private record Change(int operation, Item item) {}

  /** The rows, and the highest value with which each key was deleted. */
  private record Model(List<Item> rows, Map<Long, Integer> deleted) {
    Model copy() {
      return new Model(new ArrayList<>(rows), new HashMap<>(deleted));
    }

    void apply(List<Change> changes, boolean ordered) {
      Map<Long, Integer> standing = new HashMap<>();
      for (Change change : changes) {
        Item item = change.item();
        int bar =
            Math.max(deleted.getOrDefault(item.id(), -1), standing.getOrDefault(item.id(), -1));
        if (change.operation() == KeyIndex.APPEND) {
          rows.add(item);
        } else if (!ordered
            || (item.lsn() >= bar
                && rows.stream()
                    .noneMatch(row -> row.id() == item.id() && row.lsn() > item.lsn()))) {
          rows.removeIf(row -> row.id() == item.id());
          if (change.operation() == KeyIndex.UPSERT) {
            rows.add(item);
            standing.remove(item.id());
          } else {
            standing.put(item.id(), item.lsn());
          }
        }
      }
      deleted.putAll(standing);
    }
  }

  @BeforeEach
  void open() {
    catalog = Varve.open(warehouse);
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"1,true", "2,false", "2,true", "3,false", "3,true"})
  void agreesWithAModelBesideOtherWriters(int version, boolean ordered) {
    Random random = new Random(version * 2L + (ordered ? 1 : 0));
    Table table = create(version);
    Model model = new Model(new ArrayList<>(), new HashMap<>());
    Map<Long, Model> history = new LinkedHashMap<>();
    try (KeyIndex index = new KeyIndex(List.of("id"), ordered ? "lsn" : null)) {
      for (int step = 0; step < 45; step++) {
        int lsn = step;
        Supplier<Item> item =
            () -> new Item(random.nextInt(30), lsn + random.nextInt(25), random.nextLong(3));
        List<Change> changes =
            Stream.generate(
                    () -> new Change(List.of(0, 1, 1, 1, 2, 2).get(random.nextInt(6)), item.get()))
                .limit(1 + random.nextInt(15))
                .toList();
        int before = model.rows().size();
        model.apply(changes, ordered);
        Commit commit = apply(table, index, changes);
        assertThat(commit.rowsAdded() - commit.rowsDeleted())
            .isEqualTo(model.rows().size() - before);
        if (commit.changed()) {
          history.put(commit.snapshotId(), model.copy());
        }
        assertThat(table.scan().toList(Item.class))
            .as("step %d", step)
            .containsExactlyInAnyOrderElementsOf(model.rows());
        model = interfere(table, random, item.get(), model, history);
      }
    }
  }

  private static Model interfere(
      Table table, Random random, Item item, Model model, Map<Long, Model> history) {
    switch (random.nextInt(12)) {
      case 0 -> table.maintenance().optimize();
      case 1 -> {
        table.append(List.of(item));
        model.rows().add(item);
      }
      case 2, 3 -> {
        String mode = random.nextBoolean() ? "copy-on-write" : "merge-on-read";
        table.setProperties(Map.of("write.delete.mode", mode));
        table.delete("id = " + item.id());
        model.rows().removeIf(row -> row.id() == item.id());
      }
      case 4, 5 -> {
        if (table.formatVersion() > 1) {
          boolean byKey = random.nextInt(3) > 0;
          long value = byKey ? item.id() : item.part();
          EqualityDeletes.commit(table, byKey ? "id" : "part", Stream.of(new long[] {value}));
          model.rows().removeIf(row -> (byKey ? row.id() : row.part()) == value);
        }
      }
      case 6, 7 -> {
        List<Long> ids = List.copyOf(history.keySet());
        long id = ids.get(Math.max(0, ids.size() - 1 - random.nextInt(4)));
        if (random.nextBoolean()) {
          table.rollback(At.snapshot(id));
        } else if (!table.restoreRows(At.snapshot(id)).changed()) {
          return model;
        }
        return history.get(id).copy();
      }
      case 8 -> {
        if (table.partitionFields().isEmpty() && history.size() > 20) {
          table.evolve(update -> update.addPartitionField("part"));
        }
      }
      default -> {}
    }
    return model;
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void onceBuiltItOpensOnlyFilesThatAreNew(int version) throws IOException {
    Table table = create(version);
    table.append(LongStream.range(0, 100).mapToObj(id -> new Item(id, 0, 0L)));
    Path first = Locations.path(table.inspect("files").toList().get(0).get("file_path").toString());
    try (KeyIndex index = new KeyIndex(List.of("id"), null)) {
      apply(table, index, List.of(upsert(1, 1)));
      Path hidden = Files.move(first, warehouse.resolve("hidden"));
      table.append(List.of(new Item(100, 0, 0L)));
      EqualityDeletes.commit(table, "id", Stream.of(new long[] {3}));

      Commit commit =
          apply(table, index, List.of(upsert(1, 2), upsert(2, 2), upsert(3, 2), upsert(100, 2)));

      assertThat(List.of(commit.rowsAdded(), commit.rowsUpdated())).containsExactly(1L, 3L);
      Files.move(hidden, first);
    }
    assertThat(table.scan().count()).isEqualTo(101);
    assertThat(table.scan().where("lsn = 2").count()).isEqualTo(4);
  }

  @Test
  void anUpdatedRowKeepsItsRowIdThroughAnUpgradeARenameAndAPromotion() {
    Table table = create(2);
    try (KeyIndex index = new KeyIndex(List.of("id"), "lsn")) {
      apply(table, index, List.of(upsert(1, 5), upsert(2, 5), delete(3, 5)));
      table.upgradeFormat(3);
      apply(table, index, List.of(upsert(4, 5)));
      List<Row> ids = table.scan().select("_row_id").where("id = 2").toList();
      table.evolve(update -> update.rename("id", "key").promote("lsn", Type.LONG));

      Commit commit = apply(table, index, List.of(upsert(1, 4), upsert(2, 6), upsert(3, 4)));

      assertThat(List.of(commit.rowsAdded(), commit.rowsUpdated())).containsExactly(0L, 1L);
      assertThat(ids.get(0).get(0)).isNotNull();
      assertThat(table.scan().select("_row_id").where("lsn = 6").toList()).isEqualTo(ids);
    }
  }

  @Test
  void aDeleteIsRememberedByTheTableUntilItsSnapshotExpires() throws IOException {
    Table table = create(2);
    applyAnew(table, delete(7, 91));
    table.append(List.of(new Item(1, 0, 0L)));
    table.maintenance().force().removeOrphanFiles(Duration.ZERO);
    assertThat(applyAnew(table, upsert(7, 90)).changed()).isFalse();
    assertThat(applyAnew(table, delete(7, 91)).changed()).isFalse();

    table
        .maintenance()
        .force()
        .expireSnapshots(ExpiryOptions.defaults().withRetention(Duration.ZERO));

    try (Stream<Path> files = Files.walk(warehouse)) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".puffin"));
    }
    assertThat(applyAnew(table, upsert(7, 90)).rowsAdded()).isEqualTo(1);
  }

  @Test
  void aDeleteOfAnAbsentKeyMeanwhileIsAConflict() {
    Table table = create(2);
    try (KeyIndex index = new KeyIndex(List.of("id"), "lsn")) {
      assertThatThrownBy(
              () ->
                  ((StoredTable) table)
                      .write(
                          draft -> {
                            stage(draft, index, List.of(upsert(7, 90)));
                            applyAnew(table, delete(7, 91));
                          }))
          .isInstanceOf(CommitConflictException.class);

      assertThat(apply(table, index, List.of(upsert(7, 90))).changed()).isFalse();
    }
  }

  private Table create(int version) {
    return catalog.createTable("db.items", TableDefinition.of(SCHEMA).formatVersion(version));
  }

  private static Change upsert(long id, int lsn) {
    return new Change(KeyIndex.UPSERT, new Item(id, lsn, 0L));
  }

  private static Change delete(long id, int lsn) {
    return new Change(KeyIndex.DELETE, new Item(id, lsn, null));
  }

  private static Commit applyAnew(Table table, Change change) {
    try (KeyIndex index = new KeyIndex(List.of("id"), "lsn")) {
      return apply(table, index, List.of(change));
    }
  }

  private static Commit apply(Table table, KeyIndex index, List<Change> changes) {
    return ((StoredTable) table).write(draft -> stage(draft, index, changes));
  }

  private static void stage(Draft draft, KeyIndex index, List<Change> changes) {
    Schema schema = MetadataColumns.append(draft.metadata().schema(), KeyIndex.OPERATION);
    List<String> names = schema.names();
    Iterator<Row> rows =
        changes.stream()
            .map(
                each ->
                    Row.of(
                        names.get(0),
                        each.item().id(),
                        "lsn",
                        each.item().lsn(),
                        "part",
                        each.item().part(),
                        names.get(3),
                        each.operation()))
            .iterator();
    SnapshotChange change = index.apply(draft, RowBatches.of("db.items", schema, rows));
    if (!change.isEmpty()) {
      draft.stage(change);
    }
  }
}
