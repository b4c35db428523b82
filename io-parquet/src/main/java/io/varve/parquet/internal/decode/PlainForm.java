package io.varve.parquet.internal.decode;

import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.PageBuffer;
import io.varve.parquet.internal.file.Physical;
import org.apache.parquet.format.Encoding;

/**
 * Rewrites a page's values as PLAIN. That one cheap pass leaves reading, skipping and null handling
 * with only two encodings to know: this and the dictionary.
 */
final class PlainForm {
  private final Leaf leaf;
  private final PageBuffer plain = new PageBuffer();
  private final PageBuffer prefixes = new PageBuffer();
  private final PageBuffer lengths = new PageBuffer();

  PlainForm(Leaf leaf) {
    this.leaf = leaf;
  }

  /**
   * The rest of the page as plain values, valid until the next call.
   *
   * @param most the page's level entries
   */
  PageBuffer of(PageBuffer page, Encoding encoding, int most) {
    // A page of nulls may have no values section at all.
    if (encoding == Encoding.PLAIN || page.remaining() == 0) {
      return page;
    }
    Physical physical = leaf.physical();
    boolean integers = physical == Physical.INT32 || physical == Physical.INT64;
    boolean arrays = physical == Physical.BYTE_ARRAY;
    if (encoding == Encoding.DELTA_BINARY_PACKED && integers) {
      Deltas.decode(page, most, leaf.width(), plain);
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && arrays) {
      joinByteArrays(page, most, false);
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY
        && (arrays || physical == Physical.FIXED_LEN_BYTE_ARRAY)) {
      joinByteArrays(page, most, true);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && leaf.width() > 0) {
      joinStreams(page, leaf.width());
    } else {
      throw FormatException.damaged("a page of " + physical + " is encoded as " + encoding);
    }
    return plain;
  }

  void release() {
    plain.release();
    prefixes.release();
    lengths.release();
  }

  private void joinStreams(PageBuffer page, int width) {
    int count = page.remaining() / width;
    if (page.remaining() % width != 0) {
      throw FormatException.damaged("a page's byte streams differ in length");
    }
    byte[] source = page.bytes();
    byte[] out = plain.reset(page.remaining());
    for (int stream = 0; stream < width; stream++) {
      int start = page.take(count);
      for (int i = 0; i < count; i++) {
        out[i * width + stream] = source[start + i];
      }
    }
  }

  private void joinByteArrays(PageBuffer page, int most, boolean prefixed) {
    if (prefixed) {
      Deltas.decode(page, most, 4, prefixes);
    }
    Deltas.decode(page, most, 4, lengths);
    int count = lengths.remaining() / 4;
    int header = leaf.width() == 0 ? 4 : 0;
    byte[] out = plain.reset(joinedSize(count, prefixed) + (long) header * count);
    int at = 0;
    int previous = 0;
    for (int i = 0; i < count; i++) {
      int prefix = prefixed ? prefixes.readInt() : 0;
      int suffix = lengths.readInt();
      PageBuffer.putInt(out, at, prefix + suffix);
      at += header;
      System.arraycopy(out, previous, out, at, prefix);
      System.arraycopy(page.bytes(), page.take(suffix), out, at + prefix, suffix);
      previous = at;
      at += prefix + suffix;
    }
  }

  private long joinedSize(int count, boolean prefixed) {
    if (prefixed && prefixes.remaining() != lengths.remaining()) {
      throw FormatException.damaged("a page has more prefixes than suffixes, or fewer");
    }
    long total = 0;
    long previous = 0;
    for (int i = 0; i < count; i++) {
      long prefix = prefixed ? PageBuffer.intAt(prefixes.bytes(), 4 * i) : 0;
      long suffix = PageBuffer.intAt(lengths.bytes(), 4 * i);
      if (prefix < 0
          || prefix > previous
          || suffix < 0
          || (leaf.width() > 0 && prefix + suffix != leaf.width())) {
        throw FormatException.damaged("a page has a value of impossible length");
      }
      previous = prefix + suffix;
      total += previous;
    }
    return total;
  }
}
