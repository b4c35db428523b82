package io.varve.internal.relocate;

import static java.util.Objects.requireNonNull;

import io.varve.error.AlreadyExistsException;
import io.varve.error.MissingFileException;
import io.varve.internal.commit.PointerAccess;
import io.varve.internal.commit.TableState;
import io.varve.internal.commit.Views;
import io.varve.internal.context.TableContext;
import io.varve.internal.json.MetadataFiles;
import io.varve.internal.metadata.OwnProperties;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.owner.TrackingStorage;
import io.varve.internal.retry.Retry;
import io.varve.internal.spi.DroppedTables;
import io.varve.internal.spi.MigrationRecord;
import io.varve.internal.spi.Naming;
import io.varve.internal.storage.Locations;
import io.varve.internal.text.Words;
import io.varve.internal.upkeep.Run;
import io.varve.maintenance.RelocationReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Copies a catalog's tables into another catalog and its warehouse, one commit for each table. The
 * tables are taken as they were at the start, but for one whose files of that time are deleted
 * before they are copied.
 */
public final class WarehouseCopy {
  private static final int TRIES = 100;

  private final PointerAccess source;
  private final PointerAccess target;
  private final Run run;
  private final List<String> tables = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private long filesWritten;

  /** Whether a table was taken from a later commit than it had at the start. */
  private boolean followed;

  /** {@code base} is the pointer of an earlier copy. */
  private record Job(PointerAccess.Entry entry, @Nullable String base) {}

  public WarehouseCopy(PointerAccess source, PointerAccess target, Run run) {
    this.source = source;
    this.target = target;
    this.run = run;
  }

  public RelocationReport execute() {
    Map<String, String> dropped =
        target.rows().dropped().stream()
            .collect(
                Collectors.toMap(
                    DroppedTables.Dropped::id, DroppedTables.Dropped::metadataLocation));
    List<MigrationRecord> migrations = new ArrayList<>();
    // A migration that commits between the two would be copied by half, or run again in the copy.
    List<PointerAccess.Entry> entries =
        Retry.until(
            retry -> {
              migrations.clear();
              migrations.addAll(source.rows().migrations());
              return Optional.of(source.entries())
                  .filter(all -> migrations.equals(source.rows().migrations()));
            });
    List<Naming> namings = source.rows().namings();
    // Every refusal comes before the first change.
    List<Job> jobs =
        entries.stream()
            .filter(
                entry ->
                    entry.dropped() == null
                        || entry
                            .dropped()
                            .expiresAt()
                            .isAfter(source.context(entry).clock().instant()))
            .map(
                entry ->
                    new Job(
                        entry,
                        entry.dropped() == null
                            ? target.rows().pointer(entry.name()).orElse(null)
                            : dropped.get(entry.dropped().id())))
            .filter(job -> following(job, this::isDue))
            .toList();
    List<ViewCopy> views = ViewCopy.due(source, target);
    if (run.dryRun()) {
      jobs.forEach(job -> tables.add(job.entry().label()));
    } else {
      copyNamespaces();
      run.each("Copying tables", jobs, this::copy);
      views.forEach(view -> view.execute(target));
      target.rows().adopt(namings);
      copyMigrations(migrations);
      if (followed && !migrations.equals(source.rows().migrations())) {
        warnings.add(
            "A migration ran meanwhile, and the copy may have some of its changes without its record. Copy again before using it.");
      }
    }
    String summary =
        tables.isEmpty()
            ? "No table needs copying."
            : run.verb("Copied ", "copy ")
                + Words.count(tables.size(), "table")
                + " to "
                + target.directory()
                + ": "
                + Words.list(tables)
                + ".";
    List<String> names = views.stream().map(view -> view.name().toString()).toList();
    return new RelocationReport(
        summary + ViewCopy.summary(run.verb("Copied ", "copy "), names),
        List.copyOf(tables),
        filesWritten,
        warnings.stream().distinct().toList());
  }

  /**
   * Runs a step, and again on the table's latest commit if writers or maintenance have meanwhile
   * deleted a file that it needed. False if the table is gone.
   */
  private boolean following(Job first, Predicate<Job> step) {
    AtomicReference<Job> current = new AtomicReference<>(first);
    return Retry.until(
        retry -> {
          Job job = requireNonNull(current.get());
          try {
            return Optional.of(step.test(job));
          } catch (MissingFileException e) {
            PointerAccess.Entry latest = latest(job.entry()).orElse(null);
            if (latest == null) {
              warnings.add(
                  job.entry().label()
                      + " was dropped, renamed or purged meanwhile, so it was not copied. Copy again to bring over what became of it.");
              return Optional.of(false);
            }
            if (latest.pointer().equals(job.entry().pointer()) || retry.tries() == TRIES) {
              throw e;
            }
            followed = true;
            current.set(new Job(latest, job.base()));
            return Optional.empty();
          }
        });
  }

  private Optional<PointerAccess.Entry> latest(PointerAccess.Entry entry) {
    DroppedTables.Dropped dropped = entry.dropped();
    return dropped == null
        ? source
            .rows()
            .pointer(entry.name())
            .map(file -> new PointerAccess.Entry(entry.name(), file, null))
        : source.rows().dropped().stream()
            .filter(row -> row.id().equals(dropped.id()))
            .findFirst()
            .map(row -> new PointerAccess.Entry(entry.name(), row.metadataLocation(), row));
  }

  private boolean isDue(Job job) {
    if (job.entry().dropped() == null
        && target.rows().views().pointer(job.entry().name()).isPresent()) {
      throw Views.taken(
          job.entry().name(), "view in the copy's catalog with the name of the table");
    }
    if (job.base() == null || job.base().equals(job.entry().pointer())) {
      return job.base() == null;
    }
    TableMetadata copy = MetadataFiles.read(target.context(job.entry()).storage(), job.base());
    String origin = copy.properties().get(OwnProperties.COPIED_FROM);
    if (job.entry().pointer().equals(origin)) {
      return false;
    }
    // Any commit to the copy would have started its metadata log.
    if (origin == null
        || !copy.metadataLog().isEmpty()
        || !Objects.equals(
            copy.uuid(),
            MetadataFiles.uuid(source.context(job.entry()).storage(), job.entry().pointer())
                .orElse(null))) {
      throw new AlreadyExistsException(
          "Catalog "
              + target.rows().name()
              + " already has a table "
              + job.entry().label()
              + " with commits of its own. Rename or purge it there, and copy again.");
    }
    return true;
  }

  private void copyMigrations(List<MigrationRecord> migrations) {
    List<MigrationRecord> known = target.rows().migrations();
    migrations.stream()
        .filter(migration -> !known.contains(migration))
        .forEach(migration -> target.commit(List.of(), migration));
  }

  private void copyNamespaces() {
    Set<String> existing = Set.copyOf(target.rows().namespaces());
    for (String namespace : source.rows().namespaces()) {
      if (!existing.contains(namespace)) {
        Map<String, String> properties =
            new HashMap<>(source.rows().namespaceProperties(namespace));
        // Other engines would go on creating tables in the old warehouse.
        properties.remove("location");
        target.rows().createNamespace(namespace, properties);
      }
    }
  }

  /** What an abandoned try copied may since have been deleted or erased, so it does not stay. */
  private void copy(Job first) {
    TableContext context = target.context(first.entry());
    TrackingStorage copied = new TrackingStorage(context.storage());
    Set<String> needed = new HashSet<>();
    Predicate<Job> step =
        job -> (job.equals(first) || isDue(job)) && copy(job, context.withStorage(copied), needed);
    if (following(first, step)) {
      tables.add(first.entry().label());
    }
    copied.discardAllBut(needed);
  }

  private boolean copy(Job job, TableContext context, Set<String> needed) {
    PointerAccess.Entry entry = job.entry();
    String oldRoot = source.context(entry).storage().canonical(source.directory());
    String newRoot =
        Locations.withoutTrailingSlashes(context.storage().canonical(target.directory()));
    if (Locations.withoutTrailingSlashes(oldRoot).equals(newRoot)) {
      copyOwners(entry);
      target.repoint(entry, job.base(), entry.pointer());
      warnings.add(
          "Both catalogs have the same warehouse, so they now share the tables' files. Stop using the old catalog.");
      return true;
    }
    TableState state = TableState.read(source.context(entry), entry.pointer());
    String directory =
        Locations.below(oldRoot, state.directories().directory())
            .filter(rest -> !rest.isEmpty())
            .map(rest -> newRoot + rest)
            .orElseGet(
                () ->
                    target.defaultLocation(
                        entry.name(), Objects.requireNonNullElse(state.metadata().uuid(), "v1")));
    Move move = new Move(state, context, state.metadata().location(), directory, true);
    move.execute(entry.name(), run, change -> target.commitAt(entry, job.base(), change));
    filesWritten += move.filesWritten();
    needed.addAll(move.files());
    return true;
  }

  /** A table that is shared with a third catalog stays so. */
  private void copyOwners(PointerAccess.Entry entry) {
    TableState state = TableState.read(source.context(entry), entry.pointer());
    source.rows().owners(state.directories().directory()).forEach(target.rows()::save);
  }
}
