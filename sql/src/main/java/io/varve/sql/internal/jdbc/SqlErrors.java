package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.varve.error.AlreadyExistsException;
import io.varve.error.CommitConflictException;
import io.varve.error.CommitUnknownException;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.error.TimedOutException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.error.VarveException;
import io.varve.internal.text.Words;
import io.varve.sql.internal.session.Outcome;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLWarning;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Gives each failure the SQLState and the subclass by which frameworks decide what to do. */
public final class SqlErrors {
  private SqlErrors() {}

  public static SQLException translate(RuntimeException failure) {
    String message = requireNonNullElse(failure.getMessage(), failure.toString());
    if (failure instanceof CommitConflictException) {
      return new SQLTransactionRollbackException(message, "40001", failure);
    }
    if (failure instanceof CommitUnknownException) {
      // Not 40003, which frameworks take for a rollback, and so run the write again.
      return new SQLNonTransientConnectionException(message, "08007", failure);
    }
    if (failure instanceof TimedOutException) {
      return new SQLTimeoutException(message, "HYT00", failure);
    }
    if (failure instanceof CancellationException) {
      return new SQLException(message, "57014", failure);
    }
    if (failure instanceof UnsupportedFeatureException) {
      return new SQLFeatureNotSupportedException(message, "0A000", failure);
    }
    if (failure instanceof NotFoundException) {
      return new SQLSyntaxErrorException(message, "42704", failure);
    }
    if (failure instanceof AlreadyExistsException) {
      return new SQLSyntaxErrorException(message, "42710", failure);
    }
    if (failure instanceof InvalidInputException) {
      return Refusal.of(message, failure).exception(message, failure);
    }
    return new SQLException(
        message, failure instanceof VarveException ? "58030" : "HY000", failure);
  }

  public static SQLFeatureNotSupportedException unsupported(String what) {
    return new SQLFeatureNotSupportedException("Varve does not support " + what + ".", "0A000");
  }

  /** A call that JDBC does not allow now, or with these arguments. */
  public static SQLException misuse(String message) {
    return new SQLNonTransientException(message, "HY010");
  }

  /** The position in a list of an index that counts from 1. */
  static int position(String what, int index, int count) throws SQLException {
    if (index < 1 || index > count) {
      throw new SQLNonTransientException(
          "There is no " + what + " " + index + ", among " + Words.count(count, what) + ".",
          "07009");
    }
    return index - 1;
  }

  static void requireNotNegative(String what, long value) throws SQLException {
    if (value < 0) {
      throw misuse("The " + what + " cannot be " + value + ".");
    }
  }

  /** Adds a warning to a chain, which may be empty. */
  static SQLWarning warn(@Nullable SQLWarning chain, String text) {
    SQLWarning warning = new SQLWarning(text, "01000");
    if (chain == null) {
      return warning;
    }
    chain.setNextWarning(warning);
    return chain;
  }

  /** Adds the warnings among an outcome's messages. */
  static @Nullable SQLWarning warn(@Nullable SQLWarning chain, Outcome outcome) {
    SQLWarning all = chain;
    for (String message : outcome.messages()) {
      if (message.startsWith("warning: ")) {
        all = warn(all, message.substring("warning: ".length()));
      }
    }
    return all;
  }
}
