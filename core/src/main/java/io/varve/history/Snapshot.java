package io.varve.history;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table's rows.
 *
 * <p>Varve's operations are append, import, overwrite, delete, update, upsert, merge, restore,
 * clone, branch, cherry_pick, optimize, rewrite_manifests, erase_column and erase_rows. Other
 * engines' row counts may be those of whole files.
 *
 * @param id the snapshot ID
 * @param parentId the snapshot on which it was made, or null
 * @param version its version, or null if it was written under format v1
 * @param committedAt when it was made
 * @param operation what the user did, such as append, delete, upsert or restore; for other engines'
 *     commits, Iceberg's operation
 * @param schemaId the schema it was written under, or null if its writer did not say
 * @param rowsAdded rows inserted or updated
 * @param rowsRemoved rows deleted or updated
 * @param summary Iceberg's summary, with any properties that the writer added
 */
public record Snapshot(
    long id,
    @Nullable Long parentId,
    @Nullable Long version,
    Instant committedAt,
    String operation,
    @Nullable Integer schemaId,
    long rowsAdded,
    long rowsRemoved,
    Map<String, String> summary) {
  /** Copies the summary. */
  public Snapshot {
    summary = Collections.unmodifiableMap(new LinkedHashMap<>(summary));
  }
}
