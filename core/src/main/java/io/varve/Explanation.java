package io.varve;

import java.util.List;
import java.util.stream.Collectors;

/**
 * How much of a table a scan avoids reading.
 *
 * @param stages in order: each counts what those before it leave
 */
public record Explanation(List<Stage> stages) {
  /** Copies the list. */
  public Explanation {
    stages = List.copyOf(stages);
  }

  /**
   * One stage of pruning.
   *
   * @param name one of "manifest summary", "partition", "file metrics", "row-group statistics",
   *     "dictionary", "page index" and, only where it skips something, "Bloom filter"
   * @param unit what it counts: manifests, files, row groups or rows
   * @param considered how many reached it
   * @param skipped how many it ruled out
   */
  public record Stage(String name, String unit, long considered, long skipped) {}

  /** One line for each stage. */
  @Override
  public String toString() {
    return stages.stream()
        .map(
            stage ->
                stage.name()
                    + ": skipped "
                    + stage.skipped()
                    + " of "
                    + stage.considered()
                    + " "
                    + stage.unit())
        .collect(Collectors.joining("\n"));
  }
}
