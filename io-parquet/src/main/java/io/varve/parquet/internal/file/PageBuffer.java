package io.varve.parquet.internal.file;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A reused array of decompressed bytes, with a cursor that never passes their end. */
public final class PageBuffer {
  /** Spare bytes after the end, so that decoders may load a whole word at any valid offset. */
  private static final int PADDING = 16;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private static final byte[] NONE = new byte[PADDING];
  private static final int LARGE_BYTES = 8 << 20;

  private byte[] bytes = NONE;
  private int position;
  private int end;
  private boolean kept;

  public static long longAt(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }

  public static int intAt(byte[] bytes, int offset) {
    return (int) INTS.get(bytes, offset);
  }

  public static void putLong(byte[] bytes, int offset, long value) {
    LONGS.set(bytes, offset, value);
  }

  public static void putInt(byte[] bytes, int offset, int value) {
    INTS.set(bytes, offset, value);
  }

  /** Starts over with this many bytes, and returns the array for the caller to fill. */
  public byte[] reset(long size) {
    end = SizeLimit.check(size, "a decoded page");
    position = 0;
    if (bytes.length <= end + PADDING || bytes.length > LARGE_BYTES) {
      // The old array may go before the new one is made.
      giveUpArray();
      bytes = SpareArrays.take(end + PADDING);
    }
    return bytes;
  }

  /** Lets other buffers have the array. No slice of this one may be used afterwards. */
  public void release() {
    giveUpArray();
    position = 0;
    end = 0;
  }

  private void giveUpArray() {
    if (!kept) {
      SpareArrays.give(bytes);
    }
    bytes = NONE;
    kept = false;
  }

  /** A separate cursor over the next bytes, which this one passes. */
  public PageBuffer slice(long length) {
    PageBuffer slice = new PageBuffer();
    slice.bytes = bytes;
    slice.position = take(length);
    slice.end = position;
    return slice;
  }

  public byte[] bytes() {
    return bytes;
  }

  /**
   * Lets a batch keep the array, if it is very large and the batch needs this many bytes, which are
   * most of it. It is then never filled again.
   */
  public boolean handOver(int needed) {
    boolean worthIt = bytes.length > LARGE_BYTES && needed > bytes.length / 2;
    kept |= worthIt;
    return worthIt;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Passes this many bytes, and returns where they start. */
  public int take(long length) {
    if (length < 0 || length > end - position) {
      throw FormatException.damaged("a page ends before its values do");
    }
    int start = position;
    position += (int) length;
    return start;
  }

  public int readByte() {
    return bytes[take(1)] & 0xFF;
  }

  public int readInt() {
    return intAt(bytes, take(4));
  }

  /** An unsigned LEB128 number. */
  public long readVarint() {
    long value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw FormatException.damaged("a number in a page is too long");
  }
}
