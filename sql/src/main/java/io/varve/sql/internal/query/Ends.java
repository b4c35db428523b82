package io.varve.sql.internal.query;

import io.varve.Scan;
import io.varve.ScanPlan;
import io.varve.data.Bounds;
import io.varve.error.InvalidInputException;
import io.varve.filter.ColumnFilter;
import io.varve.filter.Filter;
import io.varve.internal.value.JavaValues;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds a filter that keeps the rows at one end of a column's order, and few others. It guesses a
 * limit from the bounds and counts the rows beyond it, so bounds that are cut short or that include
 * deleted rows can cost time but never a row.
 */
final class Ends {
  /** Fewer are read sooner than they are searched. */
  private static final long LEAST_ROWS = 1000;

  /** How much of the range between the bounds each guess takes, beside the one before. */
  private static final int GROWTH = 16;

  private static final double WIDEST_SHARE = 0.5;
  private static final int ASCII_BITS = 7;
  private static final int GUESSED_CHARACTERS = 8;

  /** The first rows in the order of a column. */
  record End(Field column, boolean descending, boolean nullsFirst, long rows) {}

  private Ends() {}

  /** The filter keeps at least the end's rows, and all that tie with one of them. */
  static Optional<Filter> filter(Scan scan, ScanPlan plan, End end) {
    Optional<Bounds> bounds =
        plan.rows() < LEAST_ROWS ? Optional.empty() : plan.bounds(end.column().name());
    if (bounds.isEmpty()) {
      return Optional.empty();
    }
    Object near = end.descending() ? bounds.get().upper() : bounds.get().lower();
    Object far = end.descending() ? bounds.get().lower() : bounds.get().upper();
    ColumnFilter column = Filter.col(end.column().name());
    Object tried = null;
    for (double share = 4.0 * end.rows() / plan.rows(); share <= WIDEST_SHARE; share *= GROWTH) {
      Object limit;
      try {
        limit = between(end.column().type(), near, far, share);
      } catch (InvalidInputException boundOutsideTheType) {
        return Optional.empty();
      }
      if (limit != null && !limit.equals(tried)) {
        Filter values = end.descending() ? column.ge(limit) : column.le(limit);
        Filter kept = end.nullsFirst() ? values.or(column.isNull()) : values;
        if (scan.where(kept).limit(end.rows()).count() == end.rows()) {
          return Optional.of(kept);
        }
      }
      tried = limit;
    }
    return Optional.empty();
  }

  /** A value that lies a share of the way from one to another; null if the type has no such. */
  private static @Nullable Object between(Type type, Object near, Object far, double share) {
    if (near instanceof String from && far instanceof String to) {
      return between(from, to, share);
    }
    if (!(JavaValues.toStored(type, near) instanceof Number from)
        || !(JavaValues.toStored(type, far) instanceof Number to)
        || !Double.isFinite(from.doubleValue())
        || !Double.isFinite(to.doubleValue())) {
      return null;
    }
    BigDecimal start = new BigDecimal(from.toString());
    BigDecimal step =
        new BigDecimal(to.toString()).subtract(start).multiply(BigDecimal.valueOf(share));
    if (from instanceof Double || from instanceof Float) {
      BigDecimal value = start.add(step);
      return from instanceof Float ? (Object) value.floatValue() : (Object) value.doubleValue();
    }
    BigDecimal value = start.add(step.setScale(type.scale(), RoundingMode.DOWN));
    Object whole = from instanceof Integer ? (Object) value.intValue() : (Object) value.longValue();
    return JavaValues.toJava(type, from instanceof BigDecimal ? value : whole);
  }

  /** Takes what follows the common start for a number, whose digits are ASCII characters. */
  private static String between(String near, String far, double share) {
    int[] from = near.codePoints().toArray();
    int[] to = far.codePoints().toArray();
    int common = Arrays.mismatch(from, to);
    if (common < 0) {
      return near;
    }
    long start = number(from, common);
    long value = start + (long) ((number(to, common) - start) * share);
    StringBuilder text = new StringBuilder(new String(from, 0, common));
    for (int digit = GUESSED_CHARACTERS - 1; digit >= 0; digit--) {
      text.append((char) ((value >> (digit * ASCII_BITS)) & Byte.MAX_VALUE));
    }
    return text.toString();
  }

  private static long number(int[] text, int from) {
    long number = 0;
    for (int at = from; at < from + GUESSED_CHARACTERS; at++) {
      number = (number << ASCII_BITS) | (at < text.length ? Math.min(text[at], Byte.MAX_VALUE) : 0);
    }
    return number;
  }
}
