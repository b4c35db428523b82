package io.varve.internal.upkeep;

import static java.util.Objects.requireNonNull;

import io.varve.error.MissingFileException;
import io.varve.error.StorageException;
import io.varve.internal.avro.Manifests;
import io.varve.internal.commit.TableState;
import io.varve.internal.json.MetadataFiles;
import io.varve.internal.metadata.ManifestFile;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.text.Words;
import java.util.ArrayList;
import java.util.List;

/**
 * Something that another writer got wrong in a file whose rows are still certain.
 *
 * <p>Varve also reads what is meant by {@code main} at snapshot -1 (ClickHouse), by v1's single
 * schema and spec in a later format, and by a location that starts with {@code ./} while the paths
 * do not, which relocating mends.
 *
 * @param detail may be empty
 */
public record Quirk(Kind kind, String file, String detail) {
  public enum Kind {
    METADATA("Metadata that departs from the spec"),
    FIELD_IDS("Avro schemas without field IDs"),
    MANIFEST_COUNTS("Wrong counts of files or rows in the manifest list"),
    ROW_COUNT("A wrong row count (record_count) in the manifest"),
    SIZE("A wrong file size in the manifest"),
    BOUNDS("Wrong bounds in the manifest, by which a filter may miss rows"),
    VALUE_COUNTS("Wrong counts of values in the manifest");

    private final String text;

    Kind(String text) {
      this.text = text;
    }

    public String text() {
      return text;
    }
  }

  /** Those of a table's metadata file, which any commit mends. */
  public static List<Quirk> inMetadata(TableState state) {
    String file = state.metadataLocation();
    try {
      return file == null
          ? List.of()
          : MetadataFiles.quirks(state.context().storage(), file).stream()
              .map(clause -> new Quirk(Kind.METADATA, file, "it " + clause))
              .toList();
    } catch (MissingFileException | StorageException outOfReach) {
      // A later commit may have deleted it, or a REST catalog may keep it to itself.
      return List.of();
    }
  }

  /** Those of a snapshot's manifest list and manifests. */
  public static List<Quirk> inManifests(
      Manifests manifests, TableMetadata metadata, SnapshotMetadata snapshot) {
    List<Quirk> quirks = new ArrayList<>();
    String list = snapshot.manifestList();
    if (list != null && manifests.lacksFieldIds(list)) {
      quirks.add(new Quirk(Kind.FIELD_IDS, list, ""));
    }
    for (ManifestFile manifest : manifests.list(metadata, snapshot)) {
      if (manifests.lacksFieldIds(manifest.path())) {
        quirks.add(new Quirk(Kind.FIELD_IDS, manifest.path(), ""));
      }
      ManifestFile.Counts found = requireNonNull(manifests.recounted(metadata, manifest).counts());
      // Only format v1 may leave them out.
      if (manifest.counts() == null
          ? found.liveFiles() > 0 && snapshot.sequenceNumber() > 0
          : !found.equals(manifest.counts())) {
        quirks.add(
            new Quirk(
                Kind.MANIFEST_COUNTS,
                manifest.path(),
                "it has "
                    + Words.count(found.liveFiles(), "file")
                    + " and "
                    + Words.count(found.addedRows() + found.existingRows(), "row")));
      }
    }
    return quirks;
  }

  @Override
  public String toString() {
    return detail.isEmpty() ? file : file + " (" + detail + ")";
  }
}
