package io.varve.catalog.internal;

import io.varve.error.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens a catalog: creates what its database lacks, and finds its name. */
final class Opening {
  private static final String DEFAULT_NAME = "varve";

  private Opening() {}

  static SqlCatalogStore open(JdbcUrl url, @Nullable String name, boolean readOnly) {
    if (readOnly && url.file().filter(Files::notExists).isPresent()) {
      return empty(name);
    }
    return open(new UrlConnections(url), name, readOnly);
  }

  static SqlCatalogStore deferred(JdbcUrl url, @Nullable String name) {
    Path file = url.file().filter(Files::notExists).orElse(null);
    if (file == null) {
      return open(url, name, false);
    }
    String chosen = name != null ? name : DEFAULT_NAME;
    TableRows.checkLength("A catalog's name", chosen, 255);
    return new SqlCatalogStore(
        new Database(new UrlConnections(url), new MissingFile(file, Opening::createTables)),
        chosen);
  }

  static SqlCatalogStore open(Connections connections, @Nullable String name, boolean readOnly) {
    Database database = new Database(connections, readOnly);
    try {
      if (!database.read(s -> s.hasTable(TableRows.TABLE) && s.hasTable(NamespaceRows.TABLE))) {
        if (readOnly) {
          database.close();
          return empty(name);
        }
        createTables(database);
      }
      String chosen = name != null ? name : onlyName(database);
      TableRows.checkLength("A catalog's name", chosen, 255);
      return new SqlCatalogStore(database, chosen);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private static SqlCatalogStore empty(@Nullable String name) {
    Connections memory = new UrlConnections(JdbcUrl.parse("jdbc:sqlite::memory:"));
    createTables(new Database(memory, false));
    return open(memory, name, true);
  }

  private static void createTables(Database database) {
    database.change(
        session -> {
          session.createTable(TableRows.TABLE, TableRows.COLUMNS);
          session.createTable(NamespaceRows.TABLE, NamespaceRows.COLUMNS);
        });
  }

  private static String onlyName(Database database) {
    List<String> names =
        database
            .read(
                session ->
                    TableRows.everywhere(
                        session, "catalog_name", TableRows.TABLE, NamespaceRows.TABLE))
            .stream()
            .distinct()
            .toList();
    if (names.size() > 1) {
      throw new InvalidInputException(
          "There are several catalogs in "
              + database
              + ": "
              + String.join(", ", names)
              + ". Choose one with --name, or with Varve.builder().name(...).");
    }
    return names.isEmpty() ? DEFAULT_NAME : names.get(0);
  }
}
