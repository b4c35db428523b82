package io.varve.rest.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.error.CommitUnknownException;
import io.varve.error.StorageException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.commit.TableStore;
import io.varve.internal.json.JsonObject;
import io.varve.internal.metadata.TableName;
import io.varve.rest.internal.client.Reply;
import io.varve.rest.internal.client.Request;
import io.varve.rest.internal.client.RestClient;
import io.varve.rest.internal.client.TableAccess;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A catalog's server as its config describes it: its routes, their paths, and its pages. */
final class Server implements AutoCloseable {
  private static final int MOST_PAGES = 100_000;

  private final RestClient client;
  private final String name;
  private final String separator;

  Server(RestClient client, String name) {
    this.client = client;
    this.name = name;
    this.separator =
        URLDecoder.decode(client.properties().getOrDefault("namespace-separator", "%1F"), UTF_8);
  }

  static List<String> levels(String namespace) {
    return List.of(namespace.split("\\.", -1));
  }

  String name() {
    return name;
  }

  String prefix() {
    return client.prefix();
  }

  boolean isNessie() {
    return Boolean.parseBoolean(client.properties().get("nessie.is-nessie-catalog"));
  }

  boolean has(Endpoint endpoint) {
    return client
        .endpoints()
        .map(listed -> listed.contains(endpoint.toString()))
        .orElse(endpoint.isUsual() || (endpoint.isForViews() && hasUnlistedViews()));
  }

  /** For servers from before the list of routes, Iceberg Java has a property. */
  private boolean hasUnlistedViews() {
    return isNessie() || Boolean.parseBoolean(client.properties().get("view-endpoints-supported"));
  }

  /** Refuses, by the name of what it is done to, what needs a route that the server lacks. */
  void require(Endpoint endpoint, String subject) {
    if (!has(endpoint)) {
      throw refusal(
          (endpoint.action + " " + subject).strip(), "its server does not offer " + endpoint);
    }
  }

  UnsupportedFeatureException refusal(String operation, String reason) {
    return TableStore.refusal(name, operation, reason);
  }

  Call on(Endpoint endpoint, TableName table) {
    return new Call(endpoint, path(endpoint, table.namespace(), table.name()), table.toString());
  }

  /** A call whose path has no table. {@code subject} names what it is about in errors. */
  Call on(Endpoint endpoint, @Nullable String namespace, String subject) {
    return new Call(
        endpoint, path(endpoint, Objects.requireNonNullElse(namespace, ""), ""), subject);
  }

  TableAccess access(TableName table, JsonObject loadResult) {
    return TableAccess.of(
        client, path(Endpoint.LOAD_TABLE, table.namespace(), table.name()), loadResult);
  }

  @Override
  public void close() {
    client.close();
  }

  private String path(Endpoint endpoint, String namespace, String table) {
    return endpoint
        .template
        .replace("{namespace}", Request.encode(joined(namespace)))
        .replace("{table}", Request.encode(table))
        .replace("{view}", Request.encode(table));
  }

  private String joined(String namespace) {
    return String.join(separator, levels(namespace));
  }

  /** One request while it is put together. */
  final class Call {
    private final String refusal;
    private Request request;
    private Function<Request, Reply> sender = client::send;

    private Call(Endpoint endpoint, String path, String subject) {
      require(endpoint, subject);
      this.refusal = ("Catalog " + name + " could not " + endpoint.action + " " + subject).strip();
      this.request = endpoint.request(path);
    }

    Call query(String key, String value) {
      request = request.query(key, value);
      return this;
    }

    Call parent(String namespace) {
      return query("parent", joined(namespace));
    }

    Call header(String key, String value) {
      request = request.header(key, value);
      return this;
    }

    /** Uses the token that came with a table, if one did. */
    Call as(TableAccess table) {
      sender = table::send;
      return this;
    }

    /** Takes another prefix than the config's, if it is given one. */
    Call under(@Nullable String prefix) {
      if (prefix != null) {
        sender = request -> client.sendUnder(prefix, request);
      }
      return this;
    }

    /**
     * Sends it.
     *
     * @throws CommitUnknownException if it may or may not have changed something
     */
    Answer send() {
      return new Answer(sender.apply(request), refusal);
    }

    Answer send(byte[] json) {
      return send(json, false);
    }

    Answer send(byte[] json, boolean repeatable) {
      Request post = Request.post(request.path(), json);
      request = repeatable ? post.repeatable() : post;
      return send();
    }

    /** The items of every page. */
    <T> List<T> pages(String key, Function<@Nullable Object, T> reader) {
      List<T> items = new ArrayList<>();
      Set<String> tokens = new HashSet<>();
      Optional.ofNullable(client.properties().get("rest-page-size"))
          .ifPresent(size -> query("pageSize", size));
      String token = "";
      do {
        if (!tokens.add(token) || tokens.size() > MOST_PAGES) {
          throw new StorageException(refusal + ", because the server's pages do not end.");
        }
        token =
            new Answer(sender.apply(request.query("pageToken", token)), refusal)
                .read(
                    page -> {
                      page.optionalList(key).forEach(item -> items.add(reader.apply(item)));
                      return Objects.requireNonNullElse(page.optionalString("next-page-token"), "");
                    });
      } while (!token.isEmpty());
      return items;
    }
  }
}
