package io.varve.parquet.internal.write;

import io.varve.internal.metadata.TableProperties;
import io.varve.internal.value.StoredValues;
import io.varve.parquet.internal.compress.Compression;
import io.varve.schema.Type;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's {@code write.parquet.*} properties, checked. */
record WriteSettings(
    Compression codec,
    int level,
    long rowGroupBytes,
    long rowGroupRows,
    int pageBytes,
    int pageRows,
    int dictionaryBytes,
    Map<String, String> properties) {
  static WriteSettings of(Map<String, String> properties) {
    String name = TableProperties.PARQUET_CODEC.of(properties);
    Compression codec = Compression.named(name).orElseThrow();
    Optional<Long> level =
        codec == Compression.ZSTD || codec == Compression.GZIP
            ? TableProperties.parquetLevel(name).of(properties)
            : Optional.empty();
    // The size of a file is only a guess until a row group is out, so it must have room for two.
    long halfFile = TableProperties.TARGET_FILE_BYTES.of(properties) / 2 + 1;
    return new WriteSettings(
        codec,
        level.map(Long::intValue).orElse(Compression.DEFAULT_LEVEL),
        Math.min(halfFile, TableProperties.ROW_GROUP_BYTES.of(properties)),
        TableProperties.ROW_GROUP_ROWS.of(properties),
        pageSize(TableProperties.PAGE_BYTES.of(properties)),
        pageSize(TableProperties.PAGE_ROWS.of(properties)),
        pageSize(TableProperties.DICTIONARY_BYTES.of(properties)),
        properties);
  }

  /** The most for a row group with copied chunks. New ones overshoot their size too. */
  long copiedRowGroupBytes() {
    return 2 * Math.min(rowGroupBytes, Long.MAX_VALUE / 2);
  }

  /** Whether a column has statistics in the file itself. */
  boolean hasStatistics(String column) {
    return TableProperties.COLUMN_STATISTICS.forColumn(column).of(properties);
  }

  boolean hasBloomFilter(Leaf leaf) {
    return TableProperties.BLOOM_FILTER.forColumn(leaf.name()).of(properties)
        && leaf.type().kind() != Type.Kind.BOOLEAN
        && !StoredValues.isOpaque(leaf.type());
  }

  /** An empty bloom filter for a column, if the table asks for one. */
  @Nullable BloomFilterBuilder bloomFilter(Leaf leaf) {
    if (!hasBloomFilter(leaf)) {
      return null;
    }
    return new BloomFilterBuilder(
        leaf.type(),
        pageSize(TableProperties.BLOOM_FILTER_BYTES.of(properties)),
        TableProperties.BLOOM_FILTER_RATE.forColumn(leaf.name()).of(properties));
  }

  /** Capped far above any useful setting, so that readers' limits on pages are never met. */
  private static int pageSize(long wanted) {
    return (int) Math.min(wanted, 16 << 20);
  }
}
