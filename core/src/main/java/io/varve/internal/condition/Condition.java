package io.varve.internal.condition;

import io.varve.schema.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A filter bound to field IDs and stored values, with every NOT pushed into its tests. A row
 * matches only where the condition is true, so a null value matches no test but IS_NULL.
 */
public sealed interface Condition {
  Condition TRUE = new And(List.of());
  Condition FALSE = new Or(List.of());

  /** In comparisons NaN equals itself and is above all numbers, and -0.0 equals 0.0. */
  enum Op {
    IS_NULL,
    NOT_NULL,
    IS_NAN,
    NOT_NAN,
    LT,
    LE,
    GT,
    GE,
    EQ,
    NE,
    IN,
    NOT_IN,
    STARTS_WITH,
    NOT_STARTS_WITH;

    /** The test that is true exactly where this one is false. */
    public Op negated() {
      return switch (this) {
        case IS_NULL -> NOT_NULL;
        case NOT_NULL -> IS_NULL;
        case IS_NAN -> NOT_NAN;
        case NOT_NAN -> IS_NAN;
        case LT -> GE;
        case LE -> GT;
        case GT -> LE;
        case GE -> LT;
        case EQ -> NE;
        case NE -> EQ;
        case IN -> NOT_IN;
        case NOT_IN -> IN;
        case STARTS_WITH -> NOT_STARTS_WITH;
        case NOT_STARTS_WITH -> STARTS_WITH;
      };
    }
  }

  record And(List<Condition> parts) implements Condition {
    @Override
    public Stream<Test> tests() {
      return parts.stream().flatMap(Condition::tests);
    }

    @Override
    public Set<Integer> fieldIds() {
      return idsIn(this);
    }
  }

  record Or(List<Condition> parts) implements Condition {
    @Override
    public Stream<Test> tests() {
      return parts.stream().flatMap(Condition::tests);
    }

    @Override
    public Set<Integer> fieldIds() {
      return idsIn(this);
    }
  }

  /**
   * A test of a field that is top-level or nested only in structs.
   *
   * @param type the field's type when the filter was bound; only the null tests take a nested one
   * @param values stored values of that type, never null
   */
  record Test(int fieldId, Type type, Op op, List<Object> values) implements Condition {
    /** Sorts the values, so that a range is checked against a large set by binary search. */
    public Test {
      values = values.stream().sorted(Ranges::compare).toList();
    }

    /** Whether only the listed values match. */
    public boolean isEquality() {
      return op == Op.EQ || op == Op.IN;
    }

    @Override
    public Stream<Test> tests() {
      return Stream.of(this);
    }

    @Override
    public Set<Integer> fieldIds() {
      return idsIn(this);
    }
  }

  static Condition and(List<Condition> parts) {
    List<Condition> flat =
        parts.stream()
            .flatMap(part -> part instanceof And and ? and.parts().stream() : Stream.of(part))
            .toList();
    return flat.contains(FALSE) ? FALSE : flat.size() == 1 ? flat.get(0) : new And(flat);
  }

  static Condition or(List<Condition> parts) {
    List<Condition> flat =
        parts.stream()
            .flatMap(part -> part instanceof Or or ? or.parts().stream() : Stream.of(part))
            .toList();
    return flat.contains(TRUE) ? TRUE : flat.size() == 1 ? flat.get(0) : new Or(flat);
  }

  // No default methods: with one, initialising And would wait for TRUE, which waits for And.

  /** Every test, at any depth. */
  Stream<Test> tests();

  Set<Integer> fieldIds();

  private static Set<Integer> idsIn(Condition condition) {
    return condition.tests().map(Test::fieldId).collect(Collectors.toSet());
  }
}
