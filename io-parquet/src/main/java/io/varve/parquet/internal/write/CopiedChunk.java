package io.varve.parquet.internal.write;

import static java.util.Objects.requireNonNull;

import io.varve.internal.value.Bytes;
import io.varve.parquet.internal.file.Chunk;
import io.varve.parquet.internal.file.ChunkWindow;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.NanCounts;
import io.varve.parquet.internal.file.Pages;
import io.varve.parquet.internal.file.StoredPages;
import io.varve.schema.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** One leaf of one row group that Varve wrote, on its way to a new file with its pages intact. */
record CopiedChunk(Chunk source, Extremes extremes, long nulls) {
  /**
   * Null if the settings now ask for another kind of chunk, or if the footer lacks what the new
   * file's metrics need. Also for a variant, whose two chunks share a field ID.
   */
  static @Nullable CopiedChunk of(Chunk source, Leaf leaf, WriteSettings settings) {
    Statistics statistics = source.statistics();
    if (statistics == null
        || leaf.type().kind() == Type.Kind.VARIANT
        || !statistics.isSetNull_count()
        || source.metadata().codec != settings.codec().stored()
        || !settings.hasStatistics(leaf.name())
        || (settings.hasBloomFilter(leaf) && source.metadata().bloom_filter_length <= 0)) {
      return null;
    }
    Extremes extremes =
        statistics.null_count == source.valueCount()
            ? Extremes.NONE
            : leaf.type().equals(Type.UUID) ? ofPages(source) : extremes(statistics, leaf);
    return extremes == null ? null : new CopiedChunk(source, extremes, statistics.null_count);
  }

  /** Whether its bounds, cut to this length, are what those of its values would be. */
  boolean hasBoundsTo(int length) {
    Statistics statistics = requireNonNull(source.statistics());
    return length <= ChunkStatistics.CHUNK_BOUND_LENGTH
        || !(extremes.min() instanceof Bytes)
        || !statistics.isSetMin_value()
        || (statistics.is_min_value_exact && statistics.is_max_value_exact);
  }

  /** Undoes {@link ChunkStatistics}, except that the bounds of very long values stay cut short. */
  private static @Nullable Extremes extremes(Statistics statistics, Leaf leaf) {
    boolean noNans =
        !leaf.isFloatingPoint()
            || (NanCounts.AVAILABLE && statistics.isSetNan_count() && statistics.nan_count == 0);
    if (!noNans || !statistics.isSetMin_value() || !statistics.isSetMax_value()) {
      return null;
    }
    Object min = bound(leaf, statistics.getMin_value(), statistics.is_min_value_exact);
    Object max = bound(leaf, statistics.getMax_value(), statistics.is_max_value_exact);
    return min == null || max == null ? null : new Extremes(min, max, 0);
  }

  /** A chunk of UUIDs may have bounds only in its index, where they are exact. */
  private static @Nullable Extremes ofPages(Chunk source) {
    ColumnIndex index;
    try {
      index = source.pageStatistics();
    } catch (FormatException e) {
      throw e.in(source.file().location(), source.leaf().name());
    }
    if (index == null) {
      return null;
    }
    Extremes all = Extremes.NONE;
    for (int page = 0; page < index.null_pages.size(); page++) {
      if (!index.null_pages.get(page)) {
        all =
            all.merge(
                new Extremes(
                    uuid(index.min_values.get(page)), uuid(index.max_values.get(page)), 0));
      }
    }
    return all;
  }

  private static Object uuid(ByteBuffer plain) {
    byte[] bytes = new byte[plain.remaining()];
    plain.duplicate().get(bytes);
    return Bytes.wrap(bytes);
  }

  /** A floating-point bound is inexact only if it is the other zero. */
  private static @Nullable Object bound(Leaf leaf, byte[] plain, boolean exact) {
    Object value = ParquetTypes.stored(leaf.type(), plain);
    if (!exact && value instanceof Double zero && zero == 0) {
      return -zero;
    }
    return !exact && value instanceof Float zero && zero == 0 ? (Object) (-zero) : value;
  }

  /** Writes the pages, and describes them as a chunk of this leaf, whose name may be new. */
  ChunkEncoder.Written writeTo(BufferedFile out, Leaf leaf) {
    try {
      long shift = out.position() - source.start();
      List<PageLocation> locations = copyPages(out, shift);
      ColumnMetaData metadata = source.metadata().setPath_in_schema(leaf.parquetPath());
      metadata.setData_page_offset(metadata.data_page_offset + shift);
      if (metadata.isSetDictionary_page_offset()) {
        metadata.setDictionary_page_offset(metadata.dictionary_page_offset + shift);
      }
      metadata.unsetBloom_filter_offset();
      metadata.unsetBloom_filter_length();
      return new ChunkEncoder.Written(
          metadata, source.pageStatistics(), new OffsetIndex(locations), extremes, nulls);
    } catch (FormatException e) {
      throw e.in(source.file().location(), source.leaf().name());
    }
  }

  byte[] bloomFilter() {
    try {
      return source.storedBloomFilter();
    } catch (FormatException e) {
      throw e.in(source.file().location(), source.leaf().name());
    }
  }

  private List<PageLocation> copyPages(BufferedFile out, long shift) {
    List<PageLocation> locations = source.pageLocations();
    List<Long> offsets = new ArrayList<>();
    long values = 0;
    StoredPages pages = new StoredPages(ChunkWindow.over(source.file(), List.of(source)).get(0));
    for (Pages.Page page = pages.next(); page != null; page = pages.next()) {
      if (!page.isDictionary()) {
        offsets.add(page.offset());
        values += page.count();
      }
      out.write(pages.stored(page));
    }
    if (values != source.valueCount()
        || out.position() != source.start() + source.size() + shift
        || !offsets.equals(locations.stream().map(PageLocation::getOffset).toList())) {
      throw FormatException.damaged("its pages do not fit what the footer says of them");
    }
    locations.forEach(location -> location.setOffset(location.offset + shift));
    return locations;
  }
}
