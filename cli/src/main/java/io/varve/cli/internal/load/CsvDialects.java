package io.varve.cli.internal.load;

import io.varve.cli.internal.load.Records.Fields;
import io.varve.error.InvalidInputException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Chooses how a CSV file separates its fields and escapes its quotes, from its first records. */
final class CsvDialects {
  private static final String DELIMITERS = ",;\t|";
  private static final Pattern EXCEL_HINT = Pattern.compile("sep=(.)");
  private static final int ESCAPE_SAMPLE = 1 << 20;

  private final InputFile file;
  private final TextOptions options;
  private final Names known;
  private final Consumer<String> notes;

  CsvDialects(InputFile file, TextOptions options, Names known, Consumer<String> notes) {
    this.file = file;
    this.options = options;
    this.known = known;
    this.notes = notes;
  }

  Layout choose() {
    if (options.backslashEscapes() || !hasEscapedQuote()) {
      return best(options.backslashEscapes());
    }
    char delimiter;
    try {
      delimiter = best(true).delimiter();
    } catch (InvalidInputException notEscapes) {
      return best(false);
    }
    // A field may as well end in a backslash, so the standard reading wins unless it fails.
    if (isWellFormed(delimiter, false) || !isWellFormed(delimiter, true)) {
      return best(false);
    }
    notes.accept(file.name() + ": took \\\" for a quote inside a field.");
    return best(true);
  }

  /** Takes the delimiter that finds the table's columns, else the most regular rows. */
  private Layout best(boolean backslashes) {
    String delimiters = options.delimiter() == null ? declared() : options.delimiter().toString();
    List<Layout> layouts = new ArrayList<>();
    InvalidInputException malformed = null;
    for (int i = 0; i < delimiters.length(); i++) {
      char delimiter = delimiters.charAt(i);
      Supplier<Records> records = () -> open(delimiter, backslashes);
      List<Fields> sample = new ArrayList<>();
      try {
        Layout.sample(records, options, sample);
      } catch (InvalidInputException e) {
        // Under the wrong delimiter, good quotes look bad. Under the right one, the read fails
        // again.
        malformed = malformed == null ? e : malformed;
      }
      Layout.of(records, delimiter, sample, options, known).ifPresent(layouts::add);
    }
    if (layouts.isEmpty()) {
      throw malformed == null ? Layout.missing(file.name(), options) : malformed;
    }
    Comparator<Layout> evidence =
        Comparator.comparingLong((Layout layout) -> layout.likeness(known, options))
            .thenComparingLong(Layout::score)
            // In doubt, skip nothing: a wrong header then fails on a row, and loses none.
            .thenComparingLong(layout -> -layout.titleLines());
    layouts.sort(evidence.thenComparingInt(layout -> layout.header().extent()).reversed());
    Layout best = layouts.get(0);
    Layout rival = layouts.size() > 1 ? layouts.get(1) : null;
    if (rival != null && rival.score() > 0 && evidence.compare(best, rival) == 0) {
      doubt(best, rival);
    }
    return best;
  }

  private void doubt(Layout best, Layout rival) {
    String both = shown(best) + " and " + shown(rival);
    if (best.header().extent() == rival.header().extent()) {
      throw new InvalidInputException(
          file.name()
              + " splits equally well at "
              + both
              + ". Say which with --delimiter "
              + shown(best)
              + " or --delimiter "
              + shown(rival)
              + ".");
    }
    notes.accept(
        "warning: "
            + file.name()
            + " splits at both "
            + both
            + ". Took the first, which gives more columns; --delimiter chooses.");
  }

  private static String shown(Layout layout) {
    return layout.delimiter() == '\t' ? "tab" : "'" + layout.delimiter() + "'";
  }

  private String declared() {
    try (Records records = open('\0', false)) {
      Fields first = records.next();
      Matcher hint = EXCEL_HINT.matcher(first == null ? "" : String.valueOf(first.cell(0)));
      return hint.matches() && !hint.group(1).equals("\"") ? hint.group(1) : DELIMITERS;
    } catch (InvalidInputException startsWithQuotedName) {
      return DELIMITERS;
    }
  }

  static boolean isHint(@Nullable String cell) {
    return cell != null && cell.matches("sep=.?");
  }

  private boolean hasEscapedQuote() {
    try (Reader text = CsvRecords.text(file, options.encoding())) {
      char[] start = new char[ESCAPE_SAMPLE];
      return new String(start, 0, IOUtils.read(text, start)).contains("\\\"");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean isWellFormed(char delimiter, boolean backslashes) {
    try (Records records = open(delimiter, backslashes)) {
      long characters = 0;
      for (Fields next = records.next(); next != null; next = records.next()) {
        characters += next.characters() + next.cells().size();
        if (characters > ESCAPE_SAMPLE) {
          break;
        }
      }
      return true;
    } catch (InvalidInputException malformed) {
      return false;
    }
  }

  private Records open(char delimiter, boolean backslashes) {
    return new CsvRecords(file, delimiter, backslashes, options.encoding());
  }
}
