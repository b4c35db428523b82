package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.error.AlreadyExistsException;
import io.varve.error.NotFoundException;
import io.varve.history.At;
import io.varve.history.Ref;
import io.varve.history.Retention;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Token;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.syntax.Travel;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The forms of ALTER TABLE that make, move and drop tags, branches and feeds. */
final class RefStatements {
  private static final Set<String> KINDS = Set.of("tag", "branch");

  private RefStatements() {}

  static boolean isNext(Cursor cursor) {
    boolean named = cursor.peek(2).isName() || cursor.peek(2).kind() == Token.Kind.STRING;
    return cursor.at("CREATE")
        || (cursor.at("REPLACE") && cursor.peek(1).isAny(KINDS))
        // A column may be called feed.
        || (cursor.at("DROP", "FEED") && named && !cursor.at("DROP", "FEED", "DRY", "RUN"))
        || (cursor.at("DROP") && cursor.peek(1).isAny(KINDS));
  }

  static Action parse(Cursor cursor, List<String> table) {
    String verb = cursor.oneOf("CREATE", "REPLACE", "DROP");
    if (verb.equals("DROP")) {
      return drop(cursor, table);
    }
    boolean mustExist = verb.equals("REPLACE");
    boolean replace = mustExist || cursor.accept("OR", "REPLACE");
    String kind = cursor.oneOf("TAG", "BRANCH");
    boolean branch = kind.equals("BRANCH");
    boolean ifNotExists = !replace && cursor.accept("IF", "NOT", "EXISTS");
    String name = refName(cursor);
    Travel travel = cursor.accept("AS") ? asOf(cursor) : null;
    UnaryOperator<Retention> retention = retention(cursor);
    String what = kind.toLowerCase(Locale.ROOT) + " " + name;
    return Action.alone(
        verb + " " + kind,
        call -> {
          Table handle = call.handle(table);
          Optional<Ref> old = find(handle, name, branch);
          if (mustExist && old.isEmpty()) {
            throw new NotFoundException(
                "Table " + handle.name() + " has no " + what + ". Write CREATE OR REPLACE.");
          }
          try {
            if (!ifNotExists || old.isEmpty()) {
              Retention kept =
                  retention.apply(old.map(Ref::retention).orElse(Retention.defaults()));
              Ref made = set(handle, name, branch, replace, call.point(travel, handle), kept);
              return Outcome.saying(
                  "%s: %s %s at snapshot %s"
                      .formatted(
                          handle.name(),
                          old.isEmpty() ? "created" : "replaced",
                          what,
                          made.snapshotId()));
            }
          } catch (AlreadyExistsException e) {
            if (!ifNotExists || find(handle, name, branch).isEmpty()) {
              throw e;
            }
          }
          return Outcome.saying(handle.name() + ": " + what + " already exists");
        });
  }

  private static Ref set(
      Table table, String name, boolean branch, boolean replace, At at, Retention retention) {
    if (replace) {
      return branch
          ? table.replaceBranch(name, at, retention)
          : table.replaceTag(name, at, retention);
    }
    return branch ? table.createBranch(name, at, retention) : table.createTag(name, at, retention);
  }

  private static Action drop(Cursor cursor, List<String> table) {
    String kind = cursor.oneOf("TAG", "BRANCH", "FEED");
    boolean ifExists = cursor.accept("IF", "EXISTS");
    String name = refName(cursor);
    String what = kind.toLowerCase(Locale.ROOT) + " " + name;
    return Action.alone(
        "DROP " + kind,
        call -> {
          Table handle = call.catalog().table(call.wholeTable(table));
          try {
            switch (kind) {
              case "TAG" -> handle.dropTag(name);
              case "BRANCH" -> handle.dropBranch(name);
              default -> handle.dropFeed(name);
            }
          } catch (NotFoundException e) {
            if (!ifExists) {
              throw e;
            }
            return Outcome.saying(handle.name() + ": there is no " + what);
          }
          return Outcome.saying(handle.name() + ": dropped " + what);
        });
  }

  private static Optional<Ref> find(Table table, String name, boolean branch) {
    return table.refs().stream()
        .filter(ref -> ref.name().equals(name) && ref.isBranch() == branch)
        .findFirst();
  }

  /** What the statement leaves out stays as the ref has it. */
  private static UnaryOperator<Retention> retention(Cursor cursor) {
    Duration refAge = cursor.accept("RETAIN") ? age(cursor) : null;
    boolean ofSnapshots = cursor.accept("WITH", "SNAPSHOT", "RETENTION");
    Integer count = ofSnapshots && cursor.peek(1).is("SNAPSHOTS") ? cursor.integer() : null;
    if (count != null) {
      cursor.expect("SNAPSHOTS");
    }
    Duration snapshotAge = ofSnapshots && (count == null || !cursor.atEnd()) ? age(cursor) : null;
    return old ->
        new Retention(
            refAge == null ? old.maxRefAge() : refAge,
            snapshotAge == null ? old.maxSnapshotAge() : snapshotAge,
            count == null ? old.minSnapshots() : count);
  }

  private static Duration age(Cursor cursor) {
    return Duration.of(cursor.integer(), unit(cursor));
  }

  /** What follows the number in RETAIN. */
  static ChronoUnit unit(Cursor cursor) {
    for (ChronoUnit unit : List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)) {
      String plural = unit.name();
      if (cursor.accept(plural) || cursor.accept(plural.substring(0, plural.length() - 1))) {
        return unit;
      }
    }
    throw cursor.expected("DAYS, HOURS or MINUTES");
  }

  private static Travel asOf(Cursor cursor) {
    cursor.expect("OF");
    return Travel.point(cursor, Travel.Kind.valueOf(cursor.oneOf("VERSION", "TIMESTAMP")));
  }

  private static String refName(Cursor cursor) {
    return cursor.peek().kind() == Token.Kind.STRING ? cursor.string() : cursor.name();
  }
}
