package io.varve.sql.internal.syntax;

import io.varve.schema.Type;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;

/**
 * A parameter that is a local time to a column without a zone, and an instant to one with a zone,
 * as JDBC's {@code Timestamp} is.
 */
public record ClockTime(OffsetDateTime time) {
  /** The value that it has for a type. */
  public Object as(Type type) {
    return type.kind() == Type.Kind.TIMESTAMPTZ || type.kind() == Type.Kind.TIMESTAMPTZ_NS
        ? time.toInstant()
        : time.toLocalDateTime();
  }

  /** Text that DuckDB casts to either type, ignoring the offset for a plain timestamp. */
  @Override
  public String toString() {
    String text = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    return text.startsWith("+") ? text.substring(1) : text;
  }
}
