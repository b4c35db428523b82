package io.varve.parquet.internal.decode;

import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Levels;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column's levels for one batch, from which the nulls and offsets above it are derived. */
public final class BatchLevels {
  /** Turns a bit into a boolean without a branch. */
  private static final boolean[] TRUTH = {false, true};

  private final Levels leaf;

  /** Whether a level is one bit, and only the places of the values are noted. */
  private final boolean flat;

  private int[] places = new int[0];
  private int placed;
  private int[] repetitions = new int[0];
  private int[] definitions = new int[0];
  private int rows;
  private int size;
  // While every entry has a value, as is usual, definition levels are not written out.
  private boolean full;

  BatchLevels(Levels leaf) {
    this.leaf = leaf;
    flat = leaf.repetition() == 0 && leaf.present() == 1;
  }

  /** A guess from the last batch. */
  int expectedEntries(int nextRows) {
    long scaled = rows == 0 ? 0 : (long) size * nextRows / rows;
    return (int) Math.min(1 << 18, Math.max(nextRows, scaled + scaled / 16));
  }

  void start(int batchRows) {
    rows = batchRows;
    size = 0;
    full = true;
  }

  /** Goes before {@link #addDefinitions} of the same entries. */
  void addRepetitions(int[] source, int offset, int count) {
    repetitions = withRoom(repetitions, count);
    System.arraycopy(source, offset, repetitions, size, count);
  }

  /** Returns how many of the entries have a value. */
  int addDefinitions(Runs runs, int count) {
    int present = leaf.present();
    int plain = present == 0 ? count : full ? runs.skipRepeats(present, count) : 0;
    size += plain;
    int rest = count - plain;
    if (rest == 0) {
      return count;
    }
    if (flat) {
      return plain + addPlaces(runs, rest);
    }
    definitions = withRoom(definitions, rest);
    if (full) {
      Arrays.fill(definitions, 0, size, present);
      full = false;
    }
    runs.read(definitions, size, rest);
    size += rest;
    return plain + countPresent(definitions, size - rest, size, present);
  }

  private int addPlaces(Runs runs, int count) {
    places = withRoom(places, count);
    if (full) {
      for (int row = 0; row < size; row++) {
        places[row] = row;
      }
      placed = size;
      full = false;
    }
    int before = placed;
    placed = runs.listOnes(places, placed, size, count);
    size += count;
    return placed - before;
  }

  /**
   * The slot of each of the leaf's values, valid until the next batch starts.
   *
   * @param nulls the leaf's own; without any, the result means nothing
   */
  int[] places(boolean @Nullable [] nulls) {
    if (nulls != null && !flat) {
      places = places.length < nulls.length ? new int[nulls.length] : places;
      for (int slot = 0, at = 0; slot < nulls.length; slot++) {
        places[at] = slot;
        at += nulls[slot] ? 0 : 1;
      }
    }
    return places;
  }

  private int[] withRoom(int[] levels, int count) {
    return count <= levels.length - size
        ? levels
        : Arrays.copyOf(levels, Values.grown(levels.length, (long) size + count));
  }

  static int countPresent(int[] levels, int from, int to, int present) {
    int absent = 0;
    int excess = 0;
    for (int i = from; i < to; i++) {
      absent += (levels[i] - present) >>> 31;
      excess |= present - levels[i];
    }
    if (excess < 0) {
      throw tooHigh();
    }
    return to - from - absent;
  }

  /** The slots of the leaf itself. */
  int count(Levels field) {
    return size - below(field.slot());
  }

  /** How many entries have a definition level below this. */
  private int below(int level) {
    if (full || level == 0) {
      return 0;
    }
    if (flat) {
      return size - placed;
    }
    int[] levels = definitions;
    int found = 0;
    for (int i = 0, end = size; i < end; i++) {
      found += (levels[i] - level) >>> 31;
    }
    return found;
  }

  /** Which slots of a field at or above the leaf are null; null if none is. */
  public boolean @Nullable [] nulls(Levels field, int slots) {
    if (field.present() == field.slot()) {
      return null;
    }
    int outside = below(field.slot());
    if (below(field.present()) == outside) {
      return null;
    }
    boolean[] nulls = new boolean[slots];
    if (field.repetition() < leaf.repetition()) {
      markOuter(field, nulls);
    } else if (size - outside != slots) {
      throw disagree();
    } else if (flat) {
      Arrays.fill(nulls, true);
      for (int i = 0; i < placed; i++) {
        nulls[places[i]] = false;
      }
    } else if (outside == 0) {
      markEvery(field.present(), nulls);
    } else {
      markInnermost(field.slot(), field.present(), nulls);
    }
    return nulls;
  }

  // In these loops arithmetic on sign bits stands in for branches, which random nulls would defeat.

  private void markEvery(int present, boolean[] nulls) {
    int[] levels = definitions;
    for (int i = 0; i < nulls.length; i++) {
      nulls[i] = TRUTH[(levels[i] - present) >>> 31];
    }
  }

  private void markInnermost(int slot, int present, boolean[] nulls) {
    int[] levels = definitions;
    int end = size;
    while (levels[end - 1] < slot) {
      end--;
    }
    for (int i = 0, at = 0; i < end; i++) {
      int level = levels[i];
      nulls[at] = TRUTH[(level - present) >>> 31];
      at += (slot - 1 - level) >>> 31;
    }
  }

  private void markOuter(Levels field, boolean[] nulls) {
    int present = field.present();
    int slot = field.slot();
    int depth = field.repetition();
    int at = 0;
    for (int i = 0; i < size && at < nulls.length; i++) {
      nulls[at] = TRUTH[(definitions[i] - present) >>> 31];
      at += ~((definitions[i] - slot) | (depth - repetitions[i])) >>> 31;
    }
    if (at != nulls.length) {
      throw disagree();
    }
  }

  /** The offsets of a list or map above the leaf. */
  public int[] offsets(Levels list, int slots) {
    if (full) {
      definitions = size <= definitions.length ? definitions : new int[repetitions.length];
      Arrays.fill(definitions, 0, size, leaf.present());
    }
    int[] offsets = new int[slots + 1];
    int slot = list.slot();
    int depth = list.repetition();
    int filled = list.present() + 1;
    int at = 0;
    int elements = 0;
    for (int i = 0; i < size; i++) {
      at += ~((definitions[i] - slot) | (depth - repetitions[i])) >>> 31;
      elements += ~((definitions[i] - filled) | (depth + 1 - repetitions[i])) >>> 31;
      if (at > slots) {
        throw disagree();
      }
      offsets[at] = elements;
    }
    if (at != slots || offsets[0] != 0) {
      throw disagree();
    }
    return offsets;
  }

  static FormatException tooHigh() {
    return FormatException.damaged("a definition level is higher than the schema allows");
  }

  public static FormatException disagree() {
    return FormatException.damaged("the levels of a nested field's columns disagree");
  }
}
