package io.varve.internal.condition;

import io.varve.internal.value.Bytes;
import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Slices;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Tests columns of strings, binaries and wide decimals, looking at each dictionary entry only once.
 */
final class SliceMatcher {
  private static final byte UNTESTED = 0;
  private static final byte MATCH = 1;
  private static final byte MISS = 2;

  private interface SliceTest {
    boolean matches(byte[] array, int from, int to);
  }

  private final SliceTest test;

  /**
   * What is known of each live dictionary, under the identity of its array of strings. Threads may
   * race to fill a slot, since they write equal values.
   */
  private final Map<Object, byte[]> verdicts = Collections.synchronizedMap(new WeakHashMap<>());

  SliceMatcher(Type type, Condition.Op op, List<Object> values) {
    this.test = type.kind() == Type.Kind.DECIMAL ? onDecimals(op, values) : onBytes(op, values);
  }

  /** Which rows match; a null row never does. */
  boolean[] mask(Column column) {
    BytesColumn bytes = (BytesColumn) column;
    Slices slices = bytes.slices();
    Object dictionary = slices.strings();
    byte[] known =
        dictionary == null
            ? null
            : verdicts.computeIfAbsent(dictionary, key -> new byte[slices.count()]);
    boolean[] nulls = bytes.nulls();
    boolean[] mask = new boolean[bytes.size()];
    for (int row = 0; row < mask.length; row++) {
      if (nulls != null && nulls[row]) {
        continue;
      }
      int id = bytes.id(row);
      byte verdict = known == null ? UNTESTED : known[id];
      if (verdict == UNTESTED) {
        int from = slices.offsets()[id];
        verdict = test.matches(slices.array(), from, from + slices.lengths()[id]) ? MATCH : MISS;
        if (known != null) {
          known[id] = verdict;
        }
      }
      mask[row] = verdict == MATCH;
    }
    return mask;
  }

  private static SliceTest onBytes(Condition.Op op, List<Object> values) {
    if (op == Condition.Op.IN || op == Condition.Op.EQ) {
      return new SliceSet(values)::contains;
    }
    byte[] value = ((Bytes) values.get(0)).array();
    return switch (op) {
      case STARTS_WITH ->
          (array, from, to) ->
              to - from >= value.length
                  && Arrays.equals(array, from, from + value.length, value, 0, value.length);
      default ->
          (array, from, to) ->
              accepts(op, Arrays.compareUnsigned(array, from, to, value, 0, value.length));
    };
  }

  private static SliceTest onDecimals(Condition.Op op, List<Object> values) {
    List<BigInteger> unscaled =
        values.stream().map(value -> ((BigDecimal) value).unscaledValue()).toList();
    if (op == Condition.Op.IN || op == Condition.Op.EQ) {
      Set<BigInteger> members = new HashSet<>(unscaled);
      return (array, from, to) -> members.contains(new BigInteger(array, from, to - from));
    }
    return (array, from, to) ->
        accepts(op, new BigInteger(array, from, to - from).compareTo(unscaled.get(0)));
  }

  private static boolean accepts(Condition.Op op, int order) {
    return switch (op) {
      case LT -> order < 0;
      case LE -> order <= 0;
      case GT -> order > 0;
      case GE -> order >= 0;
      default -> throw new IllegalArgumentException(op + " is not an ordering");
    };
  }
}
