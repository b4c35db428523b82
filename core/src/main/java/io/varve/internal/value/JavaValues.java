package io.varve.internal.value;

import static java.util.Objects.requireNonNullElse;

import io.varve.data.Row;
import io.varve.data.Variant;
import io.varve.error.InvalidInputException;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Converts primitives between the Java values of the API and {@link StoredValues stored values}.
 */
public final class JavaValues {
  private static final long MICROS = 1_000_000;
  private static final long NANOS = 1_000_000_000;

  private JavaValues() {}

  /**
   * Converts without loss, except that times are cut to the column's precision.
   *
   * @throws InvalidInputException with a clause about the value, to which the caller adds the table
   *     and column
   */
  public static Object toStored(Type type, Object value) {
    Object stored;
    try {
      stored = convert(type, value);
    } catch (ArithmeticException e) {
      throw new InvalidInputException(describe(value) + " does not fit the type " + type, e);
    }
    if (stored == null) {
      throw new InvalidInputException(
          describe(value)
              + " is not a value of type "
              + type
              + "; use "
              + javaClass(type).getSimpleName());
    }
    return stored;
  }

  public static Object toJava(Type type, Object stored) {
    return switch (type.kind()) {
      case DATE -> LocalDate.ofEpochDay((Integer) stored);
      case TIME -> time((Long) stored);
      case TIMESTAMP, TIMESTAMP_NS ->
          LocalDateTime.ofInstant(instant(type, (Long) stored), ZoneOffset.UTC);
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> instant(type, (Long) stored);
      case STRING -> ((Bytes) stored).text();
      case UUID -> {
        ByteBuffer buffer = ByteBuffer.wrap(((Bytes) stored).array());
        yield new UUID(buffer.getLong(), buffer.getLong());
      }
      case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> ((Bytes) stored).array().clone();
      case VARIANT -> Variant.fromBytes(((Bytes) stored).array());
      default -> stored;
    };
  }

  /** The class of what a row gives for this type. */
  public static Class<?> javaClass(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.class;
      case INT -> Integer.class;
      case LONG -> Long.class;
      case FLOAT -> Float.class;
      case DOUBLE -> Double.class;
      case DECIMAL -> BigDecimal.class;
      case DATE -> LocalDate.class;
      case TIME -> LocalTime.class;
      case TIMESTAMP, TIMESTAMP_NS -> LocalDateTime.class;
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> Instant.class;
      case STRING -> String.class;
      case UUID -> UUID.class;
      case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> byte[].class;
      case VARIANT -> Variant.class;
      case STRUCT -> Row.class;
      case LIST -> List.class;
      case MAP -> Map.class;
      case UNKNOWN, UNSUPPORTED -> Void.class;
    };
  }

  /** A timestamp type's units in one second. */
  public static long unitsPerSecond(Type type) {
    return type.kind() == Type.Kind.TIMESTAMP_NS || type.kind() == Type.Kind.TIMESTAMPTZ_NS
        ? NANOS
        : MICROS;
  }

  /** A value and its class, short enough for a message. */
  public static String describe(Object value) {
    String text = value instanceof byte[] bytes ? bytes.length + " bytes" : value.toString();
    return "'"
        + (text.length() > 60 ? text.substring(0, 60) + "..." : text)
        + "' ("
        + value.getClass().getSimpleName()
        + ")";
  }

  private static @Nullable Object convert(Type type, Object value) {
    return switch (type.kind()) {
      case BOOLEAN -> value instanceof Boolean ? value : null;
      case INT -> value instanceof Number n ? (Object) Math.toIntExact(whole(n)) : null;
      case LONG -> value instanceof Number n ? (Object) whole(n) : null;
      case FLOAT ->
          value instanceof Float ? value : value instanceof Number n ? (Object) toFloat(n) : null;
      case DOUBLE ->
          value instanceof Double ? value : value instanceof Number n ? (Object) toDouble(n) : null;
      case DECIMAL -> value instanceof Number n ? decimal(type, exact(n)) : null;
      case DATE ->
          value instanceof LocalDate date ? (Object) Math.toIntExact(date.toEpochDay()) : null;
      case TIME -> value instanceof LocalTime time ? (Object) (time.toNanoOfDay() / 1000) : null;
      case TIMESTAMP, TIMESTAMP_NS ->
          value instanceof LocalDateTime time
              ? (Object) units(type, time.toInstant(ZoneOffset.UTC))
              : null;
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> zoned(type, value);
      case STRING ->
          value instanceof Enum<?> e
              ? Bytes.utf8(e.name())
              : value instanceof CharSequence || value instanceof Character
                  ? string(value.toString())
                  : null;
      case UUID ->
          value instanceof UUID id
              ? Bytes.wrap(
                  ByteBuffer.allocate(16)
                      .putLong(id.getMostSignificantBits())
                      .putLong(id.getLeastSignificantBits())
                      .array())
              : null;
      case FIXED, BINARY -> binary(type, value);
      case GEOMETRY, GEOGRAPHY -> shape(binary(type, value));
      case VARIANT -> variant(value);
      case UNKNOWN, STRUCT, LIST, MAP, UNSUPPORTED -> null;
    };
  }

  private static long whole(Number value) {
    if (value instanceof Long || value instanceof Integer) {
      return value.longValue();
    }
    boolean floating = value instanceof Double || value instanceof Float;
    return floating && Double.isFinite(value.doubleValue())
        ? new BigDecimal(value.doubleValue()).longValueExact()
        : exact(value).longValueExact();
  }

  /** A number may narrow if it is exact, or prints the same afterwards as 0.1 does. */
  private static float toFloat(Number number) {
    float narrow = number.floatValue();
    if (number instanceof Double d && (d.isNaN() || d == narrow)) {
      return narrow;
    }
    requireSame(number, narrow);
    return narrow;
  }

  private static double toDouble(Number number) {
    if (!(number instanceof Float)) {
      requireSame(number, number.doubleValue());
    }
    return number.doubleValue();
  }

  private static void requireSame(Number given, Number converted) {
    BigDecimal wanted = exact(given);
    if (exact(converted).compareTo(wanted) != 0
        && new BigDecimal(converted.doubleValue()).compareTo(wanted) != 0) {
      throw new ArithmeticException();
    }
  }

  private static BigDecimal exact(Number number) {
    try {
      return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
    } catch (NumberFormatException notFinite) {
      throw new ArithmeticException(notFinite.getMessage());
    }
  }

  private static BigDecimal decimal(Type type, BigDecimal value) {
    // Checked before rescaling, which would take for ever on an exponent such as 1E+999999999.
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() != 0
        && (wholeDigits > type.precision() - type.scale() || wholeDigits <= -type.scale())) {
      throw new ArithmeticException();
    }
    return value.setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  private static @Nullable Object zoned(Type type, Object value) {
    if (value instanceof OffsetDateTime time) {
      return units(type, time.toInstant());
    }
    if (value instanceof ZonedDateTime time) {
      return units(type, time.toInstant());
    }
    return value instanceof Instant instant ? (Object) units(type, instant) : null;
  }

  private static long units(Type type, Instant instant) {
    long perSecond = unitsPerSecond(type);
    long fraction = perSecond == NANOS ? instant.getNano() : instant.getNano() / 1000;
    // Borrowing a second keeps the product in range just above Long.MIN_VALUE.
    int borrow = instant.getEpochSecond() < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond() + borrow, perSecond),
        fraction - borrow * perSecond);
  }

  private static Instant instant(Type type, long units) {
    long perSecond = unitsPerSecond(type);
    return Instant.ofEpochSecond(
        Math.floorDiv(units, perSecond), Math.floorMod(units, perSecond) * (NANOS / perSecond));
  }

  private static LocalTime time(long micros) {
    if (micros < 0 || micros >= StoredValues.MICROS_PER_DAY) {
      throw new InvalidInputException(micros + " microseconds is not a time of day.");
    }
    return LocalTime.ofNanoOfDay(micros * 1000);
  }

  /** Java would encode half a surrogate pair as a question mark. */
  private static Bytes string(String text) {
    int at = 0;
    while (at < text.length()) {
      int codePoint = text.codePointAt(at);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw new InvalidInputException(
            "the text has half a surrogate pair at index " + at + ", which UTF-8 cannot hold");
      }
      at += Character.charCount(codePoint);
    }
    return Bytes.utf8(text);
  }

  private static Bytes variant(Object value) {
    if (value instanceof CharSequence) {
      throw new InvalidInputException(
          describe(value)
              + " could be JSON or a string; pass it through Variant.parse or Variant.of");
    }
    try {
      return Bytes.wrap(Variant.of(value).toBytes());
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "it is not a valid variant: " + requireNonNullElse(e.getCause(), e).getMessage(), e);
    }
  }

  /** Checks only the header of well-known binary: a byte order, and a type with its dimensions. */
  private static @Nullable Bytes shape(@Nullable Bytes wkb) {
    if (wkb == null) {
      return null;
    }
    byte[] bytes = wkb.array();
    int code =
        bytes.length < 9 || (bytes[0] & ~1) != 0
            ? 0
            : ByteBuffer.wrap(bytes)
                .order(bytes[0] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                .getInt(1);
    if (code % 1000 < 1 || code % 1000 > 17 || code >= 4000) {
      throw new InvalidInputException(
          describe(bytes)
              + " is not a shape in ISO well-known binary (WKB); from PostGIS, use ST_AsBinary");
    }
    return wkb;
  }

  private static @Nullable Bytes binary(Type type, Object value) {
    byte[] bytes;
    if (value instanceof byte[] array) {
      bytes = array.clone();
    } else if (value instanceof ByteBuffer buffer) {
      bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
    } else {
      return null;
    }
    if (type.kind() == Type.Kind.FIXED && bytes.length != type.length()) {
      throw new ArithmeticException();
    }
    return Bytes.wrap(bytes);
  }
}
