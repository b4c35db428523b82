package io.varve.parquet.internal.read;

import static io.varve.fixtures.ParquetJava.group;
import static io.varve.parquet.internal.read.TestFile.byName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.DamagedFileException;
import io.varve.fixtures.ParquetJava;
import io.varve.internal.condition.Condition;
import io.varve.internal.condition.RowMatcher;
import io.varve.internal.spi.FileCache;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.FileFormat.Pruning;
import io.varve.internal.spi.FileFormat.ReadRequest;
import io.varve.internal.storage.LocalStorage;
import io.varve.internal.vector.RandomRows;
import io.varve.internal.vector.VectorBatch;
import io.varve.parquet.internal.ParquetFormat;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.ColumnMetaData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomFiltersTest {
  private static final int SEEDS = Integer.getInteger("seeds", 3);
  private static final Schema KEYS = Schema.parse("v long not null");

  @TempDir Path directory;

  @Test
  void parquetJavasFiltersHideNoValueOfAnyPhysicalFormOrPromotion() {
    for (RandomColumn.Primitive form : RandomColumn.PRIMITIVES) {
      for (int seed = 0; seed < SEEDS; seed++) {
        Random random = new Random(seed);
        List<RandomColumn.Cell> cells =
            LongStream.range(0, 80)
                .map(i -> i % 2 == 0 ? i / 2 - 9 : random.nextLong() >> random.nextInt(64))
                .mapToObj(form.cell())
                .toList();
        TestFile file =
            byParquetJava(
                form.physical() + " v " + form.annotation(),
                cells.subList(0, 50).stream().map(RandomColumn.Cell::written).toList());
        boolean hashable =
            !Set.of("boolean", "int96").contains(form.physical())
                && !(form.physical().equals("binary") && form.type().kind() == Type.Kind.DECIMAL);

        int skipped =
            lookUpEach(file, form.type(), cells.stream().map(RandomColumn.Cell::read).toList(), 50);

        assertThat(skipped > 10).as("%s, skipped %d", form, skipped).isEqualTo(hashable);
      }
    }
  }

  @Test
  void ourOwnHideNoValueOfAnyType() {
    for (Type type : RandomRows.PRIMITIVES) {
      // Random times lie outside a day, and are stored as any long is.
      for (int seed = 0; seed < SEEDS && !type.equals(Type.TIME); seed++) {
        Schema schema = schemaOf(type);
        List<List<Object>> rows = new RandomRows(seed).rows(schema, 80);
        TestFile file = byVarve(schema, rows.subList(0, 50));
        lookUpEach(file, type, rows.stream().map(row -> row.get(0)).toList(), 50);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"float, float", "float, double", "double, double"})
  void eitherZeroFindsTheOtherAndNanFindsEveryNan(String physical, String type) {
    for (double zero : new double[] {0.0, -0.0}) {
      List<Object> values =
          physical.equals("float")
              ? List.of((float) zero, Float.intBitsToFloat(0xFFC00123))
              : List.of(zero, Double.longBitsToDouble(0xFFF8000000000123L));
      TestFile file = byParquetJava(physical + " v", values);
      for (double wanted : new double[] {0.0, -0.0, Double.NaN}) {
        Object stored = type.equals("float") ? (Object) (float) wanted : (Object) wanted;
        assertThat(file.rows(lookUp(Type.parse(type), List.of(stored)))).hasSize(1);
      }
    }
  }

  @Test
  void nanosecondsAreFoundByTheMicrosecondThatTheyAreReadAs() {
    TestFile file = byParquetJava("int64 v (TIMESTAMP(NANOS,false))", List.of(5_001L));
    assertThat(file.rows(lookUp(Type.TIMESTAMP, List.of(5L)))).hasSize(1);
  }

  @Test
  void aFilterSkipsARowGroupOnlyIfTheWholeConditionFails() {
    TestFile file = evens(1000);
    assertThat(skips(file, "v = 3")).isTrue();
    assertThat(skips(file, "v = 3 AND v > 1")).isTrue();
    assertThat(skips(file, "v IN (3, 5, 7, 99999)")).isTrue();
    assertThat(skips(file, "v IN (3, 5, 8)")).isFalse();
    assertThat(skips(file, "v = 3 OR v > 1000")).isFalse();
    assertThat(skips(file, "v <> 3")).isFalse();
    assertThat(skips(file, "v NOT IN (3, 5)")).isFalse();
  }

  @Test
  void aLargeFilterIsReadByTheBlockAndForALongListWhole() {
    TestFile file = evens(60_000);
    assertThat(file.values(byName("v long", "v = 1001"))).isEmpty();
    assertThat(file.bytesRead).isLessThan(66_000);

    String odds =
        LongStream.range(0, 100).mapToObj(i -> "" + (2 * i + 1)).collect(Collectors.joining(","));
    file.reads = 0;
    assertThat(file.values(byName("v long", "v IN (" + odds + ", 119998)")))
        .containsExactly(119_998L);
    assertThat(file.reads).isLessThan(40);
    for (long key = 0; key < 120_000; key += 2_998) {
      assertThat(file.values(byName("v long", "v = " + key))).containsExactly(key);
    }
  }

  @Test
  void thePiecesOfASearchedRowGroupGiveEachMatchOnceAndInOrder() {
    TestFile file = evens(100_000);
    List<Long> keys = List.of(0L, 39_998L, 40_000L, 119_998L, 120_000L, 199_998L);
    for (int most = 1; most < 8; most++) {
      List<Object> found = new ArrayList<>();
      try (FileFormat.Reader reader =
          new ParquetFormat().open(file, lookUp(Type.LONG, List.copyOf(keys)))) {
        List<FileFormat.RowGroup> pieces = reader.rowGroups().get(0).pieces(most);
        assertThat(pieces).hasSize(Math.min(most, 5));
        pieces.forEach(piece -> piece.read().drain(batch -> found.addAll(batch.values("v"))));
      }
      assertThat(found).isEqualTo(keys);
    }
  }

  @Test
  void aFilterThatDoesNotFitIsDamageInOurFileAndIgnoredInAnothers() {
    List<Consumer<ColumnMetaData>> faults =
        List.of(
            chunk -> chunk.setBloom_filter_offset(1L << 40),
            chunk -> chunk.setBloom_filter_offset(4),
            chunk -> chunk.setBloom_filter_length(chunk.bloom_filter_length - 32));
    for (Consumer<ColumnMetaData> fault : faults) {
      TestFile ours =
          evens(1000)
              .withFooter(
                  footer -> fault.accept(footer.row_groups.get(0).columns.get(0).meta_data));
      assertThatThrownBy(() -> ours.values(byName("v long", "v = 4")))
          .isInstanceOf(DamagedFileException.class)
          .hasMessageContainingAll("'v'", "Bloom filter");
      TestFile theirs =
          ours.withFooter(footer -> footer.setCreated_by("parquet-mr version 1.15.0"));
      assertThat(theirs.values(byName("v long", "v = 4"))).containsExactly(4L);
    }
  }

  @Test
  void anUntestedWritersFilterIsNotBelieved() {
    assertThat(
            skips(evens(1000).withFooter(f -> f.setCreated_by("parquet-rs version 50")), "v = 3"))
        .isFalse();
  }

  @Test
  void aCacheSparesAnObjectStoreEveryRequestForAnAbsentKey() {
    TestFile file = new TestFile("s3://bucket/file", evens(60_000).bytes);
    Parts cache = new Parts(true, new HashMap<>());
    assertThat(count(file, "v = 1001", cache)).isZero();
    assertThat(file.reads).isEqualTo(2);

    assertThat(count(file, "v = 2001", cache)).isZero();
    assertThat(file.reads).isEqualTo(2);
    assertThat(count(file, "v = 2002", cache)).isOne();
  }

  @Test
  void anotherFileInTheSamePlaceIsNotTakenForTheCachedOne() {
    TestFile before = new TestFile("s3://bucket/file", evens(60_000).bytes);
    List<List<Object>> odds =
        LongStream.range(0, 60_000).mapToObj(n -> List.<Object>of(2 * n + 1)).toList();
    TestFile after = new TestFile("s3://bucket/file", byVarve(KEYS, odds).bytes);
    assertThat(after.length()).isEqualTo(before.length());
    Parts cache = new Parts(false, new HashMap<>());

    assertThat(count(before, "v = 1001", cache)).isZero();
    assertThat(count(after, "v = 1001", cache)).isOne();
  }

  private record Parts(boolean isLocationUnique, Map<String, Object> parts) implements FileCache {
    @Override
    public Object get(String part) {
      return parts.get(part);
    }

    @Override
    public void put(String part, Object value, long bytes) {
      parts.put(part, value);
    }
  }

  private static int count(TestFile file, String filter, FileCache cache) {
    List<VectorBatch> batches = new ArrayList<>();
    try (FileFormat.Reader reader =
        new ParquetFormat().open(file, byName("v long", filter), cache)) {
      reader.rowGroups().forEach(group -> group.read().drain(batches::add));
    }
    return batches.stream().mapToInt(VectorBatch::size).sum();
  }

  /** Checks the rows for each value, of which the file has the first, and counts the skips. */
  private static int lookUpEach(TestFile file, Type type, List<Object> values, int written) {
    VectorBatch all =
        VectorBatch.of(
            schemaOf(type), values.stream().limit(written).map(v -> Arrays.asList(v)).toList());
    int skipped = 0;
    for (int i = 0; i < values.size(); i++) {
      Object last = values.get(values.size() - 1);
      ReadRequest request =
          lookUp(type, i % 3 == 0 ? List.of(values.get(i), last) : List.of(values.get(i)));
      assertThat(file.rows(request))
          .as("%s", request.filter())
          .hasSize(new RowMatcher(request.filter()).matches(all).length);
      skipped += file.pruning(request).get(0).byBloomFilter() ? 1 : 0;
    }
    return skipped;
  }

  private static Schema schemaOf(Type type) {
    return Schema.of(Field.required("v", type));
  }

  private static ReadRequest lookUp(Type type, List<Object> values) {
    Condition.Op op = values.size() == 1 ? Condition.Op.EQ : Condition.Op.IN;
    return new ReadRequest(
        schemaOf(type), new Condition.Test(1, type, op, values), Map.of(), null, false, true);
  }

  private static boolean skips(TestFile file, String filter) {
    return file.pruning(byName("v long", filter)).stream().allMatch(Pruning::byBloomFilter);
  }

  /** Without statistics or a dictionary, so that only the filter can skip. */
  private TestFile byParquetJava(String column, List<Object> values) {
    return TestFile.of(
        ParquetJava.of("required " + column + " = 1;")
            .with(
                ParquetProperties.builder()
                    .withDictionaryEncoding(false)
                    .withStatisticsEnabled(false)
                    .withBloomFilterEnabled(true)
                    .withMaxBloomFilterBytes(1024))
            .write(directory.resolve("theirs"), values.stream().map(v -> group(v)).toList()));
  }

  private TestFile evens(int count) {
    return byVarve(KEYS, LongStream.range(0, count).mapToObj(n -> List.<Object>of(2 * n)).toList());
  }

  private TestFile byVarve(Schema schema, List<List<Object>> rows) {
    Path path = directory.resolve(UUID.randomUUID().toString());
    Map<String, String> properties =
        Map.of(
            "write.parquet.bloom-filter-enabled.column.v", "true",
            "write.parquet.compression-codec", "uncompressed",
            "write.parquet.dict-size-bytes", "1");
    try (LocalStorage storage = new LocalStorage();
        FileFormat.Writer writer =
            new ParquetFormat()
                .create(storage.create(path.toString()), schema, properties, Runnable::run)) {
      writer.write(VectorBatch.of(schema, rows));
      writer.finish();
    }
    return TestFile.of(path);
  }
}
