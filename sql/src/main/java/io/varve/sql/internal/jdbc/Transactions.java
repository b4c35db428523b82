package io.varve.sql.internal.jdbc;

import io.varve.history.Commit;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.session.Session;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a connection's statements and batches in its session, by JDBC's rules for transactions. */
final class Transactions {
  record Done(Outcome outcome, long count) {}

  /** One statement of a batch, with each set of parameters that it is to run with. */
  record Entry(Command command, List<List<@Nullable Object>> parameters) {}

  private final Session session;
  private final Runnable closeResults;
  private boolean autoCommit = true;
  private boolean readOnly;

  /** Whether a failed batch took the transaction with it, and the app has yet to end that. */
  private boolean aborted;

  Transactions(Session session, Runnable closeResults) {
    this.session = session;
    this.closeResults = closeResults;
  }

  boolean isAutoCommit() {
    return autoCommit;
  }

  Outcome setAutoCommit(boolean value) throws SQLException {
    Outcome outcome = value && !autoCommit ? end(true) : Outcome.saying();
    autoCommit = value;
    return outcome;
  }

  boolean isReadOnly() {
    return readOnly;
  }

  void setReadOnly(boolean value) {
    readOnly = value;
  }

  Outcome end(boolean commit) throws SQLException {
    if (autoCommit) {
      throw new SQLNonTransientException(
          "There is no transaction to end: in auto-commit mode each statement commits by itself.",
          "25000");
    }
    closeResults.run();
    boolean lost = aborted;
    aborted = false;
    if (lost && commit) {
      throw abortedError("Nothing was committed.");
    }
    if (!session.inTransaction()) {
      return Outcome.saying();
    }
    return commit ? session.commit() : session.rollback();
  }

  Done run(Command command, List<@Nullable Object> parameters) throws SQLException {
    if (command.endsTransaction()) {
      return new Done(end(command.verb().equals("commit")), 0);
    }
    admit(command);
    return done(command, command.parsed().run(session, parameters));
  }

  /**
   * Rows that were matched count, changed or not: apps take 0 to mean that there is no such row.
   */
  private Done done(Command command, Outcome outcome) {
    List<Commit> commits = session.inTransaction() ? session.takeStaged() : outcome.commits();
    return new Done(outcome, command.count(commits) + session.takeUnchanged());
  }

  /** Applies all of a batch or none, and gives its update counts. */
  long[] runBatch(List<Entry> entries, Run run, Consumer<Outcome> outcomes) throws SQLException {
    for (Entry entry : entries) {
      if (!entry.command().parsed().writes()) {
        throw SqlErrors.misuse("A batch takes only statements that write.");
      }
      admit(entry.command());
    }
    if (entries.size() == 1) {
      Entry only = entries.get(0);
      Optional<Outcome> appended =
          only.command().parsed().runAsOneAppend(session, only.parameters(), run::requireGoing);
      if (appended.isPresent()) {
        outcomes.accept(appended.get());
        long[] counts = new long[only.parameters().size()];
        Arrays.fill(counts, done(only.command(), appended.get()).count() / counts.length);
        return counts;
      }
    }
    return runInTurn(entries, run, outcomes);
  }

  private long[] runInTurn(List<Entry> entries, Run run, Consumer<Outcome> outcomes)
      throws SQLException {
    boolean own = autoCommit && entries.stream().mapToInt(e -> e.parameters().size()).sum() > 1;
    if (own) {
      session.begin();
    }
    List<Long> counts = new ArrayList<>();
    boolean whole = false;
    try {
      for (Entry entry : entries) {
        runEntry(entry, run, counts, outcomes);
      }
      if (own) {
        run.requireGoing();
        outcomes.accept(session.commit());
      }
      whole = true;
      return counts.stream().mapToLong(Long::longValue).toArray();
    } finally {
      // One statement undoes itself. There are no savepoints with which to undo more.
      if (!whole && session.inTransaction() && (own || !counts.isEmpty())) {
        aborted = !own;
        if (aborted) {
          closeResults.run();
        }
        session.rollback();
      }
    }
  }

  private void runEntry(Entry entry, Run run, List<Long> counts, Consumer<Outcome> outcomes)
      throws SQLException {
    for (List<@Nullable Object> parameters : entry.parameters()) {
      run.requireGoing();
      Done done = run(entry.command(), parameters);
      counts.add(done.count());
      outcomes.accept(done.outcome());
    }
  }

  private void admit(Command command) throws SQLException {
    if (aborted) {
      throw abortedError("Call rollback() to start another.");
    }
    if (readOnly && command.parsed().writes()) {
      throw new SQLNonTransientException("The connection is read-only.", "25006");
    }
    if (!autoCommit && !session.inTransaction()) {
      session.begin();
    }
    // A statement whose commit failed may have left some.
    session.takeUnchanged();
  }

  private static SQLException abortedError(String advice) {
    return new SQLNonTransientException(
        "The transaction was rolled back when a batch failed part-way. " + advice, "25000");
  }
}
