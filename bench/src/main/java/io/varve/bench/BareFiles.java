package io.varve.bench;

import static java.util.Objects.requireNonNull;

import io.varve.Table;
import io.varve.internal.storage.Locations;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A table's data files, and how DuckDB alone reads them. */
final class BareFiles {
  private BareFiles() {}

  static List<Path> files(Table table) {
    return table.inspect("files").toList().stream()
        .map(file -> Locations.path(requireNonNull(file.get("file_path", String.class))))
        .toList();
  }

  static String read(List<Path> files) {
    return files.stream()
        .map(BareFiles::quoted)
        .collect(Collectors.joining(", ", "read_parquet([", "])"));
  }

  static String quoted(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }
}
