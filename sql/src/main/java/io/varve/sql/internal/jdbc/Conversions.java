package io.varve.sql.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.data.Row;
import io.varve.data.Variant;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Limits;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.TextValues;
import io.varve.schema.Type;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** JDBC's conversions between classes. One that would change a value is refused. */
final class Conversions {
  /** The types as which text is parsed. */
  private static final Map<Class<?>, Type> PARSED =
      Map.ofEntries(
          Map.entry(Float.class, Type.DOUBLE),
          Map.entry(Double.class, Type.DOUBLE),
          Map.entry(LocalDate.class, Type.DATE),
          Map.entry(Date.class, Type.DATE),
          Map.entry(LocalTime.class, Type.TIME),
          Map.entry(Time.class, Type.TIME),
          Map.entry(LocalDateTime.class, Type.TIMESTAMP),
          Map.entry(Timestamp.class, Type.TIMESTAMP),
          Map.entry(Instant.class, Type.TIMESTAMPTZ),
          Map.entry(OffsetDateTime.class, Type.TIMESTAMPTZ),
          Map.entry(ZonedDateTime.class, Type.TIMESTAMPTZ),
          Map.entry(UUID.class, Type.UUID),
          Map.entry(Variant.class, Type.VARIANT));

  private Conversions() {}

  /**
   * A column's value as a class, which for {@code Object} is the one that JDBC maps its type to.
   */
  static @Nullable Object read(
      Type type, @Nullable Object value, Class<?> as, @Nullable Calendar calendar)
      throws SQLException {
    if (value == null) {
      return null;
    }
    Class<?> wanted = as == Object.class ? JdbcTypes.javaClass(type) : as;
    if (value instanceof List<?> elements && (wanted == Array.class || wanted.isArray())) {
      JdbcArray array = new JdbcArray(type.fields().get(0).type(), elements);
      return wanted == Array.class ? array.self : array.as(wanted.getComponentType());
    }
    if (value instanceof Row row && (wanted == Struct.class || wanted == Map.class)) {
      return wanted == Map.class ? row.toMap() : new JdbcStruct(type, row);
    }
    return convert(value, wanted, calendar);
  }

  /** A value of Varve's API as another class. */
  static Object convert(Object value, Class<?> to, @Nullable Calendar calendar)
      throws SQLException {
    if (to.isInstance(value)) {
      return value;
    }
    Object converted;
    try {
      converted = attempt(value, to, calendar);
    } catch (ArithmeticException e) {
      throw new SQLDataException(
          JavaValues.describe(value) + " does not fit a " + to.getSimpleName() + ".", "22003", e);
    } catch (InvalidInputException e) {
      throw new SQLDataException(e.getMessage() + ".", "22018", e);
    }
    if (converted == null) {
      throw new SQLDataException(
          JavaValues.describe(value) + " cannot be converted to " + to.getSimpleName() + ".",
          "22018");
    }
    return converted;
  }

  private static @Nullable Object attempt(Object value, Class<?> to, @Nullable Calendar calendar)
      throws SQLException {
    if (to == String.class || to == Reader.class) {
      return to == String.class ? text(value) : new StringReader(text(value));
    }
    if (value instanceof String text) {
      Object parsed = parse(text, to);
      return parsed == null ? null : convert(parsed, to, calendar);
    }
    if (value instanceof Boolean truth) {
      return number(truth ? 1 : 0, to);
    }
    if (value instanceof Number number) {
      return number(number, to);
    }
    if (value instanceof byte[] bytes) {
      return to == InputStream.class ? new ByteArrayInputStream(bytes) : null;
    }
    if (to == Date.class
        || to == Time.class
        || to == Timestamp.class
        || to == java.util.Date.class) {
      return SqlTimes.convert(value, to == java.util.Date.class ? Timestamp.class : to, calendar);
    }
    if (value instanceof Instant instant) {
      return to == OffsetDateTime.class
          ? instant.atOffset(ZoneOffset.UTC)
          : to == ZonedDateTime.class ? instant.atZone(ZoneOffset.UTC) : null;
    }
    if (value instanceof LocalDateTime time && to == LocalDate.class) {
      return time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : null;
    }
    return value instanceof LocalDate date && to == LocalDateTime.class
        ? date.atStartOfDay()
        : null;
  }

  private static @Nullable Object parse(String text, Class<?> to) {
    if (to == InputStream.class || to == byte[].class) {
      return text.getBytes(UTF_8);
    }
    Type type = PARSED.get(to);
    if (type == null && to == Boolean.class && !text.strip().matches("[01]")) {
      type = Type.BOOLEAN;
    } else if (type == null && (to == Boolean.class || Number.class.isAssignableFrom(to))) {
      type = Type.decimal(38, 0);
    }
    return type == null ? null : TextValues.parse(type, text);
  }

  private static @Nullable Object number(Number value, Class<?> to) {
    if (to == Double.class || to == Float.class) {
      return floating(
          value, to == Double.class ? (Number) value.doubleValue() : (Number) value.floatValue());
    }
    if (to == Long.class && value instanceof Integer) {
      return value.longValue();
    }
    if (to == Boolean.class) {
      int bit = exact(value).intValueExact();
      return bit == 0 || bit == 1 ? (Object) (bit == 1) : null;
    }
    if (to == BigDecimal.class) {
      return new BigDecimal(finite(value).toString());
    }
    if (to == BigInteger.class) {
      return ((BigDecimal) JavaValues.toStored(Type.decimal(38, 0), exact(value))).toBigInteger();
    }
    if (to == Long.class) {
      return exact(value).longValueExact();
    }
    if (to == Integer.class) {
      return exact(value).intValueExact();
    }
    if (to == Short.class) {
      return exact(value).shortValueExact();
    }
    return to == Byte.class ? (Object) exact(value).byteValueExact() : null;
  }

  /** A fraction goes to the nearest floating-point number, but an integer must stay what it is. */
  private static Number floating(Number value, Number nearest) {
    boolean whole =
        value instanceof Long
            || value instanceof Integer
            || value instanceof BigInteger
            || (value instanceof BigDecimal decimal && decimal.scale() <= 0);
    boolean overflows =
        Double.isInfinite(nearest.doubleValue())
            && !(value instanceof Double wide && wide.isInfinite())
            && !(value instanceof Float);
    boolean vanishes = nearest.doubleValue() == 0 && exact(value).signum() != 0;
    if (overflows || vanishes || (whole && exact(nearest).compareTo(exact(value)) != 0)) {
      throw new ArithmeticException();
    }
    return nearest;
  }

  private static BigDecimal exact(Number value) {
    if (value instanceof BigDecimal || value instanceof BigInteger) {
      return value instanceof BigInteger whole ? new BigDecimal(whole) : (BigDecimal) value;
    }
    return value instanceof Double || value instanceof Float
        ? new BigDecimal(finite(value).doubleValue())
        : BigDecimal.valueOf(value.longValue());
  }

  private static Number finite(Number value) {
    if (!Double.isFinite(value.doubleValue())) {
      throw new ArithmeticException();
    }
    return value;
  }

  private static String text(@Nullable Object value) {
    if (value instanceof BigDecimal decimal && Math.abs(decimal.scale()) <= Limits.NUMBER_LENGTH) {
      return decimal.toPlainString();
    }
    if (value instanceof byte[] bytes) {
      return HexFormat.of().withUpperCase().formatHex(bytes);
    }
    if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    if (value instanceof LocalDateTime time) {
      return time.toLocalDate() + " " + text(time.toLocalTime());
    }
    if (value instanceof Instant instant) {
      return text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00:00";
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Conversions::text).collect(Collectors.joining(", ", "[", "]"));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> text(entry.getKey()) + "=" + text(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value instanceof Row row ? text(row.toMap()) : String.valueOf(value);
  }
}
