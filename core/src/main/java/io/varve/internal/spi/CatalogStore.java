package io.varve.internal.spi;

import io.varve.error.StorageException;
import io.varve.internal.metadata.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A catalog database: the pointers from table names to metadata files. Thread-safe, and safe beside
 * other processes and engines. A failure that certainly changed nothing is a {@link
 * StorageException}.
 */
public interface CatalogStore extends Namespaces, DroppedTables, AutoCloseable {
  /**
   * Moves a pointer from {@code base} to {@code next}. A null base creates the table, and its
   * namespace if need be.
   *
   * @param naming is recorded with it, unless it only repeats what the name's last record says
   */
  record Swap(TableName table, @Nullable String base, String next, @Nullable Naming naming) {
    public Swap(TableName table, @Nullable String base, String next) {
      this(table, base, next, null);
    }
  }

  enum Outcome {
    DONE,
    CONFLICT
  }

  String name();

  /** The local file that holds the catalog, if one does. Clean-up must spare it. */
  Optional<String> databaseFile();

  Optional<String> pointer(TableName table);

  /**
   * Makes all the swaps durably, or none. A swap whose next equals its base only checks that the
   * pointer has not moved.
   *
   * @throws CommitUnknownException if they may or may not have been made
   */
  Outcome swap(List<Swap> swaps);

  /** The same, and records a migration with them. It is a conflict if one has its name. */
  Outcome swap(List<Swap> swaps, MigrationRecord migration);

  /** Oldest first. */
  List<MigrationRecord> migrations();

  /** The metadata file of every table, all seen at one moment. */
  Map<TableName, String> pointers();

  ViewPointers views();

  /** What has happened to each name, oldest first within it. */
  List<Naming> namings();

  /** Records that the table which last had a name is gone from it, unless the name is in use. */
  void noteGone(TableName name);

  /** Takes over another catalog's records, for each name whose own are the start of them. */
  void adopt(List<Naming> namings);

  /** Every table, without views, in order. */
  List<TableName> tables();

  /**
   * The metadata files of all tables, views and dropped tables in the database, under any catalog
   * name. A file that several of them point to is there once for each.
   */
  List<String> allPointers();

  /**
   * Renames a table, creating the new namespace if need be. The UUID is for its {@link Naming}s.
   */
  void rename(TableName from, TableName to, String uuid);

  /** Moves the table's row among the dropped tables, in one transaction. */
  Dropped drop(TableName table, Duration retention, String uuid);

  /**
   * Replaces a dropped table's row in one transaction, provided that it still has the ID and the
   * metadata file of {@code base}. A null base adds a row, provided that its ID is free.
   */
  Outcome swapDropped(@Nullable Dropped base, Dropped next);

  /** Removes a dropped table's row; false if it was no longer there. */
  boolean forget(Dropped table);

  /** The records of the tables that are, or were, in a canonical directory. */
  List<OwnerRecord> owners(String directory);

  /** Adds a record, or replaces the one with its directory and UUID. */
  void save(OwnerRecord owner);

  @Override
  void close();
}
