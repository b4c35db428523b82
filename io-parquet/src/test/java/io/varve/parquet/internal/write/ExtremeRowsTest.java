package io.varve.parquet.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.internal.vector.BytesColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExtremeRowsTest {
  private static final byte[] ALPHABET = {0, 0, 1, 127, -128, -1};

  @Test
  void findsTheExtremesOfValuesThatShareAnyPrefix() {
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      int shared = random.nextInt(20);
      List<byte[]> values = new ArrayList<>();
      BytesColumn.Builder column = new BytesColumn.Builder(40, 0);
      for (int row = 0; row < 40; row++) {
        byte[] value =
            new byte[random.nextInt(20) == 0 ? random.nextInt(9) : shared + random.nextInt(14)];
        for (int at = 0; at < value.length; at++) {
          value[at] = at < shared && random.nextInt(200) > 0 ? 1 : ALPHABET[random.nextInt(6)];
        }
        values.add(value);
        column.add(value);
      }

      ExtremeRows found = new ExtremeRows(column.build());

      assertThat(IntStream.range(0, 40).filter(found::includes).mapToObj(values::get))
          .as("seed %d", seed)
          .containsExactlyInAnyOrder(
              Collections.min(values, Arrays::compareUnsigned),
              Collections.max(values, Arrays::compareUnsigned));
    }
  }
}
