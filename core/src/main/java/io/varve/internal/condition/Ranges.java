package io.varve.internal.condition;

import io.varve.internal.condition.Condition.Op;
import io.varve.internal.value.Bytes;
import io.varve.internal.value.StoredValues;
import io.varve.schema.Type;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Evaluates conditions on statistics. An answer errs only on the side of reading the rows. */
public final class Ranges {
  private Ranges() {}

  /** False only if no row within these ranges can match. */
  public static boolean mayMatch(Condition condition, Function<Condition.Test, ValueRange> ranges) {
    return holds(condition, test -> mayMatch(test, ranges.apply(test)));
  }

  /** True only if every row within these ranges matches. */
  public static boolean allMatch(Condition condition, Function<Condition.Test, ValueRange> ranges) {
    return holds(condition, test -> allMatch(test, ranges.apply(test)));
  }

  /** Combines a verdict on each test by the condition's ANDs and ORs. */
  public static boolean holds(Condition condition, Predicate<Condition.Test> verdict) {
    if (condition instanceof Condition.Test test) {
      return verdict.test(test);
    }
    boolean conjunction = condition instanceof Condition.And;
    for (Condition part :
        conjunction ? ((Condition.And) condition).parts() : ((Condition.Or) condition).parts()) {
      if (holds(part, verdict) != conjunction) {
        return !conjunction;
      }
    }
    return conjunction;
  }

  public static boolean mayMatch(Condition.Test test, ValueRange range) {
    return may(test, test.op(), range);
  }

  public static boolean allMatch(Condition.Test test, ValueRange range) {
    return (test.op() == Op.IS_NULL || !range.mayHaveNulls())
        && !may(test, test.op().negated(), range);
  }

  /** Those of a test's values that a range may hold, or more. */
  public static List<Object> within(Condition.Test test, ValueRange range) {
    List<Object> values = test.values();
    Object lower = range.lower();
    Object upper = range.upper();
    if (isFloating(test.type()) || lower == null || upper == null || compare(lower, upper) > 0) {
      return values;
    }
    int from = Collections.binarySearch(values, lower, Ranges::compare);
    int to = Collections.binarySearch(values, upper, Ranges::compare);
    return values.subList(from < 0 ? -from - 1 : from, to < 0 ? -to - 1 : to + 1);
  }

  public static boolean isFloating(Type type) {
    return type.kind() == Type.Kind.FLOAT || type.kind() == Type.Kind.DOUBLE;
  }

  /** Orders stored values as filters do. Adding zero turns -0.0 into 0.0. */
  static int compare(Object left, Object right) {
    if (left instanceof Double || left instanceof Float) {
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    }
    return StoredValues.compare(left, right);
  }

  private static boolean may(Condition.Test test, Op op, ValueRange range) {
    if (op == Op.IS_NULL) {
      return range.mayHaveNulls();
    }
    Object lower = range.lower();
    Object upper = range.upper();
    // Old writers let NaN into bounds, or ordered values wrongly. Such bounds say nothing.
    boolean nanBound = StoredValues.isNaN(lower) || StoredValues.isNaN(upper);
    if (nanBound || (lower != null && upper != null && compare(lower, upper) > 0)) {
      lower = null;
      upper = null;
    }
    if ((range.mayHaveNaNs() || nanBound)
        && isFloating(test.type())
        && nanMatches(op, test.values())) {
      return true;
    }
    return range.mayHaveValues() && mayBetween(op, test.values(), lower, upper);
  }

  private static boolean nanMatches(Op op, List<Object> values) {
    boolean listed = !values.isEmpty() && StoredValues.isNaN(values.get(values.size() - 1));
    return switch (op) {
      case NOT_NULL, IS_NAN, GE -> true;
      case EQ, IN, LE -> listed;
      case NE, NOT_IN, GT -> !listed;
      case IS_NULL, NOT_NAN, LT, STARTS_WITH, NOT_STARTS_WITH -> false;
    };
  }

  /** Whether a value between the bounds that is neither null nor NaN may match. */
  private static boolean mayBetween(
      Op op, List<Object> values, @Nullable Object lower, @Nullable Object upper) {
    return switch (op) {
      case IS_NULL, IS_NAN -> false;
      case NOT_NULL, NOT_NAN -> true;
      case LT -> lower == null || compare(lower, values.get(0)) < 0;
      case LE -> lower == null || compare(lower, values.get(0)) <= 0;
      case GT ->
          !StoredValues.isNaN(values.get(0))
              && (upper == null || compare(upper, values.get(0)) > 0);
      case GE ->
          !StoredValues.isNaN(values.get(0))
              && (upper == null || compare(upper, values.get(0)) >= 0);
      case EQ, IN -> anyBetween(values, lower, upper);
      case NE, NOT_IN ->
          lower == null
              || upper == null
              || compare(lower, upper) != 0
              || !anyBetween(values, lower, upper);
      case STARTS_WITH ->
          (upper == null || compare(upper, values.get(0)) >= 0)
              && (lower == null
                  || compare(lower, values.get(0)) < 0
                  || startsWith(lower, values.get(0)));
      case NOT_STARTS_WITH ->
          !startsWith(lower, values.get(0)) || !startsWith(upper, values.get(0));
    };
  }

  private static boolean anyBetween(
      List<Object> sorted, @Nullable Object lower, @Nullable Object upper) {
    int found = lower == null ? 0 : Collections.binarySearch(sorted, lower, Ranges::compare);
    int first = found < 0 ? -found - 1 : found;
    return first < sorted.size()
        && !StoredValues.isNaN(sorted.get(first))
        && (upper == null || compare(sorted.get(first), upper) <= 0);
  }

  private static boolean startsWith(@Nullable Object bound, Object prefix) {
    return bound instanceof Bytes bytes && bytes.startsWith((Bytes) prefix);
  }
}
