package io.varve.parquet.internal.read;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Ascending stretches of a row group's rows.
 *
 * @param edges each stretch's first row, then the row after its last; strictly ascending
 */
record RowSpans(long[] edges) {
  static final RowSpans NONE = new RowSpans(new long[0]);

  static RowSpans all(long rows) {
    return between(0, rows);
  }

  static RowSpans between(long from, long to) {
    return from == to ? NONE : new RowSpans(new long[] {from, to});
  }

  /** The rows of the chosen pages, given each page's first row and then the end of the last. */
  static RowSpans ofPages(long[] firstRows, IntPredicate chosen) {
    long[] edges = new long[firstRows.length];
    int size = 0;
    for (int page = 0; page + 1 < firstRows.length; page++) {
      if (firstRows[page] < firstRows[page + 1] && chosen.test(page) == (size % 2 == 0)) {
        edges[size++] = firstRows[page];
      }
    }
    if (size % 2 == 1) {
      edges[size++] = firstRows[firstRows.length - 1];
    }
    return new RowSpans(Arrays.copyOf(edges, size));
  }

  int count() {
    return edges.length / 2;
  }

  long start(int span) {
    return edges[2 * span];
  }

  long end(int span) {
    return edges[2 * span + 1];
  }

  long rowCount() {
    long rows = 0;
    for (int span = 0; span < count(); span++) {
      rows += end(span) - start(span);
    }
    return rows;
  }

  /** The rows that are in both, or in either. */
  RowSpans combine(RowSpans other, boolean both) {
    long[] merged = new long[edges.length + other.edges.length];
    int size = 0;
    int mine = 0;
    int theirs = 0;
    while (mine + theirs < merged.length) {
      long edge = Math.min(edgeAt(mine), other.edgeAt(theirs));
      mine += mine < edges.length && edgeAt(mine) == edge ? 1 : 0;
      theirs += theirs < other.edges.length && other.edgeAt(theirs) == edge ? 1 : 0;
      boolean inside = mine % 2 + theirs % 2 >= (both ? 2 : 1);
      if (inside == (size % 2 == 0)) {
        merged[size++] = edge;
      }
    }
    return new RowSpans(Arrays.copyOf(merged, size));
  }

  private long edgeAt(int index) {
    return index < edges.length ? edges[index] : Long.MAX_VALUE;
  }
}
