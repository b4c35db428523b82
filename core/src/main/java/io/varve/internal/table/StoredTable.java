package io.varve.internal.table;

import static java.util.Objects.requireNonNull;

import io.varve.ChangeFeed;
import io.varve.Isolation;
import io.varve.TableWriter;
import io.varve.Transaction;
import io.varve.WriterOptions;
import io.varve.error.CommitConflictException;
import io.varve.error.InvalidInputException;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.history.Ref;
import io.varve.history.Retention;
import io.varve.history.Snapshot;
import io.varve.history.UndroppedColumn;
import io.varve.internal.change.TableSettings;
import io.varve.internal.commit.Checkpoint;
import io.varve.internal.commit.CommitLoop;
import io.varve.internal.commit.Conflicts;
import io.varve.internal.commit.Draft;
import io.varve.internal.commit.TableHandle;
import io.varve.internal.commit.TablePointer;
import io.varve.internal.commit.TableState;
import io.varve.internal.commit.WriteOptions;
import io.varve.internal.commit.WriterClaim;
import io.varve.internal.compact.BackgroundCompaction;
import io.varve.internal.context.Span;
import io.varve.internal.context.TableContext;
import io.varve.internal.history.CherryPick;
import io.varve.internal.history.ColumnUndrop;
import io.varve.internal.history.FeedReader;
import io.varve.internal.history.Feeds;
import io.varve.internal.history.Heads;
import io.varve.internal.history.Refs;
import io.varve.internal.history.Restore;
import io.varve.internal.history.Rollback;
import io.varve.internal.json.MetadataFiles;
import io.varve.internal.retry.Retry;
import io.varve.internal.spi.WriteLog;
import io.varve.internal.writer.LiveWriter;
import io.varve.maintenance.Maintenance;
import io.varve.schema.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A handle on a table in a catalog, or on one metadata file: its {@link TableView} and writes. */
public final class StoredTable extends TableView {
  /** How often a delete, update or upsert starts over before its conflict is reported. */
  private static final int REPEATS = 50;

  /** Null for a table that was opened by its path. */
  private final @Nullable StoredCatalog catalog;

  private final WriteOptions options;

  private StoredTable(@Nullable StoredCatalog catalog, TableHandle handle) {
    this(catalog, handle, null);
  }

  private StoredTable(@Nullable StoredCatalog catalog, TableHandle handle, @Nullable Instant past) {
    super(handle, past);
    this.catalog = catalog;
    this.options = handle.options();
  }

  static StoredTable load(StoredCatalog catalog, TablePointer pointer) {
    TableContext plain = catalog.services().context(pointer.name().toString());
    return new StoredTable(catalog, TableHandle.load(pointer, plain, catalog::requireWritable));
  }

  static StoredTable past(TableState state, Instant time) {
    Runnable refusal =
        () -> {
          throw new InvalidInputException(
              "Table "
                  + state.context().name()
                  + " as of "
                  + time
                  + " is read-only. Make changes in today's catalog.");
        };
    return new StoredTable(null, TableHandle.of(state, refusal), time);
  }

  /** Opens a table for reading from its metadata file or directory, wherever it now is. */
  public static StoredTable open(Services services, String fileOrDirectory) {
    String location =
        MetadataFiles.locate(services.storage(), services.storage().canonical(fileOrDirectory));
    return new StoredTable(
        null, TableHandle.of(TableState.read(services.context(fileOrDirectory), location)));
  }

  public WriteOptions options() {
    return options;
  }

  @Override
  public <T> T run(Function<Draft, T> operation) {
    try (Draft draft = with(options.withoutIdempotencyKey()).draft()) {
      T result = operation.apply(draft);
      CommitLoop.commit(List.of(draft));
      return result;
    }
  }

  @Override
  public Commit write(Consumer<Draft> operation) {
    try (Draft draft = draft()) {
      return write(draft, operation);
    }
  }

  /** Starting over is safe only while the names and values given mean what they did. */
  @Override
  Commit writeRepeatably(Consumer<Draft> operation) {
    AtomicReference<Schema> meant = new AtomicReference<>();
    return Retry.repeating(
        REPEATS,
        () ->
            write(
                draft -> {
                  Schema schema = draft.start().metadata().schema();
                  meant.compareAndSet(null, schema);
                  if (!schema.equals(meant.get())) {
                    throw Conflicts.conflict(name(), "another commit changed the schema");
                  }
                  operation.accept(draft);
                }),
        new Span()
            .retrying(
                handle.context(),
                "write",
                failure ->
                    failure instanceof CommitConflictException && schema().equals(meant.get())));
  }

  @Override
  public List<Commit> transaction(Consumer<Transaction> body) {
    TableTransaction transaction = begin();
    try (Draft draft = transaction.draft()) {
      return commit(draft, same -> body.accept(transaction));
    }
  }

  @Override
  public void upgradeFormat(int version) {
    setProperties(Map.of(TableSettings.FORMAT_VERSION, Integer.toString(version)));
  }

  @Override
  public Snapshot rollback(At to) {
    return Heads.pastCompactions(handle, () -> run(draft -> Rollback.to(draft, to))).describe();
  }

  @Override
  public Commit restore(At to) {
    return Heads.pastCompactions(handle, () -> write(draft -> Restore.to(draft, to, true)));
  }

  @Override
  public Commit restoreRows(At to) {
    return Heads.pastCompactions(handle, () -> write(draft -> Restore.to(draft, to, false)));
  }

  @Override
  public UndroppedColumn undropColumn(String name) {
    return run(draft -> ColumnUndrop.stage(draft, name, null));
  }

  @Override
  public UndroppedColumn undropColumn(String name, String newName) {
    return run(draft -> ColumnUndrop.stage(draft, name, newName));
  }

  @Override
  public ChangeFeed follow(String name) {
    return new OpenFeed(new FeedReader(handle, name));
  }

  @Override
  public void dropFeed(String name) {
    alter(draft -> Feeds.drop(draft, name));
  }

  @Override
  public Ref createBranch(String name, At at, Retention retention) {
    return run(draft -> Refs.create(draft, name, true, at, retention));
  }

  @Override
  public Ref createTag(String name, At at, Retention retention) {
    return run(draft -> Refs.create(draft, name, false, at, retention));
  }

  @Override
  public Ref replaceBranch(String name, At at, Retention retention) {
    return run(draft -> Refs.replace(draft, name, true, at, retention));
  }

  @Override
  public Ref replaceTag(String name, At at, Retention retention) {
    return run(draft -> Refs.replace(draft, name, false, at, retention));
  }

  @Override
  public void dropBranch(String name) {
    alter(draft -> Refs.drop(draft, name, true));
  }

  @Override
  public void dropTag(String name) {
    alter(draft -> Refs.drop(draft, name, false));
  }

  @Override
  public Snapshot fastForward(String branch) {
    return run(draft -> Rollback.fastForward(draft, branch)).describe();
  }

  @Override
  public Commit cherryPick(long snapshotId) {
    return write(draft -> CherryPick.stage(draft, snapshotId));
  }

  @Override
  public TableWriter writer(WriterOptions settings) {
    WriteLog.Opener logs = catalog().services().logs();
    Runnable expiry =
        settings
            .expiry()
            .<Runnable>map(asked -> () -> maintenance().expireSnapshots(asked))
            .orElse(null);
    return LiveWriter.open(
        handle, settings, logs, settings.compacts() ? backgroundCompaction(expiry) : null);
  }

  @Override
  public StoredTable asWriter(String name) {
    WriterClaim claim = WriterClaim.fresh(name, options.branch());
    with(WriteOptions.DEFAULT.onBranch(options.branch())).alter(claim::take);
    return with(options.asWriter(claim));
  }

  @Override
  public StoredTable withCheckpoint(String position) {
    return with(options.withCheckpoint(Checkpoint.of(position)));
  }

  @Override
  public Maintenance maintenance() {
    requirePresent("files to maintain");
    return TableMaintenance.of(handle, catalog);
  }

  /** Compaction behind a writer, and the expiry, if any, to run with it. The caller closes it. */
  public BackgroundCompaction backgroundCompaction(@Nullable Runnable expiry) {
    return new BackgroundCompaction(TableMaintenance.of(handle, catalog).target(), expiry);
  }

  @Override
  public StoredTable onBranch(String branch) {
    return with(options.onBranch(branch));
  }

  @Override
  public StoredTable withIsolation(Isolation isolation) {
    return with(options.withSerializable(isolation == Isolation.SERIALIZABLE));
  }

  @Override
  public StoredTable withIdempotencyKey(String key) {
    return with(options.withIdempotencyKey(key));
  }

  @Override
  public StoredTable withSummary(Map<String, String> properties) {
    return with(options.withSummary(properties));
  }

  @Override
  public StoredTable withSchemaMerge() {
    return with(options.withSchemaMerge());
  }

  TableHandle handle() {
    return handle;
  }

  boolean belongsTo(StoredCatalog other) {
    return other.equals(catalog);
  }

  /** The catalog, which must allow writes. */
  StoredCatalog catalog() {
    handle.requireWritable();
    return requireNonNull(catalog);
  }

  Draft draft() {
    return handle.draft();
  }

  /** A table that cannot be written is refused only at the transaction's first write. */
  TableTransaction begin() {
    TableState state = state();
    return new TableTransaction(
        handle.draftOn(state),
        this,
        () -> {
          handle.requireWritable();
          state.requireInPlace();
        });
  }

  StoredTable with(WriteOptions changed) {
    return new StoredTable(catalog, handle.with(changed), past);
  }

  private Commit write(Draft draft, Consumer<Draft> operation) {
    List<Commit> commits = commit(draft, operation);
    return commits.isEmpty()
        ? unchanged(draft.start().metadata().head(draft.branch()))
        : commits.get(commits.size() - 1);
  }

  private static List<Commit> commit(Draft draft, Consumer<Draft> operation) {
    List<Commit> earlier = draft.earlierWrite(draft.start().metadata());
    if (!earlier.isEmpty()) {
      return earlier;
    }
    operation.accept(draft);
    return CommitLoop.commit(List.of(draft));
  }
}
