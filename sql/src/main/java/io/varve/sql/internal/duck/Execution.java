package io.varve.sql.internal.duck;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.varve.ScanPlan;
import io.varve.arrow.internal.ArrowBatches;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.error.StorageException;
import io.varve.error.TimedOutException;
import io.varve.internal.text.Identifiers;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.duck.DuckErrors.Prefix;
import io.varve.sql.internal.syntax.TypeParser;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One statement's connection to DuckDB, and the views that it reads. */
public final class Execution implements AutoCloseable {
  private static final String EXPLAIN = "EXPLAIN (FORMAT json) ";
  private static final String SELECT_ALL = "SELECT * FROM (";
  private static final String DELETED = " deleted";

  private final Databases databases;
  private final Route route;
  private final BufferAllocator allocator;
  private final Consumer<Execution> onClose;
  private final Map<String, Feed> feeds = new LinkedHashMap<>();
  private final Set<String> views = new HashSet<>();
  private final Map<String, FileView> files = new LinkedHashMap<>();
  private final List<ScanPlan> plans = new ArrayList<>();
  private final Infinities infinities = new Infinities();
  private final TypedVariants typedVariants = new TypedVariants();
  private volatile @Nullable PreparedStatement statement;
  private volatile boolean cancelled;
  private volatile @Nullable Duration exceeded;
  private @Nullable Future<?> alarm;
  private @Nullable ArrowReader result;
  private DuckDBConnection connection;
  private boolean readsVariants;
  private boolean toldTime;
  private boolean moved;

  Execution(
      Databases databases, Route route, BufferAllocator allocator, Consumer<Execution> onClose)
      throws SQLException {
    this.databases = databases;
    this.route = route;
    this.connection = databases.connect();
    this.allocator = allocator;
    this.onClose = onClose;
  }

  /** Makes a view that can be scanned once. */
  public void supply(String view, Schema schema, Supplier<Stream<Batch>> batches) {
    DuckTypes.requireSupported(schema);
    readsVariants |= DuckTypes.hasVariant(schema.fields());
    Feed feed = new Feed(schema, batches, allocator, this::checkCancelled, this::noteSupplied);
    feeds.put(view, feed);
    connection.registerArrowStream(view, feed.exported());
    views.add(view);
  }

  /**
   * The same, for a join of about this many rows. DuckDB takes any stream for one row, and would
   * hash the largest table. So it gets a branch of that size, which it cannot foresee to be empty.
   */
  public void supply(String view, Schema schema, Supplier<Stream<Batch>> batches, long rows) {
    String stream = view + " rows";
    supply(stream, schema, batches);
    define(
        view,
        "SELECT * FROM %s UNION ALL (SELECT %s FROM range(%s) LIMIT (SELECT 0))"
            .formatted(
                Identifiers.quote(stream),
                String.join(", ", Collections.nCopies(schema.fields().size(), "NULL")),
                rows));
  }

  /** Makes a view of files, after {@link #moveToFiles}. The plan is closed with the connection. */
  public void supply(String view, FileView its, ScanPlan plan) {
    plans.add(plan);
    if (its.hasDeletedRows()) {
      supply(view + DELETED, FileView.DELETED, its::deletedRows);
      materialize(view + DELETED);
    }
    files.put(view, its);
    views.add(view);
  }

  /** Makes a view of a query of Varve's own. */
  public void define(String view, String query) {
    try {
      prepare("CREATE TEMP VIEW " + Identifiers.quote(view) + " AS " + query, List.of()).execute();
      views.add(view);
    } catch (SQLException e) {
      throw failure(e, null, Prefix.of(""));
    }
  }

  public boolean has(String view) {
    return views.contains(view);
  }

  public Route route() {
    return route;
  }

  /**
   * Starts over, without views, in the DuckDB that can open the files under these directories. No
   * text of the user's may run there unless it is known to name no file. It stays where it is if
   * another open result keeps that DuckDB from reaching them.
   */
  public void moveToFiles(Set<Path> directories) {
    try {
      DuckDBConnection reader = databases.connectReaching(directories);
      if (reader != null) {
        moveTo(reader);
        moved = true;
      }
    } catch (SQLException e) {
      throw failure(e, null, Prefix.of(""));
    }
  }

  public boolean reaches(Set<Path> directories) {
    return databases.reaches(directories);
  }

  public boolean hasMoved() {
    return moved;
  }

  /** Starts over, without views, in the DuckDB in which it began. */
  public void moveBack() {
    try {
      moveTo(databases.connect());
      moved = false;
    } catch (SQLException e) {
      throw failure(e, null, Prefix.of(""));
    }
  }

  private void moveTo(DuckDBConnection next) {
    try {
      disconnect();
    } finally {
      connection = next;
    }
  }

  /** Whether {@link #now} has been asked. */
  public boolean hasToldTime() {
    return toldTime;
  }

  private void noteSupplied(VectorBatch batch) {
    infinities.noteSupplied(batch);
    typedVariants.noteSupplied(batch);
  }

  /** Turns each view into a table, which can be scanned any number of times and spills. */
  public void materialize() {
    List.copyOf(feeds.keySet()).forEach(this::materialize);
  }

  private void materialize(String view) {
    requireNonNull(feeds.get(view)).open();
    String name = Identifiers.quote(view);
    String copy = Identifiers.quote(view + " copy");
    for (String sql :
        List.of(
            "CREATE TEMP TABLE " + copy + " AS FROM " + name,
            "CREATE OR REPLACE TEMP VIEW " + name + " AS FROM " + copy)) {
      try {
        prepare(sql, List.of()).execute();
      } catch (SQLException e) {
        throw failure(e, null, Prefix.of(""));
      }
    }
    requireNonNull(feeds.remove(view)).close();
  }

  /** DuckDB's own parse of a query; a missing node if it has none to give. */
  public JsonNode syntaxTree(SqlText query) {
    String sql = "SELECT json_serialize_sql($1::VARCHAR, skip_null := true, skip_empty := true)";
    try (ResultSet rows = prepare(sql, List.of(query.toString())).executeQuery()) {
      return rows.next()
          ? DuckErrors.json(rows.getString(1)).path("statements").path(0)
          : MissingNode.getInstance();
    } catch (SQLException e) {
      throw failure(e, null, Prefix.of(""));
    }
  }

  /** The value that {@code now()} has in every query on this connection. */
  public Instant now() {
    toldTime = true;
    try (ResultSet rows = prepare("SELECT epoch_us(now())", List.of()).executeQuery()) {
      rows.next();
      return Instant.EPOCH.plus(rows.getLong(1), ChronoUnit.MICROS);
    } catch (SQLException e) {
      throw failure(e, null, Prefix.of(""));
    }
  }

  /** Checks a query, and gives its columns, with distinct names, without reading a row. */
  public List<Field> describe(SqlText query) {
    String with = with((view, its) -> its.outline());
    return ask(Prefix.of("DESCRIBE " + with + SELECT_ALL), query).stream()
        .map(row -> Field.optional(row.getKey(), TypeParser.result(row.getValue(), readsVariants)))
        .toList();
  }

  /** The operators at the root of DuckDB's plan for a query. */
  public JsonNode plan(SqlText query) {
    return DuckErrors.json(
        ask(Prefix.of(EXPLAIN + withFiles() + SELECT_ALL), query).get(0).getValue());
  }

  /** Turns into tables the views that DuckDB's plan for a query would scan more than once. */
  public void materializeRescanned(SqlText query) {
    while (!feeds.isEmpty()) {
      List<String> again = rescanned(query);
      if (again.isEmpty()) {
        return;
      }
      // A table in place of a view may change the plan for the others.
      again.forEach(this::materialize);
    }
  }

  /**
   * A plan does not say which view each scan reads. But DuckDB binds a view anew for each scan that
   * it plans, even one that its optimizer makes by copying another.
   */
  private List<String> rescanned(SqlText query) {
    Prefix prefix = Prefix.of(EXPLAIN + withFiles() + SELECT_ALL);
    Set<String> rebound = new LinkedHashSet<>();
    JsonNode plan;
    try {
      feeds.values().forEach(Feed::takeBindings);
      PreparedStatement explain = prepare(prefix.text() + query + ")", query.parameters());
      rebound.addAll(takeRebound());
      // With parameters, the query is planned again here.
      try (ResultSet rows = explain.executeQuery()) {
        rows.next();
        plan = DuckErrors.json(rows.getString(2));
      }
      rebound.addAll(takeRebound());
    } catch (SQLException e) {
      throw failure(e, query, prefix);
    }
    List<String> operators = plan.findValuesAsText("name").stream().map(String::strip).toList();
    if (plan.isMissingNode() || operators.stream().anyMatch(name -> name.startsWith("REC_"))) {
      return List.copyOf(feeds.keySet());
    }
    long scans = operators.stream().filter(name -> name.startsWith("ARROW_SCAN")).count();
    if (scans > feeds.size() && rebound.isEmpty()) {
      // Some view is scanned twice, though this DuckDB copied the scan without binding it.
      return List.copyOf(feeds.keySet());
    }
    return scans > 1 ? List.copyOf(rebound) : List.of();
  }

  private List<String> takeRebound() {
    return feeds.entrySet().stream()
        .filter(feed -> feed.getValue().takeBindings() > 1)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Runs a query, casting its columns by position. It ends the result of the one before. */
  public BatchSource run(SqlText query, List<Field> columns) {
    typedVariants.noteBound(query);
    feeds.values().forEach(Feed::open);
    Prefix prefix = casts(withFiles() + "SELECT ", columns, " FROM (");
    try {
      DuckDBResultSet rows =
          (DuckDBResultSet) prepare(prefix.text() + query + ")", query.parameters()).executeQuery();
      ArrowReader reader = (ArrowReader) rows.arrowExportStream(allocator, VectorBatch.TARGET_ROWS);
      result = reader;
      BatchSource batches = ArrowBatches.of(reader, Schema.of(columns));
      return () -> next(batches, reader, query, prefix);
    } catch (SQLException e) {
      throw failure(e, query, prefix);
    }
  }

  /** Keeps the rows of a query in a temporary table, for later queries on this connection. */
  public void store(String table, SqlText query) {
    typedVariants.noteBound(query);
    feeds.values().forEach(Feed::open);
    Prefix prefix =
        Prefix.of("CREATE OR REPLACE TEMP TABLE " + Identifiers.quote(table) + " AS " + SELECT_ALL);
    try {
      prepare(prefix.text() + query + ")", query.parameters()).execute();
    } catch (SQLException e) {
      throw failure(e, query, prefix);
    }
  }

  /** Ends a query and the views that it read, so that another can be supplied. */
  public void endQuery() {
    endResult();
    feeds.values().forEach(Feed::close);
    feeds.clear();
  }

  /** Computes all that {@link #run} would, only to throw its error. */
  public void evaluate(SqlText query, List<Field> columns) {
    feeds.values().forEach(Feed::open);
    ask(casts("SELECT '', max(hash(", columns, "))::VARCHAR FROM ("), query);
  }

  private String withFiles() {
    return with((view, its) -> its.sql(view + DELETED));
  }

  /** Files are named in front of the query, since creating a view of them would open one. */
  private String with(BiFunction<String, FileView, String> query) {
    StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
    files.forEach(
        (view, its) ->
            with.add(
                Identifiers.quote(view) + " AS NOT MATERIALIZED (" + query.apply(view, its) + ")"));
    return with.toString();
  }

  private static Prefix casts(String before, List<Field> columns, String after) {
    StringBuilder text = new StringBuilder(before);
    Map<Integer, String> casts = new HashMap<>();
    for (Field column : columns) {
      text.append(casts.isEmpty() ? "" : ", ");
      casts.put(text.length(), column.name());
      text.append("CAST(#" + casts.size() + " AS " + DuckTypes.name(column.type()) + ")");
    }
    return new Prefix(text + after, casts);
  }

  @SuppressWarnings("ReferenceEquality") // The very reader must still be the open one.
  private @Nullable VectorBatch next(
      BatchSource batches, ArrowReader reader, SqlText query, Prefix prefix) {
    checkCancelled();
    if (reader != result) {
      throw new IllegalStateException("The result has been closed.");
    }
    VectorBatch batch;
    try {
      batch = batches.next();
    } catch (StorageException e) {
      throw failure(e, query, prefix);
    }
    if (batch != null && query.isForTable()) {
      typedVariants.requireNoneLost(batch, query);
    }
    Optional<Field> infinite = batch == null ? Optional.empty() : infinities.find(batch);
    if (infinite.isPresent()) {
      throw new InvalidInputException(
          query.cannotHold(infinite.get().name())
              + "Iceberg has no infinite dates or timestamps. Use NULL or a far date, such as"
              + " 9999-12-31.");
    }
    return batch;
  }

  void stopAfter(Duration timeout) {
    alarm =
        Alarms.after(
            timeout,
            () -> {
              exceeded = timeout;
              cancel();
            });
  }

  void cancel() {
    cancelled = true;
    PreparedStatement current = statement;
    try {
      if (current != null) {
        current.cancel();
      }
    } catch (SQLException e) {
      LoggerFactory.getLogger(Execution.class)
          .debug("The statement ended before its cancellation", e);
    }
  }

  @Override
  public void close() {
    if (alarm != null) {
      alarm.cancel(false);
    }
    try {
      disconnect();
    } finally {
      onClose.accept(this);
    }
  }

  private void disconnect() {
    DuckDBConnection ending = connection;
    try (ending) {
      endResult();
    } catch (SQLException e) {
      throw new StorageException("DuckDB could not end the query: " + e.getMessage(), e);
    } finally {
      feeds.values().forEach(Feed::close);
      feeds.clear();
      views.clear();
      files.clear();
      plans.forEach(ScanPlan::close);
      plans.clear();
    }
  }

  /** The first two columns of a small result. */
  private List<Map.Entry<String, String>> ask(Prefix prefix, SqlText query) {
    try (ResultSet rows = prepare(prefix.text() + query + ")", query.parameters()).executeQuery()) {
      List<Map.Entry<String, String>> pairs = new ArrayList<>();
      while (rows.next()) {
        pairs.add(Map.entry(rows.getString(1), String.valueOf(rows.getString(2))));
      }
      return pairs;
    } catch (SQLException e) {
      throw failure(e, query, prefix);
    }
  }

  private PreparedStatement prepare(String sql, List<? extends @Nullable Object> parameters)
      throws SQLException {
    endResult();
    checkCancelled();
    PreparedStatement prepared = connection.prepareStatement(sql);
    statement = prepared;
    for (int i = 0; i < parameters.size(); i++) {
      prepared.setObject(i + 1, parameters.get(i));
    }
    return prepared;
  }

  private void endResult() {
    ArrowReader reader = result;
    PreparedStatement prepared = statement;
    result = null;
    statement = null;
    try (prepared;
        reader) {
      // Both close here, the reader first.
    } catch (IOException | SQLException e) {
      throw new StorageException("DuckDB could not end the query: " + e.getMessage(), e);
    }
  }

  /** Throws if the statement has been cancelled or is past its time. For any thread. */
  public void checkCancelled() {
    Duration timeout = exceeded;
    if (timeout != null) {
      throw new TimedOutException(
          "The query ran past its timeout of "
              + timeout.toMillis()
              + " ms. Read less, or allow more time.");
    }
    if (cancelled) {
      throw new CancellationException("The statement was cancelled.");
    }
  }

  private RuntimeException failure(Exception cause, @Nullable SqlText query, Prefix prefix) {
    checkCancelled();
    feeds.values().forEach(Feed::rethrowFailure);
    return DuckErrors.translate(cause, query, prefix);
  }
}
