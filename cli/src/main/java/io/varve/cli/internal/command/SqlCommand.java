package io.varve.cli.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Catalog;
import io.varve.cli.internal.output.Format;
import io.varve.cli.internal.output.RowPrinter;
import io.varve.cli.internal.terminal.Progress;
import io.varve.cli.internal.terminal.Prompt;
import io.varve.cli.internal.terminal.Terminal;
import io.varve.error.InvalidInputException;
import io.varve.error.VarveException;
import io.varve.sql.SqlResult;
import io.varve.sql.SqlScript;
import io.varve.sql.SqlSession;
import io.varve.sql.SqlStatement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "sql",
    description = "Run SQL from an argument, standard input or a prompt.",
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  varve sql 'SELECT count(*) FROM sales.orders VERSION AS OF 0'",
      "  varve sql 'RESTORE TABLE sales.orders TO VERSION AS OF 0'",
      "  varve sql --as-of '2026-10-20 22:31' 'SHOW TABLES'",
      "  varve sql < migration.sql"
    })
final class SqlCommand implements Runnable {
  @ParentCommand VarveCommand varve;

  @Parameters(paramLabel = "TEXT", arity = "0..1", description = "Statements separated by ;")
  @Nullable String text;

  @Option(names = "--allow-files", description = "Let queries read other files, as with read_csv.")
  boolean allowFiles;

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "Query every table as it was at a time, in UTC unless that has an offset.")
  @Nullable String asOf;

  @Mixin FormatOptions format;
  @Mixin ResourceOptions resources;

  private volatile @Nullable SqlSession session;
  private @Nullable Progress running;
  private boolean writable;
  private boolean afterRows;
  private @Nullable Catalog past;

  @Override
  public void run() {
    Terminal terminal = varve.terminal();
    if (asOf != null) {
      Instant time = AtOptions.asOf(varve, asOf);
      past = varve.readCatalog().at(time);
    }
    boolean unfinished;
    try {
      if (text == null && terminal.isInteractive()) {
        new Prompt(terminal, SqlScript::isComplete, this::cancel).repeat(this::runTyped);
      } else {
        run(text == null ? standardInput() : text);
      }
    } catch (VarveException e) {
      if (inTransaction()) {
        terminal.note("The changes since BEGIN were rolled back.");
      }
      throw e;
    } finally {
      unfinished = inTransaction();
      closeSession();
    }
    if (unfinished) {
      throw new InvalidInputException("BEGIN had no COMMIT, so its changes were rolled back.");
    }
  }

  private boolean inTransaction() {
    SqlSession open = session;
    return open != null && open.inTransaction();
  }

  private String standardInput() {
    try {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(varve.terminal().in().readAllBytes()))
          .toString();
    } catch (CharacterCodingException e) {
      throw new InvalidInputException(
          "The SQL on standard input is not UTF-8. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void runTyped(String script) {
    try {
      run(script);
    } catch (CancellationException e) {
      varve.terminal().note("Cancelled.");
    } catch (VarveException e) {
      Failures.explain(varve.terminal(), e, varve.debug);
    }
  }

  private void run(String script) {
    List<SqlStatement> statements = SqlScript.parse(script);
    afterRows = false;
    boolean writes = statements.stream().anyMatch(SqlStatement::writes);
    for (SqlStatement statement : statements) {
      try {
        run(session(writes), statement);
      } catch (UncheckedIOException e) {
        // Whether later statements commit must not depend on who reads the output.
        if (!writes || !Terminal.isClosedPipe(e)) {
          throw e;
        }
      }
    }
  }

  private void run(SqlSession open, SqlStatement statement) {
    Progress progress = varve.terminal().progress("Running");
    running = progress;
    try (progress;
        SqlResult result = open.execute(statement)) {
      progress.close();
      result.messages().forEach(varve.terminal()::note);
      if (result.hasRows()) {
        print(statement, result);
      }
    }
  }

  private void print(SqlStatement statement, SqlResult result) {
    RowPrinter printer = format.printer(varve);
    if (afterRows && printer.format() == Format.TABLE) {
      varve.terminal().print("");
    }
    afterRows = true;
    if (printer.format() == Format.TABLE && statement.text().matches("(?is)SHOW\\s+CREATE\\b.*")) {
      // A cell would escape the line breaks, and then the statement could not be run.
      result
          .rows()
          .flatMap(row -> String.valueOf(row.values().get(0)).lines())
          .forEach(varve.terminal()::print);
    } else {
      printer.print(result.schema(), result.batches());
    }
  }

  /** The catalog is opened for writing only once a statement needs that. */
  private SqlSession session(boolean writes) {
    SqlSession open = session;
    if (open == null || (writes && !writable)) {
      closeSession();
      open =
          SqlSession.open(
              past != null ? past : writes ? varve.writeCatalog() : varve.readCatalog(),
              resources
                  .options()
                  .withLocations(true)
                  .withFileAccess(allowFiles)
                  .withProgress(this::show));
      Optional.ofNullable(session).ifPresent(open::adopt);
      session = open;
      writable = writes;
    }
    return open;
  }

  private void show(io.varve.maintenance.Progress step) {
    Optional.ofNullable(running).ifPresent(line -> line.show(MaintenanceRun.describe(step)));
  }

  private void cancel() {
    Optional.ofNullable(session).ifPresent(SqlSession::cancel);
  }

  private void closeSession() {
    Optional.ofNullable(session).ifPresent(SqlSession::close);
  }
}
