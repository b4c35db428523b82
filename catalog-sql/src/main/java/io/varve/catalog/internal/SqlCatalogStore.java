package io.varve.catalog.internal;

import static java.util.Objects.requireNonNull;

import io.varve.catalog.internal.TableRows.Entry;
import io.varve.error.NotFoundException;
import io.varve.internal.metadata.TableName;
import io.varve.internal.spi.CatalogStore;
import io.varve.internal.spi.CatalogStore.Swap;
import io.varve.internal.spi.DroppedTables.Dropped;
import io.varve.internal.spi.MigrationRecord;
import io.varve.internal.spi.Naming;
import io.varve.internal.spi.OwnerRecord;
import io.varve.internal.spi.ViewPointers;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A catalog in the two tables that PyIceberg's SqlCatalog and Iceberg's JdbcCatalog use. */
public final class SqlCatalogStore implements CatalogStore {
  private final Database database;
  private final String name;
  private final TableRows tables;
  private final NamespaceRows namespaces;
  private final DroppedRows dropped;
  private final OwnerRows owners;
  private final NameRows names;
  private final MigrationRows migrations;
  private final Swapping swapping;

  SqlCatalogStore(Database database, String name) {
    this(database, name, InstantSource.system());
  }

  private SqlCatalogStore(Database database, String name, InstantSource clock) {
    this.database = database;
    this.name = name;
    tables = new TableRows(name);
    namespaces = new NamespaceRows(name);
    dropped = new DroppedRows(name);
    owners = new OwnerRows(name);
    names = new NameRows(name, clock);
    migrations = new MigrationRows(name);
    swapping = new Swapping(database, tables, namespaces, names, migrations);
  }

  /**
   * Opens a catalog, creating what is missing. If it is read-only, nothing is created, and a
   * catalog that does not exist yet has no tables.
   *
   * @param name null for the database's only catalog, or {@code varve} if it has none
   */
  public static SqlCatalogStore open(JdbcUrl url, @Nullable String name, boolean readOnly) {
    return Opening.open(url, name, readOnly);
  }

  /** Opens a catalog for writing. An SQLite file that is missing is made by the first change. */
  public static SqlCatalogStore openDeferred(JdbcUrl url, @Nullable String name) {
    return Opening.deferred(url, name);
  }

  /** As {@link #open(JdbcUrl, String, boolean)}, borrowing a connection for each call. */
  public static SqlCatalogStore open(DataSource source, @Nullable String name, boolean readOnly) {
    return Opening.open(new Connections.Supplied(source), name, readOnly);
  }

  /** Takes this one's place, with the times of drops and renames from a clock. */
  public SqlCatalogStore withClock(InstantSource clock) {
    return new SqlCatalogStore(database, name, clock);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Optional<String> databaseFile() {
    return database.file();
  }

  @Override
  public Optional<String> pointer(TableName table) {
    return database.read(session -> tables.find(session, table)).map(Entry::pointer);
  }

  @Override
  public Outcome swap(List<Swap> swaps) {
    return swapping.make(swaps);
  }

  /** A lost answer is left to the caller, for whom the migration's row settles it. */
  @Override
  public Outcome swap(List<Swap> swaps, MigrationRecord migration) {
    return swapping.attempt(swaps, migration) ? Outcome.DONE : Outcome.CONFLICT;
  }

  @Override
  public List<MigrationRecord> migrations() {
    return database.read(migrations::all);
  }

  @Override
  public ViewPointers views() {
    return new SqlViews(database, tables, namespaces);
  }

  @Override
  public List<Naming> namings() {
    return database.read(names::all);
  }

  @Override
  public void noteGone(TableName table) {
    database.change(
        session -> {
          // A row that nobody ever sees keeps others from taking the name meanwhile.
          if (tables.insert(session, table, "")) {
            names.addGone(session, table);
            take(session, table);
          }
        });
  }

  @Override
  public void adopt(List<Naming> namings) {
    namings.stream()
        .collect(Collectors.groupingBy(Naming::name))
        .forEach((table, own) -> database.change(session -> names.adopt(session, table, own)));
  }

  @Override
  public List<TableName> tables() {
    return pointers().keySet().stream().sorted().toList();
  }

  @Override
  public Map<TableName, String> pointers() {
    return database.read(tables::all).stream()
        // Iceberg Java allows a table outside any namespace, which Varve cannot name.
        .filter(row -> row.pointer() != null && !row.namespace().isEmpty())
        .collect(
            Collectors.toMap(
                row -> new TableName(row.namespace(), row.name()),
                row -> requireNonNull(row.pointer())));
  }

  @Override
  public List<String> allPointers() {
    return database.read(
        session -> TableRows.everywhere(session, "metadata_location", TableRows.TABLE));
  }

  @Override
  public void rename(TableName from, TableName to, String uuid) {
    database.change(
        session -> {
          String pointer = take(session, from);
          if (from.equals(to) || !swapping.add(session, to, pointer)) {
            throw TableRows.taken(to);
          }
          long now = names.nextTimeMs(session, from, to);
          names.add(session, new Naming(from, Naming.Kind.LEFT, uuid, now));
          names.add(session, new Naming(to, Naming.Kind.CAME, uuid, now));
        });
  }

  @Override
  public Dropped drop(TableName table, Duration retention, String uuid) {
    return database.transaction(
        session -> {
          String pointer = take(session, table);
          Instant now = dropped.nextDropTime(session, table, names.nextTimeMs(session, table));
          Duration longest = Duration.ofMillis(Long.MAX_VALUE - now.toEpochMilli());
          Instant expiry =
              now.plusMillis((retention.compareTo(longest) < 0 ? retention : longest).toMillis());
          Dropped row = new Dropped(UUID.randomUUID().toString(), table, pointer, now, expiry);
          dropped.insert(session, row);
          names.add(session, new Naming(table, Naming.Kind.DROPPED, uuid, now.toEpochMilli()));
          return row;
        });
  }

  @Override
  public List<Dropped> dropped() {
    return database.read(dropped::all);
  }

  @Override
  public void undrop(Dropped table, TableName newName, String uuid) {
    database.change(
        session -> {
          if (!dropped.remove(session, table)) {
            throw new NotFoundException(
                "The dropped table "
                    + table.table()
                    + " has just been undropped, purged or relocated.");
          }
          if (!swapping.add(session, newName, table.metadataLocation())) {
            throw TableRows.taken(newName);
          }
          names.keepDrop(session, table, uuid);
          long now = Math.max(table.droppedAt().toEpochMilli(), names.nextTimeMs(session, newName));
          names.add(session, new Naming(newName, Naming.Kind.CAME, uuid, now));
        });
  }

  @Override
  public Outcome swapDropped(@Nullable Dropped base, Dropped next) {
    return database.transaction(
        session -> {
          if ((base == null || dropped.remove(session, base)) && dropped.insert(session, next)) {
            return Outcome.DONE;
          }
          session.rollback();
          return Outcome.CONFLICT;
        });
  }

  @Override
  public boolean forget(Dropped table) {
    return database.transaction(
        session -> {
          boolean removed = dropped.remove(session, table);
          if (removed) {
            names.keepDrop(session, table, "");
          }
          return removed;
        });
  }

  private String take(Session session, TableName table) throws SQLException {
    return tables
        .remove(session, table, Entry::pointer)
        .orElseThrow(
            () ->
                new NotFoundException(
                    "The catalog " + name + " has no table " + table + ". Check the name."));
  }

  @Override
  public List<OwnerRecord> owners(String directory) {
    return database.read(session -> owners.in(session, directory));
  }

  @Override
  public void save(OwnerRecord owner) {
    database.change(session -> owners.save(session, owner));
  }

  @Override
  public List<String> namespaces() {
    return List.copyOf(database.read(namespaces::all));
  }

  @Override
  public void createNamespace(String namespace, Map<String, String> properties) {
    database.change(session -> namespaces.create(session, namespace, properties));
  }

  @Override
  public Map<String, String> namespaceProperties(String namespace) {
    return database.read(session -> namespaces.properties(session, namespace));
  }

  @Override
  public void dropNamespace(String namespace) {
    database.change(session -> namespaces.drop(session, namespace));
  }

  @Override
  public void close() {
    database.close();
  }
}
