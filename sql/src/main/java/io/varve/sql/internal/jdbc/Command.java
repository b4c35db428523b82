package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.varve.history.Commit;
import io.varve.internal.text.Lexer;
import io.varve.internal.text.Source;
import io.varve.internal.text.Token;
import io.varve.sql.internal.statement.Parsed;
import io.varve.sql.internal.statement.Statements;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement's text, parsed.
 *
 * @param verb its first word, in lower case
 */
record Command(Parsed parsed, String verb) {
  static Command parse(@Nullable String sql) throws SQLException {
    Source source = Source.script(requireNonNullElse(sql, ""));
    List<List<Token>> statements = Lexer.statements(source);
    if (statements.size() != 1) {
      throw new SQLSyntaxErrorException(
          "JDBC runs one statement at a time, but the text has " + statements.size() + ".",
          "42601");
    }
    List<Token> tokens = statements.get(0);
    Command command = new Command(Statements.parse(source, tokens), tokens.get(0).folded());
    if (command.verb.equals("begin") || command.verb.equals("start")) {
      // A pool would not know to roll it back, and would lend it to the next borrower.
      throw SqlErrors.unsupported("BEGIN through JDBC. Call Connection.setAutoCommit(false)");
    }
    return command;
  }

  boolean endsTransaction() {
    return verb.equals("commit") || verb.equals("rollback");
  }

  /** JDBC's update count. The rows that an overwrite replaces do not count. */
  long count(List<Commit> commits) {
    boolean adds = verb.equals("insert") || verb.equals("create");
    return commits.stream()
        .filter(Commit::changed)
        .mapToLong(made -> made.rowsAdded() + (adds ? 0 : made.rowsUpdated() + made.rowsDeleted()))
        .sum();
  }
}
