package io.varve.cli.internal.load;

import io.varve.error.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Finds the files that arguments mean, and keeps a copy of what a pipe sends. */
public final class InputFiles implements AutoCloseable {
  private final InputStream standardInput;
  private final List<Path> copies = new ArrayList<>();

  public InputFiles(InputStream standardInput) {
    this.standardInput = standardInput;
  }

  /** The data files below a directory, in order of name. */
  public static List<String> below(Path directory, @Nullable FileKind format) {
    List<Path> all;
    try (Stream<Path> tree = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
      all = tree.filter(path -> !Files.isDirectory(path)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (all.stream().map(directory::relativize).anyMatch(InputFiles::isTableLog)) {
      throw new InvalidInputException(
          directory
              + " is a directory that holds an Iceberg, Delta or Hudi table, whose files include"
              + " deleted rows. Use 'varve register' for Iceberg, or export the table's rows first.");
    }
    List<String> files =
        all.stream()
            .filter(file -> !isHidden(directory.relativize(file)))
            .map(Path::toString)
            .toList();
    if (files.isEmpty()) {
      throw new InvalidInputException(directory + " is a directory with no files to import.");
    }
    for (String file : format == null ? files : List.<String>of()) {
      if (FileKind.ofInput(file).isEmpty()) {
        throw new InvalidInputException(
            directory
                + " is a directory with "
                + file
                + ", whose name does not show its format. Name the files to import, or pass --format.");
      }
    }
    return files;
  }

  private static boolean isTableLog(Path file) {
    return parts(file).anyMatch(part -> part.matches("_delta_log|\\.hoodie|.*\\.metadata\\.json"));
  }

  /** Such as _SUCCESS, checksums, and the lock of an open workbook. */
  private static boolean isHidden(Path file) {
    return parts(file).anyMatch(part -> part.matches("(?s)\\..*|_[^=]*|~\\$.*"));
  }

  private static Stream<String> parts(Path file) {
    return StreamSupport.stream(file.spliterator(), false).map(Path::toString);
  }

  /** The file of this name, or standard input for "-". */
  public InputFile open(String file, FileKind kind) {
    try {
      if (file.equals("-")) {
        return new InputFile("standard input", copy(standardInput), kind);
      }
      if (kind != FileKind.PARQUET && file.contains("://")) {
        throw new InvalidInputException(
            file + " is not a local path. Download the file, or pipe it to standard input.");
      }
      if (kind == FileKind.PARQUET || Files.isRegularFile(Path.of(file))) {
        return new InputFile(file, file, kind);
      }
      try (InputStream pipe = Files.newInputStream(Path.of(file))) {
        return new InputFile(file, copy(pipe), kind);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String copy(InputStream source) throws IOException {
    Path copy = Files.createTempFile("varve-import-", "");
    copies.add(copy);
    // For Ctrl-C, which closes nothing.
    copy.toFile().deleteOnExit();
    try (OutputStream out = Files.newOutputStream(copy)) {
      source.transferTo(out);
    }
    return copy.toString();
  }

  @Override
  public void close() {
    copies.forEach(copy -> copy.toFile().delete());
  }
}
