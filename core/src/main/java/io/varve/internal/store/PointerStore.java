package io.varve.internal.store;

import static java.util.Objects.requireNonNull;

import io.varve.error.CommitConflictException;
import io.varve.error.CommitUnknownException;
import io.varve.error.MissingFileException;
import io.varve.error.VarveException;
import io.varve.internal.commit.Owners;
import io.varve.internal.commit.PointerAccess;
import io.varve.internal.commit.TableChange;
import io.varve.internal.commit.TableState;
import io.varve.internal.commit.TableStore;
import io.varve.internal.commit.Views;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.internal.owner.Claim;
import io.varve.internal.owner.Ownership;
import io.varve.internal.retry.Retry;
import io.varve.internal.spi.CatalogStore;
import io.varve.internal.spi.CatalogStore.Swap;
import io.varve.internal.spi.DroppedTables;
import io.varve.internal.spi.DroppedTables.Dropped;
import io.varve.internal.spi.MigrationRecord;
import io.varve.internal.spi.Namespaces;
import io.varve.internal.spi.Naming;
import io.varve.internal.storage.Locations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Commits by writing a metadata file for each table, and swapping the pointers to them. */
public final class PointerStore implements TableStore, PointerAccess {
  private static final int LONGEST_DIRECTORY_NAME = 100;
  private static final int UUID_LENGTH = 36;

  private final CatalogStore rows;
  private final Function<String, TableContext> contexts;
  private final String warehouse;
  private final Duration dropRetention;
  private final RecordedOwners owners;
  private final Set<String> warnedOfForking = ConcurrentHashMap.newKeySet();

  /** By metadata file, so that a thread that sees the new pointer early need not parse it. */
  private final Map<String, TableState> beingCommitted = new ConcurrentHashMap<>();

  /** Tables whose directory does not show their name, once the catalog is known to. */
  private final Set<Map.Entry<TableName, String>> seen = ConcurrentHashMap.newKeySet();

  private PointerStore(
      CatalogStore rows,
      Function<String, TableContext> contexts,
      String warehouse,
      Duration dropRetention) {
    this.rows = rows;
    this.contexts = contexts;
    this.warehouse = warehouse;
    this.dropRetention = dropRetention;
    this.owners = new RecordedOwners(rows, contexts.apply(warehouse).storage(), warehouse);
  }

  /** Takes over the rows, and closes them in the end. */
  public static PointerStore over(
      CatalogStore rows,
      Function<String, TableContext> contexts,
      String warehouse,
      Duration dropRetention) {
    return new PointerStore(
        FollowingStore.over(rows, contexts.apply(warehouse), warehouse),
        contexts,
        Locations.join(warehouse, ""),
        dropRetention);
  }

  @Override
  public String name() {
    return rows.name();
  }

  @Override
  public Namespaces namespaces() {
    return rows;
  }

  @Override
  public List<TableName> tables() {
    return rows.tables();
  }

  @Override
  public boolean exists(TableName table) {
    return rows.pointer(table).isPresent();
  }

  @Override
  public Optional<TableState> load(TableName table, @Nullable TableState known) {
    Optional<String> pointer = rows.pointer(table);
    while (pointer.isPresent()) {
      String file = pointer.get();
      if (known != null && file.equals(known.metadataLocation())) {
        return Optional.of(known);
      }
      TableState written = beingCommitted.get(file);
      if (written != null && written.context().name().equals(table.toString())) {
        return Optional.of(written);
      }
      try {
        return Optional.of(TableState.read(context(table), file));
      } catch (MissingFileException e) {
        // Other writers may have moved on and removed the file since we read the pointer.
        pointer = rows.pointer(table);
        if (pointer.equals(Optional.of(file))) {
          throw new MissingFileException(
              "The metadata file of table "
                  + table
                  + ", "
                  + file
                  + ", does not exist. If the table was moved, relocate it. Otherwise restore the file"
                  + " from a backup, or drop the table and register an earlier metadata file.",
              e);
        }
      }
    }
    return Optional.empty();
  }

  @Override
  public TableState stage(TableName table, @Nullable String location, NewTable first) {
    TableContext context = context(table);
    String uuid = UUID.randomUUID().toString();
    TableMetadata metadata =
        first.metadata(
            uuid,
            location == null
                ? defaultLocation(table, uuid)
                : context.storage().canonical(location));
    if (exists(table)) {
      throw TableStore.taken(table);
    }
    requireNoView(table);
    return new TableState(
        null,
        location == null ? metadata : Ownership.notingOtherFiles(context.storage(), metadata),
        context,
        null);
  }

  @Override
  public Map<TableName, TableState> commit(List<TableChange> changes) {
    return commit(changes, swaps()).orElse(Map.of());
  }

  @Override
  public Optional<Map<TableName, TableState>> commit(
      List<TableChange> changes, MigrationRecord migration) {
    return commit(changes, swaps().recording(migration));
  }

  private Optional<Map<TableName, TableState>> commit(List<TableChange> changes, Swaps swaps) {
    Map<TableName, TableState> states = new HashMap<>();
    List<NextMetadataFile> files = new ArrayList<>();
    List<Naming> namings = new ArrayList<>();
    for (TableChange change : changes) {
      TableState state = change.base();
      if (change.changesTable()) {
        NextMetadataFile file = new NextMetadataFile(change, state.context().storage());
        files.add(file);
        if (change.creates()) {
          owners.creating(state);
        }
        state = TableState.of(context(change.table()), file.location(), file.metadata());
      }
      states.put(change.table(), state);
      Naming naming = naming(change);
      Stream.ofNullable(naming).forEach(namings::add);
      swaps.add(
          new Swap(
              change.table(),
              change.base().metadataLocation(),
              requireNonNull(state.metadataLocation()),
              naming),
          change.newSnapshots());
    }
    files.forEach(
        file -> beingCommitted.put(file.location(), requireNonNull(states.get(file.table()))));
    try {
      if (!publish(files, swaps::make)) {
        changes.stream()
            .filter(TableChange::creates)
            .forEach(change -> requireNoView(change.table()));
        return Optional.empty();
      }
      namings.stream()
          .filter(naming -> naming.kind() == Naming.Kind.SEEN)
          .forEach(naming -> seen.add(Map.entry(naming.name(), naming.uuid())));
      files.forEach(file -> afterCommit(file, requireNonNull(states.get(file.table()))));
      return Optional.of(states);
    } finally {
      files.forEach(file -> beingCommitted.remove(file.location()));
    }
  }

  /** A table that another engine renamed or put elsewhere is known by its name from now on. */
  private @Nullable Naming naming(TableChange change) {
    TableName name = change.table();
    TableMetadata next = change.next();
    String uuid = next.uuid();
    if (uuid == null
        || !change.changesTable()
        || (!change.creates()
            && (isNamedAfter(name, next.location()) || seen.contains(Map.entry(name, uuid))))) {
      return null;
    }
    return new Naming(
        name, change.creates() ? Naming.Kind.CAME : Naming.Kind.SEEN, uuid, next.lastUpdatedMs());
  }

  @Override
  public void register(TableName table, String metadataFile) {
    if (exists(table)) {
      throw TableStore.taken(table);
    }
    requireNoView(table);
    TableState state = TableState.read(context(table), metadataFile);
    owners.registering(state);
    Naming naming =
        new Naming(
            table,
            Naming.Kind.CAME,
            Objects.requireNonNullElse(state.metadata().uuid(), ""),
            state.context().clock().millis());
    if (!swaps().add(new Swap(table, null, metadataFile, naming), List.of()).make()) {
      throw TableStore.taken(table);
    }
  }

  @Override
  public void rename(TableName from, TableName to) {
    rows.rename(from, to, uuid(from));
  }

  @Override
  public void drop(TableName table) {
    rows.drop(table, dropRetention, uuid(table));
  }

  @Override
  public Owners owners() {
    return owners;
  }

  @Override
  public Optional<Views> views() {
    return Optional.of(new PointerViews(this));
  }

  @Override
  public Optional<DroppedTables> droppedTables() {
    return Optional.of(rows);
  }

  @Override
  public Optional<PointerAccess> pointerAccess() {
    return Optional.of(this);
  }

  @Override
  public CatalogStore rows() {
    return rows;
  }

  @Override
  public String directory() {
    return warehouse;
  }

  /** The UUID keeps apart the files of tables that had one name at different times. */
  @Override
  public String defaultLocation(TableName name, String uuid) {
    return warehouse
        + directoryName(name.namespace())
        + "/"
        + directoryName(name.name())
        + "-"
        + uuid;
  }

  @Override
  public boolean isNamedAfter(TableName name, String directory) {
    String location = Locations.withoutTrailingSlashes(directory);
    String own = "/" + directoryName(name.namespace()) + "/" + directoryName(name.name()) + "-";
    return location.startsWith(own, location.length() - UUID_LENGTH - own.length())
        || Stream.of(name.namespace(), name.namespace() + ".db", name.namespace().replace('.', '/'))
            .anyMatch(parent -> location.endsWith("/" + parent + "/" + name.name()));
  }

  @Override
  public TableContext context(Entry entry) {
    return contexts.apply(entry.label());
  }

  /** All pointers come from one query, so that no transaction shows by half. */
  @Override
  public List<Entry> entries() {
    return Retry.until(
        retry -> {
          List<Dropped> dropped = rows.dropped();
          List<Entry> entries = new ArrayList<>();
          new TreeMap<>(rows.pointers())
              .forEach((name, file) -> entries.add(new Entry(name, file, null)));
          if (!dropped.equals(rows.dropped())) {
            return Optional.empty();
          }
          dropped.forEach(row -> entries.add(new Entry(row.table(), row.metadataLocation(), row)));
          return Optional.of(entries);
        });
  }

  @Override
  public PointerAccess asStored() {
    return rows instanceof FollowingStore following
        ? new PointerStore(following.stored(), contexts, warehouse, dropRetention)
        : this;
  }

  @Override
  public String follow(String pointer) {
    return rows instanceof FollowingStore following ? following.follow(pointer) : pointer;
  }

  @Override
  public void repoint(Entry entry, @Nullable String expected, String metadataFile) {
    if (!swap(entry, expected, metadataFile)) {
      throw changedMeanwhile(entry);
    }
  }

  @Override
  public void commitAt(Entry entry, @Nullable String expected, TableChange change) {
    NextMetadataFile file = new NextMetadataFile(change, context(entry).storage());
    if (!publish(List.of(file), () -> swap(entry, expected, file.location()))) {
      throw changedMeanwhile(entry);
    }
  }

  @Override
  public void close() {
    rows.close();
  }

  /** The files are kept from the moment that the swap may happen until it is known not to have. */
  private static boolean publish(List<NextMetadataFile> files, BooleanSupplier swap) {
    boolean mayHaveLanded = false;
    try {
      files.forEach(NextMetadataFile::write);
      mayHaveLanded = true;
      mayHaveLanded = swap.getAsBoolean();
      return mayHaveLanded;
    } catch (VarveException e) {
      mayHaveLanded = e instanceof CommitUnknownException;
      throw e;
    } finally {
      if (!mayHaveLanded) {
        files.forEach(NextMetadataFile::discard);
      }
    }
  }

  /** The commit has happened, so nothing here may fail it. */
  private void afterCommit(NextMetadataFile file, TableState state) {
    TableName table = file.table();
    try {
      Supplier<TableState> latest = () -> load(table, state).orElse(state);
      Claim claim =
          file.isDueForForkCheck() ? owners.claim(state, latest) : owners.lastClaim(state, latest);
      if (!claim.isOwned() && warnedOfForking.add(state.metadata().location())) {
        LoggerFactory.getLogger(PointerStore.class)
            .warn("{}", claim.forkWarning(table.toString()).orElseThrow());
        owners.forking(state, latest);
      }
      file.deleteEvicted(claim);
    } catch (VarveException e) {
      LoggerFactory.getLogger(PointerStore.class)
          .warn("Could not tell who owns table {}, so its old metadata files stay.", table, e);
    }
  }

  private boolean swap(Entry entry, @Nullable String expected, String next) {
    Dropped dropped = entry.dropped();
    return dropped == null
        ? swaps().add(new Swap(entry.name(), expected, next), List.of()).make()
        : rows.swapDropped(expected == null ? null : dropped.at(expected), dropped.at(next))
            == CatalogStore.Outcome.DONE;
  }

  private void requireNoView(TableName table) {
    if (rows.views().pointer(table).isPresent()) {
      throw Views.taken(table, "view");
    }
  }

  private String uuid(TableName table) {
    return rows.pointer(table)
        .map(file -> TableState.uuidIfReadable(context(table), file))
        .orElse("");
  }

  private Swaps swaps() {
    return new Swaps(rows, table -> load(table, null));
  }

  private TableContext context(TableName table) {
    return contexts.apply(table.toString());
  }

  private static CommitConflictException changedMeanwhile(Entry entry) {
    return new CommitConflictException(
        "Table "
            + entry.label()
            + " was changed while it was being relocated. Run the operation again.");
  }

  /**
   * Keeps only what every file system and engine takes literally, so that no name leads out of the
   * warehouse.
   */
  private static String directoryName(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_DIRECTORY_NAME))
        .replaceAll("^\\.|[^A-Za-z0-9_.-]", "_");
  }
}
