package io.varve.internal.storage;

import io.varve.internal.spi.OutputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * A new local file, which is removed unless it is finished. A large one goes to the disk while it
 * is being written, which leaves the commit's sync little to wait for.
 */
final class LocalOutputFile implements OutputFile {
  private static final long EARLY_FLUSH_BYTES = 3 << 20;
  private static final long FLUSH_BYTES = 16 << 20;

  private final String location;
  private final Path path;
  private final FileChannel channel;
  private final IoThreads threads;
  private CompletableFuture<Long> flushed = CompletableFuture.completedFuture(0L);
  private long position;
  private boolean finished;

  LocalOutputFile(String location, Path path, FileChannel channel, IoThreads threads) {
    this.threads = threads;
    this.location = location;
    this.path = path;
    this.channel = channel;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    try {
      int done = 0;
      while (done < length) {
        int step = Math.min(length - done, LocalStorage.TRANSFER_BYTES);
        done += channel.write(ByteBuffer.wrap(source, offset + done, step));
      }
      position += length;
    } catch (IOException e) {
      throw LocalStorage.failure("write", location, e);
    }
    if (flushed.isDone() && isDueForFlush(IoThreads.await(flushed))) {
      long written = position;
      flushed = threads.start(() -> flush(written));
    }
  }

  /** The first steps are short, so that a file of a few megabytes gains too. */
  private boolean isDueForFlush(long onDisk) {
    return position - onDisk >= (position < FLUSH_BYTES ? EARLY_FLUSH_BYTES : FLUSH_BYTES);
  }

  private long flush(long written) {
    try {
      channel.force(false);
      return written;
    } catch (IOException e) {
      throw LocalStorage.failure("sync", location, e);
    }
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void finish() {
    // Linux reports a failed write only once, so the commit's sync would not learn of it.
    IoThreads.await(flushed);
    try {
      channel.close();
      finished = true;
    } catch (IOException e) {
      throw LocalStorage.failure("write", location, e);
    }
  }

  @Override
  public void close() {
    try (channel) {
      if (!finished) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw LocalStorage.failure("remove", location, e);
    }
  }
}
