package io.varve.sql.internal.syntax;

import io.varve.data.Batch;
import io.varve.filter.Filter;
import io.varve.schema.Schema;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a {@link TableRef} turns out to be when its statement runs. */
public sealed interface Relation {
  /** A table, branch or metadata table, by its full name. */
  record Stored(TableRef table) implements Relation {}

  /** A view: its query, and what the names in that mean. */
  record Inline(Fragment query, Function<TableRef, Relation> names) implements Relation {}

  /**
   * Rows that Varve computes. They may be asked for several times, or never.
   *
   * @param rows is told the columns that the query uses and a filter that it applies itself, and
   *     may ignore both. It gives batches of the whole schema, with any values in other columns.
   */
  record Computed(Schema schema, BiFunction<List<String>, Filter, Stream<Batch>> rows)
      implements Relation {}

  /** A bare name that Varve does not know. It may be a file, or one of DuckDB's own views. */
  record Unknown() implements Relation {}
}
