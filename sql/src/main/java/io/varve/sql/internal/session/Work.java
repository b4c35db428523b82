package io.varve.sql.internal.session;

import io.varve.Catalog;
import io.varve.CatalogTransaction;
import io.varve.TableDefinition;
import io.varve.Transaction;
import io.varve.error.InvalidInputException;
import io.varve.history.Commit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tables of an open transaction, and what is to be said when it commits. */
final class Work {
  /** A write whose idempotency key, which a wrapper of the catalog may give it, was used before. */
  private static final Commit SKIPPED = new Commit(false, -1, -1, 0, 0, 0);

  private final Catalog catalog;
  private final CatalogTransaction transaction;
  private final Map<String, Joined> tables = new HashMap<>();
  private final List<Outcome> outcomes = new ArrayList<>();
  private final Set<String> defined = new HashSet<>();
  private @Nullable String halfMade;

  private record Joined(Transaction table, String branch) {}

  Work(Catalog catalog, CatalogTransaction transaction) {
    this.catalog = catalog;
    this.transaction = transaction;
  }

  boolean has(String table) {
    return tables.containsKey(table);
  }

  /** The table as this transaction sees it, on whichever branch it was first used. */
  Transaction read(Target target) {
    return join(target).table();
  }

  Transaction write(Target target) {
    Joined joined = join(target);
    if (!joined.branch().equals(target.branchOrMain())) {
      throw new InvalidInputException(
          "This transaction first used branch '%s' of %s, and can change no other branch of it."
              .formatted(joined.branch(), target.table()));
    }
    return joined.table();
  }

  Outcome create(String name, TableDefinition definition, Function<Transaction, Outcome> fill) {
    Transaction table = transaction.createTable(name, definition);
    tables.put(name, new Joined(table, Target.MAIN));
    defined.add(name);
    String earlier = halfMade;
    halfMade = name;
    Outcome outcome = fill.apply(table);
    halfMade = earlier;
    return outcome;
  }

  void noteDefined(String table) {
    defined.add(table);
  }

  boolean hasDefined(String table) {
    return defined.contains(table);
  }

  void note(Outcome provisional) {
    outcomes.add(provisional);
  }

  /** Throws if what was done must not be committed. */
  void requireWhole() {
    if (halfMade != null) {
      throw new InvalidInputException(
          "The transaction was rolled back, because the query that fills " + halfMade + " failed.");
    }
  }

  /**
   * The outcomes in the order of their statements, with the versions that the writes really got.
   */
  Outcome outcome(List<Commit> made) {
    Map<Long, Commit> committed = new HashMap<>();
    made.forEach(commit -> committed.put(commit.snapshotId(), commit));
    List<Commit> commits = new ArrayList<>();
    List<String> messages = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      for (Commit staged : outcome.commits()) {
        Commit commit =
            staged.changed() ? committed.getOrDefault(staged.snapshotId(), SKIPPED) : staged;
        commits.add(commit);
        messages.add(Outcome.describe(commit));
      }
      outcome.messages().stream()
          .filter(line -> outcome.commits().isEmpty() || line.startsWith("warning: "))
          .forEach(messages::add);
    }
    return new Outcome(null, List.copyOf(commits), List.copyOf(messages));
  }

  private Joined join(Target target) {
    return tables.computeIfAbsent(
        target.table(),
        name -> new Joined(transaction.table(target.handle(catalog)), target.branchOrMain()));
  }
}
