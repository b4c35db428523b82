package io.varve.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.varve.error.InvalidInputException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.codec.Damage;
import io.varve.internal.spi.Storage;
import io.varve.schema.Schema;
import io.varve.schema.View;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * A view's metadata file. It is edited as JSON, so that whatever Varve does not interpret stays.
 * Immutable.
 */
public final class ViewMetadata {
  private static final String KEPT_VERSIONS = "version.history.num-entries";
  private static final int DEFAULT_KEPT_VERSIONS = 10;
  private static final String DROP_DIALECT = "replace.drop-dialect.allowed";

  /** These describe one definition, and do not outlive it. */
  private static final Set<String> OF_DEFINITION = Set.of("comment", "spark.query-column-names");

  private final String json;
  private final String origin;

  /** The moment at which a version became current. */
  private record LogEntry(long timestampMs, int versionId) {}

  private ViewMetadata(String json, String origin) {
    this.json = json;
    this.origin = origin;
  }

  public static ViewMetadata read(Storage storage, String location) {
    return new ViewMetadata(new String(MetadataFiles.readJson(storage, location), UTF_8), location)
        .checked();
  }

  /** {@code origin} names it in errors. */
  public static ViewMetadata of(JsonObject json, String origin) {
    return new ViewMetadata(Json.textOf(json), origin).checked();
  }

  public static ViewMetadata create(String uuid, String location, View view, long nowMs) {
    JsonObject root = new JsonObject(new LinkedHashMap<>());
    root.put("view-uuid", uuid);
    root.put("format-version", 1L);
    root.put("location", location);
    return new ViewMetadata(Json.textOf(root), location).defining(view, nowMs);
  }

  public byte[] toBytes() {
    return json.getBytes(UTF_8);
  }

  public String uuid() {
    return decode(root -> root.string("view-uuid"));
  }

  public String location() {
    return decode(root -> root.string("location"));
  }

  public Map<String, String> properties() {
    return decode(root -> root.strings("properties"));
  }

  public int currentVersionId() {
    return decode(root -> root.integer("current-version-id"));
  }

  public boolean hasVersion(int id) {
    return decode(root -> find(root, "versions", "version-id", id).isPresent());
  }

  /** The ID of the schema with these columns, if it has one. */
  public Optional<Integer> schemaId(Schema schema) {
    JsonObject wanted = parse(SchemaJson.toJson(schema));
    return decode(
        root ->
            objects(root, "schemas").stream()
                .filter(known -> same(known, wanted, "fields"))
                .map(known -> known.integer("schema-id"))
                .findFirst());
  }

  public View current() {
    return version(currentVersionId());
  }

  /** The definition of a time; empty before the view was made, or the log's oldest entry. */
  public Optional<View> at(long timeMs) {
    return log().stream()
        .filter(entry -> entry.timestampMs() <= timeMs)
        .reduce((earlier, later) -> later)
        .map(entry -> version(entry.versionId()));
  }

  /** Whether this is the other view, or came from it by changes of its own alone. */
  public boolean descendsFrom(ViewMetadata other) {
    List<LogEntry> ours = log();
    List<LogEntry> theirs = other.log();
    if (!uuid().equals(other.uuid()) || ours.isEmpty() || theirs.isEmpty()) {
      return false;
    }
    LogEntry last = theirs.get(theirs.size() - 1);
    return ours.contains(last) || last.timestampMs() < ours.get(0).timestampMs();
  }

  /** With another definition, which must have every dialect that other engines rely on. */
  public ViewMetadata replaced(String name, View view, long nowMs) {
    ViewMetadata next = defining(view, nowMs);
    Set<String> lost =
        new TreeSet<>(decode(root -> queries(version(root, currentVersionId()))).keySet());
    lost.removeAll(view.sql().keySet());
    if (!lost.isEmpty() && !Boolean.parseBoolean(next.properties().get(DROP_DIALECT))) {
      throw new InvalidInputException(
          "View %s has a query for %s, which the new definition lacks. Drop the view first, or give it the property %s = true."
              .formatted(name, String.join(" and ", lost), DROP_DIALECT));
    }
    return next;
  }

  /** In another directory, under which other engines then write its metadata. */
  public ViewMetadata movedTo(String location) {
    JsonObject root = parse(json);
    root.put("location", location);
    if (root.peek("properties") instanceof JsonObject properties) {
      properties.take("write.metadata.path");
    }
    return new ViewMetadata(Json.textOf(root), origin);
  }

  /** Writes a definition as an entry of {@code versions}. */
  public static void writeVersion(JsonGenerator out, View view, int id, int schemaId, long nowMs)
      throws IOException {
    out.writeStartObject();
    out.writeNumberField("version-id", id);
    out.writeNumberField("timestamp-ms", nowMs);
    out.writeNumberField("schema-id", schemaId);
    Json.strings(out, "summary", view.summary());
    Json.optional(out, "default-catalog", view.defaultCatalog().orElse(null));
    Json.optional(
        out,
        "default-namespace",
        view.defaultNamespace().map(levels -> List.of(levels.split("\\.", -1))).orElse(List.of()));
    out.writeArrayFieldStart("representations");
    for (Map.Entry<String, String> query : view.sql().entrySet()) {
      out.writeStartObject();
      out.writeStringField("type", "sql");
      out.writeStringField("sql", query.getValue());
      out.writeStringField("dialect", query.getKey());
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeEndObject();
  }

  private ViewMetadata checked() {
    long format = decode(root -> root.whole("format-version"));
    if (format != 1) {
      throw new UnsupportedFeatureException(
          "The view at " + origin + " has format version " + format + ". Varve knows only 1.");
    }
    return this;
  }

  private ViewMetadata defining(View view, long nowMs) {
    Optional<Integer> knownSchema = schemaId(view.schema());
    long timeMs = log().stream().mapToLong(LogEntry::timestampMs).reduce(nowMs, Math::max);
    String next =
        decode(
            root -> {
              Map<String, String> properties = new LinkedHashMap<>(root.strings("properties"));
              properties.keySet().removeAll(OF_DEFINITION);
              properties.putAll(view.properties());
              root.put("properties", new JsonObject(new LinkedHashMap<>(properties)));
              int schemaId = knownSchema.orElseGet(() -> addSchema(root, view.schema()));
              makeCurrent(root, view, schemaId, timeMs);
              expire(root, keptVersions(properties));
              return Json.textOf(root);
            });
    return new ViewMetadata(next, origin);
  }

  private static int addSchema(JsonObject root, Schema schema) {
    int id = nextId(root, "schemas", "schema-id", 0);
    append(
        root, "schemas", parse(SchemaJson.toJson(Schema.withIds(id, schema.fields(), Set.of()))));
    return id;
  }

  /** A definition that the view has had before keeps its version. */
  private static void makeCurrent(JsonObject root, View view, int schemaId, long timeMs) {
    int newId = nextId(root, "versions", "version-id", 1);
    JsonObject added = parse(Json.text(out -> writeVersion(out, view, newId, schemaId, timeMs)));
    Optional<JsonObject> known =
        objects(root, "versions").stream()
            .filter(version -> isSameDefinition(version, added))
            .findFirst();
    if (known.isEmpty()) {
      append(root, "versions", added);
    }
    Long id = (long) number(known.orElse(added), "version-id");
    if (!id.equals(root.peek("current-version-id"))) {
      root.put("current-version-id", id);
      JsonObject entry = new JsonObject(new LinkedHashMap<>());
      entry.put("timestamp-ms", timeMs);
      entry.put("version-id", id);
      append(root, "version-log", entry);
    }
  }

  private static boolean isSameDefinition(JsonObject one, JsonObject other) {
    return same(one, other, "schema-id", "default-catalog", "default-namespace", "representations")
        && copy(one).strings("summary").equals(copy(other).strings("summary"));
  }

  private static int keptVersions(Map<String, String> properties) {
    String text = properties.getOrDefault(KEPT_VERSIONS, Integer.toString(DEFAULT_KEPT_VERSIONS));
    if (!text.matches("[1-9][0-9]{0,8}")) {
      throw new InvalidInputException(
          "The view property " + KEPT_VERSIONS + " is '" + text + "'. Give a positive number.");
    }
    return Integer.parseInt(text);
  }

  /** The log keeps no gap, in which an earlier version would seem to have been current. */
  private static void expire(JsonObject root, int kept) {
    int current = number(root, "current-version-id");
    List<Integer> expired =
        objects(root, "versions").stream()
            .map(version -> number(version, "version-id"))
            .filter(id -> id != current)
            .sorted(Comparator.reverseOrder())
            .skip(kept - 1L)
            .toList();
    List<JsonObject> versions = objects(root, "versions");
    versions.removeIf(version -> expired.contains(number(version, "version-id")));
    root.put("versions", versions);
    List<JsonObject> log = new ArrayList<>();
    for (JsonObject entry : objects(root, "version-log")) {
      log.add(entry);
      if (expired.contains(number(entry, "version-id"))) {
        log.clear();
      }
    }
    root.put("version-log", log);
  }

  private List<LogEntry> log() {
    return decode(
        root ->
            objects(root, "version-log").stream()
                .map(
                    entry -> new LogEntry(entry.whole("timestamp-ms"), entry.integer("version-id")))
                .toList());
  }

  private View version(int id) {
    return decode(
        root -> {
          JsonObject version = version(root, id);
          int schemaId = version.integer("schema-id");
          Schema schema =
              new SchemaJson(new HashMap<>())
                  .read(
                      find(root, "schemas", "schema-id", schemaId)
                          .orElseThrow(() -> lacks("schema", schemaId)));
          View view = null;
          for (Map.Entry<String, String> query : queries(version).entrySet()) {
            view =
                view == null
                    ? View.of(schema, query.getKey(), query.getValue())
                    : view.withSql(query.getKey(), query.getValue());
          }
          if (view == null) {
            throw new UnsupportedFeatureException(
                "The view at " + origin + " is not given in SQL.");
          }
          return withContext(view, version, root.strings("properties"));
        });
  }

  private static View withContext(View bare, JsonObject version, Map<String, String> properties) {
    View view = bare;
    String catalog = version.optionalString("default-catalog");
    if (catalog != null) {
      view = view.withDefaultCatalog(catalog);
    }
    List<String> levels =
        version.optionalList("default-namespace").stream()
            .map(level -> Json.string(level, "default-namespace"))
            .toList();
    if (!levels.isEmpty()) {
      view = view.withDefaultNamespace(String.join(".", levels));
    }
    for (Map.Entry<String, String> entry : version.strings("summary").entrySet()) {
      view = view.withSummary(entry.getKey(), entry.getValue());
    }
    for (Map.Entry<String, String> entry : properties.entrySet()) {
      view = view.withProperty(entry.getKey(), entry.getValue());
    }
    return view;
  }

  private static Map<String, String> queries(JsonObject version) {
    Map<String, String> queries = new LinkedHashMap<>();
    for (JsonObject representation : objects(version, "representations")) {
      if (representation.string("type").equalsIgnoreCase("sql")) {
        queries.put(
            representation.string("dialect").toLowerCase(Locale.ROOT),
            representation.string("sql"));
      }
    }
    return queries;
  }

  private static JsonObject version(JsonObject root, int id) {
    return find(root, "versions", "version-id", id).orElseThrow(() -> lacks("version", id));
  }

  private static IllegalArgumentException lacks(String what, int id) {
    return new IllegalArgumentException("it has no " + what + " " + id);
  }

  private <T> T decode(Function<JsonObject, T> reader) {
    return Damage.decoding("view metadata", origin, () -> reader.apply(parse(json)));
  }

  private static JsonObject parse(String text) {
    return Json.object(Json.parse(text), "the view");
  }

  private static JsonObject copy(JsonObject object) {
    return parse(Json.textOf(object));
  }

  private static boolean same(JsonObject one, JsonObject other, String... keys) {
    return List.of(keys).stream()
        .allMatch(key -> Json.textOf(one.peek(key)).equals(Json.textOf(other.peek(key))));
  }

  private static Optional<JsonObject> find(JsonObject root, String list, String key, int id) {
    return objects(root, list).stream().filter(item -> number(item, key) == id).findFirst();
  }

  private static int nextId(JsonObject root, String list, String key, int first) {
    return objects(root, list).stream()
        .mapToInt(item -> number(item, key) + 1)
        .reduce(first, Math::max);
  }

  private static int number(JsonObject object, String key) {
    return Json.integer(object.peek(key), key);
  }

  private static void append(JsonObject root, String list, JsonObject item) {
    List<JsonObject> items = objects(root, list);
    items.add(item);
    root.put(list, items);
  }

  /** Leaves the list where it is; empty if it is absent. */
  private static List<JsonObject> objects(JsonObject parent, String list) {
    List<JsonObject> items = new ArrayList<>();
    if (parent.has(list)) {
      Json.list(parent.peek(list), list).forEach(item -> items.add(Json.object(item, list)));
    }
    return items;
  }
}
