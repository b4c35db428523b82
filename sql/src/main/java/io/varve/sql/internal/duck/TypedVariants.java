package io.varve.sql.internal.duck;

import io.varve.data.Variant;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Layout;
import io.varve.internal.vector.ListColumn;
import io.varve.internal.vector.StructColumn;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A query sees a variant as JSON, in which a date, time, UUID, binary or NaN is a string. This
 * keeps one statement from reading such a value and storing the string in its place.
 */
final class TypedVariants {
  private volatile boolean supplied;

  /** Sees a batch on its way to DuckDB. May be called from any thread. */
  void noteSupplied(VectorBatch batch) {
    if (!supplied && anyIn(batch.schema().fields(), batch.columns())) {
      supplied = true;
    }
  }

  /** Sees the parameters of a query that is about to run. */
  void noteBound(SqlText query) {
    if (!supplied && query.variants().stream().anyMatch(variant -> !isJson(variant.toJava()))) {
      supplied = true;
    }
  }

  void requireNoneLost(VectorBatch result, SqlText query) {
    for (Field field : result.schema().fields()) {
      if (supplied && DuckTypes.hasVariant(List.of(field))) {
        throw new UnsupportedFeatureException(
            query.cannotHold(field.name())
                + "The statement reads a variant that holds a date, time, UUID, binary or NaN,"
                + " which SQL would turn into a string. Use the Java API, or varve export (Parquet) and"
                + " import, which keep them.");
      }
    }
  }

  private static boolean anyIn(List<Field> fields, List<Column> columns) {
    for (int i = 0; i < fields.size(); i++) {
      if (anyIn(fields.get(i).type(), columns.get(i))) {
        return true;
      }
    }
    return false;
  }

  private static boolean anyIn(Type type, Column column) {
    if (column instanceof StructColumn struct) {
      return anyIn(type.fields(), struct.fields());
    }
    if (column instanceof ListColumn lists) {
      return anyIn(Layout.elementType(type), lists.elements());
    }
    for (int row = 0; type.kind() == Type.Kind.VARIANT && row < column.size(); row++) {
      if (!column.isNull(row)
          && !isJson(Variant.fromBytes(((BytesColumn) column).bytes(row).array()).toJava())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isJson(@Nullable Object value) {
    if (value instanceof Map<?, ?> members) {
      return areJson(members.values());
    }
    if (value instanceof List<?> elements) {
      return areJson(elements);
    }
    if (value instanceof Number number) {
      return Double.isFinite(number.doubleValue());
    }
    return value == null || value instanceof Boolean || value instanceof String;
  }

  private static boolean areJson(Collection<?> values) {
    for (Object value : values) {
      if (!isJson(value)) {
        return false;
      }
    }
    return true;
  }
}
