package io.varve.cli.internal.load;

import io.varve.error.InvalidInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet, with dates in ISO form and formulas as their saved results. */
final class SheetRecords implements Records {
  /** What a number's format makes of it. A workbook has no other mark of a date. */
  private enum Meaning {
    NUMBER,
    /** With leading zeros, as a postal code has. */
    CODE,
    DATE,
    TIMESTAMP,
    TIME;

    static Meaning of(int id, String format) {
      // These stand for a date or time in the workbook's language, and are not spelled out.
      if (format.isEmpty() && ((id >= 27 && id <= 36) || (id >= 50 && id <= 58))) {
        return id == 32 || id == 33 ? TIME : DATE;
      }
      String letters = DECORATION.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
      boolean hasTime = letters.contains("h") || letters.contains("s");
      if (letters.contains("y") || letters.contains("d") || (letters.contains("m") && !hasTime)) {
        return hasTime ? TIMESTAMP : DATE;
      }
      // With brackets it is a duration, which may pass 24 hours.
      return hasTime && !letters.contains("[") ? TIME : format.matches("00+") ? CODE : NUMBER;
    }
  }

  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*+\"|[\\\\_*].|\\[(?![hms]++])[^]]*+]|general");
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  /** The digits that Excel shows. Beyond them, a computed value has only binary noise. */
  private static final MathContext SHOWN = new MathContext(15);

  private final Workbook workbook;
  private final Consumer<String> notes;
  private final ReadableWorkbook open;
  private final Iterator<Row> rows;
  private final Map<Integer, Meaning> meanings = new HashMap<>();
  private @Nullable Row waiting;
  private long line;
  private boolean warnedOfFormulas;

  SheetRecords(Workbook workbook, int sheet, Consumer<String> notes) {
    this.workbook = workbook;
    this.notes = notes;
    open = workbook.open();
    try {
      rows = open.getSheet(sheet).orElseThrow().openStream().iterator();
    } catch (IOException | RuntimeException e) {
      close();
      throw workbook.unreadable(e);
    }
  }

  @Override
  public @Nullable Fields next() {
    try {
      Row row = waiting != null ? waiting : rows.hasNext() ? rows.next() : null;
      waiting = null;
      if (row == null) {
        return null;
      }
      // A sheet leaves out its empty rows, one of which may set a title apart.
      if (row.getRowNum() > line + 1) {
        waiting = row;
        line = row.getRowNum() - 1L;
        return new Fields(line, new ArrayList<>(), false, 0, null);
      }
      line++;
      return fields(row);
    } catch (InvalidInputException e) {
      throw e;
    } catch (RuntimeException e) {
      throw workbook.unreadable(e);
    }
  }

  private Fields fields(Row row) {
    List<@Nullable String> cells = new ArrayList<>();
    BitSet numbers = new BitSet();
    int characters = 0;
    for (Cell cell : row) {
      String text = cell == null ? null : text(cell);
      characters += text == null ? 0 : text.length();
      if (cells.size() == MAX_FIELDS || characters > MAX_CHARACTERS) {
        throw new InvalidInputException(workbook.name() + ", line " + line + ": " + LIMIT + ".");
      }
      numbers.set(
          cells.size(),
          cell != null && cell.getValue() instanceof BigDecimal && meaning(cell) == Meaning.NUMBER);
      cells.add(text == null || text.isBlank() ? null : text.strip());
    }
    return new Fields(line, cells, false, characters, numbers);
  }

  private @Nullable String text(Cell cell) {
    Object value = cell.getValue();
    if (value instanceof BigDecimal number) {
      return number(cell, number);
    }
    if (value == null && cell.getType() == CellType.FORMULA && !warnedOfFormulas) {
      warnedOfFormulas = true;
      notes.accept(
          "warning: "
              + workbook.name()
              + ": formulas with no saved result, as in "
              + cell.getAddress()
              + ", are read as null. A spreadsheet program computes them when it saves the file.");
    }
    return value == null
        ? null
        : ESCAPE
            .matcher(value.toString())
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  private String number(Cell cell, BigDecimal stored) {
    Meaning meaning = meaning(cell);
    if (meaning == Meaning.NUMBER || meaning == Meaning.CODE || stored.signum() < 0) {
      BigDecimal number =
          cell.getType() == CellType.FORMULA
              ? withoutNoise(stored)
              : stored.scale() > 0 ? BigDecimal.valueOf(stored.doubleValue()) : stored;
      number = number.stripTrailingZeros();
      String text = Math.abs(number.scale()) > 38 ? number.toString() : number.toPlainString();
      boolean padded = meaning == Meaning.CODE && number.signum() >= 0 && number.scale() <= 0;
      return padded
          ? "0".repeat(Math.max(0, cell.getDataFormatString().length() - text.length())) + text
          : text;
    }
    LocalDateTime time = cell.asDate();
    if (meaning == Meaning.TIME && stored.compareTo(BigDecimal.ONE) < 0) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    return meaning == Meaning.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? time.toLocalDate().toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
  }

  /** A whole number that a double holds exactly has no noise, however many its digits. */
  private static BigDecimal withoutNoise(BigDecimal result) {
    boolean exact = result.scale() <= 0 && Math.abs(result.doubleValue()) <= 0x1p53;
    return exact ? result : result.round(SHOWN);
  }

  private Meaning meaning(Cell cell) {
    return meanings.computeIfAbsent(
        Objects.requireNonNullElse(cell.getDataFormatId(), 0),
        id -> Meaning.of(id, Objects.toString(cell.getDataFormatString(), "")));
  }

  @Override
  public void close() {
    try {
      open.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
