package io.varve.internal.mapping;

import static java.util.Objects.requireNonNull;

import io.varve.internal.vector.StructColumn;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds an app's objects from batches, matching properties to columns by name. Thread-safe. */
public final class InstanceReader<T> {
  private final Class<T> type;
  private final Getters getters;
  private final Schema schema;
  private final Getter.Factory instances;

  private InstanceReader(Class<T> type, Schema available, Getters getters) {
    if (!ClassProperties.hasProperties(type)) {
      throw new Misfit(
          "", "it is not a record, a bean or a like class of the app's own. Use one, or read rows");
    }
    ClassShape.of(type).requireBuildable("");
    this.type = type;
    this.getters = getters;
    int[] positions = getters.positions("", available.fields(), type);
    List<Integer> used =
        IntStream.of(positions).filter(at -> at >= 0).distinct().sorted().boxed().toList();
    List<Field> fields = used.stream().map(available.fields()::get).toList();
    schema = Schema.withIds(available.id(), fields, Set.of());
    instances =
        getters.instances(
            "", fields, JavaType.of(type), IntStream.of(positions).map(used::indexOf).toArray());
  }

  /** Checks that each property can hold its column, or is ahead of the table. */
  public static <T> InstanceReader<T> of(Class<T> type, Schema schema, Converters converters) {
    return of(type, schema, new Getters(converters, true));
  }

  /** Requires a column for every property, where the schema is a selection or is written back. */
  public static <T> InstanceReader<T> strict(Class<T> type, Schema schema, Converters converters) {
    return of(type, schema, new Getters(converters, false));
  }

  private static <T> InstanceReader<T> of(Class<T> type, Schema schema, Getters getters) {
    try {
      return new InstanceReader<>(type, schema, getters);
    } catch (Misfit e) {
      throw e.refusing("read rows as " + type.getSimpleName());
    }
  }

  /** The top-level columns that the class needs, whole and in the table's order. */
  public Schema schema() {
    return schema;
  }

  /** The first field inside the class's columns for which a nested class has no property. */
  public Optional<Field> firstOmitted() {
    return omitted(schema.fields(), JavaType.of(type)).findFirst();
  }

  private Stream<Field> omitted(Type stored, JavaType declared) {
    JavaType content = declared.optionalContent();
    if (content != null) {
      return omitted(stored, content);
    }
    if (getters.converter(stored, declared) != null) {
      return Stream.empty();
    }
    List<Field> fields = stored.fields();
    if (stored.kind() != Type.Kind.STRUCT) {
      return IntStream.range(0, fields.size())
          .boxed()
          .flatMap(i -> omitted(fields.get(i).type(), declared.argument(i)));
    }
    return ClassProperties.hasProperties(declared.raw())
        ? omitted(fields, declared)
        : Stream.empty();
  }

  private Stream<Field> omitted(List<Field> fields, JavaType declared) {
    List<Integer> positions =
        IntStream.of(getters.positions("", fields, declared.raw())).boxed().toList();
    List<Property> properties = ClassShape.of(declared.raw()).properties();
    return IntStream.range(0, fields.size())
        .boxed()
        .flatMap(
            i ->
                positions.contains(i)
                    ? omitted(
                        fields.get(i).type(), properties.get(positions.indexOf(i)).typeIn(declared))
                    : Stream.of(fields.get(i)));
  }

  /** The objects of a batch that has at least the columns of {@link #schema}. */
  public List<T> read(VectorBatch batch) {
    Getter rows =
        instances.on(new StructColumn(batch.size(), batch.select(schema).columns(), null));
    List<T> read = new ArrayList<>(batch.size());
    try {
      for (int row = 0; row < batch.size(); row++) {
        read.add(type.cast(requireNonNull(rows.get(row))));
      }
    } catch (Misfit e) {
      throw e.refusing("read a row as " + type.getSimpleName());
    }
    return read;
  }
}
