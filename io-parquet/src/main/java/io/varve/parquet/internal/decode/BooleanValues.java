package io.varve.parquet.internal.decode;

import io.varve.internal.vector.BooleanColumn;
import io.varve.internal.vector.Column;
import io.varve.parquet.internal.file.PageBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Booleans: plain ones are single bits, and run-length ones come as IDs of {@link #BOTH}. */
final class BooleanValues extends Values {
  static final Column BOTH = new BooleanColumn(new boolean[] {false, true}, null);

  private final int[] ids = new int[STEP];
  private boolean[] values = new boolean[0];
  private int size;
  // How many bits of the last byte taken from the page are still unread.
  private int spare;

  @Override
  void start(int capacity) {
    values = new boolean[capacity];
    size = 0;
  }

  @Override
  void startPage() {
    spare = 0;
  }

  private void reserve(int count) {
    if (count > values.length - size) {
      values = Arrays.copyOf(values, grown(values.length, (long) size + count));
    }
  }

  @Override
  void readPlain(PageBuffer page, int count) {
    long bit = 8L * page.position() - spare;
    skipPlain(page, count);
    reserve(count);
    byte[] bytes = page.bytes();
    for (int i = 0; i < count; i++, bit++) {
      values[size++] = (bytes[(int) (bit >>> 3)] >> (int) (bit & 7) & 1) != 0;
    }
  }

  @Override
  void skipPlain(PageBuffer page, int count) {
    page.take((count - spare + 7L) / 8);
    spare = (spare - count) & 7;
  }

  @Override
  void readIds(Runs runs, Column dictionary, int count) {
    boolean[] entries = ((BooleanColumn) dictionary).values();
    reserve(count);
    for (int end = size + count; size < end; ) {
      int step = Math.min(STEP, end - size);
      runs.read(ids, 0, step);
      for (int i = 0; i < step; i++) {
        if (ids[i] < 0 || ids[i] >= entries.length) {
          throw badId();
        }
        values[size++] = entries[ids[i]];
      }
    }
  }

  @Override
  Column finish(int slots, boolean @Nullable [] nulls, int[] places) {
    boolean[] out = values.length == slots ? values : Arrays.copyOf(values, slots);
    for (int to = slots - 1, from = size - 1; nulls != null && to > from; to--) {
      out[to] = !nulls[to] && out[from--];
    }
    return new BooleanColumn(out, nulls);
  }
}
