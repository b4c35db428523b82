package io.varve.parquet.internal.file;

import java.util.Arrays;

/** The big-endian form of a decimal's digits. */
public final class TwosComplement {
  private TwosComplement() {}

  /** Copies a number to another width. One that does not fit loses its leading bytes. */
  public static void resize(
      byte[] source, int offset, int length, byte[] target, int at, int width) {
    int kept = Math.min(length, width);
    Arrays.fill(target, at, at + width - kept, (byte) (length == 0 ? 0 : source[offset] >> 7));
    System.arraycopy(source, offset + length - kept, target, at + width - kept, kept);
  }
}
