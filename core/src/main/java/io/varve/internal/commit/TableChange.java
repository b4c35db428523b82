package io.varve.internal.commit;

import io.varve.internal.metadata.MetadataUpdate;
import io.varve.internal.metadata.Requirement;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableName;
import java.util.List;
import java.util.stream.Stream;

/**
 * One table's part in a commit. Applying the updates to the base gives the next metadata. Without
 * updates, it only holds the commit to the table being as it was.
 *
 * @param base has no metadata location if the commit creates the table
 * @param newFiles the files that were written for it, which the store syncs before it commits
 */
public record TableChange(
    TableName table, TableState base, TableMetadata next, List<String> newFiles) {
  public boolean creates() {
    return base.metadataLocation() == null;
  }

  public boolean changesTable() {
    return creates() || !updates().isEmpty();
  }

  public List<MetadataUpdate> updates() {
    return next.updates();
  }

  public List<Requirement> requirements() {
    return creates()
        ? List.of(new Requirement.AssertCreate())
        : Requirement.of(base.metadata(), updates());
  }

  /** The snapshots that it adds, oldest first. */
  public List<SnapshotMetadata> newSnapshots() {
    return updates().stream()
        .filter(MetadataUpdate.AddSnapshot.class::isInstance)
        .map(update -> ((MetadataUpdate.AddSnapshot) update).snapshot().id())
        .distinct()
        .flatMap(id -> Stream.ofNullable(next.snapshot(id)))
        .filter(snapshot -> !base.metadata().snapshots().containsKey(snapshot.id()))
        .toList();
  }
}
