package io.varve.internal.metadata;

import io.varve.history.Commit;
import io.varve.history.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot as the metadata file has it.
 *
 * @param sequenceNumber 0 if it was written under format v1
 * @param manifestList null only for a v1 snapshot that lists its manifests inline
 * @param summary with the operation; empty if a v1 writer left it out
 * @param carried members that Varve does not interpret, as JSON text by key
 */
public record SnapshotMetadata(
    long id,
    @Nullable Long parentId,
    long sequenceNumber,
    long timestampMs,
    @Nullable String manifestList,
    List<String> inlineManifests,
    Map<String, String> summary,
    @Nullable Integer schemaId,
    @Nullable Long firstRowId,
    @Nullable Long addedRows,
    Map<String, String> carried) {
  public static final String OPERATION = "operation";

  /** What the user did, where Iceberg's four operations do not say. */
  public static final String ACTION = "varve.operation";

  /**
   * Exact row counts, which Iceberg's counts of whole files do not give for a copy-on-write change.
   */
  public static final String ROWS_ADDED = "varve.rows-added";

  public static final String ROWS_UPDATED = "varve.rows-updated";
  public static final String ROWS_DELETED = "varve.rows-deleted";
  public static final String IDEMPOTENCY_KEY = "varve.idempotency-key";

  /** The snapshot that a restore brought back. */
  public static final String RESTORED = "varve.restored-snapshot-id";

  /** The field IDs of the key and the ordering column by which a snapshot remembers deletes. */
  public static final String REMEMBERED_DELETES = "varve.remembered-deletes";

  /** Iceberg's operation. With none recorded, anything may have happened. */
  public String operation() {
    return summary.getOrDefault(OPERATION, "overwrite");
  }

  public String action() {
    return summary.getOrDefault(ACTION, operation());
  }

  public @Nullable Long version() {
    return sequenceNumber == 0 ? null : sequenceNumber - 1;
  }

  /**
   * Whether it was made on a table without files. Having no parent does not show that, since
   * PyIceberg's expiry clears the parent ID of the snapshots that it leaves.
   */
  public boolean isFirst() {
    Long files = count("total-data-files");
    return parentId == null
        && (files == null
            ? sequenceNumber <= 1
            : files == sum("added-data-files") && sum("deleted-data-files") == 0);
  }

  /** A number in the summary; null if it is absent or no number. */
  public @Nullable Long count(String key) {
    String text = summary.get(key);
    try {
      return text == null ? null : Long.valueOf(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  public SnapshotMetadata withManifestList(String location) {
    return new SnapshotMetadata(
        id,
        parentId,
        sequenceNumber,
        timestampMs,
        location,
        List.of(),
        summary,
        schemaId,
        firstRowId,
        addedRows,
        carried);
  }

  /** As the API shows it. */
  public Snapshot describe() {
    Commit commit = asCommit(true);
    return new Snapshot(
        id,
        parentId,
        version(),
        Instant.ofEpochMilli(timestampMs),
        action(),
        schemaId,
        commit.rowsAdded() + commit.rowsUpdated(),
        commit.rowsDeleted() + commit.rowsUpdated(),
        summary);
  }

  public Commit asCommit(boolean changed) {
    long version = sequenceNumber - 1;
    if (summary.containsKey(ROWS_ADDED)) {
      return new Commit(
          changed, version, id, sum(ROWS_ADDED), sum(ROWS_UPDATED), sum(ROWS_DELETED));
    }
    if (operation().equals("replace")) {
      return new Commit(changed, version, id, 0, 0, 0);
    }
    long deleted =
        sum("deleted-records", "added-position-deletes", "added-equality-deletes")
            - sum("removed-position-deletes");
    return new Commit(changed, version, id, sum("added-records"), 0, Math.max(deleted, 0));
  }

  /** Cheap, since snapshots key the runs of their JSON. */
  @Override
  public int hashCode() {
    return Long.hashCode(id);
  }

  /** Names it in a message. */
  public String label() {
    return "snapshot "
        + id
        + " ("
        + (version() == null ? "" : "version " + version() + ", ")
        + action()
        + " at "
        + Instant.ofEpochMilli(timestampMs)
        + ")";
  }

  private long sum(String... keys) {
    return Stream.of(keys).mapToLong(key -> Objects.requireNonNullElse(count(key), 0L)).sum();
  }
}
