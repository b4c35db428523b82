package io.varve.internal.table;

import static java.util.Objects.requireNonNull;

import io.varve.Scan;
import io.varve.Table;
import io.varve.error.NotFoundException;
import io.varve.history.At;
import io.varve.history.AuditEntry;
import io.varve.history.ColumnEvent;
import io.varve.history.HistoryEntry;
import io.varve.history.Ref;
import io.varve.history.RowChange;
import io.varve.history.Snapshot;
import io.varve.internal.change.Evolution;
import io.varve.internal.commit.Checkpoints;
import io.varve.internal.commit.TableHandle;
import io.varve.internal.commit.TableState;
import io.varve.internal.evolve.FieldTexts;
import io.varve.internal.history.ColumnHistory;
import io.varve.internal.history.Feeds;
import io.varve.internal.history.Moment;
import io.varve.internal.history.Refs;
import io.varve.internal.history.TableDiff;
import io.varve.internal.metadata.OwnProperties;
import io.varve.internal.metadata.Point;
import io.varve.internal.metadata.Portability;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.SnapshotRef;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.Transactions;
import io.varve.internal.upkeep.RetentionPolicy;
import io.varve.schema.Schema;
import io.varve.schema.SchemaChange;
import io.varve.schema.SchemaUpdate;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a table answers without changing, and what one from a past catalog cannot answer. */
public abstract class TableView extends TableEditor implements Table {
  /** The metadata tables that a past table has. */
  private static final Set<String> OF_ANY_TIME =
      Set.of("snapshots", "history", "manifests", "files", "partitions");

  final TableHandle handle;

  /** The time of a table from a past catalog, of which only the schema and snapshots are known. */
  final @Nullable Instant past;

  TableView(TableHandle handle, @Nullable Instant past) {
    this.handle = handle;
    this.past = past;
  }

  /** The latest commit. */
  public TableState state() {
    return handle.state();
  }

  public Point resolve(TableState state, At at) {
    requireKnown(state, at);
    return Point.resolve(
        name(), state.metadata(), handle.options().branch(), state.context().byClock(at));
  }

  @Override
  public String name() {
    return handle.name();
  }

  @Override
  public String location() {
    TableState state = state();
    return Objects.requireNonNullElse(state.movedTo(), state.metadata().location());
  }

  @Override
  public String metadataLocation() {
    requirePresent("metadata file");
    return requireNonNull(state().metadataLocation());
  }

  @Override
  public int formatVersion() {
    requirePresent("format version");
    return state().metadata().formatVersion();
  }

  @Override
  public Map<String, String> properties() {
    requirePresent("properties");
    return OwnProperties.shown(state().metadata());
  }

  @Override
  public List<String> partitionFields() {
    requirePresent("partitioning");
    return FieldTexts.partitionFields(state().metadata());
  }

  @Override
  public List<String> namedPartitionFields() {
    requirePresent("partitioning");
    return FieldTexts.namedPartitionFields(state().metadata());
  }

  @Override
  public List<String> sortFields() {
    requirePresent("sort order");
    return FieldTexts.sortFields(state().metadata());
  }

  @Override
  public Schema schema() {
    return Portability.schema(state().metadata());
  }

  @Override
  public List<Schema> schemas() {
    requirePresent("other schemas");
    return List.copyOf(state().metadata().schemas());
  }

  @Override
  public Schema schemaAt(Instant time) {
    requirePresent("other schemas");
    TableState state = state();
    return new Moment(
            state.context(), state.metadata(), Moment.millis(time, state.context().clock()))
        .schema();
  }

  @Override
  public List<Snapshot> snapshots() {
    return state().metadata().snapshots().values().stream()
        .sorted(RetentionPolicy.OLDEST_FIRST)
        .map(SnapshotMetadata::describe)
        .toList();
  }

  @Override
  public List<AuditEntry> audit() {
    TableMetadata metadata = state().metadata();
    Map<Long, Boolean> wasCurrent = Transactions.wasCurrent(metadata);
    return metadata.snapshots().values().stream()
        .sorted(RetentionPolicy.OLDEST_FIRST)
        .map(
            snapshot ->
                new AuditEntry(
                    snapshot.describe(),
                    Transactions.id(snapshot).orElse(null),
                    wasCurrent.get(snapshot.id())))
        .toList();
  }

  @Override
  public List<HistoryEntry> history() {
    TableMetadata metadata = state().metadata();
    Set<Long> ancestors =
        metadata.ancestry(metadata.currentSnapshot()).stream()
            .map(SnapshotMetadata::id)
            .collect(Collectors.toSet());
    return metadata.snapshotLog().stream()
        .flatMap(
            entry ->
                Stream.ofNullable(metadata.snapshot(entry.snapshotId()))
                    .map(
                        snapshot ->
                            new HistoryEntry(
                                Instant.ofEpochMilli(entry.timestampMs()),
                                snapshot.describe(),
                                ancestors.contains(snapshot.id()))))
        .toList();
  }

  @Override
  public List<SchemaChange> evolveDryRun(Consumer<SchemaUpdate> changes) {
    return Evolution.classify(state(), handle.options().branch(), changes);
  }

  @Override
  public Scan scan(At at) {
    TableState state = state();
    Point point = resolve(state, at);
    List<String> warnings =
        Transactions.warning(
                name(), state.metadata(), handle.options().branch(), at, point.snapshot())
            .stream()
            .toList();
    return SnapshotScan.of(state.context(), state.metadata(), point, warnings, condition -> {});
  }

  @Override
  public Scan inspect(String name, At at) {
    if (!OF_ANY_TIME.contains(name.toLowerCase(Locale.ROOT))) {
      requirePresent("metadata table '" + name + "'");
    }
    TableState state = state();
    return MetadataScan.of(
        state.context(),
        state.metadata(),
        requireNonNull(state.metadataLocation()),
        name,
        resolve(state, at));
  }

  @Override
  public List<ColumnEvent> columnHistory() {
    requirePresent("other schemas");
    TableState state = state();
    return ColumnHistory.of(state.context(), state.metadata());
  }

  @Override
  public TableDiff diff(At from, At to, String... keys) {
    TableState state = state();
    requireKnown(state, from);
    requireKnown(state, to);
    return TableDiff.of(
        state.context().decrypting(), state.metadata(), handle.branch(), from, to, List.of(keys));
  }

  @Override
  public Stream<RowChange> changes(At from, At to, String... keys) {
    return diff(from, to, keys).byCommit().rows();
  }

  @Override
  public List<String> feeds() {
    requirePresent("feeds");
    return Feeds.names(state().metadata());
  }

  @Override
  public List<Ref> refs() {
    requirePresent("branches and tags");
    return Refs.list(state().metadata());
  }

  @Override
  public Optional<String> lastCheckpoint(String writer) {
    TableState state = state();
    return Checkpoints.at(state.metadata(), resolve(state, At.current()).snapshot(), writer)
        .position(name(), writer);
  }

  @Override
  public String toString() {
    return name();
  }

  /** A past table would answer for any later time with its own last state. */
  private void requireKnown(TableState state, At at) {
    String ref = at instanceof At.Named named ? named.name() : handle.options().branch();
    if (!ref.equals(SnapshotRef.MAIN)) {
      requirePresent("branches and tags");
    }
    if (past != null
        && state.context().byClock(at) instanceof At.Time time
        && !time.instant().isBefore(past.plusMillis(1))) {
      requirePresent("state at " + time.instant());
    }
  }

  void requirePresent(String what) {
    if (past != null) {
      throw new NotFoundException(
          "Table "
              + name()
              + " as of "
              + past
              + " has the columns and snapshots of that time, but not its "
              + what
              + ". Ask the table in today's catalog.");
    }
  }
}
