package io.varve.sql.internal.jdbc;

import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The kinds of invalid input. They share one exception class, so only their wording tells them
 * apart, and {@code JdbcStatesTest} holds each wording to its state.
 */
enum Refusal {
  SYNTAX("42601", "^Syntax error"),
  READ_ONLY("25006", "was opened read-only"),
  NULL("23502", "is required|required in table"),
  CARDINALITY("21000", "matches more than one source row"),
  VALUE("22000", "cannot take|is not a value of|does not fit|^Bad value"),
  /** Any other fault of the statement. */
  OTHER("42000", "$");

  private static final Pattern QUOTED = Pattern.compile("(?<!\\w)(?:'[^']*+'|\"[^\"]*+\")");
  private static final Pattern DUCKDB_VALUE =
      Pattern.compile(
          "\"exception_type\":\"(Conversion|Out of Range|Invalid Input|Divide by Zero)\"");

  private final String state;
  private final Pattern wording;

  Refusal(String state, String wording) {
    this.state = state;
    this.wording = Pattern.compile(wording);
  }

  /** The user's own text, in quotes or in the excerpt below the first line, decides nothing. */
  static Refusal of(String message, RuntimeException failure) {
    if (DUCKDB_VALUE.matcher(String.valueOf(failure.getCause())).find()) {
      return VALUE;
    }
    String own = QUOTED.matcher(message).replaceAll("").lines().findFirst().orElse("");
    Refusal first = own.startsWith("Cannot write") ? VALUE : OTHER;
    int at = own.length();
    for (Refusal kind : values()) {
      Matcher found = kind.wording.matcher(own);
      if (found.find() && found.start() < at) {
        first = kind;
        at = found.start();
      }
    }
    return first;
  }

  SQLException exception(String message, RuntimeException failure) {
    return switch (this) {
      case SYNTAX, OTHER -> new SQLSyntaxErrorException(message, state, failure);
      case READ_ONLY, CARDINALITY -> new SQLNonTransientException(message, state, failure);
      case NULL -> new SQLIntegrityConstraintViolationException(message, state, failure);
      case VALUE -> new SQLDataException(message, state, failure);
    };
  }
}
