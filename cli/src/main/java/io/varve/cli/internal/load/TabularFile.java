package io.varve.cli.internal.load;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.varve.cli.internal.load.Records.Fields;
import io.varve.sql.internal.export.CsvSink;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table in a CSV file or a sheet: the rows below its header, without the empty ones. */
final class TabularFile implements TextFile {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?");
  private static final char UNDECODABLE = 0xFFFD;
  private static final String INDEX = "index";

  private final String name;
  private final boolean isSheet;
  private final TextOptions options;
  private final Consumer<String> notes;
  private final Supplier<Records> records;
  private final char delimiter;
  private final Fields first;

  /** The name of the column at each position, or null if it has none. */
  private final List<@Nullable String> positions = new ArrayList<>();

  private final List<String> header;
  private boolean skipsRowNumbers;
  private boolean warnedOfApostrophes;

  TabularFile(
      InputFile file, Layout layout, TextOptions options, Names known, Consumer<String> notes) {
    this.name = file.name();
    this.isSheet = file.kind() == FileKind.XLSX;
    this.options = options;
    this.notes = notes;
    records = layout.records();
    delimiter = layout.delimiter();
    first = layout.header();
    checkEncoding(first);
    if (options.noHeader()) {
      nameByPosition(layout, known);
    } else {
      readHeader(layout, known);
      nameIndex(layout, known);
    }
    header = positions.stream().filter(Objects::nonNull).toList();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<String> header() {
    return header;
  }

  @Override
  public boolean isTyped() {
    return false;
  }

  @Override
  public boolean mayGroupWithPoints() {
    return delimiter == ';';
  }

  @Override
  public Stream<Line> lines() {
    Records open = records.get();
    Deque<Fields> ahead = new ArrayDeque<>();
    return TextFile.pull(() -> next(open, ahead)).onClose(open::close);
  }

  private void nameByPosition(Layout layout, Names known) {
    positions.addAll(known.all());
    // A sheet's rows end at their last value, and a line of text may end in a delimiter.
    int width =
        isSheet
            ? layout.rows().stream().mapToInt(Fields::extent).max().orElse(0)
            : known.size() == 0 ? first.cells().size() : first.extent();
    while (positions.size() < width) {
      positions.add("column" + (positions.size() + 1));
    }
    if (first.cells().stream().allMatch(cell -> cell != null && known.indexOf(cell) >= 0)
        && first.cells().size() > 1) {
      throw error(first.line(), "these are the names of columns. Leave out --no-header.");
    }
  }

  private void readHeader(Layout layout, Names known) {
    Set<String> seen = new HashSet<>();
    for (String cell : first.cells()) {
      if (cell == null || cell.isBlank()) {
        positions.add(null);
        continue;
      }
      String column = unescaped(cell.strip(), first.line());
      if (options.headerLine() == null
          && known.indexOf(column) < 0
          && Shape.of(column) != Shape.TEXT) {
        throw error(
            first.line(),
            "'"
                + column
                + "' looks like a value, not a column name. Pass --no-header, or --header-line "
                + first.line()
                + " if this is a header."
                + (layout.titleLines() == 0 || isSheet
                    ? ""
                    : " If the header is above it, pass the --delimiter that the file has."));
      }
      if (!seen.add(column)) {
        throw error(first.line(), "two columns are named '" + column + "'. Rename one.");
      }
      positions.add(column);
    }
    if (layout.titleLines() > 0) {
      notes.accept(
          name
              + ": took line "
              + first.line()
              + " as the header and skipped what is above it. --header-line chooses another.");
    }
  }

  /** pandas and R write a frame's index first, with no name. */
  private void nameIndex(Layout layout, Names known) {
    List<String> values =
        layout.rows().stream().filter(row -> !row.isEmpty(0)).map(row -> row.cell(0)).toList();
    if (positions.get(0) != null
        || values.isEmpty()
        || positions.stream().anyMatch(INDEX::equalsIgnoreCase)) {
      return;
    }
    skipsRowNumbers =
        known.indexOf(INDEX) < 0
            && values.stream().allMatch(value -> Spellings.isPlainNumber(value, false));
    if (!skipsRowNumbers) {
      positions.set(0, INDEX);
    }
    notes.accept(
        name
            + ": the first column has no name, so it is "
            + (skipsRowNumbers
                ? "left out as row numbers. To keep it, name it in the file."
                : "read as '" + INDEX + "'."));
  }

  /** Reads ahead of the row that it returns, so as to know the last rows when it meets them. */
  private @Nullable Line next(Records open, Deque<Fields> ahead) {
    Integer footer = options.footerRows();
    long firstRow = first.line() + (options.noHeader() ? 0 : 1);
    while (ahead.size() <= (footer == null ? 1 : footer)) {
      Fields fields = open.next();
      if (fields == null) {
        return footer == null && !ahead.isEmpty() ? last(ahead.remove()) : null;
      }
      if (fields.line() >= firstRow && isRow(fields)) {
        ahead.add(fields);
      }
    }
    return line(ahead.remove());
  }

  private boolean isRow(Fields fields) {
    if (fields.extent() > 0) {
      return true;
    }
    // A pair of quotes is a value, except where every field has them.
    boolean hasEmptyText = !first.allQuoted() && fields.cells().contains("");
    return hasEmptyText || (options.keepEmptyRows() && fields.cells().size() >= header.size());
  }

  private Line last(Fields fields) {
    String label =
        fields.cells().stream()
            .filter(cell -> cell != null && !cell.isEmpty())
            .findFirst()
            .orElse("");
    if (header.size() > 1 && TOTAL.matcher(label).matches()) {
      throw error(
          fields.line(),
          "the last row looks like a total. Pass --footer-rows 1 to leave it out, or --footer-rows 0 to import it.");
    }
    return line(fields);
  }

  private Line line(Fields fields) {
    checkEncoding(fields);
    Supplier<String> text = () -> text(fields);
    // Where even null is in quotes, they do not mark empty text.
    boolean emptyIsNull = first.allQuoted() && fields.allQuoted();
    List<@Nullable Object> cells = new ArrayList<>(header.size());
    int width = Math.max(fields.cells().size(), isSheet ? positions.size() : 0);
    for (int i = 0; i < width; i++) {
      String cell = fields.cell(i);
      if (i < positions.size() && positions.get(i) != null) {
        if (cell == null || (emptyIsNull && cell.isEmpty()) || options.nullTexts().contains(cell)) {
          cells.add(null);
        } else if (fields.numbers() != null && fields.numbers().get(i)) {
          cells.add(new Line.Literal(cell));
        } else {
          cells.add(unescaped(cell, fields.line()));
        }
      } else if (cell != null
          && !cell.isEmpty()
          && !(i == 0 && skipsRowNumbers && Spellings.isPlainNumber(cell, false))) {
        return Line.faulty(this, fields.line(), null, unnamed(i, cell), text);
      }
    }
    if (cells.size() < header.size()) {
      return Line.faulty(
          this,
          fields.line(),
          header.get(cells.size()),
          "the row ends before this column, with "
              + cells.size()
              + " of "
              + header.size()
              + " fields. If it is a note below the rows, pass --footer-rows 1",
          text);
    }
    return new Line(fields.line(), header, cells, text);
  }

  private String unnamed(int position, String cell) {
    return "column "
        + (position + 1)
        + " holds "
        + Spellings.quote(cell)
        + (options.noHeader()
            ? ", but only " + header.size() + " are expected."
            : ", but the header on line "
                + first.line()
                + " has no name for it. Name the column, or pass --header-line.")
        + (isSheet
            ? ""
            : " Put a value that holds '" + delimiter + "' in quotes, or pass --delimiter.");
  }

  /** The file cannot show whether an export added the apostrophe, so the user must say. */
  private String unescaped(String cell, long line) {
    if (!cell.startsWith("'") || !CsvSink.looksLikeFormula(cell.substring(1))) {
      return cell;
    }
    if (options.unescapeFormulas()) {
      return cell.substring(1);
    }
    if (!warnedOfApostrophes) {
      warnedOfApostrophes = true;
      notes.accept(
          "warning: "
              + name
              + ", line "
              + line
              + ": kept the apostrophe in "
              + Spellings.quote(cell).replaceFirst("^'(?s)(.*)'$", "\"$1\"")
              + " and its like. An export adds one to text that a spreadsheet would run;"
              + " --unescape-formulas takes it off.");
    }
    return cell;
  }

  private String text(Fields fields) {
    StringWriter text = new StringWriter();
    try (CsvWriter csv =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .build(text)) {
      csv.writeRecord(fields.cells());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.getBuffer().substring(0, text.getBuffer().length() - 1);
  }

  private void checkEncoding(Fields fields) {
    if (options.encoding() == null && !isSheet) {
      for (int i = 0; i < fields.cells().size(); i++) {
        String cell = fields.cells().get(i);
        if (cell != null && cell.indexOf(UNDECODABLE) >= 0) {
          throw error(
              fields.line(),
              "column "
                  + (i + 1)
                  + " is not UTF-8. Name the file's encoding, as in --encoding windows-1252.");
        }
      }
    }
  }
}
