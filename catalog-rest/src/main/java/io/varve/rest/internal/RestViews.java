package io.varve.rest.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import io.varve.internal.commit.Views;
import io.varve.internal.json.Json;
import io.varve.internal.json.SchemaJson;
import io.varve.internal.json.ViewMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.schema.View;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A server's views. */
record RestViews(Server server, RestNamespaces namespaces) implements Views {
  /** In place of an ID, the schema or version that the request has just added. */
  private static final int LAST_ADDED = -1;

  @Override
  public List<TableName> names() {
    return namespaces.namespaces().stream()
        .flatMap(parent -> names(parent).stream())
        .sorted()
        .toList();
  }

  @Override
  public List<TableName> names(String namespace) {
    return namespaces.list(Endpoint.LIST_VIEWS, namespace);
  }

  @Override
  public boolean exists(TableName name) {
    return found(server.on(Endpoint.LOAD_VIEW, name).send());
  }

  @Override
  public Optional<ViewMetadata> load(TableName name) {
    Answer answer = server.on(Endpoint.LOAD_VIEW, name).send();
    return answer.isNotFound()
        ? Optional.empty()
        : Optional.of(
            answer.read(json -> ViewMetadata.of(json.object("metadata"), name.toString())));
  }

  @Override
  public boolean create(TableName name, View view, long nowMs) {
    RestStore.requireInsideWarehouse(name);
    Server.Call call = server.on(Endpoint.CREATE_VIEW, name);
    namespaces.ensure(name.namespace());
    return made(
        call.send(
            Requests.object(
                out -> {
                  out.writeStringField("name", name.name());
                  writeSchema(out, view);
                  out.writeFieldName("view-version");
                  ViewMetadata.writeVersion(out, view, 1, view.schema().id(), nowMs);
                  Json.strings(out, "properties", view.properties());
                })));
  }

  @Override
  public boolean replace(TableName name, View view, long nowMs) {
    ViewMetadata base = load(name).orElse(null);
    if (base == null) {
      return false;
    }
    ViewMetadata next = base.replaced(name.toString(), view, nowMs);
    Answer answer =
        server
            .on(Endpoint.REPLACE_VIEW, name)
            .send(
                Requests.object(
                    out -> {
                      out.writeArrayFieldStart("requirements");
                      out.writeStartObject();
                      out.writeStringField("type", "assert-view-uuid");
                      out.writeStringField("uuid", base.uuid());
                      out.writeEndObject();
                      out.writeEndArray();
                      out.writeArrayFieldStart("updates");
                      writeProperties(out, base, next, view);
                      writeDefinition(out, base, next, view, nowMs);
                      out.writeEndArray();
                    }));
    return !answer.isNotFound() && made(answer);
  }

  @Override
  public boolean rename(TableName from, TableName to) {
    if (!exists(from)) {
      return false;
    }
    Server.Call call = server.on(Endpoint.RENAME_VIEW, null, from + " to " + to);
    namespaces.ensure(to.namespace());
    return found(call.send(Requests.rename(from, to)));
  }

  @Override
  public boolean drop(TableName name) {
    return found(server.on(Endpoint.DROP_VIEW, name).send());
  }

  private static void writeProperties(
      JsonGenerator out, ViewMetadata base, ViewMetadata next, View view) throws IOException {
    List<String> removed =
        base.properties().keySet().stream()
            .filter(key -> !next.properties().containsKey(key))
            .toList();
    if (!removed.isEmpty()) {
      update(out, "remove-properties", body -> Json.optional(body, "removals", removed));
    }
    if (!view.properties().isEmpty()) {
      update(out, "set-properties", body -> Json.strings(body, "updates", view.properties()));
    }
  }

  /** A server adds no schema or version that it already has, and then none is the last added. */
  private static void writeDefinition(
      JsonGenerator out, ViewMetadata base, ViewMetadata next, View view, long nowMs)
      throws IOException {
    int versionId = next.currentVersionId();
    boolean known = base.hasVersion(versionId);
    if (!known) {
      Optional<Integer> schemaId = base.schemaId(view.schema());
      if (schemaId.isEmpty()) {
        update(
            out,
            "add-schema",
            body -> {
              // Nessie takes the ID as it is given.
              writeSchema(body, next.current());
              body.writeNumberField("last-column-id", view.schema().allFields().size());
            });
      }
      update(
          out,
          "add-view-version",
          body -> {
            body.writeFieldName("view-version");
            ViewMetadata.writeVersion(body, view, versionId, schemaId.orElse(LAST_ADDED), nowMs);
          });
    }
    update(
        out,
        "set-current-view-version",
        body -> body.writeNumberField("view-version-id", known ? versionId : LAST_ADDED));
  }

  private static void writeSchema(JsonGenerator out, View view) throws IOException {
    out.writeFieldName("schema");
    out.writeRawValue(SchemaJson.toJson(view.schema()));
  }

  private static void update(JsonGenerator out, String action, Json.Body members)
      throws IOException {
    out.writeStartObject();
    out.writeStringField("action", action);
    members.write(out);
    out.writeEndObject();
  }

  private static boolean found(Answer answer) {
    if (!answer.isNotFound()) {
      answer.requireSuccess();
    }
    return answer.isSuccess();
  }

  private static boolean made(Answer answer) {
    if (answer.status() != 409) {
      answer.requireSuccess();
    }
    return answer.isSuccess();
  }
}
