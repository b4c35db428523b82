package io.varve.parquet.internal.read;

import io.varve.error.InvalidInputException;
import io.varve.internal.condition.Condition;
import io.varve.internal.condition.Ranges;
import io.varve.internal.condition.ValueRange;
import io.varve.internal.metadata.Metrics;
import io.varve.internal.metadata.Metrics.ColumnMetrics;
import io.varve.internal.metadata.NameMapping;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.FileFormat.FileStats;
import io.varve.internal.spi.FileFormat.ReadRequest;
import io.varve.internal.spi.InputFile;
import io.varve.internal.value.Bytes;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.StoredValues;
import io.varve.parquet.internal.file.Annotation;
import io.varve.parquet.internal.file.Chunk;
import io.varve.parquet.internal.file.Fallback;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.ParquetFile;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The footer of a file that is about to be imported. Needs no open file. */
public final class ForeignFooter implements FileFormat.Footer {
  private final ParquetFile file;

  /** Reads the footer, and closes the input. */
  public ForeignFooter(InputFile input, Fallback fallback) {
    file = ParquetFile.open(input, fallback, null);
    file.close();
  }

  @Override
  public long recordCount() {
    return file.rowCount();
  }

  @Override
  public List<Field> fields(List<Field> expected) {
    try {
      return Type.struct(FileTypes.fields(file.root(), expected)).fields();
    } catch (FormatException e) {
      throw e.in(file.location(), null);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "The columns of " + file.location() + " do not make a table. " + e.getMessage(), e);
    }
  }

  @Override
  public FileStats stats(Schema schema, NameMapping mapping) {
    ReadRequest request = new ReadRequest(schema, Condition.TRUE, Map.of(), mapping, false, false);
    Map<Integer, Source> sources = new Resolver(file, request).sources();
    List<ColumnMetrics> columns = new ArrayList<>();
    for (Field field : schema.allFields()) {
      if (sources.get(field.id()) instanceof Source.Stored stored) {
        requirePortable(stored);
        columns.add(metrics(field.id(), stored));
      }
    }
    List<Long> offsets = new ArrayList<>();
    for (int group = 0; group < file.groupCount(); group++) {
      if (file.rowCount(group) > 0) {
        offsets.add(file.offset(group));
      }
    }
    return new FileStats(file.rowCount(), file.length(), Metrics.of(columns), offsets);
  }

  /** Iceberg's own readers know neither of these types, and take any nanoseconds as they are. */
  private void requirePortable(Source.Stored stored) {
    Leaf leaf = stored.leaf();
    boolean finer =
        leaf.annotation().unitsPerSecond() == Annotation.NANOS
            && JavaValues.unitsPerSecond(stored.type()) != Annotation.NANOS;
    if (finer || leaf.is(Annotation.Kind.UNSIGNED) || leaf.is(Annotation.Kind.FLOAT16)) {
      throw new InvalidInputException(
          "Cannot import "
              + file.location()
              + " in place: its column '"
              + leaf.name()
              + "' holds "
              + (finer ? "nanoseconds" : leaf.annotation().kind() + " numbers")
              + ", which other engines would misread as "
              + stored.type()
              + ". Import it by copying, which converts them.");
    }
  }

  private ColumnMetrics metrics(int fieldId, Source.Stored stored) {
    List<Chunk> chunks =
        IntStream.range(0, file.groupCount())
            .filter(group -> file.rowCount(group) > 0)
            .mapToObj(group -> file.chunk(group, stored.leaf()))
            .toList();
    chunks.forEach(ForeignFooter::checkCodec);
    Long size = total(chunks, Chunk::size);
    if (stored.leaf().isRepeated()) {
      // Parquet's counts here include empty lists, and no filter uses them.
      return new ColumnMetrics(fieldId, size, null, null, null, null, null);
    }
    Bounds bounds = new Bounds(file, stored);
    List<ValueRange> ranges =
        chunks.stream().map(bounds::of).filter(ValueRange::mayHaveValues).toList();
    return new ColumnMetrics(
        fieldId,
        size,
        total(chunks, Chunk::valueCount),
        total(chunks, bounds::nulls),
        Ranges.isFloating(stored.type()) ? total(chunks, Bounds::nans) : null,
        extreme(ranges, ValueRange::lower, -1),
        extreme(ranges, ValueRange::upper, 1));
  }

  private static void checkCodec(Chunk chunk) {
    try {
      chunk.requireCodec();
    } catch (FormatException e) {
      throw e.in(chunk.file().location(), chunk.leaf().name());
    }
  }

  /** Unknown if any chunk's count is. */
  private static @Nullable Long total(List<Chunk> chunks, ToLongFunction<Chunk> count) {
    boolean known = chunks.stream().mapToLong(count).allMatch(value -> value >= 0);
    return known ? chunks.stream().mapToLong(count).sum() : null;
  }

  private static @Nullable Bytes extreme(
      List<ValueRange> ranges, Function<ValueRange, @Nullable Object> side, int sign) {
    Object best = null;
    for (ValueRange range : ranges) {
      Object bound = side.apply(range);
      if (bound == null) {
        return null;
      }
      best =
          best == null || Integer.signum(StoredValues.compare(bound, best)) == sign ? bound : best;
    }
    return best == null ? null : StoredValues.toBinary(best);
  }
}
