package io.varve.sql.internal.export;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.varve.internal.text.Printable;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header. Null is an empty field, and empty text is {@code ""}. */
public final class CsvSink implements RowSink {
  private static final Pattern SIGNED_NUMBER = Pattern.compile("[+-][0-9]++(\\.[0-9]++)?");

  private final List<Field> fields;
  private final CsvWriter csv;
  private final boolean raw;
  private final boolean onScreen;
  private final Consumer<String> notes;
  private long formulas;
  private long emptyRows;

  public CsvSink(
      List<Field> fields, Writer out, boolean raw, boolean onScreen, Consumer<String> notes) {
    this.fields = fields;
    this.raw = raw;
    this.onScreen = onScreen;
    this.notes = notes;
    this.csv =
        CsvWriter.builder().lineDelimiter(LineDelimiter.LF).quoteStrategy(new Quoting()).build(out);
    csv.writeRecord(fields.stream().map(field -> text(field.name())).toList());
  }

  @Override
  public void write(List<@Nullable Object> row) {
    CsvWriter.CsvWriterRecord line = csv.writeRecord();
    for (int i = 0; i < fields.size(); i++) {
      Object value = row.get(i);
      line.writeField(value == null ? null : cell(fields.get(i).type(), value));
    }
    line.endRecord();
    if (row.stream().allMatch(Objects::isNull)) {
      emptyRows++;
    }
  }

  @Override
  public void finish() throws IOException {
    csv.flush();
    if (emptyRows > 0 && !onScreen) {
      notes.accept(
          "Some rows are null in every column ("
              + emptyRows
              + " in all). To import them again, pass --keep-empty-rows.");
    }
    if (formulas > 0) {
      notes.accept(
          "Put ' before text that a spreadsheet would run as a formula ("
              + formulas
              + " in all). --raw leaves it as it is.");
    }
  }

  private String cell(Type type, Object stored) {
    String text = CellText.of(type, stored);
    return type.kind() == Type.Kind.STRING ? text(text) : text;
  }

  private String text(String text) {
    String shown = onScreen ? Printable.line(text) : text;
    if (raw || !looksLikeFormula(text)) {
      return shown;
    }
    formulas++;
    return "'" + shown;
  }

  public static boolean looksLikeFormula(String text) {
    String visible = text.stripLeading();
    return text.startsWith("\t")
        || text.startsWith("\r")
        || (!visible.isEmpty()
            && "=+-@".indexOf(visible.charAt(0)) >= 0
            && !SIGNED_NUMBER.matcher(visible).matches());
  }

  /** Also quotes what a reader would trim, or split at if it expects another separator. */
  private static final class Quoting implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
      return Character.isWhitespace(value.charAt(0))
          || Character.isWhitespace(value.charAt(value.length() - 1))
          || value.indexOf(';') >= 0
          || value.indexOf('\t') >= 0
          || value.indexOf('|') >= 0;
    }
  }
}
