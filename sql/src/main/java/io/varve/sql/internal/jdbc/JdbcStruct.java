package io.varve.sql.internal.jdbc;

import io.varve.data.Row;
import io.varve.schema.Type;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Struct}: a row that was read, or that is to be a parameter. */
record JdbcStruct(Type type, Row row) implements Struct {
  static Struct of(String typeName, @Nullable Object[] attributes) throws SQLException {
    Type type = JdbcTypes.parse(typeName);
    if (type.kind() != Type.Kind.STRUCT || type.fields().size() != attributes.length) {
      throw SqlErrors.misuse(
          "Give a type such as struct<city: string, zip: int>, and one attribute for each field.");
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < attributes.length; i++) {
      values.put(type.fields().get(i).name(), Parameters.of(attributes[i], null));
    }
    return new JdbcStruct(type, Row.from(values));
  }

  @Override
  public String getSQLTypeName() {
    return type.toString();
  }

  @Override
  public @Nullable Object[] getAttributes() throws SQLException {
    @Nullable Object[] attributes = new Object[type.fields().size()];
    for (int i = 0; i < attributes.length; i++) {
      attributes[i] = Conversions.read(type.fields().get(i).type(), row.get(i), Object.class, null);
    }
    return attributes;
  }

  @Override
  public @Nullable Object[] getAttributes(Map<String, Class<?>> classes) throws SQLException {
    if (!classes.isEmpty()) {
      throw SqlErrors.unsupported("type maps");
    }
    return getAttributes();
  }

  @Override
  public String toString() {
    return row.toString();
  }
}
