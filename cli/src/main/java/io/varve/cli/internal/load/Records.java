package io.varve.cli.internal.load;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file or a sheet, blank ones too, with no meaning given to any. */
interface Records extends AutoCloseable {
  int MAX_FIELDS = 16_384;
  int MAX_CHARACTERS = 16 << 20;
  String LIMIT =
      "A row may have at most " + MAX_FIELDS + " fields and " + MAX_CHARACTERS + " characters";

  /**
   * One record.
   *
   * @param cells trimmed unless quoted; null where there is nothing, not even quotes
   * @param numbers the cells that a sheet marks as numbers
   */
  record Fields(
      long line,
      List<@Nullable String> cells,
      boolean allQuoted,
      int characters,
      @Nullable BitSet numbers) {
    /** The number of cells up to the last that holds something. */
    int extent() {
      int extent = cells.size();
      while (extent > 0 && isEmpty(extent - 1)) {
        extent--;
      }
      return extent;
    }

    boolean isEmpty(int index) {
      String cell = cell(index);
      return cell == null || cell.isEmpty();
    }

    /** Null also past the end. */
    @Nullable String cell(int index) {
      return index < cells.size() ? cells.get(index) : null;
    }
  }

  /** The next record, or null at the end. */
  @Nullable Fields next();

  @Override
  void close();
}
