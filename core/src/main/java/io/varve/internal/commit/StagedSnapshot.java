package io.varve.internal.commit;

import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.SnapshotRef;
import io.varve.internal.metadata.TableMetadata;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot waiting to be committed, which first checks that its files still fit the table.
 *
 * @param start the metadata on which the draft began
 * @param assumed the metadata for which the files were written: the start with the draft's earlier
 *     changes
 */
record StagedSnapshot(SnapshotChange change, TableMetadata start, TableMetadata assumed)
    implements Change {

  @Override
  public TableMetadata apply(TableMetadata latest, TableContext context) {
    SnapshotRef ref = latest.refs().get(change.branch());
    if (ref == null ? !change.branch().equals(SnapshotRef.MAIN) : !ref.isBranch()) {
      throw Conflicts.conflict(context.name(), "branch " + change.branch() + " was dropped");
    }
    String misfit = misfit(latest);
    if (misfit != null) {
      throw Conflicts.conflict(context.name(), "another commit " + misfit);
    }
    return new SnapshotWriter(change, latest, context).write();
  }

  private @Nullable String misfit(TableMetadata latest) {
    if (change.added.isEmpty()) {
      return null;
    }
    boolean onlyAddsRows =
        change.reliedOn.isEmpty() && change.added.stream().allMatch(entry -> entry.file().isData());
    if (latest.formatVersion() != assumed.formatVersion() && !onlyAddsRows) {
      return "upgraded the table's format";
    }
    if (storesOwnLineage() && latest.lastSequenceNumber() != assumed.lastSequenceNumber()) {
      return "took the row IDs of rows that this transaction added and then rewrote";
    }
    // IDs that this draft gave out mean the same only if its changes came out the same again.
    if ((!assumed.schema().equals(start.schema()) && !assumed.schema().equals(latest.schema()))
        || (!assumed.sortOrder().equals(start.sortOrder())
            && !assumed.sortOrder().equals(latest.sortOrder()))) {
      return "changed the schema or sort order, as this one does";
    }
    if (!change.added.stream()
        .map(entry -> entry.file().partition().specId())
        .distinct()
        .allMatch(
            id ->
                latest.specs().stream()
                    .anyMatch(spec -> spec.id() == id && spec.partitionsLike(assumed.spec(id))))) {
      return "changed the partitioning";
    }
    if (latest.schema().equals(assumed.schema()) || !change.addsData()) {
      return null;
    }
    // A column of the same name may be another field now, in which these rows would read as null.
    if (latest.snapshots().values().stream()
        .anyMatch(
            snapshot ->
                snapshot.action().equals(SnapshotChange.REPLACE_TABLE)
                    && assumed.snapshot(snapshot.id()) == null)) {
      return "replaced the table";
    }
    return latest.schema().allFields().stream()
        .map(field -> misfit(field, latest.schema()))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Whether its files may spell out row IDs and sequence numbers that only a preview gave. */
  private boolean storesOwnLineage() {
    return change.addsData()
        && change.reliedOn.values().stream()
            .anyMatch(file -> file.firstRowId() != null && file.firstRowId() >= start.nextRowId());
  }

  private @Nullable String misfit(Field field, Schema latest) {
    Field written = assumed.schema().find(field.id()).orElse(null);
    if (written == null && field.id() <= assumed.lastColumnId() && !change.reliedOn.isEmpty()) {
      return "brought back column '"
          + latest.nameOf(field.id())
          + "', which the rewritten rows lack";
    }
    List<Field> path = latest.path(field.id());
    boolean parentWritten =
        path.size() == 1 || assumed.schema().find(path.get(path.size() - 2).id()).isPresent();
    boolean mayBeNull =
        written == null ? parentWritten && field.initialDefault() == null : !written.isRequired();
    return field.isRequired() && mayBeNull
        ? "made column '" + latest.nameOf(field.id()) + "' required"
        : null;
  }
}
