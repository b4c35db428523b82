package io.varve.parquet.internal.write;

import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.ListColumn;
import io.varve.internal.vector.StructColumn;
import io.varve.internal.vector.VariantHalves;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one leaf in Parquet's form.
 *
 * @param count the number of levels: one for each value, null and empty list
 * @param definitions null if every value is present
 * @param repetitions null if the leaf is in no list or map
 * @param values only those that are present
 */
record Shredded(
    int count, int @Nullable [] definitions, int @Nullable [] repetitions, Column values) {
  static Shredded of(Leaf leaf, VectorBatch batch, int from, int to) {
    Shredded whole = ofField(leaf, batch, from, to);
    return leaf.type().kind() != Type.Kind.VARIANT
        ? whole
        : new Shredded(
            whole.count,
            whole.definitions,
            whole.repetitions,
            VariantHalves.of((BytesColumn) whole.values, leaf.isVariantValue()));
  }

  private static Shredded ofField(Leaf leaf, VectorBatch batch, int from, int to) {
    Column column = batch.columns().get(leaf.positions().get(0));
    if (leaf.fields().size() == 1 && column.nulls() == null) {
      Column values = to - from == column.size() ? column : column.take(Columns.range(from, to));
      return new Shredded(to - from, null, null, values);
    }
    boolean[] nulls = column.nulls();
    if (leaf.fields().size() == 1 && leaf.maxDefinition() == 1 && nulls != null) {
      return ofNullable(column, nulls, from, to);
    }
    Entries entries = new Entries(from, to);
    for (int depth = 0; depth < leaf.fields().size(); depth++) {
      if (depth > 0) {
        if (column instanceof ListColumn lists) {
          entries.expand(lists.offsets());
          column = lists.elements();
        }
        if (leaf.fields().get(depth - 1).type().kind() != Type.Kind.LIST) {
          column = ((StructColumn) column).fields().get(leaf.positions().get(depth));
        }
      }
      if (!leaf.fields().get(depth).isRequired()) {
        entries.define(column.nulls());
      }
    }
    return entries.finish(column);
  }

  /** A top-level column, without the branches that random nulls would defeat. */
  private static Shredded ofNullable(Column column, boolean[] nulls, int from, int to) {
    int[] definitions = new int[to - from];
    int[] rows = new int[to - from];
    int present = 0;
    for (int row = from; row < to; row++) {
      int level = (nulls[row] ? 1 : 0) ^ 1;
      definitions[row - from] = level;
      rows[present] = row;
      present += level;
    }
    return new Shredded(to - from, definitions, null, column.take(Arrays.copyOf(rows, present)));
  }

  /** The levels so far on the way down from the top-level column. */
  private static final class Entries {
    private static final int ABSENT = -1;

    /** Where each entry is in the column that has been reached. */
    private int[] slots;

    private int[] definitions;
    private int @Nullable [] repetitions;
    private int repetition;

    Entries(int from, int to) {
      slots = Columns.range(from, to);
      definitions = new int[to - from];
    }

    void define(boolean @Nullable [] nulls) {
      for (int i = 0; i < slots.length; i++) {
        if (slots[i] == ABSENT || (nulls != null && nulls[slots[i]])) {
          slots[i] = ABSENT;
        } else {
          definitions[i]++;
        }
      }
    }

    void expand(int[] offsets) {
      int count = 0;
      for (int slot : slots) {
        count += slot == ABSENT ? 1 : Math.max(1, offsets[slot + 1] - offsets[slot]);
      }
      int[] newSlots = new int[count];
      int[] newDefinitions = new int[count];
      int[] newRepetitions = new int[count];
      Arrays.fill(newRepetitions, ++repetition);
      int at = 0;
      for (int i = 0; i < slots.length; i++) {
        int slot = slots[i];
        newRepetitions[at] = repetitions == null ? 0 : repetitions[i];
        if (slot == ABSENT || offsets[slot] == offsets[slot + 1]) {
          newSlots[at] = ABSENT;
          newDefinitions[at++] = definitions[i];
        } else {
          for (int element = offsets[slot]; element < offsets[slot + 1]; element++) {
            newSlots[at] = element;
            newDefinitions[at++] = definitions[i] + 1;
          }
        }
      }
      slots = newSlots;
      definitions = newDefinitions;
      repetitions = newRepetitions;
    }

    Shredded finish(Column column) {
      int present = 0;
      for (int slot : slots) {
        if (slot != ABSENT) {
          slots[present++] = slot;
        }
      }
      Column values =
          present == column.size() ? column : column.take(Arrays.copyOf(slots, present));
      return new Shredded(slots.length, definitions, repetitions, values);
    }
  }
}
