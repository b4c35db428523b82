package io.varve.sql.internal.jdbc;

import io.varve.sql.internal.syntax.ClockTime;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts {@code java.sql}'s dates and times. They count milliseconds in a zone, and in the Julian
 * calendar before 1582, so they are converted by their fields: a date prints as it is stored.
 */
@SuppressWarnings({"JavaUtilDate", "JdkObsolete"})
final class SqlTimes {
  private SqlTimes() {}

  static Object parameter(java.util.Date value, @Nullable Calendar calendar) {
    Calendar fields = new GregorianCalendar(zone(calendar));
    fields.setTimeInMillis(value.getTime());
    LocalTime time =
        LocalTime.of(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            value instanceof Timestamp exact
                ? exact.getNanos()
                : fields.get(Calendar.MILLISECOND) * 1_000_000);
    if (value instanceof Time) {
      return time;
    }
    int year = fields.get(Calendar.YEAR);
    LocalDate date =
        LocalDate.of(
            fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            fields.get(Calendar.MONTH) + 1,
            fields.get(Calendar.DAY_OF_MONTH));
    if (value instanceof Date) {
      return date;
    }
    int offset = (fields.get(Calendar.ZONE_OFFSET) + fields.get(Calendar.DST_OFFSET)) / 1000;
    // Sessions are in UTC, where the local time is the instant too.
    return offset == 0
        ? date.atTime(time)
        : new ClockTime(OffsetDateTime.of(date, time, ZoneOffset.ofTotalSeconds(offset)));
  }

  /**
   * A date, time, timestamp or instant as one of the three classes; null if it has no such part.
   */
  static java.util.@Nullable Date convert(
      Object value, Class<?> type, @Nullable Calendar calendar) {
    TimeZone zone = zone(calendar);
    if (value instanceof Instant instant) {
      Timestamp exact =
          timestamp(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), TimeZone.getTimeZone("UTC"));
      if (type == Timestamp.class) {
        return exact;
      }
      Object local = parameter(exact, calendar);
      return convert(
          local instanceof ClockTime clock ? clock.time().toLocalDateTime() : local,
          type,
          calendar);
    }
    if (value instanceof LocalDate date) {
      return type == Time.class ? null : convert(date.atStartOfDay(), type, calendar);
    }
    if (value instanceof LocalTime time) {
      return type == Date.class ? null : convert(time.atDate(LocalDate.EPOCH), type, calendar);
    }
    if (!(value instanceof LocalDateTime time)) {
      return null;
    }
    if (type == Date.class) {
      return new Date(timestamp(time.toLocalDate().atStartOfDay(), zone).getTime());
    }
    return type == Time.class
        ? new Time(timestamp(time.toLocalTime().atDate(LocalDate.EPOCH), zone).getTime())
        : timestamp(time, zone);
  }

  private static Timestamp timestamp(LocalDateTime time, TimeZone zone) {
    Calendar fields = new GregorianCalendar(zone);
    fields.clear();
    // A lenient calendar takes year 0 for 1 BC, as ISO does.
    fields.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    Timestamp timestamp = new Timestamp(fields.getTimeInMillis());
    timestamp.setNanos(time.getNano());
    return timestamp;
  }

  private static TimeZone zone(@Nullable Calendar calendar) {
    return calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
  }
}
