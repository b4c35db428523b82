package io.varve.cli.internal.command;

import io.varve.cli.internal.load.TextOptions;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that settle what a text file or a workbook leaves open. */
final class TextFileOptions {
  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "The CSV separator, or 'tab'. Default: whichever of , ; tab and | fits.")
  private @Nullable String delimiter;

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "Such as windows-1252. Default: UTF-8, or as a byte-order mark says.")
  private @Nullable Charset encoding;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The CSV line with the column names. Default: the first below any title.")
  private @Nullable Integer headerLine;

  @Option(
      names = "--footer-rows",
      paramLabel = "N",
      description = "Leave out the last N rows of a CSV file, such as totals.")
  private @Nullable Integer footerRows;

  @Option(
      names = "--keep-empty-rows",
      description = "Import a CSV row of empty fields as a row of nulls.")
  private boolean keepEmptyRows;

  @Option(
      names = "--decimal-mark",
      paramLabel = "CHAR",
      description = "Whether . or , comes before a number's fraction.")
  private @Nullable Character decimalMark;

  @Option(
      names = "--date-format",
      paramLabel = "PATTERN",
      description = "How dates or timestamps are written, such as dd/MM/yyyy. May be repeated.")
  private List<String> dateFormats = new ArrayList<>();

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "Read this text as null. May be repeated.")
  private List<String> nullTexts = new ArrayList<>();

  @Option(
      names = "--no-header",
      description = "The first row is data, with its fields in the order of the table's columns.")
  private boolean noHeader;

  @Option(names = "--backslash-escapes", description = "In CSV, \\\" is a quote inside a field.")
  private boolean backslashEscapes;

  @Option(
      names = "--unescape-formulas",
      description = "Take off the ' that export puts before text such as =1 or @ana.")
  private boolean unescapeFormulas;

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description = "The sheet of a workbook. Default: the first.")
  private @Nullable String sheet;

  TextOptions options(VarveCommand varve) {
    if (decimalMark != null && decimalMark != '.' && decimalMark != ',') {
      throw varve.usage("--decimal-mark must be . or ,");
    }
    if ((headerLine != null && headerLine < 1) || (footerRows != null && footerRows < 0)) {
      throw varve.usage("--header-line counts from 1, and --footer-rows from 0.");
    }
    if (noHeader && headerLine != null) {
      throw varve.usage("Give only one of --no-header and --header-line.");
    }
    return new TextOptions(
        delimiter == null ? null : delimiter(varve, delimiter),
        encoding,
        headerLine,
        footerRows,
        keepEmptyRows,
        decimalMark,
        dateFormats.stream().map(pattern -> dateFormat(varve, pattern)).toList(),
        Set.copyOf(nullTexts),
        noHeader,
        backslashEscapes,
        unescapeFormulas,
        sheet);
  }

  private static Character delimiter(VarveCommand varve, String text) {
    if (text.equals("tab") || text.equals("\\t")) {
      return '\t';
    }
    if (!text.matches("[^\"\r\n]")) {
      throw varve.usage("--delimiter must be one character other than a quote, or 'tab'.");
    }
    return text.charAt(0);
  }

  private static DateTimeFormatter dateFormat(VarveCommand varve, String pattern) {
    String letters = pattern.replaceAll("'[^']*'", "");
    // With these slips, java.time would parse a timestamp and drop its time of day.
    boolean losesTime =
        letters.matches(".*[hK].*") != letters.contains("a")
            || (letters.matches(".*[msS].*") && !letters.matches(".*[HhkK].*"));
    if (losesTime || letters.matches(".*[%YD].*")) {
      throw varve.usage(
          "--date-format "
              + pattern
              + ": use yyyy, MM and dd for the date, and HH:mm:ss or hh:mm a for the time.");
    }
    try {
      // Strict, so that 31 February is refused, which makes yyyy need an era.
      return new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern(pattern)
          .parseDefaulting(ChronoField.ERA, 1)
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw varve.usage("--date-format " + pattern + ": " + e.getMessage() + ".");
    }
  }
}
