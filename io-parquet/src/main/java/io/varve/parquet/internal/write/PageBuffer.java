package io.varve.parquet.internal.write;

import io.varve.parquet.internal.compress.Compression;
import io.varve.parquet.internal.compress.PageCompressor;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Working space in which one thread builds and compresses page after page. */
final class PageBuffer {
  private final ByteSink body = new ByteSink();
  private final ByteSink header = new ByteSink();
  private final SmallInts levels = new SmallInts();
  private byte[] compressed = new byte[0];

  /** A page with its header, as the file holds it. */
  record Page(byte[] bytes, int uncompressedLength) {}

  /** Empty room for levels, to be left empty. */
  SmallInts levels() {
    return levels;
  }

  /** The empty body of the next page. */
  ByteSink start() {
    return body;
  }

  /** Compresses the body, and completes the header with its sizes and checksum. */
  Page finish(PageHeader description, Compression codec, PageCompressor compressor) {
    int room = codec.maxCompressedLength(body.size());
    if (room > compressed.length) {
      compressed = new byte[Math.max(room, body.array().length)];
    }
    int length = compressor.compress(body.array(), body.size(), compressed);
    int size = body.size();
    body.clear();
    CRC32 checksum = new CRC32();
    checksum.update(compressed, 0, length);
    description
        .setUncompressed_page_size(size)
        .setCompressed_page_size(length)
        .setCrc((int) checksum.getValue());
    header.truncate(0);
    header.writeThrift(description, Util::writePageHeader);
    byte[] bytes = Arrays.copyOf(header.array(), header.size() + length);
    System.arraycopy(compressed, 0, bytes, header.size(), length);
    compressed = compressed.length > 2 * ByteSink.KEPT_BYTES ? new byte[0] : compressed;
    return new Page(bytes, header.size() + size);
  }
}
