package io.varve.internal.evolve;

import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.internal.metadata.MetadataEditor;
import io.varve.internal.metadata.PartitionSpec;
import io.varve.internal.metadata.PartitionSpec.PartitionField;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.internal.transform.Transform;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The next default spec of a table, as it is being changed. */
final class PartitionEdits {
  private final TableMetadata base;
  private final List<PartitionField> fields;
  private int lastId;

  PartitionEdits(TableMetadata base) {
    this.base = base;
    fields = new ArrayList<>(base.spec().fields());
    lastId = base.lastPartitionId();
  }

  static boolean isVoid(PartitionField field) {
    return Transform.parse(field.transform()).kind() == Transform.Kind.VOID;
  }

  /** The fields of the next spec and of every earlier one. */
  Stream<PartitionField> everUsed() {
    return Stream.concat(
        fields.stream(), base.specs().stream().flatMap(spec -> spec.fields().stream()));
  }

  List<PartitionField> active() {
    return fields.stream().filter(field -> !isVoid(field)).toList();
  }

  void add(String text, Schema schema) {
    Cursor cursor = Term.cursor("partition field", text, schema);
    Term term = Term.parse(cursor, schema);
    String alias = cursor.accept("as") ? cursor.name() : null;
    cursor.expectEnd();
    if (fields.stream().anyMatch(term::matches)) {
      throw new InvalidInputException("the table is partitioned by it already");
    }
    // In v1 a field's ID is its position, so only an unsaved drop can be taken back.
    PartitionField earlier =
        (base.formatVersion() == 1 ? base.spec().fields().stream() : everUsed())
            .filter(term::matches)
            .findFirst()
            .orElse(null);
    int id = earlier == null ? lastId + 1 : earlier.id();
    String name =
        alias != null ? alias : earlier != null ? earlier.name() : nameFor(term, id, schema);
    if (alias != null && (alias.isEmpty() || !isFree(alias, term, id, schema))) {
      throw new InvalidInputException(
          "a column or another partition field is named '" + alias + "'. Choose another name");
    }
    lastId = Math.max(lastId, id);
    PartitionField added =
        new PartitionField(List.of(term.source().id()), id, name, term.transform().text());
    if (fields.stream().anyMatch(field -> field.id() == id)) {
      fields.replaceAll(field -> field.id() == id ? added : field);
    } else {
      fields.add(added);
    }
  }

  void drop(String text, Schema schema) {
    List<PartitionField> active = active();
    int named = Identifiers.indexOf(active.stream().map(PartitionField::name).toList(), text);
    if (named >= 0) {
      remove(active.get(named));
      return;
    }
    Cursor cursor = Term.cursor("partition field", text, schema);
    Term term = Term.parse(cursor, schema);
    cursor.expectEnd();
    remove(
        active.stream()
            .filter(term::matches)
            .findFirst()
            .orElseThrow(
                () ->
                    new NotFoundException(
                        "the table is not partitioned by it. Its partition fields are "
                            + active.stream()
                                .map(
                                    field ->
                                        Term.format(schema, field.sourceId(), field.transform()))
                                .toList())));
  }

  void remove(PartitionField dropped) {
    if (base.formatVersion() == 1) {
      fields.set(
          fields.indexOf(dropped),
          new PartitionField(dropped.sourceIds(), dropped.id(), dropped.name(), "void"));
    } else {
      fields.remove(dropped);
    }
  }

  /**
   * Saves the spec. Iceberg Java binds every spec, old ones too, to the current schema, and cannot
   * load a table in which a partition field has the name of a column other than its source. Stored
   * partitions are found by field ID, so such a field is renamed wherever it occurs.
   */
  void save(MetadataEditor editor, Schema schema) {
    if (base.formatVersion() > 1) {
      fields.removeIf(field -> isVoid(field) && schema.find(field.sourceId()).isEmpty());
    }
    if (!fields.equals(base.spec().fields())) {
      editor.defaultSpec(fields);
    }
    Map<String, Integer> columns = new HashMap<>();
    schema
        .allFields()
        .forEach(field -> columns.put(SchemaTree.dottedName(schema, field.id()), field.id()));
    Set<String> taken = new HashSet<>(columns.keySet());
    everUsed().forEach(field -> taken.add(field.name()));
    Map<String, Integer> owners = new HashMap<>();
    fields.forEach(field -> owners.merge(field.name(), field.id(), (first, later) -> later));
    UnaryOperator<PartitionField> settle =
        field -> {
          String name = field.name();
          if (columns.getOrDefault(name, field.sourceId()) == field.sourceId()
              && owners.getOrDefault(name, field.id()) == field.id()) {
            return field;
          }
          while (taken.contains(name)) {
            name += "_" + field.id();
          }
          return new PartitionField(field.sourceIds(), field.id(), name, field.transform());
        };
    editor.replaceSpecs(
        spec -> new PartitionSpec(spec.id(), spec.fields().stream().map(settle).toList()));
  }

  /** The name that a field gets if it is given none, and this one is free. */
  static String usualName(Schema schema, int sourceId, Transform transform) {
    String column = SchemaTree.dottedName(schema, sourceId);
    return switch (transform.kind()) {
      case IDENTITY -> column;
      case TRUNCATE -> column + "_trunc";
      default -> column + "_" + transform.kind().name().toLowerCase(Locale.ROOT);
    };
  }

  private String nameFor(Term term, int id, Schema schema) {
    Transform transform = term.transform();
    String name = usualName(schema, term.source().id(), transform);
    if (transform.kind() == Transform.Kind.IDENTITY) {
      return name;
    }
    while (!isFree(name, term, id, schema)) {
      name += "_" + (transform.parameter() > 0 ? transform.parameter() : id);
    }
    return name;
  }

  private boolean isFree(String name, Term term, int id, Schema schema) {
    boolean identity = term.transform().kind() == Transform.Kind.IDENTITY;
    return everUsed().noneMatch(field -> field.name().equals(name) && field.id() != id)
        && schema.allFields().stream()
            .filter(column -> !identity || column.id() != term.source().id())
            .noneMatch(column -> SchemaTree.dottedName(schema, column.id()).equals(name));
  }
}
