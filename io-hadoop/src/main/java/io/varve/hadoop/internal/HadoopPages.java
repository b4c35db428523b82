package io.varve.hadoop.internal;

import io.varve.internal.spi.InputFile;
import io.varve.parquet.internal.file.PageSupplier;
import java.util.Map;

/**
 * Has parquet-hadoop decrypt and decompress pages.
 *
 * <p>Hadoop's settings name the factory of keys. A column whose key is denied is refused, and the
 * others can still be selected. Scans, queries, diffs, verification and a copying import read
 * encrypted files; deletes and updates that must read them, compaction, erasure and import in place
 * are refused.
 *
 * <p>Brotli needs {@code org.apache.hadoop.io.compress.BrotliCodec} and LZO {@code
 * com.hadoop.compression.lzo.LzoCodec}, neither of which comes with Hadoop. Pages are read a whole
 * column chunk at a time, without the page index.
 */
public final class HadoopPages implements PageSupplier {
  @Override
  public File open(InputFile input, Map<String, String> properties) {
    return new HadoopParquetFile(input, Configurations.of(properties));
  }
}
