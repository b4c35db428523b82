package io.varve.cli.internal.command;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Words;
import io.varve.sql.SqlOptions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The limits on what DuckDB takes. */
final class ResourceOptions {
  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      converter = Size.class,
      description =
          "Memory for queries, such as 2GB, past which they spill. Default: the JVM's heap.")
  @Nullable Long memory;

  @Option(names = "--threads", paramLabel = "N", description = "Threads for queries.")
  @Nullable Integer threads;

  @Option(
      names = "--spill-limit",
      paramLabel = "SIZE",
      converter = Size.class,
      description = "The most that queries may spill to disk.")
  @Nullable Long spill;

  @Option(names = "--spill-directory", paramLabel = "DIR", description = "Where queries spill.")
  @Nullable Path spillDirectory;

  SqlOptions options() {
    SqlOptions options = SqlOptions.defaults();
    options = memory == null ? options : options.withMemoryLimit(memory);
    options = threads == null ? options : options.withThreads(threads);
    options = spill == null ? options : options.withSpillLimit(spill);
    return spillDirectory == null ? options : options.withSpillDirectory(spillDirectory);
  }

  static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        return Words.parseBytes(text);
      } catch (InvalidInputException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
