package io.varve.internal.scan;

import io.varve.internal.condition.Condition;
import io.varve.internal.condition.RowMatcher;
import io.varve.internal.context.TableContext;
import io.varve.internal.json.NameMappings;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.metadata.NameMapping;
import io.varve.internal.metadata.Partition;
import io.varve.internal.metadata.PartitionSpec;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.parallel.ForkJoin;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.transform.Transform;
import io.varve.internal.value.Bytes;
import io.varve.internal.value.StoredValues;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads data files with their deletes applied. */
public final class TaskReader {
  /** Each piece of a row group reads the dictionaries again, so more would not pay. */
  private static final int PIECES = Math.min(4, ForkJoin.HELPERS + 1);

  private final TableContext context;
  private final TableMetadata metadata;
  private final Schema output;

  /** The output with the fields that the condition tests. */
  private final Schema tested;

  private final Condition pushed;
  private final boolean loose;

  /** For a condition on row lineage, whose values are known only once they are inherited. */
  private final @Nullable RowMatcher afterwards;

  private final @Nullable NameMapping mapping;
  private BiFunction<FileTask, VectorBatch, VectorBatch> then = (task, batch) -> batch;

  private TaskReader(
      TableContext context, TableMetadata metadata, Schema output, Condition condition) {
    this(context, metadata, output, condition, false);
  }

  private TaskReader(
      TableContext context,
      TableMetadata metadata,
      Schema output,
      Condition condition,
      boolean loose) {
    this.loose = loose;
    this.context = context;
    this.metadata = metadata;
    this.output = output;
    Schema schema = output;
    for (Condition.Test test : condition.tests().toList()) {
      schema =
          schema.find(test.fieldId()).isPresent() ? schema : Projections.with(schema, pathTo(test));
    }
    this.tested = schema;
    boolean onLineage = condition.fieldIds().stream().anyMatch(RowLineage::isColumn);
    this.pushed = onLineage ? Condition.TRUE : condition;
    this.afterwards = onLineage ? new RowMatcher(condition) : null;
    this.mapping = NameMappings.of(metadata);
  }

  /**
   * The matching rows, in the order of the tasks and of each file.
   *
   * @param schema may hold the file, position and lineage columns, and need not hold the
   *     condition's fields
   */
  public static BatchSource read(
      TableContext context,
      TableMetadata metadata,
      List<FileTask> tasks,
      Schema schema,
      Condition condition) {
    return readSplits(
        context, metadata, tasks.stream().map(Split::whole).toList(), schema, condition);
  }

  /** The same, with each batch changed by a function that knows its file, on any thread. */
  public static BatchSource read(
      TableContext context,
      TableMetadata metadata,
      List<FileTask> tasks,
      Schema schema,
      Condition condition,
      BiFunction<FileTask, VectorBatch, VectorBatch> then) {
    TaskReader reader = new TaskReader(context, metadata, schema, condition);
    reader.then = then;
    return reader.read(tasks.stream().map(Split::whole).toList());
  }

  /** Like {@link #read}, but may give other live rows too, where that is quicker. */
  public static BatchSource readLoosely(
      TableContext context,
      TableMetadata metadata,
      List<FileTask> tasks,
      Schema schema,
      Condition condition) {
    return new TaskReader(context, metadata, schema, condition, true)
        .read(tasks.stream().map(Split::whole).toList());
  }

  public static BatchSource readSplits(
      TableContext context,
      TableMetadata metadata,
      List<Split> splits,
      Schema schema,
      Condition condition) {
    return new TaskReader(context, metadata, schema, condition).read(splits);
  }

  static BatchSource readOne(
      TableContext context,
      TableMetadata metadata,
      Split split,
      Schema schema,
      Condition condition,
      DeletedKeys keys) {
    return new TaskReader(context, metadata, schema, condition).read(List.of(split), keys);
  }

  private BatchSource read(List<Split> splits) {
    List<FileTask> tasks = splits.stream().map(Split::task).toList();
    DeletedKeys keys = new DeletedKeys(context, metadata, tested, tasks);
    return read(splits, keys).onClose(keys::close);
  }

  private BatchSource read(List<Split> splits, DeletedKeys keys) {
    List<FileTask> tasks = splits.stream().map(Split::task).toList();
    requireSupported(tasks);
    DeletedRows positions = new DeletedRows(context, tasks);
    return new ParallelRead(
        splits.stream()
            .<Supplier<ParallelRead.Input>>map(split -> () -> open(split, positions, keys))
            .iterator(),
        context.executor(),
        ParallelRead.DEFAULT_BUDGET);
  }

  /** What pruning inside the files leaves of each row group, with its number of rows. */
  public record Pruned(FileFormat.Pruning pruning, long rowCount) {}

  public static List<Pruned> pruning(
      TableContext context, TableMetadata metadata, List<FileTask> tasks, Condition condition) {
    TaskReader reader = new TaskReader(context, metadata, Projections.EMPTY, condition);
    return ForkJoin.map(context.executor(), tasks, reader::pruning).stream()
        .flatMap(List::stream)
        .toList();
  }

  private List<Pruned> pruning(FileTask task) {
    try (FileFormat.Reader reader = open(Split.whole(task), tested)) {
      return reader.rowGroups().stream()
          .map(group -> new Pruned(group.pruning(), group.rowCount()))
          .toList();
    }
  }

  /** Refuses before the first row, so that nobody acts on part of a result. */
  private void requireSupported(List<FileTask> tasks) {
    tasks.forEach(task -> requireSupported(context, task));
  }

  /** Refuses a task with an ORC, Avro or encrypted file. */
  public static void requireSupported(TableContext context, FileTask task) {
    ContentFiles.requireSupported(context, task.file());
    task.deletes().forEach(delete -> ContentFiles.requireSupported(context, delete.file()));
  }

  /** The field as the schema that the test was bound to has it, with its default in that type. */
  private List<Field> pathTo(Condition.Test test) {
    return Stream.concat(metadata.schemas().stream(), Stream.of(RowLineage.COLUMNS))
        .filter(
            schema ->
                schema
                    .find(test.fieldId())
                    .filter(field -> field.type().equals(test.type()))
                    .isPresent())
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("No schema of " + context.name() + " fits " + test))
        .path(test.fieldId())
        .stream()
        .map(field -> field.withRequired(false))
        .toList();
  }

  private ParallelRead.Input open(Split split, DeletedRows positions, DeletedKeys keys) {
    FileTask task = split.task();
    LiveRows live = new LiveRows(context, task.file(), positions.of(task), keys.of(task));
    Schema schema = live.extend(RowLineage.extend(tested));
    FileFormat.Reader reader = open(split, schema);
    List<FileFormat.RowGroup> groups =
        reader.rowGroups().stream()
            .filter(group -> group.offset() >= split.from() && group.offset() < split.to())
            .flatMap(group -> group.pieces(PIECES).stream())
            .toList();
    return new ParallelRead.Input(
        groups, batch -> then.apply(task, finish(task, live, batch)), reader::close);
  }

  private FileFormat.Reader open(Split split, Schema schema) {
    ContentFile file = split.task().file();
    Schema read =
        schema.fields().isEmpty()
            ? Projections.with(schema, List.of(MetadataColumns.POSITION))
            : schema;
    return ContentFiles.open(
        context,
        file,
        split.location(),
        new FileFormat.ReadRequest(
            read, pushed, constants(metadata, file, read), mapping, false, true, loose),
        // Other scans spend their time on rows, and would only crowd the manifests out.
        pushed.tests().anyMatch(Condition.Test::isEquality)
            ? new EntryCache(context.cache(), split.location(), split.task().entry().snapshotId())
            : null);
  }

  private VectorBatch finish(FileTask task, LiveRows live, VectorBatch read) {
    context.deadline().check();
    VectorBatch batch = RowLineage.inherit(read, task.entry());
    batch = afterwards == null ? batch : afterwards.filter(batch);
    int[] rows = live.in(batch);
    VectorBatch narrow = Projections.narrow(batch, output);
    return rows == null ? narrow : narrow.take(rows);
  }

  static Map<Integer, @Nullable Object> constants(
      TableMetadata metadata, ContentFile file, Schema schema) {
    Partition partition = file.partition();
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    List<PartitionSpec.PartitionField> fields = metadata.spec(partition.specId()).fields();
    for (int i = 0; i < fields.size(); i++) {
      Object value = partition.values().get(i);
      if (Transform.parse(fields.get(i).transform()).kind() == Transform.Kind.IDENTITY) {
        schema
            .find(fields.get(i).sourceId())
            .ifPresent(source -> constants.put(source.id(), as(source.type(), value)));
      }
    }
    if (schema.find(MetadataColumns.FILE.id()).isPresent()) {
      constants.put(MetadataColumns.FILE.id(), Bytes.utf8(file.path()));
    }
    return constants;
  }

  /**
   * A partition value has its column's latest type, and an old snapshot may have a narrower one.
   */
  private static @Nullable Object as(Type type, @Nullable Object value) {
    if (value == null || type.kind() == Type.Kind.UNKNOWN) {
      return null;
    }
    if (value instanceof Long wide && type.kind() == Type.Kind.INT) {
      return wide.intValue();
    }
    return value instanceof Double wide && type.kind() == Type.Kind.FLOAT
        ? (Object) wide.floatValue()
        : StoredValues.widen(type, value);
  }
}
