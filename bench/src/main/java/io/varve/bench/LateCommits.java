package io.varve.bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.varve.Table;
import io.varve.internal.metadata.MetadataEditor;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.SnapshotRef;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.table.StoredTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** One-row commits to a table with 10,000 snapshots, against the least that any of them must do. */
final class LateCommits implements Benchmark {
  private static final int SNAPSHOTS = 10_000;
  private static final int WARM_UP = 150;
  private static final int TIMED = 100;

  @Override
  public List<String> keys() {
    return List.of("commit_10000");
  }

  @Override
  public void run(Bench bench) {
    Table table = bench.scratch().create("events", Commits.SCHEMA);
    Contender varve = Commits.varve(table);
    varve.repeat(WARM_UP);
    ((StoredTable) table)
        .write(draft -> draft.stage((latest, context) -> grown(latest, SNAPSHOTS - WARM_UP)));
    varve.repeat(WARM_UP);
    bench.race(
        race -> race.run(TIMED),
        new Comparison(
            "commit_10000",
            "One-row commit at 10,000 snapshots",
            varve,
            new Contender(
                "Writing its metadata file",
                () -> new Sample(copyAndSync(table.metadataLocation()), table.scan().count())),
            Goal.costAtMost(2)));
  }

  /** Repeats the head, since real commits would write 40 GB of metadata files on their way. */
  private static TableMetadata grown(TableMetadata metadata, int snapshots) {
    SnapshotMetadata head = requireNonNull(metadata.currentSnapshot());
    // At the head's time, or the log would take them for the steps of one transaction.
    MetadataEditor editor = metadata.edit().timestampMs(head.timestampMs());
    Random random = new Random(1);
    while (head.sequenceNumber() < snapshots) {
      head =
          new SnapshotMetadata(
              random.nextLong(Long.MAX_VALUE),
              head.id(),
              head.sequenceNumber() + 1,
              head.timestampMs(),
              head.manifestList(),
              List.of(),
              head.summary(),
              head.schemaId(),
              null,
              null,
              Map.of());
      editor.addSnapshot(head).moveBranch(SnapshotRef.MAIN, head.id());
    }
    return editor.timestampMs(metadata.lastUpdatedMs()).build();
  }

  /** The nanoseconds to write and sync bytes that are already in native memory. */
  private static long copyAndSync(String location) {
    Path source = PlainFileIO.path(location);
    Path copy = source.resolveSibling("copy");
    try {
      byte[] bytes = Files.readAllBytes(source);
      ByteBuffer content = ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
      long start = System.nanoTime();
      try (FileChannel out = FileChannel.open(copy, CREATE_NEW, WRITE)) {
        while (content.hasRemaining()) {
          out.write(content);
        }
        out.force(true);
      }
      long nanos = System.nanoTime() - start;
      Files.delete(copy);
      return nanos;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
