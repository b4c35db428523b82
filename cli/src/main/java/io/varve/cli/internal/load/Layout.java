package io.varve.cli.internal.load;

import io.varve.cli.internal.load.Records.Fields;
import io.varve.error.InvalidInputException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the table is in a CSV file or a sheet, as its first records show.
 *
 * @param header the record of names or, in a file without one, the first row
 * @param titleLines the lines above the header that hold something
 * @param rows the sampled records from the header on, without the empty ones
 */
record Layout(
    Supplier<Records> records, char delimiter, Fields header, long titleLines, List<Fields> rows) {
  private static final int SAMPLE_RECORDS = 100;

  /** Adds the first records, and keeps them if a later one is malformed. */
  static void sample(Supplier<Records> source, TextOptions options, List<Fields> into) {
    long from = options.headerLine() == null ? 1 : options.headerLine();
    long characters = 0;
    try (Records records = source.get()) {
      for (Fields next = records.next(); next != null; next = records.next()) {
        if (next.line() >= from) {
          into.add(next);
          characters += next.characters();
        }
        if (into.size() == SAMPLE_RECORDS || characters > Records.MAX_CHARACTERS) {
          return;
        }
      }
    }
  }

  static Optional<Layout> of(
      Supplier<Records> records,
      char delimiter,
      List<Fields> sample,
      TextOptions options,
      Names known) {
    List<Fields> filled = sample.stream().filter(record -> record.extent() > 0).toList();
    return findHeader(sample, options, known)
        .map(
            header -> {
              int above = filled.indexOf(header);
              return new Layout(
                  records, delimiter, header, above, filled.subList(above, filled.size()));
            });
  }

  /** The error for a file in which no header was found. */
  static InvalidInputException missing(String name, TextOptions options) {
    return new InvalidInputException(
        name
            + (options.headerLine() != null
                ? " has no column names on line " + options.headerLine() + "."
                : options.noHeader()
                    ? " is empty."
                    : " is empty. It needs at least a line of column names."));
  }

  /** How much the header has of the table's columns. */
  long likeness(Names known, TextOptions options) {
    if (options.noHeader()) {
      return header.cells().size() == known.size() ? 1 : 0;
    }
    return knownNames(header, known);
  }

  /** Any file is one column under a delimiter that it lacks, so that reading is the last resort. */
  long score() {
    if (header.extent() == 1) {
      return 0;
    }
    long regularRows =
        rows.stream()
            .filter(
                record ->
                    record.cells().size() >= header.extent()
                        && record.extent() <= header.cells().size())
            .count();
    return titleLines > 0 && regularRows < 2 ? -1 : regularRows;
  }

  private static Optional<Fields> findHeader(
      List<Fields> sample, TextOptions options, Names known) {
    if (options.noHeader()) {
      return sample.stream()
          .filter(record -> record.extent() > 0)
          .filter(record -> record.line() > 1 || !CsvDialects.isHint(record.cell(0)))
          .findFirst();
    }
    Integer line = options.headerLine();
    if (line != null) {
      return sample.stream()
          .filter(record -> record.line() == line && record.extent() > 0)
          .findFirst();
    }
    Optional<Fields> byShape = belowTitles(sample);
    // The first record that names most of the table's columns, unless the shape gives as good a
    // one.
    return Stream.concat(byShape.stream(), sample.stream())
        .filter(record -> record.extent() > 0)
        .max(Comparator.comparingLong(record -> knownNames(record, known)));
  }

  private static long knownNames(Fields record, Names known) {
    long count =
        record.cells().stream()
            .filter(cell -> cell != null && known.indexOf(cell) >= 0)
            .distinct()
            .count();
    // A row of data may well hold one word that is also a column's name.
    return 2 * count > record.extent() ? count : 0;
  }

  /** A title is one cell above wider rows, or narrow lines that a blank one sets apart. */
  private static Optional<Fields> belowTitles(List<Fields> sample) {
    int width = usualExtent(sample);
    Fields candidate = null;
    for (Fields record : sample) {
      if (record.extent() >= width) {
        return Optional.of(candidate == null ? record : candidate);
      }
      if (record.extent() == 0) {
        candidate = null;
      } else if (candidate == null && record.extent() > 1) {
        candidate = record;
      }
    }
    return Optional.empty();
  }

  private static int usualExtent(List<Fields> sample) {
    return sample.stream()
        .dropWhile(record -> record.extent() < 2)
        .filter(record -> record.extent() > 0)
        .collect(Collectors.groupingBy(Fields::extent, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(1);
  }
}
