package io.varve.internal.history;

import io.varve.error.AlreadyExistsException;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.history.At;
import io.varve.history.Ref;
import io.varve.history.Retention;
import io.varve.internal.commit.Draft;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.MetadataEditor;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.SnapshotRef;
import io.varve.internal.metadata.TableMetadata;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes, lists and drops branches and tags. */
public final class Refs {
  private Refs() {}

  /** In order of name. */
  public static List<Ref> list(TableMetadata metadata) {
    return new TreeMap<>(metadata.refs())
        .entrySet().stream().map(ref -> describe(ref.getKey(), ref.getValue())).toList();
  }

  /** A branch of a table without snapshots starts at an empty one, as in Iceberg Java. */
  public static Ref create(Draft draft, String name, boolean isBranch, At at, Retention retention) {
    return set(draft, name, isBranch, at, retention, /* replacing= */ false);
  }

  /** Like {@link #create}, in place of a ref of that name and kind if there is one. */
  public static Ref replace(
      Draft draft, String name, boolean isBranch, At at, Retention retention) {
    return set(draft, name, isBranch, at, retention, /* replacing= */ true);
  }

  private static Ref set(
      Draft draft, String name, boolean isBranch, At at, Retention retention, boolean replacing) {
    String refusal =
        "Cannot create "
            + kind(isBranch)
            + " '"
            + name
            + "' in table "
            + draft.context().name()
            + ": ";
    SnapshotMetadata target = draft.resolve(at).snapshot();
    String problem = problem(name, isBranch, target, retention);
    if (problem != null) {
      throw new InvalidInputException(refusal + problem);
    }
    long id =
        target == null ? ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE) : target.id();
    SnapshotRef ref =
        new SnapshotRef(
            id,
            isBranch,
            retention.minSnapshots(),
            millis(retention.maxSnapshotAge()),
            millis(retention.maxRefAge()));
    draft.stage(
        (latest, context) -> {
          SnapshotRef twin = latest.refs().get(name);
          if (twin != null && !(replacing && twin.isBranch() == isBranch)) {
            throw new AlreadyExistsException(
                refusal
                    + "there is a "
                    + kind(twin.isBranch())
                    + " of that name. Drop it, or choose another name.");
          }
          MetadataEditor next = latest.edit();
          if (target == null) {
            next.addSnapshot(emptySnapshot(context, latest, id, next.timestampMs()));
          } else if (isBranch) {
            RequiredColumns.requireReadable(
                context,
                latest,
                Heads.stillThere(context, latest, target),
                "branch from",
                "Make a tag or a clone");
          } else {
            Heads.stillThere(context, latest, target);
          }
          return next.ref(name, ref).build();
        });
    return describe(name, ref);
  }

  /** The ref's snapshots stay until they expire. */
  public static void drop(Draft draft, String name, boolean isBranch) {
    String refusal =
        "Cannot drop "
            + kind(isBranch)
            + " '"
            + name
            + "' of table "
            + draft.context().name()
            + ": ";
    if (name.equals(SnapshotRef.MAIN)) {
      throw new InvalidInputException(
          refusal + "main is the table itself. Drop the table instead.");
    }
    draft.stage(
        (latest, context) -> {
          SnapshotRef ref = latest.refs().get(name);
          if (ref == null) {
            throw new NotFoundException(
                refusal
                    + "there is none. Its refs are "
                    + new TreeSet<>(latest.refs().keySet())
                    + ".");
          }
          if (ref.isBranch() != isBranch) {
            throw new InvalidInputException(
                refusal + "it is a " + kind(ref.isBranch()) + ". Drop it as one.");
          }
          return latest.edit().removeRef(name).build();
        });
  }

  private static @Nullable String problem(
      String name, boolean isBranch, @Nullable SnapshotMetadata target, Retention retention) {
    if (name.isBlank() || name.equals(SnapshotRef.MAIN)) {
      return "the name is "
          + (name.isBlank() ? "blank" : "the table's own branch")
          + ". Choose another name.";
    }
    if (!isBranch && target == null) {
      return "there is no snapshot at that point. Write to the table first.";
    }
    if (!isBranch && (retention.maxSnapshotAge() != null || retention.minSnapshots() != null)) {
      return "a tag keeps just one snapshot. Set only its greatest age.";
    }
    boolean positive =
        Objects.requireNonNullElse(retention.minSnapshots(), 1) > 0
            && Objects.requireNonNullElse(millis(retention.maxRefAge()), 1L) > 0
            && Objects.requireNonNullElse(millis(retention.maxSnapshotAge()), 1L) > 0;
    return positive
        ? null
        : "its retention must be at least a millisecond, and at least one snapshot.";
  }

  private static SnapshotMetadata emptySnapshot(
      TableContext context, TableMetadata metadata, long id, long timestampMs) {
    long sequenceNumber = metadata.formatVersion() == 1 ? 0 : metadata.lastSequenceNumber() + 1;
    Long firstRowId = metadata.formatVersion() < 3 ? null : metadata.nextRowId();
    Map<String, String> summary = new LinkedHashMap<>();
    summary.put(SnapshotMetadata.OPERATION, "append");
    summary.put(SnapshotMetadata.ACTION, "branch");
    Stream.of(
            "records",
            "files-size",
            "data-files",
            "delete-files",
            "position-deletes",
            "equality-deletes")
        .forEach(total -> summary.put("total-" + total, "0"));
    return new SnapshotMetadata(
        id,
        null,
        sequenceNumber,
        timestampMs,
        context.manifests().writeList(metadata, id, null, sequenceNumber, firstRowId, List.of()),
        List.of(),
        summary,
        metadata.currentSchemaId(),
        firstRowId,
        firstRowId == null ? null : 0L,
        Map.of());
  }

  private static Ref describe(String name, SnapshotRef ref) {
    return new Ref(
        name,
        ref.isBranch(),
        ref.snapshotId(),
        new Retention(
            duration(ref.maxRefAgeMs()),
            duration(ref.maxSnapshotAgeMs()),
            ref.minSnapshotsToKeep()));
  }

  private static String kind(boolean isBranch) {
    return isBranch ? "branch" : "tag";
  }

  private static @Nullable Long millis(@Nullable Duration duration) {
    return duration == null ? null : TimeUnit.MILLISECONDS.convert(duration);
  }

  private static @Nullable Duration duration(@Nullable Long millis) {
    return millis == null ? null : Duration.ofMillis(millis);
  }
}
