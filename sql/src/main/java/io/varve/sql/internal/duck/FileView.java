package io.varve.sql.internal.duck;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.data.Batch;
import io.varve.data.PlainFile;
import io.varve.internal.text.Identifiers;
import io.varve.internal.vector.LongColumn;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query with which DuckDB reads a scan's rows from the files themselves. */
public final class FileView {
  /** The rows that are deleted, each as its file's number in the high half and its position. */
  static final Schema DELETED = Schema.of(Field.optional("address", Type.LONG));

  /** With more, DuckDB takes longer to plan than Varve's scan does to read. */
  private static final int MAX_GROUPS = 64;

  /** A null that is cast to one of these does not come back with the type that a scan gives. */
  private static final Set<Type.Kind> UNCAST = Set.of(Type.Kind.VARIANT, Type.Kind.UNKNOWN);

  private final Schema schema;
  private final List<Group> groups = new ArrayList<>();

  /** Files that are read alike: each column's expression, and how many must be given a name. */
  private record Shape(String layout, String columns, int named) {}

  private record Group(Shape shape, List<PlainFile> files) {}

  private FileView(Schema schema) {
    this.schema = schema;
  }

  /** Empty if there are no files, or if one cannot be spelled for DuckDB beyond doubt. */
  public static Optional<FileView> of(Schema schema, List<PlainFile> files) {
    Map<Shape, List<PlainFile>> byShape = new LinkedHashMap<>();
    for (PlainFile file : files) {
      Shape shape = shape(schema, file);
      if (shape == null || isPattern(file.path())) {
        return Optional.empty();
      }
      byShape.computeIfAbsent(shape, first -> new ArrayList<>()).add(file);
    }
    FileView view = new FileView(schema);
    byShape.forEach((shape, alike) -> view.groups.add(new Group(shape, alike)));
    return files.isEmpty() || byShape.size() > MAX_GROUPS ? Optional.empty() : Optional.of(view);
  }

  private static boolean isPattern(Path path) {
    return path.toString().chars().anyMatch(c -> "*?[".indexOf(c) >= 0);
  }

  private static @Nullable Shape shape(Schema schema, PlainFile file) {
    StringJoiner columns = new StringJoiner(", ");
    int named = 1;
    for (Field field : schema.fields()) {
      int position = file.position(field.name());
      String value = position >= 0 ? "c" + position : constant(file.constant(field.name()));
      if (value == null || UNCAST.contains(field.type().kind())) {
        return null;
      }
      named = Math.max(named, position + 1);
      columns.add(column(value, field));
    }
    return new Shape(file.layout(), columns.toString(), named);
  }

  private static String column(String value, Field field) {
    return "CAST("
        + value
        + " AS "
        + DuckTypes.name(field.type())
        + ") AS "
        + Identifiers.quote(field.name());
  }

  private static @Nullable String constant(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    boolean spelledAlike =
        value instanceof Boolean
            || value instanceof Integer
            || value instanceof Long
            || value instanceof BigDecimal
            || (value instanceof String text && text.chars().allMatch(c -> c > 0 && c < 0xD800))
            || (value instanceof LocalDate date && date.getYear() > 0 && date.getYear() < 10_000);
    return spelledAlike
        ? literal(value instanceof BigDecimal number ? number.toPlainString() : value.toString())
        : null;
  }

  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** What DuckDB must reach: a table's directory of data, or else the file's own. */
  public Set<Path> directories() {
    Set<Path> directories = new HashSet<>();
    files().forEach(file -> directories.add(directory(file.path())));
    return directories;
  }

  private static Path directory(Path file) {
    Path parent = requireNonNull(file.getParent());
    for (Path above = parent; above != null; above = above.getParent()) {
      if (above.endsWith("data")) {
        return above;
      }
    }
    return parent;
  }

  private Stream<PlainFile> files() {
    return groups.stream().flatMap(group -> group.files().stream());
  }

  boolean hasDeletedRows() {
    return hasDeletedRows(files());
  }

  private static boolean hasDeletedRows(Stream<PlainFile> files) {
    return files.anyMatch(file -> !file.deletedRows().isEmpty());
  }

  /** Batches of {@link #DELETED}. */
  Stream<Batch> deletedRows() {
    List<PlainFile> files = files().toList();
    return IntStream.range(0, files.size())
        .filter(number -> !files.get(number).deletedRows().isEmpty())
        .mapToObj(
            number -> {
              long[] addresses =
                  files.get(number).deletedRows().stream()
                      .mapToLong(position -> ((long) number << 32) | position)
                      .toArray();
              return new VectorBatch(
                  DELETED, addresses.length, List.of(new LongColumn(addresses, null)));
            });
  }

  /** A query with the same columns, which DuckDB binds without opening a file. */
  String outline() {
    return schema.fields().stream()
        .map(field -> column("NULL", field))
        .collect(joining(", ", "SELECT ", ""));
  }

  /** The table that is named holds the {@link #deletedRows}. */
  String sql(String deleted) {
    StringJoiner sql = new StringJoiner(" UNION ALL ");
    int first = 0;
    for (Group group : groups) {
      String select =
          "SELECT %s FROM read_parquet([%s], hive_partitioning = false, explicit_cardinality = %s) AS f(%s)"
              .formatted(
                  group.shape().columns(),
                  group.files().stream()
                      .map(file -> literal(file.path().toString()))
                      .collect(joining(", ")),
                  group.files().stream().mapToLong(PlainFile::rows).sum(),
                  IntStream.range(0, group.shape().named())
                      .mapToObj(position -> "c" + position)
                      .collect(joining(", ")));
      sql.add(
          hasDeletedRows(group.files().stream())
              ? select
                  + " ANTI JOIN %s AS d ON d.address = (f.file_index::BIGINT + %s) * 4294967296 + f.file_row_number"
                      .formatted(Identifiers.quote(deleted), first)
              : select);
      first += group.files().size();
    }
    return sql.toString();
  }
}
