package io.varve.interop.processes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.interop.JavaPeer;
import io.varve.interop.PyPeer;
import io.varve.schema.Schema;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ManyProcessesTest {
  @TempDir Path warehouse;
  private Catalog catalog;
  private final List<Process> processes = new ArrayList<>();

  @BeforeEach
  void createTables() {
    catalog = Varve.open(warehouse);
    catalog.createTable("db.events", Schema.parse("id long not null"));
    catalog
        .createTable("db.counter", Schema.parse("value long not null"))
        .append(List.of(Row.of("value", 0)));
  }

  @AfterEach
  void close() {
    processes.forEach(Process::destroyForcibly);
    catalog.close();
  }

  @Test
  void fourProcessesMakeTwoHundredAppends() throws IOException {
    startFour("append", 50);
    assertThat(acknowledged()).hasSize(200);
    assertThat(events())
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 200).boxed().toList());
    assertThat(JavaPeer.rows(JavaPeer.open(catalog.table("db.events")))).hasSize(200);
  }

  @Test
  void racingIncrementsAddUpToTheNumberAcknowledged() throws IOException {
    startFour("increment", 15);
    assertThat(acknowledged()).isNotEmpty().hasSize((int) counter());
  }

  @Test
  @Tag("interop")
  void appendsAreSafeBesidePyIceberg() throws IOException {
    startPython(
        """
        for id in range(200, 210):
            append("db.events", [{"id": id}])
            print(id, flush=True)
        """);
    startFour("append", 50);
    assertThat(acknowledged()).hasSize(210);
    assertThat(events())
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 210).boxed().toList());
  }

  @Test
  @Tag("interop")
  void incrementsAreSafeBesidePyIceberg() throws IOException {
    startPython(
        """
        for attempt in range(30):
            table = catalog.load_table("db.counter")
            value = table.scan().to_arrow()["value"][0].as_py()
            try:
                table.overwrite(pa.Table.from_pylist([{"value": value + 1}], schema=table.schema().as_arrow()))
                print(attempt, flush=True)
            except CommitFailedException:
                pass
        """);
    startFour("increment", 25);
    assertThat(acknowledged()).isNotEmpty().hasSize((int) counter());
  }

  @Test
  @Tag("interop")
  void aKilledWriterLeavesBothTablesWhollyBeforeOrAfter() throws Exception {
    Random random = new Random(9);
    Set<Long> acknowledged = new HashSet<>();
    for (int run = 1; run <= 6; run++) {
      Process writer = WriterProcess.start(warehouse, "both", run * 1_000L, 1_000);
      processes.add(writer);
      BufferedReader lines = writer.inputReader(UTF_8);
      acknowledged.add(Long.valueOf(lines.readLine()));
      Thread.sleep(random.nextInt(300));
      // Through the handle, since the Process would close its output unread.
      writer.toHandle().destroyForcibly();
      lines.lines().map(Long::valueOf).forEach(acknowledged::add);
      assertThat(writer.waitFor()).as("killed by signal 9").isEqualTo(137);
      assertThat(events())
          .doesNotHaveDuplicates()
          .containsAll(acknowledged)
          .hasSizeLessThanOrEqualTo(acknowledged.size() + run)
          .hasSize((int) counter());
    }
  }

  /** Returns once Python has loaded its libraries, so that it writes while the others do. */
  private void startPython(String statements) throws IOException {
    Process python = PyPeer.start(warehouse, "print('ready', flush=True)\n" + statements);
    processes.add(python);
    assertThat(python.inputReader(UTF_8).readLine()).isEqualTo("ready");
  }

  private void startFour(String task, int each) throws IOException {
    for (int i = 0; i < 4; i++) {
      processes.add(WriterProcess.start(warehouse, task, (long) i * each, each));
    }
  }

  private List<String> acknowledged() {
    return processes.stream().flatMap(process -> PyPeer.output(process).stream()).toList();
  }

  private List<Long> events() {
    return catalog.table("db.events").scan().rows().map(row -> row.get("id", Long.class)).toList();
  }

  private long counter() {
    List<WriterProcess.Counter> rows =
        catalog.table("db.counter").scan().toList(WriterProcess.Counter.class);
    assertThat(rows).hasSize(1);
    return rows.get(0).value();
  }
}
