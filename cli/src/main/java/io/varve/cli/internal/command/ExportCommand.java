package io.varve.cli.internal.command;

import io.varve.Scan;
import io.varve.cli.internal.load.FileKind;
import io.varve.cli.internal.output.Format;
import io.varve.cli.internal.output.RowPrinter;
import io.varve.cli.internal.terminal.Progress;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Words;
import io.varve.sql.internal.export.OutputFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "export",
    description = "Write rows to a Parquet, CSV or JSON Lines file.",
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  varve export sales.orders orders.parquet",
      "  varve export sales.orders before.csv --version 0 --where 'amount < 30'"
    })
final class ExportCommand implements Runnable {
  @ParentCommand VarveCommand varve;

  @Parameters(index = "0", paramLabel = "TABLE", description = VarveCommand.READABLE_TABLE)
  String table;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "The local file to write or replace, or - for standard output.")
  Path file;

  @Mixin ScanOptions rows;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "parquet, csv or jsonl. Default: by the file's extension.")
  @Nullable FileKind format;

  @Option(names = "--raw", description = FormatOptions.RAW)
  boolean raw;

  private FileKind kind() {
    if (Files.isDirectory(file) && !file.toString().equals("-")) {
      throw new InvalidInputException(file + " is a directory. Name a file in it.");
    }
    FileKind kind = format != null ? format : FileKind.of(file.toString()).orElse(null);
    if (kind == null || kind == FileKind.XLSX) {
      throw varve.usage(
          "The name '"
              + file
              + "' does not show a format to write. End it in .parquet, .csv or .jsonl, or pass"
              + " --format. Varve writes no spreadsheets or compressed text.");
    }
    return kind;
  }

  @Override
  public void run() {
    FileKind kind = kind();
    boolean toOutput = file.toString().equals("-");
    if (toOutput && kind == FileKind.PARQUET) {
      throw varve.usage("Parquet goes to a file, not to standard output.");
    }
    if (format == null && file.toString().matches("(?is).*\\.tsv")) {
      throw varve.usage("Export separates fields with commas. Name the file .csv.");
    }
    Scan scan = rows.scan(varve, table);
    RowPrinter printer =
        new RowPrinter(varve.terminal(), kind == FileKind.CSV ? Format.CSV : Format.JSONL, raw);
    if (toOutput) {
      printer.print(scan.schema(), scan.batches());
      return;
    }
    AtomicLong written = new AtomicLong();
    try (Progress progress = varve.terminal().progress("Exporting");
        Stream<Batch> source = scan.batches()) {
      Stream<Batch> batches =
          source.peek(
              batch -> {
                written.addAndGet(batch.size());
                progress.addRows(batch.size());
              });
      if (kind == FileKind.PARQUET) {
        OutputFiles.writeParquet(file, scan.schema(), batches);
      } else {
        OutputFiles.writeText(file, out -> printer.write(scan.schema(), batches, out, false));
      }
    }
    varve.terminal().note(Words.count(written.get(), "row") + " written to " + file);
  }
}
