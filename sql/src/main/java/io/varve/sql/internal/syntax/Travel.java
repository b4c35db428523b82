package io.varve.sql.internal.syntax;

import io.varve.internal.text.Cursor;
import io.varve.internal.text.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A time-travel clause. */
public record Travel(Kind kind, Value value) {
  /** VERSION is a version, a snapshot ID or a ref. OFFSET is seconds from now. */
  public enum Kind {
    VERSION,
    TIMESTAMP,
    OFFSET,
    STATEMENT,
    BEFORE_STATEMENT
  }

  /** Whether a clause comes next. None of the keywords is reserved, so it takes several to tell. */
  static boolean isNext(Cursor cursor) {
    return cursor.at("FOR", "VERSION")
        || cursor.at("FOR", "TIMESTAMP")
        || cursor.at("FOR", "SYSTEM_VERSION")
        || cursor.at("FOR", "SYSTEM_TIME")
        || cursor.at("SYSTEM_VERSION", "AS")
        || cursor.at("SYSTEM_TIME", "AS")
        || cursor.at("VERSION", "AS")
        || cursor.at("TIMESTAMP", "AS")
        || cursor.at("AT", "(")
        || (cursor.at("BEFORE", "(") && cursor.peek(3).is("=>"));
  }

  public static @Nullable Travel parseIfPresent(Cursor cursor) {
    return isNext(cursor) ? parse(cursor) : null;
  }

  public static Travel parse(Cursor cursor) {
    if (cursor.accept("BEFORE")) {
      cursor.expect("(", "STATEMENT");
      return argument(cursor, Kind.BEFORE_STATEMENT);
    }
    if (cursor.accept("AT", "(")) {
      return argument(
          cursor, Kind.valueOf(cursor.oneOf("OFFSET", "TIMESTAMP", "VERSION", "STATEMENT")));
    }
    cursor.accept("FOR");
    String word = cursor.oneOf("VERSION", "TIMESTAMP", "SYSTEM_VERSION", "SYSTEM_TIME");
    Kind kind = word.endsWith("VERSION") ? Kind.VERSION : Kind.TIMESTAMP;
    cursor.expect("AS", "OF");
    return point(cursor, kind);
  }

  /** What follows the keywords. A time relative to now becomes an offset. */
  public static Travel point(Cursor cursor, Kind kind) {
    int start = cursor.peek().start();
    try {
      if (kind == Kind.TIMESTAMP
          && (cursor.accept("now", "(", ")") || cursor.accept("current_timestamp"))) {
        long seconds = 0;
        while (cursor.accept("-")) {
          seconds = Math.subtractExact(seconds, interval(cursor));
        }
        return offset(cursor, seconds, start);
      }
      Value value = Value.parse(cursor);
      if (kind != Kind.OFFSET || value.kind() != Token.Kind.NUMBER) {
        return new Travel(kind, value);
      }
      long seconds = value.asLong(List.of());
      while (cursor.accept("*")) {
        seconds = Math.multiplyExact(seconds, cursor.integer());
      }
      return offset(cursor, seconds, start);
    } catch (ArithmeticException e) {
      throw cursor.source().syntaxError(start, "this is too long ago");
    }
  }

  private static Travel offset(Cursor cursor, long seconds, int start) {
    return new Travel(
        Kind.OFFSET, new Value(cursor.source(), Token.Kind.NUMBER, Long.toString(seconds), start));
  }

  /**
   * The seconds in {@code INTERVAL 2 HOURS}, {@code INTERVAL '2' HOUR} or {@code INTERVAL '2
   * hours'}.
   */
  private static long interval(Cursor cursor) {
    cursor.expect("INTERVAL");
    Value amount = Value.parse(cursor);
    boolean unitFollows = amount.text().chars().allMatch(Character::isDigit);
    String text = amount.text() + (unitFollows ? cursor.name() : "");
    if (amount.kind() == Token.Kind.PARAMETER) {
      throw amount.error("give the whole time as the parameter");
    }
    return new Value(cursor.source(), Token.Kind.STRING, text, amount.start())
        .asDuration(List.of())
        .toSeconds();
  }

  private static Travel argument(Cursor cursor, Kind kind) {
    cursor.expect("=>");
    Travel travel = point(cursor, kind);
    cursor.expect(")");
    return travel;
  }
}
