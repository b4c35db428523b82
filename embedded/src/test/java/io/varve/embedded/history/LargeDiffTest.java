package io.varve.embedded.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.data.Batch;
import io.varve.embedded.Varve;
import io.varve.fixtures.ChildJvm;
import io.varve.history.At;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs in a JVM of its own, whose heap is the point. */
@Tag("long")
class LargeDiffTest {
  private static final int ROWS = 10_000_000;
  private static final int BATCH = 100_000;

  @TempDir Path warehouse;

  @Test
  void tenMillionUpdatedRowsArePairedInASmallHeap() throws IOException {
    String output =
        ChildJvm.output(
            List.of("-Xmx256m", "-Djava.io.tmpdir=" + warehouse),
            LargeDiffTest.class,
            warehouse.toString());

    assertThat(output).contains("{UPDATE by 1=" + ROWS + "}");
  }

  public static void main(String[] args) {
    try (Catalog catalog = Varve.open(Path.of(args[0]))) {
      Table table = Tables.create(catalog, "id long, stock long, shelf string");
      table.append(batches(0));
      table.overwrite(batches(1));
      Map<String, Long> counts =
          table
              .changes(At.version(0), At.current(), "id")
              .collect(
                  Collectors.groupingBy(
                      change ->
                          change.kind()
                              + " by "
                              + ((Long) change.after().get(1) - (Long) change.before().get(1)),
                      Collectors.counting()));
      System.out.println(counts);
    }
  }

  private static Stream<Batch> batches(int extraStock) {
    return IntStream.range(0, ROWS / BATCH)
        .mapToObj(
            part -> {
              long[] ids = LongStream.range(0, BATCH).map(i -> i * (ROWS / BATCH) + part).toArray();
              return Batch.builder()
                  .longs("id", ids)
                  .longs("stock", LongStream.of(ids).map(id -> id % 1000 + extraStock).toArray())
                  .values("shelf", Collections.nCopies(BATCH, "shelf " + part))
                  .build();
            });
  }
}
