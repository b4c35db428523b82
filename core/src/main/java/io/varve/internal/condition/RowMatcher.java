package io.varve.internal.condition;

import io.varve.internal.vector.Column;
import io.varve.internal.vector.Layout;
import io.varve.internal.vector.VectorBatch;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of batches that match a condition. Thread-safe; make one and use it for many
 * batches.
 */
public final class RowMatcher {
  /** Gives a new array, which the caller may change. */
  private interface Mask {
    boolean[] of(VectorBatch batch);
  }

  private final Condition condition;

  /** Made for the first batch, as most files of a lookup give none. Threads may each make one. */
  private volatile @Nullable Mask root;

  public RowMatcher(Condition condition) {
    this.condition = condition;
  }

  /** The matching rows, ascending. The batch has every field that the condition tests. */
  public int[] matches(VectorBatch batch) {
    Mask compiled = root;
    if (compiled == null) {
      compiled = compile(condition);
      root = compiled;
    }
    boolean[] mask = compiled.of(batch);
    int count = 0;
    for (boolean match : mask) {
      count += match ? 1 : 0;
    }
    int[] rows = new int[count];
    for (int row = 0, at = 0; at < count; row++) {
      rows[at] = row;
      at += mask[row] ? 1 : 0;
    }
    return rows;
  }

  /** The matching rows as a batch, which may be empty. */
  public VectorBatch filter(VectorBatch batch) {
    int[] rows = matches(batch);
    return rows.length == batch.size() ? batch : batch.take(rows);
  }

  private static Mask compile(Condition condition) {
    if (condition instanceof Condition.And and) {
      return join(and.parts(), true);
    }
    if (condition instanceof Condition.Or or) {
      return join(or.parts(), false);
    }
    Condition.Test test = (Condition.Test) condition;
    boolean negated =
        switch (test.op()) {
          case NOT_NULL, NOT_NAN, NE, NOT_IN, NOT_STARTS_WITH -> true;
          default -> false;
        };
    Function<Column, boolean[]> positive =
        positive(test, negated ? test.op().negated() : test.op());
    return batch -> {
      Column column = batch.column(test.fieldId());
      boolean[] mask = positive.apply(column);
      if (negated) {
        for (int row = 0; row < mask.length; row++) {
          mask[row] = !mask[row];
        }
      }
      boolean[] nulls = column.nulls();
      if (nulls != null && test.op() != Condition.Op.IS_NULL) {
        for (int row = 0; row < mask.length; row++) {
          mask[row] &= !nulls[row];
        }
      }
      return mask;
    };
  }

  private static Function<Column, boolean[]> positive(Condition.Test test, Condition.Op op) {
    if (op == Condition.Op.IS_NULL) {
      return column -> {
        boolean[] nulls = column.nulls();
        return nulls == null ? new boolean[column.size()] : nulls.clone();
      };
    }
    return Layout.of(test.type()) == Layout.BYTES
        ? new SliceMatcher(test.type(), op, test.values())::mask
        : new NumberMatcher(op, test.values())::mask;
  }

  private static Mask join(List<Condition> parts, boolean conjunction) {
    List<Mask> masks = parts.stream().map(RowMatcher::compile).toList();
    return batch -> {
      if (masks.isEmpty()) {
        boolean[] constant = new boolean[batch.size()];
        Arrays.fill(constant, conjunction);
        return constant;
      }
      boolean[] joined = masks.get(0).of(batch);
      for (int i = 1; i < masks.size() && contains(joined, conjunction); i++) {
        combine(joined, masks.get(i).of(batch), conjunction);
      }
      return joined;
    };
  }

  private static boolean contains(boolean[] mask, boolean value) {
    for (boolean match : mask) {
      if (match == value) {
        return true;
      }
    }
    return false;
  }

  private static void combine(boolean[] joined, boolean[] mask, boolean conjunction) {
    if (conjunction) {
      for (int row = 0; row < joined.length; row++) {
        joined[row] &= mask[row];
      }
    } else {
      for (int row = 0; row < joined.length; row++) {
        joined[row] |= mask[row];
      }
    }
  }
}
