package io.varve.filter;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on rows, with SQL's rules: a comparison with null is not true. NaN equals itself and
 * is above all numbers, and -0.0 equals 0.0. Names and values are checked against the schema being
 * read when the filter is used.
 *
 * <p>Strings are ordered by code point. A value need not fit its column: on an int column, {@code n
 * < 2.5} means {@code n <= 2}, and {@code n = 5000000000} matches nothing. Against a {@code
 * timestamptz} column, a time with no offset is in UTC. A date means its midnight.
 */
public sealed interface Filter {
  /** Starts a condition on a column or a nested field: {@code col("city").eq("Lima")}. */
  static ColumnFilter col(String name) {
    return new ColumnFilter(name);
  }

  /**
   * Parses a filter such as {@code price BETWEEN 1 AND 5 AND (city IN ('Lima') OR name LIKE 'K%')}.
   *
   * <p>{@code !=} is the same as {@code <>}, and a boolean column may stand alone. {@code LIKE}
   * takes only a prefix, with {@code ESCAPE} for a literal {@code %} or {@code _}. Put an unusual
   * name in double quotes, and write bytes as {@code X'00FF'}. Against a float or double column, a
   * number means the nearest value of that type.
   */
  static Filter parse(String text) {
    return FilterParser.parse(text);
  }

  /** Matches every row. */
  static Filter all() {
    return new And(List.of());
  }

  /** Matches rows that match both. */
  default Filter and(Filter other) {
    return new And(chained(this instanceof And and ? and.parts() : List.of(this), other));
  }

  /** Matches rows that match either. */
  default Filter or(Filter other) {
    return new Or(chained(this instanceof Or or ? or.parts() : List.of(this), other));
  }

  /** Matches rows for which this filter is false, and not those for which it is null. */
  default Filter not() {
    return new Not(this);
  }

  /** A long chain is cut into runs, so that it is neither slow to build nor too deep to print. */
  private List<Filter> chained(List<Filter> parts, Filter other) {
    List<Filter> longer = new ArrayList<>(parts.size() < 500 ? parts : List.of(this));
    longer.add(other);
    return longer;
  }

  /** What a {@link Comparison} asks of a column. */
  enum Operator {
    EQ,
    NE,
    LT,
    LE,
    GT,
    GE,
    IN,
    STARTS_WITH,
    IS_NULL,
    IS_NAN
  }

  /**
   * True if every part is.
   *
   * @param parts the filters
   */
  record And(List<Filter> parts) implements Filter {
    /** Copies the list. */
    public And {
      parts = List.copyOf(parts);
    }
  }

  /**
   * True if any part is.
   *
   * @param parts the filters
   */
  record Or(List<Filter> parts) implements Filter {
    /** Copies the list. */
    public Or {
      parts = List.copyOf(parts);
    }
  }

  /**
   * True if its part is false.
   *
   * @param part the filter to negate
   */
  record Not(Filter part) implements Filter {}

  /**
   * A test of one column.
   *
   * @param column a name or path
   * @param operator the test
   * @param values Java values, or text that spells them; none for IS_NULL and IS_NAN
   */
  record Comparison(String column, Operator operator, List<@Nullable Object> values)
      implements Filter {
    /** Copies the list. */
    public Comparison {
      values = Collections.unmodifiableList(new ArrayList<>(values));
    }
  }
}
