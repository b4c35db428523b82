package io.varve.rest.internal;

import io.varve.error.AlreadyExistsException;
import io.varve.error.CommitUnknownException;
import io.varve.error.InvalidInputException;
import io.varve.internal.json.Json;
import io.varve.internal.metadata.TableName;
import io.varve.internal.spi.Namespaces;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A server's namespaces, and the tables in them. */
final class RestNamespaces implements Namespaces {
  private final Server server;

  RestNamespaces(Server server) {
    this.server = server;
  }

  @Override
  public List<String> namespaces() {
    Set<String> all = new TreeSet<>();
    Deque<String> unvisited = new ArrayDeque<>(List.of(""));
    while (!unvisited.isEmpty()) {
      children(unvisited.pop()).stream().filter(all::add).forEach(unvisited::add);
    }
    return List.copyOf(all);
  }

  /** Leaves out one with a dot inside a level, which Varve cannot name. */
  @Override
  public List<String> children(String parent) {
    Server.Call call = server.on(Endpoint.LIST_NAMESPACES, null, parent);
    List<String> above = parent.isEmpty() ? List.of() : Server.levels(parent);
    return (parent.isEmpty() ? call : call.parent(parent))
            .pages(
                "namespaces",
                item ->
                    Json.list(item, "namespaces").stream()
                        .map(level -> Json.string(level, "namespaces"))
                        .toList())
            .stream()
            .filter(
                levels ->
                    levels.size() == above.size() + 1
                        && levels.subList(0, above.size()).equals(above))
            .filter(
                levels ->
                    levels.stream().noneMatch(level -> level.isEmpty() || level.contains(".")))
            .map(levels -> String.join(".", levels))
            .distinct()
            .sorted()
            .toList();
  }

  /** Its tables or its views. */
  List<TableName> list(Endpoint listing, String namespace) {
    return server
        .on(listing, namespace, namespace)
        .pages(
            "identifiers",
            item -> new TableName(namespace, Json.object(item, "identifiers").string("name")))
        .stream()
        .sorted()
        .toList();
  }

  @Override
  public boolean hasNamespace(String namespace) {
    return !load(namespace).isNotFound();
  }

  @Override
  public Map<String, String> namespaceProperties(String namespace) {
    return load(namespace).read(json -> json.strings("properties"));
  }

  @Override
  public void createNamespace(String namespace, Map<String, String> properties) {
    int dot = namespace.lastIndexOf('.');
    if (dot > 0) {
      ensure(namespace.substring(0, dot));
    }
    server
        .on(Endpoint.CREATE_NAMESPACE, null, namespace)
        .send(Requests.createNamespace(namespace, properties))
        .requireSuccess();
  }

  /** Creates a namespace, with those above it, unless it exists. */
  void ensure(String namespace) {
    try {
      if (server.has(Endpoint.LOAD_NAMESPACE) && !hasNamespace(namespace)) {
        createNamespace(namespace, Map.of());
      }
    } catch (AlreadyExistsException | CommitUnknownException e) {
      if (!hasNamespace(namespace)) {
        throw e;
      }
    }
  }

  @Override
  public void dropNamespace(String namespace) {
    Answer answer = server.on(Endpoint.DROP_NAMESPACE, namespace, namespace).send();
    if (answer.status() == 409) {
      throw new InvalidInputException(
          answer.failure().getMessage() + " Drop its tables, views and namespaces first.");
    }
    answer.requireSuccess();
  }

  private Answer load(String namespace) {
    return server.on(Endpoint.LOAD_NAMESPACE, namespace, namespace).send();
  }
}
