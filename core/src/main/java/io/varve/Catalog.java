package io.varve;

import io.varve.data.Batch;
import io.varve.error.UnsupportedFeatureException;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.history.DroppedTable;
import io.varve.history.Migration;
import io.varve.maintenance.CatalogMaintenance;
import io.varve.schema.Converter;
import io.varve.schema.Schema;
import io.varve.schema.View;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Tables by name. Thread-safe, and safe beside other processes and engines on the same database.
 *
 * <p>A table's name is {@code namespace.table}. A namespace may have several levels, and a table
 * name with a dot goes in double quotes. Varve implements this interface; apps only call it.
 */
public interface Catalog extends AutoCloseable {
  /** The catalog's name in its database, which other engines must use too. */
  String name();

  /** The location under which new tables go, such as {@code file:///data/lake}. */
  default String warehouse() {
    throw new UnsupportedFeatureException(
        "Catalog " + name() + " does not say where its warehouse is.");
  }

  /**
   * The converters with which its tables read and write an app's own value classes.
   *
   * <p>A wrapper that does not pass on this call and {@link Scan#as} loses them.
   */
  default List<Converter<?>> converters() {
    return List.of();
  }

  /**
   * The {@link Schema#of(Class, Converter...) schema of a class}, with this catalog's converters.
   */
  default Schema schemaOf(Class<?> type) {
    return Schema.of(type, converters().toArray(Converter<?>[]::new));
  }

  /** Creates an unpartitioned table, and its namespace if need be. */
  default Table createTable(String name, Schema schema) {
    return createTable(name, TableDefinition.of(schema));
  }

  /**
   * Creates a table, and its namespace if need be.
   *
   * <p>By default the table is in format v2, with zstd Parquet, in the directory {@code
   * WAREHOUSE/NAMESPACE/TABLE-UUID}.
   */
  Table createTable(String name, TableDefinition definition);

  /** Loads a table. */
  Table table(String name);

  /** Whether there is such a table. */
  boolean tableExists(String name);

  /** The full names of all tables, in order. */
  List<String> tables();

  /** The full names of the tables directly in a namespace, in order. */
  List<String> tables(String namespace);

  /**
   * Adds a table that already exists, by its metadata file or directory. One that was moved is
   * read-only until it is relocated. One from outside the warehouse keeps its files until you
   * {@link io.varve.maintenance.Maintenance#takeOwnership take ownership}. Until then a write forks
   * it, which is logged, and which {@link io.varve.maintenance.Maintenance#ownership} tells.
   *
   * <p>In a REST catalog this commits a property that marks the table as shared, and turns
   * delete-after-commit off until you take ownership. A moved table is refused there.
   */
  Table registerTable(String name, String location);

  /** Renames a table. Its files stay where they are. */
  void renameTable(String name, String newName);

  /** Drops a table, keeping its files so that it can be undropped for the retention period. */
  void dropTable(String name);

  /** The dropped tables that can be undropped, oldest drop first. */
  List<DroppedTable> droppedTables();

  /**
   * Brings back the table that was last dropped under this name, with its history.
   *
   * <p>It first checks that the table's current files are still there. Of an undrop, a purge and a
   * relocation that meet on one table, one wins: a purge that loses warns, and the other two fail.
   */
  default Table undropTable(String name) {
    return undropTable(name, name);
  }

  /** Like {@link #undropTable(String)}, under another name. */
  Table undropTable(String name, String newName);

  /** Clones a table as it is now; see {@link #cloneTable(String, String, At)}. */
  default Table cloneTable(String source, String name) {
    return cloneTable(source, name, At.current());
  }

  /**
   * Creates an independent table whose version 0 has the rows and schema of a point in another. On
   * a local disk the data files are hard links; elsewhere they are copied.
   *
   * <p>The clone has its own UUID and directory, the source's properties, partitioning and sort
   * order, and none of its history, refs, checkpoints or remembered deletes. Equality deletes
   * become position deletes. In format v1 its partitioning ends before the first field whose column
   * the point lacks. In v3 rows keep their IDs, but {@code _last_updated_sequence_number} is not
   * comparable between the two tables.
   *
   * <p>In a REST catalog the server must be able to stage a table. If the source has dropped its
   * newest column, the clone's first schema there has only {@code _reserved}, which keeps the
   * server from giving out that field ID again.
   */
  Table cloneTable(String source, String name, At at);

  /** The full names of all views, in order. A view and a table share no name. */
  default List<String> views() {
    throw noViews();
  }

  /** The full names of the views directly in a namespace, in order. */
  default List<String> views(String namespace) {
    throw noViews();
  }

  /** Whether there is such a view. */
  default boolean viewExists(String name) {
    throw noViews();
  }

  /** Loads a view's current definition. The artifact {@code varve-sql} runs it. */
  default View view(String name) {
    throw noViews();
  }

  /** Creates a view, and its namespace if need be. */
  default void createView(String name, View view) {
    throw noViews();
  }

  /**
   * Gives a view a new version, or creates it. Its other versions stay, and its properties but for
   * the comment. Losing a dialect is refused, unless {@code replace.drop-dialect.allowed} is set.
   */
  default void replaceView(String name, View view) {
    throw noViews();
  }

  /** Renames a view. The names in its query keep their meaning. */
  default void renameView(String name, String newName) {
    throw noViews();
  }

  /** Drops a view, which cannot be undropped. */
  default void dropView(String name) {
    throw noViews();
  }

  private UnsupportedFeatureException noViews() {
    return new UnsupportedFeatureException(
        getClass().getName() + " does not pass the calls on views on.");
  }

  /** Purging and relocating tables. */
  CatalogMaintenance maintenance();

  /** Exports to single files, and their schemas, on this catalog's storage. */
  default ParquetFiles parquetFiles() {
    throw new UnsupportedFeatureException(
        "Catalog " + name() + " reaches no Parquet files. Use Varve.parquetFiles().");
  }

  /** Creates a namespace. */
  default void createNamespace(String namespace) {
    createNamespace(namespace, Map.of());
  }

  /** Creates a namespace with properties. */
  void createNamespace(String namespace, Map<String, String> properties);

  /** Every namespace at every level, in order. */
  List<String> namespaces();

  /** The namespaces directly under one, in order. */
  List<String> namespaces(String parent);

  /** A namespace's properties. */
  Map<String, String> namespaceProperties(String namespace);

  /** Drops an empty namespace. */
  void dropNamespace(String namespace);

  /**
   * Runs the body once, and commits its changes to all tables in one SQL transaction, or none of
   * them.
   *
   * <p>A REST server must offer transactions on several tables, and some cannot create a table in
   * one.
   *
   * @return its writes, table by table, with their final versions
   */
  List<Commit> transaction(Consumer<CatalogTransaction> body);

  /**
   * Starts a transaction that lasts until it is committed or closed. For a wrapper that does not
   * pass this call on, a thread waits in its {@link #transaction} meanwhile.
   *
   * <p>That deadlocks if the wrapper's {@code transaction} and its other methods are synchronized.
   */
  default OpenTransaction begin() {
    return new SuspendedTransaction(this);
  }

  /**
   * Commits a body's changes as one {@link #transaction}, unless a migration of this name ever has
   * been. The body starts over after a conflict, and instances that start together may each run it,
   * but only one run is committed. So it should change nothing outside the transaction.
   *
   * <p>It starts over up to 20 times. The name is recorded in the same commit, outlives expiry, a
   * restore and the tables themselves, and goes along in {@code copyTo}. A REST catalog refuses
   * migrations.
   *
   * @return whether this call committed it; either way it is done
   */
  default boolean migrate(String name, Consumer<CatalogTransaction> body) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " does not pass Catalog.migrate on.");
  }

  /** The migrations that have run, oldest first. */
  default List<Migration> migrations() {
    throw new UnsupportedFeatureException(
        getClass().getName() + " does not pass Catalog.migrations on.");
  }

  /**
   * The tables that existed at a time, read-only, each with the name, schema and rows that it had
   * then. Whatever is no longer known throws a {@link io.varve.error.NotFoundException} when it is
   * asked for. The result needs no closing, and works while this catalog is open.
   *
   * <p>A past table has its snapshots up to that time, but no properties, branches or tags. A
   * dropped table can be read until it is purged, and erased values are gone from the past too. One
   * table's unknown past does not keep others from being read.
   *
   * <p>Rows are unknown once their snapshot has expired; in format v1, also those between a commit
   * and a rollback that follows it may be. A schema is unknown if expiry was told to drop it, or if
   * another engine changed it between two writes and the metadata files of that time are gone.
   * Names, and so {@link #tables()}, are unknown after another engine's rename or drop, until the
   * next {@link CatalogMaintenance#purgeDroppedTables}.
   *
   * <p>Varve records names and schemas as it changes them. What came before those records counts as
   * another engine's work, as do the changes of a PostgreSQL user who may not create or write
   * {@code varve_table_names}. Another engine's table is taken to have had its name since its
   * creation if its directory is named after it. Once a table from before the records is purged,
   * {@link #tables()} is unknown for all earlier times.
   *
   * <p>Other engines' changes that leave no trace are missed: a table both created and dropped, a
   * rename that was taken back and, once the metadata files are gone, a switch to an earlier schema
   * and back with no write between. A commit's time is taken from its writer's clock just before it
   * lands, and a rename or drop goes by its own clock alone.
   */
  default Catalog at(Instant time) {
    throw new UnsupportedFeatureException(getClass().getName() + " does not pass Catalog.at on.");
  }

  /**
   * Reads a part of a scan with this catalog's storage and properties, and with the credentials
   * that it vends for the table: a task itself holds none. Close the stream unless you read it to
   * its end.
   *
   * @see Scan#tasks
   */
  default Stream<Batch> read(ScanTask task) {
    throw new UnsupportedFeatureException(getClass().getName() + " does not implement read.");
  }

  /**
   * Releases connections and threads. A data source or executor that the app supplied stays open.
   */
  @Override
  void close();
}
