package io.varve.parquet.internal.read;

import static java.util.Objects.requireNonNull;

import io.varve.internal.condition.RowMatcher;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.VectorBatch;
import io.varve.parquet.internal.file.ParquetFile;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The matching rows of one row group. Untested columns are not touched until a row matches. */
final class RowGroupScan implements BatchSource {
  /** The batches that a loose read passes untested after one in which most rows matched. */
  private static final int TRUSTED_BATCHES = 7;

  private final ParquetFile file;
  private final int group;
  private final ReadPlan plan;
  private final boolean loose;
  private int trusted;
  private int[] everyRow = new int[0];
  private RowSpans candidates;
  private int span;
  private long row;
  private @Nullable Leaves tested;
  private @Nullable Leaves rest;

  // The last rows tested, from `base` on, and which of their matches are still to be returned.
  private long base;
  private @Nullable VectorBatch window;
  private int[] matches = new int[0];
  private int returned;

  RowGroupScan(ParquetFile file, int group, ReadPlan plan, RowSpans candidates, boolean loose) {
    this.loose = loose;
    this.file = file;
    this.group = group;
    this.plan = plan;
    this.candidates = candidates;
  }

  @Override
  public @Nullable VectorBatch next() {
    RowMatcher matcher = plan.matcher();
    while (returned == matches.length) {
      long available = nextCandidates();
      if (available == 0) {
        finish();
        return null;
      }
      Leaves leaves = matcher == null ? rest() : tested();
      int size = leaves.fit(row, available);
      base = row;
      row += size;
      List<Column> columns = leaves.read(base, size);
      if (matcher == null) {
        return new VectorBatch(plan.schema(), size, columns);
      }
      window = new VectorBatch(plan.testedSchema(), size, columns);
      matches = choose(matcher, window);
      returned = 0;
    }
    return nextMatches(requireNonNull(window));
  }

  private int[] choose(RowMatcher matcher, VectorBatch rows) {
    if (trusted > 0) {
      trusted--;
    } else {
      int[] found = matcher.matches(rows);
      if (!loose || found.length <= rows.size() * 3 / 4) {
        return found;
      }
      trusted = TRUSTED_BATCHES;
    }
    if (everyRow.length != rows.size()) {
      everyRow = Columns.range(0, rows.size());
    }
    return everyRow;
  }

  /** Moves to the next candidate row, and returns how many follow without a gap. */
  private long nextCandidates() {
    while (span < candidates.count() && row >= candidates.end(span)) {
      span++;
    }
    if (span >= candidates.count()) {
      return 0;
    }
    row = Math.max(row, candidates.start(span));
    return candidates.end(span) - row;
  }

  private VectorBatch nextMatches(VectorBatch testedRows) {
    int lowest = matches[returned];
    int limit = lowest + rest().fit(base + lowest, testedRows.size() - lowest);
    int found = Arrays.binarySearch(matches, returned, matches.length, limit);
    int end = found < 0 ? -found - 1 : found;
    int[] rows =
        end - returned == matches.length ? matches : Arrays.copyOfRange(matches, returned, end);
    returned = end;
    VectorBatch kept = rows.length == testedRows.size() ? testedRows : testedRows.take(rows);
    return plan.join(rows.length, kept.columns(), rest().read(base, rows));
  }

  private Leaves tested() {
    if (tested == null) {
      tested = new Leaves(file, group, plan.tested());
    }
    return tested;
  }

  private Leaves rest() {
    if (rest == null) {
      rest = new Leaves(file, group, plan.rest());
    }
    return rest;
  }

  private void finish() {
    if (tested != null) {
      tested.finish();
    }
    if (rest != null) {
      rest.finish();
    }
    close();
  }

  @Override
  public void close() {
    candidates = RowSpans.NONE;
    returned = matches.length;
    if (tested != null) {
      tested.release();
    }
    if (rest != null) {
      rest.release();
    }
    tested = null;
    rest = null;
    window = null;
  }
}
