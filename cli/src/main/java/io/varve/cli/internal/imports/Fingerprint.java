package io.varve.cli.internal.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cli.internal.load.FileKind;
import io.varve.cli.internal.load.InputFile;
import io.varve.cli.internal.load.PathValues;
import io.varve.cli.internal.load.TextOptions;
import io.varve.error.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What tells one input from another. The two hashes are a stored format.
 *
 * @param content of the decompressed bytes, the sheet chosen and the directories' values
 * @param name of the same, with the file's name in place of its bytes
 * @param stamp the file's size and time before it was read
 */
record Fingerprint(InputFile file, String content, String name, String stamp) {
  static Fingerprint of(InputFile file, PathValues values, TextOptions options) {
    if (!file.isLocal()) {
      throw new InvalidInputException(
          "--once knows a file by its content, which it reads only from a local path. Download "
              + file.name()
              + " first.");
    }
    Map<String, @Nullable String> settings = new TreeMap<>();
    values.byName().forEach((key, value) -> settings.put(key.toLowerCase(Locale.ROOT), value));
    if (file.kind() == FileKind.XLSX && options.sheet() != null) {
      settings.put("", options.sheet().toLowerCase(Locale.ROOT));
    }
    StringBuilder rest = new StringBuilder();
    settings.forEach(
        (key, value) -> rest.append('\0').append(key).append(value == null ? "" : "=" + value));
    String stamp = stamp(file);
    try (InputStream bytes = file.open()) {
      return new Fingerprint(
          file,
          hash(DigestUtils.sha256Hex(bytes) + rest, 32),
          hash(String.valueOf(file.path().getFileName()) + rest, 8),
          stamp);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The rows that were loaded must be those that were hashed. */
  void requireUnchanged() {
    if (!stamp(file).equals(stamp)) {
      throw new InvalidInputException(
          file.name() + " changed while it was read. Import it again once it is complete.");
    }
  }

  /** Moving or compressing a file keeps its time, and a new delivery does not. */
  boolean wasWrittenAfter(Instant time) {
    try {
      return Files.getLastModifiedTime(file.path()).toInstant().isAfter(time);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String hash(String text, int digits) {
    return DigestUtils.sha256Hex(text.getBytes(UTF_8)).substring(0, digits);
  }

  private static String stamp(InputFile file) {
    try {
      return Files.size(file.path()) + " " + Files.getLastModifiedTime(file.path());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
