package io.varve.rest.internal;

import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.internal.commit.CommitLoop;
import io.varve.internal.commit.Owners;
import io.varve.internal.commit.PointerAccess;
import io.varve.internal.commit.TableChange;
import io.varve.internal.commit.TableState;
import io.varve.internal.commit.TableStore;
import io.varve.internal.commit.Views;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.MetadataUpdate;
import io.varve.internal.metadata.OwnProperties;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.internal.spi.DroppedTables;
import io.varve.internal.spi.Namespaces;
import io.varve.internal.storage.Locations;
import io.varve.internal.store.PropertyOwners;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A catalog on a server that speaks Iceberg's REST protocol. */
final class RestStore implements TableStore {
  /** How servers that cannot stage a table say so. */
  private static final Set<Integer> NOT_STAGED = Set.of(400, 406, 501);

  /** Stands for what the server will choose, while the request is made. */
  private static final String UNDECIDED = "undecided";

  private static final Pattern CLIMBS = Pattern.compile("/\\.\\.?(/|$)");

  private final Server server;
  private final RestNamespaces namespaces;
  private final LoadedTables tables;

  RestStore(Server server, Function<String, TableContext> contexts) {
    this.server = server;
    this.namespaces = new RestNamespaces(server);
    this.tables = new LoadedTables(server, contexts);
  }

  @Override
  public String name() {
    return server.name();
  }

  @Override
  public Namespaces namespaces() {
    return namespaces;
  }

  @Override
  public List<TableName> tables() {
    return namespaces.namespaces().stream()
        .flatMap(namespace -> tables(namespace).stream())
        .sorted()
        .toList();
  }

  @Override
  public List<TableName> tables(String namespace) {
    return namespaces.list(Endpoint.LIST_TABLES, namespace);
  }

  @Override
  public boolean exists(TableName table) {
    Answer answer =
        server
            .on(
                server.has(Endpoint.TABLE_EXISTS) ? Endpoint.TABLE_EXISTS : Endpoint.LOAD_TABLE,
                table)
            .send();
    if (answer.isNotFound()) {
      return false;
    }
    answer.requireSuccess();
    return true;
  }

  @Override
  public Optional<TableState> load(TableName table, @Nullable TableState known) {
    return tables.load(table, known);
  }

  /** A server that cannot stage a table creates it at once, and numbers its fields itself. */
  @Override
  public TableState stage(TableName table, @Nullable String location, NewTable first) {
    if (location == null) {
      requireInsideWarehouse(table);
    }
    String chosen = location == null ? null : Locations.absolute(location);
    TableMetadata proposed = first.metadata(UNDECIDED, chosen == null ? "/" + UNDECIDED : chosen);
    server.require(Endpoint.CREATE_TABLE, table.toString());
    // A server may stage a table under a view's name, and refuse it only after its files are
    // written.
    if (views().filter(views -> views.exists(table)).isPresent()) {
      throw Views.taken(table, "view");
    }
    namespaces.ensure(table.namespace());
    Answer answer = create(table, Requests.createTable(table, chosen, proposed, true), true);
    if (NOT_STAGED.contains(answer.status())) {
      if (proposed.properties().containsKey(OwnProperties.CLONED_FROM)) {
        throw server.refusal(
            "create the clone " + table,
            "only a staged create keeps the field IDs, and " + answer.reply());
      }
      return tables.read(
          table, create(table, Requests.createTable(table, chosen, proposed, false), false));
    }
    TableState staged = tables.read(table, answer);
    TableMetadata theirs = staged.metadata();
    TableMetadata ours =
        first.metadata(
            Objects.requireNonNullElseGet(theirs.uuid(), () -> UUID.randomUUID().toString()),
            theirs.location());
    return new TableState(null, FirstCommit.of(ours, theirs.properties()), staged.context(), null);
  }

  @Override
  public void requireWritable(List<TableName> together) {
    server.require(
        together.size() == 1 ? Endpoint.UPDATE_TABLE : Endpoint.COMMIT_TRANSACTION,
        CommitLoop.names(together));
  }

  @Override
  public Map<TableName, TableState> commit(List<TableChange> changes) {
    for (TableChange change : changes) {
      Optional<String> objection = server.isNessie() ? Nessie.objection(change) : Optional.empty();
      if (objection.isPresent()) {
        throw server.refusal("make this change to table " + change.table(), objection.get());
      }
      for (MetadataUpdate update : change.updates()) {
        if (update instanceof MetadataUpdate.Rewrite) {
          throw server.refusal(
              "make this change to table " + change.table(),
              update instanceof MetadataUpdate.ReplaceSpecs
                  ? "a partition field would need a new name, which the protocol cannot give it. Choose another name for the column"
                  : "the protocol cannot change what is already committed");
        }
      }
    }
    changes.forEach(change -> change.base().context().storage().sync(change.newFiles()));
    // Nobody can depend on a table that does not exist yet, so if the commit only creates, it may
    // be taken to happen when its reads were checked.
    List<TableChange> changing = changes.stream().filter(TableChange::changesTable).toList();
    boolean onlyCreates = changing.stream().allMatch(TableChange::creates);
    Map<TableName, TableState> states =
        new RestCommit(server, tables, onlyCreates ? changing : changes).execute();

    if (!states.isEmpty()) {
      changes.stream()
          .filter(change -> !change.changesTable())
          .forEach(change -> states.put(change.table(), change.base()));
    }
    return states;
  }

  @Override
  public void register(TableName table, String metadataFile) {
    Server.Call call = server.on(Endpoint.REGISTER_TABLE, table);
    namespaces.ensure(table.namespace());
    call.send(Requests.register(table, metadataFile)).requireSuccess();
  }

  @Override
  public void rename(TableName from, TableName to) {
    if (!exists(from)) {
      throw new NotFoundException(
          "Catalog " + name() + " has no table " + from + ". Check the name.");
    }
    Server.Call call = server.on(Endpoint.RENAME_TABLE, null, from + " to " + to);
    namespaces.ensure(to.namespace());
    call.send(Requests.rename(from, to)).requireSuccess();
  }

  @Override
  public void drop(TableName table) {
    server.on(Endpoint.DROP_TABLE, table).send().requireSuccess();
  }

  @Override
  public void purge(TableName table) {
    server.on(Endpoint.DROP_TABLE, table).query("purgeRequested", "true").send().requireSuccess();
  }

  @Override
  public Owners owners() {
    return new PropertyOwners();
  }

  @Override
  public Optional<Views> views() {
    return server.has(Endpoint.LOAD_VIEW)
        ? Optional.of(new RestViews(server, namespaces))
        : Optional.empty();
  }

  @Override
  public Optional<DroppedTables> droppedTables() {
    return Optional.empty();
  }

  @Override
  public Optional<PointerAccess> pointerAccess() {
    return Optional.empty();
  }

  @Override
  public void close() {
    server.close();
  }

  static void requireInsideWarehouse(TableName name) {
    if (CLIMBS.matcher(name.namespace() + "/" + name.name()).find()) {
      throw new InvalidInputException(
          "A server may make a directory of the name "
              + name
              + ", which would lead out of its warehouse. Choose another name.");
    }
  }

  /** Staging changes nothing, so it may be repeated. */
  private Answer create(TableName table, byte[] request, boolean staged) {
    Answer answer = server.on(Endpoint.CREATE_TABLE, table).send(request, staged);
    if (answer.status() == 409) {
      throw TableStore.taken(table);
    }
    return answer;
  }
}
