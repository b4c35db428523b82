package io.varve.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Runs the benchmarks. Results go to standard output, and progress to standard error. */
public final class Main {
  private static final List<Benchmark> BENCHMARKS =
      List.of(
          new FullScans(),
          new SelectiveScans(),
          new NestedScan(),
          new DeletedScan(),
          new Appends(),
          new WebEvents(),
          new Upserts(),
          new Planning(),
          new Commits(),
          new LateCommits(),
          new RestCommits(),
          new ColdStart(),
          new EvolvedScan(),
          new SmallHeap(),
          new ManyKeys(),
          new CsvUpsert(),
          new LiveAppends(),
          new LiveUpserts(),
          new LiveKeys(),
          new LongCells(),
          new CleanUp(),
          new RowErasure(),
          new SqlQueries(),
          new TpchQueries());

  private Main() {}

  /** Exits with 1 if a benchmark failed or its checksums differed, and 2 for wrong usage. */
  public static void main(String[] arguments) throws IOException {
    List<String> keys =
        BENCHMARKS.stream().flatMap(benchmark -> benchmark.keys().stream()).toList();
    String usage = Options.USAGE + "Keys: " + String.join(", ", keys);
    if (List.of(arguments).contains("--help")) {
      System.out.println(usage);
      return;
    }
    Options options;
    try {
      options =
          Options.parse(
              Path.of(System.getProperty("varve.root", "")).toAbsolutePath(),
              List.of(arguments),
              keys);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n" + usage);
      System.exit(2);
      return;
    }
    System.exit(runAll(options, keys) ? 0 : 1);
  }

  private static boolean runAll(Options options, List<String> keys) throws IOException {
    List<Result> results = new ArrayList<>();
    boolean succeeded = true;
    for (Benchmark benchmark : BENCHMARKS) {
      if (options.only().isEmpty()
          ? benchmark.runsByDefault()
          : !Collections.disjoint(options.only(), benchmark.keys())) {
        succeeded &= run(benchmark, options, results);
        if (options.docs()) {
          new Page(options.checkout(), keys).update(results);
        }
      }
    }
    if (options.json()) {
      Map<String, Double> ratios = new LinkedHashMap<>();
      results.forEach(
          result -> ratios.put(result.key(), Math.round(result.ratio() * 1000) / 1000.0));
      System.out.println(new ObjectMapper().writeValueAsString(ratios));
    } else {
      System.out.print(Tables.of(results));
    }
    return succeeded;
  }

  private static boolean run(Benchmark benchmark, Options options, List<Result> results) {
    long start = System.nanoTime();
    Consumer<Result> report =
        result -> {
          results.add(result);
          System.err.printf(
              Locale.ROOT,
              "%s: %s, after %d s%n",
              result.key(),
              Tables.number(result.ratio()),
              Duration.ofNanos(System.nanoTime() - start).toSeconds());
        };
    System.gc();
    try (Bench bench = new Bench(options, report)) {
      benchmark.run(bench);
      return true;
    } catch (Exception | Error e) {
      System.err.println(String.join(", ", benchmark.keys()) + " failed:");
      e.printStackTrace(System.err);
      return false;
    }
  }
}
