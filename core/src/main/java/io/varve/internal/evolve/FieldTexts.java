package io.varve.internal.evolve;

import io.varve.internal.metadata.SortOrder;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.internal.transform.Transform;
import io.varve.schema.Schema;
import java.util.List;

/** Partition and sort fields as users write them. */
public final class FieldTexts {
  private FieldTexts() {}

  /** The default spec, without the placeholders that dropped fields leave in format v1. */
  public static List<String> partitionFields(TableMetadata metadata) {
    return metadata.spec().fields().stream()
        .filter(field -> !PartitionEdits.isVoid(field))
        .map(field -> Term.format(metadata.schema(), field.sourceId(), field.transform()))
        .toList();
  }

  /** Likewise, with each unusual name that no column has, since a new table may not take those. */
  public static List<String> namedPartitionFields(TableMetadata metadata) {
    Schema schema = metadata.schema();
    List<String> columns =
        schema.allFields().stream()
            .map(field -> SchemaTree.dottedName(schema, field.id()))
            .toList();
    return new PartitionEdits(metadata)
        .active().stream()
            .map(
                field -> {
                  String usual =
                      PartitionEdits.usualName(
                          schema, field.sourceId(), Transform.parse(field.transform()));
                  return Term.format(schema, field.sourceId(), field.transform())
                      + (field.name().equals(usual) || columns.contains(field.name())
                          ? ""
                          : " as " + Identifiers.token(field.name()));
                })
            .toList();
  }

  /** The default order. Nulls are first when ascending and last when descending, unless said. */
  public static List<String> sortFields(TableMetadata metadata) {
    return metadata.sortOrder().fields().stream()
        .map(
            field ->
                Term.format(metadata.schema(), field.sourceId(), field.transform())
                    + (field.ascending() ? "" : " desc")
                    + (field.nullsFirst() == field.ascending()
                        ? ""
                        : field.nullsFirst() ? " nulls first" : " nulls last"))
        .toList();
  }

  static SortOrder.SortField parseSortField(String text, Schema schema) {
    Cursor cursor = Term.cursor("sort field", text, schema);
    Term term = Term.parse(cursor, schema);
    boolean ascending = cursor.accept("asc") || !cursor.accept("desc");
    boolean nullsFirst = ascending;
    if (cursor.accept("nulls")) {
      nullsFirst = cursor.accept("first");
      if (!nullsFirst) {
        cursor.expect("last");
      }
    }
    cursor.expectEnd();
    return new SortOrder.SortField(
        List.of(term.source().id()), term.transform().text(), ascending, nullsFirst);
  }
}
