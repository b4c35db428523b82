package io.varve.internal.table;

import io.varve.Catalog;
import io.varve.CatalogTransaction;
import io.varve.OpenTransaction;
import io.varve.ParquetFiles;
import io.varve.ScanTask;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.error.MissingFileException;
import io.varve.error.NotFoundException;
import io.varve.history.At;
import io.varve.history.Commit;
import io.varve.history.DroppedTable;
import io.varve.history.Migration;
import io.varve.internal.commit.PointerAccess;
import io.varve.internal.commit.TableState;
import io.varve.internal.commit.TableStore;
import io.varve.internal.history.Moment;
import io.varve.internal.history.PastNames;
import io.varve.internal.metadata.Point;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.internal.retry.Retry;
import io.varve.maintenance.CatalogMaintenance;
import io.varve.schema.Converter;
import io.varve.schema.View;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A catalog as it was at one time. */
final class PastCatalog implements Catalog {
  private static final int TRIES = 10;

  private final StoredCatalog today;
  private final PointerAccess access;
  private final long timeMs;
  private volatile PastNames names;

  /** The snapshot and schema with which each table has been shown. */
  private final Map<TableName, Point> shown = new ConcurrentHashMap<>();

  PastCatalog(StoredCatalog today, Instant time) {
    this.today = today;
    this.access =
        today
            .store()
            .pointerAccess()
            .orElseThrow(
                () ->
                    TableStore.refusal(
                        today.name(),
                        "show itself as of " + time,
                        "it keeps no record of its tables' names. Read each table at that time instead"));
    this.timeMs = Moment.millis(time, today.services().clock());
    this.names = new PastNames(access, timeMs);
  }

  @Override
  public String name() {
    return today.name();
  }

  @Override
  public List<Converter<?>> converters() {
    return today.converters();
  }

  @Override
  public String warehouse() {
    return today.warehouse();
  }

  @Override
  public Table table(String name) {
    TableName parsed = TableName.parse(name);
    TableState state = ask(known -> known.load(parsed));
    TableMetadata then = then(state);
    shown.putIfAbsent(parsed, point(then));
    return StoredTable.past(
        new TableState(state.metadataLocation(), then, state.context(), state.movedTo()), time());
  }

  @Override
  public boolean tableExists(String name) {
    TableName parsed = TableName.parse(name);
    return ask(known -> known.existed(parsed));
  }

  @Override
  public List<String> tables() {
    return names(table -> true).map(TableName::toString).toList();
  }

  @Override
  public List<String> tables(String namespace) {
    requireNamespace(namespace);
    return names(table -> table.namespace().equals(namespace)).map(TableName::toString).toList();
  }

  /** Those that are still there, under today's names. */
  @Override
  public List<String> views() {
    return today.views().stream().filter(this::viewExists).toList();
  }

  @Override
  public List<String> views(String namespace) {
    return views().stream()
        .filter(view -> TableName.parse(view).namespace().equals(namespace))
        .toList();
  }

  @Override
  public boolean viewExists(String name) {
    return viewThen(name).isPresent();
  }

  @Override
  public View view(String name) {
    return viewThen(name).orElseThrow(() -> unrecorded("a view " + name));
  }

  @Override
  public void createView(String name, View view) {
    throw readOnly();
  }

  @Override
  public void replaceView(String name, View view) {
    throw readOnly();
  }

  @Override
  public void renameView(String name, String newName) {
    throw readOnly();
  }

  @Override
  public void dropView(String name) {
    throw readOnly();
  }

  private Optional<View> viewThen(String name) {
    return new CatalogViews(today).find(TableName.parse(name)).flatMap(view -> view.at(timeMs));
  }

  /** Those that had tables. */
  @Override
  public List<String> namespaces() {
    return names(table -> true).flatMap(PastCatalog::levels).distinct().sorted().toList();
  }

  @Override
  public List<String> namespaces(String parent) {
    requireNamespace(parent);
    return names(table -> isIn(table, parent))
        .flatMap(PastCatalog::levels)
        .filter(name -> name.lastIndexOf('.') == parent.length())
        .distinct()
        .sorted()
        .toList();
  }

  @Override
  public Map<String, String> namespaceProperties(String namespace) {
    throw unrecorded("the properties of its namespaces");
  }

  @Override
  public List<DroppedTable> droppedTables() {
    throw unrecorded("which tables could be undropped");
  }

  @Override
  public List<Migration> migrations() {
    return today.migrations().stream()
        .filter(migration -> !migration.committedAt().isAfter(time()))
        .toList();
  }

  @Override
  public Catalog at(Instant time) {
    return today.at(time);
  }

  @Override
  public ParquetFiles parquetFiles() {
    return today.parquetFiles();
  }

  @Override
  public Stream<Batch> read(ScanTask task) {
    return today.read(task);
  }

  @Override
  public Table createTable(String name, TableDefinition definition) {
    throw readOnly();
  }

  @Override
  public Table registerTable(String name, String location) {
    throw readOnly();
  }

  @Override
  public void renameTable(String name, String newName) {
    throw readOnly();
  }

  @Override
  public void dropTable(String name) {
    throw readOnly();
  }

  @Override
  public Table undropTable(String name, String newName) {
    throw readOnly();
  }

  @Override
  public Table cloneTable(String source, String name, At at) {
    throw readOnly();
  }

  @Override
  public CatalogMaintenance maintenance() {
    throw readOnly();
  }

  @Override
  public void createNamespace(String namespace, Map<String, String> properties) {
    throw readOnly();
  }

  @Override
  public void dropNamespace(String namespace) {
    throw readOnly();
  }

  @Override
  public List<Commit> transaction(Consumer<CatalogTransaction> body) {
    throw readOnly();
  }

  @Override
  public OpenTransaction begin() {
    throw readOnly();
  }

  @Override
  public boolean migrate(String name, Consumer<CatalogTransaction> body) {
    throw readOnly();
  }

  /** Today's catalog stays open. */
  @Override
  public void close() {}

  /** Looks at the catalog again if a metadata file that it pointed to has since been deleted. */
  private <T> T ask(Function<PastNames, T> question) {
    return Retry.repeating(
        TRIES,
        () -> {
          try {
            return question.apply(names);
          } catch (MissingFileException e) {
            names = lookAgain();
            throw e;
          }
        },
        MissingFileException.class::isInstance);
  }

  /** A commit that was under way at first may have landed since, with a time before this one. */
  private PastNames lookAgain() {
    PastNames latest = new PastNames(access, timeMs);
    shown.forEach(
        (name, point) -> {
          if (!point.equals(point(then(latest.load(name))))) {
            throw new NotFoundException(
                "Table "
                    + name
                    + " as of "
                    + time()
                    + " has changed since it was read, by an erasure or a commit that was under way then. Take the view again.");
          }
        });
    return latest;
  }

  private TableMetadata then(TableState state) {
    return new Moment(state.context(), state.metadata(), timeMs).metadata();
  }

  private static Point point(TableMetadata then) {
    return new Point(then.currentSnapshot(), then.schema());
  }

  private Stream<TableName> names(Predicate<TableName> wanted) {
    return ask(known -> known.names(wanted)).stream();
  }

  private void requireNamespace(String namespace) {
    if (names(table -> isIn(table, namespace)).findAny().isEmpty()) {
      throw new NotFoundException(
          "Catalog "
              + name()
              + " had no table in namespace '"
              + namespace
              + "' at "
              + time()
              + ".");
    }
  }

  private static boolean isIn(TableName table, String namespace) {
    return levels(table).anyMatch(namespace::equals);
  }

  private static Stream<String> levels(TableName table) {
    return Stream.iterate(
        table.namespace(),
        level -> !level.isEmpty(),
        level -> level.substring(0, Math.max(0, level.lastIndexOf('.'))));
  }

  private Instant time() {
    return Instant.ofEpochMilli(timeMs);
  }

  private NotFoundException unrecorded(String what) {
    return new NotFoundException(
        "Catalog " + name() + " keeps no record of " + what + " at " + time() + ".");
  }

  private InvalidInputException readOnly() {
    return new InvalidInputException(
        "Catalog "
            + name()
            + " as of "
            + time()
            + " is read-only. Make changes in today's catalog.");
  }
}
