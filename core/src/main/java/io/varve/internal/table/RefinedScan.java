package io.varve.internal.table;

import io.varve.Explanation;
import io.varve.Scan;
import io.varve.ScanPlan;
import io.varve.ScanTask;
import io.varve.data.Batch;
import io.varve.data.Row;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.history.Snapshot;
import io.varve.internal.condition.Binder;
import io.varve.internal.condition.Condition;
import io.varve.internal.mapping.Converters;
import io.varve.internal.mapping.InstanceReader;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.scan.Projections;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.BatchStream;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Converter;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source of rows with a selection, filters and a limit, which are checked as they are given. */
final class RefinedScan implements Scan {
  static final long NO_LIMIT = Long.MAX_VALUE;

  private final ScanSource source;

  // Names and filters are kept as given, to be bound again if the schema is changed.
  private final @Nullable List<String> columns;
  private final Filter filter;
  private final long limit;
  private final @Nullable Duration timeout;

  private final List<Integer> selected;
  private final Schema schema;
  private final Condition condition;

  RefinedScan(ScanSource source) {
    this(source, null, Filter.all(), NO_LIMIT, null);
  }

  private RefinedScan(
      ScanSource source,
      @Nullable List<String> columns,
      Filter filter,
      long limit,
      @Nullable Duration timeout) {
    this.source = source;
    this.columns = columns;
    this.filter = filter;
    this.limit = limit;
    this.timeout = timeout;
    Stream<Field> fields =
        columns == null ? source.schema().fields().stream() : columns.stream().map(source::field);
    this.selected = fields.map(Field::id).toList();
    this.schema =
        columns == null ? source.schema() : Projections.select(source.addressable(), selected);
    this.condition = Binder.bind(filter, source.addressable(), source::field);
  }

  @Override
  public Scan select(String... names) {
    return new RefinedScan(source, List.of(names), filter, limit, timeout);
  }

  @Override
  public Scan where(Filter more) {
    return new RefinedScan(source, columns, filter.and(more), limit, timeout);
  }

  @Override
  public Scan where(String more) {
    return where(Filter.parse(more));
  }

  @Override
  public Scan limit(long rows) {
    if (rows < 0) {
      throw new InvalidInputException(
          "A scan's limit cannot be " + rows + ". Give zero or more rows.");
    }
    return new RefinedScan(source, columns, filter, Math.min(limit, rows), timeout);
  }

  @Override
  public Scan withTimeout(Duration value) {
    if (value.isNegative() || value.isZero()) {
      throw new InvalidInputException(
          "A scan's timeout cannot be " + value + ". Give a positive time.");
    }
    return new RefinedScan(source, columns, filter, limit, value);
  }

  @Override
  public Scan withCurrentSchema() {
    return new RefinedScan(source.withCurrentSchema(), columns, filter, limit, timeout);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Optional<Snapshot> snapshot() {
    return Optional.ofNullable(source.snapshot()).map(SnapshotMetadata::describe);
  }

  @Override
  public List<String> warnings() {
    return source.warnings();
  }

  @Override
  public long count() {
    ScanRun run = new ScanRun(source.context(), timeout);
    return run.count(() -> source.count(run, condition, limit));
  }

  @Override
  public Stream<Batch> batches() {
    return stream(schema, List::of);
  }

  @Override
  public Stream<Batch> looseBatches() {
    return limit == NO_LIMIT
        ? stream(run -> source.readLoosely(run, schema, condition), List::of)
        : batches();
  }

  @Override
  public Stream<Row> rows() {
    return stream(schema, VectorBatch::rows);
  }

  @Override
  public <T extends Record> Stream<T> records(Class<T> type) {
    return as(type);
  }

  @Override
  public <T> Stream<T> as(Class<T> type, Converter<?>... first) {
    Converters converters = source.context().converters().after(first);
    InstanceReader<T> reader =
        columns == null
            ? InstanceReader.of(type, schema, converters)
            : InstanceReader.strict(type, schema, converters);
    return stream(reader.schema(), reader::read);
  }

  @Override
  public Explanation explain() {
    return source.explain(condition);
  }

  @Override
  public List<ScanTask> tasks(long targetBytes) {
    if (targetBytes <= 0) {
      throw new InvalidInputException(
          "A task's size cannot be " + targetBytes + " bytes. Give a positive size.");
    }
    return source.tasks(selected, condition, limit, targetBytes);
  }

  @Override
  public Optional<ScanPlan> plan() {
    return limit == NO_LIMIT
        ? source.plan(new ScanRun(source.context(), timeout), schema, condition)
        : Optional.empty();
  }

  private <T> Stream<T> stream(Schema read, Function<VectorBatch, List<T>> elements) {
    return stream(run -> source.read(run, read, condition), elements);
  }

  private <T> Stream<T> stream(
      Function<ScanRun, BatchSource> batches, Function<VectorBatch, List<T>> elements) {
    ScanRun run = new ScanRun(source.context(), timeout);
    return BatchStream.of(run.read(limit, () -> batches.apply(run)), limit, elements);
  }
}
