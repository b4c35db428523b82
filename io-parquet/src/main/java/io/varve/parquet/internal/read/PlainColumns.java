package io.varve.parquet.internal.read;

import io.varve.internal.parallel.ForkJoin;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.FileFormat.PlainColumn;
import io.varve.parquet.internal.file.Annotation;
import io.varve.parquet.internal.file.Annotation.Kind;
import io.varve.parquet.internal.file.FileField;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.ParquetFile;
import io.varve.parquet.internal.file.Physical;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.apache.parquet.format.LogicalType;

/**
 * Finds the columns of a file that no reader can take otherwise than Varve does: those stored just
 * as the table spec says, whose pages all decode, and whose statistics are true of their values.
 */
final class PlainColumns {
  /** DuckDB reserves these for a row's place, which a column of the name would hide. */
  private static final Set<String> RESERVED_NAMES = Set.of("file_index", "file_row_number");

  private final ParquetFile file;
  private final Map<Integer, Source> sources;
  private final Map<Integer, PlainColumn> plain = new ConcurrentHashMap<>();

  PlainColumns(ParquetFile file, Map<Integer, Source> sources) {
    this.file = file;
    this.sources = sources;
  }

  /** The row groups give every row, with these fields. */
  FileFormat.Plain find(
      List<Field> fields, List<FileFormat.RowGroup> groups, Executor executor, Runnable meanwhile) {
    if (hasClearNames()) {
      fields.forEach(this::place);
    }
    ForkJoin.forEach(
        executor,
        ForkJoin.HELPERS,
        IntStream.range(0, groups.size()).boxed().toList(),
        group -> check(group, groups.get(group), meanwhile));
    return new FileFormat.Plain(file.elements().toString(), Map.copyOf(plain));
  }

  /** Readers match the columns of several files by name, and some ignore case. */
  private boolean hasClearNames() {
    List<String> names =
        file.root().children().stream().map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    return Set.copyOf(names).size() == names.size()
        && names.stream().noneMatch(RESERVED_NAMES::contains);
  }

  private void place(Field field) {
    Source source = sources.get(field.id());
    if (source instanceof Source.Constant constant) {
      plain.put(field.id(), new PlainColumn(-1, constant.value()));
    } else if (source instanceof Source.Stored stored && isCanonical(stored.leaf(), field.type())) {
      List<Leaf> firstLeaves = file.root().children().stream().map(FileField::leaf).toList();
      plain.put(field.id(), new PlainColumn(firstLeaves.indexOf(stored.leaf()), null));
    }
  }

  private boolean isCanonical(Leaf leaf, Type type) {
    Physical physical = leaf.physical();
    Annotation annotation = leaf.annotation();
    boolean bare = leaf.is(Kind.NONE) && (annotation.bits() == 0 || annotation.bits() >= 32);
    return switch (type.kind()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, BINARY, FIXED -> bare;
      case STRING -> physical == Physical.BYTE_ARRAY && leaf.is(Kind.STRING);
      case UUID -> leaf.is(Kind.UUID);
      case DATE -> leaf.is(Kind.DATE);
      case DECIMAL ->
          leaf.is(Kind.DECIMAL)
              && annotation.scale() == type.scale()
              && annotation.precision() <= type.precision();
      case TIME, TIMESTAMP -> isClock(leaf, Annotation.MICROS, false);
      case TIMESTAMPTZ -> isClock(leaf, Annotation.MICROS, true);
      case TIMESTAMP_NS -> isClock(leaf, Annotation.NANOS, false);
      default -> false;
    };
  }

  /** Readers differ on the zone where only the older, converted type gives the unit. */
  private boolean isClock(Leaf leaf, long unitsPerSecond, boolean zoned) {
    LogicalType logical =
        file.elements().stream()
            .skip(1)
            .filter(element -> element.type != null && element.num_children == 0)
            .toList()
            .get(leaf.index())
            .logicalType;
    return logical != null
        && leaf.annotation().unitsPerSecond() == unitsPerSecond
        && zoned
            == (logical.isSetTIME() ? logical.getTIME().isAdjustedToUTC : leaf.annotation().utc());
  }

  private void check(int index, FileFormat.RowGroup group, Runnable meanwhile) {
    Map<Integer, ChunkCheck> checks = new HashMap<>();
    for (int id : plain.keySet()) {
      if (group.rowCount() > 0 && sources.get(id) instanceof Source.Stored stored) {
        checks.put(id, new ChunkCheck(file.chunk(index, stored.leaf()), stored));
      }
    }
    if (!checks.isEmpty()) {
      group
          .read()
          .drain(
              batch -> {
                meanwhile.run();
                checks.forEach((id, check) -> check.add(batch.column(id)));
              });
    }
    checks.forEach(
        (id, check) -> {
          if (!check.passes()) {
            plain.remove(id);
          }
        });
  }
}
