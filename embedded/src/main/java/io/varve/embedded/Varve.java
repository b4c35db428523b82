package io.varve.embedded;

import io.varve.Catalog;
import io.varve.ParquetFiles;
import io.varve.ScanTask;
import io.varve.Table;
import io.varve.catalog.internal.JdbcUrl;
import io.varve.catalog.internal.SqlCatalogStore;
import io.varve.catalog.internal.SqliteWriteLog;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.event.Event;
import io.varve.internal.avro.ManifestCache;
import io.varve.internal.commit.TableStore;
import io.varve.internal.commit.TableStoreProvider;
import io.varve.internal.context.Listeners;
import io.varve.internal.context.TableContext;
import io.varve.internal.mapping.Converters;
import io.varve.internal.spi.Storage;
import io.varve.internal.spi.StorageSettings;
import io.varve.internal.storage.Locations;
import io.varve.internal.storage.RoutingStorage;
import io.varve.internal.table.Services;
import io.varve.internal.table.SnapshotScan;
import io.varve.internal.table.StoredCatalog;
import io.varve.internal.table.StoredParquetFiles;
import io.varve.internal.table.StoredTable;
import io.varve.parquet.internal.ParquetFormat;
import io.varve.schema.Converter;
import io.varve.schema.Type;
import io.varve.storage.FileStorage;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens catalogs and tables.
 *
 * <pre>{@code
 * try (Catalog catalog = Varve.open(Path.of("warehouse"))) {
 *   Table stores = catalog.table("kiosko.dim_store");
 * }
 * }</pre>
 */
public final class Varve {
  private Varve() {}

  /**
   * Opens the catalog in a directory, creating both if need be. The catalog is the SQLite file
   * {@code catalog.db} there, and new tables go beside it.
   */
  public static Catalog open(Path warehouse) {
    return builder().warehouse(warehouse).open();
  }

  /**
   * Opens a new, empty catalog whose tables are on the heap, for an app's tests.
   *
   * @see Builder#inMemory
   */
  public static Catalog inMemory() {
    return builder().inMemory().open();
  }

  /** Starts to describe a catalog with another database, storage or settings. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Opens a table for reading without a catalog, by its metadata file or its directory. It may have
   * been moved or copied since it was written. The handle stays at that metadata file, and needs no
   * closing.
   *
   * <p>A directory may have Hadoop's layout.
   */
  public static Table openTable(Path location) {
    return openTable(Locations.of(location));
  }

  /** As {@link #openTable(Path)}, by a path or a location such as {@code s3://bucket/orders}. */
  public static Table openTable(String location) {
    return builder().openTable(location);
  }

  /**
   * Reads a part of a scan, on the calling thread of any process that can reach the table's files.
   * Close the stream unless you read it to its end.
   *
   * @see io.varve.Scan#tasks
   */
  public static Stream<Batch> read(ScanTask task) {
    return SnapshotScan.readTask(task, Worker.STORAGE, new ParquetFormat());
  }

  /** Exports to single files, and their schemas, without a catalog. */
  public static ParquetFiles parquetFiles() {
    return new StoredParquetFiles(
        new Services(
            Worker.STORAGE,
            new ParquetFormat(),
            SharedThreads.EXECUTOR,
            new ManifestCache(0),
            SqliteWriteLog::open));
  }

  /** A worker runs many short tasks, which share one S3 client. */
  private static final class Worker {
    static final Storage STORAGE = new RoutingStorage();
  }

  /** The settings of a catalog. Only the warehouse is required. Not thread-safe. */
  public static final class Builder {
    private static final long LARGEST_DEFAULT_CACHE = 128L << 20;

    private @Nullable String warehouse;
    private @Nullable URI rest;
    private @Nullable JdbcUrl jdbcUrl;
    private @Nullable DataSource dataSource;
    private @Nullable String name;
    private Executor executor = SharedThreads.EXECUTOR;
    private long cacheSize = Math.min(LARGEST_DEFAULT_CACHE, Runtime.getRuntime().maxMemory() / 16);
    private Duration dropRetention = Duration.ofDays(7);
    private InstantSource clock = InstantSource.system();
    private final List<Consumer<? super Event>> listeners = new ArrayList<>();
    private boolean inMemory;
    private boolean readOnly;
    private boolean createOnFirstChange;
    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, FileStorage> storages = new HashMap<>();
    private final List<Converter<?>> converters = new ArrayList<>();

    private Builder() {}

    /**
     * The directory under which new tables go.
     *
     * <p>It must be on the default file system: a path in a zip file is refused.
     */
    public Builder warehouse(Path directory) {
      return warehouse(Locations.of(directory));
    }

    /**
     * Where new tables go: a directory, or a location such as {@code s3://bucket/prefix}, which
     * needs the artifact {@code varve-io-s3} and a {@link #jdbcUrl} or {@link #dataSource}. For a
     * {@link #rest} catalog, it is what the server calls the warehouse.
     *
     * <p>{@code s3a://} and {@code s3n://} name the same objects as {@code s3://}. {@code
     * AWS_ENDPOINT_URL}, or {@code endpoint_url} in the AWS config file, also turns on path-style
     * access. A web identity, role or SSO login that is set up but fails is an error: Varve does
     * not go on to other credentials.
     *
     * <p>Each file goes to the storage of its own scheme, so one catalog can mix them. An app's own
     * storage and {@code varve-io-s3} go before Hadoop's, through which local files never pass. The
     * static calls of {@link Varve} have only Hadoop's XML settings, and no catalog's properties.
     */
    public Builder warehouse(String location) {
      warehouse = notBlank("warehouse", location);
      return this;
    }

    /**
     * Keeps the catalog and its tables on the heap, in place of a warehouse and a database. Each
     * {@link #open} gives a new, empty one, which no other catalog or process can reach.
     *
     * <p>Native libraries are still unpacked to {@code java.io.tmpdir}, and large sorts and joins
     * spill there.
     */
    public Builder inMemory() {
      inMemory = true;
      return this;
    }

    /**
     * The address of an Iceberg REST catalog, without {@code /v1}, in place of a database. It needs
     * the artifact {@code varve-catalog-rest}, and takes its credentials from {@link #property}.
     *
     * <p>OAuth2's {@code credential} is {@code ID:SECRET}, and its default {@code scope} is {@code
     * catalog}. The token is renewed before it expires, and when it is refused. A redirect to
     * another address is an error, and so is a server's config that names one, unless you gave no
     * secret. Your AWS session token goes to a server's {@code s3.endpoint} only if you name that
     * too. Having the server sign S3 requests costs a round trip each, and files that are imported
     * by copying are read with your own settings.
     *
     * <p>Whatever needs a route that the server's config does not list is refused, sometimes only
     * at the commit. {@code rest-page-size} sets the size of a list's pages.
     */
    public Builder rest(URI address) {
      String scheme = String.valueOf(address.getScheme()).toLowerCase(Locale.ROOT);
      if (!List.of("http", "https").contains(scheme)
          || address.getHost() == null
          || address.getRawUserInfo() != null
          || address.getRawQuery() != null
          || address.getRawFragment() != null) {
        throw new InvalidInputException(
            "A REST catalog's address looks like https://host/path, with no user, password or query. Give credentials as properties.");
      }
      rest = address;
      return this;
    }

    /**
     * The catalog's database: {@code jdbc:sqlite:FILE}, or {@code jdbc:postgresql://HOST/DATABASE}
     * with PostgreSQL's driver on the class path. The default is {@code catalog.db} in the
     * warehouse.
     *
     * <p>Varve uses the two tables of Iceberg's {@code JdbcCatalog} in either layout, V0 or V1, and
     * creates them in the connection's current schema. It keeps up to four connections, or one for
     * SQLite, and no prepared statement on the server. Locks, deadlocks, serialization failures, a
     * full server, dropped connections and restarts are retried, but a server that is down when the
     * catalog opens fails at once.
     */
    public Builder jdbcUrl(String url) {
      jdbcUrl = JdbcUrl.parse(url);
      return this;
    }

    /**
     * The app's own connections to an SQLite or PostgreSQL database, in place of a URL. Varve
     * borrows one for each call and commits on it, so it must not be part of an open transaction.
     * Closing the catalog leaves the data source open.
     */
    public Builder dataSource(DataSource source) {
      dataSource = Objects.requireNonNull(source, "source");
      return this;
    }

    /**
     * The catalog's name in its database, which other engines must use too. The default is the
     * database's only catalog, or {@code varve} if it has none.
     */
    public Builder name(String catalogName) {
      name = notBlank("catalog name", catalogName);
      return this;
    }

    /**
     * Sets one of Iceberg's catalog properties, such as {@code s3.endpoint}. One that Varve does
     * not know is ignored, so that a set written for another engine can be passed whole.
     */
    public Builder property(String key, String value) {
      properties.put(notBlank("property's key", key), Objects.requireNonNull(value, key));
      return this;
    }

    /**
     * Serves the locations of a scheme, such as {@code vault} for {@code vault://lake/orders}, from
     * the app's own storage. It takes the place of any that Varve has for the scheme, but cannot
     * replace {@code file}. Closing the catalog leaves it open.
     */
    public Builder storage(String scheme, FileStorage storage) {
      String lowerCase = scheme.toLowerCase(Locale.ROOT);
      if (lowerCase.equals("file") || !Locations.scheme(scheme + ":/").equals(lowerCase)) {
        throw new InvalidInputException(
            "A storage cannot have the scheme '"
                + scheme
                + "'. Give two or more letters and digits other than file, such as vault.");
      }
      storages.put(lowerCase, Objects.requireNonNull(storage, "storage"));
      return this;
    }

    /**
     * Reads and writes an app's own value class in columns of a type, as in {@code
     * converter(Money.class, Type.decimal(12, 2), Money::amount, Money::of)}.
     *
     * @see Converter#of
     */
    public <T, S> Builder converter(
        Class<T> javaClass,
        Type type,
        Function<? super T, ? extends S> toColumn,
        Function<? super S, ? extends T> fromColumn) {
      return converter(Converter.<T, S>of(javaClass, type, toColumn, fromColumn));
    }

    /** Adds a converter. Of several that fit a class and a column, the first counts. */
    public Builder converter(Converter<?> converter) {
      converters.add(Objects.requireNonNull(converter, "converter"));
      return this;
    }

    /**
     * Runs reading and writing in the background; {@code Runnable::run} keeps decoding and encoding
     * on the calling thread. The default is a pool of daemon threads, one per processor, which all
     * catalogs share. Closing the catalog leaves the executor running.
     *
     * <p>The calling thread works too, and never waits for the executor to start something, so the
     * executor may be busy or have a single thread.
     */
    public Builder executor(Executor background) {
      executor = Objects.requireNonNull(background, "executor");
      return this;
    }

    /**
     * Adds a listener for each commit, scan, retry and maintenance run. It is called on the thread
     * that did the work, which waits for it, so it must be quick and thread-safe. What it throws is
     * logged and breaks nothing. What it does on that thread gives no further events.
     */
    public Builder listener(Consumer<? super Event> listener) {
      listeners.add(Objects.requireNonNull(listener, "listener"));
      return this;
    }

    /**
     * The {@link java.time.Clock} for every timestamp and every decision about age. Waits and
     * timeouts take real time. A clock that is ahead expires other writers' work early, so give a
     * false one only to a catalog that nobody shares.
     *
     * <p>A table's commits, its creation included, are at least a millisecond apart, so they run
     * ahead of a stopped clock: advance it before you note a time to read at. Credentials and SQL's
     * {@code now()} go by the real time.
     */
    public Builder clock(InstantSource source) {
      clock = Objects.requireNonNull(source, "clock");
      return this;
    }

    /**
     * Roughly the most heap, in bytes, that cached manifests, and the footers and Bloom filters of
     * lookups, take; 0 caches none. The default is 128 MiB, or a sixteenth of the heap if that is
     * less.
     */
    public Builder cacheSize(long bytes) {
      if (bytes < 0) {
        throw new InvalidInputException("The cache size is " + bytes + " bytes. Give 0 or more.");
      }
      cacheSize = bytes;
      return this;
    }

    /** How long the tables that this catalog drops can be undropped. The default is seven days. */
    public Builder dropRetention(Duration retention) {
      if (retention.isNegative()) {
        throw new InvalidInputException(
            "The drop retention is " + retention + ". Give zero or more.");
      }
      dropRetention = retention;
      return this;
    }

    /**
     * Whether to refuse every change and create nothing. A catalog that does not exist when it is
     * opened this way has no tables.
     */
    public Builder readOnly(boolean value) {
      readOnly = value;
      return this;
    }

    /**
     * Whether an SQLite catalog that does not exist yet is created only by the first change that
     * succeeds, so that a program which fails leaves nothing behind.
     */
    public Builder createOnFirstChange(boolean value) {
      createOnFirstChange = value;
      return this;
    }

    /**
     * Opens the catalog. Unless it is read-only, this creates its directory, file and SQL tables.
     */
    public Catalog open() {
      if (inMemory) {
        return openInMemory();
      }
      if (rest != null) {
        return openRest(rest);
      }
      if (warehouse == null) {
        throw new InvalidInputException(
            "A catalog needs a place for new tables. Call warehouse(...) first.");
      }
      String location = Locations.absolute(warehouse);
      return new StoredCatalog(
          store(location).withClock(clock), services(), location, dropRetention, readOnly);
    }

    /** As {@link Varve#openTable(String)}, with this builder's storage. It needs no warehouse. */
    public Table openTable(String location) {
      return StoredTable.open(services(), location);
    }

    private Catalog openInMemory() {
      if (warehouse != null || rest != null || jdbcUrl != null || dataSource != null) {
        throw new InvalidInputException(
            "A catalog in memory has no warehouse, database or REST address. Give one or the other.");
      }
      Map<String, FileStorage> all = new HashMap<>(storages);
      all.put(MemoryStorage.SCHEME, new MemoryStorage(clock));
      return new StoredCatalog(
          SqlCatalogStore.open(JdbcUrl.parse("jdbc:sqlite::memory:"), name, readOnly)
              .withClock(clock),
          services(all),
          MemoryStorage.SCHEME + "://" + UUID.randomUUID(),
          dropRetention,
          readOnly);
    }

    private Catalog openRest(URI address) {
      if (jdbcUrl != null || dataSource != null) {
        throw new InvalidInputException(
            "The catalog has both a REST address and a database. Give only one.");
      }
      TableStoreProvider provider =
          ServiceLoader.load(TableStoreProvider.class, Varve.class.getClassLoader())
              .findFirst()
              .orElseThrow(
                  () ->
                      new UnsupportedFeatureException(
                          "A REST catalog needs the artifact io.varve:varve-catalog-rest. Add it to the app's dependencies."));
      Map<String, String> all = new HashMap<>(properties);
      if (warehouse != null) {
        all.put("warehouse", warehouse);
      }
      Services services = services();
      Function<String, TableContext> contexts = services::context;
      TableStore store =
          provider.open(address, Objects.requireNonNullElse(name, "varve"), all, contexts);
      return new StoredCatalog(store, services, all.getOrDefault("warehouse", ""), readOnly);
    }

    private SqlCatalogStore store(String location) {
      if (dataSource != null) {
        if (jdbcUrl != null) {
          throw new InvalidInputException(
              "The catalog has both a JDBC URL and a DataSource. Give only one.");
        }
        return SqlCatalogStore.open(dataSource, name, readOnly);
      }
      JdbcUrl url = jdbcUrl != null ? jdbcUrl : JdbcUrl.ofWarehouse(location);
      return createOnFirstChange && !readOnly
          ? SqlCatalogStore.openDeferred(url, name)
          : SqlCatalogStore.open(url, name, readOnly);
    }

    private Services services() {
      return services(storages);
    }

    private Services services(Map<String, FileStorage> own) {
      return new Services(
          new RoutingStorage(own, StorageSettings.of(properties), clock),
          new ParquetFormat(properties),
          executor,
          new ManifestCache(cacheSize),
          SqliteWriteLog::open,
          clock,
          new Listeners(listeners),
          new Converters(converters));
    }

    private static String notBlank(String what, String value) {
      if (value.isBlank()) {
        throw new InvalidInputException("The " + what + " is empty. Give one.");
      }
      return value;
    }
  }
}
