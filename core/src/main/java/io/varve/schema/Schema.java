package io.varve.schema;

import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.internal.mapping.RowTypes;
import io.varve.internal.text.Identifiers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table at one point in its life. Immutable.
 *
 * <p>Wherever a column is named, an exact name wins; otherwise case is ignored. A nested field is
 * named by its path, such as {@code address.city}, {@code tags.element} or {@code prices.value},
 * with double quotes around a part that contains a dot.
 */
public final class Schema {
  private final int id;
  private final Type struct;
  private final List<String> names;
  private final Set<Integer> identifierFieldIds;
  private final List<String> warnings;
  private final Map<Integer, Field> byId = new LinkedHashMap<>();
  private final Map<Integer, Field> parents = new HashMap<>();

  private Schema(int id, List<Field> fields, Set<Integer> identifierFieldIds) {
    this(id, fields, identifierFieldIds, List.of());
  }

  private Schema(
      int id, List<Field> fields, Set<Integer> identifierFieldIds, List<String> warnings) {
    this.id = id;
    this.warnings = List.copyOf(warnings);
    this.struct = Type.struct(fields);
    this.names = fields.stream().map(Field::name).toList();
    this.identifierFieldIds = Collections.unmodifiableSet(new TreeSet<>(identifierFieldIds));
    index(fields, null);
  }

  /** A schema of these columns, numbered afresh from 1. */
  public static Schema of(Field... fields) {
    return of(List.of(fields));
  }

  /** A schema of these columns, numbered afresh from 1. */
  public static Schema of(List<Field> fields) {
    return new Schema(0, number(fields, new AtomicInteger()), Set.of());
  }

  /**
   * A column for each property of a record, bean or like class, named in snake case. Primitives are
   * {@code not null}, and a {@code BigDecimal} is a {@code decimal(38, 18)}; {@link Column} says
   * otherwise.
   *
   * <p>A property is a getter with its setter, or a field, inherited or not. Static and {@code
   * transient} fields are none, nor is a private one without an accessor, a constructor parameter
   * or {@link Column}. JSON and JPA annotations have no effect. Classes may be private; on the
   * module path, open their package to {@code io.varve}. Kotlin's non-null types are optional
   * columns unless {@link Column#required}.
   *
   * @param converters those of the value classes that it holds
   */
  public static Schema of(Class<?> type, Converter<?>... converters) {
    return of(RowTypes.columnsOf(type, List.of(converters)));
  }

  /** A schema that keeps the IDs its fields already have, which must all differ. */
  public static Schema withIds(int schemaId, List<Field> fields, Set<Integer> identifierFieldIds) {
    return new Schema(schemaId, fields, identifierFieldIds);
  }

  /** Parses columns such as {@code id long not null, name string comment 'As on the door'}. */
  public static Schema parse(String text) {
    return of(SchemaParser.fields(text));
  }

  /** The schema's ID within its table. */
  public int id() {
    return id;
  }

  /** The top-level columns, in order. */
  public List<Field> fields() {
    return struct.fields();
  }

  /** The names of the top-level columns, in order. */
  public List<String> names() {
    return names;
  }

  /** Every field at every depth, each before those inside it. */
  public List<Field> allFields() {
    return List.copyOf(byId.values());
  }

  /** The IDs of the fields that identify a row; often none. */
  public Set<Integer> identifierFieldIds() {
    return identifierFieldIds;
  }

  /** A copy in which these columns identify a row. They are the default keys of an upsert. */
  public Schema withIdentifierFields(String... columns) {
    return new Schema(
        id, fields(), Stream.of(columns).map(name -> field(name).id()).collect(Collectors.toSet()));
  }

  /**
   * What other engines get wrong in the table that has this schema, and how to mend it. A table's
   * {@code schema} and the result of {@code evolve} tell; usually there is nothing.
   */
  public List<String> warnings() {
    return warnings;
  }

  /** An equal copy that has these {@link #warnings}. */
  public Schema withWarnings(List<String> others) {
    return new Schema(id, fields(), identifierFieldIds, others);
  }

  /** The field with this ID, at any depth. */
  public Optional<Field> find(int fieldId) {
    return Optional.ofNullable(byId.get(fieldId));
  }

  /** The field with this name or path. */
  public Optional<Field> find(String name) {
    int index = Identifiers.indexOf(names, name);
    if (index >= 0) {
      return Optional.of(fields().get(index));
    }
    Field found = null;
    for (String part : Identifiers.split(name)) {
      List<Field> level = found == null ? fields() : found.type().fields();
      index = Identifiers.indexOf(level.stream().map(Field::name).toList(), part);
      if (index < 0) {
        return Optional.empty();
      }
      found = level.get(index);
    }
    return Optional.ofNullable(found);
  }

  /**
   * The field with this name or path.
   *
   * @throws NotFoundException if there is none
   */
  public Field field(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new NotFoundException(
                    "There is no column '"
                        + name
                        + "'. The columns are: "
                        + String.join(", ", names)
                        + "."));
  }

  /** The fields from the top-level column down to this one; empty if the schema lacks it. */
  public List<Field> path(int fieldId) {
    Deque<Field> path = new ArrayDeque<>();
    for (Field field = byId.get(fieldId); field != null; field = parents.get(field.id())) {
      path.addFirst(field);
    }
    return List.copyOf(path);
  }

  /** The full name of a field, as {@link #find(String)} reads it; empty if the schema lacks it. */
  public String nameOf(int fieldId) {
    List<String> parts = path(fieldId).stream().map(Field::name).toList();
    String plain = Identifiers.join(parts);
    boolean shadowed = parts.size() > 1 && names.stream().anyMatch(plain::equalsIgnoreCase);
    return shadowed
        ? parts.stream().map(Identifiers::quote).collect(Collectors.joining("."))
        : plain;
  }

  private void index(List<Field> fields, @Nullable Field parent) {
    for (Field field : fields) {
      Field twin = byId.put(field.id(), field);
      if (twin != null) {
        throw new InvalidInputException(
            "Columns '"
                + twin.name()
                + "' and '"
                + field.name()
                + "' both have field ID "
                + field.id()
                + ".");
      }
      if (parent != null) {
        parents.put(field.id(), parent);
      }
      index(field.type().fields(), field);
    }
  }

  /** Numbers siblings before their children, so that the columns are 1 to n. */
  private static List<Field> number(List<Field> fields, AtomicInteger last) {
    int next = last.getAndAdd(fields.size());
    List<Field> numbered = new ArrayList<>();
    for (Field field : fields) {
      numbered.add(
          field
              .withId(++next)
              .withType(field.type().withFields(number(field.type().fields(), last))));
    }
    return numbered;
  }

  /** Schemas are equal if their fields and identifier fields are, whatever their own IDs. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that
        && struct.equals(that.struct)
        && identifierFieldIds.equals(that.identifierFieldIds);
  }

  @Override
  public int hashCode() {
    return struct.hashCode();
  }

  /** The names and types, as {@link #parse} reads them. */
  @Override
  public String toString() {
    return fields().stream().map(Field::toString).collect(Collectors.joining(", "));
  }
}
