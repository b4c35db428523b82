package io.varve.cli.internal.output;

import io.varve.cli.internal.terminal.Terminal;
import io.varve.data.Row;
import io.varve.history.Diff;
import io.varve.history.RowChange;
import io.varve.internal.value.Bytes;
import io.varve.internal.value.NestedValues;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.SchemaChange;
import io.varve.schema.Type;
import io.varve.sql.internal.export.CellText;
import io.varve.sql.internal.export.ChangeLabels;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a diff: marked rows for people, and a {@code _change} column for programs. */
public final class DiffPrinter {
  private final RowPrinter printer;
  private final boolean forPeople;
  private final Map<RowChange.Kind, Long> counts = new EnumMap<>(RowChange.Kind.class);

  public DiffPrinter(RowPrinter printer) {
    this.printer = printer;
    this.forPeople = printer.format() == Format.TABLE;
  }

  public void print(Diff diff) {
    Terminal terminal = printer.terminal();
    for (SchemaChange change : diff.schemaChanges()) {
      Consumer<String> out = forPeople ? terminal::print : terminal::note;
      out.accept("schema: " + change.description());
    }
    List<Field> fields = diff.schema().fields();
    try (Stream<RowChange> changes = diff.rows()) {
      printer.printStored(
          columns(diff.schema()),
          changes.mapMulti(
              (change, rows) -> {
                counts.merge(change.kind(), 1L, Long::sum);
                if (forPeople) {
                  rows.accept(marked(fields, change));
                } else {
                  ChangeLabels.forEachRow(
                      change, (label, row) -> rows.accept(labelled(label, fields, row)));
                }
              }));
    }
    terminal.note(
        count(RowChange.Kind.INSERT)
            + " inserted, "
            + count(RowChange.Kind.DELETE)
            + " deleted, "
            + count(RowChange.Kind.UPDATE)
            + " updated");
  }

  private long count(RowChange.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  private List<Field> columns(Schema schema) {
    String label = ChangeLabels.freeName(ChangeLabels.COLUMN, schema);
    List<Field> columns =
        new ArrayList<>(List.of(Field.required(forPeople ? " " : label, Type.STRING)));
    schema.fields().forEach(field -> columns.add(forPeople ? field.withType(Type.STRING) : field));
    return columns;
  }

  private static List<@Nullable Object> labelled(String label, List<Field> fields, Row row) {
    List<@Nullable Object> values = new ArrayList<>(List.of(Bytes.utf8(label)));
    for (int i = 0; i < fields.size(); i++) {
      values.add(stored(fields, row, i));
    }
    return values;
  }

  private static List<@Nullable Object> marked(List<Field> fields, RowChange change) {
    String mark =
        switch (change.kind()) {
          case INSERT -> "+";
          case DELETE -> "-";
          case UPDATE -> "~";
        };
    List<@Nullable Object> cells = new ArrayList<>(List.of(Bytes.utf8(mark)));
    for (int i = 0; i < fields.size(); i++) {
      String before = text(fields, Objects.requireNonNullElse(change.before(), change.row()), i);
      String after = text(fields, Objects.requireNonNullElse(change.after(), change.row()), i);
      cells.add(Bytes.utf8(before.equals(after) ? after : before + " -> " + after));
    }
    return cells;
  }

  private static String text(List<Field> fields, Row row, int index) {
    Object stored = stored(fields, row, index);
    return stored == null ? "NULL" : CellText.readable(fields.get(index).type(), stored);
  }

  private static @Nullable Object stored(List<Field> fields, Row row, int index) {
    Object value = row.get(index);
    return value == null ? null : NestedValues.toStored(fields.get(index), value);
  }
}
