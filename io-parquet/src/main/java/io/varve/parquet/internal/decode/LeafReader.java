package io.varve.parquet.internal.decode;

import io.varve.internal.vector.Column;
import io.varve.parquet.internal.file.Chunk;
import io.varve.parquet.internal.file.ChunkWindow;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.Levels;
import io.varve.parquet.internal.file.PageBuffer;
import io.varve.parquet.internal.file.Pages;
import io.varve.parquet.internal.file.Pages.Page;
import io.varve.parquet.internal.file.Physical;
import org.jspecify.annotations.Nullable;

/**
 * Reads one chunk forwards. A batch is {@link #start}, any number of {@link #read}s, and then its
 * {@link #column} and {@link #levels}. Used by one thread at a time.
 */
public final class LeafReader {
  private static final int NEARBY_PAGES = 3;

  private final Chunk chunk;
  private final boolean repeated;
  private final Values values;
  private final PageCursor cursor;
  private final DataPage page;
  private final BatchLevels levels;
  private final int present;

  // The next row to read, and the entries of the current page from there on.
  private long row;
  private int left;
  // A page whose header has been read, but not its body.
  private @Nullable Page pending;

  // Repetition levels decoded ahead, to find where rows end. They count towards `left`.
  private final int[] ahead;
  private int aheadAt;
  private int aheadEnd;
  private int[] skipped = new int[0];

  public LeafReader(ChunkWindow window) {
    chunk = window.chunk();
    Leaf leaf = chunk.leaf();
    Pages pages = Pages.of(window);
    repeated = leaf.isRepeated();
    present = leaf.levels().present();
    values = Values.of(leaf);
    cursor = new PageCursor(chunk, pages);
    page = new DataPage(leaf, pages, values);
    levels = new BatchLevels(leaf.levels());
    ahead = new int[repeated ? Values.STEP : 0];
  }

  /** One plain value, as statistics hold it, as a column of the leaf's physical type. */
  public static Column single(Leaf leaf, byte[] value) {
    PageBuffer buffer = new PageBuffer();
    int header = leaf.physical() == Physical.BYTE_ARRAY ? 4 : 0;
    byte[] bytes = buffer.reset((long) header + value.length);
    PageBuffer.putInt(bytes, 0, value.length);
    System.arraycopy(value, 0, bytes, header, value.length);
    return Values.of(leaf).readDictionary(buffer, 1);
  }

  public Chunk chunk() {
    return chunk;
  }

  /** The chunk's dictionary, of its physical type. Only before any row is read. */
  public Column dictionary() {
    return page.dictionary();
  }

  /** Starts a batch of this many rows. */
  public void start(int rows) {
    int capacity = repeated ? levels.expectedEntries(rows) : rows;
    values.start(capacity);
    levels.start(rows);
  }

  /** Adds rows to the batch. They lie at or after all rows read so far. */
  public void read(long first, int count) {
    seek(first);
    advance(count, true);
  }

  /** The batch's values, with a slot for each element of the innermost list around them. */
  public Column column() {
    Levels own = chunk.leaf().levels();
    int slots = levels.count(own);
    boolean[] nulls = levels.nulls(own, slots);
    return values.finish(slots, nulls, levels.places(nulls));
  }

  /** The batch's levels, valid until the next batch starts. */
  public BatchLevels levels() {
    return levels;
  }

  /**
   * How many rows from this one on lie in its page. For a repeated column, whose pages have fewer
   * rows, it is those in the next few pages, or all if the file has no offset index.
   */
  public long rowsNearby(long first) {
    if (repeated) {
      return cursor.rowsInPages(first, NEARBY_PAGES);
    }
    seek(first);
    nextPageIfDone();
    return left;
  }

  /** Checks that the chunk held exactly its rows, as far as that can be told cheaply. */
  public void finish() {
    if (row == chunk.rowCount() && (left > 0 || cursor.next() != null)) {
      throw PageCursor.miscounted();
    }
    cursor.finish();
  }

  /** Passes its working arrays on to other readers. Its columns stay valid, but it does not. */
  public void release() {
    page.release();
  }

  private void seek(long target) {
    if (target == row) {
      return;
    }
    long first = repeated || target - row >= left ? cursor.jumpTo(target) : -1;
    if (first >= 0) {
      row = first;
      left = 0;
      aheadAt = aheadEnd;
    }
    advance(target - row, false);
  }

  private void advance(long rows, boolean keep) {
    if (repeated) {
      advanceRepeated(rows, keep);
    } else {
      advanceFlat(rows, keep);
    }
    row += rows;
  }

  private void advanceFlat(long rows, boolean keep) {
    for (long todo = rows; todo > 0; ) {
      if (!nextPageIfDone()) {
        throw PageCursor.miscounted();
      }
      int step = (int) Math.min(todo, left);
      if (keep || step < left) {
        loadPage();
        consume(step, keep);
      } else {
        left = 0;
      }
      todo -= step;
    }
  }

  /** A row ends where the next starts, which may be in a later page. */
  private void advanceRepeated(long rows, boolean keep) {
    long unstarted = rows;
    while (aheadAt < aheadEnd || decodeAhead()) {
      if (unstarted == rows && ahead[aheadAt] != 0) {
        throw FormatException.damaged("a row starts in the middle of a list");
      }
      int end = aheadAt;
      for (; end < aheadEnd; end++) {
        unstarted -= ahead[end] == 0 ? 1 : 0;
        if (unstarted < 0) {
          break;
        }
      }
      if (keep) {
        levels.addRepetitions(ahead, aheadAt, end - aheadAt);
      }
      consume(end - aheadAt, keep);
      aheadAt = end;
      if (unstarted < 0) {
        return;
      }
    }
    if (unstarted > 0) {
      throw PageCursor.miscounted();
    }
  }

  private boolean decodeAhead() {
    if (!nextPageIfDone()) {
      return false;
    }
    loadPage();
    aheadAt = 0;
    aheadEnd = Math.min(left, ahead.length);
    page.repetitions().read(ahead, 0, aheadEnd);
    return true;
  }

  private boolean nextPageIfDone() {
    if (left == 0) {
      pending = cursor.next();
      left = pending == null ? 0 : pending.count();
    }
    return left > 0;
  }

  private void loadPage() {
    if (pending != null) {
      page.load(pending);
      pending = null;
    }
  }

  private void consume(int entries, boolean keep) {
    if (keep) {
      page.read(levels.addDefinitions(page.definitions(), entries));
    } else {
      page.skip(present == 0 ? entries : skipDefinitions(entries));
    }
    left -= entries;
  }

  /** Returns how many of the entries have a value. */
  private int skipDefinitions(int entries) {
    int found = page.definitions().skipRepeats(present, entries);
    for (int todo = entries - found; todo > 0; todo -= Values.STEP) {
      if (skipped.length == 0) {
        skipped = new int[Values.STEP];
      }
      int step = Math.min(todo, Values.STEP);
      page.definitions().read(skipped, 0, step);
      found += BatchLevels.countPresent(skipped, 0, step, present);
    }
    return found;
  }
}
