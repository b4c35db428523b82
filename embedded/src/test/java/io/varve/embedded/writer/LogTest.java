package io.varve.embedded.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.TableDefinition;
import io.varve.TableWriter;
import io.varve.WriterOptions;
import io.varve.data.Row;
import io.varve.data.Variant;
import io.varve.error.FencedException;
import io.varve.error.NotFoundException;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A crash is a copy of the log's directory, taken while its writer is open. */
class LogTest extends WriterFixture {
  private final List<TableWriter> abandoned = new ArrayList<>();
  private int copies;

  @AfterEach
  void closeAbandoned() {
    for (TableWriter writer : abandoned) {
      try {
        writer.close();
      } catch (FencedException | NotFoundException superseded) {
        assertThat(superseded).hasMessageContaining("shop.orders");
      }
    }
  }

  @Test
  void acknowledgedRowsAreReplayedOnceInTheSchemaOfTheDay() throws IOException {
    TableWriter writer = logged("log");
    writer.append(order(1));
    writer.flush();
    writer.append(order(2));
    writer.upsert(new Order(2, "changed", 4));
    writer.delete(Row.of("id", 1)).join();
    assertThat(ids()).containsExactly(1L);
    Path crashed = crash("log");
    table.evolve(schema -> schema.rename("item", "what").drop("lsn").add("note", Type.STRING));
    table.writer(SINK.withLog(crashed)).close();
    table.writer(SINK.withLog(crashed)).close();
    assertThat(rows()).containsExactly("2 changed null");
  }

  @Test
  void variantsAreReplayedAtAnyDepth() throws IOException {
    Schema schema =
        Schema.parse(
            "id long not null, v variant, s struct<must variant not null>, l list<variant>");
    catalog.dropTable("shop.orders");
    table =
        catalog.createTable(
            "shop.orders", TableDefinition.of(schema.withIdentifierFields("id")).formatVersion(3));
    Variant value = Variant.of(Map.of("day", LocalDate.of(2025, 4, 16), "ratio", 0.1));
    Row empty = Row.of("id", 1L, "v", null, "s", null, "l", List.of());
    Row full =
        Row.of(
            "id",
            2L,
            "v",
            Variant.NULL,
            "s",
            Row.of("must", value),
            "l",
            Arrays.asList(value, null, Variant.NULL));
    TableWriter writer = logged("log");
    writer.append(empty);
    writer.append(full.with("v", value));
    writer.upsert(full);
    writer.append(full.with("id", 3L));
    writer.delete(Row.of("id", 3)).join();
    assertThat(table.scan().count()).isZero();

    table.writer(SINK.withLog(crash("log"))).close();

    assertThat(table.scan().toList()).containsExactlyInAnyOrder(empty, full);
  }

  @Test
  void aLogIsReplayedByTheKeysAndOrderThatItWasWrittenWith() throws IOException {
    table.append(List.of(new Order(1, "tea", 5), new Order(2, "rum", 5)));
    TableWriter writer =
        table.writer(SINK.withLog(directory.resolve("log")).withKeys("item").latestBy("lsn"));
    abandoned.add(writer);
    writer.upsert(new Order(3, "tea", 4));
    writer.delete(Row.of("item", "rum", "lsn", 6)).join();
    table.evolve(schema -> schema.rename("item", "what"));
    table.writer(SINK.withLog(crash("log"))).close();
    assertThat(rows()).containsExactly("1 tea 5");
  }

  @Test
  void aCrashBetweenTheCommitAndTheTrimReplaysNothing() throws IOException {
    TableWriter writer = logged("log");
    writer.append(order(1)).join();
    Path crashed = crash("log");
    writer.flush();
    table.writer(SINK.withLog(crashed)).close();
    assertThat(ids()).containsExactly(1L);
  }

  @Test
  void aTornTailLosesOnlyItsOwnRows() throws IOException {
    TableWriter writer = logged("log");
    writer.append(order(1)).join();
    writer.append(order(2)).join();
    long synced = Files.size(directory.resolve("log/writer-log.db-wal"));
    writer.append(order(3)).join();
    Path crashed = crash("log");
    try (FileChannel wal =
        FileChannel.open(crashed.resolve("writer-log.db-wal"), StandardOpenOption.WRITE)) {
      wal.truncate(synced + 1000);
    }
    table.writer(SINK.withLog(crashed)).close();
    assertThat(ids()).containsExactly(1L, 2L);
  }

  @Test
  void recoveryEndsAtTheLastCheckpoint() throws IOException {
    TableWriter writer = logged("log");
    writer.checkpoint("0");
    writer.append(order(1));
    writer.checkpoint("1").join();
    assertThat(writer.lastCheckpoint()).contains("1");
    // Enough to reach the log before the last of them is taken.
    String large = "x".repeat(1 << 20);
    LongStream.range(2, 30).forEach(id -> writer.append(new Order(id, large, 0)));
    catalog.renameTable("shop.orders", "shop.renamed");
    assertThatThrownBy(writer::flush).isInstanceOf(NotFoundException.class);
    table = catalog.table("shop.renamed");
    try (TableWriter next = logged("log")) {
      assertThat(next.lastCheckpoint()).contains("1");
      next.append(order(2));
      next.checkpoint("2");
    }
    assertThat(rows()).containsExactly("1 item 1 0", "2 item 2 0");
  }

  @Test
  void aLogIsLockedAndBoundToItsTableAndName() throws IOException {
    logged("what? 100% a log").append(order(1)).join();
    assertThatThrownBy(() -> logged("what? 100% a log")).hasMessageContaining("locked");
    Path crashed = crash("what? 100% a log");
    assertThatThrownBy(() -> table.writer(WriterOptions.named("other").withLog(crashed)))
        .hasMessageContainingAll("1 row", "writer 'sink'");
    catalog.dropTable("shop.orders");
    assertThatThrownBy(() -> create("shop.orders").writer(SINK.withLog(crashed).withForcedReplay()))
        .hasMessageContainingAll("1 row", "UUID");
    table = catalog.undropTable("shop.orders", "shop.renamed");
    table.writer(SINK.withLog(crashed)).close();
    assertThat(ids()).containsExactly(1L);
    assertThatThrownBy(
            () -> table.writer(SINK.withLog(Path.of(URI.create(table.location())).resolve("log"))))
        .hasMessageContaining("clean-up");
  }

  @Test
  void aSupersededLogIsRefusedWithItsRowCount() throws IOException {
    TableWriter writer = logged("log");
    writer.append(order(1));
    writer.flush();
    writer.append(order(2));
    writer.append(order(3)).join();
    Path crashed = crash("log");
    try (TableWriter later = table.writer(SINK)) {
      assertThatThrownBy(() -> table.writer(SINK.withLog(crashed)))
          .isInstanceOf(FencedException.class)
          .hasMessageContainingAll("2 rows", "superseded");
      later.append(order(4));
    }
    assertThat(ids()).containsExactly(1L, 4L);
    table.writer(SINK.withLog(crashed).withForcedReplay()).close();
    assertThat(ids()).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void theProgressOfACopyDoesNotHideTheRowsOfTheOriginal() throws IOException {
    TableWriter original = logged("log");
    Path copy = crash("log");
    original.append(order(1)).join();
    TableWriter successor = logged(copy.toString());
    successor.append(order(2));
    successor.flush();
    assertThatThrownBy(original::close).isInstanceOf(FencedException.class);
    assertThatThrownBy(() -> logged("log")).hasMessageContainingAll("1 row", "superseded");
  }

  @Test
  void aLogIsNotReplayedOverARollback() throws IOException {
    TableWriter writer = logged("log");
    for (long id = 1; id <= 3; id++) {
      writer.flush();
      writer.append(order(id));
      writer.checkpoint("after " + id).join();
    }
    Path crashed = crash("log");
    table.rollback(previous());
    assertThatThrownBy(() -> table.writer(SINK.withLog(crashed)))
        .hasMessageContainingAll("1 row", "another checkpoint");
  }

  @Test
  void erasureNamesALogAndStopsItsReplay() throws IOException {
    table.append(List.of(order(1)));
    logged("log").append(order(2)).join();
    Path crashed = crash("log");
    table.evolve(schema -> schema.drop("item"));
    assertThat(table.maintenance().force().eraseColumn("item").copies())
        .anyMatch(copy -> copy.contains(directory.resolve("log").toString()));
    assertThatThrownBy(() -> table.writer(SINK.withLog(crashed)))
        .hasMessageContainingAll("1 row", "erasure");
    table.writer(SINK.withLog(crashed).withForcedReplay()).close();
    assertThat(rows()).containsExactly("1 0", "2 0");
    assertThat(table.maintenance().force().eraseColumn("lsn").copies()).isEmpty();
  }

  @Test
  void committedRowsLeaveNoBytesInTheLog() throws IOException {
    TableWriter writer = logged("log");
    writer.append(new Order(1, "ana@example.com", 0)).join();
    assertThat(text(crash("log"))).contains("ana@example.com");
    writer.flush();
    assertThat(text(crash("log"))).doesNotContain("ana@example.com");
  }

  private TableWriter logged(String log) {
    TableWriter writer = table.writer(SINK.withLog(directory.resolve(log)).withoutMaintenance());
    abandoned.add(writer);
    return writer;
  }

  private Path crash(String log) throws IOException {
    Path copy = Files.createDirectory(directory.resolve("copy" + copies++));
    for (Path file : files(directory.resolve(log))) {
      Files.copy(file, copy.resolve(file.getFileName()));
    }
    return copy;
  }

  private static String text(Path log) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : files(log)) {
      text.append(Files.readString(file, java.nio.charset.StandardCharsets.ISO_8859_1));
    }
    return text.toString();
  }

  private static List<Path> files(Path log) throws IOException {
    try (Stream<Path> files = Files.list(log)) {
      return files.toList();
    }
  }
}
