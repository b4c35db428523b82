package io.varve.parquet.internal.read;

import io.varve.internal.condition.Condition;
import io.varve.internal.condition.Condition.Test;
import io.varve.internal.condition.Ranges;
import io.varve.internal.condition.RowMatcher;
import io.varve.internal.condition.ValueRange;
import io.varve.internal.spi.FileFormat.ReadRequest;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.VectorBatch;
import io.varve.parquet.internal.decode.LeafReader;
import io.varve.parquet.internal.file.BloomFilter;
import io.varve.parquet.internal.file.Chunk;
import io.varve.parquet.internal.file.ChunkWindow;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.NanCounts;
import io.varve.parquet.internal.file.ParquetFile;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/** Rules out rows of one row group without decoding them, in stages of rising cost. */
final class Pruner {
  /** Less is searched before another thread wakes. */
  private static final int SMALLEST_CUT = 512 << 10;

  /** Each page's first row and then the row count, with the ranges of the pages between. */
  private record PageRanges(long[] firstRows, List<ValueRange> ranges) {}

  private final ParquetFile file;
  private final int group;
  private final ReadRequest request;
  private final Map<Integer, Source> sources;
  private final Map<Integer, ValueRange> ranges = new HashMap<>();
  private final Map<Integer, Optional<VectorBatch>> dictionaries = new HashMap<>();
  private final Map<Integer, PageRanges> pages = new HashMap<>();
  private @Nullable Chunk searched;

  Pruner(ParquetFile file, int group, ReadRequest request, Map<Integer, Source> sources) {
    this.file = file;
    this.group = group;
    this.request = request;
    this.sources = sources;
  }

  boolean passesStatistics() {
    return Ranges.holds(request.filter(), this::passesStatistics);
  }

  /** Whether it passes both these and the statistics. */
  boolean passesBloomFilters() {
    return Ranges.holds(
        request.filter(), test -> passesStatistics(test) && passesBloomFilter(test));
  }

  boolean passesDictionaries() {
    return Ranges.holds(request.filter(), test -> passesStatistics(test) && passesDictionary(test));
  }

  /**
   * After {@link #passesBloomFilters}: rows at which to cut the search for a key into at most this
   * many pieces, between its column's pages. None, unless a filter has singled out a large chunk.
   */
  long[] cuts(int most) {
    Chunk chunk = searched;
    if (chunk == null || chunk.uncompressedSize() < SMALLEST_CUT || chunk.isAllDictionary()) {
      return new long[0];
    }
    try {
      List<PageLocation> locations = chunk.pageLocations();
      int count = Math.min(most, locations.size());
      return IntStream.range(1, count)
          .mapToLong(piece -> locations.get(locations.size() * piece / count).first_row_index)
          .toArray();
    } catch (FormatException e) {
      throw e.in(file.location(), chunk.leaf().name());
    }
  }

  /** The rows that the page index leaves. */
  RowSpans candidates() {
    return candidates(request.filter());
  }

  private boolean passesStatistics(Test test) {
    return Ranges.mayMatch(test, ranges.computeIfAbsent(test.fieldId(), this::range));
  }

  private ValueRange range(int fieldId) {
    Source source = sources.get(fieldId);
    if (source instanceof Source.Stored stored) {
      return new Bounds(file, stored).of(file.chunk(group, stored.leaf()));
    }
    List<Field> path = request.schema().path(fieldId);
    if (source instanceof Source.Constant constant
        && !path.get(path.size() - 1).type().isNested()) {
      ValueRange only = ValueRange.exactly(constant.value());
      boolean nulls = only.mayHaveNulls() || path.size() > 1;
      return new ValueRange(
          only.lower(), only.upper(), only.mayHaveValues(), nulls, only.mayHaveNaNs());
    }
    return ValueRange.UNKNOWN;
  }

  private boolean passesBloomFilter(Test test) {
    if (!test.isEquality() || !(sources.get(test.fieldId()) instanceof Source.Stored stored)) {
      return true;
    }
    try {
      Chunk chunk = file.chunk(group, stored.leaf());
      BloomFilter filter = chunk.bloomFilter();
      searched = filter == null ? searched : chunk;
      return filter == null
          || new BloomProbe(stored, filter)
              .mayHoldAny(Ranges.within(test, ranges.computeIfAbsent(test.fieldId(), this::range)));
    } catch (FormatException e) {
      throw e.in(file.location(), stored.leaf().name());
    }
  }

  private boolean passesDictionary(Test test) {
    if (test.op() == Condition.Op.IS_NULL
        || test.op() == Condition.Op.NOT_NULL
        || !(sources.get(test.fieldId()) instanceof Source.Stored stored)
        || Ranges.allMatch(test, ranges.computeIfAbsent(test.fieldId(), this::range))) {
      return true;
    }
    Optional<VectorBatch> entries =
        dictionaries.computeIfAbsent(test.fieldId(), id -> dictionary(id, stored));
    return entries.isEmpty() || new RowMatcher(test).matches(entries.get()).length > 0;
  }

  private Optional<VectorBatch> dictionary(int fieldId, Source.Stored stored) {
    Chunk chunk = file.chunk(group, stored.leaf());
    if (!chunk.isAllDictionary()) {
      return Optional.empty();
    }
    Column entries;
    try {
      LeafReader reader = new LeafReader(ChunkWindow.narrow(chunk));
      entries = reader.dictionary();
      reader.release();
    } catch (FormatException e) {
      throw e.in(file.location(), stored.leaf().name());
    }
    try {
      entries = stored.conversion().apply(entries);
    } catch (FormatException e) {
      // An entry that the type cannot hold is an error only if a row that has it is read.
      return Optional.empty();
    }
    Field field = Field.optional("entry", stored.type()).withId(fieldId);
    Schema schema = Schema.withIds(0, List.of(field), Set.of());
    return Optional.of(new VectorBatch(schema, entries.size(), List.of(entries)));
  }

  private RowSpans candidates(Condition condition) {
    RowSpans all = RowSpans.all(file.rowCount(group));
    if (condition instanceof Test test) {
      if (!passesStatistics(test)) {
        return RowSpans.NONE;
      }
      if (!(sources.get(test.fieldId()) instanceof Source.Stored stored)) {
        return all;
      }
      PageRanges index = pages.computeIfAbsent(test.fieldId(), id -> pageRanges(stored));
      return RowSpans.ofPages(
          index.firstRows(), page -> Ranges.mayMatch(test, index.ranges().get(page)));
    }
    boolean both = condition instanceof Condition.And;
    RowSpans rows = both ? all : RowSpans.NONE;
    for (Condition part :
        both ? ((Condition.And) condition).parts() : ((Condition.Or) condition).parts()) {
      rows = rows.combine(candidates(part), both);
    }
    return rows;
  }

  private PageRanges pageRanges(Source.Stored stored) {
    Chunk chunk = file.chunk(group, stored.leaf());
    try {
      ColumnIndex index = chunk.pageStatistics();
      List<PageLocation> locations = index == null ? List.of() : chunk.pageLocations();
      if (index == null || locations.isEmpty()) {
        return new PageRanges(new long[] {0, chunk.rowCount()}, List.of(ValueRange.UNKNOWN));
      }
      checkSizes(index, locations.size());
      long[] firstRows = new long[locations.size() + 1];
      Arrays.setAll(
          firstRows,
          i -> i < locations.size() ? locations.get(i).first_row_index : chunk.rowCount());
      Bounds bounds = new Bounds(file, stored);
      List<ValueRange> found = new ArrayList<>();
      for (int page = 0; page < locations.size(); page++) {
        found.add(bounds.of(index, page, firstRows[page + 1] - firstRows[page]));
      }
      return new PageRanges(firstRows, found);
    } catch (FormatException e) {
      throw e.in(file.location(), stored.leaf().name());
    }
  }

  private static void checkSizes(ColumnIndex index, int pageCount) {
    if (index.null_pages.size() != pageCount
        || index.min_values.size() != pageCount
        || index.max_values.size() != pageCount
        || (index.null_counts != null && index.null_counts.size() != pageCount)
        || (NanCounts.AVAILABLE
            && index.nan_counts != null
            && index.nan_counts.size() != pageCount)) {
      throw FormatException.damaged("a column index does not fit its offset index");
    }
  }
}
