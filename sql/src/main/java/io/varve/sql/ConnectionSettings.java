package io.varve.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Catalog;
import io.varve.embedded.Varve;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Words;
import io.varve.internal.value.TextValues;
import io.varve.schema.Type;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a JDBC URL and its properties ask for. The URL's own properties win. */
final class ConnectionSettings {
  static final String PREFIX = "jdbc:varve:";

  private enum Key {
    CATALOG("catalog", "The JDBC URL of the catalog's database, or a REST catalog's address"),
    NAME("name", "The catalog's name in its database"),
    READ_ONLY("readOnly", "Whether to refuse every change"),
    CACHE_SIZE("cacheSize", "The heap for cached manifests, such as 64MB"),
    DROP_RETENTION("dropRetention", "The days for which a dropped table can be undropped"),
    SCHEMA("schema", "The namespace of bare table names"),
    FILE_ACCESS("fileAccess", "Whether SQL may reach any file that the process can"),
    LOCATIONS("locations", "Whether SQL may choose where a table's files go"),
    TIMEOUT("timeout", "The seconds after which a statement is stopped"),
    MEMORY_LIMIT("memoryLimit", "The memory of each connection's DuckDB, such as 2GB"),
    THREADS("threads", "The threads of each connection's DuckDB"),
    SPILL_LIMIT("spillLimit", "The most that DuckDB may spill, such as 10GB"),
    SPILL_DIRECTORY("spillDirectory", "The directory under which DuckDB spills");

    final String spelled;
    final String description;

    Key(String spelled, String description) {
      this.spelled = spelled;
      this.description = description;
    }
  }

  private final String warehouse;
  private final Map<Key, String> own = new EnumMap<>(Key.class);

  /** Iceberg's catalog properties: any that is not ours. */
  private final Map<String, String> others = new HashMap<>();

  ConnectionSettings(String url, @Nullable Properties properties) {
    String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
    warehouse = parts[0];
    if (properties != null) {
      properties.stringPropertyNames().forEach(key -> put(key, properties.getProperty(key)));
      // Pools pass numbers and booleans on as they were given.
      properties.forEach((key, value) -> put(key.toString(), value.toString()));
    }
    for (String pair :
        parts.length == 1 || parts[1].isEmpty() ? new String[0] : parts[1].split("&")) {
      String[] sides = pair.split("=", 2);
      if (sides.length == 1) {
        throw new InvalidInputException("Write the URL's properties as ?key=value&key=value.");
      }
      put(sides[0], URLDecoder.decode(sides[1].replace("+", "%2B"), UTF_8));
    }
  }

  static DriverPropertyInfo[] describe(@Nullable Properties given) {
    return Arrays.stream(Key.values())
        .map(
            key -> {
              DriverPropertyInfo info =
                  new DriverPropertyInfo(
                      key.spelled, given == null ? null : given.getProperty(key.spelled));
              info.description = key.description;
              return info;
            })
        .toArray(DriverPropertyInfo[]::new);
  }

  /** The URL without its properties, which may hold secrets. */
  String address() {
    return PREFIX + warehouse;
  }

  /** Equal for settings that open the same catalog in the same way. */
  Object catalogKey() {
    return List.of(
        warehouse,
        others,
        Stream.of(Key.CATALOG, Key.NAME, Key.READ_ONLY, Key.CACHE_SIZE, Key.DROP_RETENTION)
            .map(own::get)
            .toList());
  }

  Catalog openCatalog() {
    Varve.Builder builder = Varve.builder().readOnly(flag(Key.READ_ONLY));
    String catalog = own.get(Key.CATALOG);
    boolean rest = catalog != null && !catalog.startsWith("jdbc:");
    if (!warehouse.isBlank()) {
      builder.warehouse(warehouse);
    } else if (!rest) {
      throw new InvalidInputException(
          "The URL names no warehouse. Write it like jdbc:varve:/data/lake.");
    }
    if (catalog != null && !rest) {
      builder.jdbcUrl(catalog);
    }
    if (rest) {
      value(Key.CATALOG, URI::create).ifPresent(builder::rest);
    }
    value(Key.NAME, name -> name).ifPresent(builder::name);
    value(Key.CACHE_SIZE, Words::parseBytes).ifPresent(builder::cacheSize);
    value(Key.DROP_RETENTION, Integer::valueOf)
        .map(Duration::ofDays)
        .ifPresent(builder::dropRetention);
    others.forEach(builder::property);
    return builder.open();
  }

  SqlOptions sessionOptions() {
    SqlOptions options =
        SqlOptions.defaults()
            .withFileAccess(flag(Key.FILE_ACCESS))
            .withLocations(flag(Key.LOCATIONS));
    options =
        value(Key.TIMEOUT, Integer::valueOf)
            .filter(seconds -> seconds != 0)
            .map(Duration::ofSeconds)
            .map(options::withTimeout)
            .orElse(options);
    options =
        value(Key.MEMORY_LIMIT, Words::parseBytes).map(options::withMemoryLimit).orElse(options);
    options = value(Key.THREADS, Integer::valueOf).map(options::withThreads).orElse(options);
    options =
        value(Key.SPILL_LIMIT, Words::parseBytes).map(options::withSpillLimit).orElse(options);
    return value(Key.SPILL_DIRECTORY, Path::of).map(options::withSpillDirectory).orElse(options);
  }

  void applyTo(Connection connection) throws SQLException {
    connection.setReadOnly(flag(Key.READ_ONLY));
    if (own.containsKey(Key.SCHEMA)) {
      connection.setSchema(own.get(Key.SCHEMA));
    }
  }

  /** Ours match in any case and with dashes, so that {@code read-only} is not ignored. */
  private void put(String name, String value) {
    String plain = name.replaceAll("[-_]", "");
    Arrays.stream(Key.values())
        .filter(key -> key.spelled.equalsIgnoreCase(plain))
        .findFirst()
        .ifPresentOrElse(key -> own.put(key, value), () -> others.put(name, value));
  }

  private boolean flag(Key key) {
    return value(key, text -> (Boolean) TextValues.parse(Type.BOOLEAN, text)).orElse(false);
  }

  /** The error leaves the value out, since an address may hold a password. */
  private <T> Optional<T> value(Key key, Function<String, T> parser) {
    try {
      return Optional.ofNullable(own.get(key)).filter(text -> !text.isBlank()).map(parser);
    } catch (IllegalArgumentException | InvalidInputException e) {
      throw new InvalidInputException(
          "The connection property "
              + key.spelled
              + " is not valid. It gives: "
              + key.description
              + ".");
    }
  }
}
