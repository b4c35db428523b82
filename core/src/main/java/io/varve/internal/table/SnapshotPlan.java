package io.varve.internal.table;

import io.varve.ScanPlan;
import io.varve.data.Bounds;
import io.varve.data.PlainFile;
import io.varve.internal.condition.Condition;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.scan.ColumnBounds;
import io.varve.internal.scan.FileFilter;
import io.varve.internal.scan.FileTask;
import io.varve.internal.scan.PlainFiles;
import io.varve.internal.scan.Planner;
import io.varve.schema.Schema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The planned files of a snapshot's scan. */
final class SnapshotPlan implements ScanPlan {
  private final ScanRun run;
  private final TableMetadata metadata;
  private final @Nullable SnapshotMetadata snapshot;
  private final Schema schema;
  private final Condition condition;
  private final List<FileTask> tasks;
  private long givenRows = -1;

  SnapshotPlan(
      ScanRun run,
      TableMetadata metadata,
      @Nullable SnapshotMetadata snapshot,
      Schema schema,
      Condition condition,
      List<FileTask> tasks) {
    this.run = run;
    this.metadata = metadata;
    this.snapshot = snapshot;
    this.schema = schema;
    this.condition = condition;
    this.tasks = run.planned(tasks);
  }

  @Override
  public long rows() {
    return tasks.stream().mapToLong(task -> task.file().recordCount()).sum();
  }

  @Override
  public Optional<Bounds> bounds(String column) {
    // The tasks at hand have only the metrics that the filter is about.
    return ColumnBounds.of(
        Planner.plan(run.context(), metadata, snapshot, condition),
        new FileFilter(metadata, condition),
        schema.field(column));
  }

  @Override
  public Optional<List<PlainFile>> plainFiles(Runnable meanwhile) {
    Optional<List<PlainFile>> files =
        run.reading(() -> new PlainFiles(run.context(), metadata, schema, meanwhile).of(tasks));
    files.ifPresent(
        given ->
            givenRows =
                given.stream().mapToLong(f -> f.rows() - f.deletedRows().cardinality()).sum());
    return files;
  }

  @Override
  public void close() {
    if (givenRows >= 0) {
      run.readElsewhere(givenRows);
    }
  }
}
