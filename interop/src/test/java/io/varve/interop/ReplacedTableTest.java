package io.varve.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.history.At;
import io.varve.history.RowChange;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * History across Iceberg Java's {@code REPLACE TABLE}, which keeps a column's field ID whatever its
 * new type is. The table has the IDs 1 and 2 before, and 1 and 3 after.
 */
@Tag("long")
class ReplacedTableTest {
  /** A type, and two values of it. */
  record Column(String type, Object first, Object second) {
    @Override
    public String toString() {
      return type;
    }
  }

  private static final Column INT = new Column("int", 1, 2);
  private static final Column LONG = new Column("long", 1L, 5_000_000_000L);
  private static final Column FLOAT = new Column("float", 0.5f, 0.1f);
  private static final Column DOUBLE = new Column("double", 0.5, 0.1);
  private static final Column TEXT = new Column("string", "1", "two");
  private static final Column CENTS = decimals("decimal(9, 2)", "1.00", "2.50");
  private static final Column MANY_CENTS = decimals("decimal(20, 2)", "1.00", "123456789012.50");
  private static final Column MILLS = decimals("decimal(9, 3)", "0.100", "1.000");
  private static final Column DATE =
      new Column("date", LocalDate.of(2024, 1, 5), LocalDate.of(1999, 2, 3));
  private static final Column TIME =
      new Column(
          "timestamp", LocalDateTime.of(2024, 1, 5, 0, 0), LocalDateTime.of(2001, 2, 3, 4, 5));
  private static final Column INSTANT =
      new Column("timestamptz", Instant.parse("2024-01-05T00:00:00Z"), Instant.EPOCH);
  private static final Column INTS = new Column("list<int>", List.of(1), List.of(2, 3));
  private static final Column LONGS = new Column("list<long>", List.of(1L), List.of(1L << 40));
  private static final Column TEXTS = new Column("list<string>", List.of("1"), List.of("two"));
  private static final Column MAP = new Column("map<int, int>", Map.of(1, 1), Map.of(2, 3));
  private static final Column STRUCT = new Column("struct<a: int>", Row.of("a", 1), Row.of("a", 2));
  private static final Column TEXT_STRUCT =
      new Column("struct<a: string>", Row.of("a", "1"), Row.of("a", "two"));

  /** The spec's promotions in every format version, and what they make of a value. */
  private static final Map<List<Column>, UnaryOperator<Object>> PROMOTIONS =
      Map.of(
          List.of(INT, LONG), value -> ((Integer) value).longValue(),
          List.of(FLOAT, DOUBLE), value -> ((Float) value).doubleValue(),
          List.of(CENTS, MANY_CENTS), value -> value,
          List.of(INTS, LONGS),
              value -> ((List<?>) value).stream().map(n -> ((Integer) n).longValue()).toList());

  record Case(Column old, Column now, String partition, int format) {
    /** Format 3 also promotes a date, unless that would change its partition. */
    UnaryOperator<Object> promotion(Column from, Column to) {
      return from.equals(DATE) && to.equals(TIME) && format == 3 && partition.isEmpty()
          ? value -> ((LocalDate) value).atStartOfDay()
          : PROMOTIONS.get(List.of(from, to));
    }

    /** Rows that are only compared are subject to neither condition. */
    Case compared() {
      return new Case(old, now, "", 3);
    }

    /** The rows of one side in the wider of the two types, if there is one. */
    List<Row> widest(Column side, List<Row> rows) {
      UnaryOperator<Object> promotion = promotion(side, side.equals(old) ? now : old);
      return promotion == null
          ? rows
          : rows.stream().map(row -> row.with("v", promotion.apply(row.get("v")))).toList();
    }

    List<Row> before() {
      return List.of(Row.of("id", 1, "v", old.first), Row.of("id", 2, "v", old.second));
    }

    List<Row> after() {
      return List.of(Row.of("id", 1, "v", now.first), Row.of("id", 3, "v", now.second));
    }
  }

  static Stream<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (List<Column> pair :
        List.of(
            List.of(INT, LONG),
            List.of(CENTS, MANY_CENTS),
            List.of(DATE, TIME),
            List.of(INT, TEXT),
            List.of(INT, DATE),
            List.of(LONG, TIME),
            List.of(CENTS, MILLS),
            List.of(TIME, INSTANT))) {
      for (String partition : List.of("", "v", "bucket(16, v)")) {
        addBothWays(cases, pair, partition, 2);
      }
    }
    for (List<Column> pair :
        List.of(
            List.of(FLOAT, DOUBLE),
            List.of(INT, FLOAT),
            List.of(INTS, LONGS),
            List.of(INTS, TEXTS),
            List.of(INTS, MAP),
            List.of(INT, STRUCT),
            List.of(STRUCT, TEXT_STRUCT))) {
      addBothWays(cases, pair, "", 2);
    }
    addBothWays(cases, List.of(INT, TEXT), "v", 1);
    addBothWays(cases, List.of(INT, TEXT), "v", 3);
    addBothWays(cases, List.of(DATE, TIME), "v", 3);
    addBothWays(cases, List.of(DATE, TIME), "bucket(16, v)", 3);
    return cases.stream();
  }

  private static void addBothWays(List<Case> to, List<Column> pair, String partition, int format) {
    to.add(new Case(pair.get(0), pair.get(1), partition, format));
    to.add(new Case(pair.get(1), pair.get(0), partition, format));
  }

  @TempDir Path warehouse;
  private Catalog catalog;
  private JavaPeer java;
  private Table table;
  private At before;
  private At after;

  @BeforeEach
  void open() {
    catalog = Varve.open(warehouse);
    java = new JavaPeer(warehouse);
  }

  @AfterEach
  void close() {
    java.close();
    catalog.close();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void rowsAreComparedInTheWiderTypeOrNotAtAll(Case stored) {
    createAndReplace(stored);
    Case c = stored.compared();
    assertThat(table.diff(before, after).schemaChanges()).isNotEmpty();
    if (c.promotion(c.old, c.now) == null && c.promotion(c.now, c.old) == null) {
      for (List<At> way : List.of(List.of(before, after), List.of(after, before))) {
        assertRefused(() -> table.diff(way.get(0), way.get(1)).rows().toList());
        assertRefused(() -> table.changes(way.get(0), way.get(1), "id").toList());
      }
      return;
    }
    Row gone = c.widest(c.old, c.before()).get(1);
    Row added = c.widest(c.now, c.after()).get(1);
    assertChanges(table.diff(before, after).rows(), gone, added);
    assertChanges(table.diff(after, before, "id").rows(), added, gone);
    assertChanges(table.changes(before, after, "id"), gone, added);
    assertChanges(table.changes(after, before), added, gone);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void eachSideIsRestoredWithItsSchemaAndStaysWritable(Case c) {
    createAndReplace(c);
    if (c.promotion(c.old, c.now) == null) {
      assertRefused(() -> table.restoreRows(before));
      assertRefused(() -> table.rollback(before));
    } else {
      table.restoreRows(before);
      assertRows(c.widest(c.old, c.before()));
    }
    table.restore(before);
    assertRows(c.widest(c.old, c.before()));
    assertThat(table.diff(before, At.current()).rows()).isEmpty();
    table.restore(after);
    assertRows(c.widest(c.now, c.after()));
    assertThat(table.diff(after, At.current()).rows()).isEmpty();

    table.restore(before);
    List<Row> rows = new ArrayList<>(c.widest(c.old, c.before()));
    rows.add(rows.get(0).with("id", 4));
    table.append(rows.subList(2, 3));
    rows.add(rows.get(1).with("id", 5));
    JavaWrites.append(java.table("shop.t"), rows.subList(3, 4));
    java.table("shop.t").expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    assertRows(rows);
  }

  @ParameterizedTest
  @MethodSource("casesWithKeys")
  void deletesFromBeforeTheReplacementKeepTheirTypes(Case c) {
    table = catalog.createTable("shop.t", definition(c.old, c.partition).formatVersion(c.format));
    At full = At.snapshot(table.append(c.before()).snapshotId());
    org.apache.iceberg.Table peer = java.table("shop.t");
    List<Row> gone = c.before().subList(1, 2);
    peer.newRowDelta()
        .addDeletes(
            JavaWrites.equalityDeletes(
                peer,
                peer.spec(),
                c.partition.isEmpty()
                    ? null
                    : JavaWrites.partitioned(peer, gone).keySet().iterator().next(),
                List.of(Row.of("v", c.old.second)),
                "v"))
        .commit();
    before = At.snapshot(peer.currentSnapshot().snapshotId());
    replace(c.now, c.partition, c.after());
    List<Row> left = c.before().subList(0, 1);

    assertThat(table.scan(before).toList()).isEqualTo(left);
    assertThat(table.scan(before).where(Filter.col("v").eq(c.old.first)).toList()).isEqualTo(left);
    assertThat(table.diff(full, before).rows().map(RowChange::before)).isEqualTo(gone);
    assertThat(table.changes(full, before).map(RowChange::before)).isEqualTo(gone);
    Table clone = catalog.cloneTable("shop.t", "shop.clone", before);
    assertThat(clone.scan().where(Filter.col("v").eq(c.old.first)).toList()).isEqualTo(left);
    assertThat(JavaPeer.rows(JavaPeer.open(clone))).isEqualTo(left);
    try (Catalog backup = Varve.open(warehouse.resolve("backup"))) {
      catalog.maintenance().copyTo(backup.maintenance());
      assertThat(backup.table("shop.t").scan(before).toList()).isEqualTo(left);
    }
    assertThat(table.restore(before).rowsAdded()).isEqualTo(1);
    assertRows(c.widest(c.old, left));
  }

  static Stream<Case> casesWithKeys() {
    return cases().filter(c -> c.format > 1 && !c.old.type.matches("float|double|.*<.*"));
  }

  @Test
  void aDatePromotesInFormat3() {
    Case c = new Case(DATE, TIME, "", 3);
    rowsAreComparedInTheWiderTypeOrNotAtAll(c);
    table.restore(before);
    assertThat(table.scan().toList()).containsExactlyElementsOf(c.widest(DATE, c.before()));
  }

  @Test
  void aPromotedDateStaysWideThoughItIsAPartitionSourceSince() {
    Case c = new Case(DATE, TIME, "", 3);
    table = catalog.createTable("shop.t", definition(DATE, "").formatVersion(3));
    before = At.snapshot(table.append(c.before()).snapshotId());
    table.evolve(s -> s.promote("v", Type.TIMESTAMP).addPartitionField("v"));
    table.overwrite(c.after());
    table.restore(before);
    assertThat(table.scan().toList()).containsExactlyElementsOf(c.widest(DATE, c.before()));
  }

  @Test
  void aTypeThatCameBackIsComparedAcrossTheOneBetween() {
    Case c = new Case(INT, TEXT, "v", 2);
    createAndReplace(c);
    Row added = Row.of("id", 7, "v", 7);
    At again = replace(INT, "v", List.of(c.before().get(0), added));
    assertChanges(table.diff(before, again).rows(), c.before().get(1), added);
    assertChanges(table.changes(before, again), c.before().get(1), added);
  }

  @Test
  void changesAreRefusedIfACommitOnTheWayHasAnUnrelatedType() {
    createAndReplace(new Case(INT, TEXT, "", 2));
    table.restore(before);
    assertRefused(() -> table.changes(before, At.current()).toList());
  }

  private void createAndReplace(Case c) {
    table = catalog.createTable("shop.t", definition(c.old, c.partition).formatVersion(c.format));
    before = At.snapshot(table.append(c.before()).snapshotId());
    after = replace(c.now, c.partition, c.after());
  }

  private At replace(Column column, String partition, List<Row> rows) {
    org.apache.iceberg.Table template =
        JavaPeer.open(
            catalog.createTable("lab.t" + catalog.tables().size(), definition(column, partition)));
    Transaction replace =
        java.catalog()
            .newReplaceTableTransaction(
                TableIdentifier.parse("shop.t"), template.schema(), template.spec(), false);
    JavaWrites.append(replace.table(), rows);
    replace.commitTransaction();
    return At.snapshot(table.scan().snapshot().orElseThrow().id());
  }

  private static TableDefinition definition(Column column, String partition) {
    TableDefinition definition = TableDefinition.of(Schema.parse("id int, v " + column.type));
    return partition.isEmpty() ? definition : definition.partitionBy(partition);
  }

  /** A filter shows whether the files' partitions and bounds still fit the column's type. */
  private void assertRows(List<Row> expected) {
    assertThat(table.scan().toList()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(JavaPeer.rows(java.table("shop.t"))).containsExactlyInAnyOrderElementsOf(expected);
    if (!table.schema().field("v").type().isNested()) {
      for (Row row : expected) {
        assertThat(table.scan().where(Filter.col("v").eq(row.get("v"))).toList())
            .containsExactlyInAnyOrderElementsOf(
                expected.stream().filter(other -> other.get("v").equals(row.get("v"))).toList());
      }
    }
  }

  private static void assertChanges(Stream<RowChange> changes, Row deleted, Row inserted) {
    assertThat(changes.map(change -> List.of(change.kind(), change.row())))
        .containsExactlyInAnyOrder(
            List.of(RowChange.Kind.DELETE, deleted), List.of(RowChange.Kind.INSERT, inserted));
  }

  private static void assertRefused(Supplier<?> call) {
    assertThatThrownBy(call::get)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("shop.t", "column 'v");
  }

  private static Column decimals(String type, String first, String second) {
    return new Column(type, new BigDecimal(first), new BigDecimal(second));
  }
}
