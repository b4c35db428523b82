package io.varve;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Takes rows one at a time, from any number of threads, and commits them in batches. Changes take
 * effect in the order of the calls. Varve implements this interface; apps only call it.
 *
 * <p>A row is a record or bean, a {@link io.varve.data.Row} or a map, as for {@link Table#append}.
 * It is copied and checked at once: a bad one throws from its own call, and affects no other. A
 * call waits if commits have fallen behind.
 *
 * <p>Each call's future completes when its change is durable: once the log has synced it, or
 * without a log at the next commit. Futures are shared between calls, and cannot be cancelled.
 * Actions chained to one run on the writer's threads, and so must not wait for the writer.
 *
 * <p>If the writer is fenced off or cannot commit, every pending future fails and later calls
 * throw.
 *
 * <p>To wait for the writer in such an action, chain it with {@code thenRunAsync}. While storage or
 * the catalog fails, a commit is tried for a minute, or for {@code commit.retry.total-timeout-ms}
 * if that is less. After a {@link io.varve.error.CommitUnknownException} the rows may be in the
 * table, which a log or a checkpoint settles.
 *
 * <p>Other commits, compactions and schema changes do not stop a writer. Waiting rows follow
 * renamed, widened and added columns as stored rows do. Another process's change of schema is
 * noticed within ten seconds, and until then a name that it gave to another column still means the
 * earlier one. Waiting rows take at most a sixteenth of the heap, and then spill to {@code
 * java.io.tmpdir}.
 */
public interface TableWriter extends AutoCloseable {
  /** Adds a row. */
  CompletableFuture<Void> append(Object row);

  /**
   * Replaces the rows that have this row's key, or adds it.
   *
   * <p>The first commit with an upsert or delete reads the key columns into an index, which spills;
   * later commits do not scan the table. Replaced rows become position deletes or deletion vectors,
   * and in format v1 their files are rewritten. The commit starts over when another touches its
   * keys' range, so a process that does so faster than the writer can commit holds it up; lower
   * {@link WriterOptions#withMaxBytes} then.
   */
  CompletableFuture<Void> upsert(Object row);

  /**
   * Deletes the rows that have a key.
   *
   * @param key a row with at least the key columns, and the {@link WriterOptions#latestBy} column
   */
  CompletableFuture<Void> delete(Object key);

  /**
   * Says how far into its source the rows so far reach. From a name's first checkpoint on, also
   * after a restart, rows become durable and visible only with the checkpoint that follows them.
   *
   * <p>Until then they spill rather than block. A checkpoint commits even if no row changes,
   * outlives compaction and expiry, and goes back with the rows in a restore or rollback, which
   * fences this writer off, since going on would leave a gap.
   *
   * @param position any text of 1 to 16,384 characters
   */
  CompletableFuture<Void> checkpoint(String position);

  /**
   * The last checkpoint that is durable, after which the source resumes.
   *
   * @throws io.varve.error.NotFoundException if another engine has removed the history that held
   *     it, until a new one is given
   */
  Optional<String> lastCheckpoint();

  /**
   * Commits, and returns when readers can see it. Rows that wait for a checkpoint go on waiting.
   */
  void flush();

  /**
   * Flushes, and discards the rows that no checkpoint has followed. Throws the writer's failure,
   * unless another call has.
   */
  @Override
  void close();
}
