package io.varve.maintenance;

import io.varve.error.UnsupportedFeatureException;
import io.varve.filter.Filter;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Keeps one table healthy. Immutable and thread-safe. Every operation starts from the latest
 * commit, is safe beside running writers, and if killed halfway leaves the table readable and can
 * be run again. Varve implements this interface; apps only call it.
 */
public interface Maintenance {
  /** A handle whose operations report what they would do, and change nothing. */
  Maintenance dryRun();

  /**
   * A handle that accepts a retention shorter than the table's own. Expiry then loses versions that
   * the table promised to keep, and orphan removal may take the files of writes in flight.
   */
  Maintenance force();

  /**
   * A handle whose operations tell the listener how far they are, on the calling thread. If it
   * throws, the operation stops.
   */
  Maintenance withProgress(Consumer<Progress> listener);

  /**
   * Merges small files, folds in deletes and moves rows to the current partitioning, on the
   * handle's branch. No row changes.
   *
   * <p>It takes the files that are under three quarters of the target size, have any deleted row,
   * follow an older partition spec, hold dates that were promoted to timestamps, or have another
   * writer's mistakes. It does not merge small files into one that is over four times their size.
   * Delete files that apply to nothing go too, and row lineage is kept. New files hold only the
   * current columns, and their variants are not shredded.
   *
   * <p>It makes one {@code replace} commit, and a second if a manifest still has deleted rows'
   * partition values or bounds. Rows that others delete or update meanwhile by merge-on-read are
   * deleted from the new files in the same commit. It starts over, up to five times in all, after a
   * copy-on-write change to its files, a rollback of their deletes, an undrop, the loss of half its
   * rows, or an equality delete while it repartitions.
   */
  default RewriteReport optimize() {
    return optimize(OptimizeOptions.defaults());
  }

  /** Like {@link #optimize()}, for part of the table, to another file size, or sorting. */
  RewriteReport optimize(OptimizeOptions options);

  /** Clusters the branch's manifests by partition, so that a scan opens fewer. */
  RewriteReport rewriteManifests();

  /**
   * Removes the snapshots and refs that are past their retention, and the files that only they
   * reach.
   *
   * <p>A file imported in place from outside the table's directory is never deleted. A read by time
   * cannot go back past an expired snapshot.
   */
  default CleanupReport expireSnapshots() {
    return expireSnapshots(ExpiryOptions.defaults());
  }

  /** Like {@link #expireSnapshots()}, with another age or count in place of the table's. */
  CleanupReport expireSnapshots(ExpiryOptions options);

  /**
   * Deletes the files in the table's directory that it does not refer to, if they are older than
   * its retention and than a day.
   *
   * <p>It stops, with nothing deleted, if a manifest is damaged, or if it cannot prove that a stray
   * file is not a live one under another spelling. In a REST catalog, or in a table that is not
   * {@linkplain #ownership owned}, it deletes nothing. In a directory that held files before the
   * table, a Parquet or Avro file counts as the table's only if a commit named it.
   */
  CleanupReport removeOrphanFiles();

  /** Like {@link #removeOrphanFiles()}, for files older than this. */
  CleanupReport removeOrphanFiles(Duration retention);

  /** Expires snapshots, and then removes orphan files. */
  CleanupReport vacuum();

  /** Like {@link #vacuum()}, with this retention for both. */
  CleanupReport vacuum(Duration retention);

  /**
   * Removes a column's values from every snapshot and file, for good. It stays in the schemas,
   * optional and null. Writes that began earlier fail.
   *
   * <p>Every file that has the column is rewritten, and its bounds and defaults go too. Snapshots,
   * other writers and failures fare as in {@link #eraseRows(Filter)}.
   *
   * @param column a name or path. It means the current column, and every dropped column that last
   *     had that name.
   */
  ErasureReport eraseColumn(String column);

  /**
   * Removes rows from every snapshot and file, for good: each stored row that matches, also one
   * that a delete hides, and all versions of a row with the same identifier. Snapshot IDs and all
   * other rows stay, and no change is emitted. Writes that began earlier fail.
   *
   * <p>Pass many keys in one {@code IN}, which takes one pass. The count includes each version of a
   * row, and each copy that a rewrite made. Where the columns that had a name differ in type,
   * {@code =} and {@code IN} look for each value in whichever can hold it, and another test that
   * does not fit one gives a warning.
   *
   * <p>Snapshots keep their IDs, times and tags, in other engines too, and other rows their row
   * IDs. Only files that hold erased rows are rewritten, with the deletes that point into them, and
   * each branch gains one {@code replace} snapshot. The counts in summaries follow the files, but
   * history still says how many rows each of Varve's row changes touched. An equality delete loses
   * the erased keys, except one that a remaining row has too. Deletes remembered under {@code
   * latestBy} are forgotten for those keys. Other engines' statistics files and all earlier
   * metadata files are deleted.
   *
   * <p>If no row matches, nothing is committed, unless something may still tell of expired rows: a
   * stray file, another engine's statistics, or partition values in a summary or Puffin footer. A
   * dry run does not foretell that commit.
   *
   * <p>Matching rows that are committed meanwhile make it start over, up to five times. Another
   * engine's rewrite, overwrite or delete of the old files fails, but its plain append commits. If
   * the erasure is killed before its commit, the table is unchanged. If it is killed after, {@link
   * #verify} warns that old files remain, and erasing again deletes them.
   *
   * @param filter a name in it means the current column, and every dropped column that last had
   *     that name. No test is true of a file that lacks its column. The filter is stored nowhere.
   */
  default ErasureReport eraseRows(Filter filter) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " does not implement eraseRows().");
  }

  /** Like {@link #eraseRows(Filter)}, for a filter in text, such as {@code email = 'a@b.org'}. */
  default ErasureReport eraseRows(String filter) {
    return eraseRows(Filter.parse(filter));
  }

  /**
   * Whether the table is its catalog's alone. One that was registered from outside the warehouse
   * may be live in another catalog, so a write forks it, clean-up deletes only files that were
   * written through this catalog, and purging and erasure are refused.
   *
   * <p>Once dropped, such a table is purged without its files. A table registered from inside the
   * warehouse or as a moved copy, or outside it with no record of its registering, counts as owned
   * until there is a newer metadata file that this catalog did not follow.
   */
  default OwnershipReport ownership() {
    throw new UnsupportedFeatureException(
        getClass().getName() + " does not implement ownership().");
  }

  /**
   * Declares that no other catalog uses the table, so that clean-up may delete any of its files.
   * Remove it from its old catalog first, without purging.
   */
  default OwnershipReport takeOwnership() {
    throw new UnsupportedFeatureException(
        getClass().getName() + " does not implement takeOwnership().");
  }

  /**
   * Checks that every snapshot's files are present, with the right sizes and row counts. Damage is
   * reported, not thrown.
   *
   * <p>Other writers' mistakes in the branch's current files are no damage, and come as warnings.
   * It works on a table opened by its path too.
   */
  Verification verify();

  /**
   * Like {@link #verify()}, and also decodes every page.
   *
   * <p>It compares the rows with the row counts, null counts and bounds in the manifests.
   */
  Verification verifyDeep();
}
