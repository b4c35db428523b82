package io.varve.embedded.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Batch;
import io.varve.data.RowEdit;
import io.varve.data.RowEdit.Kind;
import io.varve.embedded.Varve;
import io.varve.error.CommitConflictException;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.history.Commit;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowEditTest {
  private static final TableDefinition ITEMS =
      TableDefinition.of(Schema.parse("id long not null, part long not null, note string"))
          .partitionBy("part");

  record Item(long id, long part, String note) {}

  @AutoClose private Catalog catalog;

  @BeforeEach
  void open() {
    catalog = Varve.inMemory();
  }

  @ParameterizedTest
  @CsvSource({"1, copy-on-write", "2, merge-on-read", "3, copy-on-write", "3, merge-on-read"})
  void changesInAnyOrderAgreeWithAMap(int version, String mode) {
    Table table = filled(ITEMS.formatVersion(version).property("write.merge.mode", mode), 30_000);
    Map<Long, Item> model = byId(table);
    Random random = new Random(version);
    for (int round = 0; round < 3; round++) {
      String note = "round " + round;
      Item added = new Item(-1L - round, 1, note);
      long[] counts = new long[2];
      Commit commit =
          table.edit(
              Kind.MERGE,
              Filter.parse("id >= 100"),
              edit -> {
                List<Map.Entry<Long, Long>> rows = new ArrayList<>(addresses(edit).entrySet());
                assertThat(rows)
                    .hasSize((int) model.keySet().stream().filter(id -> id >= 100).count());
                Collections.shuffle(rows, random);
                for (Map.Entry<Long, Long> row : rows.subList(0, 6000)) {
                  long id = row.getKey();
                  if (id % 3 == 0 || random.nextInt(4) == 0) {
                    edit.delete(row.getValue());
                    model.remove(id);
                    counts[0]++;
                  } else {
                    edit.update(new long[] {row.getValue()}, notes(note + id));
                    model.put(id, new Item(id, id % 3, note + id));
                    counts[1]++;
                  }
                }
                edit.insert(
                    Batch.builder()
                        .longs("id", new long[] {added.id()})
                        .longs("part", new long[] {1})
                        .values("note", List.of(note))
                        .build());
              });
      model.put(added.id(), added);

      assertThat(byId(table)).isEqualTo(model);
      assertThat(List.of(commit.rowsAdded(), commit.rowsDeleted(), commit.rowsUpdated()))
          .containsExactly(1L, counts[0], counts[1]);
    }
    assertThat(table.scan().snapshot().orElseThrow().operation()).isEqualTo("merge");
  }

  @Test
  void aRefusedCallChangesNothingAndTheEditGoesOn() {
    Table table = filled(ITEMS, 3);
    AtomicReference<RowEdit> leaked = new AtomicReference<>();
    table.edit(
        Kind.UPDATE,
        Filter.all(),
        edit -> {
          leaked.set(edit);
          Map<Long, Long> at = addresses(edit);
          long[] first = {at.get(0L)};
          long[] second = {at.get(1L)};
          edit.update(first, notes("a"));
          assertRefused(
              () -> edit.update(new long[] {second[0], first[0]}, notes("b", "c")), "twice");
          assertRefused(() -> edit.update(new long[] {77}, notes("b")), "no candidate");
          assertRefused(() -> edit.update(second, notes("b", "c")), "2 rows for 1");
          assertRefused(() -> edit.update(second, notes(5)), "note");
          edit.update(new long[] {at.get(2L)}, Batch.builder().longs("id", new long[] {9}).build());
          assertRefused(() -> edit.delete(second), "cannot delete");
          edit.update(second, notes("d"));
        });

    assertThat(byId(table).values()).extracting(Item::note).containsExactly("a", "d", "old");
    assertThat(byId(table).keySet()).containsExactly(0L, 1L, 9L);
    assertRefused(() -> leaked.get().update(new long[0], notes()), "has ended");
  }

  @Test
  void candidatesCountAsReadEvenIfTheyStay() {
    Table table = filled(ITEMS, 3);
    assertThatThrownBy(
            () ->
                table.edit(
                    Kind.DELETE,
                    Filter.all(),
                    edit -> {
                      edit.delete(addresses(edit).get(0L));
                      table.update("id = 1", Map.of("note", "new"));
                    }))
        .isInstanceOf(CommitConflictException.class);
    assertThat(table.scan().count()).isEqualTo(3);
    assertThat(table.edit(Kind.DELETE, Filter.all(), RowEditTest::addresses).changed()).isFalse();
  }

  private Table filled(TableDefinition definition, int rows) {
    Table table = catalog.createTable("db.items", definition);
    table.append(LongStream.range(0, rows).mapToObj(id -> new Item(id, id % 3, "old")));
    return table;
  }

  private static Map<Long, Item> byId(Table table) {
    return new TreeMap<>(
        table.scan().records(Item.class).collect(Collectors.toMap(Item::id, item -> item)));
  }

  private static Map<Long, Long> addresses(RowEdit edit) {
    Map<Long, Long> byId = new TreeMap<>();
    edit.candidates("id")
        .forEach(
            rows -> {
              for (int i = 0; i < rows.addresses().length; i++) {
                byId.put(rows.batch().longs("id")[i], rows.addresses()[i]);
              }
            });
    return byId;
  }

  private static Batch notes(Object... notes) {
    return Batch.builder().values("note", List.of(notes)).build();
  }

  private static void assertRefused(Runnable call, String problem) {
    assertThatThrownBy(call::run)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(problem);
  }
}
