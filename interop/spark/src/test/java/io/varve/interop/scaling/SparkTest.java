package io.varve.interop.scaling;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.data.Variant;
import io.varve.fixtures.Checkout;
import io.varve.fixtures.S3Server;
import io.varve.history.At;
import io.varve.history.Snapshot;
import io.varve.interop.scaling.Story.Layout;
import io.varve.maintenance.OptimizeOptions;
import io.varve.schema.Schema;
import io.varve.sql.SqlSession;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Varve beside Spark and PyIceberg, which get nothing but what {@code engine-config} prints. */
@Tag("interop")
class SparkTest {
  private static final int APPENDS = 6;

  @TempDir static Path dir;
  private static SparkSession spark;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            // Lets remove_orphan_files take files younger than a day.
            .config("spark.testing", true)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.codegen.wholeStage", false)
            .config("spark.sql.warehouse.dir", dir.resolve("spark").toString())
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  /** Opens a site in Varve and makes it known to Spark. */
  private static Catalog share(Site site) throws IOException {
    Catalog catalog = site.open();
    Properties settings = new Properties();
    settings.load(new StringReader(site.varve("engine-config", "spark")));
    // These two are read only when Spark starts.
    assertThat(settings.remove("spark.sql.extensions"))
        .isEqualTo(spark.conf().get("spark.sql.extensions"));
    assertThat(settings.remove("spark.jars.packages").toString().split(","))
        .allSatisfy(
            jar ->
                assertThat(System.getProperty("java.class.path"))
                    .contains(jar.split(":", 2)[1].replace(':', '-') + ".jar"));
    settings.stringPropertyNames().forEach(key -> spark.conf().set(key, settings.getProperty(key)));
    return catalog;
  }

  private static Story.Reader sparkOn(Site site) {
    return (table, snapshotId) ->
        spark
            .sql(
                "SELECT id, item FROM "
                    + site.name()
                    + "."
                    + table
                    + (snapshotId == null ? "" : " VERSION AS OF " + snapshotId))
            .collectAsList()
            .stream()
            .map(row -> row.get(0) + "=" + row.get(1))
            .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "V2_COPY_ON_WRITE, disk",
    "V2_POSITION_DELETES, servers",
    "V3_DELETION_VECTORS, disk"
  })
  void eachEngineReadsWhatTheOtherDid(Layout layout, String place) throws IOException {
    String name = "turns" + layout.ordinal();
    Site site = place.equals("disk") ? Site.onDisk(name, dir.resolve(name)) : Site.onServers(name);
    try (Catalog catalog = share(site)) {
      Story story = new Story(catalog, "shop.items", layout, sparkOn(site));
      story.write();
      story.maintain();

      spark.sql(
          "MERGE INTO "
              + name
              + ".shop.items t USING (SELECT * FROM VALUES (4L, 'gone'), (5L, 'cocoa'), (50L, 'milk') AS v(id, item)) s"
              + " ON t.id = s.id WHEN MATCHED AND s.item = 'gone' THEN DELETE"
              + " WHEN MATCHED THEN UPDATE SET item = s.item"
              + " WHEN NOT MATCHED THEN INSERT (id, item, phone, weight) VALUES (s.id, s.item, NULL, 1.5D)");
      story.model.remove(4L);
      story.model.put(5L, "cocoa");
      story.model.put(50L, "milk");
      story.check("Spark's MERGE");

      // Restored files are the ones that a careless expiry would delete.
      long merged = story.table.scan().snapshot().orElseThrow().id();
      story.table.delete("id >= 0");
      story.table.restore(At.snapshot(merged));
      call(
          name,
          "expire_snapshots(table => 'shop.items', older_than => TIMESTAMP '%s')"
              .formatted(Instant.now()));
      assertThat(story.table.snapshots()).hasSize(1);
      story.check("Spark's expiry");
      call(
          name,
          "remove_orphan_files(table => 'shop.items', older_than => TIMESTAMP '%s', prefix_listing => true)"
              .formatted(Instant.now().plusSeconds(5)));
      story.check("Spark's orphan removal");
      call(
          name, "rewrite_data_files(table => 'shop.items', options => map('rewrite-all', 'true'))");
      assertThat(story.table.scan().snapshot().orElseThrow().id()).isNotEqualTo(merged);
      assertThat(story.table.snapshots()).hasSize(2);
      story.check("Spark's compaction");
      assertThat(story.table.maintenance().verifyDeep().problems()).isEmpty();
    }
  }

  @Test
  void sparkReadsColumnsThatWereCopiedOnS3() throws IOException {
    Site site = Site.onServers("copied");
    try (Catalog catalog = share(site)) {
      Table table =
          catalog.createTable(
              "shop.items",
              TableDefinition.of(Schema.parse("id long not null, name string, stock long"))
                  .formatVersion(3)
                  .property("write.parquet.row-group-limit", "30000"));
      table.append(
          LongStream.range(0, 90_000)
              .mapToObj(id -> Row.of("id", id, "name", "n" + id * 7919, "stock", 1L)));
      table.evolve(schema -> schema.rename("name", "item"));

      table.update("id = 55000", Map.of("stock", 1000L));
      table.delete("id = 7");

      assertThat(spark.sql("SELECT sum(stock) FROM copied.shop.items").first().getLong(0))
          .isEqualTo(90_000 + 999 - 1);
      assertThat(
              spark
                  .sql(
                      "SELECT id, item, _row_id FROM copied.shop.items"
                          + " WHERE stock > 1 OR id IN (7, 8, 89999) ORDER BY id")
                  .collectAsList())
          .map(row -> row.mkString(" "))
          .containsExactly("8 n63352 8", "55000 n435545000 55000", "89999 n712702081 89999");
    }
  }

  @Test
  void eachEngineReadsTheOthersViews() throws IOException {
    Site site = Site.onDisk("viewed", dir.resolve("viewed"));
    try (Catalog catalog = share(site);
        SqlSession sql = SqlSession.open(catalog)) {
      sql.execute(
          "CREATE TABLE shop.items AS FROM (VALUES (1, 'tea'), (2, 'it''s'), (4, 'it''s')) v(id, item)");
      sql.execute(
          "CREATE VIEW shop.ours (name, total) AS SELECT \"item\", sum(id) FROM items WHERE item = 'it''s' GROUP BY item");
      assertThat(spark.sql("SELECT name, total FROM viewed.shop.ours").collectAsList())
          .map(row -> row.mkString(" "))
          .containsExactly("it's 6");

      spark.sql(
          "CREATE VIEW viewed.shop.theirs AS SELECT item, count(1), avg(id), max(total) AS top"
              + " FROM viewed.shop.items, viewed.shop.ours WHERE item <> \"tea\" GROUP BY item");
      assertThat(sql.execute("FROM shop.theirs").toList())
          .map(Row::values)
          .containsExactly(List.of("it's", 2L, 3.0, 6L));
      sql.execute("CREATE OR REPLACE VIEW shop.theirs AS SELECT min(id) AS low FROM shop.items");
      assertThat(spark.sql("SELECT low FROM viewed.shop.theirs").first().getInt(0)).isEqualTo(1);
    }
  }

  @Test
  void variantsAndShapesPassBothWays() throws IOException {
    List<String> values =
        List.of(
            "{\"a\":1,\"b\":[\"x\",2.5,null],\"c\":{\"d\":true}}",
            "{\"a\":300,\"b\":[\"y\"],\"c\":{\"d\":false}}",
            "{\"a\":7,\"é\":12345678901234567890.5}",
            "{\"a\":\"text\"}",
            "[1,{}]",
            "null");
    String point = "0101000000000000000000F03F0000000000000040";
    spark.conf().set("spark.sql.geospatial.enabled", true);
    try (Catalog catalog = share(Site.onDisk("loose", dir.resolve("loose")))) {
      Table table =
          catalog.createTable(
              "shop.events",
              TableDefinition.of(Schema.parse("id int, v variant")).formatVersion(3));
      // Spark shreds only what is alike in the rows that it samples. The later ones do not fit.
      table.setProperties(Map.of("write.parquet.variant-inference-buffer-size", "3"));
      int n = values.size();
      table.append(
          IntStream.range(0, n).mapToObj(i -> Row.of("id", i, "v", Variant.parse(values.get(i)))));
      for (int round = 1; round <= 2; round++) {
        table.setProperties(Map.of("write.parquet.shred-variants", String.valueOf(round == 2)));
        spark.sql("REFRESH TABLE loose.shop.events");
        spark.sql(
            "INSERT INTO loose.shop.events SELECT /*+ COALESCE(1) */ CAST(id + %d AS INT), parse_json(element_at(array('%s'), CAST(id AS INT) + 1)) FROM range(%d)"
                .formatted(round * n, String.join("','", values), n));
      }
      List<Boolean> shredded = new ArrayList<>();
      for (Row file : table.inspect("files").toList()) {
        Path path = Path.of(String.valueOf(file.get("file_path")).replaceFirst("^file:(//)?", ""));
        shredded.add(Files.readString(path, StandardCharsets.ISO_8859_1).contains("typed_value"));
      }
      assertThat(shredded).contains(true).filteredOn(typed -> !typed).hasSizeGreaterThan(1);
      List<String> expected =
          IntStream.range(0, 3 * n).mapToObj(i -> i + "=" + values.get(i % n)).toList();
      assertThat(table.scan().toList())
          .map(row -> row.get(0) + "=" + row.get(1))
          .containsExactlyInAnyOrderElementsOf(expected);

      table.maintenance().optimize(OptimizeOptions.defaults().rewritingAll());
      table.append(List.of(Row.of("id", -1)));
      spark.sql("REFRESH TABLE loose.shop.events");
      assertThat(
              spark
                  .sql("SELECT id, to_json(v) FROM loose.shop.events WHERE v IS NOT NULL")
                  .collectAsList())
          .map(row -> row.mkString("="))
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(
              spark
                  .sql(
                      "SELECT count(*) FROM loose.shop.events WHERE variant_get(v, '$.c.d', 'boolean')")
                  .first()
                  .getLong(0))
          .isEqualTo(3);

      Table places =
          catalog.createTable(
              "shop.places",
              TableDefinition.of(Schema.parse("flat geometry, round geography")).formatVersion(3));
      byte[] wkb = HexFormat.of().parseHex(point);
      Row place = Row.of("flat", wkb, "round", wkb);
      places.append(List.of(place));
      spark.sql("INSERT INTO loose.shop.places SELECT * FROM loose.shop.places");
      assertThat(places.scan().toList()).containsExactly(place, place);
    }
  }

  private static void call(String catalog, String procedure) {
    spark.sql("CALL " + catalog + ".system." + procedure).collectAsList();
  }

  @ParameterizedTest
  @CsvSource({"V2_POSITION_DELETES", "V3_DELETION_VECTORS"})
  void sparkReadsEverySnapshotAfterRelocation(Layout layout) throws IOException {
    Path old = dir.resolve("old" + layout.ordinal());
    Site moved = Site.onDisk("moved" + layout.ordinal(), dir.resolve("moved" + layout.ordinal()));
    Site servers = Site.onServers("up" + layout.ordinal());
    Story story;
    try (Catalog catalog = Site.onDisk(moved.name(), old).open()) {
      story =
          new Story(catalog, "shop.items", layout, (table, id) -> Story.read(catalog, table, id));
      story.write();
    }
    Files.move(old, Path.of(moved.warehouse()));
    try (Catalog here = share(moved);
        Catalog there = share(servers)) {
      here.maintenance().relocate();
      story.checkSnapshots("shop.items", sparkOn(moved));
      here.maintenance().copyTo(there.maintenance());
      story.checkSnapshots("shop.items", sparkOn(servers));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"race", "rest"})
  void threeEnginesWriteAtOnceAndAgreeOnEverySnapshot(String name) throws Exception {
    Site site = name.equals("rest") ? Site.onRest(name) : Site.onServers(name);
    try (Catalog catalog = share(site)) {
      Table table = catalog.createTable("shop.items", Schema.parse("id long, item string"));
      table.setProperties(Map.of("commit.retry.num-retries", "100"));
      spark.sql("INSERT INTO " + name + ".shop.items VALUES (0, 'spark')");
      Process python = startPyIceberg(site);
      try (BufferedReader said = python.inputReader(StandardCharsets.UTF_8)) {
        assertThat(said.readLine()).isEqualTo("ready");
        CompletableFuture<Void> inserts =
            CompletableFuture.runAsync(
                () ->
                    IntStream.range(1, APPENDS)
                        .forEach(
                            id ->
                                spark.sql(
                                    "INSERT INTO "
                                        + name
                                        + ".shop.items VALUES ("
                                        + id
                                        + ", 'spark')")));
        for (long id = 0; id < APPENDS; id++) {
          // PyIceberg reports each of its commits, which keeps Varve from finishing before it
          // starts.
          table.append(List.of(Row.of("id", id, "item", "varve")));
          assertThat(said.readLine()).isEqualTo("appended");
        }
        inserts.get();
        python.getOutputStream().close();
        checkEverySnapshot(site, catalog, said.lines().toList());
        assertThat(python.waitFor()).isZero();
      } finally {
        python.destroy();
      }
    }
  }

  private static void checkEverySnapshot(Site site, Catalog catalog, List<String> fromPython) {
    List<String> before = List.of();
    for (Snapshot snapshot : catalog.table("shop.items").snapshots()) {
      List<String> rows =
          Story.read(catalog, "shop.items", snapshot.id()).stream().sorted().toList();
      assertThat(rows).hasSize(before.size() + 1).containsAll(before);
      assertThat(sparkOn(site).read("shop.items", snapshot.id()))
          .containsExactlyInAnyOrderElementsOf(rows);
      assertThat(fromPython).contains(snapshot.id() + " " + String.join(" ", rows));
      before = rows;
    }
    List<String> all = new ArrayList<>();
    for (String engine : List.of("varve", "spark", "python")) {
      IntStream.range(0, APPENDS).forEach(id -> all.add(id + "=" + engine));
    }
    assertThat(before).containsExactlyInAnyOrderElementsOf(all);
  }

  private static Process startPyIceberg(Site site) throws IOException {
    Path home = Files.createDirectory(dir.resolve("python-" + site.name()));
    Files.writeString(home.resolve(".pyiceberg.yaml"), site.varve("engine-config", "pyiceberg"));
    ProcessBuilder python =
        new ProcessBuilder(
            Checkout.peer("python"),
            "-u",
            "src/test/python/race.py",
            site.name(),
            "shop.items",
            String.valueOf(APPENDS));
    python.environment().putAll(S3Server.shared().environment());
    python.environment().put("PYICEBERG_HOME", home.toString());
    return python.redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }
}
