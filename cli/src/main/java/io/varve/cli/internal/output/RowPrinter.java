package io.varve.cli.internal.output;

import io.varve.cli.internal.terminal.Terminal;
import io.varve.data.Batch;
import io.varve.internal.value.JavaValues;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.export.CsvSink;
import io.varve.sql.internal.export.JsonSink;
import io.varve.sql.internal.export.RowSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as text.
 *
 * @param raw whether CSV leaves text that looks like a formula as it is
 */
public record RowPrinter(Terminal terminal, Format format, boolean raw) {
  /** Prints batches from a scan on standard output, and closes them. */
  public void print(Schema schema, Stream<Batch> batches) {
    write(schema, batches, terminal.out(), terminal.showsOutput());
  }

  /** Prints rows of Java values, in the order of columns such as {@code id int, name string}. */
  public void print(String columns, List<? extends List<? extends @Nullable Object>> rows) {
    List<Field> fields = Schema.parse(columns).fields();
    printStored(fields, rows.stream().map(row -> stored(fields, row)));
  }

  /** Writes batches from a scan, and closes them. */
  public void write(Schema schema, Stream<Batch> batches, Writer out, boolean onScreen) {
    write(schema.fields(), batches.mapMulti(RowPrinter::storedRows), out, onScreen);
  }

  void printStored(List<Field> fields, Stream<List<@Nullable Object>> rows) {
    write(fields, rows, terminal.out(), terminal.showsOutput());
  }

  private void write(
      List<Field> fields, Stream<List<@Nullable Object>> rows, Writer out, boolean onScreen) {
    try (rows) {
      RowSink sink =
          switch (format) {
            case TABLE -> new TableSink(fields, out);
            case CSV -> new CsvSink(fields, out, raw, onScreen, terminal::note);
            case JSONL -> new JsonSink(fields, out);
          };
      for (Iterator<List<@Nullable Object>> remaining = rows.iterator(); remaining.hasNext(); ) {
        sink.write(remaining.next());
      }
      sink.finish();
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void storedRows(Batch batch, Consumer<List<@Nullable Object>> rows) {
    for (int row = 0; row < batch.size(); row++) {
      rows.accept(((VectorBatch) batch).stored(row));
    }
  }

  private static List<@Nullable Object> stored(
      List<Field> fields, List<? extends @Nullable Object> row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Field field : fields) {
      Object value = row.get(values.size());
      values.add(value == null ? null : JavaValues.toStored(field.type(), value));
    }
    return values;
  }
}
