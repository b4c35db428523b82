package io.varve.sql.internal.session;

import io.varve.Transaction;
import io.varve.error.NotFoundException;
import io.varve.history.At;
import io.varve.history.Snapshot;
import io.varve.sql.internal.syntax.Travel;
import io.varve.sql.internal.syntax.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves time-travel clauses. */
public final class Points {
  /** No table gets this many commits, so a larger number was meant as a snapshot ID. */
  private static final long MAX_VERSION = Integer.MAX_VALUE;

  private Points() {}

  public static At resolve(
      @Nullable Travel travel, Transaction table, List<@Nullable Object> parameters) {
    if (travel == null) {
      return At.current();
    }
    Value value = travel.value();
    return switch (travel.kind()) {
      case VERSION -> version(value, table, parameters);
      case TIMESTAMP -> At.time(value.asInstant(parameters));
      case OFFSET -> ago(value, parameters);
      case STATEMENT -> At.snapshot(value.asLong(parameters));
      case BEFORE_STATEMENT -> At.before(value.asLong(parameters));
    };
  }

  /** The snapshot that a version, a snapshot ID or a ref names. */
  public static Snapshot snapshot(
      Value value, Transaction table, List<@Nullable Object> parameters) {
    return table
        .scan(version(value, table, parameters))
        .snapshot()
        .orElseThrow(() -> value.error("it names no snapshot"));
  }

  /** Text is a ref if there is one, or else the number that it spells. */
  private static At version(Value value, Transaction table, List<@Nullable Object> parameters) {
    if (!value.isNumber(parameters)) {
      String name = value.asString(parameters);
      boolean digits = !name.isEmpty() && name.chars().allMatch(c -> c >= '0' && c <= '9');
      if (!digits || exists(table, At.ref(name))) {
        return At.ref(name);
      }
    }
    long number = value.asLong(parameters);
    return number > MAX_VERSION || exists(table, At.snapshot(number))
        ? At.snapshot(number)
        : At.version(number);
  }

  private static At ago(Value value, List<@Nullable Object> parameters) {
    long seconds = value.asLong(parameters);
    if (seconds > 0 || seconds < -Instant.now().getEpochSecond()) {
      throw value.error("OFFSET counts seconds back from now, so an hour ago is -3600");
    }
    return At.ago(Duration.ofSeconds(seconds));
  }

  private static boolean exists(Transaction table, At at) {
    try {
      table.scan(at).schema();
      return true;
    } catch (NotFoundException e) {
      return false;
    }
  }
}
