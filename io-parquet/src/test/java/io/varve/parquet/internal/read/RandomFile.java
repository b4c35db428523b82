package io.varve.parquet.internal.read;

import io.varve.fixtures.ParquetJava;
import io.varve.internal.condition.Condition;
import io.varve.internal.condition.Condition.Op;
import io.varve.internal.condition.Ranges;
import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.spi.FileFormat.ReadRequest;
import io.varve.internal.vector.Cells;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** A seeded file by parquet-java, with the rows and positions that a later schema must see. */
record RandomFile(Path path, Schema schema, List<List<Object>> rows) {
  private static final List<String> CODECS =
      List.of("UNCOMPRESSED", "ZSTD", "SNAPPY", "GZIP", "LZ4", "LZ4_RAW");

  static RandomFile write(Path directory, Random random, int size, boolean checksums) {
    List<RandomColumn> columns = new RandomColumn.Maker(random).fields(random.nextInt(4), 4);
    List<Object> written = new ArrayList<>();
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < size; row++) {
      RandomColumn.Cell cell = RandomColumn.struct(columns, row);
      written.add(cell.written());
      rows.add(new ArrayList<>((List<?>) cell.read()));
      rows.get(row).add((long) row);
    }
    ParquetProperties.Builder settings =
        ParquetProperties.builder()
            .withWriterVersion(
                random.nextBoolean() ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
            .withDictionaryEncoding(random.nextInt(3) > 0)
            .withDictionaryPageSize(random.nextBoolean() ? 1 << 20 : 1000)
            .withExtendedByteStreamSplitEncoding(random.nextInt(5) == 0)
            .withPageRowCountLimit(
                Math.max(1 + size / 100, pick(random, List.of(1, 13, 100, 1025, 20_000))))
            .withMinRowCountForPageSizeCheck(1)
            .withStatisticsEnabled(random.nextInt(8) > 0)
            .withStatisticsTruncateLength(pick(random, List.of(2, 16, 1000)))
            .withColumnIndexTruncateLength(pick(random, List.of(2, 16, 1000)))
            .withBloomFilterEnabled(checksums && size % 2 == 0)
            .withMaxBloomFilterBytes(4096)
            .withPageWriteChecksumEnabled(checksums);
    Path path =
        ParquetJava.of(RandomColumn.declarations(columns))
            .with(settings)
            .compressed(
                CompressionCodecName.valueOf(checksums ? pick(random, CODECS) : "UNCOMPRESSED"))
            .inGroupsOf(random.nextBoolean() ? size : 1 + size / 3)
            .write(directory.resolve("random.parquet"), written);
    Schema schema = Schema.withIds(0, RandomColumn.tableFields(columns), Set.of());
    return new RandomFile(path, MetadataColumns.append(schema, MetadataColumns.POSITION), rows);
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  ReadRequest request(Condition filter, boolean prune) {
    return new ReadRequest(schema, filter, Map.of(), null, false, prune);
  }

  ReadRequest looseRequest(Condition filter) {
    return new ReadRequest(schema, filter, Map.of(), null, false, true, true);
  }

  /** A filter on values that the rows have. */
  Condition filter(Random random, VectorBatch all, int depth) {
    if (depth > 0 && random.nextInt(3) == 0) {
      List<Condition> parts =
          List.of(filter(random, all, depth - 1), filter(random, all, depth - 1));
      return random.nextBoolean() ? Condition.and(parts) : Condition.or(parts);
    }
    Field field = pick(random, schema.fields());
    while (field.type().kind() == Type.Kind.STRUCT && random.nextInt(5) > 0) {
      field = pick(random, field.type().fields());
    }
    Type type = field.type();
    Column column = all.column(field.id());
    List<Object> values =
        random
            .ints(5, 0, all.size())
            .mapToObj(row -> Cells.stored(type, column, row))
            .filter(Objects::nonNull)
            .toList();
    Op op = pick(random, List.of(Op.EQ, Op.EQ, Op.IN, pick(random, List.of(Op.values()))));
    boolean nan = op == Op.IS_NAN || op == Op.NOT_NAN;
    if (nan && Ranges.isFloating(type)) {
      return new Condition.Test(field.id(), type, op, List.of());
    }
    boolean prefix = op == Op.STARTS_WITH || op == Op.NOT_STARTS_WITH;
    if (nan
        || op == Op.IS_NULL
        || op == Op.NOT_NULL
        || type.isNested()
        || values.isEmpty()
        || (prefix && !type.equals(Type.STRING))) {
      return new Condition.Test(
          field.id(), type, random.nextBoolean() ? Op.IS_NULL : Op.NOT_NULL, List.of());
    }
    return new Condition.Test(
        field.id(), type, op, op == Op.IN || op == Op.NOT_IN ? values : values.subList(0, 1));
  }
}
