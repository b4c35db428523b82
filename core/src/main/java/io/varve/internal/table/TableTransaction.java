package io.varve.internal.table;

import io.varve.Scan;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.internal.commit.Draft;
import io.varve.internal.evolve.FieldTexts;
import io.varve.internal.metadata.Portability;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.TableMetadata;
import io.varve.schema.Schema;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One table inside a transaction: operations pile up on one draft, which its owner commits. */
final class TableTransaction extends TableEditor {
  private final Draft draft;

  /** Null if the transaction creates the table. */
  private final @Nullable StoredTable handle;

  private Runnable requireWritable;

  TableTransaction(Draft draft, @Nullable StoredTable handle, Runnable requireWritable) {
    this.handle = handle;
    this.draft = draft;
    this.requireWritable = requireWritable;
  }

  @Override
  public <T> T run(Function<Draft, T> operation) {
    requireWritable.run();
    return draft.atomically(operation);
  }

  @Override
  public Commit write(Consumer<Draft> operation) {
    return run(
        same -> {
          long before = unchanged(draft.metadata().head(draft.branch())).snapshotId();
          operation.accept(draft);
          SnapshotMetadata after = draft.metadata().head(draft.branch());
          return after == null || after.id() == before ? unchanged(after) : after.asCommit(true);
        });
  }

  @Override
  public Schema schema() {
    return Portability.schema(draft.metadata());
  }

  @Override
  public List<String> partitionFields() {
    return FieldTexts.partitionFields(draft.metadata());
  }

  /** Only a read of a branch can be overtaken, so only that counts in the conflict check. */
  @Override
  public Scan scan(At at) {
    TableMetadata metadata = draft.metadata();
    String ref =
        at instanceof At.Current
            ? draft.branch()
            : at instanceof At.Named named ? named.name() : null;
    return SnapshotScan.of(
        draft.context(),
        metadata,
        draft.resolve(at),
        draft.warning(at).stream().toList(),
        condition -> {
          if (ref != null) {
            draft.noteRead(ref, condition);
          }
        });
  }

  /** Adds a check that each write must pass first. */
  void beforeWrite(Runnable check) {
    Runnable earlier = requireWritable;
    requireWritable =
        () -> {
          earlier.run();
          check.run();
        };
  }

  @Nullable StoredTable handle() {
    return handle;
  }

  Draft draft() {
    return draft;
  }
}
