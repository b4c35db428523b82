package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.varve.Scan;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.error.StorageException;
import io.varve.error.TimedOutException;
import io.varve.error.VarveException;
import io.varve.internal.text.Identifiers;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.BooleanColumn;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.sql.internal.duck.DuckErrors;
import io.varve.sql.internal.duck.DuckTypes;
import io.varve.sql.internal.duck.Engine;
import io.varve.sql.internal.duck.Execution;
import io.varve.sql.internal.duck.Route;
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.syntax.TableRef;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a query in DuckDB over Varve's scans. */
public final class Query {
  private static final Set<String> PIVOTS = Set.of("pivot", "pivot_wider");
  private static final Schema NO_COLUMNS = Schema.of(Field.optional("varve#row", Type.BOOLEAN));

  private final Execution execution;
  private final SqlText text;
  private final Map<String, Scan> scans = new LinkedHashMap<>();

  Query(Execution execution, SqlText text, Function<TableRef, Scan> tables) {
    this.execution = execution;
    this.text = text;
    text.tables().forEach((view, table) -> scans.put(view, tables.apply(table)));
  }

  /**
   * Starts a query.
   *
   * @param columns given the query's own columns, says which to cast them to
   */
  public static Rows open(
      Engine engine,
      SqlText text,
      Function<TableRef, Scan> tables,
      UnaryOperator<List<Field>> columns) {
    Execution execution = engine.begin();
    try {
      Query query = new Query(execution, text, tables);
      List<Field> wanted = columns.apply(query.prepareByAnyRoute());
      return new Rows(Schema.of(wanted), query.new Result(wanted), execution::close);
    } catch (RuntimeException e) {
      execution.close();
      throw e;
    }
  }

  /** The columns that a query would give. */
  public static List<Field> columns(Engine engine, SqlText text, Function<TableRef, Scan> tables) {
    try (Execution execution = engine.begin()) {
      Query query = new Query(execution, text, tables);
      if (pivots(text)) {
        return query.prepare();
      }
      query.supply(query.analyse(), view -> true);
      return query.describe().stream().map(query::withZone).toList();
    }
  }

  List<Field> prepareByAnyRoute() {
    return orByScans(this::prepareToRun, given -> given);
  }

  /** Like {@link #prepare()}, but also takes the short cuts that it needs reading to find. */
  private List<Field> prepareToRun() {
    if (scans.isEmpty() || execution.route() == Route.SCAN) {
      return prepare();
    }
    Pushdown pushdown = analyse();
    Map<String, Runnable> few = fewRows(pushdown);
    Map<String, Scan> others = new LinkedHashMap<>(scans);
    others.keySet().removeAll(few.keySet());
    new FileRoute(execution, pushdown, others).supply();
    // The new connection has a now() of its own.
    (execution.hasMoved() && execution.hasToldTime() ? fewRows(pushdown) : few)
        .forEach(
            (view, supply) -> {
              if (!execution.has(view)) {
                supply.run();
              }
            });
    supply(pushdown, view -> !execution.has(view));
    return check().stream().map(this::withZone).toList();
  }

  /** How to supply each view of which the query needs only a few rows, or only their number. */
  private Map<String, Runnable> fewRows(Pushdown pushdown) {
    Map<String, Runnable> few = new LinkedHashMap<>();
    scans.forEach(
        (view, scan) -> {
          Optional<Summary> summary = pushdown.summary(view, scan.schema());
          Pushdown.Needs needs = summary.isEmpty() ? null : pushdown.needs(view, scan.schema());
          if (needs != null && needs.columns().isEmpty()) {
            String blanks = "SELECT NULL AS \"varve#row\" FROM range(" + scan.count() + ")";
            few.put(view, () -> execution.define(view, blanks));
          } else if (needs != null) {
            FewRows.find(scan, needs, summary.get())
                .ifPresent(rows -> few.put(view, () -> rows.supply(execution, view)));
          }
        });
    return few;
  }

  /**
   * Where DuckDB reads files, it may try an expression on a row that is deleted, and quote the row
   * in its error. So no such error is shown: the step is taken again over Varve's scans.
   */
  private <T extends @Nullable Object> T orByScans(
      Supplier<T> step, Function<List<Field>, T> again) {
    try {
      return step.get();
    } catch (VarveException e) {
      if (!execution.hasMoved() || e instanceof TimedOutException) {
        throw e;
      }
      execution.moveBack();
      return again.apply(prepare());
    }
  }

  /** The result of a query that has been prepared to run. */
  private final class Result implements BatchSource {
    private final List<Field> columns;
    private BatchSource batches;
    private boolean begun;

    Result(List<Field> columns) {
      this.columns = columns;
      batches = orByScans(() -> execution.run(text, columns), same -> execution.run(text, columns));
    }

    @Override
    public @Nullable VectorBatch next() {
      VectorBatch batch =
          Query.this.<@Nullable VectorBatch>orByScans(this::read, same -> restart());
      begun = true;
      return batch;
    }

    private @Nullable VectorBatch read() {
      try {
        return batches.next();
      } catch (InvalidInputException e) {
        if (DuckErrors.isLost(e) && !execution.hasMoved()) {
          execution.moveBack();
          prepare();
          execution.evaluate(text, columns);
        }
        throw e;
      }
    }

    private @Nullable VectorBatch restart() {
      if (begun) {
        execution.evaluate(text, columns);
        throw new StorageException(
            "DuckDB failed part of the way through the tables' files. Run the query again.");
      }
      batches = execution.run(text, columns);
      return read();
    }
  }

  private List<Field> prepare() {
    return scans.isEmpty() && text.computed().isEmpty()
        ? describe()
        : prepare(analyse()).stream().map(this::withZone).toList();
  }

  Pushdown analyse() {
    return new Pushdown(text, syntaxTree(execution, text), execution::now);
  }

  static JsonNode syntaxTree(Execution execution, SqlText text) {
    return pivots(text) ? MissingNode.getInstance() : execution.syntaxTree(text);
  }

  /**
   * Supplies the tables, checks the query and gives its columns.
   *
   * @param others what the caller has supplied itself, for errors to mention
   */
  List<Field> prepare(Pushdown pushdown, Scan... others) {
    supply(pushdown, view -> true);
    return check(others);
  }

  private List<Field> check(Scan... others) {
    if (pivots(text)) {
      execution.materialize();
      return describe(others);
    }
    List<Field> columns = describe(others);
    execution.materializeRescanned(text);
    return columns;
  }

  /** PIVOT reads its source to find its own columns, and so even to be described. */
  private static boolean pivots(SqlText text) {
    return text.tokens().stream().anyMatch(token -> token.isAny(PIVOTS));
  }

  private void supply(Pushdown pushdown, Predicate<String> wanted) {
    text.computed()
        .forEach(
            (view, computed) -> {
              Pushdown.Needs needs = pushdown.needs(view, computed.schema());
              execution.supply(
                  view,
                  computed.schema(),
                  () -> computed.rows().apply(needs.columns(), needs.filter()));
            });
    scans.forEach(
        (view, scan) -> {
          if (!wanted.test(view)) {
            return;
          }
          Pushdown.Needs needs = pushdown.needs(view, scan.schema());
          if (needs.columns().isEmpty()) {
            execution.supply(view, NO_COLUMNS, () -> blanks(scan.count()));
          } else if (!supplyWithoutIdle(view, scan, needs, pushdown.idle(view, scan.schema()))) {
            Scan narrow = needs.narrow(scan);
            execution.supply(view, narrow.schema(), () -> needs.batches(narrow));
          }
        });
  }

  /** False if no column is idle. */
  private boolean supplyWithoutIdle(
      String view, Scan scan, Pushdown.Needs needs, List<String> idle) {
    if (idle.isEmpty()) {
      return false;
    }
    Schema all = IdleColumns.schema(needs.narrow(scan).schema(), idle);
    List<String> used = needs.columns().stream().filter(column -> !idle.contains(column)).toList();
    Supplier<Stream<Batch>> read =
        used.isEmpty()
            ? () -> blanks(scan.count())
            : new Pushdown.Needs(used, needs.filters(), needs.exact()).narrow(scan)::batches;
    execution.supply(view, all, () -> read.get().map(batch -> IdleColumns.filled(batch, all)));
    return true;
  }

  /** A wrong name is reported against all columns of the tables, not just the supplied ones. */
  private List<Field> describe(Scan... others) {
    text.requireNoClockTimeBeside(
        () -> Stream.concat(Stream.of(others), scans.values().stream()).map(Scan::schema));
    try {
      return execution.describe(text);
    } catch (InvalidInputException e) {
      String column = DuckErrors.missingColumn(e);
      if (column == null || (scans.isEmpty() && others.length == 0)) {
        throw e;
      }
      List<String> hints =
          Stream.concat(Stream.of(others), scans.values().stream())
              .flatMap(scan -> lack(scan, column))
              .distinct()
              .toList();
      throw new NotFoundException(e.getMessage() + "\n" + String.join("\n", hints), e);
    }
  }

  /** The scan's own account of a name, which tells what the column was called in its snapshot. */
  private static Stream<String> lack(Scan scan, String column) {
    try {
      scan.select(Identifiers.join(List.of(column))).schema();
      return Stream.empty();
    } catch (VarveException e) {
      // Core's advice for Java is of no use in SQL.
      return Stream.of(String.valueOf(e.getMessage()).replaceFirst("; in Java, [^.]*", ""));
    }
  }

  /**
   * Gives back the zone, or the spatial type, that DuckDB could not carry to a column that kept its
   * name and type.
   */
  private Field withZone(Field result) {
    Set<Type> sources =
        scans.values().stream()
            .flatMap(scan -> scan.schema().fields().stream())
            .filter(source -> source.name().equals(result.name()))
            .map(source -> DuckTypes.zoned(source.type()))
            .collect(Collectors.toSet());
    return sources.size() == 1
            && DuckTypes.supplied(sources.iterator().next()).equals(result.type())
        ? result.withType(sources.iterator().next())
        : result;
  }

  /** Rows with no values, for a query that only counts them. */
  private static Stream<Batch> blanks(long rows) {
    return LongStream.iterate(rows, left -> left > 0, left -> left - VectorBatch.TARGET_ROWS)
        .mapToObj(
            left -> {
              int size = (int) Math.min(left, VectorBatch.TARGET_ROWS);
              return new VectorBatch(
                  NO_COLUMNS, size, List.of(new BooleanColumn(new boolean[size], null)));
            });
  }
}
