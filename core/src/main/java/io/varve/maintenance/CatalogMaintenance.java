package io.varve.maintenance;

import java.util.function.Consumer;

/**
 * Purges and relocates a catalog's tables. Immutable and thread-safe. An operation that is killed
 * halfway can be run again. Varve implements this interface; apps only call it.
 */
public interface CatalogMaintenance {
  /** A handle whose operations report what they would do, and change nothing. */
  CatalogMaintenance dryRun();

  /**
   * A handle whose operations tell the listener how far they are, on the calling thread. If it
   * throws, the operation stops.
   */
  CatalogMaintenance withProgress(Consumer<Progress> listener);

  /**
   * Drops a table and deletes its files, for good. If no table has the name, purges the dropped
   * tables that had it.
   *
   * <p>While another table that may use its files cannot be read, a purge deletes nothing and
   * fails, and the table stays dropped, past undropping. A table whose whole directory is gone
   * counts as unreadable, since its disk may only be unmounted; this call removes it from the
   * catalog.
   */
  CleanupReport purgeTable(String name);

  /**
   * Deletes the dropped tables that are past their retention, with their files. Also records which
   * names other engines have changed, so that {@code Catalog.at} knows later times.
   */
  CleanupReport purgeDroppedTables();

  /**
   * Makes every table of a warehouse that was moved, copied or restored writable in its new place,
   * with its history. Dropped tables are included. Nothing at the old place is changed.
   *
   * <p>It rewrites manifests and position deletes, and no data file. Until then, files imported in
   * place from outside a table's directory are read from their old place.
   */
  RelocationReport relocate();

  /**
   * Like {@link #relocate()}, for one table that is now in this warehouse, or was registered from
   * its new place.
   */
  RelocationReport relocate(String table);

  /** Like {@link #relocate(String)}, for a table whose directory is now this path or URI. */
  RelocationReport relocate(String table, String location);

  /**
   * Copies all namespaces, tables and dropped tables, with their history, into another catalog and
   * its warehouse. This catalog is not changed. Running it again brings over later commits, unless
   * the copy has been written to.
   *
   * <p>Writers and maintenance may go on. The tables are copied as they were at the start; one
   * whose files of that time are deleted meanwhile is copied as of its latest commit. Snapshot IDs,
   * versions, refs and the records of names and migrations are kept.
   *
   * @param target the other catalog's {@code maintenance()}
   */
  RelocationReport copyTo(CatalogMaintenance target);
}
