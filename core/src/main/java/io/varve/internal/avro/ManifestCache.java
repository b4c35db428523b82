package io.varve.internal.avro;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decoded manifests and manifest lists by location, which is safe because such a file never
 * changes, and what scans keep of data files. Bounded by the heap that they take; the least
 * recently used go first. Thread-safe.
 */
public final class ManifestCache {
  private record Slot(Object value, long bytes) {}

  private final long maxBytes;
  private final Map<String, Slot> slots = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  /** A size of 0 keeps nothing. */
  public ManifestCache(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** What is derived from a file is kept under its location with a suffix. */
  public synchronized @Nullable Object get(String location) {
    Slot slot = slots.get(location);
    return slot == null ? null : slot.value();
  }

  public synchronized void put(String location, Object value, long valueBytes) {
    remove(location);
    Slot slot = new Slot(value, valueBytes + location.length() + 128);
    if (slot.bytes() > maxBytes) {
      return;
    }
    slots.put(location, slot);
    bytes += slot.bytes();
    Iterator<Slot> oldest = slots.values().iterator();
    while (bytes > maxBytes) {
      bytes -= oldest.next().bytes();
      oldest.remove();
    }
  }

  /** Whether there is room for what is only nice to have, without crowding out what comes next. */
  synchronized boolean isMostlyFree() {
    return bytes < maxBytes / 3;
  }

  /** Forgets a file, as after deleting it. */
  public synchronized void remove(String location) {
    Slot slot = slots.remove(location);
    bytes -= slot == null ? 0 : slot.bytes();
  }
}
