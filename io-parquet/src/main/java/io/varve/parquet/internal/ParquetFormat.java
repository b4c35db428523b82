package io.varve.parquet.internal;

import io.varve.internal.spi.FileCache;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.InputFile;
import io.varve.internal.spi.OutputFile;
import io.varve.parquet.internal.file.Fallback;
import io.varve.parquet.internal.read.ForeignFooter;
import io.varve.parquet.internal.read.ParquetReader;
import io.varve.parquet.internal.write.OriginalFile;
import io.varve.parquet.internal.write.ParquetFileSink;
import io.varve.schema.Schema;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.IntUnaryOperator;

/** Parquet as the format of data files and delete files. */
public final class ParquetFormat implements FileFormat {
  private final Fallback fallback;

  public ParquetFormat() {
    this(Fallback.DEFAULT);
  }

  /** The properties are a catalog's. */
  public ParquetFormat(Map<String, String> properties) {
    this(new Fallback(Map.copyOf(properties), false));
  }

  private ParquetFormat(Fallback fallback) {
    this.fallback = fallback;
  }

  @Override
  public FileFormat decrypting() {
    return new ParquetFormat(new Fallback(fallback.properties(), true));
  }

  @Override
  public Reader open(InputFile file, ReadRequest request) {
    return ParquetReader.open(file, request, fallback, null);
  }

  @Override
  public Reader open(InputFile file, ReadRequest request, FileCache cache) {
    return ParquetReader.open(file, request, fallback, cache);
  }

  @Override
  public Writer create(
      OutputFile file, Schema schema, Map<String, String> properties, Executor executor) {
    return new ParquetFileSink(file, schema, properties, executor);
  }

  @Override
  public Footer inspect(InputFile file) {
    return new ForeignFooter(file, fallback);
  }

  @Override
  public Original original(
      InputFile file,
      Schema schema,
      Map<String, String> properties,
      IntUnaryOperator boundLengths) {
    return OriginalFile.open(file, schema, properties, boundLengths);
  }
}
