package io.varve.interop.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.ChangeFeed;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.CommitConflictException;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.history.At;
import io.varve.history.Snapshot;
import io.varve.internal.storage.Locations;
import io.varve.interop.JavaPeer;
import io.varve.interop.JavaWrites;
import io.varve.interop.PyPeer;
import io.varve.maintenance.ErasureReport;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The person with ID 3 is to be forgotten, and has the secret in every text of hers. */
@Tag("long")
class RowErasureTest {
  private static final String SECRET = "SeCrEt";
  private static final String HERS = "email = '" + SECRET + "'";
  private static final Predicate<Row> IS_HERS = row -> ((Number) row.get("id")).longValue() == 3;

  @TempDir Path warehouse;
  private Catalog catalog;
  private JavaPeer peer;

  @BeforeEach
  void open() {
    catalog = Varve.open(warehouse);
    peer = new JavaPeer(warehouse);
  }

  @AfterEach
  void close() {
    peer.close();
    catalog.close();
  }

  @ParameterizedTest
  @CsvSource({"1, ''", "2, ''", "3, ''", "1, email", "2, email", "3, email", "2, 'bucket(2, id)'"})
  void everySnapshotReadsAsBeforeLessTheRows(int version, String partition) throws IOException {
    Table table =
        people(
            version,
            definition ->
                (partition.isEmpty() ? definition : definition.partitionBy(partition))
                    .property("write.summary.partition-limit", "9")
                    .property("write.metadata.compression-codec", "gzip"));
    table.append(rows(1, 2, 3, 4, 5, 6));
    table.createTag("first", At.current());
    table.createBranch("audit", At.current());
    table.onBranch("audit").append(rows(3, 9));
    table.onBranch("audit").delete("id = 3");
    JavaWrites.append(java(), rows(7, 3, 8));
    table.delete("id IN (2, 5, 8)");
    table.update("id = 6", Map.of("city", "Quito"));
    attachStatistics(table);
    table.maintenance().optimize();
    table.evolve(update -> update.rename("email", "mail").promote("id", Type.LONG));
    table.delete("id = 3");

    ErasureReport report = erase(table, "mail = '" + SECRET + "'", IS_HERS);

    assertThat(report.warnings()).isEmpty();
    assertThat(report.commits()).hasSize(2).allMatch(commit -> commit.rowsDeleted() == 0);
    assertThat(table.scan(At.ref("first")).count()).isEqualTo(5);
    List<Row> current = table.scan().toList();
    java().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    assertThat(table.scan().toList()).isEqualTo(current);
    assertThat(table.maintenance().verifyDeep().problems()).isEmpty();
  }

  @Test
  void onlyTheFilesWithSuchRowsAreRewrittenAndADryRunCountsThem() throws IOException {
    Table table = people(2, plain -> plain);
    table.append(rows(1, 2));
    table.append(rows(3, 4));
    table.append(rows(3));
    table.append(rows(5));
    table.delete("id = 4");
    Set<Path> before = Warehouses.files(warehouse.resolve("db"));
    String firstList = java().snapshots().iterator().next().manifestListLocation();

    assertThat(table.maintenance().dryRun().eraseRows(HERS).summary())
        .isEqualTo("Would erase 2 stored rows, rewriting 3 files in 4 snapshots.");
    assertThat(Warehouses.files(warehouse.resolve("db"))).isEqualTo(before);
    assertThat(erase(table, HERS, IS_HERS).filesRewritten()).isEqualTo(3);

    before.retainAll(Warehouses.files(warehouse.resolve("db")));
    assertThat(before).filteredOn(file -> file.toString().endsWith(".parquet")).hasSize(2);
    assertThat(before).contains(Locations.path(firstList));
  }

  @Test
  void aFilterThatMatchesNothingCommitsNothingUnlessAFailedWriteLeftFiles() throws IOException {
    Table table = people(2, plain -> plain);
    table.append(rows(1));
    String before = table.metadataLocation();
    assertThat(table.maintenance().eraseRows(HERS).summary()).startsWith("No stored row matches");
    assertThatThrownBy(() -> table.maintenance().eraseRows("mail = 'x'"))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContainingAll("db.people", "mail");
    assertThat(table.metadataLocation()).isEqualTo(before);

    JavaWrites.dataFiles(java(), rows(3));
    assertThat(table.maintenance().eraseRows(HERS).copies()).hasSize(1);
    table.maintenance().force().eraseRows(HERS);
    assertThat(Warehouses.holding(warehouse, SECRET)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void allVersionsOfTheRowGoWithItsIdentifier(int version) throws IOException {
    Table table = people(version, plain -> plain);
    table.evolve(update -> update.identifierFields("id"));
    table.append(List.of(row(2), row(3).with("email", "old" + SECRET), row(4)));
    table.upsert(rows(3));
    table.upsert(List.of(row(3).with("email", "new" + SECRET), row(4).with("city", "Quito")));
    erase(table, HERS, IS_HERS);
  }

  @Test
  void aNameMeansDroppedColumnsTooAndAFileWithoutTheColumnDoesNotMatch() throws IOException {
    Table table = people(2, plain -> plain);
    table.append(rows(1, 3));
    table.evolve(update -> update.drop("email"));
    table.append(List.of(Row.of("id", 2)));
    table.evolve(update -> update.add("email", Type.STRING).add("phone", Type.STRING));
    table.append(
        List.of(
            Row.of("id", 3, "email", SECRET, "phone", "3"),
            Row.of("id", 4, "phone", "4"),
            Row.of("id", 5)));
    erase(table, HERS + " OR phone IS NULL", IS_HERS.or(row -> row.get("id").equals(5)));
    assertThat(table.scan().toList())
        .extracting(row -> row.get("id"))
        .containsExactlyInAnyOrder(1, 2, 4);
  }

  @ParameterizedTest
  @CsvSource({"2, email", "3, email", "2, id", "2, city"})
  void equalityDeletesKeepTheirMeaningWithoutHerValues(int version, String key) throws IOException {
    Table table = people(version, plain -> plain);
    table.append(rows(1, 2, 3, 4));
    // By city, her key also deletes another's row, and so is not hers alone.
    table.append(
        List.of(
            row(6).with("city", "Lima"), row(7).with("city", "Lima"), row(3).with("city", "Lima")));
    List<Row> keys =
        Stream.of(row(2), row(3), row(3).with("city", "Lima"))
            .map(row -> Row.of(key, row.get(key)))
            .distinct()
            .toList();
    java()
        .newRowDelta()
        .addDeletes(JavaWrites.equalityDeletes(java(), java().spec(), null, keys, key))
        .commit();
    table.append(rows(2, 3));
    erase(table, HERS, IS_HERS);
    assertThat(java().currentSnapshot().summary())
        .containsEntry("total-equality-deletes", key.equals("city") ? "2" : "1");
  }

  /** Her ID is also in a row that stays, so the key must; the rest of the deleted row need not. */
  @Test
  void anEqualityDeleteOfWholeRowsKeepsOnlyASharedKey() throws IOException {
    Table table = people(2, plain -> plain);
    table.append(List.of(row(1), row(3), row(4).with("id", 3)));
    java()
        .newRowDelta()
        .addDeletes(
            JavaWrites.equalityDeletes(java(), java().schema(), java().spec(), null, rows(3), "id"))
        .commit();
    erase(table, HERS, row -> SECRET.equals(row.get("email")));
    assertThat(table.scan().toList()).isEqualTo(rows(1));
  }

  @Test
  void aDeletedKeyGoesEvenIfNoRowHasIt() throws IOException {
    Table table = people(2, plain -> plain);
    table.append(rows(1));
    java()
        .newRowDelta()
        .addDeletes(
            JavaWrites.equalityDeletes(
                java(), java().spec(), null, List.of(Row.of("email", SECRET)), "email"))
        .commit();
    erase(table, HERS, IS_HERS);
  }

  @Test
  void oneDeleteFileForSeveralDataFilesFollowsEach() throws IOException {
    Table table = people(2, plain -> plain);
    List<DataFile> files =
        Stream.of(rows(3, 1, 2), rows(4, 5), rows(6, 3), rows(3, 3))
            .flatMap(rows -> JavaWrites.append(java(), rows).stream())
            .toList();
    java().newRowDelta().addDeletes(JavaWrites.positionDeleteFile(java(), files, 1)).commit();
    table.upgradeFormat(3);
    table.delete("id = 2");
    erase(table, HERS, IS_HERS);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void otherRowsKeepTheirRowIds(int firstVersion) {
    Table table = people(firstVersion, plain -> plain);
    table.append(rows(1, 3, 4));
    table.append(rows(3));
    table.append(rows(5, 3, 6));
    table.upgradeFormat(3);
    table.update("id = 4", Map.of("city", "Quito"));
    table.append(rows(3, 7));
    table.maintenance().optimize();
    Function<Long, List<Row>> lineage =
        id ->
            table
                .scan(id)
                .select("id", "_row_id", "_last_updated_sequence_number")
                .where("id != 3")
                .toList();
    Map<Long, List<Row>> before = bySnapshot(table, lineage);
    table.maintenance().eraseRows(HERS);
    before.forEach(
        (id, rows) -> assertThat(lineage.apply(id)).containsExactlyInAnyOrderElementsOf(rows));
    table.append(rows(8));
    assertThat(table.scan().select("_row_id").toList()).doesNotHaveDuplicates();
  }

  @Test
  void theEntryOfAnExpiredFileLosesHerPartitionAndBounds() throws IOException {
    Table table = people(2, plain -> plain.partitionBy("email"));
    JavaWrites.append(java(), rows(1, 3)).stream()
        .filter(file -> file.location().contains(SECRET))
        .forEach(file -> java().newDelete().deleteFile(file).commit());
    table.maintenance().force().vacuum(Duration.ZERO);
    erase(table, "id = 3", IS_HERS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"directory", "summary", "statistics"})
  void whatOutlastsHerExpiredRowsGoesToo(String trace) throws IOException {
    String summaries = trace.equals("summary") ? "9" : "0";
    Table table =
        people(
            2,
            plain ->
                plain.partitionBy("email").property("write.summary.partition-limit", summaries));
    table.append(rows(3));
    java().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    JavaWrites.append(java(), rows(1));
    java().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    if (!trace.equals("directory")) {
      Files.delete(Locations.path(table.location()).resolve("data/email=" + SECRET));
    }
    if (trace.equals("statistics")) {
      attachStatistics(table);
    }
    erase(table, HERS, IS_HERS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPuffinFooterLosesThePathOfHerFileAfterItsVectorHasExpired(boolean fileExpires)
      throws IOException {
    Table table = people(3, plain -> plain.partitionBy("email"));
    table.append(rows(1, 1, 3, 3));
    List<DataFile> files = new ArrayList<>();
    java().currentSnapshot().addedDataFiles(java().io()).forEach(files::add);
    if (!fileExpires) {
      table.createTag("first", At.current());
    }
    RowDelta delta =
        java().newRowDelta().validateFromSnapshot(java().currentSnapshot().snapshotId());
    JavaWrites.deletionVectors(java(), files, 0).forEach(delta::addDeletes);
    delta.commit();
    table.delete(HERS);
    table.append(rows(2));
    table.maintenance().force().vacuum(Duration.ZERO);
    erase(table, HERS, IS_HERS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "string; int; phone = 47",
        "string; int; phone IN ('47', 'none')",
        "int; string; phone IN ('47', 'none')",
        "int; string; phone = 'none' OR phone = '47'"
      })
  void aDroppedNamesakeOfAnotherTypeIsSearchedToo(String old, String current, String filter)
      throws IOException {
    Table table = people(2, plain -> plain);
    Function<String, Type> type = name -> name.equals("int") ? Type.INT : Type.STRING;
    Function<Integer, Object> phone = number -> old.equals("int") ? number : "" + number;
    table.evolve(update -> update.add("phone", type.apply(old)));
    table.append(
        List.of(row(1).with("phone", phone.apply(46)), row(3).with("phone", phone.apply(47))));
    table.evolve(update -> update.drop("phone"));
    table.evolve(update -> update.add("phone", type.apply(current)));

    assertThat(erase(table, filter, IS_HERS).warnings()).isEmpty();
    assertThat(table.maintenance().eraseRows("phone LIKE '9%'").warnings())
        .singleElement()
        .asString()
        .contains("phone", "type int");
    assertThatThrownBy(() -> table.maintenance().eraseRows("id = 'none'"))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void rememberedDeletesLoseHerKeyAndKeepTheOthers() throws IOException {
    Table table = people(2, plain -> plain);
    table.append(rows(2, 3));
    Consumer<List<Row>> merge =
        rows ->
            table.merge(
                rows, options -> options.on("email").latestBy("id").deleteWhen("city = 'gone'"));
    merge.accept(
        Stream.of(row(2), row(3)).map(row -> row.with("id", 50).with("city", "gone")).toList());
    erase(table, "id = 3", IS_HERS);
    merge.accept(rows(2));
    assertThat(table.scan().count()).isZero();
  }

  @Test
  void tenThousandKeysAreOnePass() {
    Table table = people(2, plain -> plain.sortBy("id"));
    table.append(rows(IntStream.range(0, 30_000).toArray()));
    List<String> steps = new ArrayList<>();
    String keys =
        IntStream.range(0, 10_000).mapToObj(i -> "" + 3 * i).collect(Collectors.joining(", "));
    ErasureReport report =
        table
            .maintenance()
            .withProgress(progress -> steps.add(progress.step() + " " + progress.done()))
            .eraseRows("id IN (" + keys + ")");
    assertThat(report.filesRewritten()).isOne();
    assertThat(steps).containsOnlyOnce("Finding rows 1", "Rewriting files 1");
    assertThat(table.scan(At.version(0)).rows().map(row -> row.get("id")))
        .containsExactlyElementsOf(
            IntStream.range(0, 30_000).filter(id -> id % 3 != 0).boxed().toList());
  }

  @Test
  void commitsThatLandMeanwhileAreErasedToo() throws IOException {
    Table table = people(3, plain -> plain);
    table.append(rows(1, 3, 4, 5));
    Deque<Runnable> writes =
        new ArrayDeque<>(
            List.of(
                () -> JavaWrites.append(java(), rows(3, 6)),
                () -> {
                  table.append(rows(7));
                  table.delete("id = 4");
                }));
    table
        .maintenance()
        .withProgress(
            progress -> {
              if (progress.step().equals("Rewriting snapshots") && progress.done() == 0) {
                writes.remove().run();
              }
            })
        .eraseRows(HERS);
    assertThat(writes).isEmpty();
    assertThat(Warehouses.holding(warehouse, SECRET)).isEmpty();
    assertThat(JavaPeer.rows(java())).containsExactlyInAnyOrderElementsOf(rows(1, 5, 6, 7));
  }

  @Test
  void writesThatBeganEarlierCannotBringHerBack() throws IOException {
    Table table = people(2, plain -> plain);
    DataFile mixed = JavaWrites.append(java(), rows(1, 3)).get(0);
    DataFile alone = JavaWrites.append(java(), rows(3)).get(0);
    List<RewriteFiles> rewrites =
        Stream.of(mixed, alone)
            .map(
                old ->
                    java()
                        .newRewrite()
                        .validateFromSnapshot(java().currentSnapshot().snapshotId())
                        .deleteFile(old)
                        .addFile(JavaWrites.dataFiles(java(), rows(3)).get(0)))
            .toList();
    assertThatThrownBy(
            () ->
                table.transaction(
                    transaction -> {
                      transaction.append(transaction.scan().toList());
                      table.maintenance().force().eraseRows(HERS);
                    }))
        .isInstanceOf(CommitConflictException.class);
    rewrites.forEach(
        rewrite -> assertThatThrownBy(rewrite::commit).isInstanceOf(ValidationException.class));
    assertThat(Warehouses.holding(warehouse, SECRET)).isEmpty();
  }

  @Test
  void theReportListsClonesAndFeedsAndNoChangeIsEmitted() {
    Table table = people(2, plain -> plain);
    long first = table.append(rows(1, 3)).snapshotId();
    try (ChangeFeed feed = table.follow("billing")) {
      assertThat(feed.poll(Duration.ZERO).count()).isEqualTo(2);
      feed.acknowledge();
    }
    Table clone = catalog.cloneTable("db.people", "db.clone");
    assertThat(table.maintenance().eraseRows(HERS).copies())
        .containsExactly(clone.location(), "feed billing");
    assertThat(clone.scan().toList()).isEqualTo(rows(1, 3));
    assertThat(table.changes(At.snapshot(first), At.current())).isEmpty();
  }

  @Test
  @Tag("interop")
  void pyIcebergReadsEverySnapshotAfterwardsAndCommitsOnTop() throws IOException {
    Table table = people(2, plain -> plain);
    PyPeer.run(
        warehouse,
        "append('db.people', [{'id': i, 'email': 'SeCrEt' if i == 3 else f'm{i}', 'city': f'c{i}'} for i in (3, 1, 2)])");
    table.delete("id = 1");
    erase(table, HERS, IS_HERS);
    String after = PyPeer.shown(rows(2));
    assertThat(
            PyPeer.run(
                warehouse, "show_every_snapshot('db.people')\nappend('db.people', [{'id': 4}])"))
        .containsExactly(PyPeer.shown(rows(1, 2)), after, after);
    assertThat(table.scan().count()).isEqualTo(2);
  }

  /**
   * Checks each snapshot in both engines against what Java read before, and searches every file.
   */
  private ErasureReport erase(Table table, String filter, Predicate<Row> gone) throws IOException {
    Map<Long, List<Row>> before = bySnapshot(table, id -> JavaPeer.rows(java(), id));
    List<Instant> times = table.snapshots().stream().map(Snapshot::committedAt).toList();
    assertThat(Warehouses.holding(warehouse, SECRET)).isNotEmpty();

    ErasureReport report = table.maintenance().eraseRows(filter);

    assertThat(Warehouses.holding(warehouse, SECRET)).isEmpty();
    assertThat(table.snapshots()).map(Snapshot::committedAt).containsAll(times);
    before.forEach(
        (id, rows) -> {
          List<Row> expected = rows.stream().filter(gone.negate()).toList();
          assertThat(table.scan(id).toList()).containsExactlyInAnyOrderElementsOf(expected);
          assertThat(table.scan(id).count()).isEqualTo(expected.size());
          assertThat(JavaPeer.rows(java(), id)).containsExactlyInAnyOrderElementsOf(expected);
        });
    var java = java();
    for (var snapshot : java.snapshots()) {
      long stored =
          snapshot.dataManifests(java.io()).stream()
              .mapToLong(manifest -> manifest.addedRowsCount() + manifest.existingRowsCount())
              .sum();
      assertThat(snapshot.summary()).containsEntry("total-records", "" + stored);
    }
    assertThat(table.maintenance().verifyDeep().problems()).isEmpty();
    assertThat(table.maintenance().eraseRows(filter).commits()).isEmpty();
    return report;
  }

  private void attachStatistics(Table table) throws IOException {
    Path sketch =
        Files.writeString(Locations.path(table.location()).resolve("metadata/a.stats"), SECRET);
    java()
        .updateStatistics()
        .setStatistics(
            new GenericStatisticsFile(
                java().currentSnapshot().snapshotId(), sketch.toString(), 6, 0, List.of()))
        .commit();
  }

  private static Map<Long, List<Row>> bySnapshot(Table table, Function<Long, List<Row>> rows) {
    return table.snapshots().stream().map(Snapshot::id).collect(Collectors.toMap(id -> id, rows));
  }

  private Table people(int version, UnaryOperator<TableDefinition> settings) {
    String mode = version == 1 ? "copy-on-write" : "merge-on-read";
    return catalog.createTable(
        "db.people",
        settings.apply(
            TableDefinition.of(Schema.parse("id int not null, email string, city string"))
                .formatVersion(version)
                .property("write.delete.mode", mode)
                .property("write.merge.mode", mode)));
  }

  private org.apache.iceberg.Table java() {
    return peer.table("db.people");
  }

  private static Row row(int id) {
    return Row.of(
        "id",
        id,
        "email",
        id == 3 ? SECRET : "m" + id,
        "city",
        id == 3 ? SECRET + "ville" : "c" + id);
  }

  private static List<Row> rows(int... ids) {
    return IntStream.of(ids).mapToObj(RowErasureTest::row).toList();
  }
}
