package io.varve.cli.internal.load;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A file to import, which can be read any number of times.
 *
 * @param name as the user gave it, for messages
 * @param location where its bytes are; only a Parquet file's may be a URI
 */
public record InputFile(String name, String location, FileKind kind) {
  public boolean isLocal() {
    return !location.contains("://") && !location.startsWith("file:");
  }

  public Path path() {
    return Path.of(location);
  }

  /** A local file's bytes, decompressed. */
  public InputStream open() throws IOException {
    Optional<Compression> compression =
        Compression.of(name).filter(way -> kind == FileKind.CSV || kind == FileKind.JSONL);
    return compression.isEmpty()
        ? Files.newInputStream(path())
        : compression.get().open(name, path());
  }
}
