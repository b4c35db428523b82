package io.varve.sql.internal.statement;

import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.NamedView;
import io.varve.sql.internal.session.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that list, show, rename and drop views. */
final class ViewStatements {
  private ViewStatements() {}

  /** Null, with nothing consumed, unless a statement that changes a catalog's views comes next. */
  static @Nullable Action writing(Cursor cursor) {
    if (cursor.accept("DROP", "VIEW")) {
      return drop(cursor);
    }
    return cursor.accept("ALTER", "VIEW") ? rename(cursor) : CreateView.parse(cursor, false);
  }

  /** What follows SHOW VIEWS. */
  static Action list(Cursor cursor) {
    List<String> namespace = cursor.accept("IN") || cursor.accept("FROM") ? cursor.path() : null;
    return call -> {
      Stream<String> names =
          namespace != null
              ? call.catalog().views(call.namespace(namespace)).stream()
              : Stream.concat(
                  call.catalog().views().stream(),
                  call.session().views().temporaryNames().stream());
      return Outcome.of(Rows.of("name string not null", names.map(name -> Listings.row(name))));
    };
  }

  static NamedView require(Call call, List<String> name) {
    return call.view(name).orElseThrow(() -> missing(call, name));
  }

  /** The view is not loaded, so that one whose file is lost can be dropped. */
  private static Action drop(Cursor cursor) {
    boolean ifExists = cursor.accept("IF", "EXISTS");
    List<String> name = cursor.path();
    return call -> {
      if (call.isTemporary(name)) {
        call.session().views().dropTemporary(name.get(0));
        return Outcome.saying("dropped temporary view " + name.get(0));
      }
      return change(
          call,
          "DROP VIEW",
          name,
          ifExists,
          full -> {
            call.catalog().dropView(full);
            return "dropped view " + full;
          });
    };
  }

  private static Action rename(Cursor cursor) {
    boolean ifExists = cursor.accept("IF", "EXISTS");
    List<String> name = cursor.path();
    if (!cursor.accept("RENAME", "TO")) {
      throw cursor.error(
          "ALTER VIEW takes RENAME TO. Change the rest with CREATE OR REPLACE VIEW.");
    }
    List<String> newName = CatalogStatements.sibling(name, cursor.path());
    return call -> {
      if (call.isTemporary(name)) {
        throw new InvalidInputException(
            "A temporary view cannot be renamed. Create another, and drop this one.");
      }
      return change(
          call,
          "ALTER VIEW",
          name,
          ifExists,
          full -> {
            call.catalog().renameView(full, call.tableName(newName));
            return "renamed view " + full + " to " + call.tableName(newName);
          });
    };
  }

  private static Outcome change(
      Call call,
      String statement,
      List<String> name,
      boolean ifExists,
      UnaryOperator<String> change) {
    Optional<String> full = call.storedViewName(name);
    if (full.isPresent()) {
      return Action.alone(statement, alone -> Outcome.saying(change.apply(full.get()))).run(call);
    }
    if (ifExists && call.find(name).isEmpty()) {
      return Outcome.saying("there is no view " + Identifiers.join(name));
    }
    throw missing(call, name);
  }

  private static NotFoundException missing(Call call, List<String> name) {
    return new NotFoundException(
        call.find(name).isPresent()
            ? call.tableName(name) + " is a table, not a view."
            : "There is no view " + Identifiers.join(name) + ". SHOW VIEWS lists those there are.");
  }
}
