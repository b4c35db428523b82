package io.varve.internal.commit;

import static java.util.Objects.requireNonNull;

import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.ManifestEntry;
import io.varve.internal.metadata.ManifestFile;
import io.varve.internal.metadata.Metrics;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.StatisticsFile;
import io.varve.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The files that one snapshot adds and removes, collected by an operation and then staged on a
 * {@link Draft}.
 */
public final class SnapshotChange {
  /** Regroups a snapshot's manifests without changing its files. */
  @FunctionalInterface
  public interface Regrouping {
    List<ManifestFile> apply(
        TableMetadata latest,
        TableContext context,
        long snapshotId,
        long sequenceNumber,
        List<ManifestFile> manifests);
  }

  /** The action that gives a table another definition. */
  public static final String REPLACE_TABLE = "replace-table";

  final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  final String action;
  final List<ManifestEntry> added = new ArrayList<>();
  final Map<ContentFile.Key, ContentFile> removed = new LinkedHashMap<>();

  /** The data files, by path, that must stay in the table and gain no deletes. */
  final Map<String, ContentFile> reliedOn = new HashMap<>();

  final Map<String, String> summary = new LinkedHashMap<>();
  @Nullable String branch;
  @Nullable Regrouping regrouping;
  @Nullable StatisticsFile statistics;
  private @Nullable String operation;

  /** {@code action} is what the user did, as the history will show it. */
  public SnapshotChange(String action) {
    this.action = action;
  }

  public long snapshotId() {
    return id;
  }

  public SnapshotChange add(ContentFile file) {
    return add(file, ManifestEntry.INHERIT);
  }

  /** Adds a file whose content is older than this commit, so that the same deletes apply to it. */
  public SnapshotChange add(ContentFile file, long dataSequenceNumber) {
    added.add(
        new ManifestEntry(
            ManifestEntry.Status.ADDED, id, dataSequenceNumber, ManifestEntry.INHERIT, file));
    return this;
  }

  /**
   * Removes a file, which must still be there. Deletes that apply to a data file alone leave with
   * it.
   */
  public SnapshotChange remove(ManifestEntry entry) {
    removed.put(entry.file().key(), entry.file().withMetrics(Metrics.NONE));
    return entry.file().isData() ? dependsOn(entry) : this;
  }

  /**
   * Makes it a conflict if another commit removes this data file, or deletes rows from it by
   * position.
   */
  public SnapshotChange dependsOn(ManifestEntry entry) {
    reliedOn.put(entry.file().path(), entry.file().withMetrics(Metrics.NONE));
    return this;
  }

  /** Sets Iceberg's operation, which otherwise follows from the files. */
  public SnapshotChange operation(String value) {
    operation = value;
    return this;
  }

  /** Commits to another branch than the draft's. */
  public SnapshotChange onBranch(String name) {
    branch = name;
    return this;
  }

  /** Records exact row counts, where the counts of the files do not give them. */
  public SnapshotChange rows(long rowsAdded, long rowsUpdated, long rowsDeleted) {
    return summary(SnapshotMetadata.ROWS_ADDED, Long.toString(rowsAdded))
        .summary(SnapshotMetadata.ROWS_UPDATED, Long.toString(rowsUpdated))
        .summary(SnapshotMetadata.ROWS_DELETED, Long.toString(rowsDeleted));
  }

  public SnapshotChange summary(String key, String value) {
    summary.put(key, value);
    return this;
  }

  public SnapshotChange statistics(StatisticsFile file) {
    statistics = file;
    return this;
  }

  public SnapshotChange regroup(Regrouping value) {
    regrouping = value;
    return this;
  }

  public boolean isEmpty() {
    return added.isEmpty() && removed.isEmpty() && statistics == null;
  }

  String branch() {
    return requireNonNull(branch, "set when staged");
  }

  boolean addsData() {
    return added.stream().anyMatch(entry -> entry.file().isData());
  }

  String operation() {
    if (operation != null) {
      return operation;
    }
    if (!addsData()) {
      return "delete";
    }
    return removed.isEmpty() && added.stream().allMatch(entry -> entry.file().isData())
        ? "append"
        : "overwrite";
  }
}
