package io.varve.sql.internal.statement;

import io.varve.error.InvalidInputException;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;

/** What a parsed statement does. Parsing has already consumed every token that it depends on. */
@FunctionalInterface
interface Action {
  Outcome run(Call call);

  /** The same, refused inside BEGIN because it would commit by itself. */
  static Action alone(String statement, Action action) {
    return call -> {
      if (call.session().inTransaction()) {
        throw new InvalidInputException(
            statement
                + " cannot be part of a transaction. COMMIT or ROLLBACK first, or in JDBC turn auto-commit on.");
      }
      return action.run(call);
    };
  }
}
