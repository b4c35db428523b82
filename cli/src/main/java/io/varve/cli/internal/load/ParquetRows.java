package io.varve.cli.internal.load;

import io.varve.ParquetFiles;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Identifiers;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.StoredValues;
import io.varve.internal.vector.Cells;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.sql.internal.export.CellText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One Parquet file's rows, with its directories' values. It finds the faults that single rows have:
 * a null, or a number that does not fit. The table refuses a column of the wrong type.
 */
final class ParquetRows implements FileRows {
  private final ParquetFiles parquet;
  private final InputFile file;
  private final RowRules rules;
  private final List<Field> pathColumns = new ArrayList<>();
  private final List<@Nullable Object> pathValues = new ArrayList<>();

  /** Takes the directories' values as a file of one line. */
  ParquetRows(
      ParquetFiles parquet,
      InputFile file,
      TextFile directories,
      TextOptions options,
      RowRules rules) {
    this.parquet = parquet;
    this.file = file;
    this.rules = rules;
    Names columns = new Names(rules.schema().fields());
    for (String name : directories.header()) {
      pathColumns.add(rules.schema().fields().get(columns.indexOf(name)));
    }
    if (!pathColumns.isEmpty()) {
      RowRules strict =
          new RowRules(
              Schema.of(pathColumns),
              rules.keys(),
              bad -> {
                throw new InvalidInputException(
                    "In " + bad.file() + ", '" + bad.column() + "': " + bad.sentences());
              });
      try (Stream<Numbered> line = new FileBatches(directories, options, strict, null).stream()) {
        line.forEach(one -> pathValues.addAll(one.batch().stored(0)));
      }
    }
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public String place(long number) {
    return file.name() + ", row " + number;
  }

  @Override
  public Stream<Numbered> stream() {
    AtomicLong before = new AtomicLong();
    return parquet
        .read(file.location(), rules.schema())
        .map(batch -> good((VectorBatch) batch, before.getAndAdd(batch.size())))
        .filter(rows -> rows.batch().size() > 0);
  }

  private Numbered good(VectorBatch batch, long before) {
    Map<Integer, BadRow> bad = new TreeMap<>();
    for (int i = 0; i < batch.columns().size(); i++) {
      Field own = batch.schema().fields().get(i);
      int index = Identifiers.indexOf(rules.schema().names(), own.name());
      if (index >= 0) {
        check(batch, i, rules.schema().fields().get(index), before, bad);
      }
    }
    bad.values().forEach(rules::reject);
    int[] kept = IntStream.range(0, batch.size()).filter(row -> !bad.containsKey(row)).toArray();
    return new Numbered(
        withPathValues(bad.isEmpty() ? batch : batch.take(kept)),
        IntStream.of(kept).mapToLong(row -> before + row + 1).toArray());
  }

  private void check(
      VectorBatch batch, int position, Field target, long before, Map<Integer, BadRow> bad) {
    Type type = batch.schema().fields().get(position).type();
    Column column = batch.columns().get(position);
    String whyNotNull = column.nulls() == null ? null : rules.whyNotNull(target);
    boolean converts =
        isNumber(type)
            && isNumber(target.type())
            && !type.equals(target.type())
            && (type.kind() == Type.Kind.DECIMAL || !StoredValues.widens(type, target.type()));
    for (int row = 0; (whyNotNull != null || converts) && row < batch.size(); row++) {
      Object value = converts ? Cells.java(type, column, row) : null;
      String reason = column.isNull(row) ? whyNotNull : misfit(target.type(), value);
      if (reason != null) {
        int same = row;
        String advice = value == null ? "" : TypeAdvice.of(target.name(), type);
        bad.putIfAbsent(
            row,
            new BadRow(
                file.name(),
                "row",
                before + row + 1,
                target.name(),
                reason,
                advice,
                () -> CellText.of(Type.struct(batch.schema().fields()), batch.stored(same))));
      }
    }
  }

  private static @Nullable String misfit(Type type, @Nullable Object value) {
    try {
      if (value != null) {
        Object unused = JavaValues.toStored(type, value);
      }
      return null;
    } catch (InvalidInputException e) {
      return e.getMessage();
    }
  }

  private static boolean isNumber(Type type) {
    return Number.class.isAssignableFrom(JavaValues.javaClass(type));
  }

  private VectorBatch withPathValues(VectorBatch batch) {
    if (pathColumns.isEmpty()) {
      return batch;
    }
    List<Field> fields = new ArrayList<>(batch.schema().fields());
    List<Column> columns = new ArrayList<>(batch.columns());
    for (int i = 0; i < pathColumns.size(); i++) {
      fields.add(pathColumns.get(i));
      columns.add(Columns.constant(pathColumns.get(i).type(), pathValues.get(i), batch.size()));
    }
    return new VectorBatch(Schema.of(fields), batch.size(), Collections.unmodifiableList(columns));
  }
}
