package io.varve;

import io.varve.data.RowEdit;
import io.varve.error.UnsupportedFeatureException;
import io.varve.filter.Filter;
import io.varve.history.At;
import io.varve.history.AuditEntry;
import io.varve.history.ColumnEvent;
import io.varve.history.Commit;
import io.varve.history.Diff;
import io.varve.history.HistoryEntry;
import io.varve.history.Ref;
import io.varve.history.Retention;
import io.varve.history.RowChange;
import io.varve.history.Snapshot;
import io.varve.history.UndroppedColumn;
import io.varve.internal.metadata.Transactions;
import io.varve.maintenance.Maintenance;
import io.varve.schema.Schema;
import io.varve.schema.SchemaChange;
import io.varve.schema.SchemaUpdate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A handle on a table. Thread-safe; each call starts from the latest commit, and has committed when
 * it returns. If the table is dropped, renamed or replaced, the handle fails rather than reach
 * another. Varve implements this interface; apps only call it.
 */
public interface Table extends Transaction {
  /** The name, as {@code namespace.table}; for a table opened without a catalog, its path. */
  String name();

  /** The directory or URI of the table's files. */
  String location();

  /** The current metadata file, by which any engine can open this version of the table. */
  String metadataLocation();

  /** The Iceberg format version: 1, 2 or 3. */
  int formatVersion();

  /** Moves to a later format version, rewriting no data. There is no way back. */
  void upgradeFormat(int version);

  /** The table properties. */
  Map<String, String> properties();

  /** The fields by which new files are partitioned, such as {@code day(ts)}. */
  @Override
  List<String> partitionFields();

  /**
   * The {@link #partitionFields} as {@link TableDefinition#partitionBy} needs them to give the same
   * names: one whose name is not the usual one is written like {@code day(ts) as sold_on}.
   */
  default List<String> namedPartitionFields() {
    return partitionFields();
  }

  /** The fields by which new files are sorted. */
  List<String> sortFields();

  /** Every schema that the table has had. */
  List<Schema> schemas();

  /** Every snapshot that has not expired, on any branch, oldest first. */
  List<Snapshot> snapshots();

  /** Each time a snapshot became current, oldest first. */
  List<HistoryEntry> history();

  /** The {@link #snapshots}, each with its transaction and whether it was ever current. */
  default List<AuditEntry> audit() {
    Set<Long> logged =
        history().stream().map(entry -> entry.snapshot().id()).collect(Collectors.toSet());
    return snapshots().stream()
        .map(
            snapshot ->
                new AuditEntry(
                    snapshot,
                    snapshot.summary().get(Transactions.ID),
                    logged.contains(snapshot.id()) ? Boolean.TRUE : null))
        .toList();
  }

  /**
   * The schema that was current at a time, also between two writes.
   *
   * @throws io.varve.error.NotFoundException if the table did not exist yet, or its schema of that
   *     time is no longer known
   */
  default Schema schemaAt(Instant time) {
    throw unsupported("schemaAt");
  }

  /** Classes each change as safe, breaking or illegal, and commits nothing. */
  List<SchemaChange> evolveDryRun(Consumer<SchemaUpdate> changes);

  /**
   * Runs the body once, and commits all its changes or none.
   *
   * @return its writes, in order, with their final versions
   * @throws io.varve.error.CommitConflictException if another commit changed what the body read
   */
  List<Commit> transaction(Consumer<Transaction> body);

  @Override
  default Commit edit(RowEdit.Kind kind, Filter candidates, Consumer<RowEdit> body) {
    List<Commit> commits = new ArrayList<>();
    commits.addAll(transaction(tx -> commits.add(tx.edit(kind, candidates, body))));
    return commits.get(commits.size() - 1);
  }

  /**
   * Opens a writer for single rows and change streams, on this handle's branch. It fences off an
   * earlier writer of its name, and first commits what that one's log holds.
   *
   * @throws io.varve.error.FencedException if the log cannot be replayed safely
   */
  default TableWriter writer(WriterOptions options) {
    throw unsupported("writer");
  }

  /**
   * Fences off earlier writers of a name, and returns a handle whose own writes throw {@link
   * io.varve.error.FencedException} once a later one has done the same.
   */
  default Table asWriter(String name) {
    throw unsupported("asWriter");
  }

  /**
   * A handle whose write or transaction commits a checkpoint too, even if no row changes. This
   * handle must come from {@link #asWriter}.
   *
   * @see TableWriter#checkpoint
   */
  default Table withCheckpoint(String position) {
    throw unsupported("withCheckpoint");
  }

  /**
   * The checkpoint of a named writer that goes with this branch's current rows.
   *
   * @throws io.varve.error.NotFoundException if another engine has removed the history that held it
   */
  default Optional<String> lastCheckpoint(String writer) {
    throw unsupported("lastCheckpoint");
  }

  /** Compaction, retention, erasure and verification. */
  Maintenance maintenance();

  /** A handle that reads and writes a branch. */
  Table onBranch(String branch);

  /** A handle whose writes have this isolation. */
  Table withIsolation(Isolation isolation);

  /**
   * A handle whose write is skipped if a snapshot that has not expired carries this key. Use one
   * key for one write or transaction.
   *
   * <p>The key is checked again at the moment of the commit. A repeat returns the earlier commit,
   * and does not look at its rows or transaction body. Calls that never make a snapshot, such as
   * {@code evolve}, {@code createTag} and {@code rollback}, ignore the key, and so does
   * maintenance.
   */
  Table withIdempotencyKey(String key);

  /** A handle whose snapshots carry these summary properties too. */
  Table withSummary(Map<String, String> properties);

  /**
   * A handle whose writes first evolve the schema to fit their data, by name.
   *
   * <p>A new {@code BigDecimal} column becomes {@code decimal(38, 18)}. A property's name becomes
   * snake case, unless the table has names in camel case. In a row or map, a null adds no column,
   * and a list is judged by its first element. An empty list, or a null inside a struct, shows no
   * type, so add such a column first.
   */
  Table withSchemaMerge();

  /**
   * Scans the table's metadata at a point.
   *
   * <p>In {@code snapshots}, oldest first, the operation is Iceberg's, the summary is JSON text,
   * and a count is null where the summary has none. In {@code history}, {@code is_current_ancestor}
   * is false for what a rollback left behind. In {@code refs}, the type is {@code BRANCH} or {@code
   * TAG}. In {@code columns}, the change is {@code added}, {@code changed} or {@code dropped}, and
   * the snapshot is the first after it. {@code metadata_files} lists those in the log or the
   * directory, so a table that was created again at the same path shows both UUIDs; the UUID is
   * null if the file is gone or unreadable.
   *
   * <p>A field of {@code partition} is null where a file's spec lacks it, and the column itself if
   * the table was never partitioned. In {@code readable_metrics} a nested field is one name, as in
   * {@code readable_metrics."address.city".lower_bound}, and bounds of long strings are shortened.
   *
   * <p>In {@code storage}, live is what the current snapshot needs, history what only other
   * snapshots need, those of tags and branches too, and freed what expiry would remove. It counts
   * data files, delete files, manifests and their lists, but not metadata files, statistics files
   * or orphans.
   *
   * @param name one of snapshots, history, refs, manifests, files, partitions, metadata_files,
   *     schemas, columns and storage
   */
  Scan inspect(String name, At at);

  /** Scans the table's current metadata; see {@link #inspect(String, At)}. */
  default Scan inspect(String name) {
    return inspect(name, At.current());
  }

  /**
   * Makes another snapshot current, earlier or later. Today's schema stays, and no snapshot is
   * made. Refused if a column is required now in which those rows have no value.
   *
   * <p>To undo it, roll forward. It is also refused across another engine's change of a column to
   * an unrelated type, as {@link #restoreRows} is; {@link #restore} crosses that in both
   * directions. It meets concurrent commits as a restore does.
   */
  Snapshot rollback(At to);

  /**
   * Brings back a point's rows and schema as a new commit, which can itself be undone. Widened
   * types stay wide, and a required column dropped since returns as optional.
   *
   * <p>Files that return get new names, because Iceberg Java's expiry deletes any path that was
   * once removed. Rows keep their format v3 row IDs, and columns their field IDs. The commit's row
   * counts are those of the files it replaced; {@link #diff} gives the net change. It starts over
   * if a concurrent commit was only a compaction.
   *
   * <p>If another engine gave a partition's source column an unrelated type, a restore lists no
   * deleted entries for the files that it replaces. Iceberg Java's expiry may then leave those
   * behind; Varve's deletes them.
   *
   * @throws io.varve.error.CommitConflictException if another commit changes the branch or the
   *     schema meanwhile
   */
  Commit restore(At to);

  /** Brings back a point's rows as a new commit, and keeps today's schema. */
  Commit restoreRows(At to);

  /**
   * Brings back the column that was last dropped under this name, as optional and with its field
   * ID, and so with the values that the current files still hold.
   */
  UndroppedColumn undropColumn(String name);

  /** Like {@link #undropColumn(String)}, under another name. */
  UndroppedColumn undropColumn(String name, String newName);

  /**
   * When each field was added, renamed, retyped and dropped: by field ID, and then oldest first.
   *
   * <p>The times of Varve's changes are exact, and those of other engines as far back as the
   * metadata log.
   */
  List<ColumnEvent> columnHistory();

  /**
   * Compares two points, in either order.
   *
   * @param keys columns by which a deleted and an inserted row are paired as an update
   */
  Diff diff(At from, At to, String... keys);

  /**
   * The changed rows of each commit after one point up to another, oldest commit first, in the
   * columns that {@link Diff#schema} describes. Replayed over the first point's rows, they give the
   * second's. The stream releases its files when it is exhausted, fails or is closed. For some rows
   * or columns, records or whole transactions, refine a {@link #diff}.
   *
   * @param keys columns by which a deleted and an inserted row are paired as an update
   */
  Stream<RowChange> changes(At from, At to, String... keys);

  /**
   * Opens the feed of this name on the handle's branch. A new name starts with the current rows,
   * and stays in the table, keeping the snapshot at its position from expiry, until it is dropped.
   */
  default ChangeFeed follow(String name) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " has no feeds. Make it pass Table.follow on.");
  }

  /** The names of the feeds, in order. */
  default List<String> feeds() {
    throw new UnsupportedFeatureException(
        getClass().getName() + " has no feeds. Make it pass Table.feeds on.");
  }

  /** Forgets a feed's position. */
  default void dropFeed(String name) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " has no feeds. Make it pass Table.dropFeed on.");
  }

  /** The branches and tags, in order of name. */
  List<Ref> refs();

  /**
   * Starts a branch at a point. Write to it through {@link #onBranch}.
   *
   * <p>A branch of a table that has no snapshot starts with an empty one, which takes a version.
   */
  default Ref createBranch(String name, At at) {
    return createBranch(name, at, Retention.defaults());
  }

  /** Starts a branch at a point, with a retention of its own. */
  Ref createBranch(String name, At at, Retention retention);

  /** Names a snapshot, which then does not expire. */
  default Ref createTag(String name, At at) {
    return createTag(name, at, Retention.defaults());
  }

  /** Names a snapshot, which does not expire before the tag does. */
  Ref createTag(String name, At at, Retention retention);

  /** Like {@link #createBranch}, but a branch of this name is moved, in the same commit. */
  default Ref replaceBranch(String name, At at, Retention retention) {
    throw unsupported("replaceBranch");
  }

  /** Like {@link #createTag}, but a tag of this name is moved, in the same commit. */
  default Ref replaceTag(String name, At at, Retention retention) {
    throw unsupported("replaceTag");
  }

  /** Drops a branch. Its snapshots stay until they expire. */
  void dropBranch(String name);

  /** Drops a tag. Its snapshot stays until it expires. */
  void dropTag(String name);

  /**
   * Publishes a branch by moving this handle's branch to its head, which it returns. Refused if
   * this handle's branch has commits that the other lacks.
   *
   * <p>It throws {@link io.varve.error.CommitConflictException} if another commit lands on this
   * handle's branch meanwhile.
   */
  Snapshot fastForward(String branch);

  /**
   * Adds the rows of an append that this handle's branch does not have yet, copying no data on a
   * local disk.
   *
   * <p>Each append, and each {@code wap.id}, is published once.
   */
  Commit cherryPick(long snapshotId);

  private UnsupportedFeatureException unsupported(String method) {
    return new UnsupportedFeatureException(
        getClass().getName()
            + " does not implement Table."
            + method
            + ". Pass it on to the table that it wraps.");
  }
}
