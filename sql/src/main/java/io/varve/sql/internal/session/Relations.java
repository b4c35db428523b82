package io.varve.sql.internal.session;

import io.varve.internal.text.Cursor;
import io.varve.internal.text.Source;
import io.varve.sql.internal.syntax.Relation;
import io.varve.sql.internal.syntax.TableRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Finds what the queries of one statement read. */
final class Relations {
  private final Call call;
  private final BiFunction<Cursor, Call, Relation.Computed> requests;

  private final Inlining inlining;

  // By full name, so that the catalog is asked once.
  private final Map<String, Boolean> tables = new HashMap<>();
  private final Map<String, Optional<NamedView>> views = new HashMap<>();

  Relations(Call call, BiFunction<Cursor, Call, Relation.Computed> requests) {
    this.call = call;
    this.requests = requests;
    this.inlining = new Inlining(call, this::in);
  }

  /** What the names in a text mean. */
  Function<TableRef, Relation> in(Source source, Names names) {
    return table ->
        table.request().isEmpty()
            ? meaning(table, names)
            : requests.apply(new Cursor(source, table.request()), call.reading(source, names));
  }

  Inlining inlining() {
    return inlining;
  }

  /** A temporary view, or else a stored one whose name no table has. */
  Optional<NamedView> view(List<String> name, Names names) {
    return temporary(name, names)
        .or(() -> table(name, names).isPresent() ? Optional.empty() : stored(name, names));
  }

  Optional<Target> target(List<String> name, Names names) {
    return table(name, names).or(() -> names.findMetadata(name, this::exists));
  }

  private Relation meaning(TableRef table, Names names) {
    List<String> name = table.name();
    names.requireHere(name);
    Optional<Relation> computed =
        view(name, names)
            .<Relation>map(inlining::subquery)
            .or(() -> table(name, names).isPresent() ? Optional.empty() : information(name, names));
    if (computed.isPresent()) {
      if (table.travel() != null) {
        throw table
            .travel()
            .value()
            .error(table.alias() + " is a view, and only a table has a history to read");
      }
      return computed.get();
    }
    Optional<Target> target = target(name, names);
    if (target.isPresent()) {
      return new Relation.Stored(table.resolved(target.get().path()));
    }
    // In a view, DuckDB might take the name for one of the reader's common table expressions.
    if (name.size() > 1 || table.travel() != null || names.inView()) {
      throw names.missing(name);
    }
    return new Relation.Unknown();
  }

  private Optional<Target> table(List<String> name, Names names) {
    return names.find(name, this::exists);
  }

  private boolean exists(String table) {
    return tables.computeIfAbsent(table, call.session()::exists);
  }

  private Optional<NamedView> temporary(List<String> name, Names names) {
    return name.size() == 1 && names.temporary().contains(name.get(0))
        ? call.session().views().temporary(name.get(0))
        : Optional.empty();
  }

  private Optional<NamedView> stored(List<String> name, Names names) {
    return names.readings(name).stream()
        .flatMap(
            full ->
                views.computeIfAbsent(Target.nameOf(full), call.session().views()::stored).stream())
        .findFirst();
  }

  private Optional<Relation> information(List<String> name, Names names) {
    InformationSchema schema = new InformationSchema(call.catalog(), call.session().views());
    return names.readings(name).stream().flatMap(full -> schema.find(full).stream()).findFirst();
  }
}
