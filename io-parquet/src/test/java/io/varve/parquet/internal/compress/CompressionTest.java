package io.varve.parquet.internal.compress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.fixtures.ReferenceCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompressionTest {
  @Test
  void theHadoopRuntimeIsAbsent() {
    assertThatThrownBy(
            () -> Class.forName("org.apache.hadoop.shaded.com.ctc.wstx.stax.WstxInputFactory"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @ParameterizedTest
  @EnumSource
  void eachCodecAgreesWithAnotherImplementationBothWays(Compression codec) throws IOException {
    ReferenceCodec reference = new ReferenceCodec(CompressionCodecName.valueOf(codec.name()));
    Random random = new Random(1);
    for (int size : new int[] {0, 1, 1000, 300_000}) {
      for (int variety : new int[] {2, 256}) {
        byte[] plain = new byte[size];
        IntStream.range(0, size).forEach(i -> plain[i] = (byte) random.nextInt(variety));
        byte[] ours = new byte[codec.maxCompressedLength(size)];
        int length = codec.compress(plain, 0, size, ours, Compression.DEFAULT_LEVEL);
        assertThat(reference.decompress(Arrays.copyOf(ours, length), size)).isEqualTo(plain);

        byte[] theirs = ReferenceCodec.bytes(reference.compress(BytesInput.from(plain)));
        byte[] out = new byte[size + 3];
        codec.decompress(theirs, 0, theirs.length, out, 3, size);
        assertThat(Arrays.copyOfRange(out, 3, out.length)).isEqualTo(plain);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void dataOfAnotherSizeThanStatedIsRefused(Compression codec) {
    byte[] packed = new byte[codec.maxCompressedLength(500)];
    int length = codec.compress(new byte[500], 0, 500, packed, Compression.DEFAULT_LEVEL);
    for (int stated : new int[] {499, 501}) {
      assertThatThrownBy(() -> codec.decompress(packed, 0, length, new byte[stated], 0, stated))
          .isInstanceOf(IOException.class);
    }
  }

  @Test
  void aColumnsPagesGetSmallerOnceTriedAndNoLargerWhenTheirKindChanges() throws IOException {
    ReferenceCodec reference = new ReferenceCodec(CompressionCodecName.ZSTD);
    PageCompressor column = new PageCompressor(Compression.ZSTD, Compression.DEFAULT_LEVEL);
    Random random = new Random(1);
    long[] few = random.longs(500).toArray();
    for (int page = 0; page < 14; page++) {
      ByteBuffer plain = ByteBuffer.allocate(160_000).order(ByteOrder.LITTLE_ENDIAN);
      while (plain.hasRemaining()) {
        plain.putLong(page < 11 ? random.nextInt(1_000_000) : few[random.nextInt(few.length)]);
      }
      byte[] out = new byte[Compression.ZSTD.maxCompressedLength(160_000)];
      int usual = Compression.ZSTD.compress(plain.array(), 0, 160_000, out, 1);
      int size = column.compress(plain.array(), 160_000, out);

      assertThat(reference.decompress(Arrays.copyOf(out, size), 160_000)).isEqualTo(plain.array());
      if (page >= 8 && page < 11) {
        assertThat(size).isLessThan(usual * 95 / 100);
      } else if (page != 11) {
        assertThat(size).isEqualTo(usual);
      }
    }
  }

  @Test
  void bareBlocksUnderTheNameOfHadoopsLz4AreRead() throws IOException {
    byte[] plain = "abcabcabc".repeat(50).getBytes(UTF_8);
    byte[] bare =
        ReferenceCodec.bytes(
            new ReferenceCodec(CompressionCodecName.LZ4_RAW).compress(BytesInput.from(plain)));
    byte[] out = new byte[plain.length];
    Compression.LZ4.decompress(bare, 0, bare.length, out, 0, out.length);
    assertThat(out).isEqualTo(plain);
  }
}
