package io.varve.cli.internal.command;

import io.varve.Table;
import io.varve.cli.internal.report.TableReport;
import io.varve.cli.internal.terminal.Progress;
import io.varve.sql.internal.export.OutputFiles;
import java.nio.file.Path;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "report",
    description = "Write an HTML page on a table's history and health.",
    abbreviateSynopsis = true,
    footer = {"%nExample:", "  varve report sales.orders orders.html"})
final class ReportCommand implements Runnable {
  @ParentCommand VarveCommand varve;

  @Parameters(index = "0", paramLabel = "TABLE", description = VarveCommand.READABLE_TABLE)
  String table;

  @Parameters(index = "1", paramLabel = "FILE.html", description = "The page to write or replace.")
  Path file;

  @Override
  public void run() {
    Table source = varve.readTable(table);
    TableReport report;
    try (Progress progress = varve.terminal().progress("Reading metadata")) {
      report = TableReport.of(source, Instant.now());
      progress.show("writing the page");
      OutputFiles.writeText(file, out -> out.write(report.page()));
    }
    report.problems().forEach(problem -> varve.terminal().note("warning: " + problem));
    varve.terminal().note("report written to " + file);
  }
}
