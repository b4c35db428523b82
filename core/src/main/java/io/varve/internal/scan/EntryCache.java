package io.varve.internal.scan;

import io.varve.internal.avro.ManifestCache;
import io.varve.internal.codec.OwnNames;
import io.varve.internal.spi.FileCache;
import org.jspecify.annotations.Nullable;

/**
 * One data file's share of a catalog's cache.
 *
 * @param addedBy the snapshot that added the file. Another engine may use a location again, and
 *     what was kept of the earlier file is then of another snapshot.
 */
record EntryCache(ManifestCache cache, String location, long addedBy) implements FileCache {
  private record Kept(long addedBy, Object value) {}

  @Override
  public @Nullable Object get(String part) {
    return cache.get(key(part)) instanceof Kept kept && kept.addedBy() == addedBy
        ? kept.value()
        : null;
  }

  @Override
  public void put(String part, Object value, long bytes) {
    cache.put(key(part), new Kept(addedBy, value), bytes);
  }

  @Override
  public boolean isLocationUnique() {
    return OwnNames.isOwn(location);
  }

  private String key(String part) {
    return part.equals(FOOTER) ? location : location + '\0' + part;
  }
}
