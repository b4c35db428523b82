package io.varve.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.ToLongFunction;

/**
 * Encodes a long list that changes little between commits, such as a table's snapshots, in runs
 * that are kept for as long as their first item is in use. An item's own ID says whether it starts
 * a run, so adding or removing items disturbs only the runs that they are in.
 */
final class EncodedRuns<T> {
  /** One item in sixteen starts a run. */
  private static final int RUN_BITS = 4;

  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  /** Writes one item. */
  interface Encoder<T> {
    void write(JsonGenerator out, T item) throws IOException;
  }

  /** Without its first item, which would keep the run's own key alive. */
  @SuppressWarnings("ArrayRecordComponent") // Runs are never compared.
  private record Run<T>(List<T> rest, byte[] json) {}

  private final ToLongFunction<T> id;
  private final Encoder<T> encoder;
  private final Map<T, Run<T>> runs = Collections.synchronizedMap(new WeakHashMap<>());

  EncodedRuns(ToLongFunction<T> id, Encoder<T> encoder) {
    this.id = id;
    this.encoder = encoder;
  }

  /** Pieces that together are the items, separated by commas. The caller must not change them. */
  List<byte[]> encode(Collection<T> all) {
    List<T> items = new ArrayList<>(all);
    List<byte[]> pieces = new ArrayList<>();
    for (int start = 0, end = 1; start < items.size(); start = end++) {
      while (end < items.size() && !startsRun(items.get(end))) {
        end++;
      }
      List<T> run = items.subList(start, end);
      pieces.add(start == 0 ? encode(run, "") : remembered(run));
    }
    return pieces;
  }

  private boolean startsRun(T item) {
    return (id.applyAsLong(item) * SCATTER) >>> (Long.SIZE - RUN_BITS) == 0;
  }

  private byte[] remembered(List<T> items) {
    List<T> rest = items.subList(1, items.size());
    Run<T> run = runs.get(items.get(0));
    if (run == null || !run.rest().equals(rest)) {
      run = new Run<>(new ArrayList<>(rest), encode(items, ","));
      runs.put(items.get(0), run);
    }
    return run.json();
  }

  private byte[] encode(List<T> items, String prefix) {
    return Json.bytes(
        out -> {
          out.writeRaw(prefix);
          out.setRootValueSeparator(new SerializedString(","));
          for (T item : items) {
            encoder.write(out, item);
          }
        });
  }
}
