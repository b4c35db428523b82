package io.varve.internal.evolve;

import io.varve.error.InvalidInputException;
import io.varve.internal.metadata.PartitionSpec;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The changes to columns. One that is refused throws a clause, and leaves the shape as it was. */
final class ColumnEdits {
  private final Shape shape;
  private final int formatVersion;
  private @Nullable Integer justAdded;

  ColumnEdits(Shape shape) {
    this.shape = shape;
    formatVersion = shape.base.formatVersion();
  }

  void add(@Nullable String parentName, Field field) {
    justAdded = null;
    Field parent = parentName == null ? null : shape.schema.field(parentName);
    if (parent != null) {
      if (parent.type().kind() != Type.Kind.STRUCT) {
        throw new InvalidInputException(
            "'"
                + parentName
                + "' is of type "
                + parent.type()
                + ", not a struct. A list's struct is its 'element', and a map's its 'value'");
      }
      refuseInKey(parent);
    }
    requireFreeName(parent, field.name(), -1);
    if (field.isRequired() && (field.initialDefault() == null || field.writeDefault() == null)) {
      throw new InvalidInputException(
          "existing rows have no value for a required column. Make it optional, or give it a default (format v3)");
    }
    Field added = shape.numbered(List.of(SchemaRules.admit(field, formatVersion))).get(0);
    shape.schema = SchemaTree.editChildren(shape.schema, parent, fields -> fields.add(added));
    justAdded = added.id();
  }

  /** Moves the column just added. */
  void place(@Nullable String sibling) {
    Field added = justAdded == null ? null : shape.schema.find(justAdded).orElse(null);
    if (added == null) {
      throw new InvalidInputException("no column was just added. Use moveFirst or moveAfter");
    }
    move(added, sibling);
  }

  void rename(String name, String newName) {
    Field field = member(name);
    requireFreeName(SchemaTree.parent(shape.schema, field.id()), newName, field.id());
    replace(field.withName(newName));
  }

  void drop(String name) {
    Field field = member(name);
    refuseInKey(field);
    Schema next =
        SchemaTree.editChildren(
            shape.schema,
            SchemaTree.parent(shape.schema, field.id()),
            fields -> fields.remove(field));
    Predicate<Integer> lost = id -> next.find(id).isEmpty() && shape.schema.find(id).isPresent();
    for (PartitionSpec.PartitionField partition : shape.partitions.active()) {
      if (partition.sourceIds().stream().anyMatch(lost)) {
        throw new InvalidInputException(
            "the table is partitioned by it. Drop partition field " + partition.name() + " first");
      }
    }
    if (formatVersion == 1
        && shape.partitions.everUsed().map(PartitionSpec.PartitionField::sourceId).anyMatch(lost)) {
      throw new InvalidInputException(
          "format v1 keeps a placeholder for the partition field once made from it, and Iceberg Java could no longer write to the table. Set the format version to 2 first");
    }
    if (shape.sortFields.stream().flatMap(sort -> sort.sourceIds().stream()).anyMatch(lost)) {
      throw new InvalidInputException("the table is sorted by it. Change the sort order first");
    }
    if (next.identifierFieldIds().stream().anyMatch(lost)) {
      throw new InvalidInputException(
          "it identifies a row. Change the identifier fields (the primary key) first");
    }
    shape.schema = next;
  }

  void move(String name, @Nullable String sibling) {
    move(member(name), sibling);
  }

  void makeOptional(String name) {
    Field field = shape.schema.field(name);
    refuseInKey(field);
    replace(field.withRequired(false));
  }

  void makeRequired(String name, SchemaEditor.Rows rows) {
    Field field = shape.schema.field(name);
    if (!field.isRequired()) {
      refuseInKey(field);
      Field required = field.withRequired(true);
      SchemaRules.admit(required, formatVersion);
      rows.requireFilled(shape.schema, field);
      replace(required);
    }
  }

  void comment(String name, @Nullable String comment) {
    replace(member(name).withComment(comment));
  }

  void promote(String name, Type type) {
    Field field = shape.schema.field(name);
    if (field.type().equals(type)) {
      return;
    }
    Promotions.check(field.type(), type, formatVersion);
    if (Promotions.changesPartitions(field, shape.partitions.everUsed())) {
      throw new InvalidInputException(
          "the table is or was partitioned by its value or bucket, which would change. Add a new column instead");
    }
    Type admitted = SchemaRules.admit(Field.optional(field.name(), type), formatVersion).type();
    replace(Promotions.widen(field, admitted.withFields(shape.numbered(admitted.fields()))));
  }

  void writeDefault(String name, @Nullable Object value) {
    Field field = member(name);
    replace(field.withWriteDefault(SchemaRules.defaultOf(field, value, formatVersion)));
  }

  void identifierFields(List<String> names) {
    Schema next = shape.schema.withIdentifierFields(names.toArray(String[]::new));
    SchemaRules.checkIdentifiers(next);
    shape.schema = next;
  }

  private void move(Field field, @Nullable String sibling) {
    Field parent = SchemaTree.parent(shape.schema, field.id());
    shape.schema =
        SchemaTree.editChildren(
            shape.schema,
            parent,
            fields -> {
              fields.remove(field);
              fields.add(sibling == null ? 0 : indexOf(fields, sibling) + 1, field);
            });
  }

  /** A sibling may be given by its own name or by its path. */
  private int indexOf(List<Field> siblings, String sibling) {
    int index = Identifiers.indexOf(siblings.stream().map(Field::name).toList(), sibling);
    if (index < 0) {
      index = siblings.indexOf(shape.schema.field(sibling));
    }
    if (index < 0) {
      throw new InvalidInputException(
          "'" + sibling + "' is not another field of the same struct. Name one of its siblings");
    }
    return index;
  }

  private void replace(Field field) {
    Schema next = SchemaTree.replace(shape.schema, field);
    SchemaRules.checkIdentifiers(next);
    shape.schema = next;
  }

  /** A column or a struct's field, as opposed to the fixed parts of a list or map. */
  private Field member(String name) {
    Field field = shape.schema.field(name);
    Field parent = SchemaTree.parent(shape.schema, field.id());
    if (parent != null && parent.type().kind() != Type.Kind.STRUCT) {
      throw new InvalidInputException(
          "it is a fixed part of '" + parent.name() + "'. Change that column instead");
    }
    return field;
  }

  private void refuseInKey(Field field) {
    if (SchemaTree.isInKey(shape.schema, field.id())) {
      throw new InvalidInputException(
          "that would change which keys of a map are equal. Add a new map column instead");
    }
  }

  /** Case is ignored, since engines that ignore it could read neither column. */
  private void requireFreeName(@Nullable Field parent, String name, int ownId) {
    for (Field sibling : SchemaTree.children(shape.schema, parent)) {
      if (sibling.id() != ownId && sibling.name().equalsIgnoreCase(name)) {
        throw new InvalidInputException(
            "there is already a column '"
                + shape.schema.nameOf(sibling.id())
                + "'. Choose another name");
      }
    }
  }
}
