package io.varve;

import io.varve.history.RecordChange;
import io.varve.history.RowChange;
import io.varve.schema.Schema;
import io.varve.schema.SchemaChange;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A table's changes in order, from a position that the table keeps under a name. What was not
 * acknowledged arrives again when the feed is next opened. For one thread at a time. Varve
 * implements this interface; apps only call it.
 *
 * <p>To start a new name after an earlier snapshot, first tag that snapshot {@code
 * varve-feed-NAME}. That tag is the position, and has no age limit; if it is lost, create it again
 * or drop the feed.
 *
 * <p>A transaction's changes share one snapshot ID. Commits that a fast-forward published together
 * arrive as one, and a compaction or erasure shows nothing. Without identifier fields, an update is
 * a delete and an insert. Commits that expired or were rolled back arrive as one net step, and what
 * a poll had offered arrives again first, so that the step takes it back too. If another engine's
 * replacement of the table gives a column an unrelated type, a poll throws {@link
 * io.varve.error.InvalidInputException}.
 */
public interface ChangeFeed extends AutoCloseable {
  /**
   * The net changes of each transaction since the last one delivered, waiting at most this long for
   * the first. Updates are paired by the identifier fields, and rows have the columns of their
   * time.
   *
   * <p>A poll that has changes first notes in the table how far they go, so that they can be taken
   * back after a rollback even if they are never acknowledged.
   *
   * <p>A transaction counts as delivered once the stream has been read past it. The stream releases
   * its files when it is exhausted, fails or is closed, and at the next poll.
   *
   * @throws io.varve.error.NotFoundException if the feed was dropped, or its tag is lost
   * @throws io.varve.error.CommitConflictException as {@link #acknowledge} does
   */
  Stream<RowChange> poll(Duration timeout);

  /** Like {@link #poll(Duration)}, reading and comparing only the columns of a class. */
  <T> Stream<RecordChange<T>> poll(Duration timeout, Class<T> type);

  /**
   * Stores the position after the last transaction that was delivered whole.
   *
   * <p>That is one small commit, which makes no snapshot.
   *
   * @throws io.varve.error.CommitConflictException if another reader of this name has moved the
   *     position, or if what was delivered has expired, in which case this feed goes back to the
   *     stored position
   */
  void acknowledge();

  /**
   * Tells a listener of each new schema and how it differs from the last, on the polling thread and
   * before the first row that has it. A new feed's first schema adds every column.
   *
   * <p>The listener also hears of a schema that no row follows. Bring a copy to the new schema by
   * field ID, as {@link io.varve.history.Diff#schema} describes.
   *
   * @return this feed
   */
  ChangeFeed onSchemaChange(BiConsumer<Schema, List<SchemaChange>> listener);

  /**
   * The table's schema at the change last delivered; it has no columns before a new feed's first.
   */
  Schema schema();

  /** Releases files, and acknowledges nothing. */
  @Override
  void close();
}
