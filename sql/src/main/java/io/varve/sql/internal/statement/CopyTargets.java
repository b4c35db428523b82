package io.varve.sql.internal.statement;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.data.Row;
import io.varve.error.AlreadyExistsException;
import io.varve.history.At;
import io.varve.history.Snapshot;
import io.varve.internal.text.PathKeys;
import io.varve.sql.internal.syntax.Value;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps COPY away from the files and directories of tables. */
final class CopyTargets {
  private static final Pattern URI_SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/");

  private CopyTargets() {}

  /** The file to write, with links followed. */
  static Path checked(Catalog catalog, Value file, String name, boolean overwrite)
      throws IOException {
    if (URI_SCHEME.matcher(name).lookingAt()) {
      throw file.error("COPY writes to a local path, not to a URI");
    }
    Path given;
    try {
      given = Path.of(name).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw file.error("this is not a path: " + e.getReason());
    }
    Path parent = given.getParent();
    if (parent == null || !Files.isDirectory(parent)) {
      throw file.error("there is no directory " + parent + ". Make it first.");
    }
    boolean exists = Files.exists(given);
    Path path = exists ? given.toRealPath() : parent.toRealPath().resolve(given.getFileName());
    for (Path above = path.getParent(); above != null; above = above.getParent()) {
      if (holdsTable(above)) {
        throw file.error(above + " is a table's directory. Write somewhere else.");
      }
    }
    if (exists && !overwrite) {
      throw new AlreadyExistsException(
          name + " already exists. Name another file, or add (OVERWRITE) to replace it.");
    }
    if (exists && isKept(catalog, path)) {
      throw file.error("this file may belong to the catalog or a table. Write somewhere else.");
    }
    return path;
  }

  /** True also of dropped tables, and of those of other catalogs. */
  private static boolean holdsTable(Path directory) throws IOException {
    Path metadata = directory.resolve("metadata");
    if (!Files.isDirectory(metadata) || !Files.isReadable(metadata)) {
      return false;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(metadata, "*.metadata.json*")) {
      return files.iterator().hasNext();
    }
  }

  private static boolean isKept(Catalog catalog, Path file) throws IOException {
    if (isUnder(file, catalog.warehouse())) {
      return true;
    }
    for (String name : catalog.tables()) {
      Table table = catalog.table(name);
      Map<String, String> properties = table.properties();
      for (String key : PathKeys.ALL) {
        if (properties.containsKey(key) && isUnder(file, properties.get(key))) {
          return true;
        }
      }
      if (properties.containsKey("varve.imports-in-place") && lists(table, file)) {
        return true;
      }
    }
    return false;
  }

  /** Whether any snapshot has the file, which may have been imported where it lies. */
  private static boolean lists(Table table, Path file) throws IOException {
    Set<String> paths = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      try (Stream<Row> rows =
          table.inspect("files", At.snapshot(snapshot.id())).select("file_path").rows()) {
        rows.forEach(row -> paths.add(String.valueOf(row.get(0))));
      }
    }
    for (String path : paths) {
      if (isUnder(file, path)) {
        return true;
      }
    }
    return false;
  }

  /** Tables spell a local place as a path, or with file: before it and nothing escaped. */
  private static boolean isUnder(Path file, String location) throws IOException {
    String local = location.replaceFirst("^file:/*", "/");
    if (URI_SCHEME.matcher(local).lookingAt() || local.isEmpty()) {
      return false;
    }
    Path place = Path.of(local);
    return Files.exists(place) && file.startsWith(place.toRealPath());
  }
}
