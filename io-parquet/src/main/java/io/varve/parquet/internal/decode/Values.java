package io.varve.parquet.internal.decode;

import io.varve.internal.vector.Column;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.PageBuffer;
import io.varve.parquet.internal.file.SizeLimit;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a column's non-null values for one batch, side by side, and then spreads them over the
 * nulls in place. The result has the file's physical type; INT96 is twelve bytes.
 */
abstract sealed class Values permits NumberValues, BooleanValues, ByteValues {
  /** How many IDs or levels are decoded at a time, which keeps them in the first-level cache. */
  static final int STEP = 1024;

  static Values of(Leaf leaf) {
    return switch (leaf.physical()) {
      case BOOLEAN -> new BooleanValues();
      case INT32 -> new NumberValues.Ints();
      case INT64 -> new NumberValues.Longs();
      case FLOAT -> new NumberValues.Floats();
      case DOUBLE -> new NumberValues.Doubles();
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new ByteValues(leaf.width());
    };
  }

  /** The length to which an array of this many elements grows to hold more. */
  static int grown(int length, long needed) {
    SizeLimit.check(8 * needed, "one batch");
    return (int) Math.max(needed, length + (long) length / 2);
  }

  /** Starts a batch of about this many slots. */
  abstract void start(int capacity);

  /** Notes that the next plain values come from a new page. */
  void startPage() {}

  abstract void readPlain(PageBuffer page, int count);

  abstract void skipPlain(PageBuffer page, int count);

  /**
   * Adds the values that these runs stand for.
   *
   * @param dictionary what {@link #readDictionary} gave
   */
  abstract void readIds(Runs ids, Column dictionary, int count);

  /**
   * Ends the batch and gives up its arrays.
   *
   * @param places if there are nulls, each value's slot
   */
  abstract Column finish(int slots, boolean @Nullable [] nulls, int[] places);

  /** A whole page of plain values. Not for use in the middle of a batch. */
  Column readDictionary(PageBuffer page, int count) {
    // Grown by readPlain, which first checks that the page holds that many.
    start(0);
    readPlain(page, count);
    return finish(count, null, new int[0]);
  }

  static FormatException badId() {
    return FormatException.damaged("a page refers to a value that its dictionary lacks");
  }

  /** Moves values up to their slots, leaving zeros. All slots after the values are zero already. */
  static void spread(int[] values, int count, int[] places) {
    for (int from = count - 1; from >= 0; from--) {
      int value = values[from];
      values[from] = 0;
      values[places[from]] = value;
    }
  }
}
