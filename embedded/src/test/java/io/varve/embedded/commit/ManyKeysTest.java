package io.varve.embedded.commit;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.TableWriter;
import io.varve.WriterOptions;
import io.varve.data.Batch;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.fixtures.ChildJvm;
import io.varve.history.Commit;
import io.varve.internal.storage.Locations;
import io.varve.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More keys and rows than the heap holds. Each such case runs in a JVM of its own. */
@Tag("long")
class ManyKeysTest {
  private static final Schema SCHEMA = Schema.parse("id long not null, version long, note string");
  private static final int BATCH = 10_000;

  @TempDir Path warehouse;

  /** Of 700,000 rows, 200,000 replace those of the table. */
  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void anUpsertSpills(String mode) throws IOException {
    assertThat(inSmallHeap(mode)).contains("500000 added, 200000 updated: {0=100000, 1=700000}");
  }

  @Test
  void largeRowsReplaceSmallOnes() throws IOException {
    assertThat(inSmallHeap("large")).contains("0 added, 1000 updated: {1=1000}");
  }

  @Test
  void aScanAndACompactionSpillTheKeysOfEqualityDeletes() throws IOException {
    assertThat(inSmallHeap("deletes")).contains("{0=100000, 1=50000} then {0=100000, 1=50000}");
  }

  @Test
  void aWritersIndexSpills() throws IOException {
    assertThat(inSmallHeap("writer")).contains("{0=1998000, 2=2000}");
  }

  @Test
  void keysTooManyToListStillLeaveOtherFilesUnread() throws IOException {
    try (Catalog catalog = Varve.open(warehouse)) {
      Table table = catalog.createTable("db.t", SCHEMA);
      table.append(rows(500_000, 510_000, 0));
      Path between =
          Locations.path(table.inspect("files").toList().get(0).get("file_path").toString());
      table.append(Stream.concat(rows(0, 10_000, 0), rows(990_000, 1_000_000, 0)));
      Files.delete(between);

      Commit commit =
          table.upsert(Stream.concat(rows(0, 200_000, 1), rows(800_000, 1_000_000, 1)), "id");

      assertThat(List.of(commit.rowsAdded(), commit.rowsUpdated()))
          .containsExactly(380_000L, 20_000L);
    }
  }

  private String inSmallHeap(String work) throws IOException {
    return ChildJvm.output(
        List.of(
            "-Xmx64m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + warehouse),
        ManyKeysTest.class,
        warehouse.toString(),
        work);
  }

  public static void main(String[] args) {
    try (Catalog catalog = Varve.open(Path.of(args[0]))) {
      Table table =
          catalog.createTable(
              "db.t",
              TableDefinition.of(SCHEMA).property("write.parquet.row-group-size-bytes", "2000000"));
      switch (args[1]) {
        case "deletes" -> {
          table.append(rows(0, 300_000, 0));
          EqualityDeletes.commit(table, "id", ids(100_000, 2_100_000));
          table.append(rows(200_000, 250_000, 1));
          String before = versions(table);
          table.maintenance().optimize();
          System.out.println(before + " then " + versions(table));
        }
        case "writer" -> {
          table.append(
              ids(0, 2_000_000)
                  .map(
                      ids ->
                          Batch.builder()
                              .longs("id", ids)
                              .longs("version", new long[BATCH])
                              .build()));
          try (TableWriter writer =
              table.writer(WriterOptions.named("sink").withKeys("id").latestBy("version"))) {
            for (long version : new long[] {2, 1}) {
              LongStream.range(0, 2000)
                  .forEach(i -> writer.upsert(Row.of("id", 1000 * i, "version", version)));
              writer.flush();
            }
          }
          System.out.println(versions(table));
        }
        case "large" -> {
          table.append(rows(0, 1000, 0));
          String note = "n".repeat(100_000);
          upsert(
              table,
              LongStream.range(0, 1000)
                  .mapToObj(id -> Row.of("id", id, "version", 1, "note", note + id)));
        }
        default -> {
          table.setProperties(Map.of("write.merge.mode", args[1]));
          table.append(rows(0, 300_000, 0));
          upsert(table, rows(100_000, 800_000, 1));
        }
      }
    }
  }

  private static void upsert(Table table, Stream<?> rows) {
    Commit commit = table.upsert(rows, "id");
    System.out.println(
        commit.rowsAdded() + " added, " + commit.rowsUpdated() + " updated: " + versions(table));
  }

  private static String versions(Table table) {
    Map<Long, Integer> counts = new TreeMap<>();
    table
        .scan()
        .select("version")
        .forEachBatch(
            batch ->
                LongStream.of(batch.longs("version"))
                    .forEach(version -> counts.merge(version, 1, Integer::sum)));
    return counts.toString();
  }

  private static Stream<Batch> rows(long from, long to, long version) {
    return ids(from, to)
        .map(
            ids ->
                Batch.builder()
                    .longs("id", ids)
                    .longs("version", LongStream.of(ids).map(id -> version).toArray())
                    .values(
                        "note",
                        LongStream.of(ids)
                            .mapToObj(id -> "the note of the row with the number " + id)
                            .toList())
                    .build());
  }

  private static Stream<long[]> ids(long from, long to) {
    return LongStream.iterate(from, first -> first < to, first -> first + BATCH)
        .mapToObj(first -> LongStream.range(first, Math.min(to, first + BATCH)).toArray());
  }
}
