package io.varve.sql;

import io.varve.Catalog;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The catalogs that the driver has open, each until its last connection closes. Thread-safe. */
final class SharedCatalogs {
  /** Run {@code release} once. */
  record Lease(Catalog catalog, Runnable release) {}

  private static final class Shared {
    /** Changed only inside the map's {@code compute}. */
    int users;

    @Nullable Catalog catalog;
  }

  private final Map<Object, Shared> open = new ConcurrentHashMap<>();

  /** A catalog that is slow to open holds up only those who wait for the same one. */
  Lease acquire(Object key, Supplier<Catalog> opener) {
    Shared shared =
        open.compute(
            key,
            (same, known) -> {
              Shared used = known == null ? new Shared() : known;
              used.users++;
              return used;
            });
    try {
      synchronized (shared) {
        if (shared.catalog == null) {
          shared.catalog = opener.get();
        }
        return new Lease(shared.catalog, () -> release(key, shared));
      }
    } catch (RuntimeException e) {
      release(key, shared);
      throw e;
    }
  }

  private void release(Object key, Shared shared) {
    if (open.compute(key, (same, known) -> --shared.users == 0 ? null : shared) == null) {
      synchronized (shared) {
        if (shared.catalog != null) {
          shared.catalog.close();
        }
      }
    }
  }
}
