package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.Transaction;
import io.varve.error.VarveException;
import io.varve.schema.Schema;
import io.varve.schema.SchemaChange;
import io.varve.schema.SchemaUpdate;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A change to a table's columns, key, partitioning or order, which can be made or only judged.
 *
 * @param done says what it did
 * @param needless whether a refusal only means that the table is as IF EXISTS or IF NOT EXISTS
 *     wants
 */
record Evolution(
    String done, Edit edit, Predicate<Schema> skipped, Predicate<VarveException> needless) {
  private static final String NOTHING = "nothing to change";

  /** Records the changes, given the schema as it stands. */
  interface Edit {
    void apply(SchemaUpdate update, Schema schema, Call call);
  }

  Evolution(String done, Edit edit) {
    this(done, edit, schema -> false, refusal -> false);
  }

  static Evolution of(String done, Consumer<SchemaUpdate> changes) {
    return new Evolution(done, (update, schema, call) -> changes.accept(update));
  }

  /** Runs a change that says what it did, and adds any warning that the table did not have. */
  static Action changing(List<String> name, BiFunction<Transaction, Call, String> change) {
    return call -> {
      String table = call.wholeTable(name);
      return call.session()
          .redefine(
              table,
              false,
              editor -> {
                List<String> known = editor.schema().warnings();
                String done = change.apply(editor, call);
                return Outcome.saying(table + ": " + done).warning(known, editor.schema());
              });
    };
  }

  Evolution unless(Predicate<VarveException> refusal) {
    return new Evolution(done, edit, skipped, refusal);
  }

  /** The same, with nothing to do if the schema passes a test. */
  Evolution skippedIf(Predicate<Schema> test) {
    return new Evolution(done, edit, test, needless);
  }

  Action on(List<String> name) {
    return changing(
        name,
        (editor, call) -> {
          Schema schema = editor.schema();
          if (skipped.test(schema)) {
            return NOTHING;
          }
          try {
            editor.evolve(update -> edit.apply(update, schema, call));
            return done;
          } catch (VarveException e) {
            if (needless.test(e)) {
              return NOTHING;
            }
            throw e;
          }
        });
  }

  Action dryRunOn(List<String> name) {
    return Action.alone(
        "DRY RUN",
        call -> {
          Table table = call.catalog().table(call.sourceTable(name));
          Schema schema = table.schema();
          List<SchemaChange> changes =
              skipped.test(schema)
                  ? List.of()
                  : table.evolveDryRun(update -> edit.apply(update, schema, call));
          return Outcome.of(
              Rows.of(
                  "change string not null, impact string not null, reason string not null",
                  changes.stream()
                      .map(
                          change ->
                              Listings.row(
                                  change.description(),
                                  change.impact().name().toLowerCase(Locale.ROOT),
                                  change.reason()))));
        });
  }
}
