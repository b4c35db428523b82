package io.varve.cli.internal.load;

import io.varve.error.InvalidInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads JSON a line at a time, since a parser of the whole file cannot go on after a fault. */
final class JsonLines {
  private static final int SAMPLE_LINES = 20;
  private static final int MAX_CHARACTERS = 32 << 20;
  private static final char UNDECODABLE = 0xFFFD;

  private final JsonFile file;
  private final BufferedReader text;
  private final StringBuilder line = new StringBuilder();
  private long number;

  private JsonLines(JsonFile file) {
    this.file = file;
    text = new BufferedReader(CsvRecords.text(file.file(), file.options().encoding()));
  }

  /** Whether at least half of the first lines are whole objects, and the file is no array. */
  static boolean fit(JsonFile file) {
    JsonLines start = new JsonLines(file);
    try (BufferedReader text = start.text) {
      int first = text.read();
      while (Character.isWhitespace(first)) {
        first = text.read();
      }
      if (first == '[') {
        return false;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try (Stream<Line> lines = read(file)) {
      List<Boolean> good = lines.limit(SAMPLE_LINES).map(line -> line.fault() == null).toList();
      return 2 * good.stream().filter(Boolean::booleanValue).count() >= good.size();
    }
  }

  static Stream<Line> read(JsonFile file) {
    JsonLines lines = new JsonLines(file);
    return TextFile.pull(lines::next).onClose(lines::close);
  }

  private @Nullable Line next() {
    try {
      for (int c = 0; c >= 0; ) {
        number++;
        line.setLength(0);
        for (c = text.read(); c >= 0 && c != '\n'; c = text.read()) {
          append((char) c);
        }
        String row = line.toString().strip();
        if (!row.isEmpty() && !row.startsWith("//")) {
          return file.line(number, row);
        }
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void append(char c) {
    if (line.length() == MAX_CHARACTERS) {
      throw error("a line may have at most " + MAX_CHARACTERS + " characters.");
    }
    if (c == UNDECODABLE && file.options().encoding() == null) {
      throw error("this is not UTF-8. Name the file's encoding, as in --encoding windows-1252.");
    }
    line.append(c);
  }

  private InvalidInputException error(String problem) {
    return file.error(number, problem);
  }

  private void close() {
    try {
      text.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
