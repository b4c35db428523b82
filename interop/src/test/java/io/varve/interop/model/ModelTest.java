package io.varve.interop.model;

import io.varve.Catalog;
import io.varve.embedded.Varve;
import io.varve.interop.JavaPeer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random operations on a real table and on a model of it. Varve and Iceberg Java must read
 * every snapshot as the model has it, and Java must filter and append after every change to the
 * table's shape or properties. Under {@code -Pinterop}, {@code -Dseeds=N} runs more seeds, and
 * {@code -Dmodel.seed=S} one more of that value.
 */
class ModelTest {
  private static final int STEPS = 45;
  private static final int SEEDS = Integer.getInteger("seeds", 2);
  static final List<Map<String, Consumer<World>>> FAMILIES =
      List.of(
          WriteSteps.ALL,
          WriteSteps.ALL,
          PeerSteps.thenInJava(EvolutionSteps.ALL),
          PeerSteps.thenInJava(SettingSteps.ALL),
          TransactionSteps.ALL,
          HistorySteps.ALL,
          Past.STEPS,
          MaintenanceSteps.ALL);

  @TempDir Path warehouse;

  static Stream<Arguments> tables() {
    return Stream.of(
            "1 copy-on-write",
            "2 copy-on-write",
            "2 merge-on-read",
            "3 copy-on-write",
            "3 merge-on-read")
        .flatMap(
            kind ->
                Stream.concat(
                        LongStream.range(0, SEEDS).mapToObj(i -> 31L * kind.hashCode() + i),
                        Stream.ofNullable(Long.getLong("model.seed")))
                    .map(seed -> Arguments.of(kind.charAt(0) - '0', kind.substring(2), seed)));
  }

  @ParameterizedTest
  @CsvSource({"2, copy-on-write", "3, merge-on-read"})
  void oneSeedInEachWriteMode(int formatVersion, String mode) {
    everySnapshotReadsAsTheModelSays(formatVersion, mode, formatVersion);
  }

  @Tag("long")
  @ParameterizedTest(name = "v{0}, {1}, seed {2}")
  @MethodSource("tables")
  void everySnapshotReadsAsTheModelSays(int formatVersion, String mode, long seed) {
    try (Catalog catalog = Varve.open(warehouse);
        JavaPeer peer = new JavaPeer(warehouse)) {
      play(
          new World(seed, catalog, peer::table, formatVersion, mode),
          seed,
          FAMILIES,
          warehouse.resolve("log"));
    }
  }

  static void play(World world, long seed, List<Map<String, Consumer<World>>> families, Path log) {
    WriterSteps writers = new WriterSteps(log);
    List<String> trace = new ArrayList<>();
    try {
      WriteSteps.append(world);
      writers.check(world);
      for (int i = 0; i < STEPS; i++) {
        Map<String, Consumer<World>> steps =
            new TreeMap<>(
                world.random.nextInt(9) == 0
                    ? Map.of("writer", writers::write)
                    : world.pick(families));
        trace.add(world.pick(List.copyOf(steps.keySet())));
        steps.get(trace.get(i)).accept(world);
        world.checkCurrent();
        writers.check(world);
        world.past.note(world);
        if (i == STEPS - 1 || world.random.nextInt(3) == 0) {
          trace.set(i, trace.get(i) + " and follow");
          world.follower.catchUp(world);
        }
      }
      world.checkEverySnapshot();
      world.past.check(world);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "With -Dmodel.seed=" + seed + ", after " + trace + ": " + e.getMessage(), e);
    }
  }
}
