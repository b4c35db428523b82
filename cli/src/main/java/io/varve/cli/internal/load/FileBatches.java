package io.varve.cli.internal.load;

import io.varve.error.InvalidInputException;
import io.varve.internal.value.NestedValues;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file's rows as batches of a table's schema. A bad value names its line and column. */
final class FileBatches implements FileRows {
  /** Learns what the import of a file shows. */
  interface Observer {
    /** A good row has this cell in a text column. */
    void text(Field column, Object cell, TextFile file, long line);

    void note(String decision);
  }

  private static final int BATCH_CHARACTERS = 4 << 20;
  private static final int BATCH_CELLS = 1 << 18;

  private final TextFile file;
  private final TextOptions options;
  private final RowRules rules;
  private final Schema schema;
  private final @Nullable Observer observer;
  private final List<@Nullable String> whyNotNull = new ArrayList<>();
  private final Names columns;
  private final Map<Integer, CellReader> readers = new HashMap<>();
  private final Set<String> unpadded = new HashSet<>();

  /** The names of the last line, and for each column the cell that fills it, or -1. */
  private List<String> names = List.of();

  private int[] sources;

  FileBatches(TextFile file, TextOptions options, RowRules rules, @Nullable Observer observer) {
    this.file = file;
    this.options = options;
    this.rules = rules;
    this.observer = observer;
    this.schema = rules.schema();
    schema.fields().forEach(field -> whyNotNull.add(rules.whyNotNull(field)));
    this.columns = new Names(schema.fields());
    this.sources = sources(names, file.name());
    bind(file.header(), file.name());
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public String place(long number) {
    return file.name() + ", line " + number;
  }

  @Override
  public Stream<Numbered> stream() {
    Stream<Line> lines = file.lines();
    Iterator<Line> remaining = lines.iterator();
    return TextFile.pull(() -> next(remaining)).onClose(lines::close);
  }

  private @Nullable Numbered next(Iterator<Line> lines) {
    int limit = Math.max(1, Math.min(VectorBatch.TARGET_ROWS, BATCH_CELLS / sources.length));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    long[] numbers = new long[limit];
    long characters = 0;
    while (rows.size() < limit && characters < BATCH_CHARACTERS && lines.hasNext()) {
      Line line = lines.next();
      if (line.fault() != null) {
        rules.reject(line.fault());
        continue;
      }
      if (!line.names().equals(names)) {
        bind(line.names(), place(line.number()));
      }
      List<@Nullable Object> row = row(line);
      if (row != null) {
        numbers[rows.size()] = line.number();
        rows.add(row);
        characters += weight(line.cells());
      }
    }
    return rows.isEmpty() ? null : new Numbered(VectorBatch.of(schema, rows), numbers);
  }

  private void bind(List<String> given, String place) {
    sources = sources(given, place);
    names = given;
  }

  private int[] sources(List<String> given, String place) {
    int[] cells = new int[schema.fields().size()];
    Arrays.fill(cells, -1);
    for (int cell = 0; cell < given.size(); cell++) {
      int column = columns.indexOf(given.get(cell));
      if (column < 0) {
        throw new InvalidInputException(
            place
                + ": the table has no column '"
                + given.get(cell)
                + "'. Pass --evolve to add it. The columns are: "
                + String.join(", ", schema.names())
                + ".");
      }
      if (cells[column] >= 0) {
        throw new InvalidInputException(
            place
                + ": both '"
                + given.get(cells[column])
                + "' and '"
                + given.get(cell)
                + "' mean the column '"
                + schema.names().get(column)
                + "'. Rename one.");
      }
      cells[column] = cell;
    }
    return cells;
  }

  /** Null if the line is rejected. */
  private @Nullable List<@Nullable Object> row(Line line) {
    List<@Nullable Object> row = new ArrayList<>(sources.length);
    for (int column = 0; column < sources.length; column++) {
      Field field = schema.fields().get(column);
      Object cell = sources[column] < 0 ? null : line.cells().get(sources[column]);
      try {
        Object value = sources[column] < 0 ? field.writeDefault() : reader(column).read(cell);
        String required = value == null ? whyNotNull.get(column) : null;
        if (required != null) {
          throw new InvalidInputException(required);
        }
        row.add(NestedValues.toStored(field, value));
        if (value instanceof Number && cell instanceof String text) {
          noteLostZeros(field, text, line);
        }
      } catch (Convention.Ambiguity e) {
        throw file.error(line.number(), field.name(), String.valueOf(e.getMessage()));
      } catch (InvalidInputException e) {
        String reason = String.valueOf(e.getMessage());
        // Looking ahead may have met a fault of the whole file, which names its own place.
        if (reason.startsWith(file.name())) {
          throw e;
        }
        String advice = TypeAdvice.forCell(field, cell);
        rules.reject(
            new BadRow(
                file.name(), "line", line.number(), field.name(), reason, advice, line.text()));
        return null;
      }
      if (observer != null && cell != null && field.type().kind() == Type.Kind.STRING) {
        observer.text(field, cell, file, line.number());
      }
    }
    return row;
  }

  /** A column of codes becomes numbers if its first file has none that starts with a zero. */
  private void noteLostZeros(Field column, String text, Line line) {
    // Two digits are more often a month or an hour.
    if (observer != null
        && text.length() > 2
        && Shape.isCode(text)
        && unpadded.add(column.name())) {
      observer.note(
          "warning: "
              + place(line.number())
              + ": column '"
              + column.name()
              + "' holds numbers, so "
              + Spellings.quote(text)
              + " and its like lose their leading zeros."
              + TypeAdvice.of(column.name(), Type.STRING));
    }
  }

  private CellReader reader(int column) {
    CellReader reader = readers.get(column);
    if (reader == null) {
      reader =
          new CellReader(
              schema.fields().get(column).type(),
              file,
              options,
              () -> texts(column),
              observer == null ? note -> {} : observer::note);
      readers.put(column, reader);
    }
    return reader;
  }

  private Stream<String> texts(int column) {
    return file.lines()
        .mapMulti(
            (line, texts) -> {
              for (int cell = 0; cell < line.cells().size(); cell++) {
                if (columns.indexOf(line.names().get(cell)) == column
                    && line.cells().get(cell) instanceof String text) {
                  texts.accept(text.strip());
                }
              }
            });
  }

  private static long weight(@Nullable Object cell) {
    if (cell instanceof String text) {
      return text.length();
    }
    if (cell instanceof Map<?, ?> map) {
      return weight(map.values());
    }
    long weight = 8;
    if (cell instanceof Collection<?> parts) {
      for (Object part : parts) {
        weight += weight(part);
      }
    }
    return weight;
  }
}
