package io.varve.internal.change;

import io.varve.filter.Filter;
import io.varve.internal.commit.Draft;
import io.varve.internal.commit.SnapshotChange;
import io.varve.internal.condition.Condition;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.Partition;
import io.varve.internal.metadata.PartitionSpec;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.scan.FileTask;
import io.varve.internal.transform.Transform;
import io.varve.internal.vector.Cells;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Appends and overwrites: the changes that bring a stream of new rows. */
public final class Inserts {
  private Inserts() {}

  public static void append(Draft draft, Stream<?> rows) {
    SnapshotChange change = new SnapshotChange("append");
    write(draft, rows, null).forEach(change::add);
    if (!change.isEmpty()) {
      draft.stage(change);
    }
  }

  public static void overwrite(Draft draft, Filter filter, Stream<?> rows) {
    List<ContentFile> files = write(draft, rows, filter);
    try (Rewrite rewrite = new Rewrite(draft, "overwrite", ChangeKind.DELETE)) {
      rewrite.insert(files);
      rewrite.delete(RowChanges.bind(draft, filter));
      rewrite.stage();
    }
  }

  /**
   * Files of older specs may mix the replaced partitions with others, so their rows are sorted out
   * one by one.
   */
  public static void overwritePartitions(Draft draft, Stream<?> rows) {
    List<ContentFile> files = write(draft, rows, null);
    if (files.isEmpty()) {
      return;
    }
    TableMetadata metadata = draft.metadata();
    PartitionSpec spec = metadata.spec();
    Set<Partition> replaced =
        files.stream().map(file -> file.partition().widened()).collect(Collectors.toSet());
    Predicate<ContentFile> mayOverlap =
        file ->
            file.partition().specId() != spec.id() || replaced.contains(file.partition().widened());
    draft.noteRead(draft.branch(), latest -> mayOverlap, ChangeKind.DELETE.isSerializable(draft));
    try (Rewrite rewrite = new Rewrite(draft, "overwrite", ChangeKind.DELETE)) {
      rewrite.insert(files);
      for (FileTask task : rewrite.files(Condition.TRUE)) {
        if (spec.isUnpartitioned() || replaced.contains(task.file().partition().widened())) {
          rewrite.drop(task);
        } else if (mayOverlap.test(task.file())) {
          rewrite.edit(
              task, Condition.TRUE, batch -> RowEditor.Edit.delete(rowsIn(replaced, spec, batch)));
        }
      }
      rewrite.stage();
    }
  }

  private static int[] rowsIn(Set<Partition> partitions, PartitionSpec spec, VectorBatch batch) {
    List<IntFunction<@Nullable Object>> fields =
        spec.fields().stream().map(field -> partitionValue(field, batch)).toList();
    return IntStream.range(0, batch.size())
        .filter(
            row ->
                partitions.contains(
                    new Partition(
                            spec.id(),
                            fields.stream()
                                .<@Nullable Object>map(field -> field.apply(row))
                                .toList())
                        .widened()))
        .toArray();
  }

  private static IntFunction<@Nullable Object> partitionValue(
      PartitionSpec.PartitionField field, VectorBatch batch) {
    Optional<Type> source = batch.schema().find(field.sourceId()).map(Field::type);
    if (source.isEmpty()) {
      return row -> null;
    }
    Transform transform = Transform.parse(field.transform());
    Column column = batch.column(field.sourceId());
    return row -> transform.apply(source.get(), Cells.stored(source.get(), column, row));
  }

  /** Writes files, for the caller to stage. Every row must match the filter, if there is one. */
  public static List<ContentFile> write(Draft draft, Stream<?> rows, @Nullable Filter filter) {
    draft.requireWritable(draft.branch());
    try (NewRows writer = new NewRows(draft, filter)) {
      IncomingRows.drain(draft, rows, writer::write);
      return writer.finish();
    }
  }
}
