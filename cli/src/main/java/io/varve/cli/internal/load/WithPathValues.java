package io.varve.cli.internal.load;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file whose every row also has the values in its directories' names. */
final class WithPathValues implements TextFile {
  private final TextFile file;
  private final PathValues values;
  private final TextOptions options;

  /** The file's names in the last row, and what is added to a row that has them. */
  private List<String> own;

  private List<String> names = List.of();
  private List<@Nullable Object> added = List.of();

  WithPathValues(TextFile file, PathValues values, TextOptions options) {
    this.file = file;
    this.values = values;
    this.options = options;
    this.own = file.header();
    bind();
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public List<String> header() {
    return file.header().isEmpty() ? List.of() : namesAfter(file.header());
  }

  @Override
  public boolean isTyped() {
    return file.isTyped();
  }

  @Override
  public boolean mayGroupWithPoints() {
    return file.mayGroupWithPoints();
  }

  @Override
  public Stream<Line> lines() {
    return file.lines().map(line -> line.fault() == null ? extend(line) : line);
  }

  private Line extend(Line line) {
    if (!line.names().equals(own)) {
      own = line.names();
      bind();
    }
    List<@Nullable Object> cells = new ArrayList<>(line.cells());
    cells.addAll(added);
    return new Line(line.number(), names, cells, line.text());
  }

  private void bind() {
    names = namesAfter(own);
    added = values.without(own).cells(options);
  }

  private List<String> namesAfter(List<String> first) {
    return Stream.concat(first.stream(), values.without(first).names().stream()).toList();
  }
}
