package io.varve.cli.internal.imports;

import io.varve.Table;
import io.varve.Transaction;
import io.varve.error.InvalidInputException;
import io.varve.history.Commit;
import io.varve.history.Ref;
import io.varve.history.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that {@code --once} has loaded into a branch.
 *
 * <p>Each load sets the table property {@code varve-import.<snapshot ID>} to its time in
 * milliseconds and then, after spaces, each file's {@code content:name} {@link Fingerprint}. A
 * property outlives expiry, but does not go back with a rollback. So a load counts if its snapshot
 * is in the branch's history, or is older than all that is left of that history.
 *
 * <p>An upsert that changes nothing makes no snapshot. Its property is {@code
 * varve-import.<snapshot ID>.<content>}, after the snapshot that already had its rows.
 */
final class LoadedFiles {
  private static final String PROPERTY = "varve-import.";
  private static final String KEY = "varve-import-";
  private static final Pattern RECORD = Pattern.compile("\\d{1,18}( \\w++:\\w++)*+");

  private final Map<String, String> records;
  private final Map<Long, Snapshot> snapshots = new HashMap<>();
  private final Map<String, Instant> contents = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private final List<Counted> loads = new ArrayList<>();
  private final Instant started;
  private @Nullable Long head;

  private record Counted(Instant time, Set<String> contents) {}

  private LoadedFiles(Map<String, String> records, List<Snapshot> all) {
    this.records = records;
    all.forEach(snapshot -> snapshots.put(snapshot.id(), snapshot));
    // Never before a commit that came first, whatever that writer's clock said.
    started =
        all.stream()
            .map(Snapshot::committedAt)
            .reduce(Instant.now(), (one, other) -> one.isAfter(other) ? one : other);
  }

  static LoadedFiles ofNewTable() {
    return new LoadedFiles(Map.of(), List.of());
  }

  static LoadedFiles of(Table table, String branch) {
    while (true) {
      Map<String, String> records = records(table);
      Optional<Ref> head =
          table.refs().stream().filter(ref -> ref.name().equals(branch)).findFirst();
      LoadedFiles loaded = new LoadedFiles(records, table.snapshots());
      // Each call reads the latest commit, and they must agree.
      if (records.equals(records(table))
          && head.stream().allMatch(ref -> loaded.snapshots.containsKey(ref.snapshotId()))) {
        head.ifPresent(ref -> loaded.follow(ref.snapshotId()));
        return loaded;
      }
    }
  }

  private static Map<String, String> records(Table table) {
    return table.properties().entrySet().stream()
        .filter(property -> property.getKey().startsWith(PROPERTY))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private void follow(long headId) {
    head = headId;
    Set<String> history = new HashSet<>();
    Instant oldest = Instant.MIN;
    for (Long id = headId; id != null && history.add(PROPERTY + id); ) {
      Snapshot snapshot = snapshots.get(id);
      if (snapshot == null) {
        // An expired load still shows how far the history went, which a restore may have cut.
        String record = records.get(PROPERTY + id);
        oldest = record == null ? oldest : time(PROPERTY + id, record);
        break;
      }
      oldest = snapshot.committedAt();
      String picked = snapshot.summary().get("source-snapshot-id");
      if (picked != null) {
        history.add(PROPERTY + picked);
      }
      id = before(snapshot);
    }
    for (Map.Entry<String, String> record : records.entrySet()) {
      Instant time = time(record.getKey(), record.getValue());
      if (history.contains(ofSnapshot(record.getKey())) || time.isBefore(oldest)) {
        Set<String> own = new HashSet<>();
        for (String file : Stream.of(record.getValue().split(" ", -1)).skip(1).toList()) {
          own.add(file.substring(0, file.indexOf(':')));
          names.add(file.substring(file.indexOf(':') + 1));
        }
        loads.add(new Counted(time, own));
      }
    }
    loads.sort(Comparator.comparing(Counted::time));
    loads.forEach(load -> load.contents().forEach(content -> contents.put(content, load.time())));
  }

  /** A property's key, up to the end of its snapshot ID. */
  private static String ofSnapshot(String key) {
    int dot = key.indexOf('.', PROPERTY.length());
    return dot < 0 ? key : key.substring(0, dot);
  }

  /** The snapshot whose rows this one started from. */
  private static @Nullable Long before(Snapshot snapshot) {
    String restored = snapshot.summary().get("varve.restored-snapshot-id");
    return restored == null ? snapshot.parentId() : Long.valueOf(restored);
  }

  private static Instant time(String key, String record) {
    if (!RECORD.matcher(record).matches()) {
      throw new InvalidInputException(
          "The table property "
              + key
              + " is not as --once wrote it. Put its value back, or unset it to forget that load.");
    }
    return Instant.ofEpochMilli(Long.parseLong(record.split(" ", 2)[0]));
  }

  /** When this content was last loaded, if it was. */
  Optional<Instant> loadedAt(Fingerprint file) {
    return Optional.ofNullable(contents.get(file.content()));
  }

  /** Whether one load had just these files. */
  boolean hadTogether(List<Fingerprint> files) {
    Set<String> wanted = files.stream().map(Fingerprint::content).collect(Collectors.toSet());
    return loads.stream().anyMatch(load -> load.contents().equals(wanted));
  }

  /** Whether a loaded file was written again, with its old content, after a later load. */
  boolean cameBack(Fingerprint file) {
    return loadedAt(file)
        .flatMap(own -> loads.stream().map(Counted::time).filter(own::isBefore).findFirst())
        .filter(file::wasWrittenAfter)
        .isPresent();
  }

  /** Whether the branch has been written, but the table never with {@code --once}. */
  boolean missesEarlierWrites() {
    return head != null && records.isEmpty();
  }

  boolean hasNamesake(Fingerprint file) {
    return names.contains(file.name());
  }

  /**
   * The idempotency key of the next load. All runs that start from these records have the same, so
   * only one of them commits, however their files overlap.
   */
  String nextKey() {
    Set<String> used = keys(snapshots.values());
    // A load with no snapshot uses no key, and so must not move others on to the next.
    long number = records.keySet().stream().filter(key -> ofSnapshot(key).equals(key)).count();
    while (used.contains(KEY + number)) {
      number++;
    }
    return KEY + number;
  }

  /** Whether a load has taken the next key since these records were read. */
  boolean isOutdated(Table table) {
    return keys(table.snapshots()).contains(nextKey());
  }

  private static Set<String> keys(Collection<Snapshot> snapshots) {
    return snapshots.stream()
        .map(snapshot -> snapshot.summary().getOrDefault("varve.idempotency-key", ""))
        .collect(Collectors.toSet());
  }

  /** Stages the record of files whose rows are in the table once this write is. */
  void record(Transaction table, Commit write, List<Fingerprint> files) {
    files.forEach(Fingerprint::requireUnchanged);
    table.setProperties(
        Map.of(
            PROPERTY + (write.changed() ? write.snapshotId() : head + "." + files.get(0).content()),
            started.toEpochMilli()
                + files.stream()
                    .map(file -> " " + file.content() + ":" + file.name())
                    .collect(Collectors.joining())));
  }
}
