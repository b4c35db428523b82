package io.varve.internal.commit;

import static java.util.Objects.requireNonNull;

import io.varve.internal.metadata.MetadataEditor;
import io.varve.internal.metadata.MetadataUpdate;
import io.varve.internal.metadata.OwnProperties;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.TableMetadata;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps checkpoints with the rows that they describe. Every snapshot of Varve's states all writers'
 * checkpoints. Another engine's has those of its nearest ancestor that does, and when Varve expires
 * that ancestor, a table property takes its place.
 */
public final class Checkpoints {
  /** With a writer's name, in a summary. */
  private static final String STATED = "varve.checkpoint.";

  /** With a name: the sequence number and time from which snapshots may have its checkpoints. */
  private static final String FIRST = OwnProperties.WRITERS + "first-checkpoint.";

  /** With a snapshot's ID, a dot and a name. */
  private static final String INHERITED = OwnProperties.WRITERS + "checkpoint-at.";

  private Checkpoints() {}

  /** Whether a writer of this name has ever committed one. */
  public static boolean areUsedBy(TableMetadata metadata, String writer) {
    return metadata.properties().containsKey(FIRST + writer);
  }

  public static Checkpoint at(
      TableMetadata metadata, @Nullable SnapshotMetadata snapshot, String writer) {
    SnapshotMetadata oldest = null;
    boolean states = snapshot != null && snapshot.summary().containsKey(STATED + writer);
    for (SnapshotMetadata ancestor :
        states ? List.of(requireNonNull(snapshot)) : metadata.ancestry(snapshot)) {
      String stored =
          ancestor
              .summary()
              .getOrDefault(
                  STATED + writer, metadata.properties().get(inherited(ancestor, writer)));
      if (stored != null) {
        return new Checkpoint(stored);
      }
      oldest = ancestor;
    }
    return predatesAll(metadata, oldest, writer) ? Checkpoint.NONE : Checkpoint.UNKNOWN;
  }

  /**
   * The summary entries that give a new snapshot the checkpoints of another, or of an empty table.
   */
  public static Map<String, String> statedAs(
      TableMetadata metadata, @Nullable SnapshotMetadata source) {
    Map<String, String> entries = new TreeMap<>();
    for (String writer : writers(metadata)) {
      entries.put(
          STATED + writer,
          (source == null ? Checkpoint.NONE : at(metadata, source, writer)).stored());
    }
    return entries;
  }

  /** A new snapshot's summary, with its parent's checkpoints where it has none of its own. */
  static Map<String, String> carried(
      TableMetadata metadata, @Nullable SnapshotMetadata parent, Map<String, String> summary) {
    Map<String, String> all = new LinkedHashMap<>(summary);
    for (String writer : writers(metadata)) {
      all.computeIfAbsent(STATED + writer, key -> at(metadata, parent, writer).stored());
    }
    return Collections.unmodifiableMap(all);
  }

  static void state(SnapshotChange change, String writer, Checkpoint checkpoint) {
    change.summary(STATED + writer, checkpoint.stored());
  }

  /** Notes, before the snapshots that will state it, that a writer gives checkpoints. */
  static void noteUse(TableMetadata latest, MetadataEditor next, String writer) {
    if (!areUsedBy(latest, writer)) {
      long sequenceNumber = latest.formatVersion() == 1 ? 0 : latest.lastSequenceNumber() + 1;
      next.setProperty(FIRST + writer, sequenceNumber + " " + next.timestampMs());
    }
  }

  /** After snapshots have been removed, lets the others keep the checkpoints that they had. */
  static TableMetadata outliveExpiry(TableMetadata before, TableMetadata after) {
    List<String> writers = writers(before);
    if (writers.isEmpty()
        || after.updates().stream().noneMatch(MetadataUpdate.RemoveSnapshots.class::isInstance)) {
      return after;
    }
    MetadataEditor next = after.edit();
    Set<String> unused =
        after.properties().keySet().stream()
            .filter(key -> key.startsWith(INHERITED))
            .collect(Collectors.toSet());
    for (SnapshotMetadata snapshot : after.snapshots().values()) {
      if (after.snapshot(snapshot.parentId()) == null
          && before.snapshots().containsKey(snapshot.id())) {
        for (String writer : writers) {
          unused.remove(inherited(snapshot, writer));
          Checkpoint known = at(before, snapshot, writer);
          if (!known.equals(at(after, snapshot, writer))) {
            next.setProperty(inherited(snapshot, writer), known.stored());
          }
        }
      }
    }
    return next.removeProperties(unused).build();
  }

  private static boolean predatesAll(
      TableMetadata metadata, @Nullable SnapshotMetadata snapshot, String writer) {
    String first = metadata.properties().get(FIRST + writer);
    if (first == null) {
      return true;
    }
    long sequenceNumber = OwnProperties.number(first, 0);
    if (snapshot == null) {
      return metadata.snapshots().isEmpty()
          && metadata.lastSequenceNumber() < Math.max(1, sequenceNumber);
    }
    // Format v1 has no sequence numbers.
    return sequenceNumber > 0
        ? snapshot.sequenceNumber() < sequenceNumber
        : snapshot.timestampMs() < OwnProperties.number(first, 1);
  }

  private static List<String> writers(TableMetadata metadata) {
    return metadata.properties().keySet().stream()
        .filter(key -> key.startsWith(FIRST))
        .map(key -> key.substring(FIRST.length()))
        .toList();
  }

  private static String inherited(SnapshotMetadata snapshot, String writer) {
    return INHERITED + snapshot.id() + "." + writer;
  }
}
