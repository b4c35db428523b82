package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.varve.Scan;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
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
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.syntax.TableRef;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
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
      List<Field> wanted = columns.apply(new Query(execution, text, tables).prepare());
      BatchSource batches = execution.run(text, wanted);
      Runnable findError =
          () -> {
            try (Execution again = engine.begin()) {
              new Query(again, text, tables).prepare();
              again.evaluate(text, wanted);
            }
          };
      return new Rows(Schema.of(wanted), () -> next(batches, findError), execution::close);
    } catch (RuntimeException e) {
      execution.close();
      throw e;
    }
  }

  /** The columns that a query would give. */
  public static List<Field> columns(Engine engine, SqlText text, Function<TableRef, Scan> tables) {
    try (Execution execution = engine.begin()) {
      return new Query(execution, text, tables).prepare();
    }
  }

  private static @Nullable VectorBatch next(BatchSource batches, Runnable findError) {
    try {
      return batches.next();
    } catch (InvalidInputException e) {
      if (DuckErrors.isLost(e)) {
        findError.run();
      }
      throw e;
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
    supply(pushdown);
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

  private void supply(Pushdown pushdown) {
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
          Pushdown.Needs needs = pushdown.needs(view, scan.schema());
          if (needs.columns().isEmpty()) {
            execution.supply(view, NO_COLUMNS, () -> blanks(scan.count()));
          } else {
            Scan filtered = needs.filters().isEmpty() ? scan : scan.where(needs.filter());
            Scan narrow = filtered.select(needs.columns().toArray(String[]::new));
            // Another part of WHERE might fail on a row that the filter should have removed.
            execution.supply(
                view, narrow.schema(), needs.exact() ? narrow::looseBatches : narrow::batches);
          }
        });
  }

  /** A wrong name is reported against all columns of the tables, not just the supplied ones. */
  private List<Field> describe(Scan... others) {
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
      return Stream.of(e.getMessage());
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
