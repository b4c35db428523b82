package io.varve.parquet.internal.compress;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/** Zstandard, keeping a bounded number of native contexts because each is costly to make. */
final class ZstdContexts {
  /** Against level 3, an append of TPC-H lineitem is an eighth quicker and 2% larger. */
  private static final int STANDARD_LEVEL = 1;

  private static final int KEPT = Runtime.getRuntime().availableProcessors() + 1;
  private static final Queue<ZstdCompressCtx> COMPRESSORS = new ArrayBlockingQueue<>(KEPT);
  private static final Queue<ZstdDecompressCtx> DECOMPRESSORS = new ArrayBlockingQueue<>(KEPT);

  /**
   * How matches are looked for, by zstd's parameters of these names. Zero leaves it to the level.
   */
  record Search(int hashLog, int minMatch) {
    static final Search STANDARD = new Search(0, 0);
  }

  private ZstdContexts() {}

  static int compress(
      byte[] source, int offset, int length, byte[] target, int level, Search search) {
    ZstdCompressCtx idle = COMPRESSORS.poll();
    ZstdCompressCtx context = idle == null ? new ZstdCompressCtx() : idle;
    try {
      context.setLevel(level == Compression.DEFAULT_LEVEL ? STANDARD_LEVEL : level);
      context.setHashLog(search.hashLog()).setMinMatch(search.minMatch());
      return context.compressByteArray(target, 0, target.length, source, offset, length);
    } finally {
      if (!COMPRESSORS.offer(context)) {
        context.close();
      }
    }
  }

  static int decompress(
      byte[] source, int offset, int length, byte[] target, int targetOffset, int size) {
    ZstdDecompressCtx idle = DECOMPRESSORS.poll();
    ZstdDecompressCtx context = idle == null ? new ZstdDecompressCtx() : idle;
    try {
      return context.decompressByteArray(target, targetOffset, size, source, offset, length);
    } finally {
      if (!DECOMPRESSORS.offer(context)) {
        context.close();
      }
    }
  }
}
