package io.varve.cli.internal.load;

import io.varve.cli.internal.load.Records.Fields;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** An Excel workbook that is safe to unpack. */
final class Workbook {
  private static final int MAX_RATIO = 100;
  private static final long ALWAYS_ALLOWED = 16 << 20;

  private final InputFile file;
  private boolean hasStyles;

  Workbook(InputFile file) {
    this.file = file;
    long size;
    try {
      size = Files.size(file.path());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try (ZipFile zip = ZipFile.builder().setPath(file.path()).get()) {
      measure(zip, Math.max(ALWAYS_ALLOWED, MAX_RATIO * size));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Unpacks every part, since the sizes that an archive declares may be false. */
  private void measure(ZipFile zip, long limit) throws IOException {
    long left = limit;
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      String part = entry.getName().toLowerCase(Locale.ROOT);
      hasStyles |= part.endsWith("styles.xml");
      long size;
      try (InputStream content = zip.getInputStream(entry)) {
        size = IOUtils.skip(content, left + 1);
      }
      left -= size;
      if (left < 0) {
        throw new InvalidInputException(
            file.name()
                + " unpacks to more than "
                + MAX_RATIO
                + " times its size, as a zip bomb does. If it is sound, save the sheet as CSV.");
      }
      if (part.endsWith("sharedstrings.xml") && size > Runtime.getRuntime().maxMemory() / 4) {
        throw new InvalidInputException(
            file.name()
                + " has "
                + Words.bytes(size)
                + " of text, which must fit in a quarter of the heap. Save the sheet as CSV, or"
                + " give Java more, as in JAVA_OPTS=-Xmx4g.");
      }
    }
  }

  /**
   * Finds the table in the sheet that the user named. Without a name it is in the first visible
   * sheet that has the table's columns or, failing that, more than a cover's single column.
   */
  Layout layout(TextOptions options, Names known, Consumer<String> notes) {
    List<Sheet> sheets = candidates(options.sheet());
    Comparator<Layout> evidence =
        Comparator.comparingLong((Layout layout) -> layout.likeness(known, options))
            .thenComparing(layout -> layout.header().extent() > 1 && layout.rows().size() > 1);
    List<String> filled = new ArrayList<>();
    Layout best = null;
    String chosen = "";
    for (Sheet sheet : sheets) {
      List<Fields> sample = new ArrayList<>();
      Layout.sample(() -> new SheetRecords(this, sheet.getIndex(), note -> {}), options, sample);
      Supplier<Records> records = () -> new SheetRecords(this, sheet.getIndex(), notes);
      Layout layout = Layout.of(records, ',', sample, options, known).orElse(null);
      if (layout != null) {
        filled.add(quoted(sheet));
        if (best == null || evidence.compare(layout, best) > 0) {
          best = layout;
          chosen = quoted(sheet);
        }
      }
    }
    if (best == null) {
      throw Layout.missing("Sheet " + quoted(sheets.get(0)) + " of " + file.name(), options);
    }
    if (filled.size() > 1) {
      notes.accept(
          "warning: "
              + file.name()
              + " has the sheets "
              + Words.list(filled)
              + ", and only "
              + chosen
              + " is read. --sheet chooses another.");
    }
    return best;
  }

  private List<Sheet> candidates(@Nullable String wanted) {
    List<Sheet> sheets;
    try (ReadableWorkbook book = open()) {
      sheets = book.getSheets().toList();
    } catch (IOException e) {
      throw unreadable(e);
    }
    List<Sheet> candidates =
        sheets.stream()
            .filter(
                sheet ->
                    wanted == null
                        ? sheet.getVisibility() == SheetVisibility.VISIBLE
                        : wanted.strip().equalsIgnoreCase(sheet.getName().strip()))
            .toList();
    if (candidates.isEmpty()) {
      throw new InvalidInputException(
          file.name()
              + (wanted == null ? " has no visible sheet" : " has no sheet '" + wanted + "'")
              + ". Pass --sheet with one of: "
              + Words.list(sheets.stream().map(Workbook::quoted).toList())
              + ".");
    }
    return candidates;
  }

  private static String quoted(Sheet sheet) {
    return "'" + sheet.getName() + "'";
  }

  String name() {
    return file.name();
  }

  ReadableWorkbook open() {
    try {
      return new ReadableWorkbook(file.path().toFile(), new ReadingOptions(hasStyles, false));
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  /** The library reports a malformed part with exceptions of many kinds. */
  InvalidInputException unreadable(Exception cause) {
    return new InvalidInputException(
        file.name()
            + " cannot be read as a workbook ("
            + cause.getMessage()
            + "). Save it as a plain .xlsx with no password, or as CSV.",
        cause);
  }
}
