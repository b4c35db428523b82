package io.varve.sql.internal.query;

import io.varve.Scan;
import io.varve.ScanPlan;
import io.varve.data.Batch;
import io.varve.data.Bounds;
import io.varve.filter.Filter;
import io.varve.internal.text.Identifiers;
import io.varve.internal.value.JavaValues;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.duck.Execution;
import io.varve.sql.internal.query.Ends.End;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A few rows that stand for a table's in a {@link Summary}, since DuckDB computes the same result
 * from them.
 *
 * @param one a row among them, which is repeated to make up a count
 */
record FewRows(
    Schema schema, Supplier<Stream<Batch>> rows, Supplier<Stream<Batch>> one, long repeats) {
  /** A count of fewer matches, as of a lookup, takes one scan. */
  private static final int FIRST_MATCHES = 1000;

  /** The needs have a column, and the SELECT's whole filter. */
  static Optional<FewRows> find(Scan table, Pushdown.Needs needs, Summary summary) {
    Scan scan = needs.narrow(table);
    boolean byKey = needs.hasEquality();
    if (summary.ends().isEmpty()) {
      return Optional.of(counted(scan, byKey ? FIRST_MATCHES : 1));
    }
    return scan.plan()
        .filter(plan -> !(byKey && FileRoute.isLookup(scan, plan.rows())))
        .flatMap(
            plan ->
                (needs.filters().isEmpty()
                        ? fromBounds(scan, plan, summary)
                        : Optional.<FewRows>empty())
                    .or(() -> atEnds(scan, plan, summary)));
  }

  private static FewRows counted(Scan scan, int read) {
    List<Batch> first = new ArrayList<>();
    scan.limit(read).forEachBatch(first::add);
    long size = first.stream().mapToLong(Batch::size).sum();
    return new FewRows(
        scan.schema(),
        first::stream,
        () -> Stream.of(((VectorBatch) first.get(0)).take(new int[] {0})),
        size < read ? 0 : scan.count() - size);
  }

  /** One row of lower bounds and one of upper, if they are exact. */
  private static Optional<FewRows> fromBounds(Scan scan, ScanPlan plan, Summary summary) {
    if (!summary.aggregates() || plan.rows() < 2) {
      return Optional.empty();
    }
    Schema schema = scan.schema();
    List<@Nullable Object> lower = new ArrayList<>();
    List<@Nullable Object> upper = new ArrayList<>();
    for (Field field : schema.fields()) {
      boolean used = summary.ends().stream().anyMatch(end -> end.column().id() == field.id());
      Bounds bounds = used ? plan.bounds(field.name()).orElse(null) : null;
      if (used && (bounds == null || !bounds.isExact())) {
        return Optional.empty();
      }
      lower.add(bounds == null ? null : JavaValues.toStored(field.type(), bounds.lower()));
      upper.add(bounds == null ? null : JavaValues.toStored(field.type(), bounds.upper()));
    }
    return Optional.of(
        new FewRows(
            schema,
            () -> Stream.of(VectorBatch.of(schema, List.of(lower, upper))),
            () -> Stream.of(VectorBatch.of(schema, List.of(lower))),
            summary.counts() ? scan.count() - 2 : 0));
  }

  private static Optional<FewRows> atEnds(Scan scan, ScanPlan plan, Summary summary) {
    List<Filter> filters = new ArrayList<>();
    for (End end : summary.ends()) {
      Optional<Filter> filter = Ends.filter(scan, plan, end);
      if (filter.isEmpty()) {
        return Optional.empty();
      }
      filters.add(filter.get());
    }
    Scan few = scan.where(new Filter.Or(filters));
    return Optional.of(
        new FewRows(
            scan.schema(),
            few::batches,
            few.limit(1)::batches,
            summary.counts() ? scan.count() - few.count() : 0));
  }

  void supply(Execution execution, String view) {
    if (repeats == 0) {
      execution.supply(view, schema, rows);
      return;
    }
    execution.supply(view + " rows", schema, rows);
    execution.supply(view + " one", schema, one);
    execution.define(
        view,
        "SELECT * FROM %s UNION ALL SELECT one.* FROM %s AS one, range(%s)"
            .formatted(
                Identifiers.quote(view + " rows"), Identifiers.quote(view + " one"), repeats));
  }
}
