package io.varve.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** JSON text in pieces, so that what was encoded before is not copied on its way to a file. */
final class JsonPieces {
  private final List<byte[]> pieces = new ArrayList<>();
  private final ByteArrayOutputStream open = new ByteArrayOutputStream();

  /** Adds what the body writes, which may call {@link #array}. */
  JsonPieces add(Json.Body body) {
    Json.write(open, body);
    cut();
    return this;
  }

  /** Writes a member whose items are already encoded. */
  void array(JsonGenerator out, String key, List<byte[]> items) throws IOException {
    out.writeArrayFieldStart(key);
    out.flush();
    cut();
    pieces.addAll(items);
    out.writeEndArray();
  }

  long length() {
    return pieces.stream().mapToLong(piece -> piece.length).sum();
  }

  void writeTo(OutputStream out) throws IOException {
    for (byte[] piece : pieces) {
      out.write(piece);
    }
  }

  byte[] toBytes() {
    ByteArrayOutputStream all = new ByteArrayOutputStream(Math.toIntExact(length()));
    pieces.forEach(all::writeBytes);
    return all.toByteArray();
  }

  private void cut() {
    pieces.add(open.toByteArray());
    open.reset();
  }
}
