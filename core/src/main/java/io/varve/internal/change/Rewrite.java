package io.varve.internal.change;

import static java.util.Objects.requireNonNull;

import io.varve.error.InvalidInputException;
import io.varve.internal.commit.Draft;
import io.varve.internal.commit.SnapshotChange;
import io.varve.internal.condition.Condition;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.scan.ContentFiles;
import io.varve.internal.scan.DeletedRows;
import io.varve.internal.scan.FileByFile;
import io.varve.internal.scan.FileFilter;
import io.varve.internal.scan.FileTask;
import io.varve.internal.scan.Planner;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.LongColumn;
import io.varve.internal.vector.VectorBatch;
import io.varve.internal.write.DataWriter;
import io.varve.internal.write.DeleteWriter;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * One snapshot's worth of row changes. For each file it first finds the positions of the rows that
 * go, and then either rewrites the file without them (copy-on-write) or records them as deleted
 * (merge-on-read).
 */
final class Rewrite implements AutoCloseable {
  private final Draft draft;
  private final TableContext context;
  private final TableMetadata metadata;
  private final Schema schema;
  private final Schema fileSchema;
  private final ChangeKind kind;
  private final SnapshotChange change;
  private @Nullable FileByFile reader;
  private @Nullable DataWriter writer;
  private long added;
  private long updated;
  private long deleted;
  private boolean wanted;

  Rewrite(Draft draft, String action, ChangeKind kind) {
    draft.requireWritable(draft.branch());
    this.draft = draft;
    this.context = draft.context();
    this.metadata = draft.metadata();
    this.schema = metadata.schema();
    this.fileSchema = MetadataColumns.forRewrite(metadata);
    this.kind = kind;
    this.change = new SnapshotChange(action);
  }

  /** The files that may hold matching rows, which from now on count as read. */
  List<FileTask> plan(Condition condition) {
    draft.noteRead(draft.branch(), condition, kind.isSerializable(draft));
    return files(condition);
  }

  /**
   * The same, for a caller that says itself what it read. Only the last call's files can be
   * changed.
   */
  List<FileTask> files(Condition condition) {
    List<FileTask> tasks = Planner.plan(context, metadata, draft.head(), condition);
    if (reader != null) {
      reader.close();
    }
    reader = new FileByFile(context, metadata, schema, tasks);
    return tasks;
  }

  void insert(VectorBatch rows) {
    added += rows.size();
    write(rows, null);
  }

  /** Adds files of new rows that were written elsewhere. */
  void insert(List<ContentFile> files) {
    for (ContentFile file : files) {
      added += file.recordCount();
      change.add(file);
    }
  }

  void delete(Condition condition) {
    FileFilter filter = new FileFilter(metadata, condition);
    for (FileTask task : plan(condition)) {
      if (filter.provesAllMatch(task.file())) {
        drop(task);
      } else {
        delete(task, positions(task, condition));
      }
    }
  }

  /** Deletes the live rows at these positions. */
  void delete(FileTask task, Roaring64NavigableMap positions) {
    deleted += positions.getLongCardinality();
    remove(task, positions, copyOnWrite(task));
  }

  /**
   * Deletes all rows of a file. Only equality deletes on it make it necessary to read it, to count
   * the rows left.
   */
  void drop(FileTask task) {
    deleted +=
        task.hasEqualityDeletes()
            ? positions(task, Condition.TRUE).getLongCardinality()
            : ContentFiles.rowCount(context, task.file())
                - DeletedRows.positions(context, task).getLongCardinality();
    change.remove(task.entry());
  }

  /** Writes a file anew without its deleted rows. */
  void compact(FileTask task) {
    wanted = true;
    change.remove(task.entry());
    read(task, fileSchema, Condition.TRUE).drain(batch -> write(batch.select(fileSchema)));
  }

  void edit(FileTask task, Condition candidates, RowEditor editor) {
    editInSteps(task, candidates, (rows, edits) -> edits.accept(editor.edit(rows)));
  }

  /**
   * For new values that may be too large to hold for a whole batch: the editor passes on any number
   * of edits, each replacing later rows than the one before.
   */
  void editInSteps(
      FileTask task,
      Condition candidates,
      BiConsumer<VectorBatch, Consumer<RowEditor.Edit>> editor) {
    editByPosition(task, candidates, (batch, edits) -> editor.accept(batch.select(schema), edits));
  }

  /** The same for an editor that knows rows by their positions, which its batches also have. */
  void editByPosition(
      FileTask task,
      Condition candidates,
      BiConsumer<VectorBatch, Consumer<RowEditor.Edit>> editor) {
    Roaring64NavigableMap gone = new Roaring64NavigableMap();
    CopyOnWrite copy = copyOnWrite(task);
    read(task, fileSchema, candidates)
        .drain(
            batch -> {
              VectorBatch rows = batch.select(schema);
              editor.accept(
                  batch,
                  edit -> {
                    deleted += edit.deleted().length;
                    gone.add(positions(batch, edit.deleted()));
                    VectorBatch values = edit.replacements();
                    if (values != null) {
                      replace(batch, Replacements.of(rows, edit.replaced(), values), copy, gone);
                    }
                  });
            });
    remove(task, gone, copy);
  }

  /** Adds to the snapshot something for which it is made even if no row changes. */
  void alsoWith(Consumer<SnapshotChange> addition) {
    addition.accept(change);
    wanted = true;
  }

  /** Stages the snapshot, unless no row changed. */
  @SuppressWarnings("ReferenceEquality") // The draft's metadata is replaced by each staged change.
  void stage() {
    if (draft.metadata() != metadata) {
      throw new InvalidInputException(
          "Table "
              + context.name()
              + " was changed from inside the function of an update or edit in the same transaction. Change it before or after.");
    }
    if (wanted || added + updated + deleted > 0) {
      draft.stage(finish());
    }
  }

  /** Completes the files, for a caller that stages the snapshot itself. */
  SnapshotChange finish() {
    if (writer != null) {
      writer.finish().forEach(change::add);
    }
    return change.rows(added, updated, deleted);
  }

  /** Puts one delete file with all of a data file's deleted positions in place of its others. */
  static void replaceDeletes(
      TableContext context,
      TableMetadata metadata,
      SnapshotChange change,
      FileTask task,
      Roaring64NavigableMap all) {
    change.dependsOn(task.entry()).add(DeleteWriter.write(context, metadata, task.file(), all));
    task.deletes().stream()
        .filter(entry -> entry.file().onlyTarget() != null)
        .forEach(change::remove);
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
    if (writer != null) {
      writer.close();
    }
  }

  /** Null under merge-on-read. */
  private @Nullable CopyOnWrite copyOnWrite(FileTask task) {
    return kind.mergesOnRead(metadata)
        ? null
        : new CopyOnWrite(context, metadata, fileSchema, requireNonNull(reader), task);
  }

  /** Changes rows where they are, or else moves them to the new rows. */
  private void replace(
      VectorBatch batch,
      Replacements changes,
      @Nullable CopyOnWrite copy,
      Roaring64NavigableMap gone) {
    long[] positions = positions(batch, changes.rows());
    updated += positions.length;
    if (positions.length > 0 && (copy == null || !copy.patch(positions, changes.values()))) {
      gone.add(positions);
      write(
          changes.whole(batch.select(schema)),
          metadata.formatVersion() < 3
              ? null
              : batch.column(MetadataColumns.ROW_ID.id()).take(changes.rows()));
    }
  }

  private void remove(FileTask task, Roaring64NavigableMap gone, @Nullable CopyOnWrite copy) {
    if (gone.isEmpty() && (copy == null || !copy.isPatched())) {
      return;
    }
    Roaring64NavigableMap all = new Roaring64NavigableMap();
    all.or(gone);
    all.or(DeletedRows.positions(context, task));
    if (all.getLongCardinality() == ContentFiles.measuredRowCount(context, task.file())) {
      change.remove(task.entry());
    } else if (copy == null) {
      replaceDeletes(context, metadata, change, task, all);
    } else {
      change.remove(task.entry());
      copy.write(all, this::write).forEach(change::add);
    }
  }

  /**
   * Writes new or changed rows, which in v3 take this commit's sequence number, and new row IDs
   * unless given theirs.
   */
  void write(VectorBatch rows, @Nullable Column rowIds) {
    List<Column> columns = new ArrayList<>(rows.columns());
    if (metadata.formatVersion() >= 3) {
      Column inherited = Columns.constant(Type.LONG, null, rows.size());
      columns.add(rowIds == null ? inherited : rowIds);
      columns.add(inherited);
    }
    write(new VectorBatch(fileSchema, rows.size(), columns));
  }

  private void write(VectorBatch rows) {
    if (rows.size() > 0) {
      if (writer == null) {
        writer = new DataWriter(context, metadata, fileSchema);
      }
      writer.write(rows);
    }
  }

  private Roaring64NavigableMap positions(FileTask task, Condition condition) {
    Roaring64NavigableMap found = new Roaring64NavigableMap();
    read(task, Schema.of(), condition).drain(batch -> found.add(positions(batch)));
    return found;
  }

  private BatchSource read(FileTask task, Schema columns, Condition condition) {
    return requireNonNull(reader)
        .read(task, MetadataColumns.append(columns, MetadataColumns.POSITION), condition);
  }

  private static long[] positions(VectorBatch batch) {
    return ((LongColumn) batch.column(MetadataColumns.POSITION.id())).values();
  }

  private static long[] positions(VectorBatch batch, int[] rows) {
    return ((LongColumn) batch.column(MetadataColumns.POSITION.id())).take(rows).values();
  }
}
