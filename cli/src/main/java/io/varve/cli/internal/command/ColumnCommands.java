package io.varve.cli.internal.command;

import io.varve.Table;
import io.varve.cli.internal.imports.Retyping;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Identifiers;
import io.varve.internal.value.TextValues;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.SchemaChange;
import io.varve.schema.SchemaUpdate;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands that change one column. */
final class ColumnCommands {
  private ColumnCommands() {}

  /** The table, the column, and whether to commit. */
  static final class Target {
    @Parameters(index = "0", paramLabel = "TABLE", description = "namespace.name")
    String table;

    @Parameters(
        index = "1",
        paramLabel = "COLUMN",
        description = "A name, or a path such as address.city.")
    String column;

    @Option(
        names = "--dry-run",
        description = "Print whether the change is safe, breaking or illegal, and commit nothing.")
    boolean dryRun;

    @Mixin FormatOptions format;

    void evolve(VarveCommand varve, BiConsumer<Schema, SchemaUpdate> change) {
      Table target = dryRun ? varve.readTable(table) : varve.writeTable(table);
      Schema before = target.schema();
      List<SchemaChange> changes = target.evolveDryRun(update -> change.accept(before, update));
      if (dryRun) {
        report(varve, changes);
        return;
      }
      Schema after = target.evolve(update -> change.accept(before, update));
      varve.warnOfFork(table);
      varve
          .terminal()
          .note(
              after.equals(before)
                  ? "nothing to change"
                  : "schema "
                      + after.id()
                      + ": "
                      + changes.stream()
                          .map(SchemaChange::description)
                          .collect(Collectors.joining(", ")));
      after.warnings().stream()
          .filter(warning -> !before.warnings().contains(warning))
          .forEach(warning -> varve.terminal().note("warning: " + warning));
    }

    private void report(VarveCommand varve, List<SchemaChange> changes) {
      format
          .printer(varve)
          .print(
              "column string, change string, impact string, reason string",
              changes.stream()
                  .map(
                      change ->
                          List.of(
                              change.column(),
                              change.description(),
                              change.impact().name().toLowerCase(Locale.ROOT),
                              change.reason()))
                  .toList());
      if (changes.stream().anyMatch(change -> change.impact() == SchemaChange.Impact.ILLEGAL)) {
        throw new InvalidInputException("The change would be refused.");
      }
    }
  }

  /** What both a new and an existing column can be given. */
  static final class Details {
    @Option(
        names = "--comment",
        paramLabel = "TEXT",
        description = "The column's comment. Empty text removes it.")
    @Nullable String comment;

    @Option(
        names = "--default",
        paramLabel = "VALUE",
        description = "The value of rows that leave the column out. Needs format v3.")
    @Nullable String defaultValue;

    @Option(names = "--first", description = "Put the column first.")
    boolean first;

    @Option(
        names = "--after",
        paramLabel = "COLUMN",
        description = "Put the column after this one.")
    @Nullable String after;

    void check(VarveCommand varve) {
      if (first && after != null) {
        throw varve.usage("Give only one of --first and --after.");
      }
    }

    @Nullable String comment() {
      return comment == null || comment.isEmpty() ? null : comment;
    }

    @Nullable Object defaultValue(Type type) {
      return defaultValue == null ? null : TextValues.parse(type, defaultValue);
    }

    void place(SchemaUpdate update, String column) {
      if (first) {
        update.moveFirst(column);
      } else if (after != null) {
        update.moveAfter(column, after);
      }
    }
  }

  @Command(
      name = "add-column",
      description = "Add a column.",
      abbreviateSynopsis = true,
      footer = {"%nExample:", "  varve add-column sales.orders tax 'decimal(9,2)' --after amount"})
  static final class Add implements Runnable {
    @ParentCommand VarveCommand varve;
    @Mixin Target target;
    @Mixin Details details;

    @Parameters(
        index = "2",
        paramLabel = "TYPE",
        description = "Such as long, string or 'list<date>'.")
    String type;

    @Option(names = "--required", description = "Refuse null. Needs --default.")
    boolean required;

    @Override
    public void run() {
      details.check(varve);
      List<String> path = Identifiers.split(target.column);
      Type parsed = Type.parse(type);
      Field field =
          Field.optional(path.get(path.size() - 1), parsed)
              .withRequired(required)
              .withComment(details.comment())
              .withDefault(details.defaultValue(parsed));
      target.evolve(
          varve,
          (schema, update) -> {
            if (path.size() == 1) {
              update.add(field);
            } else {
              update.addTo(Identifiers.join(path.subList(0, path.size() - 1)), field);
            }
            if (details.first) {
              update.first();
            } else if (details.after != null) {
              update.after(details.after);
            }
          });
    }
  }

  @Command(
      name = "rename-column",
      description = "Rename a column. It keeps its values.",
      abbreviateSynopsis = true,
      footer = {"%nExample:", "  varve rename-column sales.orders tax tax_usd --dry-run"})
  static final class Rename implements Runnable {
    @ParentCommand VarveCommand varve;
    @Mixin Target target;

    @Parameters(index = "2", paramLabel = "NEW_NAME", description = "The name that it gets.")
    String newName;

    @Override
    public void run() {
      target.evolve(varve, (schema, update) -> update.rename(target.column, ownName(schema)));
    }

    /** A nested field's new name may be typed as a path, like its old one. */
    private String ownName(Schema schema) {
      String parent = target.column.substring(0, target.column.lastIndexOf('.') + 1);
      boolean nested = schema.names().stream().noneMatch(target.column::equalsIgnoreCase);
      return nested && newName.startsWith(parent) ? newName.substring(parent.length()) : newName;
    }
  }

  @Command(
      name = "drop-column",
      description = "Drop a column. Older snapshots keep it.",
      abbreviateSynopsis = true,
      footer = {"%nExample:", "  varve drop-column sales.orders notes"})
  static final class Drop implements Runnable {
    @ParentCommand VarveCommand varve;
    @Mixin Target target;

    @Override
    public void run() {
      target.evolve(varve, (schema, update) -> update.drop(target.column));
    }
  }

  @Command(
      name = "alter-column",
      description = "Widen, move or comment on a column, or allow or refuse null.",
      abbreviateSynopsis = true,
      footer = {
        "%nExamples:",
        "  varve alter-column sales.orders id --type long",
        "  varve alter-column sales.orders city --optional --comment 'Ships to'"
      })
  static final class Alter implements Runnable {
    @ParentCommand VarveCommand varve;
    @Mixin Target target;
    @Mixin Details details;

    @Option(
        names = "--type",
        paramLabel = "TYPE",
        description =
            "A wider type: long for int, double for float, or a decimal with more digits.")
    @Nullable String type;

    @Option(
        names = {"--optional", "--nullable"},
        description = "Let the column hold null.")
    boolean optional;

    @Option(names = "--required", description = "Refuse null, if every row has a value.")
    boolean required;

    @Option(
        names = "--rewrite",
        description = "With --type, convert to any type, by rewriting every row if need be.")
    boolean rewrite;

    @Override
    public void run() {
      details.check(varve);
      if (rewrite) {
        convert();
        return;
      }
      if (optional && required) {
        throw varve.usage("Give only one of --optional and --required.");
      }
      if (!optional
          && !required
          && !details.first
          && Stream.of(type, details.comment, details.defaultValue, details.after)
              .allMatch(Objects::isNull)) {
        throw varve.usage(
            "Say what to change: --type, --optional, --required, --comment, --default, --first or --after.");
      }
      try {
        target.evolve(varve, this::change);
      } catch (InvalidInputException e) {
        String message = String.valueOf(e.getMessage());
        throw type != null && message.contains("values cannot be read as")
            ? new InvalidInputException(message + " --rewrite does that in one step.", e)
            : e;
      }
    }

    private void convert() {
      if (type == null
          || target.dryRun
          || optional
          || required
          || details.first
          || Stream.of(details.comment, details.defaultValue, details.after)
              .anyMatch(Objects::nonNull)) {
        throw varve.usage("--rewrite goes with --type, and with no other change or --dry-run.");
      }
      Table table = varve.writeTable(target.table);
      Field field = table.schema().field(target.column);
      if (!table.schema().fields().contains(field)) {
        throw new InvalidInputException(
            "--rewrite converts top-level columns, and '" + target.column + "' is inside one.");
      }
      Type wanted = Type.parse(type);
      List<String> notes = new ArrayList<>();
      if (!field.type().equals(wanted)) {
        table.transaction(
            change -> Retyping.stage(table, change, Map.of(field.name(), wanted), notes::add));
        varve.warnOfFork(target.table);
      }
      notes.add("column '" + field.name() + "' is of type " + wanted);
      notes.forEach(varve.terminal()::note);
    }

    private void change(Schema schema, SchemaUpdate update) {
      String column = target.column;
      if (type != null) {
        update.promote(column, Type.parse(type));
      }
      if (optional) {
        update.makeOptional(column);
      }
      if (required) {
        update.makeRequired(column);
      }
      if (details.comment != null) {
        update.comment(column, details.comment());
      }
      if (details.defaultValue != null) {
        update.writeDefault(
            column,
            details.defaultValue(type == null ? schema.field(column).type() : Type.parse(type)));
      }
      details.place(update, column);
    }
  }
}
