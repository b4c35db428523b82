package io.varve.sql.internal.syntax;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Source;
import io.varve.internal.text.Token;
import io.varve.internal.text.Token.Kind;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.TextValues;
import io.varve.schema.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A literal or a bound parameter in one of Varve's own clauses, which DuckDB never sees. */
public record Value(Source source, Kind kind, String text, int start) {
  private static final Set<String> TYPES =
      Set.of("date", "time", "timestamp", "timestamptz", "timestamp_ns", "uuid");
  private static final Set<String> WORDS = Set.of("true", "false", "null");

  public static Value parse(Cursor cursor) {
    int start = cursor.peek().start();
    if (cursor.peek().isAny(TYPES) && cursor.peek(1).kind() == Kind.STRING) {
      cursor.next();
    }
    String sign = cursor.peek(1).kind() == Kind.NUMBER && cursor.accept("-") ? "-" : "";
    Token token = cursor.peek();
    if (!token.isAny(WORDS)
        && token.kind() != Kind.STRING
        && token.kind() != Kind.HEX
        && token.kind() != Kind.NUMBER
        && token.kind() != Kind.PARAMETER) {
      throw cursor.expected("a number, text in single quotes or a parameter");
    }
    return new Value(cursor.source(), token.kind(), sign + cursor.next().text(), start);
  }

  /** Whether this was given as a number, and not as text. */
  public boolean isNumber(List<@Nullable Object> parameters) {
    return kind == Kind.NUMBER || given(parameters) instanceof Number;
  }

  /** The Java value of this type that it spells or holds, or null. */
  public @Nullable Object orNull(Type type, List<@Nullable Object> parameters) {
    Object given = given(parameters) instanceof ClockTime time ? time.as(type) : given(parameters);
    if (given == null) {
      return null;
    }
    try {
      Object value = given instanceof String spelled ? TextValues.parse(type, spelled) : given;
      return JavaValues.toJava(type, JavaValues.toStored(type, value));
    } catch (InvalidInputException e) {
      throw error(e.getMessage());
    }
  }

  public Object as(Type type, List<@Nullable Object> parameters) {
    Object value = orNull(type, parameters);
    if (value == null) {
      throw error("it cannot be null");
    }
    return value;
  }

  public long asLong(List<@Nullable Object> parameters) {
    return (Long) as(Type.LONG, parameters);
  }

  public String asString(List<@Nullable Object> parameters) {
    return (String) as(Type.STRING, parameters);
  }

  /** A time, which is in UTC unless it has an offset. */
  public Instant asInstant(List<@Nullable Object> parameters) {
    Object given = given(parameters);
    if (given instanceof LocalDate date) {
      return date.atStartOfDay().toInstant(ZoneOffset.UTC);
    }
    return given instanceof LocalDateTime time
        ? time.toInstant(ZoneOffset.UTC)
        : (Instant) as(Type.TIMESTAMPTZ, parameters);
  }

  /** A length of time such as {@code 7d}, {@code 36h}, {@code 10m} or {@code 0s}. */
  public Duration asDuration(List<@Nullable Object> parameters) {
    if (given(parameters) instanceof Duration duration) {
      return duration;
    }
    String spelled = asString(parameters).strip();
    int digits = (int) spelled.chars().takeWhile(c -> c >= '0' && c <= '9').count();
    ChronoUnit unit =
        switch (spelled.substring(digits).strip().toLowerCase(Locale.ROOT)) {
          case "d", "day", "days" -> ChronoUnit.DAYS;
          case "h", "hour", "hours" -> ChronoUnit.HOURS;
          case "m", "minute", "minutes" -> ChronoUnit.MINUTES;
          case "s", "second", "seconds" -> ChronoUnit.SECONDS;
          default -> null;
        };
    if (unit == null || digits == 0 || digits > 9) {
      throw error(
          "write a length of time as a whole number and a unit: '7d', '36h', '10m' or '0s'");
    }
    return Duration.of(Integer.parseInt(spelled.substring(0, digits)), unit);
  }

  public InvalidInputException error(String problem) {
    return new InvalidInputException(source.describe(start, "Bad value", problem));
  }

  /** The parameter's value, or else the literal's text or bytes. */
  public @Nullable Object given(List<@Nullable Object> parameters) {
    if (kind == Kind.PARAMETER) {
      return parameters.get(Integer.parseInt(text) - 1);
    }
    if (kind == Kind.HEX) {
      return HexFormat.of().parseHex(text);
    }
    return kind == Kind.WORD && text.equalsIgnoreCase("null") ? null : text;
  }
}
