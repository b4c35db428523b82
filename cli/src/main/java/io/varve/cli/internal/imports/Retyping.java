package io.varve.cli.internal.imports;

import io.varve.Scan;
import io.varve.Table;
import io.varve.Transaction;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.history.Ref;
import io.varve.internal.text.Identifiers;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.TextValues;
import io.varve.internal.vector.Cells;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.SchemaChange;
import io.varve.schema.SchemaUpdate;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Changes the types of top-level columns. Where Iceberg has no promotion, a new field takes the old
 * one's name and place, and every row is rewritten.
 */
public final class Retyping {
  private Retyping() {}

  /** Whether a change of metadata alone gives a column this type. */
  public static boolean isPromotion(Table table, String column, Type type) {
    return table.evolveDryRun(update -> update.promote(column, type)).stream()
        .noneMatch(change -> change.impact() == SchemaChange.Impact.ILLEGAL);
  }

  /**
   * Stages the changes.
   *
   * @param types by the columns' exact names
   */
  public static void stage(
      Table table, Transaction transaction, Map<String, Type> types, Consumer<String> notes) {
    Map<String, Type> rewritten = new LinkedHashMap<>();
    types.forEach(
        (column, type) -> {
          if (isPromotion(table, Identifiers.quote(column), type)) {
            transaction.evolve(update -> update.promote(Identifiers.quote(column), type));
          } else {
            rewritten.put(column, type);
          }
        });
    if (!rewritten.isEmpty()) {
      requireOneBranch(table);
      rewrite(transaction, rewritten);
      notes.accept(
          "Changing the type of "
              + String.join(", ", rewritten.keySet())
              + " rewrites every row. To go back to an earlier version use RESTORE: after a"
              + " rollback the column would be null.");
    }
  }

  /** Branches share one schema, so the others would read the new field as null. */
  private static void requireOneBranch(Table table) {
    List<String> others =
        table.refs().stream()
            .filter(Ref::isBranch)
            .map(Ref::name)
            .filter(name -> !name.equals(Destination.MAIN))
            .toList();
    if (!others.isEmpty()) {
      throw new InvalidInputException(
          "This change of type rewrites one branch of table "
              + table.name()
              + ", and the others would lose the column's values. First publish or drop every"
              + " branch but main: "
              + String.join(", ", others)
              + ".");
    }
  }

  private static void rewrite(Transaction table, Map<String, Type> types) {
    Schema before = table.schema();
    Scan rows = table.scan();
    String[] identifiers =
        before.identifierFieldIds().stream().map(before::nameOf).toArray(String[]::new);
    List<Field> changed =
        before.fields().stream().filter(field -> types.containsKey(field.name())).toList();
    Schema after =
        table.evolve(
            update -> {
              update.identifierFields();
              changed.forEach(field -> replace(update, before, field, types));
            });
    table.overwrite(rows.batches().map(batch -> convert((VectorBatch) batch, after)));
    table.evolve(
        update -> {
          changed.stream()
              .filter(Field::isRequired)
              .forEach(field -> update.makeRequired(Identifiers.quote(field.name())));
          update.identifierFields(identifiers);
        });
  }

  private static void replace(
      SchemaUpdate update, Schema schema, Field old, Map<String, Type> types) {
    Type type = types.getOrDefault(old.name(), old.type());
    if (old.type().isNested() || type.isNested()) {
      throw new InvalidInputException(
          "Cannot convert column '" + old.name() + "' to or from a struct, list or map.");
    }
    String name = Identifiers.quote(old.name());
    // Added before the old one is dropped, which may be the table's only column.
    String aside = "converted_" + old.id() + "_" + schema.id();
    update
        .add(Field.optional(aside, type).withComment(old.comment()))
        .after(name)
        .drop(name)
        .rename(aside, old.name());
    if (old.writeDefault() != null) {
      Object stored = convert(old, JavaValues.toStored(old.type(), old.writeDefault()), type);
      update.writeDefault(name, stored == null ? null : JavaValues.toJava(type, stored));
    }
  }

  private static Batch convert(VectorBatch batch, Schema after) {
    List<Column> columns = new ArrayList<>(batch.columns());
    for (int i = 0; i < columns.size(); i++) {
      Field from = batch.schema().fields().get(i);
      Field to = after.fields().get(i);
      if (from.id() != to.id()) {
        List<@Nullable Object> values = new ArrayList<>(batch.size());
        for (int row = 0; row < batch.size(); row++) {
          values.add(convert(from, Cells.stored(from.type(), columns.get(i), row), to.type()));
        }
        columns.set(i, Columns.of(to.type(), values));
      }
    }
    return new VectorBatch(after, batch.size(), columns);
  }

  /** Numbers convert exactly or not at all, and other values go through their text. */
  private static @Nullable Object convert(Field from, @Nullable Object stored, Type to) {
    if (stored == null) {
      return null;
    }
    try {
      if (JavaValues.toJava(from.type(), stored) instanceof Number number
          && Number.class.isAssignableFrom(JavaValues.javaClass(to))) {
        return JavaValues.toStored(to, number);
      }
      String text = TextValues.format(from.type(), stored);
      return text.isBlank() && !to.equals(Type.STRING)
          ? null
          : JavaValues.toStored(to, TextValues.parse(to, text));
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "Cannot convert column '"
              + from.name()
              + "' to "
              + to
              + ": "
              + e.getMessage()
              + ". Update that value, or choose another type, such as string.",
          e);
    }
  }
}
