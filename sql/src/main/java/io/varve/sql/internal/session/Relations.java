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

  /** By full name, so that the catalog is asked once. */
  private final Map<List<String>, Target> found = new HashMap<>();

  Relations(Call call, BiFunction<Cursor, Call, Relation.Computed> requests) {
    this.call = call;
    this.requests = requests;
  }

  /** What the names in a text mean. */
  Function<TableRef, Relation> in(Source source, Names names) {
    return table -> {
      if (!table.request().isEmpty()) {
        return requests.apply(new Cursor(source, table.request()), call);
      }
      Optional<Target> target = target(table.name(), names);
      if (target.isPresent()) {
        return new Relation.Stored(table.resolved(target.get().path()));
      }
      if (table.name().size() > 1 || table.travel() != null) {
        throw names.missing(table.name());
      }
      return new Relation.Unknown();
    };
  }

  Optional<Target> target(List<String> name, Names names) {
    Optional<Target> target =
        Optional.ofNullable(found.get(name))
            .or(() -> names.find(name, call.session()::exists))
            .or(() -> names.findMetadata(name, call.session()::exists));
    target.ifPresent(one -> found.put(one.path(), one));
    return target;
  }
}
