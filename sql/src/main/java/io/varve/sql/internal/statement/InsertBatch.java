package io.varve.sql.internal.statement;

import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.internal.value.JavaValues;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.query.TableColumns;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.session.Target;
import io.varve.sql.internal.syntax.ClockTime;
import io.varve.sql.internal.syntax.Fragment;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs INSERT ... VALUES with many sets of parameters as one append. A column whose parameters are
 * already of its type goes straight to the table; DuckDB casts the others, many rows at a time.
 */
final class InsertBatch {
  /** DuckDB takes longer for each value the more a query has. */
  private static final int ROWS_AT_ONCE = 500;

  private final Insert insert;
  private final ValuesList values;
  private final Function<List<@Nullable Object>, Call> calls;
  private final Set<String> warnings = new LinkedHashSet<>();

  private InsertBatch(
      Insert insert, ValuesList values, Function<List<@Nullable Object>, Call> calls) {
    this.insert = insert;
    this.values = values;
    this.calls = calls;
  }

  /** Empty unless the action only adds rows that do not depend on any table's. */
  static Optional<InsertBatch> of(Action action, Function<List<@Nullable Object>, Call> calls) {
    if (!(action instanceof Insert insert)) {
      return Optional.empty();
    }
    ValuesList values = insert.values();
    return values == null
            || values.readsTables()
            || insert.overwrite()
            || insert.replaced() != null
            || !insert.partition().parts().isEmpty()
        ? Optional.empty()
        : Optional.of(new InsertBatch(insert, values, calls));
  }

  Outcome run(List<List<@Nullable Object>> sets, Runnable requireGoing) {
    Call call = calls.apply(sets.get(0));
    Target target = call.writable(insert.table());
    Outcome outcome =
        call.session()
            .write(
                target,
                false,
                editor ->
                    Outcome.of(
                        editor.append(
                            batches(target.table(), editor.schema(), sets, requireGoing))));
    List<String> messages = new ArrayList<>(outcome.messages());
    messages.addAll(warnings);
    return call.withForkWarnings(new Outcome(null, outcome.commits(), messages));
  }

  private Stream<Batch> batches(
      String table, Schema schema, List<List<@Nullable Object>> sets, Runnable requireGoing) {
    List<Field> columns = TableColumns.named(table, schema, insert.columns());
    values.requireOneValueForEach(table, columns);
    int size = Math.max(1, ROWS_AT_ONCE / values.rows().size());
    return IntStream.iterate(0, from -> from < sets.size(), from -> from + size)
        .mapToObj(
            from -> {
              requireGoing.run();
              return batch(table, columns, sets.subList(from, Math.min(sets.size(), from + size)));
            });
  }

  private Batch batch(String table, List<Field> columns, List<List<@Nullable Object>> sets) {
    List<Field> fields = new ArrayList<>();
    List<Column> vectors = new ArrayList<>();
    List<Integer> toCast = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Field column = columns.get(i);
      List<@Nullable Object> stored = withoutCasts(i, column.type(), sets);
      if (stored == null) {
        toCast.add(i);
      } else {
        fields.add(Field.optional(column.name(), column.type()));
        vectors.add(Columns.of(column.type(), stored));
      }
    }
    if (!toCast.isEmpty()) {
      VectorBatch cast = cast(table, columns, toCast, sets);
      fields.addAll(cast.schema().fields());
      vectors.addAll(cast.columns());
    }
    return new VectorBatch(Schema.of(fields), sets.size() * values.rows().size(), vectors);
  }

  /** A column's stored values; null if any is an expression, or needs a cast. */
  private @Nullable List<@Nullable Object> withoutCasts(
      int column, Type type, List<List<@Nullable Object>> sets) {
    List<Integer> numbers = new ArrayList<>();
    for (ValuesList.ValuesRow row : values.rows()) {
      Fragment cell = row.values().get(column);
      if (cell == null || cell.parameter() == 0) {
        return null;
      }
      numbers.add(cell.parameter());
    }
    List<@Nullable Object> stored = new ArrayList<>();
    for (List<@Nullable Object> parameters : sets) {
      for (int number : numbers) {
        Object given = parameters.get(number - 1);
        Object value = given == null ? null : exactly(type, given);
        if (value == null && given != null) {
          return null;
        }
        stored.add(value);
      }
    }
    return stored;
  }

  /** The stored value, or null unless the type holds just this value. */
  private static @Nullable Object exactly(Type type, Object given) {
    Object value = given instanceof ClockTime time ? time.as(type) : given;
    if (value instanceof LocalDateTime local && type.equals(Type.TIMESTAMPTZ)) {
      value = local.toInstant(ZoneOffset.UTC);
    }
    boolean finerThanMicros =
        value instanceof Temporal time
            && time.isSupported(ChronoField.NANO_OF_SECOND)
            && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
    boolean floating = value instanceof Double || value instanceof Float;
    if (type.isNested()
        || (finerThanMicros && JavaValues.unitsPerSecond(type) == 1_000_000)
        || ((floating || type.equals(Type.VARIANT))
            && !JavaValues.javaClass(type).isInstance(value))) {
      return null;
    }
    try {
      return JavaValues.toStored(type, value);
    } catch (InvalidInputException needsACast) {
      return null;
    }
  }

  /** Some columns, from one VALUES for all the sets, in which each has parameters of its own. */
  private VectorBatch cast(
      String table, List<Field> columns, List<Integer> some, List<List<@Nullable Object>> sets) {
    List<@Nullable Object> parameters = new ArrayList<>();
    List<ValuesList.ValuesRow> rows = new ArrayList<>();
    for (List<@Nullable Object> set : sets) {
      for (ValuesList.ValuesRow row : values.rows()) {
        List<@Nullable Fragment> cells = new ArrayList<>();
        for (int column : some) {
          Fragment cell = row.values().get(column);
          cells.add(cell == null ? null : cell.renumbered(parameters.size()));
        }
        rows.add(new ValuesList.ValuesRow(row.start(), cells));
      }
      parameters.addAll(set);
    }
    Call call = calls.apply(parameters);
    Rows cast =
        new ValuesList(values.source(), rows)
            .open(call, table, some.stream().map(columns::get).toList());
    List<VectorBatch> parts = new ArrayList<>();
    cast.drain(parts::add);
    warnings.addAll(call.withPointWarnings(Outcome.saying()).messages());
    VectorBatch all = VectorBatch.concat(cast.schema(), parts);
    if (all.size() != rows.size()) {
      throw new InvalidInputException("Each expression after VALUES must give one value.");
    }
    return all;
  }
}
