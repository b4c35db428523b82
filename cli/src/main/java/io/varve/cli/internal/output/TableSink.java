package io.varve.cli.internal.output;

import io.varve.internal.text.Printable;
import io.varve.schema.Field;
import io.varve.schema.Type;
import io.varve.sql.internal.export.CellText;
import io.varve.sql.internal.export.RowSink;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Aligned columns. The first rows set the widths and the rest stream; no value is cut. */
final class TableSink implements RowSink {
  private static final int MEASURED_ROWS = 1_000;

  /** So that one long value does not push every other row off the screen. */
  private static final int WIDEST_PADDING = 120;

  private final List<Field> fields;
  private final Writer out;
  private final int[] widths;
  private final List<List<String>> held = new ArrayList<>();
  private boolean streaming;

  TableSink(List<Field> fields, Writer out) {
    this.fields = fields;
    this.out = out;
    this.widths = new int[fields.size()];
    hold(fields.stream().map(field -> Printable.line(field.name())).toList());
  }

  @Override
  public void write(List<@Nullable Object> row) throws IOException {
    List<String> cells = new ArrayList<>(fields.size());
    for (Field field : fields) {
      Object value = row.get(cells.size());
      cells.add(value == null ? "NULL" : Printable.line(CellText.readable(field.type(), value)));
    }
    if (streaming) {
      line(cells);
    } else {
      hold(cells);
      if (held.size() > MEASURED_ROWS) {
        finish();
      }
    }
  }

  @Override
  public void finish() throws IOException {
    if (!streaming) {
      streaming = true;
      held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
      for (List<String> cells : held) {
        line(cells);
      }
      held.clear();
    }
  }

  private void hold(List<String> cells) {
    held.add(cells);
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(width(cells.get(i)), WIDEST_PADDING));
    }
  }

  private void line(List<String> cells) throws IOException {
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
      boolean last = i == widths.length - 1;
      out.write(isNumber(fields.get(i).type()) ? padding + cell : last ? cell : cell + padding);
      out.write(last ? "\n" : "  ");
    }
  }

  private static boolean isNumber(Type type) {
    return switch (type.kind()) {
      case INT, LONG, FLOAT, DOUBLE, DECIMAL -> true;
      default -> false;
    };
  }

  private static int width(String text) {
    return text.codePoints().map(c -> c < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(c))).sum();
  }
}
