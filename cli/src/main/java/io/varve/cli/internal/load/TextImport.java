package io.varve.cli.internal.load;

import static java.util.Objects.requireNonNull;

import io.varve.error.InvalidInputException;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** CSV and JSON Lines files and workbooks on their way into one table. */
public final class TextImport implements Source {
  private final List<TextFile> files = new ArrayList<>();
  private final List<Field> known;
  private final TextOptions options;
  private final boolean tolerant;
  private final Consumer<String> notes;
  private final Map<String, Survey> textColumns = new LinkedHashMap<>();

  /**
   * Starts with no files.
   *
   * @param known the table's columns; none if it is yet to be created
   * @param tolerant whether bad rows will be set aside
   * @param notes is told of each decision that the user may want otherwise
   */
  public TextImport(
      List<Field> known, TextOptions options, boolean tolerant, Consumer<String> notes) {
    this.known = known;
    this.options = options;
    this.tolerant = tolerant;
    this.notes = notes;
  }

  @Override
  public void add(InputFile input, PathValues values) {
    TextFile file =
        input.kind() == FileKind.JSONL
            ? new JsonFile(input, options, tolerant)
            : tabular(input, values);
    add(values.byName().isEmpty() ? file : new WithPathValues(file, values, options));
  }

  void add(TextFile file) {
    files.add(file);
  }

  private TextFile tabular(InputFile input, PathValues values) {
    List<String> all = known.stream().map(Field::name).toList();
    // Fields that have no names are those columns, in order, that no directory gives.
    Names names = Names.of(options.noHeader() ? Names.of(values.names()).lackedOf(all) : all);
    Layout layout =
        input.kind() == FileKind.XLSX
            ? new Workbook(input).layout(options, names, notes)
            : new CsvDialects(input, options, names, notes).choose();
    return new TabularFile(input, layout, options, names, notes);
  }

  /** Reads every row, and gives one schema: the table's columns, widened, then the new ones. */
  @Override
  public List<Schema> survey(Map<String, Type> chosen, LongConsumer onRows) {
    Survey root = new Survey("row", Field.optional("row", Type.struct(known)), options);
    Set<String> unused = new LinkedHashSet<>(chosen.keySet());
    Function<List<String>, List<Survey>> bind =
        names ->
            names.stream()
                .map(
                    name -> {
                      String key =
                          chosen.keySet().stream()
                              .filter(name::equalsIgnoreCase)
                              .findFirst()
                              .orElse(null);
                      return unused.remove(key)
                          ? root.declare(name, requireNonNull(chosen.get(key)))
                          : root.member(name, names);
                    })
                .toList();
    files.forEach(file -> survey(file, bind, onRows));
    if (!unused.isEmpty()) {
      throw new InvalidInputException(
          "--type names the column '" + unused.iterator().next() + "', which no file has.");
    }
    List<Field> fields = root.field(notes).type().fields();
    if (fields.isEmpty()) {
      throw new InvalidInputException(
          files.get(0).name() + " is empty, so it has no columns to make a table of.");
    }
    return List.of(Schema.of(fields));
  }

  private void survey(
      TextFile file, Function<List<String>, List<Survey>> bind, LongConsumer onRows) {
    List<String> names = file.header();
    List<Survey> columns = bind.apply(names);
    try (Stream<Line> lines = file.lines()) {
      for (Iterator<Line> remaining = lines.iterator(); remaining.hasNext(); ) {
        Line line = remaining.next();
        if (line.fault() != null) {
          if (tolerant) {
            continue;
          }
          throw line.fault().error();
        }
        if (!line.names().equals(names)) {
          names = line.names();
          columns = bind.apply(names);
        }
        Survey.Place place = new Survey.Place(file, line.number());
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).add(line.cells().get(i), place);
        }
        onRows.accept(1);
      }
    }
  }

  @Override
  public Rows rows(RowRules rules) {
    FileBatches.Observer observer =
        new FileBatches.Observer() {
          @Override
          public void text(Field column, Object cell, TextFile file, long line) {
            Survey survey = textColumns.get(column.name());
            if (survey == null) {
              survey = new Survey(column.name(), null, options);
              textColumns.put(column.name(), survey);
            }
            if (!survey.hasText()) {
              survey.add(cell, new Survey.Place(file, line));
            }
          }

          @Override
          public void note(String decision) {
            notes.accept(decision);
          }
        };
    // Made first, so that a wrong header in the last file is found before any row is written.
    return new Rows(
        files.stream().map(file -> new FileBatches(file, options, rules, observer)).toList());
  }

  @Override
  public List<String> lacking(Schema table) {
    return files.stream()
        .map(TextFile::header)
        .filter(header -> !header.isEmpty())
        .flatMap(header -> Names.of(header).lackedOf(table.names()).stream())
        .distinct()
        .toList();
  }

  @Override
  public Map<String, Type> mistypedText() {
    Map<String, Type> types = new LinkedHashMap<>();
    textColumns.forEach((name, survey) -> types.put(name, survey.field(note -> {}).type()));
    types.values().removeIf(Type.STRING::equals);
    return types;
  }
}
