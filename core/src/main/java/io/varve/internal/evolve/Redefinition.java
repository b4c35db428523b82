package io.varve.internal.evolve;

import io.varve.error.InvalidInputException;
import io.varve.error.VarveException;
import io.varve.internal.metadata.PartitionSpec.PartitionField;
import io.varve.internal.metadata.TableMetadata;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Gives a table another schema, spec and sort order as a whole. A field keeps its ID only if its
 * name matches and the values stored under that ID can be read as its type.
 */
public final class Redefinition {
  private final Shape shape;

  private Redefinition(TableMetadata metadata) {
    shape = new Shape(metadata);
  }

  /** The IDs that the schema's own fields have are ignored. */
  public static TableMetadata apply(
      String table,
      TableMetadata metadata,
      Schema schema,
      List<String> partitionFields,
      List<String> sortFields) {
    Redefinition next = new Redefinition(metadata);
    try {
      next.setSchema(NewTables.admitted(schema, metadata.formatVersion()));
      next.setLayout(partitionFields, sortFields);
    } catch (VarveException e) {
      throw SchemaRules.refusal("replace table " + table, e);
    }
    return next.shape.save(table);
  }

  private void setSchema(Schema given) {
    shape.schema =
        Schema.withIds(0, matched(shape.base.schema().fields(), given.fields()), Set.of())
            .withIdentifierFields(
                given.identifierFieldIds().stream().map(given::nameOf).toArray(String[]::new));
    if (shape.base.formatVersion() > 1) {
      return;
    }
    for (PartitionField field : shape.base.spec().fields()) {
      if (shape.schema.find(field.sourceId()).isEmpty()) {
        throw new InvalidInputException(
            "format v1 keeps a placeholder for partition field "
                + field.name()
                + ", whose column would go, and Iceberg Java could no longer write to the table."
                + " Set the format version to 2");
      }
    }
  }

  private void setLayout(List<String> partitionFields, List<String> sortFields) {
    shape.partitions.active().forEach(shape.partitions::remove);
    partitionFields.forEach(field -> shape.partitions.add(field, shape.schema));
    shape.sortFields =
        sortFields.stream().map(text -> FieldTexts.parseSortField(text, shape.schema)).toList();
  }

  private List<Field> matched(List<Field> old, List<Field> given) {
    List<Field> fields = new ArrayList<>();
    for (Field field : given) {
      fields.add(
          predecessor(old, field)
              .map(before -> continued(before, field))
              .orElseGet(() -> shape.numbered(List.of(field)).get(0)));
    }
    return fields;
  }

  /** An initial default describes files that exist, so it stays with its field ID. */
  private Field continued(Field old, Field field) {
    Type type = field.type();
    Field widened = type.isNested() || old.type().equals(type) ? old : Promotions.widen(old, type);
    return field
        .withId(old.id())
        .withType(type.withFields(matched(old.type().fields(), type.fields())))
        .withDefault(widened.initialDefault())
        .withWriteDefault(field.writeDefault());
  }

  private Optional<Field> predecessor(List<Field> old, Field field) {
    return old.stream()
        .filter(before -> before.name().equals(field.name()) && holds(field.type(), before))
        .findFirst();
  }

  /** A struct lives on in any field that it keeps, and a map's keys must stay as they are. */
  private boolean holds(Type type, Field old) {
    if (!type.isNested() || type.kind() != old.type().kind()) {
      return type.equals(old.type())
          || Promotions.admits(old, type, shape.base.formatVersion(), shape.partitions.everUsed());
    }
    List<Field> before = old.type().fields();
    List<Field> parts = type.fields();
    return switch (type.kind()) {
      case STRUCT -> parts.stream().anyMatch(part -> predecessor(before, part).isPresent());
      case LIST -> holds(parts.get(0).type(), before.get(0));
      default ->
          parts.get(0).type().toString().equals(before.get(0).type().toString())
              && holds(parts.get(1).type(), before.get(1));
    };
  }
}
