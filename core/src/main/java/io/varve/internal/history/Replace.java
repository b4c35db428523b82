package io.varve.internal.history;

import io.varve.error.InvalidInputException;
import io.varve.internal.change.Inserts;
import io.varve.internal.change.TableSettings;
import io.varve.internal.commit.Conflicts;
import io.varve.internal.commit.Draft;
import io.varve.internal.commit.SnapshotChange;
import io.varve.internal.condition.Condition;
import io.varve.internal.context.TableContext;
import io.varve.internal.evolve.Redefinition;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.SnapshotRef;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.scan.Planner;
import io.varve.internal.scan.RowCounter;
import io.varve.schema.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gives a table another definition and other rows, as one overwrite snapshot on main's head. */
public final class Replace {
  private Replace() {}

  /** The properties are added to the table's. */
  public static void stage(
      Draft draft,
      Schema schema,
      List<String> partitionFields,
      List<String> sortFields,
      Map<String, String> properties,
      Stream<?> rows) {
    TableContext context = draft.context();
    if (!draft.branch().equals(SnapshotRef.MAIN)) {
      throw new InvalidInputException(
          "Cannot replace table "
              + context.name()
              + " on branch "
              + draft.branch()
              + ", because all branches share one schema. Overwrite the branch's rows.");
    }
    draft.requireWritable(draft.branch());
    TableMetadata start = draft.metadata();
    SnapshotMetadata head = draft.head();
    // Rows committed in between would stay, in columns that may be gone.
    Heads.pin(draft);

    // The schema may need the new format, and other properties may name its columns.
    Map<String, String> settings = new HashMap<>(properties);
    String version = settings.remove(TableSettings.FORMAT_VERSION);
    if (version != null) {
      TableSettings.set(draft, Map.of(TableSettings.FORMAT_VERSION, version));
    }
    draft.stage(
        (latest, attempt) -> {
          if (!latest.schema().equals(start.schema())) {
            throw Conflicts.conflict(attempt.name(), "another commit changed the schema");
          }
          TableMetadata next =
              Redefinition.apply(attempt.name(), latest, schema, partitionFields, sortFields);
          requireBranchesReadable(attempt, next);
          return next;
        });
    TableSettings.set(draft, settings);

    SnapshotChange change = new SnapshotChange(SnapshotChange.REPLACE_TABLE).operation("overwrite");
    context.manifests().liveEntries(start, head, change::remove);
    long removed =
        RowCounter.count(
            context,
            start,
            Planner.plan(context, start, head, Condition.TRUE),
            Condition.TRUE,
            Long.MAX_VALUE);
    List<ContentFile> files = Inserts.write(draft, rows, null);
    files.forEach(change::add);
    draft.stage(change.rows(files.stream().mapToLong(ContentFile::recordCount).sum(), 0, removed));
  }

  /** Other branches keep their rows, and read them with the new schema. */
  private static void requireBranchesReadable(TableContext context, TableMetadata next) {
    next.refs()
        .forEach(
            (name, ref) -> {
              SnapshotMetadata head = next.snapshot(ref.snapshotId());
              if (ref.isBranch() && !name.equals(SnapshotRef.MAIN) && head != null) {
                RequiredColumns.requireReadable(
                    context,
                    next,
                    head,
                    "give the new columns to branch '" + name + "' at",
                    "Drop the branch");
              }
            });
  }
}
