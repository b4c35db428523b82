package io.varve.internal.storage;

import io.varve.internal.spi.OutputFile;
import java.io.OutputStream;

/** Writes to a file, which its owner still finishes and closes. */
public final class OutputFileStream extends OutputStream {
  private final OutputFile file;

  public OutputFileStream(OutputFile file) {
    this.file = file;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    file.write(source, offset, length);
  }
}
