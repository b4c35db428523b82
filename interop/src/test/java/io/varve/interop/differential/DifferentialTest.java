package io.varve.interop.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Scan;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.history.At;
import io.varve.history.Snapshot;
import io.varve.interop.JavaPeer;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables that Varve, Iceberg Java or both wrote give the same rows in both. */
@Tag("long")
class DifferentialTest {
  /** The first column, which equality deletes use. */
  static final int KEY_FIELD_ID = 1;

  private static final String NAME = "random.t";

  /** Small pages and row groups give pruning inside files something to do. */
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "write.parquet.row-group-size-bytes", "2048",
          "write.parquet.row-group-check-min-record-count", "20",
          "write.parquet.page-row-limit", "10",
          "write.metadata.metrics.default", "truncate(3)");

  @TempDir Path warehouse;

  /** For a longer run, set {@code -Dseeds}, and {@code -DfirstSeed} to repeat one. */
  static IntStream seeds() {
    int first = Integer.getInteger("firstSeed", 0);
    return IntStream.range(first, first + Integer.getInteger("seeds", 9));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everySnapshotReadsAlikeAndFiltersAgreeWithTheModel(int seed) {
    RandomValues values = new RandomValues(seed);
    int writers = seed % 3;
    try (Catalog catalog = Varve.open(warehouse);
        JavaPeer peer = new JavaPeer(warehouse)) {
      Table table = create(catalog, peer, values, 1 + seed / 3 % 3, writers == 0);
      List<Engine> both = List.of(new JavaEngine(peer, NAME), new VarveEngine(table));
      List<Engine> engines = writers == 2 ? both : both.subList(writers, writers + 1);
      RandomHistory history = new RandomHistory(values, table);
      history.repartition(values.pick(engines));
      for (int round = 0; round < 3; round++) {
        history.append(values.pick(engines));
        IntStream.range(0, 3).forEach(step -> history.step(values.pick(engines)));
      }
      org.apache.iceberg.Table java = peer.table(NAME);
      for (Snapshot snapshot : table.snapshots()) {
        List<Row> expected = JavaPeer.rows(java, snapshot.id());
        assertThat(history.appended.getOrDefault(snapshot.id(), List.of()))
            .filteredOn(row -> !expected.contains(row))
            .as("appended, but not read")
            .isEmpty();
        check(values, table, At.snapshot(snapshot.id()), expected);
      }
      check(values, table, At.current(), JavaPeer.rows(java));
    }
  }

  private static Table create(
      Catalog catalog, JavaPeer peer, RandomValues values, int version, boolean byJava) {
    List<Field> fields =
        new ArrayList<>(
            List.of(Field.optional(values.name(), values.pick(List.of(Type.INT, Type.STRING)))));
    fields.addAll(values.fields(5, 2, version));
    Map<String, String> properties =
        new HashMap<>(values.random.nextBoolean() ? PROPERTIES : Map.of());
    properties.put("format-version", Integer.toString(version));
    if (byJava) {
      peer.catalog()
          .createTable(
              TableIdentifier.parse(NAME),
              JavaEngine.convert(Schema.of(fields)),
              PartitionSpec.unpartitioned(),
              properties);
      return catalog.table(NAME);
    }
    TableDefinition definition = TableDefinition.of(Schema.of(fields));
    for (Map.Entry<String, String> property : properties.entrySet()) {
      definition = definition.property(property.getKey(), property.getValue());
    }
    return catalog.createTable(NAME, definition);
  }

  private static void check(RandomValues values, Table table, At at, List<Row> expected) {
    Scan scan = table.scan(at);
    assertSameRows("all rows at " + at, scan.toList(), expected);
    for (int i = 0; i < 12; i++) {
      RandomFilter random = RandomFilter.of(values, scan.schema(), i % 3);
      Scan filtered = scan.where(random.filter());
      List<Row> matching = expected.stream().filter(random::matches).toList();
      String what = random.filter() + " at " + at;
      assertSameRows(what, filtered.toList(), matching);
      assertThat(filtered.count()).as("count of %s", what).isEqualTo(matching.size());
      if (i % 4 == 0) {
        assertSameRows(what + " unpruned", Unpruned.rows(table, at, random.filter()), matching);
        checkSelection(values, filtered, matching);
      }
    }
  }

  private static void checkSelection(RandomValues values, Scan scan, List<Row> expected) {
    Field field = values.pick(RandomFilter.addressable(scan.schema()));
    Scan narrow = scan.select(scan.schema().nameOf(field.id()));
    assertSameRows(
        "column " + field + " through tasks",
        narrow.tasks(3000).stream()
            .flatMap(Varve::read)
            .flatMap(batch -> batch.rows().stream())
            .map(row -> Row.of("only", RandomFilter.cell(row, narrow.schema(), field)))
            .toList(),
        expected.stream()
            .map(row -> Row.of("only", RandomFilter.cell(row, scan.schema(), field)))
            .toList());
  }

  static void assertSameRows(String what, List<Row> actual, List<Row> expected) {
    Map<Row, Integer> surplus = new HashMap<>();
    actual.forEach(row -> surplus.merge(row, 1, Integer::sum));
    expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
    assertThat(surplus.entrySet().stream().filter(row -> row.getValue() != 0).limit(4))
        .as("rows too many (+) or too few (-): %s", what)
        .isEmpty();
  }
}
