package io.varve.parquet.internal.file;

import io.varve.parquet.internal.compress.Compression;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** What the footer and the page index say about one column of one row group. */
public final class Chunk {
  /**
   * The writers whose Bloom filters are tested. Others have written filters that lack values: the
   * Rust library for small integers (DataFusion's issue 9779), and Arrow's Go library (its 525).
   */
  private static final Pattern SOUND_FILTERS =
      Pattern.compile("varve |parquet-mr version |parquet-cpp-arrow version |DuckDB");

  private final ParquetFile file;
  private final int group;
  private final Leaf leaf;
  private final long rowCount;
  private final ColumnChunk stored;
  private final ColumnMetaData meta;

  Chunk(ParquetFile file, int group, Leaf leaf, ColumnChunk stored) {
    if (stored.file_path != null && !stored.file_path.isEmpty()) {
      throw FormatException.unsupported("the values are in another file. Read that file instead");
    }
    this.file = file;
    this.leaf = leaf;
    this.group = group;
    this.rowCount = file.rowCount(group);
    this.stored = stored;
    meta =
        stored.isSetCrypto_metadata()
            ? file.decrypter().metadata(group, leaf.index())
            : stored.meta_data;
    if (meta == null
        || meta.type.getValue() != leaf.physical().ordinal()
        || !meta.path_in_schema.equals(leaf.path())) {
      throw FormatException.damaged("a chunk does not fit the schema");
    }
    if ((leaf.isRepeated() && rowCount > 0)
        ? meta.num_values < rowCount
        : meta.num_values != rowCount) {
      throw FormatException.damaged("a chunk's values do not fit its row group's rows");
    }
    if (rowCount > 0 && !file.holds(start(), size())) {
      throw FormatException.damaged("a chunk lies outside the file");
    }
  }

  /** Some writers give a dictionary offset of zero when there is no dictionary. */
  static long start(ColumnMetaData meta) {
    long dictionary = meta.dictionary_page_offset;
    return dictionary > 0 && (dictionary < meta.data_page_offset || meta.data_page_offset == 0)
        ? dictionary
        : meta.data_page_offset;
  }

  /** Where its first page is. */
  public long start() {
    return start(meta);
  }

  /** A copy of its entry in the footer. */
  public ColumnMetaData metadata() {
    return meta.deepCopy();
  }

  public ParquetFile file() {
    return file;
  }

  public Leaf leaf() {
    return leaf;
  }

  public long rowCount() {
    return rowCount;
  }

  /** Its level entries: values, nulls and empty lists. */
  public long valueCount() {
    return meta.num_values;
  }

  /** Its bytes in the file. */
  public long size() {
    return meta.total_compressed_size;
  }

  public long uncompressedSize() {
    return Math.max(0, meta.total_uncompressed_size);
  }

  public @Nullable Statistics statistics() {
    return meta.statistics;
  }

  /** Whether its pages come from a {@link PageSupplier}, which reads the chunk whole. */
  boolean isSupplied() {
    return stored.isSetCrypto_metadata() || Compression.named(meta.codec.name()).isEmpty();
  }

  /** Only for a chunk that is not supplied. */
  Compression codec() {
    return Compression.named(meta.codec.name()).orElseThrow();
  }

  /** Throws if nothing here can decompress its pages. */
  public void requireCodec() {
    if (isSupplied()) {
      supplier().requireCodec(meta.codec);
    }
  }

  Pages suppliedPages() {
    requireCodec();
    return new SuppliedPages(supplier().pages(group, leaf.index()));
  }

  private PageSupplier.File supplier() {
    return file.supplier("the pages are compressed with " + meta.codec);
  }

  /**
   * Whether a data page may have this encoding. No checksum covers a page's header, but writers
   * that count their pages' encodings also list them all.
   */
  boolean allows(Encoding encoding) {
    return meta.encoding_stats == null
        || meta.encodings.contains(encoding)
        || isDictionary(encoding);
  }

  /** Whether every value is known to be in the dictionary. */
  public boolean isAllDictionary() {
    if (meta.encoding_stats == null || meta.encoding_stats.isEmpty()) {
      // With RLE_DICTIONARY the dictionary page is listed as PLAIN, just as a fallback would be.
      return meta.encodings.contains(Encoding.PLAIN_DICTIONARY)
          && meta.encodings.stream()
              .allMatch(e -> isDictionary(e) || e == Encoding.RLE || e == Encoding.BIT_PACKED);
    }
    boolean any = false;
    for (PageEncodingStats pages : meta.encoding_stats) {
      if (pages.page_type != PageType.DICTIONARY_PAGE) {
        if (!isDictionary(pages.encoding)) {
          return false;
        }
        any = true;
      }
    }
    return any;
  }

  public static boolean isDictionary(Encoding encoding) {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  /** Reads where each data page starts and its first row; empty if the file does not say. */
  public List<PageLocation> pageLocations() {
    return Objects.requireNonNullElse(orIgnored(this::readPageLocations), List.of());
  }

  private List<PageLocation> readPageLocations() {
    if (stored.offset_index_length == 0 || isSupplied()) {
      return List.of();
    }
    String what = "an offset index";
    List<PageLocation> pages =
        index(stored.offset_index_offset, stored.offset_index_length, what)
            .fill(new OffsetIndex(), what)
            .page_locations;
    long offset = start() - 1;
    long row = 0;
    for (PageLocation page : pages) {
      if (page.offset <= offset
          || page.offset >= start() + size()
          || page.first_row_index < row
          || page.first_row_index > (offset < start() ? 0 : rowCount)) {
        throw FormatException.damaged("an offset index does not fit its chunk");
      }
      offset = page.offset;
      row = page.first_row_index;
    }
    return pages;
  }

  /** Reads the statistics of each data page, if the file has them. */
  public @Nullable ColumnIndex pageStatistics() {
    return orIgnored(this::readPageStatistics);
  }

  /** Its Bloom filter, if it has one that can be believed. */
  public @Nullable BloomFilter bloomFilter() {
    return meta.isSetBloom_filter_offset()
            && !stored.isSetCrypto_metadata()
            && SOUND_FILTERS.matcher(file.createdBy()).lookingAt()
        ? orIgnored(() -> BloomFilter.at(file, meta.bloom_filter_offset, meta.bloom_filter_length))
        : null;
  }

  /** The bytes of a Bloom filter whose length the footer gives. */
  public byte[] storedBloomFilter() {
    return index(meta.bloom_filter_offset, meta.bloom_filter_length, "a Bloom filter").getBuffer();
  }

  /** No row depends on an index or filter, so another writer's is done without if it is wrong. */
  private <T> @Nullable T orIgnored(Supplier<@Nullable T> index) {
    try {
      return index.get();
    } catch (FormatException e) {
      if (file.createdBy().startsWith("varve ")) {
        throw e;
      }
      return null;
    }
  }

  private @Nullable ColumnIndex readPageStatistics() {
    String what = "a column index";
    return stored.column_index_length == 0 || isSupplied()
        ? null
        : index(stored.column_index_offset, stored.column_index_length, what)
            .fill(new ColumnIndex(), what);
  }

  private ThriftInput index(long offset, int length, String what) {
    if (!file.holds(offset, length)) {
      throw FormatException.damaged(what + " lies outside the file");
    }
    return file.parse(offset, length, what);
  }
}
