package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.error.InvalidInputException;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.TextValues;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads constants out of DuckDB's syntax tree, as values of a column's type. It answers only where
 * Varve and DuckDB are sure to compare the two alike.
 */
final class Constants {
  private static final Map<String, Type> CASTS =
      Map.of(
          "BOOLEAN", Type.BOOLEAN,
          "DATE", Type.DATE,
          "TIME", Type.TIME,
          "TIMESTAMP", Type.TIMESTAMP,
          "TIMESTAMP WITH TIME ZONE", Type.TIMESTAMPTZ,
          "UUID", Type.UUID);
  private static final Map<String, ChronoUnit> INTERVALS =
      Map.of(
          "to_years",
          ChronoUnit.YEARS,
          "to_months",
          ChronoUnit.MONTHS,
          "to_days",
          ChronoUnit.DAYS,
          "to_hours",
          ChronoUnit.HOURS,
          "to_minutes",
          ChronoUnit.MINUTES);
  private static final int DOUBLE_BITS = 53;
  private static final int DOUBLE_POWERS_OF_TEN = 22;

  private final List<@Nullable Object> parameters;

  private final Supplier<Instant> now;

  /** The supplier gives what {@code now()} will be when the query runs. */
  Constants(List<@Nullable Object> parameters, Supplier<Instant> now) {
    this.parameters = parameters;
    this.now = now;
  }

  @Nullable Object valueFor(Type column, JsonNode node) {
    try {
      Object given = evaluate(node);
      Object value = given == null ? null : coerce(column, given);
      return value == null ? null : JavaValues.toJava(column, JavaValues.toStored(column, value));
    } catch (InvalidInputException | ArithmeticException | DateTimeException notOfThatType) {
      return null;
    }
  }

  private @Nullable Object evaluate(JsonNode node) {
    return switch (node.path("class").asText()) {
      case "CONSTANT" -> literal(node.path("value"));
      case "PARAMETER" -> parameter(parameters.get(node.path("identifier").asInt() - 1));
      case "FUNCTION" -> node.has("schema") ? null : call(node);
      case "CAST" -> {
        Type type = CASTS.get(node.path("cast_type").path("id").asText());
        yield type != null && evaluate(node.path("child")) instanceof String text
            ? parse(type, text)
            : null;
      }
      default -> null;
    };
  }

  private @Nullable Object call(JsonNode node) {
    String name = node.path("function_name").asText();
    JsonNode operands = node.path("children");
    if (name.equals("now") && operands.isEmpty()) {
      return now.get();
    }
    if (operands.size() != 2 || !(name.equals("+") || name.equals("-"))) {
      return null;
    }
    int sign = name.equals("+") ? 1 : -1;
    Object left = evaluate(operands.get(0));
    if (left instanceof BigDecimal number) {
      return evaluate(operands.get(1)) instanceof BigDecimal other
          ? number.add(sign > 0 ? other : other.negate())
          : null;
    }
    return shift(left, sign, operands.get(1));
  }

  /** {@code INTERVAL 90 DAY} is parsed as {@code to_days(trunc(90::DOUBLE)::INTEGER)}. */
  private @Nullable Object shift(@Nullable Object time, int sign, JsonNode interval) {
    ChronoUnit unit = INTERVALS.get(interval.path("function_name").asText());
    JsonNode truncated = interval.at("/children/0/child");
    if (unit == null
        || !truncated.path("function_name").asText().equals("trunc")
        || !truncated.at("/children/0/cast_type/id").asText().equals("DOUBLE")) {
      return null;
    }
    Object given = evaluate(truncated.at("/children/0/child"));
    Object count =
        given instanceof String text ? TextValues.parse(Type.decimal(9, 0), text) : given;
    if (!(count instanceof BigDecimal whole)) {
      return null;
    }
    long amount = (long) sign * whole.intValueExact();
    if (time instanceof Instant instant) {
      return instant.atOffset(ZoneOffset.UTC).plus(amount, unit).toInstant();
    }
    Object start = time instanceof LocalDate date ? date.atStartOfDay() : time;
    return start instanceof LocalDateTime local ? local.plus(amount, unit) : null;
  }

  private static @Nullable Object parameter(@Nullable Object value) {
    // A time finer than a microsecond has another type in DuckDB, and would be cut short here.
    if (value instanceof Temporal time
        && time.isSupported(ChronoField.NANO_OF_SECOND)
        && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
      return null;
    }
    return value instanceof Integer || value instanceof Long
        ? BigDecimal.valueOf(((Number) value).longValue())
        : value;
  }

  private static @Nullable Object literal(JsonNode constant) {
    JsonNode value = constant.path("value");
    int scale = constant.path("type").path("type_info").path("scale").asInt();
    return switch (constant.path("type").path("id").asText()) {
      case "VARCHAR" -> value.textValue();
      case "INTEGER", "BIGINT", "DECIMAL" ->
          value.isIntegralNumber() ? new BigDecimal(value.bigIntegerValue(), scale) : null;
      case "DOUBLE" -> value.isNumber() ? (Object) value.doubleValue() : null;
      default -> null;
    };
  }

  private static @Nullable Object coerce(Type column, Object given) {
    if (given instanceof String text) {
      if (column.kind() == Type.Kind.STRING) {
        return text;
      }
      return CASTS.containsValue(column) ? parse(column, text) : null;
    }
    if (given instanceof BigDecimal number) {
      return exact(column, number);
    }
    Object time =
        given instanceof LocalDate date && column.kind() != Type.Kind.DATE
            ? date.atStartOfDay()
            : given;
    return switch (column.kind()) {
      case DOUBLE -> given instanceof Double ? given : null;
      case FLOAT -> given instanceof Float ? given : null;
      case BOOLEAN, TIME, UUID, BINARY -> given;
      case DATE ->
          given instanceof LocalDateTime local && local.toLocalTime().equals(LocalTime.MIDNIGHT)
              ? local.toLocalDate()
              : given;
      case TIMESTAMP -> time;
      case TIMESTAMPTZ ->
          time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : time;
      default -> null;
    };
  }

  private static @Nullable Object exact(Type column, BigDecimal number) {
    // DuckDB divides by a power of ten, which rounds correctly only if both are exact doubles.
    boolean roundsCorrectly =
        number.unscaledValue().bitLength() < DOUBLE_BITS && number.scale() <= DOUBLE_POWERS_OF_TEN;
    return switch (column.kind()) {
      case INT, LONG -> number.toBigIntegerExact();
      case DECIMAL -> number;
      case DOUBLE -> roundsCorrectly ? (Object) Double.parseDouble(number.toString()) : null;
      case FLOAT ->
          number.scale() == 0 && Math.abs(number.doubleValue()) <= (1 << 24)
              ? (Object) number.floatValue()
              : null;
      default -> null;
    };
  }

  private static @Nullable Object parse(Type type, String text) {
    // DuckDB spells the keywords TRUE and FALSE as casts of these.
    if (type.kind() == Type.Kind.BOOLEAN && (text.equals("t") || text.equals("f"))) {
      return text.equals("t");
    }
    if (type.kind() == Type.Kind.BOOLEAN
        || text.isEmpty()
        || Character.digit(text.charAt(0), 16) < 0) {
      return null;
    }
    // DuckDB ignores the offset of a timestamp without a zone.
    Object value =
        type.kind() == Type.Kind.TIMESTAMP && text.matches(".*T.*[+-]\\d\\d:\\d\\d")
            ? OffsetDateTime.parse(text).toLocalDateTime()
            : TextValues.parse(type, text);
    // The two might round digits past a microsecond differently.
    return value.equals(JavaValues.toJava(type, JavaValues.toStored(type, value))) ? value : null;
  }
}
