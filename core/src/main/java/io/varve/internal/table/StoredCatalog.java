package io.varve.internal.table;

import static java.util.Objects.requireNonNull;

import io.varve.Catalog;
import io.varve.CatalogTransaction;
import io.varve.OpenTransaction;
import io.varve.ParquetFiles;
import io.varve.ScanTask;
import io.varve.TableDefinition;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.history.DroppedTable;
import io.varve.history.Migration;
import io.varve.internal.change.TableSettings;
import io.varve.internal.cleanup.KnownTables;
import io.varve.internal.commit.CommitLoop;
import io.varve.internal.commit.Draft;
import io.varve.internal.commit.TablePointer;
import io.varve.internal.commit.TableState;
import io.varve.internal.commit.TableStore;
import io.varve.internal.commit.Views;
import io.varve.internal.commit.WriteOptions;
import io.varve.internal.evolve.NewTables;
import io.varve.internal.history.Clone;
import io.varve.internal.history.Undrop;
import io.varve.internal.metadata.TableName;
import io.varve.internal.spi.CatalogStore;
import io.varve.internal.spi.Storage;
import io.varve.internal.store.PointerStore;
import io.varve.internal.upkeep.Run;
import io.varve.maintenance.CatalogMaintenance;
import io.varve.schema.Converter;
import io.varve.schema.View;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that a catalog store points to. */
public final class StoredCatalog implements Catalog {
  /** How many tables' latest metadata is remembered, beside what the app's handles hold. */
  private static final int REMEMBERED_TABLES = 64;

  private final TableStore store;
  private final KnownTables knownTables;
  private final CatalogViews views = new CatalogViews(this);
  private final Services services;
  private final String warehouse;

  private final boolean readOnly;
  private final Map<TableName, TablePointer> pointers = new LinkedHashMap<>(16, 0.75f, true);

  /** Takes over the store and the storage, and closes them in the end. */
  public StoredCatalog(TableStore store, Services services, String warehouse, boolean readOnly) {
    this.store = store;
    this.knownTables = new KnownTables(store);
    this.services = services;
    this.warehouse = warehouse;
    this.readOnly = readOnly;
  }

  /** The catalog in a database of pointers. */
  public StoredCatalog(
      CatalogStore rows,
      Services services,
      String warehouse,
      Duration dropRetention,
      boolean readOnly) {
    this(
        PointerStore.over(rows, services::context, warehouse, dropRetention),
        services,
        warehouse,
        readOnly);
  }

  public TableStore store() {
    return store;
  }

  public Services services() {
    return services;
  }

  @Override
  public List<Converter<?>> converters() {
    return services.converters().all();
  }

  @Override
  public String warehouse() {
    return warehouse;
  }

  @Override
  public OpenTransaction begin() {
    return new StoredTransaction(this);
  }

  @Override
  public String name() {
    return store.name();
  }

  @Override
  public StoredTable createTable(String name, TableDefinition definition) {
    transaction(transaction -> transaction.createTable(name, definition));
    return table(name);
  }

  @Override
  public StoredTable table(String name) {
    return StoredTable.load(this, pointer(TableName.parse(name)));
  }

  @Override
  public Stream<Batch> read(ScanTask task) {
    Storage storage =
        task instanceof PortableTask portable && store.pointerAccess().isEmpty()
            ? table(portable.table()).state().context().storage()
            : services.storage();
    return SnapshotScan.readTask(task, storage, services.format());
  }

  @Override
  public boolean tableExists(String name) {
    return store.exists(TableName.parse(name));
  }

  @Override
  public List<String> tables() {
    return store.tables().stream().map(TableName::toString).toList();
  }

  @Override
  public List<String> tables(String namespace) {
    requireNamespace(namespace);
    return store.tables(namespace).stream().map(TableName::toString).toList();
  }

  @Override
  public StoredTable registerTable(String name, String location) {
    requireWritable();
    TableState found = StoredTable.open(services, location).state();
    if (found.movedTo() != null) {
      store.requirePointerAccess("register the moved table at " + found.movedTo());
    }
    store.register(TableName.parse(name), requireNonNull(found.metadataLocation()));
    StoredTable table = table(name);
    if (store.pointerAccess().isEmpty()) {
      table.write(draft -> draft.stage((latest, context) -> store.owners().markShared(latest)));
    }
    return table;
  }

  @Override
  public void renameTable(String name, String newName) {
    requireWritable();
    store.rename(TableName.parse(name), TableName.parse(newName));
  }

  @Override
  public void dropTable(String name) {
    requireWritable();
    store.drop(TableName.parse(name));
  }

  @Override
  public List<DroppedTable> droppedTables() {
    return store
        .droppedTables()
        .map(dropped -> Undrop.list(dropped, services.clock().instant()))
        .orElse(List.of());
  }

  @Override
  public StoredTable undropTable(String name, String newName) {
    requireWritable();
    Undrop.table(store, services.context(name), TableName.parse(name), TableName.parse(newName));
    return table(newName);
  }

  @Override
  public StoredTable cloneTable(String source, String name, At at) {
    TableName parsed = TableName.parse(name);
    TableState state = table(source).state();
    Clone clone = new Clone(state.context(), state.metadata(), at);
    try (Draft draft = draftOfNewTable(parsed, null, clone::metadata)) {
      clone.fill(draft);
      CommitLoop.commit(List.of(draft));
    }
    return table(name);
  }

  @Override
  public List<String> views() {
    return views.names(Views::names);
  }

  @Override
  public List<String> views(String namespace) {
    requireNamespace(namespace);
    return views.names(stored -> stored.names(namespace));
  }

  @Override
  public boolean viewExists(String name) {
    return views.exists(TableName.parse(name));
  }

  @Override
  public View view(String name) {
    return views.load(TableName.parse(name));
  }

  @Override
  public void createView(String name, View view) {
    views.create(TableName.parse(name), view);
  }

  @Override
  public void replaceView(String name, View view) {
    views.replace(TableName.parse(name), view);
  }

  @Override
  public void renameView(String name, String newName) {
    views.rename(TableName.parse(name), TableName.parse(newName));
  }

  @Override
  public void dropView(String name) {
    views.drop(TableName.parse(name));
  }

  @Override
  public CatalogMaintenance maintenance() {
    return new WarehouseMaintenance(this, Run.DEFAULT);
  }

  @Override
  public ParquetFiles parquetFiles() {
    return new StoredParquetFiles(services);
  }

  @Override
  public void createNamespace(String namespace, Map<String, String> properties) {
    requireWritable();
    store.namespaces().createNamespace(TableName.checkNamespace(namespace), properties);
  }

  @Override
  public List<String> namespaces() {
    return store.namespaces().namespaces();
  }

  @Override
  public List<String> namespaces(String parent) {
    requireNamespace(parent);
    return store.namespaces().children(parent);
  }

  @Override
  public Map<String, String> namespaceProperties(String namespace) {
    return store.namespaces().namespaceProperties(namespace);
  }

  @Override
  public void dropNamespace(String namespace) {
    requireWritable();
    store.namespaces().dropNamespace(namespace);
  }

  @Override
  public List<Commit> transaction(Consumer<CatalogTransaction> body) {
    try (OpenTransaction transaction = begin()) {
      body.accept(transaction);
      return transaction.commit();
    }
  }

  @Override
  public boolean migrate(String name, Consumer<CatalogTransaction> body) {
    return new Migrations(this, name).run(body);
  }

  @Override
  public List<Migration> migrations() {
    return Migrations.list(store);
  }

  @Override
  public Catalog at(Instant time) {
    return new PastCatalog(this, time);
  }

  @Override
  public void close() {
    try {
      store.close();
    } finally {
      services.storage().close();
    }
  }

  KnownTables knownTables() {
    return knownTables;
  }

  void requireWritable() {
    if (readOnly) {
      throw new InvalidInputException(
          "Catalog " + name() + " was opened read-only. Open it for writing to change it.");
    }
  }

  TablePointer pointer(TableName name) {
    synchronized (pointers) {
      TablePointer pointer =
          pointers.computeIfAbsent(name, absent -> new TablePointer(store, name));
      if (pointers.size() > REMEMBERED_TABLES) {
        pointers.remove(pointers.keySet().iterator().next());
      }
      return pointer;
    }
  }

  Draft draftOfNewTable(TableName name, TableDefinition definition) {
    int version =
        TableSettings.formatVersion(
            definition.properties().getOrDefault(TableSettings.FORMAT_VERSION, "2"));
    return draftOfNewTable(
        name,
        definition.location().orElse(null),
        (uuid, location) ->
            TableSettings.checked(
                name.toString(),
                NewTables.metadata(
                    name.toString(),
                    uuid,
                    location,
                    version,
                    definition.schema(),
                    definition.partitionFields(),
                    definition.sortFields(),
                    TableSettings.forNewTable(definition.properties()))));
  }

  private Draft draftOfNewTable(
      TableName name, @Nullable String location, TableStore.NewTable first) {
    requireWritable();
    TableStore.NewTable dated =
        (uuid, place) -> first.metadata(uuid, place).committingNow(services.clock());
    return new Draft(pointer(name), store.stage(name, location, dated), WriteOptions.DEFAULT);
  }

  private void requireNamespace(String namespace) {
    if (!store.namespaces().hasNamespace(namespace)) {
      throw new NotFoundException(
          "Catalog "
              + name()
              + " has no namespace '"
              + namespace
              + "'. List the namespaces to see.");
    }
  }
}
