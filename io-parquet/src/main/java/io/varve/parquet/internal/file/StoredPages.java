package io.varve.parquet.internal.file;

import io.varve.parquet.internal.compress.Compression;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * A chunk's pages in the file. A page's body is read, verified and decompressed only on request.
 */
public final class StoredPages implements Pages {
  private static final int USUAL_HEADER_BYTES = 512;
  private static final int USUAL_PAGE_BYTES = 16 << 20;

  private final ChunkWindow window;
  private final Chunk chunk;
  private final Compression codec;
  private final long end;
  private long position;

  public StoredPages(ChunkWindow window) {
    this.window = window;
    chunk = window.chunk();
    codec = chunk.codec();
    position = chunk.start();
    end = position + chunk.size();
  }

  @Override
  public void jump(long offset) {
    position = offset;
  }

  @Override
  public @Nullable Page next() {
    while (position < end) {
      Page page = parseHeader();
      int size = page.header().compressed_page_size;
      if (size < 0 || size > end - page.body()) {
        throw FormatException.damaged("a page runs past its chunk");
      }
      position = page.body() + size;
      if (page.header().type != PageType.INDEX_PAGE) {
        return checked(page);
      }
    }
    return null;
  }

  @Override
  public @Nullable Page dictionary() {
    long resume = position;
    position = chunk.start();
    Page first = next();
    position = resume;
    return first != null && first.isDictionary() ? first : null;
  }

  /** A header does not state its length, and may hold statistics of any size. */
  private Page parseHeader() {
    for (long guess = USUAL_HEADER_BYTES; ; guess *= 8) {
      int length = SizeLimit.check(Math.min(guess, end - position), "a page header");
      int offset = window.load(position, length);
      ThriftInput in = new ThriftInput(window.bytes(), offset, length);
      try {
        PageHeader header = in.fill(new PageHeader(), "a page header");
        return new Page(header, position, position + in.getBufferPosition() - offset, null);
      } catch (FormatException e) {
        if (!in.ranOut() || length == end - position) {
          throw e;
        }
      }
    }
  }

  private Page checked(Page page) {
    PageHeader header = page.header();
    boolean described =
        page.isDictionary()
            ? header.isSetDictionary_page_header()
            : page.isV2() ? header.isSetData_page_header_v2() : header.isSetData_page_header();
    if (!described
        || page.count() < 0
        || header.uncompressed_page_size > Math.max(chunk.uncompressedSize(), USUAL_PAGE_BYTES)
        || (page.isDictionary()
            ? page.offset() != chunk.start()
            : page.count() > chunk.valueCount() || !chunk.allows(page.encoding()))) {
      throw FormatException.damaged("a page header does not fit its chunk");
    }
    return page;
  }

  /** A page's header and body as the file holds them, verified. */
  public byte[] stored(Page page) {
    int header = (int) (page.body() - page.offset());
    int length = SizeLimit.check((long) header + page.header().compressed_page_size, "a page");
    int offset = window.load(page.offset(), length);
    verify(page, window.bytes(), offset + header);
    return Arrays.copyOfRange(window.bytes(), offset, offset + length);
  }

  private static void verify(Page page, byte[] bytes, int body) {
    if (page.header().isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(bytes, body, page.header().compressed_page_size);
      if ((int) crc.getValue() != page.header().crc) {
        throw FormatException.damaged("the page at byte " + page.offset() + " fails its checksum");
      }
    }
  }

  @Override
  public void read(Page page, PageBuffer target) {
    int stored = page.header().compressed_page_size;
    if (stored < SpareArrays.SMALLEST || chunk.file().isRemote()) {
      int offset = window.load(page.body(), stored);
      decompress(page, window.bytes(), offset, target);
      window.shrink();
    } else {
      // A large page passes the window by, so that all columns use one array in turn.
      byte[] source = SpareArrays.take(SizeLimit.check(stored, "a page"));
      chunk.file().read(page.body(), source, 0, stored);
      decompress(page, source, 0, target);
      SpareArrays.give(source);
    }
  }

  private void decompress(Page page, byte[] source, int offset, PageBuffer target) {
    PageHeader header = page.header();
    int stored = header.compressed_page_size;
    verify(page, source, offset);
    int size = header.uncompressed_page_size;
    byte[] bytes = target.reset(size);
    // A version 2 page keeps its levels uncompressed, and may keep its values so too.
    DataPageHeaderV2 v2 = page.isV2() ? header.data_page_header_v2 : null;
    int levels =
        v2 == null ? 0 : v2.repetition_levels_byte_length + v2.definition_levels_byte_length;
    if (levels < 0 || levels > Math.min(stored, size)) {
      throw FormatException.damaged("a page is shorter than its levels");
    }
    System.arraycopy(source, offset, bytes, 0, levels);
    try {
      (v2 == null || v2.is_compressed ? codec : Compression.UNCOMPRESSED)
          .decompress(source, offset + levels, stored - levels, bytes, levels, size - levels);
    } catch (IOException e) {
      throw FormatException.damaged("a page cannot be decompressed, as " + e.getMessage(), e);
    }
  }
}
