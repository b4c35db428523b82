package io.varve.cli.internal.load;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One row of a file, before it has types.
 *
 * @param number the line on which it starts, from 1
 * @param cells by column name. Each is a string, a {@link Literal} or, from JSON, a list or a map.
 * @param text the row in its file's format
 * @param fault why the row has no cells, if it could not be split into them
 */
record Line(
    long number,
    List<String> names,
    List<@Nullable Object> cells,
    Supplier<String> text,
    @Nullable BadRow fault) {
  Line(long number, List<String> names, List<@Nullable Object> cells, Supplier<String> text) {
    this(number, names, cells, text, null);
  }

  static Line faulty(
      TextFile file, long number, @Nullable String column, String reason, Supplier<String> text) {
    BadRow fault = new BadRow(file.name(), "line", number, column, reason, "", text);
    return new Line(number, List.of(), List.of(), text, fault);
  }

  /** A number or boolean that its file marks as one, as it was written. */
  record Literal(String text) {
    @Override
    public String toString() {
      return text;
    }
  }
}
