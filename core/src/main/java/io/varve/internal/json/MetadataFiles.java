package io.varve.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.error.DamagedFileException;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.internal.codec.Damage;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableProperties;
import io.varve.internal.spi.OutputFile;
import io.varve.internal.spi.Storage;
import io.varve.internal.storage.Locations;
import io.varve.internal.storage.OutputFileStream;
import io.varve.internal.text.Words;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Reads, writes and finds metadata files, plain or gzipped. */
public final class MetadataFiles {
  private static final String HINT = "version-hint.text";
  private static final int BUFFER_BYTES = 256 * 1024;
  static final String KIND = Damage.METADATA_FILE;
  private static final Pattern NAME =
      Pattern.compile("v?(\\d{1,18})(-[^/]*)?(\\.gz)?\\.metadata\\.json(\\.gz)?");

  private MetadataFiles() {}

  public static TableMetadata read(Storage storage, String location) {
    return MetadataJson.parse(readJson(storage, location), location);
  }

  /** Compresses the file if its name says so. Refuses one that might be too large to read. */
  public static void write(Storage storage, String location, TableMetadata metadata) {
    JsonPieces json = MetadataJson.toPieces(metadata);
    long length = json.length();
    if (length > Damage.MAX_EXPANDED_BYTES) {
      throw new InvalidInputException(
          "The metadata of the table at "
              + metadata.location()
              + " would take "
              + Words.bytes(length)
              + ", with "
              + Words.count(metadata.snapshots().size(), "snapshot")
              + ", and the limit with this heap is "
              + Words.bytes(Damage.MAX_EXPANDED_BYTES)
              + ". Nothing was committed. Expire more snapshots, remove large properties, or raise -Xmx.");
    }
    boolean gzip = location.endsWith(".gz.metadata.json") || location.endsWith(".gz");
    try (OutputFile file = storage.create(location)) {
      OutputStream plain =
          new BufferedOutputStream(
              new OutputFileStream(file), (int) Math.min(length, BUFFER_BYTES));
      try (OutputStream out = gzip ? new GZIPOutputStream(plain, 1 << 16) : plain) {
        json.writeTo(out);
      }
      file.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A new location for the metadata that follows the one in this file, if there is one. */
  public static String nextLocation(TableMetadata next, @Nullable String previous) {
    boolean gzip = next.property(TableProperties.METADATA_CODEC).equals("gzip");
    return next.metadataPath(nextName(previous, gzip));
  }

  /** The same file's name, for a table or a view. */
  public static String nextName(@Nullable String previous, boolean gzip) {
    return String.format(
        Locale.ROOT,
        "%05d-%s%s.metadata.json",
        previous == null ? 0 : version(previous) + 1,
        UUID.randomUUID(),
        gzip ? ".gz" : "");
  }

  /**
   * The number in {@code 00012-uuid.metadata.json} or {@code v12.metadata.json}; -1 if there is
   * none.
   */
  public static long version(String location) {
    Matcher matcher = NAME.matcher(location.substring(location.lastIndexOf('/') + 1));
    return matcher.matches() ? Long.parseLong(matcher.group(1)) : -1;
  }

  /** The table's UUID, for which little of the file is parsed. */
  public static Optional<String> uuid(Storage storage, String location) {
    byte[] json = readJson(storage, location);
    return Damage.decoding(KIND, location, () -> Json.member(json, "table-uuid"));
  }

  /** The properties of a table or a view, whatever its format version. */
  public static Map<String, String> properties(Storage storage, String location) {
    byte[] json = readJson(storage, location);
    return Damage.decoding(
        KIND,
        location,
        () -> {
          JsonObject root = Json.object(Json.parse(json), "the table");
          Damage.check(root.has("format-version"), "it has no format-version");
          return root.strings("properties");
        });
  }

  /** How a file that can be read departs from the spec, as clauses that follow its name. */
  public static List<String> quirks(Storage storage, String location) {
    byte[] json = readJson(storage, location);
    return Damage.decoding(
        KIND,
        location,
        () -> {
          MetadataReader reader = new MetadataReader(Json.object(Json.parse(json), "the table"));
          reader.read();
          return reader.quirks();
        });
  }

  public static boolean isMetadataFile(String location) {
    return location.endsWith(".metadata.json") || location.endsWith(".metadata.json.gz");
  }

  /**
   * The metadata file meant by a file, a table's directory or its metadata directory: the one that
   * a version hint names in full, or else the highest version. A numeric hint may lag behind, so
   * the listing overrules it.
   */
  public static String locate(Storage storage, String fileOrDirectory) {
    if (fileOrDirectory.endsWith(".json") || fileOrDirectory.endsWith(".json.gz")) {
      return fileOrDirectory;
    }
    String root = Locations.join(fileOrDirectory, "");
    for (String directory : List.of(root + "metadata/", root)) {
      NavigableMap<Long, List<String>> versions = versions(storage, directory);
      if (!versions.isEmpty()) {
        return hinted(storage, directory, versions)
            .orElseGet(() -> latest(storage, fileOrDirectory, versions));
      }
    }
    throw new NotFoundException(
        "There is no Iceberg table at "
            + fileOrDirectory
            + ": it holds no metadata/*.metadata.json. Give a table's directory or one of its metadata files.");
  }

  private static NavigableMap<Long, List<String>> versions(Storage storage, String directory) {
    NavigableMap<Long, List<String>> versions = new TreeMap<>();
    storage.list(
        directory.substring(0, directory.length() - 1),
        file -> {
          Matcher matcher = NAME.matcher(file.location().substring(directory.length()));
          if (matcher.matches()) {
            versions
                .computeIfAbsent(Long.valueOf(matcher.group(1)), version -> new ArrayList<>())
                .add(file.location());
          }
        });
    return versions;
  }

  private static Optional<String> hinted(
      Storage storage, String directory, Map<Long, List<String>> versions) {
    if (storage.stat(directory + HINT).isEmpty()) {
      return Optional.empty();
    }
    String named = directory + new String(storage.readAll(directory + HINT), UTF_8).strip();
    return versions.values().stream()
        .flatMap(List::stream)
        .filter(
            file ->
                file.equals(named)
                    || (named.indexOf('-', directory.length()) > 0 && file.startsWith(named + ".")))
        .findFirst();
  }

  private static String latest(
      Storage storage, String table, NavigableMap<Long, List<String>> versions) {
    List<String> rivals = versions.lastEntry().getValue();
    if (rivals.size() == 1) {
      // Two tables that used one directory in turn both began at the same version.
      List<String> first =
          versions.values().stream()
              .filter(files -> files.size() > 1)
              .findFirst()
              .orElse(List.of());
      if (first.stream().flatMap(file -> uuidIfIntact(storage, file)).distinct().count() <= 1) {
        return rivals.get(0);
      }
      rivals = first;
    }
    throw new InvalidInputException(
        "Only a catalog can tell which metadata file of "
            + table
            + " is current, as these have the same version: "
            + String.join(", ", new TreeSet<>(rivals))
            + ". Give the current file in place of the directory.");
  }

  static byte[] readJson(Storage storage, String location) {
    byte[] bytes = storage.readAll(location);
    boolean gzipped = bytes.length > 1 && bytes[0] == 0x1F && bytes[1] == (byte) 0x8B;
    return gzipped
        ? Damage.decoding(
            KIND,
            location,
            () ->
                Damage.expand(
                    new GZIPInputStream(new ByteArrayInputStream(bytes)),
                    Damage.MAX_METADATA_BYTES))
        : bytes;
  }

  private static Stream<String> uuidIfIntact(Storage storage, String file) {
    try {
      return uuid(storage, file).stream();
    } catch (DamagedFileException leftByACrash) {
      return Stream.empty();
    }
  }
}
