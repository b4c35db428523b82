package io.varve.internal.store;

import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.TableName;
import io.varve.internal.spi.CatalogStore;
import io.varve.internal.spi.MigrationRecord;
import io.varve.internal.spi.Naming;
import io.varve.internal.spi.OwnerRecord;
import io.varve.internal.spi.ViewPointers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A catalog whose pointers follow it when its directory is moved or copied. The tables are then
 * seen to have moved, which makes them read-only, and nothing reaches the original's files. The
 * rows stay as they are until the tables are relocated.
 */
final class FollowingStore implements CatalogStore {
  private final CatalogStore store;
  private final LocalCopies copies;

  private FollowingStore(CatalogStore store, LocalCopies copies) {
    this.store = store;
    this.copies = copies;
  }

  /** A catalog on a server is returned as it is, since copying files does not copy it. */
  static CatalogStore over(CatalogStore store, TableContext context, String warehouse) {
    return store
        .databaseFile()
        .<CatalogStore>map(
            file -> new FollowingStore(store, new LocalCopies(context, warehouse, file)))
        .orElse(store);
  }

  /** The catalog with its pointers as they are stored. */
  CatalogStore stored() {
    return store;
  }

  String follow(String pointer) {
    return copies.follow(pointer);
  }

  @Override
  public Optional<String> pointer(TableName table) {
    return store.pointer(table).map(this::follow);
  }

  @Override
  public Outcome swap(List<Swap> swaps) {
    return store.swap(swaps.stream().map(this::asStored).toList());
  }

  @Override
  public Outcome swap(List<Swap> swaps, MigrationRecord migration) {
    return store.swap(swaps.stream().map(this::asStored).toList(), migration);
  }

  @Override
  public List<MigrationRecord> migrations() {
    return store.migrations();
  }

  @Override
  public Map<TableName, String> pointers() {
    Map<TableName, String> pointers = new HashMap<>(store.pointers());
    pointers.replaceAll((name, pointer) -> follow(pointer));
    return pointers;
  }

  @Override
  public ViewPointers views() {
    return store.views();
  }

  @Override
  public List<Naming> namings() {
    return store.namings();
  }

  @Override
  public void noteGone(TableName name) {
    store.noteGone(name);
  }

  @Override
  public void adopt(List<Naming> namings) {
    store.adopt(namings);
  }

  @Override
  public List<String> allPointers() {
    return store.allPointers().stream().map(this::follow).toList();
  }

  @Override
  public Dropped drop(TableName table, Duration retention, String uuid) {
    return followed(store.drop(table, retention, uuid));
  }

  @Override
  public List<Dropped> dropped() {
    return store.dropped().stream().map(this::followed).toList();
  }

  @Override
  public void undrop(Dropped table, TableName name, String uuid) {
    store.undrop(asStored(table), name, uuid);
  }

  @Override
  public boolean forget(Dropped table) {
    return store.forget(asStored(table));
  }

  @Override
  public Outcome swapDropped(@Nullable Dropped base, Dropped next) {
    if (base == null) {
      return store.swapDropped(null, next);
    }
    Dropped stored = asStored(base);
    boolean stays = next.metadataLocation().equals(base.metadataLocation());
    return store.swapDropped(stored, stays ? next.at(stored.metadataLocation()) : next);
  }

  @Override
  public String name() {
    return store.name();
  }

  @Override
  public Optional<String> databaseFile() {
    return store.databaseFile();
  }

  @Override
  public List<TableName> tables() {
    return store.tables();
  }

  @Override
  public void rename(TableName from, TableName to, String uuid) {
    store.rename(from, to, uuid);
  }

  @Override
  public List<String> namespaces() {
    return store.namespaces();
  }

  @Override
  public void createNamespace(String namespace, Map<String, String> properties) {
    store.createNamespace(namespace, properties);
  }

  @Override
  public Map<String, String> namespaceProperties(String namespace) {
    return store.namespaceProperties(namespace);
  }

  @Override
  public void dropNamespace(String namespace) {
    store.dropNamespace(namespace);
  }

  @Override
  public List<OwnerRecord> owners(String directory) {
    return store.owners(directory);
  }

  @Override
  public void save(OwnerRecord owner) {
    store.save(owner);
  }

  @Override
  public void close() {
    store.close();
  }

  private Swap asStored(Swap swap) {
    String base = swap.base();
    if (base == null || !copies.isCopy(base)) {
      return swap;
    }
    String stored =
        store.pointer(swap.table()).filter(pointer -> follow(pointer).equals(base)).orElse(base);
    return new Swap(
        swap.table(), stored, swap.next().equals(base) ? stored : swap.next(), swap.naming());
  }

  private Dropped asStored(Dropped table) {
    return !copies.isCopy(table.metadataLocation())
        ? table
        : store.dropped().stream()
            .filter(row -> row.id().equals(table.id()) && followed(row).equals(table))
            .findFirst()
            .orElse(table);
  }

  private Dropped followed(Dropped row) {
    return row.at(follow(row.metadataLocation()));
  }
}
