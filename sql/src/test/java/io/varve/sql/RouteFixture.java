package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.data.Row;
import io.varve.internal.storage.Locations;
import io.varve.sql.internal.duck.Route;
import java.nio.file.Path;
import java.util.List;

/** Runs queries by a chosen route. */
abstract class RouteFixture extends SqlFixture {
  /** True in a query that DuckDB runs on the files. The one other directory is for spilling. */
  static final String ON_FILES = "len(current_setting('allowed_directories')) > 1";

  List<Row> by(Route route, String sql, Object... parameters) {
    session.engine().take(route);
    return session.execute(sql, parameters).toList();
  }

  /** The query's order must be total. */
  void assertRoutesAgree(String sql, Object... parameters) {
    assertThat(by(Route.FILES, sql, parameters)).as(sql).isEqualTo(by(Route.SCAN, sql, parameters));
  }

  /** Whether a query that is known to give a row runs on the files, by this route. */
  boolean readsFiles(Route route, String query) {
    String sql = "SELECT %s AS files, hash(q) FROM (%s) q".formatted(ON_FILES, query);
    return by(route, sql).get(0).get("files", Boolean.class);
  }

  List<Path> files(String table) {
    return catalog.table(table).inspect("files").where("content = 0").toList().stream()
        .map(file -> Locations.path(file.get("file_path", String.class)))
        .toList();
  }
}
