package io.varve.catalog.internal;

import io.varve.catalog.internal.TableRows.Entry;
import io.varve.error.CommitUnknownException;
import io.varve.error.VarveException;
import io.varve.internal.metadata.TableName;
import io.varve.internal.spi.CatalogStore.Outcome;
import io.varve.internal.spi.CatalogStore.Swap;
import io.varve.internal.spi.MigrationRecord;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves tables' pointers, all or none, and finds out what became of a swap whose answer was lost.
 */
record Swapping(
    Database database,
    TableRows tables,
    NamespaceRows namespaces,
    NameRows names,
    MigrationRows migrations) {
  Outcome make(List<Swap> swaps) {
    try {
      return attempt(swaps, null) ? Outcome.DONE : Outcome.CONFLICT;
    } catch (CommitUnknownException lost) {
      if (settle(swaps, lost)) {
        return Outcome.DONE;
      }
      throw lost;
    }
  }

  boolean attempt(List<Swap> swaps, @Nullable MigrationRecord migration) {
    if (migration == null
        && swaps.size() == 1
        && swaps.get(0).base() != null
        && swaps.get(0).naming() == null) {
      return database.statement(session -> apply(session, swaps.get(0)));
    }
    // Locking rows in one order keeps two multi-table commits from deadlocking.
    List<Swap> ordered = swaps.stream().sorted(Comparator.comparing(Swap::table)).toList();
    return database.transaction(
        session -> {
          for (Swap swap : ordered) {
            if (!apply(session, swap)) {
              session.rollback();
              return false;
            }
          }
          // After all row locks, since the first of these takes the lock on creating tables.
          for (Swap swap : ordered) {
            if (swap.naming() != null) {
              names.add(session, swap.naming());
            }
          }
          if (migration != null && !migrations.insert(session, migration)) {
            session.rollback();
            return false;
          }
          return true;
        });
  }

  private boolean apply(Session session, Swap swap) throws SQLException {
    String base = swap.base();
    return base == null
        ? add(session, swap.table(), swap.next())
        : tables.move(session, swap.table(), base, swap.next());
  }

  /**
   * Tries to prove that swaps whose reply was lost have been made. Sending the same swaps again is
   * safe: at most one of the two attempts can find the pointers at their bases.
   */
  private boolean settle(List<Swap> swaps, CommitUnknownException lost) {
    try {
      return landed(swaps) || attempt(swaps, null) || landed(swaps);
    } catch (VarveException e) {
      // Even a certain failure, as of a catalog closed meanwhile, says nothing of the first
      // attempt.
      lost.addSuppressed(e);
      return false;
    }
  }

  private boolean landed(List<Swap> swaps) {
    for (Swap swap : swaps) {
      if (!swap.next().equals(swap.base())) {
        Entry row = database.read(session -> tables.find(session, swap.table())).orElse(null);
        if (row != null
            && (swap.next().equals(row.pointer()) || swap.next().equals(row.previous()))) {
          return true;
        }
      }
    }
    return false;
  }

  boolean add(Session session, TableName table, String pointer) throws SQLException {
    namespaces.ensure(session, table.namespace());
    return tables.insert(session, table, pointer);
  }
}
