package io.varve.cli.internal.imports;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.cli.internal.imports.ImportRequest.Mode;
import io.varve.cli.internal.load.BadRow;
import io.varve.cli.internal.load.InputFile;
import io.varve.cli.internal.load.PathValues;
import io.varve.cli.internal.terminal.Terminal;
import io.varve.error.AlreadyExistsException;
import io.varve.history.Commit;
import io.varve.internal.text.Words;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One try at an import: chooses the files, commits them, and says what it did. */
public final class ImportRun {
  /** Unwinds a run that another has overtaken, so that it leaves no file of rejects. */
  private static final class Overtaken extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Catalog catalog;
  private final Destination destination;
  private final ImportRequest request;
  private final Terminal terminal;

  /** Held back, since they would break into the line of progress. */
  private final Set<String> notes = new LinkedHashSet<>();

  private final Map<InputFile, PathValues> values = new LinkedHashMap<>();
  private final List<Fingerprint> fingerprints = new ArrayList<>();
  private @Nullable LoadedFiles loaded;

  public ImportRun(
      Catalog catalog, Destination destination, ImportRequest request, Terminal terminal) {
    this.catalog = catalog;
    this.destination = destination;
    this.request = request;
    this.terminal = terminal;
  }

  /** False if another run with {@code --once} committed first, and this one must start over. */
  public boolean run(List<InputFile> files) {
    Path rejects = request.rejects();
    if (rejects != null) {
      RejectsFile.requireText(rejects);
      RejectsFile.requireApart(rejects, files);
    }
    try {
      List<InputFile> chosen = choose(files);
      if (chosen.isEmpty()) {
        notes.add("nothing to import: every file is already loaded");
      } else if (rejects == null) {
        commit(chosen, null);
      } else {
        RejectsFile.during(rejects, file -> commit(chosen, file));
      }
      return true;
    } catch (Overtaken e) {
      notes.clear();
      return false;
    } finally {
      notes.forEach(terminal::note);
    }
  }

  private List<InputFile> choose(List<InputFile> files) {
    Schema known = destination.schema();
    List<Field> columns = known == null ? List.of() : known.fields();
    for (InputFile file : files) {
      values.put(file, PathValues.of(file, columns, known == null || request.evolve(), notes::add));
    }
    if (!request.once()) {
      return files;
    }
    loaded =
        known == null
            ? LoadedFiles.ofNewTable()
            : LoadedFiles.of(catalog.table(destination.table()), destination.branch());
    chooseOnce(loaded);
    return fingerprints.stream().map(Fingerprint::file).toList();
  }

  private void chooseOnce(LoadedFiles earlier) {
    Map<String, InputFile> byContent = new HashMap<>();
    values.forEach(
        (file, ofPath) -> {
          Fingerprint print = Fingerprint.of(file, ofPath, request.text());
          InputFile twin = byContent.putIfAbsent(print.content(), file);
          if (twin == null) {
            fingerprints.add(print);
          } else {
            notes.add("skipped " + file.name() + ", which has the content of " + twin.name());
          }
        });
    // An overwrite leaves just its own files' rows, so only the repeat of a whole run is skipped.
    if (request.mode() == Mode.OVERWRITE
        && (!earlier.hadTogether(fingerprints)
            || fingerprints.stream().anyMatch(earlier::cameBack))) {
      return;
    }
    if (request.mode() != Mode.OVERWRITE
        && request.mode() != Mode.UPSERT
        && earlier.missesEarlierWrites()) {
      notes.add(
          "warning: --once knows only the files that were loaded with it, and this table has none."
              + " A file that was imported without it is added again.");
    }
    for (Fingerprint print : fingerprints) {
      String name = print.file().name();
      Optional<Instant> time = earlier.loadedAt(print);
      if (time.isPresent()) {
        notes.add(
            "skipped "
                + name
                + ", already loaded at "
                + time.get().truncatedTo(ChronoUnit.SECONDS));
        if (request.mode() == Mode.UPSERT && earlier.cameBack(print)) {
          notes.add(
              "warning: "
                  + name
                  + " was written after a later load. If it is meant to put its values back,"
                  + " import it without --once.");
        }
      } else if (earlier.hasNamesake(print) && request.mode() != Mode.UPSERT) {
        notes.add(
            "warning: "
                + name
                + " has changed since a file of that name was loaded. All its rows are added, and"
                + " the earlier ones stay.");
      }
    }
    fingerprints.removeIf(print -> earlier.loadedAt(print).isPresent());
  }

  private void commit(List<InputFile> files, @Nullable RejectsFile rejects) {
    Table table = destination.schema() == null ? null : destination.handle(catalog);
    if (table != null && loaded != null) {
      table = table.withIdempotencyKey(loaded.nextKey());
    }
    Load load =
        new Load(catalog.parquetFiles(), destination, request, rejects, terminal, notes::add);
    files.forEach(file -> load.add(file, Objects.requireNonNull(values.get(file))));
    List<Commit> staged = new ArrayList<>();
    List<Commit> commits;
    try {
      Table handle = table;
      commits =
          catalog.transaction(
              transaction ->
                  load.stage(
                      transaction,
                      handle,
                      (target, commit) -> {
                        staged.add(commit);
                        // Run again, an upsert that changed nothing could undo a later one.
                        if (loaded != null && (commit.changed() || load.hasGoodRows())) {
                          loaded.record(target, commit, fingerprints);
                        }
                      }));
    } catch (AlreadyExistsException e) {
      throw table == null && loaded != null && catalog.tableExists(destination.table())
          ? new Overtaken()
          : e;
    }
    if (loaded != null
        && commits.stream().noneMatch(Commit::changed)
        && (staged.get(0).changed() || loaded.isOutdated(destination.handle(catalog)))) {
      throw new Overtaken();
    }
    Optional<Commit> made =
        commits.stream()
            .filter(commit -> commit.snapshotId() == staged.get(0).snapshotId())
            .findAny();
    load.report();
    notes.add(summary(made.orElse(null)) + rejected(rejects));
  }

  private String summary(@Nullable Commit commit) {
    if (commit == null) {
      return destination.schema() == null
          ? "created table " + destination.table() + ", with no rows"
          : request.mode() == Mode.UPSERT ? "no rows to add or update" : "no rows to add";
    }
    return (destination.branch().equals(Destination.MAIN)
            ? ""
            : "branch " + destination.branch() + ", ")
        + (commit.version() < 0 ? "" : "version " + commit.version() + ", ")
        + "snapshot "
        + commit.snapshotId()
        + ", "
        + Words.count(commit.rowsAdded(), "row")
        + " added"
        + (request.mode() == Mode.UPSERT ? ", " + commit.rowsUpdated() + " updated" : "")
        + (request.mode() == Mode.OVERWRITE ? ", " + commit.rowsDeleted() + " removed" : "");
  }

  private String rejected(@Nullable RejectsFile rejects) {
    BadRow first = rejects == null ? null : rejects.first();
    return rejects == null || first == null
        ? ""
        : "\nwarning: "
            + Words.count(rejects.count(), "row")
            + " rejected, and kept in "
            + request.rejects()
            + ". The first is "
            + first.describe();
  }
}
