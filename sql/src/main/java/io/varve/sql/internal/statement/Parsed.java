package io.varve.sql.internal.statement;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Source;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.session.Session;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement that is ready to run. */
public final class Parsed {
  private final Source source;
  private final Action action;
  private final boolean writes;
  private final int parameterCount;

  Parsed(Source source, Action action, boolean writes, int parameterCount) {
    this.source = source;
    this.action = action;
    this.writes = writes;
    this.parameterCount = parameterCount;
  }

  public boolean writes() {
    return writes;
  }

  public int parameterCount() {
    return parameterCount;
  }

  public Outcome run(Session session, List<@Nullable Object> parameters) {
    if (parameters.size() != parameterCount) {
      throw new InvalidInputException(
          "The statement takes "
              + parameterCount
              + " parameter(s), but was given "
              + parameters.size()
              + ".");
    }
    Call call = call(session, parameters);
    return call.withPointWarnings(call.withForkWarnings(action.run(call)));
  }

  /**
   * Runs an INSERT of plain VALUES with each set of parameters, as one append.
   *
   * @param requireGoing called now and then, to throw if the statement is to stop
   * @return empty, having done nothing, for any other statement
   */
  public Optional<Outcome> runAsOneAppend(
      Session session, List<List<@Nullable Object>> sets, Runnable requireGoing) {
    return InsertBatch.of(action, parameters -> call(session, parameters))
        .map(batch -> batch.run(sets, requireGoing));
  }

  private Call call(Session session, List<@Nullable Object> parameters) {
    return new Call(session, source, parameters, Requests::rows);
  }
}
