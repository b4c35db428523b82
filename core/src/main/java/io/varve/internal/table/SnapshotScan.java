package io.varve.internal.table;

import static java.util.Objects.requireNonNull;

import io.varve.Explanation;
import io.varve.Scan;
import io.varve.ScanPlan;
import io.varve.ScanTask;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.internal.avro.ManifestCache;
import io.varve.internal.condition.Condition;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.Point;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.scan.FileTask;
import io.varve.internal.scan.Planner;
import io.varve.internal.scan.RowCounter;
import io.varve.internal.scan.RowLineage;
import io.varve.internal.scan.Split;
import io.varve.internal.scan.TaskReader;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.Storage;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.BatchStream;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The rows of one snapshot. */
public final class SnapshotScan implements ScanSource {
  private final TableContext context;
  private final TableMetadata metadata;
  private final Point point;
  private final List<String> warnings;
  private final Consumer<Condition> onRead;
  private final Schema addressable;

  private SnapshotScan(
      TableContext context,
      TableMetadata metadata,
      Point point,
      List<String> warnings,
      Consumer<Condition> onRead) {
    this.context = context;
    this.metadata = metadata;
    this.point = point;
    this.warnings = warnings;
    this.onRead = onRead;
    this.addressable = RowLineage.addressable(metadata, point.schema());
  }

  /** {@code onRead} is told the bound filter whenever the scan is run. */
  public static Scan of(
      TableContext context,
      TableMetadata metadata,
      Point point,
      List<String> warnings,
      Consumer<Condition> onRead) {
    return new RefinedScan(
        new SnapshotScan(context.decrypting(), metadata, point, warnings, onRead));
  }

  /**
   * Reads a task on the calling thread, since whoever split the scan runs its tasks side by side.
   */
  public static Stream<Batch> readTask(ScanTask task, Storage storage, FileFormat format) {
    if (!(task instanceof PortableTask portable)) {
      throw new InvalidInputException(
          "Only a task from Scan.tasks can be read, not a " + task.getClass().getName() + ".");
    }
    TableContext context =
        new TableContext(portable.table(), storage, format, Runnable::run, new ManifestCache(0));
    return BatchStream.of(portable.read(context.decrypting()), portable.limit(), List::of);
  }

  @Override
  public Schema schema() {
    return point.schema();
  }

  @Override
  public Schema addressable() {
    return addressable;
  }

  @Override
  public Field field(String name) {
    return addressable.find(name).orElseThrow(() -> missing(name));
  }

  @Override
  public @Nullable SnapshotMetadata snapshot() {
    return point.snapshot();
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public ScanSource withCurrentSchema() {
    return new SnapshotScan(
        context, metadata, new Point(point.snapshot(), metadata.schema()), warnings, onRead);
  }

  @Override
  public TableContext context() {
    return context;
  }

  @Override
  public BatchSource read(ScanRun run, Schema schema, Condition condition) {
    return TaskReader.read(
        run.context(), metadata, run.planned(plan(run.context(), condition)), schema, condition);
  }

  @Override
  public BatchSource readLoosely(ScanRun run, Schema schema, Condition condition) {
    return TaskReader.readLoosely(
        run.context(), metadata, run.planned(plan(run.context(), condition)), schema, condition);
  }

  @Override
  public long count(ScanRun run, Condition condition, long limit) {
    return RowCounter.count(
        run.context(), metadata, run.planned(plan(run.context(), condition)), condition, limit);
  }

  @Override
  public Explanation explain(Condition condition) {
    Planner.Candidates plan = Planner.candidates(context, metadata, point.snapshot(), condition);
    List<FileTask> tasks = Planner.planToRead(context, metadata, point.snapshot(), condition);
    List<TaskReader.Pruned> groups = TaskReader.pruning(context, metadata, tasks, condition);
    List<TaskReader.Pruned> pastStatistics =
        groups.stream().filter(group -> !group.pruning().byStatistics()).toList();
    List<TaskReader.Pruned> read =
        pastStatistics.stream().filter(group -> !group.pruning().byDictionary()).toList();
    List<Explanation.Stage> stages =
        new ArrayList<>(
            List.of(
                stage("manifest summary", "manifests", plan.manifests(), plan.manifestsRead()),
                stage("partition", "files", plan.files(), plan.filesInPartitions()),
                stage("file metrics", "files", plan.filesInPartitions(), tasks.size()),
                stage("row-group statistics", "row groups", groups.size(), pastStatistics.size()),
                stage("dictionary", "row groups", pastStatistics.size(), read.size()),
                new Explanation.Stage(
                    "page index",
                    "rows",
                    read.stream().mapToLong(TaskReader.Pruned::rowCount).sum(),
                    read.stream().mapToLong(group -> group.pruning().rowsByPageIndex()).sum())));
    long filtered = read.stream().filter(group -> group.pruning().byBloomFilter()).count();
    if (filtered > 0) {
      long left =
          read.stream()
              .filter(group -> group.pruning().rowsByPageIndex() < group.rowCount())
              .count();
      stages.add(new Explanation.Stage("Bloom filter", "row groups", left, filtered));
    }
    return new Explanation(stages);
  }

  @Override
  public List<ScanTask> tasks(
      List<Integer> selected, Condition condition, long limit, long targetBytes) {
    List<Split> files = plan(context, condition).stream().map(Split::whole).toList();
    // Tasks know nothing of each other, so only a single one can keep to a limit.
    List<List<Split>> groups =
        Split.pack(files, limit == RefinedScan.NO_LIMIT ? targetBytes : Long.MAX_VALUE);
    return PortableTask.of(
        context, metadata, point.schema().id(), selected, condition, limit, groups);
  }

  @Override
  public Optional<ScanPlan> plan(ScanRun run, Schema schema, Condition condition) {
    List<FileTask> tasks = run.reading(() -> plan(run.context(), condition));
    return Optional.of(new SnapshotPlan(run, metadata, point.snapshot(), schema, condition, tasks));
  }

  private List<FileTask> plan(TableContext reading, Condition condition) {
    onRead.accept(condition);
    warnings.forEach(warning -> LoggerFactory.getLogger(SnapshotScan.class).warn("{}", warning));
    return Planner.planToRead(reading, metadata, point.snapshot(), condition);
  }

  private static Explanation.Stage stage(String name, String unit, long considered, long kept) {
    return new Explanation.Stage(name, unit, considered, considered - kept);
  }

  private NotFoundException missing(String name) {
    SnapshotMetadata snapshot = point.snapshot();
    boolean past = snapshot != null && !point.schema().equals(metadata.schema());
    return new NotFoundException(
        "Table "
            + context.name()
            + " has no column '"
            + name
            + "'"
            + (past ? " in " + requireNonNull(snapshot).label() : "")
            + ". "
            + otherName(name, past)
            + "The columns "
            + (past ? "then were: " : "are: ")
            + String.join(", ", point.schema().names())
            + ".");
  }

  /** What became of the column that has this name today, or had it in another schema. */
  private String otherName(String name, boolean past) {
    Optional<Field> today = metadata.schema().find(name);
    Optional<Field> meant =
        today.or(
            () ->
                metadata.schemas().stream()
                    .flatMap(
                        schema ->
                            schema.allFields().stream()
                                .filter(field -> schema.nameOf(field.id()).equalsIgnoreCase(name)))
                    .max(Comparator.comparingInt(Field::id)));
    if (meant.isEmpty()) {
      return "";
    }
    String there = point.schema().nameOf(meant.get().id());
    if (!there.isEmpty()) {
      return past ? "It was called '" + there + "' then. " : "It is now called '" + there + "'. ";
    }
    if (today.isPresent()) {
      return "It did not exist then; in Java, withCurrentSchema() gives today's columns. ";
    }
    return past ? "" : "It was dropped; read an earlier snapshot to see it. ";
  }
}
