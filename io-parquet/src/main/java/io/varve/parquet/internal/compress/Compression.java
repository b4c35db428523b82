package io.varve.parquet.internal.compress;

import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** The page codecs. Thread-safe; each library is loaded when its codec is first used. */
public enum Compression {
  UNCOMPRESSED,
  SNAPPY,
  GZIP,
  ZSTD,
  /** LZ4 blocks in Hadoop's framing. */
  LZ4,
  LZ4_RAW;

  /** Asks for the level that Varve uses unless a table sets one. */
  public static final int DEFAULT_LEVEL = Integer.MIN_VALUE;

  /** The codec that a file or a table property names, in any case; empty if Varve lacks it. */
  public static Optional<Compression> named(String name) {
    for (Compression codec : values()) {
      if (codec.name().equalsIgnoreCase(name)) {
        return Optional.of(codec);
      }
    }
    return name.equalsIgnoreCase("none") ? Optional.of(UNCOMPRESSED) : Optional.empty();
  }

  /** The codec as footers record it. */
  public CompressionCodec stored() {
    return CompressionCodec.valueOf(name());
  }

  /** The room that {@link #compress} needs for this many bytes. */
  public int maxCompressedLength(int length) {
    // Snappy's bound, which is the loosest, with room for gzip's and zstd's framing.
    return Math.addExact(length, length / 6 + 128);
  }

  /**
   * Compresses into the start of a target of at least {@link #maxCompressedLength} bytes.
   *
   * @param level used by gzip and zstd
   * @return the compressed length
   */
  public int compress(byte[] source, int offset, int length, byte[] target, int level) {
    try {
      return switch (this) {
        case UNCOMPRESSED -> copy(source, offset, length, target, 0);
        case SNAPPY -> Snappy.compress(source, offset, length, target, 0);
        case GZIP -> gzip(source, offset, length, target, level);
        case ZSTD ->
            ZstdContexts.compress(
                source, offset, length, target, level, ZstdContexts.Search.STANDARD);
        case LZ4 -> HadoopLz4.compress(source, offset, length, target);
        case LZ4_RAW ->
            new Lz4Compressor().compress(source, offset, length, target, 0, target.length);
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Decompresses exactly {@code size} bytes into the target.
   *
   * @throws IOException if the input is malformed or holds any other number of bytes
   */
  public void decompress(
      byte[] source, int offset, int length, byte[] target, int targetOffset, int size)
      throws IOException {
    // The native codecs trust these ranges.
    Objects.checkFromIndexSize(offset, length, source.length);
    Objects.checkFromIndexSize(targetOffset, size, target.length);
    if (length == 0 && size == 0) {
      return;
    }
    int produced;
    try {
      produced =
          switch (this) {
            case UNCOMPRESSED ->
                length == size ? copy(source, offset, length, target, targetOffset) : length;
            case SNAPPY -> unsnappy(source, offset, length, target, targetOffset, size);
            case GZIP -> gunzip(source, offset, length, target, targetOffset, size);
            case ZSTD ->
                ZstdContexts.decompress(source, offset, length, target, targetOffset, size);
            case LZ4 -> HadoopLz4.decompress(source, offset, length, target, targetOffset, size);
            case LZ4_RAW ->
                new Lz4Decompressor()
                    .decompress(source, offset, length, target, targetOffset, size);
          };
    } catch (RuntimeException e) {
      throw new IOException("its " + this + " data is malformed", e);
    }
    if (produced != size) {
      throw new IOException("its " + this + " data does not hold the stated " + size + " bytes");
    }
  }

  private static int copy(byte[] source, int offset, int length, byte[] target, int targetOffset) {
    System.arraycopy(source, offset, target, targetOffset, length);
    return length;
  }

  private static int unsnappy(
      byte[] source, int offset, int length, byte[] target, int targetOffset, int size)
      throws IOException {
    // Snappy writes as many bytes as its input claims, whatever room there is.
    return Snappy.uncompressedLength(source, offset, length) == size
        ? Snappy.uncompress(source, offset, length, target, targetOffset)
        : -1;
  }

  private static int gzip(byte[] source, int offset, int length, byte[] target, int level)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(length / 2 + 64);
    try (OutputStream out = new LevelledGzip(bytes, level)) {
      out.write(source, offset, length);
    }
    return copy(bytes.toByteArray(), 0, bytes.size(), target, 0);
  }

  private static int gunzip(
      byte[] source, int offset, int length, byte[] target, int targetOffset, int size)
      throws IOException {
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(source, offset, length), 1 << 16)) {
      int produced = in.readNBytes(target, targetOffset, size);
      return in.read() < 0 ? produced : -1;
    }
  }

  private static final class LevelledGzip extends GZIPOutputStream {
    LevelledGzip(OutputStream out, int level) throws IOException {
      super(out, 1 << 16);
      if (level != DEFAULT_LEVEL) {
        def.setLevel(level);
      }
    }
  }
}
