package io.varve.cli.internal.load;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a piece of text looks like, under any of the conventions that we read. */
enum Shape {
  BOOLEAN,
  NUMBER,
  DATE,
  TIMESTAMP,
  TIMESTAMPTZ,
  TIME,
  TEXT,
  STRUCT,
  LIST;

  private static final Pattern CLOCK =
      Pattern.compile("([01]\\d|2[0-3])(:[0-5]\\d){2}(\\.\\d{1,6})?");

  /** Codes such as 192.168.100.200, 555 123 456, 12E45 and +15551234 must not lose their form. */
  private static final Pattern CODE =
      Pattern.compile("\\d{1,3}((\\.\\d{3}){3,}+|( \\d{3})++)|\\d{2,}[eE]\\d+|\\+\\d{7,}");

  static Shape of(String text) {
    if (Spellings.isPlainNumber(text, true)) {
      return isCode(text) ? TEXT : NUMBER;
    }
    Temporal iso = IsoText.parse(text);
    if (iso != null) {
      return iso instanceof LocalDate ? DATE : iso instanceof Instant ? TIMESTAMPTZ : TIMESTAMP;
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return BOOLEAN;
    }
    if (isSpelledNumber(text)) {
      return NUMBER;
    }
    for (boolean dayFirst : new boolean[] {true, false}) {
      String date = Spellings.date(text, dayFirst);
      if (date != null) {
        return ofDate(date);
      }
    }
    if (Spellings.hasShortYear(text)) {
      return text.contains(":") ? TIMESTAMP : DATE;
    }
    // 12:30 may as well be a score or minutes and seconds.
    return CLOCK.matcher(text).matches() ? TIME : TEXT;
  }

  /** The shape of a date that {@link Spellings} has respelled. */
  static Shape ofDate(String iso) {
    int time = iso.indexOf('T');
    if (time < 0) {
      return DATE;
    }
    return iso.endsWith("Z") || iso.indexOf('+', time) > 0 || iso.indexOf('-', time) > 0
        ? TIMESTAMPTZ
        : TIMESTAMP;
  }

  /** A column of both; null if that must be text. */
  @Nullable Shape with(Shape other) {
    if (this == other) {
      return this;
    }
    return EnumSet.of(this, other).equals(EnumSet.of(DATE, TIMESTAMP)) ? TIMESTAMP : null;
  }

  private static boolean isSpelledNumber(String text) {
    if (isCode(text) || CODE.matcher(text).matches()) {
      return false;
    }
    return Spellings.number(text, '.') != null
        || Spellings.number(text, ',') != null
        || Spellings.isNonFinite(text);
  }

  static boolean isCode(String text) {
    return text.length() > 1 && text.charAt(0) == '0' && Character.isDigit(text.charAt(1));
  }
}
