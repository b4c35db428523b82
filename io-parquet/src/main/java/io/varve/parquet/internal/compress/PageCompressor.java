package io.varve.parquet.internal.compress;

import java.util.List;

/**
 * Compresses one column's pages, for one thread at a time.
 *
 * <p>At zstd's default level it now and then tries a page with other ways of finding matches, all
 * about as quick, and keeps to the best. A small table of candidates passes over the chance matches
 * in keys and numbers, which cost more than the bytes they replace: that saves up to a sixth.
 */
public final class PageCompressor {
  /** Those that make more matches, and so decompress more slowly, come last. */
  private static final List<ZstdContexts.Search> SEARCHES =
      List.of(
          new ZstdContexts.Search(12, 6),
          new ZstdContexts.Search(10, 7),
          new ZstdContexts.Search(6, 4));

  private static final int SMALLEST_TRIED = 32 << 10;

  /** A small file is spared the trial, which costs three pages' work. */
  private static final int FIRST_TRIAL = 8;

  private static final int PAGES_PER_TRIAL = 256;

  private final Compression codec;
  private final int level;
  private ZstdContexts.Search search = ZstdContexts.Search.STANDARD;
  private double ratioInTrial;
  private long pages;

  /** The level is used by gzip and zstd, and may be {@link Compression#DEFAULT_LEVEL}. */
  public PageCompressor(Compression codec, int level) {
    this.codec = codec;
    this.level = level;
  }

  /** Like {@link Compression#compress}. */
  public int compress(byte[] source, int length, byte[] target) {
    if (codec != Compression.ZSTD
        || level != Compression.DEFAULT_LEVEL
        || length < SMALLEST_TRIED) {
      return codec.compress(source, 0, length, target, level);
    }
    if (++pages % PAGES_PER_TRIAL == FIRST_TRIAL) {
      return tryEach(source, length, target);
    }
    int size = ZstdContexts.compress(source, 0, length, target, level, search);
    if (Math.abs((double) size / length / ratioInTrial - 1) > 0.1) {
      // The values have changed in kind, and the trial says nothing of them.
      search = ZstdContexts.Search.STANDARD;
    }
    return size;
  }

  private int tryEach(byte[] source, int length, byte[] target) {
    int best = Integer.MAX_VALUE;
    for (ZstdContexts.Search other : SEARCHES) {
      int size = ZstdContexts.compress(source, 0, length, target, level, other);
      if (size < 0.99 * best) {
        best = size;
        search = other;
      }
    }
    ratioInTrial = (double) best / length;
    int standard = codec.compress(source, 0, length, target, level);
    search = best < 0.99 * standard ? search : ZstdContexts.Search.STANDARD;
    return standard;
  }
}
