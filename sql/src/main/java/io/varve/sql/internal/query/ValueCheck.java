package io.varve.sql.internal.query;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Limits;
import io.varve.internal.value.JavaValues;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.regex.Pattern;

/** Says what DuckDB's cast of a value to a primitive type loses without a word. */
final class ValueCheck {
  /** What becomes of a value that DuckDB's cast accepts. */
  enum Verdict {
    KEPT,
    ROUNDED,
    MISREAD
  }

  /** A shorter year would be read from the day or the month of 01/02/24. */
  private static final String DAY = "-?\\d{4,}[-/\\\\ ]\\d\\d?[-/\\\\ ]\\d\\d?(?: \\(BC\\))?";

  private static final String CLOCK = "\\d\\d?:\\d\\d?(?::\\d\\d?(?:\\.\\d*)?)?";
  private static final String UTC = "(?: ?(?:Z|UTC|[-+]00(?::?00)?))?";
  private static final String OFFSET = "(?: ?(?:Z|UTC|[-+]\\d\\d(?::?\\d\\d){0,2}))?";

  private static final Pattern DATE =
      orWord(DAY + "(?:[T ]\\s*00?:00(?::00(?:\\.0*)?)?" + UTC + ")?");
  private static final Pattern TIME = Pattern.compile(CLOCK + UTC);
  private static final Pattern LOCAL = orWord(DAY + "(?:[T ]\\s*" + CLOCK + UTC + ")?");
  private static final Pattern WITH_OFFSET = orWord(DAY + "(?:[T ]\\s*" + CLOCK + OFFSET + ")?");

  /** DuckDB itself refuses anything but a zone after the time. */
  private static final Pattern ZONED = orWord(DAY + "(?:[T ].*)?");

  private static final Pattern PAST_MICROS = Pattern.compile("\\.\\d{6}0*[1-9]");
  private static final Pattern PAST_NANOS = Pattern.compile("\\.\\d{9}0*[1-9]");

  /** The last three words are JSON's, and the cast refuses them in any other text. */
  private static final Pattern OTHER_NUMBER =
      Pattern.compile(
          "0x[\\da-f_]+|0b[01_]+|[-+]?(?:nan|inf|infinity)|null|true|false",
          Pattern.CASE_INSENSITIVE);

  private static final int FLOAT_DIGITS = 6;
  private static final int DOUBLE_DIGITS = 15;
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private ValueCheck() {}

  private static Pattern orWord(String pattern) {
    return Pattern.compile(pattern + "|-?inf(?:inity)?|epoch", Pattern.CASE_INSENSITIVE);
  }

  /** Whether the cast can lose anything from a value of the given type. */
  static boolean isNeeded(Type given, Type column) {
    boolean text = given.kind() == Type.Kind.STRING;
    boolean nanos =
        given.kind() == Type.Kind.TIMESTAMP_NS || given.kind() == Type.Kind.TIMESTAMPTZ_NS;
    return switch (column.kind()) {
      case INT, LONG, DECIMAL ->
          text
              || isFloating(given)
              || (given.kind() == Type.Kind.DECIMAL
                  && given.scale() > (column.kind() == Type.Kind.DECIMAL ? column.scale() : 0));
      case FLOAT -> text || given.kind() == Type.Kind.DOUBLE || digits(given) > FLOAT_DIGITS;
      case DOUBLE -> text || digits(given) > DOUBLE_DIGITS;
      case DATE ->
          text
              || nanos
              || given.kind() == Type.Kind.TIMESTAMP
              || given.kind() == Type.Kind.TIMESTAMPTZ;
      case BOOLEAN -> text || isNumeric(given);
      case TIME -> text || nanos || given.kind() == Type.Kind.TIMESTAMP;
      case TIMESTAMP, TIMESTAMPTZ -> text || nanos;
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> text;
      default -> false;
    };
  }

  /** Judges a Java value. One that the cast refuses by itself may get any verdict. */
  static Verdict of(Object value, Type column) {
    if (value instanceof CharSequence text) {
      return ofText(unquoted(text.toString().strip()), column);
    }
    if (value instanceof Number number) {
      boolean lossy =
          column.kind() == Type.Kind.BOOLEAN
              ? number.doubleValue() != 0 && number.doubleValue() != 1
              : isNumeric(column) && !fits(number, column);
      return lossy ? Verdict.ROUNDED : Verdict.KEPT;
    }
    Object time =
        value instanceof Instant instant ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : value;
    if (!(time instanceof Temporal clock) || !clock.isSupported(ChronoField.NANO_OF_DAY)) {
      return Verdict.KEPT;
    }
    if (column.kind() == Type.Kind.TIME && clock.isSupported(ChronoField.EPOCH_DAY)) {
      return Verdict.ROUNDED;
    }
    long nanos = clock.getLong(ChronoField.NANO_OF_DAY);
    return switch (column.kind()) {
      case DATE -> nanos == 0 ? Verdict.KEPT : Verdict.ROUNDED;
      case TIME, TIMESTAMP, TIMESTAMPTZ -> nanos % 1000 == 0 ? Verdict.KEPT : Verdict.ROUNDED;
      default -> Verdict.KEPT;
    };
  }

  /** What to do about text that would be misread. */
  static String remedy(Type column) {
    return switch (column.kind()) {
      case DATE -> "Write it like 2026-10-20, or read it with strptime.";
      case TIME -> "Write it like 22:31:08, or read it with strptime.";
      case TIMESTAMP, TIMESTAMP_NS ->
          "Write it like 2026-10-20 22:31:08, with no offset, or read it with strptime. A cast to TIMESTAMPTZ converts an offset to UTC.";
      case TIMESTAMPTZ, TIMESTAMPTZ_NS ->
          "Write it like 2026-10-20 22:31:08+00:00, or read it with strptime.";
      default -> "Write a plain number, and CAST it if it is to be rounded.";
    };
  }

  private static Verdict ofText(String text, Type column) {
    return switch (column.kind()) {
      case DATE -> ofTime(text, DATE, PAST_MICROS);
      case TIME -> ofTime(text, TIME, PAST_MICROS);
      case TIMESTAMP -> ofTime(text, LOCAL, PAST_MICROS);
      case TIMESTAMPTZ -> ofTime(text, ZONED, PAST_MICROS);
      case TIMESTAMP_NS -> ofTime(text, LOCAL, PAST_NANOS);
      case TIMESTAMPTZ_NS -> ofTime(text, WITH_OFFSET, PAST_NANOS);
      default -> isNumeric(column) ? ofNumber(text, column) : Verdict.KEPT;
    };
  }

  private static Verdict ofTime(String text, Pattern whole, Pattern tooFine) {
    if (!whole.matcher(text).matches()) {
      return Verdict.MISREAD;
    }
    return text.indexOf('.') >= 0 && tooFine.matcher(text).find() ? Verdict.ROUNDED : Verdict.KEPT;
  }

  private static Verdict ofNumber(String text, Type column) {
    if (text.length() > Limits.NUMBER_LENGTH) {
      return Verdict.MISREAD;
    }
    BigDecimal number;
    try {
      number = new BigDecimal(text.replace("_", ""));
    } catch (NumberFormatException notDecimal) {
      // Of the rest, DuckDB would take some: a spreadsheet's " - " is 0 to it, and "1e " is 1.
      return OTHER_NUMBER.matcher(text).matches() ? Verdict.KEPT : Verdict.MISREAD;
    }
    if (fits(number, column)) {
      return Verdict.KEPT;
    }
    double nearest = column.kind() == Type.Kind.FLOAT ? number.floatValue() : number.doubleValue();
    return isFloating(column) && Double.isFinite(nearest) && nearest != 0
        ? Verdict.ROUNDED
        : Verdict.MISREAD;
  }

  private static boolean fits(Number number, Type column) {
    if (column.kind() == Type.Kind.DOUBLE
        && number instanceof Long whole
        && whole > -EXACT_IN_DOUBLE
        && whole < EXACT_IN_DOUBLE) {
      return true;
    }
    try {
      JavaValues.toStored(column, number);
      return true;
    } catch (InvalidInputException lossy) {
      return false;
    }
  }

  /** A JSON string comes with its quotes, which the cast refuses in any other text. */
  private static String unquoted(String text) {
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
        ? text.substring(1, text.length() - 1).strip()
        : text;
  }

  static boolean isNumeric(Type type) {
    return isFloating(type) || digits(type) > 0;
  }

  private static boolean isFloating(Type type) {
    return type.kind() == Type.Kind.FLOAT || type.kind() == Type.Kind.DOUBLE;
  }

  private static int digits(Type type) {
    return switch (type.kind()) {
      case INT -> 10;
      case LONG -> 19;
      case DECIMAL -> type.precision();
      default -> 0;
    };
  }
}
