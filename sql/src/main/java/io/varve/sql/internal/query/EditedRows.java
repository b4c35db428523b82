package io.varve.sql.internal.query;

import io.varve.data.Batch;
import io.varve.data.RowEdit;
import io.varve.error.InvalidInputException;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.LongColumn;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.sql.internal.duck.Execution;
import io.varve.sql.internal.query.RowChange.Verb;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Shows an edit's candidates to DuckDB with their addresses, and makes the changes it answers. */
final class EditedRows {
  static final Field ADDRESS = Field.optional("varve#address", Type.LONG);

  /** What it means if a query answers twice for one row. */
  enum Repeat {
    HARMLESS,
    SECOND_MATCH,
    BAD_VALUE
  }

  private final RowEdit edit;
  private final String table;
  private final String[] read;
  private final String[] identifying;
  private final Schema addressed;
  private long lastAddress;
  private long rowsSet;

  /** An error shows a row by its identifying columns. */
  EditedRows(RowEdit edit, String table, List<String> read, List<String> identifying) {
    this.edit = edit;
    this.table = table;
    this.read = read.toArray(String[]::new);
    this.identifying = identifying.toArray(String[]::new);
    this.addressed =
        Schema.of(
            Stream.concat(read.stream().map(edit.schema()::field), Stream.of(ADDRESS)).toList());
  }

  /** The columns of the view, the address last. */
  List<String> columns() {
    return addressed.names();
  }

  void supply(Execution execution, String view) {
    execution.supply(view, addressed, () -> edit.candidates(read).map(this::withAddresses));
  }

  /**
   * Makes one rule's changes.
   *
   * @param answers those for one row adjacent. The first column tells rows apart, and the others
   *     are new values.
   */
  void apply(Verb verb, BatchSource answers, Repeat repeat) {
    lastAddress = -1;
    answers.drain(
        batch -> {
          long[] addresses = distinct(addresses(batch), repeat);
          List<Field> fields = batch.schema().fields();
          VectorBatch values =
              batch.select(Schema.withIds(0, fields.subList(1, fields.size()), Set.of()));
          switch (verb) {
            case DELETE -> edit.delete(addresses);
            case UPDATE -> {
              edit.update(addresses, values);
              rowsSet += addresses.length;
            }
            case INSERT -> edit.insert(values);
            case NOTHING -> {}
          }
        });
  }

  long rowsSet() {
    return rowsSet;
  }

  static long[] addresses(VectorBatch answers) {
    return ((LongColumn) answers.columns().get(0)).values();
  }

  InvalidInputException matchesTwice(long address) {
    try (Stream<RowEdit.Candidates> candidates = edit.candidates(identifying)) {
      String row =
          candidates
              .flatMap(
                  rows ->
                      IntStream.range(0, rows.addresses().length)
                          .filter(i -> identifying.length > 0 && rows.addresses()[i] == address)
                          .mapToObj(i -> "The row " + rows.batch().rows().get(i)))
              .findFirst()
              .orElse("A row");
      return new InvalidInputException(
          row
              + " of "
              + table
              + " matches more than one source row. Keep one source row for each key, as with"
              + " QUALIFY row_number() OVER (PARTITION BY ... ORDER BY ...) = 1.");
    }
  }

  static InvalidInputException notOneValue() {
    return new InvalidInputException(
        "Each expression after SET or VALUES must give one value from one row.");
  }

  private long[] distinct(long[] addresses, Repeat repeat) {
    LongStream.Builder distinct = LongStream.builder();
    for (long address : addresses) {
      if (address != lastAddress) {
        distinct.add(address);
      } else if (repeat != Repeat.HARMLESS) {
        throw repeat == Repeat.SECOND_MATCH ? matchesTwice(address) : notOneValue();
      }
      lastAddress = address;
    }
    return distinct.build().toArray();
  }

  private Batch withAddresses(RowEdit.Candidates rows) {
    List<Column> columns = new ArrayList<>(((VectorBatch) rows.batch()).columns());
    columns.add(new LongColumn(rows.addresses(), null));
    return new VectorBatch(addressed, rows.addresses().length, columns);
  }
}
