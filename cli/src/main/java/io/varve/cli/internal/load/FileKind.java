package io.varve.cli.internal.load;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The formats that are imported and, but for workbooks, exported. */
public enum FileKind {
  PARQUET("parquet|parq|pq"),
  CSV("csv|tsv|txt"),
  JSONL("jsonl|ndjson|json"),
  XLSX("xlsx|xlsm");

  private final String extensions;

  FileKind(String extensions) {
    this.extensions = extensions;
  }

  /** The format that a name ends in. */
  public static Optional<FileKind> of(String file) {
    return Stream.of(values())
        .filter(kind -> file.matches("(?is).*\\.(" + kind.extensions + ")"))
        .findFirst();
  }

  /** The same for a file to import, which may be compressed text. */
  public static Optional<FileKind> ofInput(String file) {
    return Compression.of(file).isEmpty()
        ? of(file)
        : of(file.substring(0, file.lastIndexOf('.'))).filter(kind -> kind == CSV || kind == JSONL);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
