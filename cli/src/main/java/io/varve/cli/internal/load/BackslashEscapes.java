package io.varve.cli.internal.load;

import java.io.IOException;
import java.io.Reader;

/**
 * Resolves {@code \\} and {@code \"}, which FastCSV does not know. An escaped quote becomes a
 * stand-in, so that it neither starts nor ends a field. Other backslashes stay.
 */
final class BackslashEscapes extends Reader {
  /** A noncharacter, which Unicode keeps for such uses. */
  static final char QUOTE = 0xFFFF;

  private final String name;
  private final Reader source;
  private final char[] buffer = new char[8192];
  private int at;
  private int end;

  BackslashEscapes(String name, Reader source) {
    this.name = name;
    this.source = source;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int count = 0;
    while (count < length && hasMore()) {
      char c = buffer[at++];
      if (c == QUOTE) {
        throw new IOException(name + " holds U+FFFF, which cannot be read with backslash escapes.");
      }
      if (c == '\\' && hasMore() && (buffer[at] == '"' || buffer[at] == '\\')) {
        c = buffer[at++] == '"' ? QUOTE : '\\';
      }
      into[offset + count++] = c;
    }
    return count == 0 && length > 0 ? -1 : count;
  }

  private boolean hasMore() throws IOException {
    if (at == end) {
      at = 0;
      end = Math.max(0, source.read(buffer));
    }
    return at < end;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
