package io.varve.sql.internal.statement;

import io.varve.error.AlreadyExistsException;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Piece;
import io.varve.internal.text.Token;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.View;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.session.SessionViews;
import io.varve.sql.internal.session.ViewColumns;
import io.varve.sql.internal.syntax.Dialects;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.QueryParser;
import io.varve.sql.internal.syntax.TableRef;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** CREATE VIEW, in a catalog or for the session alone. */
final class CreateView {
  private final boolean replace;
  private final boolean ifNotExists;
  private final List<String> name;
  private final List<Column> columns;
  private final @Nullable String comment;
  private final Function<Call, Map<String, String>> properties;
  private final Fragment query;
  private final String text;

  private record Column(String name, @Nullable String comment) {}

  private CreateView(Cursor cursor, boolean replace, boolean temporary) {
    this.replace = replace;
    if (replace && cursor.at("IF", "NOT")) {
      throw cursor.error("give OR REPLACE or IF NOT EXISTS, but not both");
    }
    ifNotExists = cursor.accept("IF", "NOT", "EXISTS");
    if (temporary && cursor.peek(1).is(".")) {
      throw cursor.error("a temporary view is in no namespace. Give it a bare name.");
    }
    name = cursor.path();
    columns =
        cursor.at("(") ? cursor.list(() -> new Column(cursor.name(), comment(cursor))) : List.of();
    comment = comment(cursor);
    properties =
        cursor.accept("TBLPROPERTIES") ? Declarations.properties(cursor) : call -> Map.of();
    cursor.expect("AS");
    for (int ahead = 0; cursor.peek(ahead).kind() != Token.Kind.END; ahead++) {
      if (cursor.peek(ahead).kind() == Token.Kind.PARAMETER) {
        throw cursor
            .source()
            .syntaxError(cursor.peek(ahead).start(), "a view's query takes no parameters");
      }
    }
    int start = cursor.peek().start();
    query = QueryParser.query(cursor);
    text = cursor.source().text().substring(start, query.end());
  }

  /** Null, with nothing consumed, unless such a statement comes next. */
  static @Nullable Action parse(Cursor cursor, boolean temporary) {
    int start = cursor.position();
    if (cursor.accept("CREATE")) {
      boolean replace = cursor.accept("OR", "REPLACE");
      if ((cursor.accept("TEMPORARY") || cursor.accept("TEMP")) == temporary
          && cursor.accept("VIEW")) {
        CreateView create = new CreateView(cursor, replace, temporary);
        return temporary ? create::temporary : Action.alone("CREATE VIEW", create::stored);
      }
    }
    cursor.rewind(start);
    return null;
  }

  private static @Nullable String comment(Cursor cursor) {
    return cursor.accept("COMMENT") ? cursor.string() : null;
  }

  private Outcome temporary(Call call) {
    SessionViews views = call.session().views();
    String bare = name.get(0);
    if (views.temporary(bare).isPresent() && !replace) {
      if (ifNotExists) {
        return Outcome.saying("temporary view " + bare + " already exists");
      }
      throw new AlreadyExistsException(
          "There is already a temporary view " + bare + ". Drop it, or use CREATE OR REPLACE.");
    }
    String namespace = call.session().namespace().orElse(null);
    views.putTemporary(bare, define(call, bare, namespace, views.temporaryBesides(bare)));
    return Outcome.saying("created temporary view " + bare);
  }

  private Outcome stored(Call call) {
    String full = call.tableName(name);
    SessionViews views = call.session().views();
    boolean existed = views.isStored(full);
    Outcome left = Outcome.saying("view " + full + " already exists");
    if (existed && ifNotExists) {
      return left;
    }
    requireNoTemporary(call, full);
    List<String> parts = Identifiers.split(full);
    String own = String.join(".", parts.subList(0, parts.size() - 1));
    View view = define(call, full, call.session().namespace().orElse(own), Set.of());
    try {
      if (replace) {
        call.catalog().replaceView(full, view);
      } else {
        call.catalog().createView(full, view);
      }
    } catch (AlreadyExistsException e) {
      if (ifNotExists && views.isStored(full)) {
        return left;
      }
      throw e;
    }
    return Outcome.saying((existed ? "replaced view " : "created view ") + full);
  }

  private void requireNoTemporary(Call call, String full) {
    for (Piece piece : query.pieces()) {
      if (piece instanceof TableRef table
          && table.request().isEmpty()
          && call.isTemporary(table.name())) {
        throw new InvalidInputException(
            "View %s would outlive the temporary view %s that it reads. Make both temporary, or neither."
                .formatted(full, table.name().get(0)));
      }
    }
  }

  private View define(Call call, String full, @Nullable String namespace, Set<String> sees) {
    List<Field> given = call.viewColumns(full, query, namespace, sees);
    View view =
        ViewColumns.noting(View.of(Schema.of(named(full, given)), Dialects.OWN, text), given)
            .withSql(Dialects.SPARK, Dialects.forSpark(text))
            .withSummary("engine-name", "Varve");
    Map<String, String> all = new LinkedHashMap<>(properties.apply(call));
    if (comment != null) {
      all.put("comment", comment);
    }
    for (Map.Entry<String, String> property : all.entrySet()) {
      view = view.withProperty(property.getKey(), property.getValue());
    }
    return namespace == null ? view : view.withDefaultNamespace(namespace);
  }

  private List<Field> named(String full, List<Field> given) {
    if (columns.isEmpty()) {
      return given;
    }
    if (columns.size() != given.size()) {
      throw new InvalidInputException(
          "View %s names %d column(s), but its query gives %d."
              .formatted(full, columns.size(), given.size()));
    }
    List<Field> fields = new ArrayList<>();
    for (Column column : columns) {
      fields.add(given.get(fields.size()).withName(column.name()).withComment(column.comment()));
    }
    return fields;
  }
}
