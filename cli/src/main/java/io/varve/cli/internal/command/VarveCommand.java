package io.varve.cli.internal.command;

import io.varve.Catalog;
import io.varve.Scan;
import io.varve.Table;
import io.varve.cli.internal.imports.Destination;
import io.varve.cli.internal.terminal.Terminal;
import io.varve.embedded.Varve;
import io.varve.error.InvalidInputException;
import io.varve.history.At;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, and the catalog and tables that they lead to. */
@Command(
    name = "varve",
    description = "Read, change and look after Apache Iceberg tables.",
    synopsisSubcommandLabel = "COMMAND",
    abbreviateSynopsis = true,
    versionProvider = VarveCommand.Version.class,
    footer = {
      "%nExamples:",
      "  varve import sales.orders orders.csv --create",
      "  varve history sales.orders",
      "  varve scan sales.orders --version 0 --where 'amount < 30'",
      "  varve sql 'RESTORE TABLE sales.orders TO VERSION AS OF 0'",
      "%nExit status: 0 done, 1 failed, 2 wrong usage."
    })
final class VarveCommand implements AutoCloseable {
  static final String READABLE_TABLE = "namespace.name, a metadata.json file or a table directory.";

  @CommandLine.Spec CommandSpec spec;

  @Option(
      names = "--warehouse",
      paramLabel = "DIR|URI",
      scope = ScopeType.INHERIT,
      description =
          "Where tables are kept, or a REST catalog's name for that. Default: VARVE_WAREHOUSE, or ./warehouse.")
  private @Nullable String warehouse;

  @Option(
      names = "--catalog",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description =
          "A JDBC URL, or a REST catalog's https://... Default: VARVE_CATALOG, or catalog.db in the warehouse.")
  private @Nullable String catalogUrl;

  private final Map<String, String> properties = new LinkedHashMap<>();

  @Option(
      names = "--property",
      paramLabel = "KEY=VALUE",
      scope = ScopeType.INHERIT,
      description =
          "A catalog property. VARVE_TOKEN and VARVE_CREDENTIAL give token and credential.")
  void property(List<String> pairs) {
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals <= 0) {
        throw new ParameterException(spec.commandLine(), "--property takes KEY=VALUE.");
      }
      properties.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
  }

  @Option(
      names = "--name",
      paramLabel = "CATALOG_NAME",
      scope = ScopeType.INHERIT,
      description = "The catalog in that database. Default: VARVE_NAME, or its only one.")
  private @Nullable String name;

  @Option(
      names = "--debug",
      scope = ScopeType.INHERIT,
      description = "Print a stack trace on failure.")
  boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Print Varve's version.")
  boolean version;

  private final Terminal terminal;
  private final List<Catalog> opened = new ArrayList<>();

  VarveCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  Terminal terminal() {
    return terminal;
  }

  String warehouse() {
    return setting(warehouse, "VARVE_WAREHOUSE").orElse("warehouse");
  }

  /** The catalog's properties, with the secrets from the environment. */
  Map<String, String> properties() {
    Map<String, String> all = new LinkedHashMap<>(properties);
    if (!all.containsKey("token") && !all.containsKey("credential")) {
      terminal.variable("VARVE_TOKEN").ifPresent(secret -> all.put("token", secret));
      terminal.variable("VARVE_CREDENTIAL").ifPresent(secret -> all.put("credential", secret));
    }
    return all;
  }

  static boolean isRest(String url) {
    return url.matches("(?is)https?://.*");
  }

  /** The JDBC URL or REST address, if the user gave one. */
  Optional<String> catalogUrl() {
    return setting(catalogUrl, "VARVE_CATALOG");
  }

  /** Opens the catalog, creating nothing. It is closed when the command ends. */
  Catalog readCatalog() {
    return open(true);
  }

  /** Opens the catalog, which its first change creates. It is closed when the command ends. */
  Catalog writeCatalog() {
    return open(false);
  }

  /** A table to change. A wrong name creates no catalog tables in a database that has none. */
  Table writeTable(String table) {
    requireName(table);
    readCatalog().table(table);
    return writeCatalog().table(table);
  }

  /** For a table that has been written, if another catalog may have it too. */
  void warnOfFork(String table) {
    writeCatalog()
        .table(table)
        .maintenance()
        .ownership()
        .warnings()
        .forEach(warning -> terminal().note("warning: " + warning));
  }

  /** Refuses a path where a table is to be changed, which only a catalog can do safely. */
  void requireName(String table) {
    if (isPath(table)) {
      throw usage(
          "A table given by its path can only be read. To change it, name it as namespace.table,"
              + " after 'varve register' if it is not in the catalog.");
    }
  }

  /** A table by its name, metadata file or directory. */
  Table readTable(String table) {
    if (!isLocation(table)) {
      Catalog catalog = readCatalog();
      return Destination.ofBranchName(catalog, table)
          .map(branch -> branch.handle(catalog))
          .orElseGet(() -> catalog.table(table));
    }
    if (exists(table)
        && Files.isRegularFile(Path.of(table))
        && !table.matches(".*\\.json(\\.gz)?")) {
      throw new InvalidInputException(
          table + " is a file, not an Iceberg table. 'varve import' makes a table from files.");
    }
    return builder().openTable(table);
  }

  /** A table's rows or, for a name such as {@code sales.orders$files}, its metadata. */
  Scan scan(String table, At at) {
    int dollar = table.lastIndexOf('$');
    String quote = table.endsWith("\"") ? "\"" : "";
    String suffix = table.substring(dollar + 1, table.length() - quote.length());
    if (dollar <= 0 || !suffix.matches("[a-z_]+(\\(\\w+\\))?") || exists(table)) {
      return readTable(table).scan(at);
    }
    String owner = table.substring(0, dollar) + quote;
    return isLocation(owner) || !readCatalog().tableExists(table)
        ? readTable(owner).inspect(suffix, at)
        : readTable(table).scan(at);
  }

  /** Wrong usage of the command that is running. */
  ParameterException usage(String message) {
    List<CommandLine> path = spec.commandLine().getParseResult().asCommandLineList();
    return new ParameterException(path.get(path.size() - 1), message);
  }

  @Override
  public void close() {
    opened.forEach(Catalog::close);
  }

  /** Whether this can be nothing but a path: a table's name has a dot. */
  private static boolean isPath(String table) {
    return table.matches("(?s)([a-z0-9]+://|file:|\\.{0,2}/).*|.*[./]metadata\\.json(\\.gz)?")
        || (table.contains("/") && !table.contains("."));
  }

  boolean isLocation(String table) {
    if (isPath(table)) {
      return true;
    }
    // A directory that happens to have a table's name must not hide the table.
    return exists(table)
        && (table.contains("/") || table.indexOf('.') <= 0 || !readCatalog().tableExists(table));
  }

  private static boolean exists(String file) {
    try {
      return !file.isEmpty() && Files.exists(Path.of(file));
    } catch (InvalidPathException onlyATableName) {
      return false;
    }
  }

  private Catalog open(boolean readOnly) {
    boolean rest = catalogUrl().filter(VarveCommand::isRest).isPresent();
    return open(
        rest ? setting(warehouse, "VARVE_WAREHOUSE").orElse(null) : warehouse(),
        catalogUrl().orElse(null),
        setting(name, "VARVE_NAME").orElse(null),
        readOnly);
  }

  /** Opens any catalog until the command ends. */
  Catalog open(
      @Nullable String location,
      @Nullable String url,
      @Nullable String catalogName,
      boolean readOnly) {
    Varve.Builder builder = builder().readOnly(readOnly).createOnFirstChange(true);
    Optional.ofNullable(location).ifPresent(builder::warehouse);
    if (url != null && isRest(url)) {
      builder.rest(address(url));
    } else if (url != null) {
      builder.jdbcUrl(url);
    }
    Optional.ofNullable(catalogName).ifPresent(builder::name);
    Catalog catalog = builder.open();
    opened.add(catalog);
    return catalog;
  }

  private Varve.Builder builder() {
    Varve.Builder builder = Varve.builder();
    properties().forEach(builder::property);
    return builder;
  }

  /** The parser's own error would quote a password in it. */
  private static URI address(String url) {
    try {
      return new URI(url);
    } catch (URISyntaxException e) {
      throw new InvalidInputException("The catalog's address is not valid: " + e.getReason() + ".");
    }
  }

  private Optional<String> setting(@Nullable String option, String variable) {
    return Optional.ofNullable(option).or(() -> terminal.variable(variable));
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "varve "
            + Objects.requireNonNullElse(
                Version.class.getPackage().getImplementationVersion(), "(unpackaged)")
      };
    }
  }
}
