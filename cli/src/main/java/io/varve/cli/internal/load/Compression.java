package io.varve.cli.internal.load;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** The ways in which a text file may be compressed, known by its last extension. */
enum Compression {
  GZIP("gz|gzip", CompressorStreamFactory.GZIP),
  ZSTD("zst|zstd", CompressorStreamFactory.ZSTANDARD),
  BZIP2("bz2", CompressorStreamFactory.BZIP2),
  XZ("xz", CompressorStreamFactory.XZ),
  LZ4("lz4", CompressorStreamFactory.LZ4_FRAMED);

  /** What xz's highest preset needs, with room to spare. */
  private static final int MAX_WINDOW_KB = 128 << 10;

  private final String extensions;
  private final String codec;

  Compression(String extensions, String codec) {
    this.extensions = extensions;
    this.codec = codec;
  }

  static Optional<Compression> of(String file) {
    return Stream.of(values())
        .filter(way -> file.matches("(?is).*\\.(" + way.extensions + ")"))
        .findFirst();
  }

  /** Reads every member, as in files that were joined with {@code cat}. */
  InputStream open(String name, Path file) throws IOException {
    InputStream packed = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
    try {
      return new ProxyInputStream(
          new CompressorStreamFactory(true, MAX_WINDOW_KB)
              .createCompressorInputStream(
                  codec, this == ZSTD ? lastByteApart(packed, Files.size(file)) : packed)) {
        @Override
        protected void handleIOException(IOException e) throws IOException {
          throw damaged(name, e);
        }
      };
    } catch (IOException e) {
      packed.close();
      throw damaged(name, e.getCause() instanceof IOException cause ? cause : e);
    }
  }

  /** zstd-jni misses a cut in a frame whose every byte it read with the end of the one before. */
  private static InputStream lastByteApart(InputStream bytes, long size) throws IOException {
    return new SequenceInputStream(
        BoundedInputStream.builder()
            .setInputStream(bytes)
            .setMaxCount(size - 1)
            .setPropagateClose(false)
            .get(),
        bytes);
  }

  private IOException damaged(String name, IOException e) {
    return new IOException(
        name
            + " is cut short, damaged or not compressed as its name says"
            + (e.getMessage() == null ? "." : ": " + e.getMessage()),
        e);
  }
}
