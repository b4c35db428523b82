package io.varve.s3.internal;

import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.spi.OutputFile;
import io.varve.internal.storage.IoThreads;
import java.io.ByteArrayInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * A new object: one request if it is small, or else parts that upload while the next is written.
 *
 * <p>Each request carries a checksum, and a failure aborts the upload.
 */
final class S3OutputFile implements OutputFile {
  private static final int PARTS_IN_FLIGHT = 2;

  private final S3Object object;
  private final S3Limits limits;
  private final IoThreads threads;
  private byte[] buffer = new byte[0];
  private int buffered;
  private long position;
  private @Nullable MultipartUpload upload;

  /** Whether the object may exist although finishing it failed. */
  private boolean inDoubt;

  S3OutputFile(S3Object object, S3Limits limits, IoThreads threads) {
    this.object = object;
    this.limits = limits;
    this.threads = threads;
  }

  @Override
  public String location() {
    return object.location();
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    int done = 0;
    while (done < length) {
      if (buffered == partBytes()) {
        sendPart();
      }
      int step = Math.min(length - done, partBytes() - buffered);
      if (buffered + step > buffer.length) {
        // Most files are small, and a writer may have many open.
        long size = upload != null ? partBytes() : Math.max(buffered + step, 2L * buffer.length);
        buffer = Arrays.copyOf(buffer, (int) Math.min(size, partBytes()));
      }
      System.arraycopy(source, offset + done, buffer, buffered, step);
      buffered += step;
      done += step;
    }
    position += length;
  }

  private int partBytes() {
    return limits.partBytes(upload == null ? 1 : upload.nextPartNumber());
  }

  private void sendPart() {
    if (upload == null) {
      upload = new MultipartUpload(object, threads, PARTS_IN_FLIGHT);
    }
    if (upload.nextPartNumber() > S3Limits.PARTS) {
      throw new UnsupportedFeatureException(
          location() + " is too large for one upload to S3. Lower write.target-file-size-bytes.");
    }
    String id = upload.id();
    Body body = takeBuffer();
    upload.add(
        number ->
            object
                .client()
                .uploadPart(
                    r ->
                        r.bucket(object.bucket())
                            .key(object.key())
                            .uploadId(id)
                            .partNumber(number)
                            .contentMD5(body.md5()),
                    body.content())
                .eTag());
  }

  private Body takeBuffer() {
    Body body = new Body(buffer, buffered);
    buffer = new byte[0];
    buffered = 0;
    return body;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void finish() {
    inDoubt = true;
    if (upload == null) {
      Body body = takeBuffer();
      object.call(
          "write",
          () ->
              object
                  .client()
                  .putObject(
                      r -> r.bucket(object.bucket()).key(object.key()).contentMD5(body.md5()),
                      body.content()));
    } else {
      sendPart();
      upload.complete(position);
    }
    inDoubt = false;
  }

  @Override
  public void close() {
    if (upload != null) {
      upload.close();
    }
    if (inDoubt) {
      inDoubt = false;
      S3Object.uninterrupted(object::delete);
    }
  }

  private record Body(byte[] bytes, int length) {
    /** Unlike the SDK's body of an array, this copies nothing. */
    RequestBody content() {
      return RequestBody.fromContentProvider(
          () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
    }

    String md5() {
      try {
        MessageDigest digest = MessageDigest.getInstance("MD5");
        digest.update(bytes, 0, length);
        return Base64.getEncoder().encodeToString(digest.digest());
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
