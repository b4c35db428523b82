package io.varve.s3.internal;

import io.varve.error.StorageException;
import io.varve.internal.spi.InputFile;
import io.varve.internal.storage.IoThreads;
import io.varve.internal.storage.StorageErrors;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Ranged reads of an object. Opening it fetches its end, where Parquet and Puffin keep their
 * footers, or all of a small one; that one request also tells its true length.
 *
 * <p>Ranges up to 512 KiB apart are merged into requests of up to 8 MiB, which run at once.
 */
final class S3InputFile implements InputFile {
  /**
   * At tens of milliseconds a request, fetching this much costs about as much as another request.
   */
  private static final int WHOLE_FILE_BYTES = 1 << 20;

  private static final int TAIL_BYTES = 128 << 10;
  private static final int MERGED_GAP_BYTES = 512 << 10;
  private static final int REQUEST_BYTES = 8 << 20;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  /** Bytes of the object, the position of the first, and the length of the whole object. */
  private record Fetched(byte[] bytes, long position, long objectLength) {}

  /** A part of a read, and where its bytes go. */
  private record Piece(long position, byte[] target, int offset, int length) {
    long end() {
      return position + length;
    }

    void fill(Fetched from) {
      System.arraycopy(from.bytes(), (int) (position - from.position()), target, offset, length);
    }
  }

  private final S3Object object;
  private final IoThreads threads;
  private final Fetched tail;

  S3InputFile(S3Object object, long expectedLength, IoThreads threads) {
    this.object = object;
    this.threads = threads;
    int wanted =
        expectedLength >= 0 && expectedLength <= WHOLE_FILE_BYTES ? WHOLE_FILE_BYTES : TAIL_BYTES;
    tail = object.call("read", () -> fetchTail(object, wanted));
  }

  static byte[] readAll(S3Object object) {
    return object.call("read", () -> fetch(object, null)).bytes();
  }

  private static Fetched fetchTail(S3Object object, int bytes) {
    try {
      return fetch(object, "bytes=-" + bytes);
    } catch (S3Exception e) {
      if (e.statusCode() != RANGE_NOT_SATISFIABLE) {
        throw e;
      }
      // An empty object has no range to give.
      return fetch(object, null);
    }
  }

  private static Fetched fetch(S3Object object, @Nullable String range) {
    return object
        .client()
        .getObject(
            request -> request.bucket(object.bucket()).key(object.key()).range(range),
            S3InputFile::receive);
  }

  /** Runs inside the client's retry loop, so a connection that breaks mid-body is tried again. */
  private static Fetched receive(GetObjectResponse response, InputStream body) {
    byte[] bytes;
    try {
      Long promised = response.contentLength();
      bytes = promised == null ? body.readAllBytes() : new byte[Math.toIntExact(promised)];
      if (promised != null && body.readNBytes(bytes, 0, bytes.length) < bytes.length) {
        throw new IOException("The connection closed before the end of the reply");
      }
    } catch (IOException e) {
      throw RetryableException.create(e.toString(), e);
    }
    if (response.contentRange() == null || bytes.length == 0) {
      return new Fetched(bytes, 0, bytes.length);
    }
    // bytes FIRST-LAST/LENGTH
    String[] range = response.contentRange().split("[ /-]");
    return new Fetched(bytes, Long.parseLong(range[1]), Long.parseLong(range[3]));
  }

  @Override
  public String location() {
    return object.location();
  }

  @Override
  public long length() {
    return tail.objectLength();
  }

  @Override
  public void read(long position, byte[] target, int offset, int length) {
    StorageErrors.checkRange(location(), length(), position, length);
    fill(List.of(new Piece(position, target, offset, length)));
  }

  @Override
  public List<byte[]> read(List<Range> ranges) {
    ranges.forEach(
        range -> StorageErrors.checkRange(location(), length(), range.position(), range.length()));
    List<Piece> pieces =
        ranges.stream()
            .map(r -> new Piece(r.position(), new byte[r.length()], 0, r.length()))
            .toList();
    fill(pieces);
    return pieces.stream().map(Piece::target).toList();
  }

  private void fill(List<Piece> wanted) {
    List<Piece> remote = new ArrayList<>();
    for (Piece piece : wanted) {
      long position = piece.position();
      while (position < piece.end()) {
        boolean held = position >= tail.position();
        long end =
            Math.min(
                piece.end(), held ? length() : Math.min(tail.position(), position + REQUEST_BYTES));
        int offset = piece.offset() + (int) (position - piece.position());
        Piece part = new Piece(position, piece.target(), offset, (int) (end - position));
        if (held) {
          part.fill(tail);
        } else {
          remote.add(part);
        }
        position = end;
      }
    }
    threads.forEach(coalesce(remote), this::fetchTogether);
  }

  private static List<List<Piece>> coalesce(List<Piece> pieces) {
    pieces.sort(Comparator.comparingLong(Piece::position));
    List<List<Piece>> requests = new ArrayList<>();
    long start = 0;
    long end = 0;
    for (Piece piece : pieces) {
      if (requests.isEmpty()
          || piece.position() - end > MERGED_GAP_BYTES
          || piece.end() - start > REQUEST_BYTES) {
        requests.add(new ArrayList<>());
        start = piece.position();
      }
      requests.get(requests.size() - 1).add(piece);
      end = Math.max(end, piece.end());
    }
    return requests;
  }

  private void fetchTogether(List<Piece> pieces) {
    long start = pieces.get(0).position();
    long end = pieces.stream().mapToLong(Piece::end).max().orElseThrow();
    Fetched fetched = object.call("read", () -> fetch(object, "bytes=" + start + "-" + (end - 1)));
    if (fetched.objectLength() != length()
        || fetched.position() > start
        || fetched.position() + fetched.bytes().length < end) {
      throw new StorageException(
          location()
              + " changed while it was being read. A table's files must never be overwritten.");
    }
    pieces.forEach(piece -> piece.fill(fetched));
  }

  @Override
  public void close() {}
}
