package io.varve.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableWriter;
import io.varve.WriterOptions;
import io.varve.data.Batch;
import io.varve.data.Row;
import io.varve.error.InvalidInputException;
import io.varve.fixtures.ChildJvm;
import io.varve.history.At;
import io.varve.history.RowChange;
import io.varve.maintenance.OptimizeOptions;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case runs in a JVM of its own, whose heap is the point. */
@Tag("long")
class SmallHeapTest {
  private static final int MB = 1 << 20;

  @TempDir Path warehouse;

  @Test
  void thousandsOfAbsentColumnsAreReadAndRewritten() throws IOException {
    assertThat(run(96, "wide"))
        .containsExactly("updated 1 of 8000", "deleted to 7999", "optimized 11999 in 11999 rows");
  }

  @Test
  void longCellsAreCompared() throws IOException {
    assertThat(run(96, "diff"))
        .containsExactly("[DELETE 7, UPDATE 9]", "[DELETE 7, DELETE 9, INSERT 9]");
  }

  @Test
  void rowsAreSortedByLongCells() throws IOException {
    assertThat(run(96, "sorted")).containsExactly("60 rows in order");
  }

  @Test
  void aLongValueThatManyRowsRepeatComesInSmallBatches() throws IOException {
    assertThat(run(64, "repeated")).containsExactly("1000 values of 200000 bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "partitioned"})
  void aRowIsWrittenUpToTheLimitAndRefusedPastIt(String layout) throws IOException {
    assertThat(run(96, "cells", layout))
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("4 intact"),
            line -> assertThat(line).contains("row 2", "a.t", "'body'", "at most 12.0 MiB", "-Xmx"),
            line -> assertThat(line).isEqualTo("3 intact"));
  }

  @ParameterizedTest
  @CsvSource({"upsert, 8", "writer, 6"})
  void aRowIsUpsertedUpToALowerLimitAndRefusedPastIt(String way, String mb) throws IOException {
    assertThat(run(96, "keyed", way, mb))
        .satisfiesExactly(
            line -> assertThat(line).contains("a.t", "at most " + mb + ".0 MiB", "-Xmx"),
            line -> assertThat(line).isEqualTo("8 intact"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "none"})
  void metadataNeverOutgrowsWhatCanBeReadAndCutBack(String codec) throws IOException {
    assertThat(run(64, "metadata", codec))
        .satisfiesExactly(
            line -> assertThat(line).contains("limit with this heap is 8.0 MiB", "Expire"),
            line -> assertThat(line).isEqualTo("1 row after cutting back"));
  }

  @Test
  void rowsThatWaitForACheckpointSpill() throws IOException {
    assertThat(run(64, "writer")).containsExactly("100000 rows of 100000000 bytes");
  }

  private List<String> run(int heapMb, String... what) throws IOException {
    String[] arguments =
        Stream.concat(Stream.of(warehouse.toString()), Stream.of(what)).toArray(String[]::new);
    List<String> flags =
        List.of(
            "-Xmx" + heapMb + "m",
            "-XX:+UseG1GC",
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + warehouse);
    return ChildJvm.output(flags, SmallHeapTest.class, arguments)
        .lines()
        .filter(line -> !line.startsWith("SLF4J"))
        .toList();
  }

  public static void main(String[] args) {
    try (Catalog catalog = Varve.open(Path.of(args[0]))) {
      switch (args[1]) {
        case "wide" -> wide(catalog.createTable("a.t", Schema.parse("id long")));
        case "diff" -> diff(catalog.createTable("a.t", Schema.parse("id long, body binary")));
        case "sorted" -> sorted(catalog.createTable("a.t", Schema.parse("id long, body binary")));
        case "repeated" ->
            repeated(catalog.createTable("a.t", Schema.parse("id long, body binary")));
        case "cells" ->
            cells(catalog.createTable("a.t", Schema.parse("id long, body binary")), args[2]);
        case "keyed" ->
            keyed(
                catalog.createTable("a.t", Schema.parse("id long, body binary")),
                args[2],
                Integer.parseInt(args[3]));
        case "writer" -> writer(catalog.createTable("a.t", Schema.parse("id long, body binary")));
        default -> metadata(catalog, args[2]);
      }
    }
  }

  private static void wide(Table table) {
    table.append(LongStream.range(0, 8000).mapToObj(id -> Row.of("id", id)));
    List<Batch> narrow = table.scan().where("id < 4000").batches().toList();
    table.evolve(
        schema ->
            IntStream.range(0, 2000)
                .forEach(i -> schema.add("c" + i, i % 2 == 0 ? Type.LONG : Type.STRING)));
    table.update("id = 5", Map.of("c0", 1L));
    System.out.println(
        "updated " + table.scan().where("c0 = 1").count() + " of " + table.scan().count());
    table.delete("id = 6");
    System.out.println("deleted to " + table.scan().count());
    table.append(narrow);
    table.maintenance().optimize();
    System.out.println(
        "optimized "
            + table.scan().count()
            + " in "
            + table.scan().batches().mapToLong(Batch::size).sum()
            + " rows");
  }

  private static void diff(Table table) {
    table.append(LongStream.range(0, 80).mapToObj(id -> row(id, MB)));
    byte[] changed = body(9, MB);
    changed[MB - 1]++;
    table.overwrite(
        LongStream.range(0, 80)
            .filter(id -> id != 7)
            .mapToObj(id -> id == 9 ? Row.of("id", id, "body", changed) : row(id, MB)));
    for (String[] keys : new String[][] {{"id"}, {}}) {
      try (Stream<RowChange> changes = table.diff(At.version(0), At.current(), keys).rows()) {
        System.out.println(
            changes
                .map(
                    change ->
                        change.kind()
                            + " "
                            + (change.before() == null ? change.after() : change.before())
                                .get("id"))
                .sorted()
                .toList());
      }
    }
  }

  private static void sorted(Table table) {
    table.append(LongStream.range(0, 60).mapToObj(id -> row(id, MB)));
    table.maintenance().optimize(OptimizeOptions.defaults().rewritingAll().sortedBy("body"));
    List<Long> expected =
        LongStream.range(0, 60)
            .boxed()
            .sorted(Comparator.comparing(id -> body(id, 16), Arrays::compareUnsigned))
            .toList();
    List<Long> found =
        table.scan().select("id").rows().map(row -> row.get("id", Long.class)).toList();
    System.out.println(found.equals(expected) ? found.size() + " rows in order" : found);
  }

  private static void repeated(Table table) {
    byte[] body = body(1, 200_000);
    table.append(LongStream.range(0, 1000).mapToObj(id -> Row.of("id", id, "body", body)));
    record Document(long id, byte[] body) {}
    try (Stream<Document> documents = table.scan().records(Document.class)) {
      System.out.println(
          documents.filter(each -> Arrays.equals(each.body(), body)).count()
              + " values of "
              + body.length
              + " bytes");
    }
  }

  private static void cells(Table table, String layout) {
    if (layout.equals("partitioned")) {
      table.evolve(schema -> schema.addPartitionField("bucket(3, id)"));
    }
    int size = 12 * MB - 100;
    table.append(LongStream.range(0, 4).mapToObj(id -> row(id, size)));
    printIntact(table, size);
    try {
      table.append(Stream.of(10, 19 * MB).map(length -> row(length, length)));
    } catch (InvalidInputException e) {
      System.out.println(e.getMessage());
    }
    table.delete("id = 1");
    table.maintenance().optimize();
    printIntact(table, size);
  }

  private static void keyed(Table table, String way, int mb) {
    table.evolve(schema -> schema.addPartitionField("bucket(3, id)"));
    int size = mb * MB - 100;
    table.append(LongStream.range(0, 6).mapToObj(id -> row(id, size)));
    change(table, way, LongStream.range(1, 8).mapToObj(id -> row(id, size)));
    try {
      change(table, way, Stream.of(row(8, (mb + 1) * MB)));
    } catch (InvalidInputException e) {
      System.out.println(e.getMessage());
    }
    printIntact(table, size);
  }

  private static void change(Table table, String way, Stream<Row> rows) {
    switch (way) {
      case "upsert" -> table.upsert(rows, "id");
      default -> {
        WriterOptions options =
            WriterOptions.named("sink")
                .withKeys("id")
                .withLog(Path.of(System.getProperty("java.io.tmpdir"), "log"));
        try (TableWriter writer = table.writer(options)) {
          rows.forEach(writer::upsert);
        }
      }
    }
  }

  private static void writer(Table table) {
    try (TableWriter writer = table.writer(WriterOptions.named("sink"))) {
      writer.checkpoint("start");
      LongStream.range(0, 100_000).forEach(id -> writer.append(row(id, 1000)));
      writer.checkpoint("end");
    }
    try (Stream<Row> rows = table.scan().rows()) {
      var sizes = rows.mapToLong(row -> ((byte[]) row.get("body")).length).summaryStatistics();
      System.out.println(sizes.getCount() + " rows of " + sizes.getSum() + " bytes");
    }
  }

  private static void printIntact(Table table, int size) {
    try (Stream<Row> rows = table.scan().rows()) {
      System.out.println(
          rows.filter(
                      row ->
                          Arrays.hashCode((byte[]) row.get("body"))
                              == Arrays.hashCode(body((Long) row.get("id"), size)))
                  .count()
              + " intact");
    }
  }

  private static void metadata(Catalog catalog, String codec) {
    Table table = catalog.createTable("a.t", Schema.parse("id long"));
    table.setProperties(Map.of("write.metadata.compression-codec", codec));
    try {
      for (int i = 0; i < 30; i++) {
        table.setProperties(Map.of("note" + i, "x".repeat(400_000)));
      }
    } catch (InvalidInputException e) {
      System.out.println(e.getMessage());
    }
    try (Catalog again = Varve.open(Path.of(System.getProperty("java.io.tmpdir")))) {
      again.table("a.t").removeProperties("note0");
      again.table("a.t").append(List.of(Row.of("id", 1L)));
    }
    System.out.println(table.scan().count() + " row after cutting back");
  }

  private static Row row(long id, int size) {
    return Row.of("id", id, "body", body(id, size));
  }

  /** Does not compress. */
  private static byte[] body(long seed, int size) {
    byte[] body = new byte[size];
    new SplittableRandom(seed).nextBytes(body);
    return body;
  }
}
