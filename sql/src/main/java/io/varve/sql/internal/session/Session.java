package io.varve.sql.internal.session;

import io.varve.Catalog;
import io.varve.OpenTransaction;
import io.varve.TableDefinition;
import io.varve.Transaction;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.history.Commit;
import io.varve.maintenance.Progress;
import io.varve.sql.internal.duck.Engine;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The state that lasts from one statement to the next. */
public final class Session implements AutoCloseable {
  private final Catalog catalog;
  private final boolean locations;
  private final Consumer<Progress> listener;
  private final Engine engine;
  private final SessionViews views;
  private final AtomicLong cancellations = new AtomicLong();

  /** The transaction that BEGIN opened. */
  private @Nullable Begun open;

  /** The transaction of a write outside BEGIN, while it runs. */
  private @Nullable Work single;

  private List<Commit> staged = List.of();
  private long unchanged;

  /** The namespace that USE chose. */
  private @Nullable String namespace;

  private record Begun(OpenTransaction transaction, Work work) {}

  public Session(Catalog catalog, Engine engine, boolean locations, Consumer<Progress> listener) {
    this.catalog = catalog;
    this.views = new SessionViews(catalog);
    this.locations = locations;
    this.listener = listener;
    this.engine = engine;
  }

  public Catalog catalog() {
    return catalog;
  }

  public Engine engine() {
    return engine;
  }

  public SessionViews views() {
    return views;
  }

  /** Takes on another session's namespace and temporary views. */
  public void adopt(Session other) {
    namespace = other.namespace;
    views.adopt(other.views);
  }

  public Optional<String> namespace() {
    return Optional.ofNullable(namespace);
  }

  /** Chooses the namespace of bare names, which must exist; null chooses none. */
  public void use(@Nullable String chosen) {
    if (chosen != null && !catalog.namespaces().contains(chosen)) {
      throw new NotFoundException(
          "There is no namespace " + chosen + ". SHOW NAMESPACES lists those there are.");
    }
    namespace = chosen;
  }

  public void requireLocations(String what) {
    if (!locations) {
      throw new InvalidInputException(
          what
              + " names a place for files, which SQL may not do in this session. An app allows it"
              + " with SqlOptions.withLocations, and JDBC with locations=true.");
    }
  }

  /** A listener for one statement, which stops it when it is cancelled. */
  public Consumer<Progress> progress() {
    long start = cancellations.get();
    return progress -> {
      listener.accept(progress);
      if (cancellations.get() != start) {
        throw new CancellationException("The statement was cancelled.");
      }
    };
  }

  public void cancel() {
    cancellations.incrementAndGet();
    engine.cancel();
  }

  public boolean inTransaction() {
    return open != null;
  }

  /** Notes the rows that a statement set to the values they had, which no commit counts. */
  public void noteUnchanged(long rows) {
    unchanged = Math.max(0, rows);
  }

  /** What was last {@link #noteUnchanged noted}, given once. */
  public long takeUnchanged() {
    long taken = unchanged;
    unchanged = 0;
    return taken;
  }

  /** The provisional commits of the last write inside BEGIN, given once. */
  public List<Commit> takeStaged() {
    List<Commit> taken = staged;
    staged = List.of();
    return taken;
  }

  public Outcome begin() {
    if (open != null) {
      throw new InvalidInputException(
          "A transaction is already open. COMMIT or ROLLBACK it first.");
    }
    OpenTransaction transaction = catalog.begin();
    open = new Begun(transaction, new Work(catalog, transaction));
    return Outcome.saying();
  }

  public Outcome commit() {
    Begun begun = end("COMMIT");
    try (OpenTransaction transaction = begun.transaction()) {
      begun.work().requireWhole();
      return begun.work().outcome(transaction.commit());
    }
  }

  public Outcome rollback() {
    end("ROLLBACK").transaction().close();
    return Outcome.saying("rolled back");
  }

  public boolean exists(String table) {
    return (open != null && open.work().has(table)) || catalog.tableExists(table);
  }

  /**
   * Inside BEGIN every table is read through the transaction; outside, only the one being written.
   */
  Transaction read(Target target) {
    if (single != null && single.has(target.table())) {
      return single.read(target);
    }
    return open == null ? catalog.table(target.table()) : open.work().read(target);
  }

  /**
   * Changes a table, now or at COMMIT.
   *
   * @param readsTables whether the change has a query, which must see the version that it changes
   */
  public Outcome write(Target target, boolean readsTables, Function<Transaction, Outcome> change) {
    if (open == null && !readsTables) {
      return change.apply(target.handle(catalog));
    }
    return transact(work -> change.apply(work.write(target)));
  }

  /** Like {@link #write}, for a change to a table's columns, layout or properties. */
  public Outcome redefine(
      String table, boolean readsTables, Function<Transaction, Outcome> change) {
    Outcome outcome = write(new Target(table, null, null), readsTables, change);
    if (open != null) {
      open.work().noteDefined(table);
    }
    return outcome;
  }

  /** Whether the open transaction has made the table or {@link #redefine redefined} it. */
  public boolean hasUncommittedDefinition(String table) {
    return open != null && open.work().hasDefined(table);
  }

  public Outcome create(
      String name, TableDefinition definition, Function<Transaction, Outcome> fill) {
    return transact(work -> work.create(name, definition, fill));
  }

  @Override
  public void close() {
    try (engine) {
      if (open != null) {
        end("ROLLBACK").transaction().close();
      }
    }
  }

  private Outcome transact(Function<Work, Outcome> change) {
    if (open != null) {
      Outcome provisional = change.apply(open.work());
      open.work().note(provisional);
      staged = provisional.commits();
      return Outcome.saying();
    }
    try {
      List<Commit> commits =
          catalog.transaction(
              transaction -> {
                single = new Work(catalog, transaction);
                single.note(change.apply(single));
              });
      return Objects.requireNonNull(single).outcome(commits);
    } finally {
      single = null;
    }
  }

  private Begun end(String statement) {
    Begun begun = open;
    if (begun == null) {
      throw new InvalidInputException(
          "There is no transaction to "
              + statement
              + ". Without BEGIN, each statement commits by itself.");
    }
    open = null;
    return begun;
  }
}
