package io.varve.cli.internal.load;

import io.varve.ParquetFiles;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Parquet files, with the columns that their directories' names give. */
public final class ParquetSource implements Source {
  private record Part(InputFile file, PathValues given) {}

  private final ParquetFiles parquet;
  private final List<Field> known;
  private final TextOptions options;
  private final Consumer<String> notes;
  private final List<Part> parts = new ArrayList<>();
  private final Map<String, Schema> schemas = new HashMap<>();

  /** Starts with no files. See {@link TextImport#TextImport} for the parameters. */
  public ParquetSource(
      ParquetFiles parquet, List<Field> known, TextOptions options, Consumer<String> notes) {
    this.parquet = parquet;
    this.known = known;
    this.options = options;
    this.notes = notes;
  }

  @Override
  public void add(InputFile file, PathValues values) {
    parts.add(
        new Part(file, values.byName().isEmpty() ? values : values.without(schema(file).names())));
  }

  /** The columns that only directories give. */
  public List<String> pathColumns() {
    return parts.stream().flatMap(part -> part.given.names().stream()).distinct().toList();
  }

  /** Whether any of those has a value other than null. */
  public boolean hasPathValues() {
    return parts.stream()
        .flatMap(part -> part.given.byName().values().stream())
        .anyMatch(value -> value != null);
  }

  /** The schemas of the files themselves. */
  public List<Schema> schemas() {
    return parts.stream().map(part -> schema(part.file)).distinct().toList();
  }

  /** The same, with the table's types where a file leaves one open. Empty files have none. */
  public List<Schema> schemasForTable() {
    Set<Schema> found = new LinkedHashSet<>();
    for (Part part : parts) {
      try (Stream<Batch> batches = parquet.read(part.file.location(), Schema.of(known))) {
        batches.findFirst().ifPresent(batch -> found.add(((VectorBatch) batch).schema()));
      }
    }
    return List.copyOf(found);
  }

  /** Only the columns that directories give, since the files have types of their own. */
  @Override
  public List<Schema> survey(Map<String, Type> chosen, LongConsumer onRows) {
    Names inPaths = Names.of(pathColumns());
    for (String column : chosen.keySet()) {
      if (inPaths.indexOf(column) < 0) {
        throw new InvalidInputException(
            "A new column from Parquet has the file's type, so --type cannot choose one for '"
                + column
                + "'. Create the table first, with varve sql.");
      }
    }
    TextImport directories = new TextImport(known, options, false, notes);
    parts.forEach(part -> directories.add(directoriesOf(part)));
    return pathColumns().isEmpty() ? List.of() : directories.survey(chosen, rows -> {});
  }

  @Override
  public Rows rows(RowRules rules) {
    return new Rows(
        parts.stream()
            .map(part -> new ParquetRows(parquet, part.file, directoriesOf(part), options, rules))
            .toList());
  }

  @Override
  public List<String> lacking(Schema table) {
    return parts.stream()
        .map(part -> Stream.concat(schema(part.file).names().stream(), part.given.names().stream()))
        .flatMap(names -> Names.of(names.toList()).lackedOf(table.names()).stream())
        .distinct()
        .toList();
  }

  private Schema schema(InputFile file) {
    return schemas.computeIfAbsent(file.location(), parquet::schema);
  }

  private TextFile directoriesOf(Part part) {
    return new OneLine(
        "the path of " + part.file.name(),
        new Line(1, part.given.names(), part.given.cells(options), part.file::name));
  }

  private record OneLine(String name, Line line) implements TextFile {
    @Override
    public List<String> header() {
      return line.names();
    }

    @Override
    public boolean isTyped() {
      return false;
    }

    @Override
    public boolean mayGroupWithPoints() {
      return false;
    }

    @Override
    public Stream<Line> lines() {
      return Stream.of(line);
    }
  }
}
