package io.varve.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EncodedRunsTest {
  private record Item(long id, int value) {}

  private final AtomicInteger encoded = new AtomicInteger();
  private final EncodedRuns<Item> runs =
      new EncodedRuns<>(
          Item::id,
          (out, item) -> {
            encoded.incrementAndGet();
            out.writeString(item.id() + ":" + item.value());
          });

  @Test
  void followsAdditionsRemovalsAndReplacements() {
    Random random = new Random(1);
    List<Item> items = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      assertThat(text(items))
          .isEqualTo(
              items.stream()
                  .map(item -> "\"" + item.id() + ":" + item.value() + "\"")
                  .collect(Collectors.joining(",")));
      int choice = items.isEmpty() ? 0 : random.nextInt(5);
      int at = random.nextInt(Math.max(1, items.size()));
      switch (choice) {
        case 0, 1 -> items.add(new Item(random.nextLong(), step));
        case 2 -> items.add(at, items.get(random.nextInt(items.size())));
        case 3 -> items.set(at, new Item(items.get(at).id(), step));
        default -> items.remove(random.nextBoolean() ? 0 : at);
      }
    }
  }

  @Test
  void encodesLittleAgainAfterACommitAndAnExpiry() {
    List<Item> items = LongStream.range(0, 5001).mapToObj(id -> new Item(id, 0)).toList();
    text(items.subList(0, 5000));
    encoded.set(0);

    text(items.subList(100, 5001));

    assertThat(encoded.get()).isBetween(1, 100);
  }

  private String text(List<Item> items) {
    return runs.encode(items).stream()
        .map(piece -> new String(piece, UTF_8))
        .collect(Collectors.joining());
  }
}
