package io.varve.embedded.imports;

import static io.varve.fixtures.ParquetJava.group;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.Scan;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.InvalidInputException;
import io.varve.error.MissingFileException;
import io.varve.fixtures.ParquetJava;
import io.varve.history.Commit;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest {
  private static final String PETS = "required int32 id; optional binary breed (STRING);";

  @TempDir Path directory;
  private Catalog catalog;
  private int files;

  @BeforeEach
  void open() {
    catalog = Varve.open(directory.resolve("warehouse"));
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  private Table table(String columns, String... partitions) {
    return catalog.createTable(
        "db.t" + files++, TableDefinition.of(Schema.parse(columns)).partitionBy(partitions));
  }

  private String file(String fields, List<?>... rows) {
    return file(ParquetJava.of(fields), rows);
  }

  private String file(ParquetJava writer, List<?>... rows) {
    return writer.write(directory.resolve("f" + files++ + ".parquet"), List.of(rows)).toString();
  }

  private static ParquetJava withoutStatistics(String fields) {
    return ParquetJava.of(fields).with(ParquetProperties.builder().withStatisticsEnabled(false));
  }

  private static List<Object> column(Scan scan, String name) {
    return scan.toList().stream().map(row -> row.get(name)).toList();
  }

  private static void assertRefused(Table table, Runnable call, String... words) {
    String before = table.metadataLocation();
    assertThatThrownBy(call::run)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(words);
    assertThat(table.metadataLocation()).isEqualTo(before);
  }

  private static void assertRefusedInPlace(Table table, String file, String... words) {
    assertRefused(table, () -> table.importParquetInPlace(List.of(file)), words);
  }

  @Test
  void aValueThatIsOnlyInADirectoryNameDoesNotBecomeNull() throws IOException {
    Table table = table("id int, breed string", "breed");
    Path pugs = Files.createDirectory(directory.resolve("breed=pug"));
    String bare =
        ParquetJava.of("required int32 id;")
            .write(pugs.resolve("bare.parquet"), List.of(group(1)))
            .toString();
    assertRefused(table, () -> table.importParquet(List.of(bare)), "'breed'", "hive_partitioning");
    assertRefusedInPlace(table, bare, "'breed'");

    Path whole =
        ParquetJava.of(PETS).write(pugs.resolve("whole.parquet"), List.of(group(1, "pug")));
    table.importParquet(List.of(whole.toString()));
    assertThat(column(table.scan(), "breed")).containsExactly("pug");
  }

  @Test
  void aFilesRowsCanBeUpsertedWithTheTypesThatTheTableSettles() {
    Table table = table("id long not null, breed string");
    table.importParquet(List.of(file(PETS, group(1, "pug"))));
    String unmarked = file("required int32 id; optional binary breed;", group(1, "collie"));
    table.upsert(catalog.parquetFiles().read(unmarked, table.schema()), "id");
    assertThat(column(table.scan(), "breed")).containsExactly("collie");
  }

  @Test
  void aCopyMatchesByNameWhateverTheFieldIdsAndIsOneCommit() {
    Table table = table("id long not null, breed string, age int", "breed");
    String swapped =
        file(
            "optional binary BREED (STRING) = 1; optional int32 id = 2;",
            group("pug", 1),
            group("tabby", 2));
    Commit commit = table.importParquet(List.of(swapped, file(PETS, group(3, null))));

    assertThat(commit.rowsAdded()).isEqualTo(3);
    assertThat(table.snapshots()).hasSize(1);
    assertThat(table.scan().toList())
        .containsExactlyInAnyOrder(
            Row.of("id", 1L, "breed", "pug", "age", null),
            Row.of("id", 2L, "breed", "tabby", "age", null),
            Row.of("id", 3L, "breed", null, "age", null));
    assertRefusedInPlace(table, swapped, "field IDs conflict", "copying");
  }

  @Test
  void aCopyThatFailsNamesTheFileAndLeavesNothing() throws IOException {
    Table table = table("id int not null, breed string not null");
    String bad = file(PETS, group(2, "pug"), group(3, null));
    assertRefused(
        table,
        () -> table.importParquet(List.of(file(PETS, group(1, "pug")), bad)),
        bad,
        "row 2",
        "breed");
    try (Stream<Path> left = Files.walk(directory.resolve("warehouse"))) {
      assertThat(left.map(Path::toString)).noneMatch(name -> name.endsWith(".parquet"));
    }
    assertThatThrownBy(() -> table.importParquet(List.of("absent.parquet")))
        .isInstanceOf(MissingFileException.class)
        .hasMessageContaining("absent.parquet");
  }

  @Test
  void anUnknownColumnIsRefusedUnlessTheSchemaMayBeMerged() {
    String file = file(PETS, group(1, "pug"));
    Table copied = table("id int");
    Table adopted = table("id int");
    assertRefused(copied, () -> copied.importParquet(List.of(file)), file, "breed");
    assertRefusedInPlace(adopted, file, file, "breed");

    copied.withSchemaMerge().importParquet(List.of(file));
    adopted.withSchemaMerge().importParquetInPlace(List.of(file));
    assertThat(copied.scan().toList())
        .containsExactly(Row.of("id", 1, "breed", "pug"))
        .isEqualTo(adopted.scan().toList());
  }

  @Test
  void whereAFileLeavesTheTypeOpenTheTablesIsTakenIfNothingIsLost() {
    Table table = table("name string, at timestamp");
    String fields = "required binary name; required int64 at (TIMESTAMP(NANOS,false));";
    String whole = file(fields, group("é", 1000));
    table.importParquet(List.of(whole));
    assertThat(table.scan().toList())
        .containsExactly(
            Row.of("name", "é", "at", LocalDateTime.parse("1970-01-01T00:00:00.000001")));

    assertRefused(
        table,
        () -> table.importParquet(List.of(file(fields, group("a", 1001)))),
        "'at'",
        "nanoseconds");
    assertRefused(
        table,
        () -> table.importParquet(List.of(file(fields, group(new byte[] {-1}, 0)))),
        "'name'",
        "UTF-8");
    assertRefusedInPlace(table, whole, "nanoseconds", "copying");
  }

  @Test
  void aFileInPlaceFollowsRenamesAndDoesNotFeedAColumnAddedAgain() {
    Table table = table("id long, Breed string");
    String file = file(PETS, group(1, "pug"));
    table.importParquetInPlace(List.of(file));
    assertThat(column(table.inspect("files"), "file_path")).containsExactly("file://" + file);

    table.evolve(update -> update.rename("Breed", "kind"));
    table.importParquetInPlace(List.of(file(PETS, group(2, "tabby"))));
    assertThat(column(table.scan().where("kind > 'a'"), "kind"))
        .containsExactlyInAnyOrder("pug", "tabby");

    table.evolve(update -> update.drop("kind").add("breed", Type.STRING));
    assertThat(column(table.scan(), "breed")).containsExactly(null, null);
    assertRefusedInPlace(table, file(PETS, group(3, "pug")), "name mapping", "copying");
  }

  @Test
  void aFileWithTheTablesOwnIdsNeedsNoMapping() {
    Table table = table("id int, breed string");
    table.importParquetInPlace(
        List.of(
            file("optional binary breed (STRING) = 2; required int32 id = 1;", group("pug", 1))));
    assertThat(table.scan().toList()).containsExactly(Row.of("id", 1, "breed", "pug"));
    assertThat(table.properties())
        .doesNotContainKey("schema.name-mapping.default")
        .containsEntry("varve.imports-in-place", "true");
    assertRefusedInPlace(
        table,
        file("required int32 id = 1; optional binary breed (STRING);", group(2, "pug")),
        "field IDs conflict");
  }

  @Test
  void aFileIsAddedOnlyOnceHoweverItIsSpelled() throws IOException {
    Table table = table("id int, breed string");
    String file = file(PETS, group(1, "a"), group(2, "b"), group(3, "c"));
    assertRefused(
        table, () -> table.importParquetInPlace(List.of(file, "file:" + file)), "listed twice");
    table.importParquetInPlace(List.of(file));
    String link =
        Files.createSymbolicLink(directory.resolve("link.parquet"), Path.of(file)).toString();
    for (String spelling : List.of(file, "file://" + file, link, file.replace("/f", "/./f"))) {
      assertRefusedInPlace(table, spelling, "has it already");
    }
    assertThat(table.scan().count()).isEqualTo(3);

    table.delete("id > 0");
    assertRefusedInPlace(table, file, "removed from the table before");
  }

  @Test
  void ofTwoConcurrentImportsOfAFileOneFailsAndTheFileStays() {
    Table table = table("id int, breed string");
    List<String> file = List.of(file(PETS, group(1, "a")));
    assertThatThrownBy(
            () ->
                table.transaction(
                    transaction -> {
                      transaction.importParquetInPlace(file);
                      table.importParquetInPlace(file);
                    }))
        .hasMessageContaining("has it already");
    assertThat(column(table.scan(), "id")).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNullPartitionIsNotTheTextNull(boolean statistics) {
    ParquetJava writer = statistics ? ParquetJava.of(PETS) : withoutStatistics(PETS);
    Table pets = table("id int, breed string", "breed");
    pets.importParquetInPlace(
        List.of(file(writer, group(1, null)), file(writer, group(2, "null"))));
    assertThat(column(pets.scan().where("breed is null"), "id")).containsExactly(1);
    assertThat(column(pets.scan().where("breed = 'null'"), "id")).containsExactly(2);
    assertRefusedInPlace(
        pets, file(writer, group(3, "pug"), group(4, null)), "more than one partition", "'breed'");

    Table lifts = table("id int, floor int", "floor");
    String fields = "required int32 id; optional int32 floor;";
    lifts.importParquetInPlace(
        List.of(
            file(fields, group(1, null)),
            file(fields, group(2, 0)),
            file("required int32 id;", group(3))));
    assertThat(column(lifts.scan().where("floor is null"), "id")).containsExactlyInAnyOrder(1, 3);
  }

  @Test
  void boundsInOneBucketDoNotProveThatTheRowsBetweenAre() {
    // By the spec's hash, 1 and 4 lie in bucket 0 of 2, and 3 in bucket 1.
    Table table = table("id int", "bucket(2, id)");
    assertRefusedInPlace(
        table, file("required int32 id;", group(1), group(3), group(4)), "more than one partition");
    table.importParquetInPlace(List.of(file("required int32 id;", group(1), group(4))));
    assertThat(column(table.scan().where("id = 4"), "id")).containsExactly(4);
  }

  @Test
  void aDayIsFoundFromMillisecondBounds() {
    Table table = table("at timestamptz", "day(at)");
    String fields = "required int64 at (TIMESTAMP(MILLIS,true));";
    table.importParquetInPlace(List.of(file(fields, group(-86_400_000), group(-1))));
    assertThat(column(table.scan().where("at > '1969-12-31T12:00:00Z'"), "at"))
        .containsExactly(Instant.ofEpochMilli(-1));
    assertRefusedInPlace(table, file(fields, group(-1), group(0)), "more than one partition");
  }

  @Test
  void listGroupsOfOtherNamesAreRead() {
    String file =
        file(
            "required int32 id; optional group steps (LIST) { repeated group bag { optional binary array_element (STRING); } }",
            group(1, group(List.of(group("mix"), group("bake")))));
    Table recipes = table("id int, steps list<string>");
    recipes.importParquetInPlace(List.of(file));
    recipes.importParquet(List.of(file));
    assertThat(column(recipes.scan(), "steps"))
        .containsExactly(List.of("mix", "bake"), List.of("mix", "bake"));
  }

  @Test
  void aFileWithoutStatisticsIsImportedAndFiltered() {
    Table gauges = table("level int");
    gauges.importParquetInPlace(
        List.of(file(withoutStatistics("optional int32 level;"), group(2), group(5))));
    assertThat(column(gauges.scan().where("level = 5"), "level")).containsExactly(5);
  }

  @Test
  void aRequiredColumnTakesAnOptionalOneOnlyIfItHasNoNulls() {
    Table table = table("id int, breed string not null");
    table.importParquetInPlace(
        List.of(file(PETS, group(1, "a")), file(withoutStatistics(PETS), group(2, "b"))));
    assertThat(table.scan().count()).isEqualTo(2);
    assertRefusedInPlace(table, file(withoutStatistics(PETS), group(3, null)), "breed", "null");
    assertRefusedInPlace(
        table, file("required int32 id;", group(3)), "lacks the required column 'breed'");
  }

  @Test
  void aTypeThatEnginesWouldMisreadIsRefusedInPlace() {
    assertRefusedInPlace(table("id int"), file("required int64 id;", group(1)), "'id'", "long");
    Table table = table("id long");
    String unsigned = file("required int32 id (INTEGER(32,false));", group(-1));
    assertRefusedInPlace(table, unsigned, "'id'", "copying");
    table.importParquet(List.of(unsigned));
    assertThat(column(table.scan(), "id")).containsExactly(4_294_967_295L);
  }

  @Test
  void filesWithoutRowsMakeNoSnapshot() {
    Table table = table("id int, breed string", "breed");
    table.importParquet(List.of(file(PETS)));
    table.importParquetInPlace(List.of(file(PETS)));
    assertThat(table.snapshots()).isEmpty();
  }
}
