package io.varve.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.Scan;
import io.varve.Table;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.DamagedFileException;
import io.varve.error.InvalidInputException;
import io.varve.error.MissingFileException;
import io.varve.error.TimedOutException;
import io.varve.error.VarveException;
import io.varve.event.Event;
import io.varve.fixtures.TableCase;
import io.varve.history.At;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.duck.FileView;
import io.varve.sql.internal.duck.Route;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** DuckDB reading a table's files gives what Varve's scan does, and reaches nothing more. */
class FileRouteTest extends RouteFixture {
  private static final String LARGE =
      "CREATE TABLE a.t AS SELECT range AS id, range % 7 AS g, 'v' || range AS s FROM range(400000)";

  /** Every value, and what DuckDB may answer or prune from statistics. */
  private static final String COLUMN =
      """
      (SELECT {'all': list(@c ORDER BY @c, @c::VARCHAR), 'rows': count(*), 'values': count(@c),
        'nulls': (SELECT count(@c) + count(*) FROM @t WHERE @c IS NULL),
        'highest': (SELECT count(@c) FROM @t JOIN (SELECT list_max(list(@c)) AS "@" FROM @t) ON @c = "@")
        }::VARCHAR FROM @t)""";

  @Test
  void everySnapshotOfEveryFixtureGivesTheSameRowsByBothRoutes() {
    compareFixtures(false);
  }

  @Test
  @Tag("long")
  void soDoTheFiltersAndAggregatesThatUseTheirStatistics() {
    compareFixtures(true);
  }

  private void compareFixtures(boolean thoroughly) {
    Set<String> direct = new TreeSet<>();
    int tables = 0;
    for (TableCase fixture :
        Stream.concat(TableCase.all().stream(), TableCase.quirks().stream()).toList()) {
      String name = "fixtures.t" + tables++;
      Table table = catalog.registerTable(name, fixture.metadataFile().toString());
      List<Scan> scans = new ArrayList<>(List.of(table.scan()));
      List<String> froms = new ArrayList<>(List.of(name));
      for (Row snapshot : table.inspect("snapshots").toList()) {
        long id = snapshot.get("snapshot_id", Long.class);
        scans.add(table.scan(At.snapshot(id)));
        froms.add(name + " VERSION AS OF " + id);
      }
      for (int i = 0; i < scans.size(); i++) {
        List<String> plain = plainColumns(scans.get(i));
        if (!plain.isEmpty()) {
          assertSameRows(froms.get(i), plain, thoroughly && i == 0);
          direct.add(fixture.name());
        }
      }
    }
    assertThat(direct)
        .contains(
            "add_files_name_mapping",
            "all_types",
            "defaults_v3",
            "deletion_vectors",
            "millisecond_bound",
            "partition_evolution",
            "position_deletes",
            "record_count",
            "rename_swap_readd",
            "type_promotion");
  }

  /** No query that needs another column leaves Varve's scan. */
  private static List<String> plainColumns(Scan scan) {
    List<String> plain = new ArrayList<>();
    for (Field field : scan.schema().fields()) {
      try {
        Scan one = scan.select(field.name());
        if (one.plan()
            .orElseThrow()
            .plainFiles(() -> {})
            .flatMap(files -> FileView.of(one.schema(), files))
            .isPresent()) {
          plain.add(Identifiers.quote(field.name()));
        }
      } catch (VarveException unreadableByEitherRoute) {
        return List.of();
      }
    }
    return plain;
  }

  private void assertSameRows(String from, List<String> columns, boolean thoroughly) {
    String sql = "SELECT " + String.join(", ", columns) + ", %s AS on_files FROM " + from;
    // Without the last column, a query that fell back to the scan would be compared with itself.
    assertThat(by(Route.FILES, sql.formatted(ON_FILES)))
        .as(sql)
        .containsExactlyInAnyOrderElementsOf(by(Route.SCAN, sql.formatted("true")));
    if (thoroughly) {
      assertRoutesAgree(
          columns.stream()
              .map(column -> COLUMN.replace("@t", from).replace("@c", column))
              .collect(joining(", ", "SELECT ", "")));
    }
  }

  @Test
  void deletesRenamesPromotionsAndNewColumnsStayOnTheFiles() {
    for (int version : List.of(2, 3)) {
      String table = "a.v" + version;
      run(
          """
          CREATE TABLE @ (id INT, x STRING, y STRING, f FLOAT, p INT) PARTITIONED BY (p)
            TBLPROPERTIES ('format-version' = '#', 'write.delete.mode' = 'merge-on-read');
          INSERT INTO @ SELECT range, 'x' || range, 'y' || range, range / 10, range % 2 FROM range(6);
          ALTER TABLE @ RENAME COLUMN x TO z; ALTER TABLE @ RENAME COLUMN y TO x;
          ALTER TABLE @ ALTER COLUMN id TYPE BIGINT; ALTER TABLE @ ALTER COLUMN f TYPE DOUBLE;
          ALTER TABLE @ ADD COLUMN y STRING;
          INSERT INTO @ VALUES (6, 'a', 'b', 'NaN', 0, 'c'), (7, 'd', 'e', 1, 0, NULL);
          DELETE FROM @ WHERE id IN (0, 3, 4, 7)
          """
              .replace("@", table)
              .replace("#", "" + version));
      assertThat(spell(by(Route.FILES, "SELECT id, z, x, y, f > 1 FROM " + table + " ORDER BY 1")))
          .containsExactly(
              "1 x1 y1 null false", "2 x2 y2 null false", "5 x5 y5 null false", "6 a b c true");
      assertThat(readsFiles(Route.FILES, "FROM " + table)).isTrue();
      assertRoutesAgree("SELECT min(id), max(id), max(f), count(*), count(y) FROM " + table);
      assertRoutesAgree("SELECT id, f FROM " + table + " WHERE f > 0.15 ORDER BY 1");
    }
  }

  @Test
  void oneQueryCanTakeBothRoutes() {
    run(
        """
        CREATE TABLE a.flat AS SELECT range AS id FROM range(5);
        CREATE TABLE a.nested (id INT, tags STRING[], p STRUCT(u UUID), v VARIANT, n DECIMAL(4, 2))
          TBLPROPERTIES ('format-version' = '3');
        INSERT INTO a.nested VALUES (1, ['a'], {u: uuid()}, '{"k": 1}', 1.5), (9, NULL, NULL, NULL, NULL)
        """);
    String join = "FROM a.flat FULL JOIN a.nested USING (id) ORDER BY id";
    assertThat(readsFiles(Route.FILES, join)).isTrue();
    assertRoutesAgree(join);
    assertRoutesAgree("SELECT id, count(tags) OVER (PARTITION BY n) " + join);
  }

  @Test
  void onlyQueriesThatGainTakeTheFiles() {
    run(LARGE + "; CREATE TABLE a.small AS SELECT 1 AS id");
    assertThat(readsFiles(Route.FASTER, "SELECT sum(id) FROM a.t WHERE g = 3")).isTrue();
    assertThat(readsFiles(Route.FASTER, "SELECT s FROM a.t JOIN a.small USING (id)")).isTrue();
    for (String sql :
        List.of(
            "SELECT sum(id) FROM a.small",
            "SELECT sum(g) FROM a.t WHERE id = 5",
            "SELECT s FROM a.t WHERE s = 'v5'",
            "SELECT s FROM a.t JOIN a.t u USING (s) LIMIT 1")) {
      assertThat(readsFiles(Route.FASTER, sql)).as(sql).isFalse();
    }
  }

  @Test
  void aDirectoryThatLooksLikeAColumnOrAPatternMeansNothing() {
    for (String place : List.of("id=7", "it's", "t*", "t[1]")) {
      try (Catalog other = Varve.open(directory.resolve(place));
          SqlSession sql = SqlSession.open(other)) {
        sql.engine().take(Route.FILES);
        sql.execute("CREATE TABLE a.t AS SELECT 1 AS id");
        assertThat(spell(sql.execute("SELECT id FROM a.t").toList())).containsExactly("1");
      }
    }
  }

  @Test
  void theLastDateIsNoInfinity() {
    Row last = Row.of("day", LocalDate.ofEpochDay(Integer.MAX_VALUE));
    catalog.createTable("a.t", Schema.parse("day date")).append(List.of(last));
    assertThat(by(Route.FILES, "FROM a.t")).containsExactly(last);
  }

  @Test
  void theUsersOwnSqlReachesNoFile() throws IOException {
    run("CREATE TABLE a.t AS SELECT 1 AS id");
    Path file = files("a.t").get(0);
    Files.writeString(file.resolveSibling("notes.csv"), "n\n7\n");
    assertThat(readsFiles(Route.FILES, "FROM a.t")).isTrue();
    for (String source :
        List.of(
            "read_parquet('@')",
            "main.read_parquet('@')",
            "read_blob('@')",
            "parquet_metadata('@')",
            "glob('#/*')",
            "read_csv('#/notes.csv')",
            "'@'",
            "(SELECT (SELECT max(id) FROM '@'))",
            "range((SELECT max(id) FROM '@'))",
            "(VALUES ((SELECT max(id) FROM '@')))",
            "(WITH \"@\" AS (SELECT 1) SELECT 1), '@'",
            "(WITH c AS (FROM '@') FROM c)",
            "(SUMMARIZE '@')",
            "(UNPIVOT '@' ON id)",
            "histogram_values('@', id)")) {
      String sql =
          ("SELECT * FROM a.t, " + source)
              .replace("@", file.toString())
              .replace("#", file.getParent().toString());
      assertThatThrownBy(() -> by(Route.FILES, sql)).as(sql).hasMessageContaining("withFileAccess");
    }
    String plan = "SELECT id, json_serialize_plan('FROM ''" + file + "''')::VARCHAR FROM a.t";
    assertThat(spell(by(Route.FILES, plan)).get(0)).contains("disabled");
    assertThat(readsFiles(Route.FILES, "SELECT id FROM a.t, duckdb_settings()")).isFalse();
  }

  @Test
  void deletedAndErasedRowsDoNotShow() {
    run(
        """
        CREATE TABLE a.t (id INT, s STRING) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read');
        INSERT INTO a.t VALUES (1, '1'), (2, '2'), (987654, 'secret'), (4, 'erased');
        DELETE FROM a.t WHERE id = 987654
        """);
    assertThat(readsFiles(Route.FILES, "FROM a.t")).isTrue();
    catalog.table("a.t").maintenance().eraseRows("s = 'erased'");
    assertThat(readsFiles(Route.FILES, "FROM a.t")).isTrue();
    for (String condition :
        List.of(
            "s::INT > 0",
            "s > '' AND s::INT = id",
            "id * id > 0",
            "CASE WHEN id < 3 THEN true ELSE error(s) END",
            "from_hex(s) IS NOT NULL",
            "strptime(s, '%d') IS NOT NULL",
            "s::INT IN (SELECT id FROM a.t)")) {
      assertThat(spell(by(Route.FILES, "SELECT s FROM a.t WHERE " + condition + " ORDER BY 1")))
          .as(condition)
          .containsExactly("1", "2");
    }
    assertThat(by(Route.FILES, "SELECT stats(id), s.stats() FROM a.t").toString())
        .doesNotContain("987654", "secret");
    for (String column : List.of("filename", "file_row_number")) {
      assertThatThrownBy(() -> by(Route.FILES, "SELECT id, " + column + " FROM a.t"))
          .hasMessageContaining("no column");
    }
    assertThatThrownBy(() -> by(Route.FILES, "SELECT s::DATE FROM a.t ORDER BY id"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("\"1\"");
  }

  @Test
  void aFileThatIsDamagedAfterItWasCheckedGivesNoRows() throws IOException {
    Path file = uncompressed();
    assertThat(readsFiles(Route.FILES, "SELECT sum(id) FROM a.t")).isTrue();
    replace(file, 1_000_002, 1_000_001, false);
    assertThatThrownBy(() -> by(Route.FILES, "SELECT sum(id) FROM a.t"))
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining("checksum");
    Files.delete(file);
    assertThatThrownBy(() -> by(Route.FILES, "SELECT sum(id) FROM a.t"))
        .isInstanceOf(MissingFileException.class);
  }

  /** No checksum covers a footer, and DuckDB takes a maximum from it. */
  @Test
  void wrongStatisticsAreNotBelieved() throws IOException {
    replace(uncompressed(), 1_000_003, 1_000_002, true);
    assertThat(spell(by(Route.FILES, "SELECT max(id), min(id) FROM (FROM a.t)")))
        .containsExactly("1000003 1000001");
    assertThat(readsFiles(Route.FILES, "FROM a.t")).isFalse();
  }

  /** DuckDB asks the filter about a key that it takes from a join. */
  @Test
  void aBloomFilterThatLacksAValueIsNotBelieved() throws IOException {
    run(
        """
        CREATE TABLE a.t (id BIGINT) TBLPROPERTIES ('write.parquet.bloom-filter-enabled.column.id' = 'true');
        INSERT INTO a.t FROM range(9)
        """);
    Path file = files("a.t").get(0);
    assertThat(readsFiles(Route.FILES, "FROM a.t")).isTrue();
    try (SqlSession trusted =
        SqlSession.open(catalog, SqlOptions.defaults().withFileAccess(true))) {
      String sql =
          "SELECT (bloom_filter_offset + bloom_filter_length)::INT AS e FROM parquet_metadata(?)";
      int end = trusted.execute(sql, file.toString()).toList().get(0).get("e", Integer.class);
      byte[] bytes = Files.readAllBytes(file);
      Arrays.fill(bytes, end - 32, end, (byte) 0);
      rewrite(file, bytes);
    }
    assertThat(readsFiles(Route.FILES, "FROM a.t")).isFalse();
  }

  /** DuckDB looks for a binary value in a filter by the text that it would print for it. */
  @Test
  void bytesWithABloomFilterAreFound() {
    run(
        """
        CREATE TABLE a.t (b BINARY, f fixed[2]) TBLPROPERTIES (
          'write.parquet.bloom-filter-enabled.column.b' = 'true',
          'write.parquet.bloom-filter-enabled.column.f' = 'true');
        INSERT INTO a.t SELECT unhex('ff0' || range), unhex('ff0' || range) FROM range(9)
        """);
    for (String column : List.of("b", "f")) {
      String sql = "SELECT hex(@) FROM a.t WHERE @ = unhex('ff04')".replace("@", column);
      assertThat(spell(by(Route.FILES, sql))).as(sql).containsExactly("FF04");
    }
  }

  /** So a key of bytes gets no filter unasked, or DuckDB's own users would miss rows. */
  @Test
  void duckDbAloneFindsARowByAKeyOfBytes() {
    try (SqlSession trusted =
        SqlSession.open(catalog, SqlOptions.defaults().withFileAccess(true))) {
      for (String type : List.of("BINARY", "fixed[2]")) {
        run(
            """
            CREATE OR REPLACE TABLE a.t (k @ NOT NULL, PRIMARY KEY (k));
            INSERT INTO a.t SELECT unhex('ff0' || range) FROM range(9)
            """
                .replace("@", type));
        String sql = "SELECT hex(k) FROM read_parquet(?) WHERE k = unhex('ff04')";
        assertThat(spell(trusted.execute(sql, files("a.t").get(0).toString()).toList()))
            .as(type)
            .containsExactly("FF04");
      }
    }
  }

  /** DuckDB keeps a decimal in as few bits as the file's precision needs. */
  @Test
  void aDecimalWithMoreDigitsThanItsFileDeclaresKeepsThem() throws IOException {
    for (String value : List.of("1000.00", "-1000.00")) {
      run(
          """
          CREATE OR REPLACE TABLE a.t (n DECIMAL(9, 2))
            TBLPROPERTIES ('write.parquet.stats-enabled.column.n' = 'false');
          INSERT INTO a.t VALUES (0.05), (@)
          """
              .replace("@", value));
      Path file = files("a.t").get(0);
      // Scale 2 and precision 9 become 2 and 4, in Thrift's compact form.
      String bytes = Files.readString(file, ISO_8859_1);
      assertThat(bytes).contains("\025\004\025\022");
      rewrite(file, bytes.replace("\025\004\025\022", "\025\004\025\010").getBytes(ISO_8859_1));
      assertThat(spell(by(Route.FILES, "FROM a.t"))).containsExactly("0.05", value);
    }
  }

  @Test
  void aColumnThatNoFileHasKeepsItsType() {
    run(
        """
        CREATE TABLE a.t (id INT) TBLPROPERTIES ('format-version' = '3'); INSERT INTO a.t VALUES (1);
        ALTER TABLE a.t ADD COLUMN v VARIANT; ALTER TABLE a.t ADD COLUMN u unknown
        """);
    assertRoutesAgree("SELECT coalesce(v, '{\"k\": 1}') FROM a.t");
    assertRoutesAgree("SELECT typeof(u) FROM a.t");
  }

  private Path uncompressed() {
    run(
        """
        CREATE TABLE a.t (id BIGINT) TBLPROPERTIES ('write.parquet.compression-codec' = 'uncompressed');
        INSERT INTO a.t VALUES (1000001), (1000002), (1000003)
        """);
    return files("a.t").get(0);
  }

  /** Changes the first or last place at which a file has a long. */
  private static void replace(Path file, long value, long other, boolean last) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    int at = last ? bytes.limit() - Long.BYTES : 0;
    while (bytes.getLong(at) != value) {
      at += last ? -1 : 1;
    }
    rewrite(file, bytes.putLong(at, other).array());
  }

  private static void rewrite(Path file, byte[] bytes) throws IOException {
    FileTime before = Files.getLastModifiedTime(file);
    Files.write(file, bytes);
    Files.setLastModifiedTime(file, FileTime.from(before.toInstant().plusSeconds(1)));
  }

  @Test
  void eventsTimeoutsAndCancelWork() {
    run("CREATE TABLE a.t AS SELECT range AS id FROM range(30000)");
    List<Event> events = new CopyOnWriteArrayList<>();
    String endless = "SELECT sum(x.id * y.id + z.id) FROM a.t x, a.t y, a.t z";
    try (Catalog heard =
            Varve.builder().warehouse(warehouse).name("ice").listener(events::add).open();
        SqlSession sql = SqlSession.open(heard);
        SqlSession hasty =
            SqlSession.open(catalog, SqlOptions.defaults().withTimeout(Duration.ofMillis(300)))) {
      assertThat(spell(sql.execute("SELECT sum(id), " + ON_FILES + " FROM a.t").toList()))
          .containsExactly("449985000 true");
      assertThat(events)
          .map(event -> Map.entry(event.kind() + " " + event.table(), event.rows() + event.files()))
          .containsExactly(Map.entry("SCAN a.t", 30_001L));
      assertThatThrownBy(() -> hasty.execute(endless).toList())
          .isInstanceOf(TimedOutException.class);
      SqlResult open = sql.execute("SELECT x.id + y.id FROM a.t x, a.t y");
      sql.cancel();
      assertThatThrownBy(open::toList).isInstanceOf(CancellationException.class);
    }
  }

  @Test
  void anOpenResultStartsNoThirdDuckDb() {
    run("CREATE TABLE a.t AS FROM range(300000); CREATE TABLE a.u AS SELECT 1 AS id");
    session.engine().take(Route.FILES);
    try (SqlResult first = session.execute("FROM a.t")) {
      assertThat(readsFiles(Route.FILES, "FROM a.u")).isFalse();
      assertThat(readsFiles(Route.FILES, "FROM a.t WHERE range = 1")).isTrue();
      assertThat(first.batches().mapToLong(batch -> batch.size()).sum()).isEqualTo(300_000);
    }
    assertThat(readsFiles(Route.FILES, "FROM a.u")).isTrue();
  }
}
