package io.varve.interop.processes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableWriter;
import io.varve.WriterOptions;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.CommitConflictException;
import io.varve.interop.JavaPeer;
import io.varve.interop.PyPeer;
import io.varve.interop.processes.WritingProcess.Event;
import io.varve.maintenance.ExpiryOptions;
import io.varve.schema.Schema;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code -Dkills=N} changes how often.
 *
 * <p>A writer that is killed 50 times, beside maintenance and another writer, leaves each
 * acknowledged change once.
 */
@Tag("interop")
class KilledWriterTest {
  private static final int KILLS = Integer.getInteger("kills", 50);

  @TempDir Path warehouse;
  private final Set<Long> acknowledgedIds = new HashSet<>();
  private final Map<String, Long> acknowledgedOffsets = new HashMap<>();
  private volatile boolean over;

  @Test
  void everyAcknowledgedChangeIsThereOnce() throws Exception {
    try (Catalog catalog = Varve.open(warehouse)) {
      Table table =
          catalog.createTable(
              "db.events",
              Schema.parse("writer string not null, id long not null, n long not null"));
      CompletableFuture<List<Event>> second =
          CompletableFuture.supplyAsync(() -> writeBeside(table), job -> new Thread(job).start());
      CompletableFuture<Long> expired =
          CompletableFuture.supplyAsync(() -> maintain(table), job -> new Thread(job).start());
      try {
        Random random = new Random(15);
        for (int run = 1; run <= KILLS; run++) {
          runAndKill(run, random);
        }
      } finally {
        over = true;
        CompletableFuture.allOf(second, expired).exceptionally(failure -> null).join();
      }
      assertThat(expired.join()).as("snapshots expired meanwhile").isPositive();
      List<Event> expected = new ArrayList<>(second.join());
      for (String sink : WritingProcess.SINKS) {
        try (TableWriter writer = table.writer(WritingProcess.options(warehouse, sink))) {
          long checkpoint = Long.parseLong(writer.lastCheckpoint().orElseThrow());
          assertThat(checkpoint).isGreaterThanOrEqualTo(acknowledgedOffsets.get(sink)).isPositive();
          expected.addAll(rowsAt(sink, checkpoint));
        }
      }
      table.writer(WritingProcess.options(warehouse, "web")).close();
      List<Event> web = table.scan().where("writer = 'web'").toList(Event.class);
      assertThat(web.stream().map(Event::id).collect(Collectors.toSet()))
          .hasSameSizeAs(web)
          .containsAll(acknowledgedIds)
          .hasSizeLessThanOrEqualTo(acknowledgedIds.size() + 3 * KILLS);
      expected.addAll(web);

      String shown =
          PyPeer.shown(
              expected.stream()
                  .map(event -> Row.of("writer", event.writer(), "id", event.id(), "n", event.n()))
                  .toList());
      assertThat(PyPeer.shown(table.scan().toList())).isEqualTo(shown);
      assertThat(PyPeer.shown(JavaPeer.rows(JavaPeer.open(table)))).isEqualTo(shown);
      assertThat(PyPeer.run(warehouse, "show('db.events')")).containsExactly(shown);
      assertThat(table.maintenance().verifyDeep().problems()).isEmpty();
    }
  }

  /** Every fourth kill comes while the writers are opening and recovering. */
  private void runAndKill(int run, Random random) throws Exception {
    Process process =
        WriterProcess.start(
            WritingProcess.class, warehouse.toString(), Long.toString(run * 1_000_000L));
    try {
      BufferedReader lines = process.inputReader(UTF_8);
      Set<String> awaited =
          new HashSet<>(run % 4 == 0 ? List.of("opening") : List.of("web", "logged", "plain"));
      while (!awaited.isEmpty()) {
        awaited.remove(note(requireNonNull(lines.readLine(), "the writers' process ended")));
      }
      Thread.sleep(random.nextInt(700));
      // Through the handle, since the Process would close its output unread.
      process.toHandle().destroyForcibly();
      lines.lines().forEach(this::note);
      assertThat(process.waitFor()).as("killed by signal 9").isEqualTo(137);
    } finally {
      process.destroyForcibly();
    }
  }

  private String note(String line) {
    String[] words = line.split(" ", 2);
    if (words[0].equals("web")) {
      acknowledgedIds.add(Long.valueOf(words[1]));
    } else {
      acknowledgedOffsets.merge(words[0], Long.valueOf(words[1]), Math::max);
    }
    return words[0];
  }

  private static Collection<Event> rowsAt(String sink, long checkpoint) {
    Map<Long, Event> rows = new HashMap<>();
    for (long offset = 1; offset <= checkpoint; offset++) {
      Event event = WritingProcess.change(sink, offset);
      rows.compute(WritingProcess.key(offset), (key, old) -> event);
    }
    return rows.values();
  }

  private List<Event> writeBeside(Table table) {
    Map<Long, Event> rows = new HashMap<>();
    try (TableWriter writer =
        table.writer(WriterOptions.named("second").withKeys("writer", "id"))) {
      for (long n = 0; !over; n++) {
        Event event = new Event("second", n % 20, n);
        rows.put(event.id(), event);
        writer.upsert(event);
        writer.flush();
        LockSupport.parkNanos(400_000_000);
      }
    }
    return List.copyOf(rows.values());
  }

  private long maintain(Table table) {
    long expired = 0;
    while (!over) {
      LockSupport.parkNanos(1_000_000_000);
      try {
        table.maintenance().optimize();
      } catch (CommitConflictException lostToTheWritersOwnCompaction) {
        continue;
      }
      expired +=
          table
              .maintenance()
              .force()
              .expireSnapshots(ExpiryOptions.defaults().withRetention(Duration.ofSeconds(5)))
              .snapshots()
              .size();
    }
    return expired;
  }
}
