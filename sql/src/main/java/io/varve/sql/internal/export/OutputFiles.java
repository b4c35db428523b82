package io.varve.sql.internal.export;

import static java.util.Objects.requireNonNull;

import io.varve.data.Batch;
import io.varve.embedded.Varve;
import io.varve.error.InvalidInputException;
import io.varve.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Files that the user asked for, which appear whole or not at all. */
public final class OutputFiles {
  /** The content of a text file. */
  @FunctionalInterface
  public interface Text {
    void writeTo(Writer out) throws IOException;
  }

  private OutputFiles() {}

  /** Replaces a file with the UTF-8 text that the body writes. */
  public static void writeText(Path target, Text body) {
    Consumer<Path> write =
        file -> {
          try (Writer out = Files.newBufferedWriter(file)) {
            body.writeTo(out);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    if (Files.exists(target) && !Files.isRegularFile(target) && !Files.isDirectory(target)) {
      // A pipe or a device takes text as it comes, and must not be replaced.
      write.accept(target);
    } else {
      replace(target, write);
    }
  }

  /** Replaces a file with one Parquet file of a scan's batches, and closes them. */
  public static void writeParquet(Path target, Schema schema, Stream<Batch> batches) {
    try (batches) {
      replace(target, file -> Varve.parquetFiles().write(file.toString(), schema, batches));
    }
  }

  private static void replace(Path target, Consumer<Path> write) {
    try {
      if (Files.exists(target) && !Files.isRegularFile(target)) {
        throw new InvalidInputException(target + " is not a regular file. Name a file to write.");
      }
      Path real = Files.exists(target) ? target.toRealPath() : target.toAbsolutePath();
      Path partial =
          requireNonNull(real.getParent()).toRealPath().resolve(".varve-" + UUID.randomUUID());
      // For Ctrl-C, which runs no finally block.
      partial.toFile().deleteOnExit();
      try {
        write.accept(partial);
        // A private file must not become readable by being replaced.
        if (Files.exists(real)
            && Files.getFileAttributeView(real, PosixFileAttributeView.class) != null) {
          Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(real));
        }
        Files.move(partial, real, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
