package io.varve.cli.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.varve.error.InvalidInputException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file. */
final class CsvRecords implements Records {
  private final String name;
  private final Collector collector;
  private final CsvReader<Fields> reader;
  private final Iterator<Fields> records;

  /** With {@code backslashes}, a backslash before a quote makes it part of its field. */
  CsvRecords(InputFile file, char delimiter, boolean backslashes, @Nullable Charset encoding) {
    name = file.name();
    collector = new Collector(backslashes);
    Reader text = text(file, encoding);
    reader =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .skipEmptyLines(false)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(MAX_CHARACTERS)
            .build(collector, backslashes ? new BackslashEscapes(name, text) : text);
    records = reader.iterator();
  }

  /** A file's text, in the encoding of its byte-order mark, else the given one, else UTF-8. */
  static Reader text(InputFile file, @Nullable Charset encoding) {
    try {
      BOMInputStream bytes =
          BOMInputStream.builder()
              .setInputStream(file.open())
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8,
                  ByteOrderMark.UTF_16LE,
                  ByteOrderMark.UTF_16BE,
                  ByteOrderMark.UTF_32LE,
                  ByteOrderMark.UTF_32BE)
              .get();
      return bytes.hasBOM()
          ? new InputStreamReader(bytes, bytes.getBOMCharsetName())
          : new InputStreamReader(bytes, encoding == null ? UTF_8 : encoding);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable Fields next() {
    try {
      return records.hasNext() ? records.next() : null;
    } catch (CsvParseException e) {
      throw new InvalidInputException(
          name
              + ", "
              + collector.place()
              + ": "
              + e.getMessage()
              + ". A field with a quote in it must be in quotes, with that quote doubled."
              + (collector.backslashes ? "" : " For \\\" instead, pass --backslash-escapes."),
          e);
    }
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** FastCSV's own records forget which fields were quoted, and with that null from empty text. */
  private static final class Collector extends AbstractBaseCsvCallbackHandler<Fields> {
    private final boolean backslashes;
    private List<@Nullable String> cells = new ArrayList<>();
    private boolean allQuoted;
    private int characters;

    Collector(boolean backslashes) {
      this.backslashes = backslashes;
    }

    String place() {
      return "line " + getStartingLineNumber() + ", column " + (cells.size() + 1);
    }

    @Override
    protected void handleBegin(long line) {
      cells = new ArrayList<>(cells.size());
      allQuoted = true;
      characters = 0;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      characters += length;
      if (index >= MAX_FIELDS || characters > MAX_CHARACTERS) {
        throw new CsvParseException(LIMIT);
      }
      String text = new String(buffer, offset, length);
      text = backslashes ? text.replace(BackslashEscapes.QUOTE, '"') : text;
      cells.add(quoted ? text : text.isBlank() ? null : text.strip());
      allQuoted &= quoted;
    }

    @Override
    protected void handleEmpty() {
      cells.add(null);
    }

    @Override
    protected Fields buildRecord() {
      return new Fields(getStartingLineNumber(), cells, allQuoted, characters, null);
    }
  }
}
