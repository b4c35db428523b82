package io.varve.internal.spi;

import org.jspecify.annotations.Nullable;

/** What a format keeps of one data file between reads, which may go at any time. Thread-safe. */
public interface FileCache {
  /** The part that describes the file, and that goes when the file is deleted. */
  String FOOTER = "";

  @Nullable Object get(String part);

  /** Keeps an immutable value that takes about this much heap. */
  void put(String part, Object value, long bytes);

  /** Whether no other file can ever have this one's location. */
  boolean isLocationUnique();
}
