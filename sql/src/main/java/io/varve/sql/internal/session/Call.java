package io.varve.sql.internal.session;

import io.varve.Catalog;
import io.varve.Scan;
import io.varve.Table;
import io.varve.Transaction;
import io.varve.error.InvalidInputException;
import io.varve.error.VarveException;
import io.varve.history.At;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Source;
import io.varve.schema.Field;
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.query.Query;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.Relation;
import io.varve.sql.internal.syntax.TableRef;
import io.varve.sql.internal.syntax.Travel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a statement: its session, its parameters, and the tables that its names mean. */
public final class Call {
  private final Session session;
  private final Source source;
  private final List<@Nullable Object> parameters;
  private final Names names;
  private final BiFunction<Cursor, Call, Relation.Computed> requests;
  private final Relations relations;
  private final Map<Read, Scan> scans = new HashMap<>();

  private final Set<String> changing = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  private record Read(Target target, At at) {}

  /** The requests give the rows of a statement or a function that stands in FROM. */
  public Call(
      Session session,
      Source source,
      List<@Nullable Object> parameters,
      BiFunction<Cursor, Call, Relation.Computed> requests) {
    this(session, source, parameters, requests, Names.of(session));
  }

  private Call(
      Session session,
      Source source,
      List<@Nullable Object> parameters,
      BiFunction<Cursor, Call, Relation.Computed> requests,
      Names names) {
    this.names = names;
    this.requests = requests;
    this.relations = new Relations(this, requests);
    this.session = session;
    this.source = source;
    this.parameters = parameters;
  }

  public Session session() {
    return session;
  }

  public Catalog catalog() {
    return session.catalog();
  }

  public List<@Nullable Object> parameters() {
    return parameters;
  }

  public SqlText newText() {
    return new SqlText(source, parameters, relations.in(source, names));
  }

  /** Starts a query; see {@link Query#open}. */
  public Rows query(SqlText text, UnaryOperator<List<Field>> columns) {
    return Query.open(session.engine(), text, this::scan, columns);
  }

  /** The catalog's name for a table that need not exist. */
  public String tableName(List<String> name) {
    return names.table(name);
  }

  public String namespace(List<String> name) {
    return names.namespace(name);
  }

  public Optional<Target> find(List<String> name) {
    return names.find(name, session::exists);
  }

  /** The view that a name means, if it means one. */
  public Optional<NamedView> view(List<String> name) {
    return relations.view(name, names);
  }

  public boolean isView(List<String> name) {
    return isTemporary(name) || storedViewName(name).isPresent();
  }

  public boolean isTemporary(List<String> name) {
    return name.size() == 1 && names.temporary().contains(name.get(0));
  }

  /** The catalog's name for a view that it stores, which is not loaded. */
  public Optional<String> storedViewName(List<String> name) {
    return names.readings(name).stream()
        .map(Target::nameOf)
        .filter(session.views()::isStored)
        .findFirst();
  }

  /** Checks a query that is to be a view's, and which may name some temporary ones. */
  public List<Field> viewColumns(
      String view, Fragment query, @Nullable String namespace, Set<String> sees) {
    return relations
        .inlining()
        .columns(view, query, new Names(catalog().name(), namespace, sees, true, null));
  }

  /** This call, or one for a part of a view's text. */
  Call reading(Source text, Names itsNames) {
    return itsNames.inView() ? new Call(session, text, List.of(), requests, itsNames) : this;
  }

  /** A table or a branch of one. */
  public Target writable(List<String> name) {
    Target target = resolve(name);
    if (target.metadata() != null) {
      throw new InvalidInputException(
          Identifiers.join(name) + " is a metadata table, which can only be queried.");
    }
    changing.add(target.table());
    return target;
  }

  /** The catalog's name for an existing table, where a branch would make no sense. */
  public String wholeTable(List<String> name) {
    Target target = writable(name);
    if (target.branch() != null) {
      throw new InvalidInputException(
          Identifiers.join(name)
              + " is a branch, but this statement applies to a whole table. Name "
              + target.table()
              + ".");
    }
    return target.table();
  }

  /** Likewise, for a table that the statement only reads. */
  public String sourceTable(List<String> name) {
    String table = wholeTable(name);
    changing.remove(table);
    return table;
  }

  /** Adds a warning for each table that the statement wrote and another catalog may have. */
  public Outcome withForkWarnings(Outcome outcome) {
    if (outcome.rows() != null) {
      return outcome;
    }
    List<String> messages = new ArrayList<>(outcome.messages());
    for (String table : changing) {
      try {
        for (String warning : catalog().table(table).maintenance().ownership().warnings()) {
          messages.add("warning: " + warning);
        }
      } catch (VarveException droppedOrOutOfReach) {
        // The statement has succeeded, and must not seem to have failed.
      }
    }
    return new Outcome(null, outcome.commits(), List.copyOf(messages));
  }

  public Table handle(List<String> name) {
    return writable(name).handle(catalog());
  }

  /** Likewise, for a statement that only reads it. */
  public Table readable(List<String> name) {
    Set<String> before = Set.copyOf(changing);
    Table table = handle(name);
    changing.retainAll(before);
    return table;
  }

  public At point(@Nullable Travel travel, Transaction table) {
    At at = Points.resolve(travel, table, parameters);
    if (at instanceof At.SnapshotId || at instanceof At.Version || at instanceof At.Before) {
      table.scan(at).warnings().forEach(this::warn);
    }
    return at;
  }

  /** Adds a line to the statement's messages. */
  public void warn(String warning) {
    warnings.add("warning: " + warning);
  }

  /** Adds the warnings, such as of a point that the statement named and that was never current. */
  public Outcome withPointWarnings(Outcome outcome) {
    return new Outcome(
        outcome.rows(),
        outcome.commits(),
        Stream.concat(outcome.messages().stream(), warnings.stream()).toList());
  }

  public Scan scan(TableRef table) {
    return scan(table.name(), table.travel());
  }

  /** A table that a statement names twice is read at one snapshot. */
  public Scan scan(List<String> name, @Nullable Travel travel) {
    Target target = relations.target(name, names).orElseThrow(() -> noTable(name));
    if (target.branch() != null && travel != null) {
      throw travel
          .value()
          .error("a branch is read at its head. Time travel in " + target.table() + " instead.");
    }
    String metadata = target.metadata();
    if (metadata != null) {
      Table table = catalog().table(target.table());
      At at = point(travel, table);
      return scans.computeIfAbsent(
          new Read(target, at), read -> session.engine().timed(table.inspect(metadata, at)));
    }
    Transaction table = session.read(target);
    At at = travel == null ? At.ref(target.branchOrMain()) : point(travel, table);
    return scans.computeIfAbsent(
        new Read(target, at), read -> session.engine().timed(table.scan(at)));
  }

  private Target resolve(List<String> name) {
    return find(name).filter(table -> !isTemporary(name)).orElseThrow(() -> noTable(name));
  }

  private VarveException noTable(List<String> name) {
    return isView(name)
        ? new InvalidInputException(
            Identifiers.join(name)
                + " is a view, and this needs a table. A view can be queried, or changed with"
                + " CREATE OR REPLACE VIEW, ALTER VIEW and DROP VIEW.")
        : names.missing(name);
  }
}
