package io.varve.sql.internal.session;

import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.error.VarveException;
import io.varve.internal.text.Source;
import io.varve.schema.Field;
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.query.Query;
import io.varve.sql.internal.syntax.Dialects;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.Relation;
import io.varve.sql.internal.syntax.TableRef;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Turns the views of one statement into subqueries. Each is first checked by itself, so that no
 * name in it can mean a column of the query that reads it.
 */
final class Inlining {
  private static final int MAX_DEPTH = 32;

  /** Counted as often as each is named, since two names at each level double the text. */
  private static final int MAX_VIEWS = 200;

  private static final String FAILED = "View ";

  private final Call call;
  private final BiFunction<Source, Names, Function<TableRef, Relation>> meanings;
  private final Map<String, Checked> checked = new HashMap<>();
  private final Deque<Check> open = new ArrayDeque<>();

  private record Checked(Relation.Inline subquery, int depth) {}

  /** A view whose query is being put together, and what it has been found to read. */
  private static final class Check {
    final String name;
    int depth = 1;
    int views;

    Check(String name) {
      this.name = name;
    }
  }

  Inlining(Call call, BiFunction<Source, Names, Function<TableRef, Relation>> meanings) {
    this.call = call;
    this.meanings = meanings;
  }

  Relation.Inline subquery(NamedView view) {
    if (open.stream().anyMatch(check -> check.name.equals(view.name()))) {
      throw new InvalidInputException(
          FAILED
              + view.name()
              + " would read itself: "
              + open.stream().map(check -> check.name).collect(Collectors.joining(" reads "))
              + " reads "
              + view.name()
              + ".");
    }
    Checked known = checked.get(view.name());
    if (known == null && open.size() < MAX_DEPTH) {
      known = check(view);
      checked.put(view.name(), known);
    }
    Check reader = open.peekLast();
    if (known == null
        || known.depth() + open.size() > MAX_DEPTH
        || (reader != null && ++reader.views > MAX_VIEWS)) {
      throw new InvalidInputException(
          FAILED
              + open.getFirst().name
              + " is built on too many others. Views nest at most %d deep, and one may read others %d times."
                  .formatted(MAX_DEPTH, MAX_VIEWS));
    }
    if (reader != null) {
      reader.depth = Math.max(reader.depth, known.depth() + 1);
    }
    return known.subquery();
  }

  /** The columns of a query that is to be a view's. */
  List<Field> columns(String name, Fragment query, Names names) {
    return columns(new Check(name), query, names);
  }

  private List<Field> columns(Check check, Fragment query, Names names) {
    open.addLast(check);
    try {
      SqlText text = new SqlText(query.source(), List.of(), meanings.apply(query.source(), names));
      return Query.columns(call.session().engine(), text.append(query), call::scan);
    } finally {
      open.removeLast();
    }
  }

  private Checked check(NamedView named) {
    try {
      Names names = Names.of(call.catalog().name(), named);
      String text = Dialects.query(named.view());
      Fragment body = Dialects.parse(text);
      Check check = new Check(named.name());
      Fragment query =
          ViewColumns.selection(named.view(), columns(check, body, names))
              .map(selection -> Dialects.parse("SELECT " + selection + " FROM (" + text + ")"))
              .orElse(body);
      if (Dialects.isForeign(named.view())) {
        call.warn(
            "view %s is written for %s, and runs here by DuckDB's rules, which differ in places"
                .formatted(named.name(), Dialects.chosen(named.view())));
      }
      return new Checked(
          new Relation.Inline(query, meanings.apply(query.source(), names)), check.depth);
    } catch (NotFoundException e) {
      throw naming(named, e, NotFoundException::new);
    } catch (InvalidInputException e) {
      throw naming(named, e, InvalidInputException::new);
    } catch (UnsupportedFeatureException e) {
      throw naming(named, e, UnsupportedFeatureException::new);
    }
  }

  /** The innermost view is the one to mend. */
  private static VarveException naming(
      NamedView view, VarveException cause, BiFunction<String, Throwable, VarveException> kind) {
    String problem = String.valueOf(cause.getMessage());
    return problem.startsWith(FAILED)
        ? cause
        : kind.apply(FAILED + view.name() + " cannot be read. " + problem, cause);
  }
}
