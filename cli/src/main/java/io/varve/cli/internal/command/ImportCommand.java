package io.varve.cli.internal.command;

import io.varve.cli.internal.imports.Destination;
import io.varve.cli.internal.imports.ImportRequest;
import io.varve.cli.internal.imports.ImportRequest.Mode;
import io.varve.cli.internal.imports.ImportRun;
import io.varve.cli.internal.load.FileKind;
import io.varve.cli.internal.load.InputFile;
import io.varve.cli.internal.load.InputFiles;
import io.varve.cli.internal.load.TextOptions;
import io.varve.error.InvalidInputException;
import io.varve.schema.Type;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "import",
    description = "Load Parquet, CSV, JSON Lines or Excel files in one commit.",
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  varve import sales.orders orders.csv --create --type 'amount=decimal(9,2)'",
      "  varve import sales.orders export.csv --date-format dd/MM/yyyy --null n/a",
      "  varve import sales.orders day-*.jsonl.gz --once --rejects bad.csv",
      "  varve import sales.orders changes.xlsx --upsert --key id --branch audit",
      "  varve import sales.orders part-*.parquet --in-place"
    })
final class ImportCommand implements Runnable {
  @ParentCommand VarveCommand varve;

  @Parameters(index = "0", paramLabel = "TABLE", description = "namespace.name")
  String table;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILE",
      description = "Files, directories of them, or - for standard input.")
  List<String> arguments;

  @Option(
      names = "--create",
      description = "Create the table if there is none, with the files' columns.")
  boolean create;

  @Option(names = "--evolve", description = "Add and widen columns to fit the files.")
  boolean evolve;

  @Option(names = "--branch", paramLabel = "NAME", description = "Write to this branch.")
  @Nullable String branch;

  @Option(names = "--upsert", description = "Replace the rows that have the same key.")
  boolean upsert;

  @Option(
      names = "--key",
      split = ",",
      paramLabel = "COLUMN",
      description = "The key for --upsert. Default: the table's primary key.")
  List<String> keys = new ArrayList<>();

  @Option(names = "--overwrite", description = "Replace all the table's rows.")
  boolean overwrite;

  @Option(
      names = "--in-place",
      description = "Make Parquet files part of the table where they lie.")
  boolean inPlace;

  @Option(names = "--once", description = "Skip files whose content --once has loaded before.")
  boolean once;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description = "Load the good rows, and write the bad ones here with their line and reason.")
  @Nullable Path rejects;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "parquet, csv, jsonl or xlsx. Default: by each file's extension.")
  @Nullable FileKind format;

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "A new column's type. With --evolve, it converts an old one. May be repeated.")
  Map<String, String> types = new LinkedHashMap<>();

  @Mixin TextFileOptions text;

  @Override
  public void run() {
    varve.requireName(table);
    List<String> files = arguments.stream().flatMap(argument -> expand(argument).stream()).toList();
    TextOptions options = text.options(varve);
    checkFormats(files, options);
    ImportRequest request = request(options);
    Destination destination = Destination.find(varve.readCatalog(), table, branch, create);
    try (InputFiles inputs = new InputFiles(varve.terminal().in())) {
      List<InputFile> opened = files.stream().map(file -> inputs.open(file, kind(file))).toList();
      while (!new ImportRun(varve.writeCatalog(), destination, request, varve.terminal())
          .run(opened)) {
        destination = Destination.find(varve.readCatalog(), table, branch, create);
      }
    }
    if (destination.schema() != null) {
      varve.warnOfFork(destination.table());
    }
  }

  private List<String> expand(String argument) {
    if (argument.equals("-") || !new File(argument).isDirectory()) {
      return List.of(argument);
    }
    List<String> files = InputFiles.below(Path.of(argument), format);
    if (files.stream().map(file -> kind(file) == FileKind.PARQUET).distinct().count() > 1) {
      throw new InvalidInputException(
          argument + " is a directory with both Parquet and other files. Name those to import.");
    }
    return files;
  }

  private FileKind kind(String file) {
    return Optional.ofNullable(format)
        .or(() -> FileKind.ofInput(file))
        .orElseThrow(
            () ->
                varve.usage(
                    file.matches("(?is).*\\.(xlsb?|ods|numbers|zip|tar|tgz|7z)")
                        ? "Varve cannot read '" + file + "'. Unpack it, or save it as .xlsx or CSV."
                        : "The name '"
                            + file
                            + "' does not show its format. Pass --format parquet, csv, jsonl or xlsx."));
  }

  private void checkFormats(List<String> files, TextOptions options) {
    List<FileKind> kinds = files.stream().map(this::kind).distinct().toList();
    boolean parquet = kinds.contains(FileKind.PARQUET);
    if (parquet && kinds.size() > 1) {
      throw varve.usage("Import Parquet files apart from CSV and JSON Lines.");
    }
    if (inPlace && !parquet) {
      throw varve.usage("--in-place is for Parquet files.");
    }
    if (parquet && files.contains("-")) {
      throw varve.usage("Parquet comes from a file, not from standard input.");
    }
    if (options.sheet() != null && !kinds.contains(FileKind.XLSX)) {
      throw varve.usage("--sheet is for .xlsx files.");
    }
    if (options.noHeader() && !kinds.contains(FileKind.CSV) && !kinds.contains(FileKind.XLSX)) {
      throw varve.usage("--no-header is for CSV and .xlsx files.");
    }
  }

  private ImportRequest request(TextOptions options) {
    if (Stream.of(upsert, overwrite, inPlace).filter(Boolean::booleanValue).count() > 1) {
      throw varve.usage("Give only one of --upsert, --overwrite and --in-place.");
    }
    if (!keys.isEmpty() && !upsert) {
      throw varve.usage("--key is for --upsert.");
    }
    if (inPlace && rejects != null) {
      throw varve.usage("--in-place takes whole files, so it cannot set rows aside.");
    }
    if (!types.isEmpty() && !create && !evolve) {
      throw varve.usage("--type changes the table's columns, so it needs --create or --evolve.");
    }
    Map<String, Type> chosen = new LinkedHashMap<>();
    types.forEach((column, type) -> chosen.put(column, Type.parse(type)));
    Mode mode =
        upsert ? Mode.UPSERT : overwrite ? Mode.OVERWRITE : inPlace ? Mode.IN_PLACE : Mode.APPEND;
    return new ImportRequest(
        mode, keys.stream().map(String::strip).toList(), evolve, once, chosen, options, rejects);
  }
}
