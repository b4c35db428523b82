package io.varve.internal.cleanup;

import io.varve.error.InvalidInputException;
import io.varve.internal.commit.TableHandle;
import io.varve.internal.context.TableContext;
import io.varve.internal.json.StatisticsFiles;
import io.varve.internal.metadata.MetadataEditor;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.owner.Claim;
import io.varve.internal.owner.Ownership;
import io.varve.internal.text.Words;
import io.varve.internal.upkeep.RetentionPolicy;
import io.varve.internal.upkeep.Run;
import io.varve.maintenance.CleanupReport;
import io.varve.maintenance.ExpiryOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Removes snapshots in one commit, and then the files that only they reached. If it is killed
 * between the two, those are orphans.
 */
public final class Expiry {
  private final TableHandle target;
  private final KnownTables catalog;
  private final Run run;
  private final ExpiryOptions options;
  private final long nowMs;

  public Expiry(TableHandle target, KnownTables catalog, Run run, ExpiryOptions options) {
    this.catalog = catalog;
    this.target = target;
    this.run = run;
    this.options = options;
    this.nowMs = target.context().clock().millis();
  }

  public CleanupReport execute() {
    Ownership ownership = catalog.ownership(target);
    if (run.dryRun()) {
      TableMetadata start = target.state().metadata();
      TableMetadata after = expire(start, ownership.context());
      return cleanUp(
          ownership,
          start,
          after,
          () ->
              ReachableFiles.complete(ownership.context().storage())
                  .add(after, after.snapshots().values(), run));
    }
    List<TableMetadata> change = new ArrayList<>();
    target.repeating(
        () ->
            target.commit(
                draft -> {
                  draft.stage(
                      (latest, context) ->
                          keepingDoubt(expire(latest, context), ownership.claim()));
                  draft.afterCommit((before, after) -> change.addAll(List.of(before, after)));
                }));
    return cleanUp(
        ownership, change.get(0), change.get(1), () -> ReachableFiles.needed(target, run));
  }

  /** The commit passes the other catalog's, which then shows no longer. */
  private TableMetadata keepingDoubt(TableMetadata next, Claim claim) {
    return claim.isUnrecorded() && !next.updates().isEmpty()
        ? catalog.owners(target).markShared(next)
        : next;
  }

  private TableMetadata expire(TableMetadata latest, TableContext context) {
    Ownership.requireCollectable(target.name(), latest);
    RetentionPolicy policy = policy(latest);
    Set<Long> retained = policy.retained(latest, nowMs);
    Set<String> refs = policy.refs(latest, nowMs).keySet();
    MetadataEditor editor = latest.edit();
    latest.refs().keySet().stream().filter(name -> !refs.contains(name)).forEach(editor::removeRef);
    if (retained.size() < latest.snapshots().size()) {
      StatisticsFiles.retain(editor, retained::contains);
    }
    TableMetadata next = editor.removeSnapshots(id -> !retained.contains(id)).build();
    return options.dropsUnusedSchemas() ? UnusedSchemas.drop(context, next) : next;
  }

  private Duration ageOf(Instant time) {
    Duration age = Duration.between(time, Instant.ofEpochMilli(nowMs));
    return age.isNegative() ? Duration.ZERO : age;
  }

  private RetentionPolicy policy(TableMetadata metadata) {
    RetentionPolicy own = RetentionPolicy.of(metadata);
    RetentionPolicy aged =
        options
            .retention()
            .or(() -> options.cutoff().map(this::ageOf))
            .map(own::withAge)
            .orElse(own);
    RetentionPolicy asked = options.minSnapshots().map(aged::withMinSnapshots).orElse(aged);
    boolean younger = asked.maxAgeMs() < own.maxAgeMs();
    if (run.force() || (!younger && asked.minSnapshots() >= own.minSnapshots())) {
      return asked;
    }
    Set<Long> lost = own.retained(metadata, nowMs);
    lost.removeAll(asked.retained(metadata, nowMs));
    List<String> versions =
        metadata.snapshots().values().stream()
            .filter(snapshot -> lost.contains(snapshot.id()))
            .sorted(RetentionPolicy.OLDEST_FIRST)
            .map(
                snapshot ->
                    snapshot.version() == null
                        ? "snapshot " + snapshot.id()
                        : "version " + snapshot.version())
            .toList();
    throw new InvalidInputException(
        "Table "
            + target.name()
            + " keeps "
            + (younger
                ? Words.duration(own.maxAgeMs())
                    + " of history, and a retention of "
                    + Words.duration(asked.maxAgeMs())
                    + " is shorter"
                : "at least "
                    + Words.count(own.minSnapshots(), "snapshot")
                    + ", and "
                    + asked.minSnapshots()
                    + " is fewer")
            + (versions.isEmpty()
                ? ", though no version would be lost now"
                : ". It would lose " + Words.list(versions))
            + ". Force it, or lower the table property "
            + (younger ? RetentionPolicy.MAX_AGE : RetentionPolicy.MIN_SNAPSHOTS)
            + ".");
  }

  private CleanupReport cleanUp(
      Ownership ownership,
      TableMetadata before,
      TableMetadata after,
      Supplier<ReachableFiles> needed) {
    List<SnapshotMetadata> expired =
        before.snapshots().values().stream()
            .filter(snapshot -> !after.snapshots().containsKey(snapshot.id()))
            .sorted(RetentionPolicy.OLDEST_FIRST)
            .toList();
    List<String> refs =
        before.refs().keySet().stream().filter(name -> !after.refs().containsKey(name)).toList();
    List<String> warnings = new ArrayList<>();
    Garbage garbage = new Garbage(ownership);
    if (!expired.isEmpty()) {
      ReachableFiles reached =
          ReachableFiles.lenient(ownership.context().storage())
              .noting(ownership)
              .add(before, expired, run);
      warnings.addAll(collect(ownership, reached, needed.get(), garbage));
    }
    garbage.delete(run);
    String summary =
        run.verb("Expired ", "expire ")
            + Words.count(expired.size(), "snapshot")
            + (refs.isEmpty()
                ? ""
                : ", " + Words.count(refs.size(), "ref") + " (" + Words.list(refs) + ")")
            + (!options.dropsUnusedSchemas()
                ? ""
                : ", "
                    + Words.count(before.schemas().size() - after.schemas().size(), "schema")
                    + ", "
                    + Words.count(before.specs().size() - after.specs().size(), "partition spec"))
            + (run.dryRun() ? " and delete " : " and deleted ")
            + Words.files(garbage.files().size(), garbage.bytes())
            + ".";
    return new CleanupReport(
        summary,
        expired.stream().map(SnapshotMetadata::describe).toList(),
        refs,
        List.of(),
        garbage.locations(),
        garbage.bytes(),
        List.copyOf(warnings));
  }

  /** Adds what only the expired snapshots reach, and says what it had to leave. */
  private List<String> collect(
      Ownership ownership, ReachableFiles expired, ReachableFiles needed, Garbage garbage) {
    List<String> shared = new ArrayList<>();
    List<String> foreign = new ArrayList<>();
    expired
        .files()
        .filter(file -> !needed.contains(file))
        .forEach(
            file -> {
              if (expired.mayBeShared(file)) {
                shared.add(file);
              } else if (!ownership
                  .directories()
                  .resolve(file)
                  .map(garbage::addFormer)
                  .orElse(false)) {
                foreign.add(file);
              }
            });
    garbage.spare(needed);
    OtherTables others = catalog.others(target);
    foreign.addAll(garbage.spare(file -> others.claim(file.location())));
    List<String> warnings = new ArrayList<>();
    others.unreadable().spare(garbage).ifPresent(warnings::add);
    if (!foreign.isEmpty()) {
      warnings.add(
          "Left "
              + Words.count(foreign.size(), "file")
              + " outside the table's directory or in use by another table: "
              + Words.list(foreign)
              + ".");
    }
    if (!ownership.claim().isOwned()) {
      warnings.add(
          ownership
              .claim()
              .explain(
                  target.name(),
                  "Expiry forks it, and leaves "
                      + Words.count(shared.size(), "file")
                      + " not known to have been written through this catalog."));
    }
    return warnings;
  }
}
