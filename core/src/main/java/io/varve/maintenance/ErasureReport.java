package io.varve.maintenance;

import io.varve.history.Commit;
import java.util.List;

/**
 * What erasing a column or rows did.
 *
 * <p>For each copy: erase in a clone, or in the table that this one was cloned from, or purge it
 * (undrop a dropped one to erase in it); erase wherever a feed's reader put the rows; a writer's
 * log may hold rows that were not committed, and is replayed only when forced; delete a file that
 * was imported in place, or is another program's; and for a young file that another engine has not
 * committed, erase again with {@code force()} once no other engine is writing.
 *
 * @param commits the new snapshot on each branch
 * @param copies the files, tables, feeds and writers' logs that may still hold the values, and that
 *     this table cannot change
 */
public record ErasureReport(
    String summary,
    List<Commit> commits,
    long filesRewritten,
    long filesDeleted,
    List<String> copies,
    List<String> warnings)
    implements Report {}
