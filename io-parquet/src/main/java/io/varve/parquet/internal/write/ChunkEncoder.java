package io.varve.parquet.internal.write;

import static java.util.Objects.requireNonNull;

import io.varve.parquet.internal.compress.PageCompressor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * One leaf of one row group, held as compressed version 1 pages until it is written out. Pages
 * start at rows, as the page index requires. One thread at a time works on it.
 */
final class ChunkEncoder {
  private final Leaf leaf;
  private final WriteSettings settings;
  private final PageCompressor compressor;
  private final ValueEncoder values;
  private final ChunkStatistics statistics;
  private final @Nullable BloomFilterBuilder bloomFilter;
  private final SmallInts definitions = new SmallInts();
  private final SmallInts repetitions = new SmallInts();
  private final List<byte[]> pages = new ArrayList<>();
  private final List<PageLocation> locations = new ArrayList<>();
  private byte[] dictionaryPage = new byte[0];
  private byte @Nullable [] storedFilter;
  private int dictionaryEncodedPages;
  private long compressedBytes;
  private long uncompressedBytes;
  private long rows;
  private long levels;
  private int pageRows;
  private int pageLevels;
  private int pageNulls;

  /** The definition levels that end the open page and are not in its list, all of one value. */
  private int runLevel;

  private int runLength;

  /** What the footer says about a chunk that is in the file. */
  record Written(
      ColumnMetaData metadata,
      @Nullable ColumnIndex columnIndex,
      OffsetIndex offsetIndex,
      Extremes extremes,
      long nulls) {}

  ChunkEncoder(Leaf leaf, WriteSettings settings, PageCompressor compressor) {
    this.compressor = compressor;
    this.leaf = leaf;
    this.settings = settings;
    values = ValueEncoder.of(leaf.type(), settings.dictionaryBytes());
    statistics = new ChunkStatistics(leaf);
    bloomFilter = settings.bloomFilter(leaf);
  }

  void add(Rows run, PageBuffer buffer) {
    // Sizes are checked between steps, so a page overshoots by about a quarter at most.
    long step = Math.max(1, settings.pageBytes() / 4 / run.rowBytes()[leaf.positions().get(0)]);
    for (int from = run.from(); from < run.to(); ) {
      int count = (int) Math.min(step, Math.min(run.to() - from, settings.pageRows() - pageRows));
      add(Shredded.of(leaf, run.batch(), from, from + count));
      from += count;
      pageRows += count;
      if (pageRows == settings.pageRows()
          || values.pageBytes() + pageNulls >= settings.pageBytes()) {
        finishPage(buffer);
      }
    }
  }

  /** Compresses the last page and the dictionary, and completes the Bloom filter. */
  void finish(PageBuffer buffer) {
    if (pageRows > 0) {
      finishPage(buffer);
    }
    if (dictionaryEncodedPages > 0) {
      int entries = values.writeDictionary(buffer.start());
      PageHeader header =
          new PageHeader()
              .setType(PageType.DICTIONARY_PAGE)
              .setDictionary_page_header(
                  new DictionaryPageHeader(entries, Encoding.PLAIN_DICTIONARY));
      dictionaryPage = compress(header, buffer);
    }
    storedFilter = bloomFilter == null ? null : bloomFilter.finish();
  }

  /** The size so far, with whatever is not compressed yet counted in full. */
  long size() {
    return compressedBytes + values.pageBytes() + values.dictionaryBytes();
  }

  long heapBytes() {
    return (bloomFilter == null ? 0 : bloomFilter.heapBytes())
        + compressedBytes
        + values.heapBytes()
        + definitions.heapBytes()
        + repetitions.heapBytes();
  }

  Written writeTo(BufferedFile out) {
    long start = out.position();
    long dataStart = start + dictionaryPage.length;
    out.write(dictionaryPage);
    pages.forEach(out::write);
    locations.forEach(location -> location.setOffset(dataStart + location.getOffset()));
    ColumnMetaData metadata =
        new ColumnMetaData(
            ParquetTypes.physical(leaf.type()),
            new ArrayList<>(List.of(Encoding.RLE)),
            leaf.parquetPath(),
            settings.codec().stored(),
            levels,
            uncompressedBytes,
            compressedBytes,
            dataStart);
    if (dictionaryEncodedPages > 0) {
      metadata.setDictionary_page_offset(start);
      metadata.addToEncoding_stats(
          new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN_DICTIONARY, 1));
    }
    countPages(metadata, Encoding.PLAIN_DICTIONARY, dictionaryEncodedPages);
    countPages(metadata, Encoding.PLAIN, pages.size() - dictionaryEncodedPages);
    ColumnIndex index = null;
    if (settings.hasStatistics(leaf.name())) {
      metadata.setStatistics(statistics.statistics());
      index = statistics.columnIndex();
    }
    return new Written(
        metadata, index, new OffsetIndex(locations), statistics.extremes(), statistics.nulls());
  }

  /** The finished chunk's Bloom filter, if it has one. */
  byte @Nullable [] bloomFilter() {
    return storedFilter;
  }

  private static void countPages(ColumnMetaData metadata, Encoding encoding, int count) {
    if (count > 0) {
      metadata.addToEncodings(encoding);
      metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, encoding, count));
    }
  }

  private void add(Shredded shredded) {
    if (shredded.repetitions() != null) {
      repetitions.add(shredded.repetitions());
    }
    if (leaf.maxDefinition() > 0) {
      addDefinitions(shredded);
    }
    values.add(shredded.values());
    if (bloomFilter != null) {
      bloomFilter.add(shredded.values());
    }
    pageLevels += shredded.count();
    pageNulls += shredded.count() - shredded.values().size();
  }

  /** Columns without nulls, or without values, take no room for their levels. */
  private void addDefinitions(Shredded shredded) {
    int[] given = shredded.definitions();
    int level = given == null ? leaf.maxDefinition() : given[0];
    boolean alike =
        given == null || Arrays.equals(given, 1, given.length, given, 0, given.length - 1);
    if (!alike || level != runLevel) {
      endRun();
    }
    if (alike) {
      runLevel = level;
      runLength += shredded.count();
    } else {
      definitions.add(requireNonNull(given));
    }
  }

  private void endRun() {
    definitions.repeat(runLevel, runLength);
    runLength = 0;
  }

  private void finishPage(PageBuffer buffer) {
    ByteSink body = buffer.start();
    writeLevels(repetitions, leaf.maxRepetition(), body);
    if (definitions.size() == 0 && runLength > 0) {
      SmallInts run = buffer.levels();
      run.repeat(runLevel, runLength);
      runLength = 0;
      writeLevels(run, leaf.maxDefinition(), body);
    } else {
      endRun();
      writeLevels(definitions, leaf.maxDefinition(), body);
    }
    ValueEncoder.Encoded encoded = values.finishPage(body);
    Encoding encoding = encoded.usesDictionary() ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN;
    PageHeader header =
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(pageLevels, encoding, Encoding.RLE, Encoding.RLE));
    long offset = compressedBytes;
    byte[] page = compress(header, buffer);
    pages.add(page);
    locations.add(new PageLocation(offset, page.length, rows));
    statistics.addPage(encoded.extremes(), pageNulls);
    dictionaryEncodedPages += encoded.usesDictionary() ? 1 : 0;
    rows += pageRows;
    levels += pageLevels;
    pageRows = 0;
    pageLevels = 0;
    pageNulls = 0;
  }

  private byte[] compress(PageHeader header, PageBuffer buffer) {
    PageBuffer.Page page = buffer.finish(header, settings.codec(), compressor);
    compressedBytes += page.bytes().length;
    uncompressedBytes += page.uncompressedLength();
    return page.bytes();
  }

  private static void writeLevels(SmallInts levels, int max, ByteSink body) {
    if (max > 0) {
      int lengthAt = body.extend(4);
      levels.encode(SmallInts.widthOf(max), body);
      body.setInt(lengthAt, body.size() - lengthAt - 4);
      levels.clear();
    }
  }
}
