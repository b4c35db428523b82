package io.varve.embedded.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.fixtures.ChildJvm;
import io.varve.internal.avro.ManifestCache;
import io.varve.internal.avro.Manifests;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.ManifestEntry;
import io.varve.internal.metadata.ManifestFile;
import io.varve.internal.metadata.MetadataEditor;
import io.varve.internal.metadata.Metrics;
import io.varve.internal.metadata.Partition;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.SnapshotRef;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.spi.Storage;
import io.varve.internal.storage.LocalStorage;
import io.varve.internal.storage.Locations;
import io.varve.internal.table.StoredTable;
import io.varve.internal.value.Bytes;
import io.varve.maintenance.OptimizeOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs maintenance in a process with a small heap. */
@Tag("long")
class LargeTableTest {
  private static final int SNAPSHOTS = 1_000;
  private static final int FILES = 100;

  /** Each snapshot has the files of this many commits. */
  private static final int WINDOW = 900;

  private static final int SORTED_ROWS = 400_000;

  @TempDir Path warehouse;

  @Test
  void expiryAndOrphanRemovalOfAHundredThousandFilesFitIn256Megabytes() throws IOException {
    assertThat(output("-Xmx256m", "clean"))
        .contains(
            "Deleted 1 orphan file ",
            "Expired 999 snapshots and deleted 11099 files",
            "90000 data files are left");
  }

  @Test
  void optimizeSortsMoreThanFitsInTheHeap() throws IOException {
    assertThat(output("-Xmx128m", "sort")).contains("sorted: true");
  }

  private String output(String heap, String job) throws IOException {
    return ChildJvm.output(
        List.of(heap, "-Djava.io.tmpdir=" + warehouse),
        LargeTableTest.class,
        warehouse.toString(),
        job);
  }

  public static void main(String[] args) throws IOException {
    try (Catalog catalog = Varve.open(Path.of(args[0]))) {
      if (args[1].equals("sort")) {
        sort(Disk.songs(catalog));
      } else {
        clean(Disk.songs(catalog));
      }
    }
  }

  /** The rows take about 200 MB. */
  private static void sort(Table table) {
    table.append(
        new Random(1)
            .ints(SORTED_ROWS)
            .mapToObj(id -> Row.of("id", id, "title", Integer.toString(id).repeat(50))));
    table.maintenance().optimize(OptimizeOptions.defaults().sortedBy("id"));
    int[] ids =
        table.scan().select("id").rows().mapToInt(row -> row.get("id", Integer.class)).toArray();
    System.out.println(
        "sorted: " + Arrays.equals(ids, new Random(1).ints(SORTED_ROWS).sorted().toArray()));
  }

  private static void clean(Table table) throws IOException {
    Path data = Files.createDirectories(Disk.directory(table).resolve("data"));
    Disk.edit(table, editor -> fill(editor, ((StoredTable) table).state().metadata(), data));
    Disk.stray(data.resolve("stray"));
    System.out.println(table.maintenance().force().removeOrphanFiles(Duration.ZERO).summary());
    System.out.println(
        table.maintenance().force().expireSnapshots(Disk.ALL_BUT_THE_HEAD).summary());
    System.out.println(Disk.files(data).size() + " data files are left");
  }

  /** Writes the snapshots straight through the codecs, over empty data files. */
  private static void fill(MetadataEditor editor, TableMetadata metadata, Path data) {
    Storage storage = new LocalStorage();
    Manifests manifests = new Manifests(storage, new ManifestCache(0));
    Metrics metrics =
        Metrics.of(
            IntStream.rangeClosed(1, 16)
                .mapToObj(
                    id ->
                        new Metrics.ColumnMetrics(
                            id, 900L, 10L, 0L, null, Bytes.utf8("lower"), Bytes.utf8("upper")))
                .toList());
    List<ManifestFile> all = new ArrayList<>();
    for (long id = 1; id <= SNAPSHOTS; id++) {
      List<ManifestEntry> entries = new ArrayList<>();
      for (int i = 0; i < FILES; i++) {
        String path = Locations.of(data.resolve(UUID.randomUUID() + ".parquet"));
        storage.write(path, new byte[0]);
        entries.add(
            new ManifestEntry(
                ManifestEntry.Status.ADDED,
                id,
                id,
                id,
                new ContentFile(
                    ContentFile.Content.DATA,
                    path,
                    ContentFile.PARQUET,
                    new Partition(0, List.of()),
                    10,
                    0,
                    metrics,
                    List.of(),
                    List.of(),
                    null,
                    null,
                    null,
                    null,
                    null)));
      }
      all.addAll(manifests.write(metadata, 0, false, id, id, entries));
      Long parent = id == 1 ? null : id - 1;
      String list =
          manifests.writeList(
              metadata,
              id,
              parent,
              id,
              null,
              all.subList(Math.max(0, all.size() - WINDOW), all.size()));
      editor.addSnapshot(
          new SnapshotMetadata(
              id,
              parent,
              id,
              id,
              list,
              List.of(),
              Map.of("operation", "overwrite"),
              0,
              null,
              null,
              Map.of()));
    }
    editor.moveBranch(SnapshotRef.MAIN, SNAPSHOTS);
  }
}
