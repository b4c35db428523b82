package io.varve.sql.internal.jdbc;

import io.varve.data.Row;
import io.varve.sql.internal.syntax.ClockTime;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns what an app gives a setter into a parameter of the session, which shares nothing with it.
 */
final class Parameters {
  private Parameters() {}

  /** With no calendar, {@code java.sql}'s dates and times are in the JVM's zone. */
  static @Nullable Object of(@Nullable Object value, @Nullable Calendar calendar)
      throws SQLException {
    if (value == null || value instanceof String || value instanceof Number) {
      return value;
    }
    if (value instanceof java.util.Date date) {
      return SqlTimes.parameter(date, calendar);
    }
    if (value instanceof Calendar own) {
      return SqlTimes.parameter(own.getTime(), own);
    }
    if (value instanceof byte[] bytes) {
      return bytes.clone();
    }
    if (value instanceof InputStream || value instanceof Reader) {
      return read(value, -1);
    }
    if (value instanceof Blob blob) {
      return read(blob.getBinaryStream(), -1);
    }
    if (value instanceof Clob clob) {
      return read(clob.getCharacterStream(), -1);
    }
    return nested(value);
  }

  private static Object nested(Object value) throws SQLException {
    if (value instanceof Array array) {
      return nested(JdbcArray.elements(array));
    }
    if (value instanceof JdbcStruct struct) {
      return nested(struct.row());
    }
    if (value instanceof Row row) {
      Map<String, @Nullable Object> fields = row.toMap();
      for (Map.Entry<String, @Nullable Object> field : fields.entrySet()) {
        field.setValue(of(field.getValue(), null));
      }
      return Row.from(fields);
    }
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        copy.put(of(entry.getKey(), null), of(entry.getValue(), null));
      }
      return copy;
    }
    Object array = value instanceof Collection<?> elements ? elements.toArray() : value;
    if (!array.getClass().isArray()) {
      return value instanceof CharSequence ? value.toString() : value;
    }
    List<@Nullable Object> copy = new ArrayList<>();
    for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
      copy.add(of(java.lang.reflect.Array.get(array, i), null));
    }
    return copy;
  }

  /** Converted to one of {@link Types}. */
  static @Nullable Object as(@Nullable Object given, int sqlType) throws SQLException {
    Object value = of(given, null);
    if (value == null) {
      return null;
    }
    if (sqlType == Types.TIMESTAMP || sqlType == Types.TIMESTAMP_WITH_TIMEZONE) {
      if (given instanceof Timestamp time && sqlType == Types.TIMESTAMP_WITH_TIMEZONE) {
        return value instanceof ClockTime clock ? clock.time() : time.toInstant();
      }
      Class<?> parsed = sqlType == Types.TIMESTAMP ? LocalDateTime.class : Instant.class;
      if (value instanceof LocalDateTime
          || value instanceof ClockTime
          || value instanceof Instant
          || value instanceof OffsetDateTime
          || value instanceof ZonedDateTime) {
        return value;
      }
      return Conversions.convert(value, parsed, null);
    }
    Object local = value instanceof ClockTime clock ? clock.time().toLocalDateTime() : value;
    if (local instanceof LocalDateTime time && (sqlType == Types.DATE || sqlType == Types.TIME)) {
      return sqlType == Types.DATE ? time.toLocalDate() : time.toLocalTime();
    }
    Class<?> wanted = JdbcTypes.parameterClass(sqlType);
    return wanted == Object.class ? value : Conversions.convert(local, wanted, null);
  }

  static @Nullable Object as(@Nullable Object given, int sqlType, int scaleOrLength)
      throws SQLException {
    boolean stream = given instanceof InputStream || given instanceof Reader;
    Object value = as(stream ? read(given, scaleOrLength) : given, sqlType);
    if (value instanceof BigDecimal decimal
        && (sqlType == Types.DECIMAL || sqlType == Types.NUMERIC)
        && decimal.stripTrailingZeros().scale() > scaleOrLength) {
      throw new SQLDataException(
          decimal + " has more than the " + scaleOrLength + " decimal places given.", "22003");
    }
    return value;
  }

  /** The content of a stream or reader: that much of it, or all if the length is negative. */
  static @Nullable Object read(@Nullable Object source, long length) throws SQLException {
    if (source == null) {
      return null;
    }
    int most = length < 0 ? Integer.MAX_VALUE : Math.toIntExact(length);
    try {
      if (source instanceof InputStream stream) {
        byte[] bytes = stream.readNBytes(most);
        requireLength(bytes.length, length);
        return bytes;
      }
      StringWriter text = new StringWriter();
      long read = ((Reader) source).transferTo(text);
      requireLength(read, length);
      return text.getBuffer().substring(0, (int) Math.min(read, most));
    } catch (IOException e) {
      throw new SQLException("The parameter could not be read: " + e.getMessage(), "58030", e);
    }
  }

  private static void requireLength(long read, long length) throws SQLException {
    if (read < length) {
      throw new SQLDataException("The stream ended after " + read + " of " + length + ".", "22026");
    }
  }
}
