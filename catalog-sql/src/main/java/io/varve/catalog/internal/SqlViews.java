package io.varve.catalog.internal;

import io.varve.catalog.internal.TableRows.Entry;
import io.varve.internal.metadata.TableName;
import io.varve.internal.spi.ViewPointers;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Views, in the rows of {@code iceberg_tables} where Iceberg's JdbcCatalog keeps them. */
record SqlViews(Database database, TableRows rows, NamespaceRows namespaces)
    implements ViewPointers {
  @Override
  public Map<TableName, String> all() {
    Map<TableName, String> views = new HashMap<>();
    for (Entry row : database.read(rows::all)) {
      if (row.view() != null && !row.namespace().isEmpty()) {
        views.put(new TableName(row.namespace(), row.name()), row.view());
      }
    }
    return views;
  }

  @Override
  public Optional<String> pointer(TableName view) {
    return database.read(session -> rows.find(session, view)).map(Entry::view);
  }

  @Override
  public boolean swap(TableName view, @Nullable String base, String next) {
    return database.transaction(
        session -> {
          boolean made =
              base == null ? add(session, view, next) : rows.move(session, view, base, next);
          if (!made) {
            session.rollback();
          }
          return made;
        });
  }

  @Override
  public boolean rename(TableName from, TableName to) {
    return database.transaction(
        session -> {
          Optional<String> pointer = rows.remove(session, from, Entry::view);
          if (pointer.isPresent() && (from.equals(to) || !add(session, to, pointer.get()))) {
            throw TableRows.taken(to);
          }
          return pointer.isPresent();
        });
  }

  @Override
  public boolean drop(TableName view) {
    return database.transaction(session -> rows.remove(session, view, Entry::view).isPresent());
  }

  private boolean add(Session session, TableName view, String pointer) throws SQLException {
    boolean added = rows.insertView(session, view, pointer);
    namespaces.ensure(session, view.namespace());
    return added;
  }
}
