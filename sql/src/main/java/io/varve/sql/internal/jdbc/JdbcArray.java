package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.varve.data.Row;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An {@link Array}: a list that was read, or that is to be a parameter. */
final class JdbcArray extends Facade<Array> {
  private final Type type;
  private final List<?> elements;

  /** The type is the elements'. */
  JdbcArray(Type type, List<?> elements) {
    super(Array.class);
    this.type = type;
    this.elements = elements;
  }

  static Array of(String typeName, @Nullable Object[] elements) throws SQLException {
    // The elements bring their own precision.
    Type type =
        typeName.matches("(?i)decimal|numeric") ? Type.decimal(38, 0) : JdbcTypes.parse(typeName);
    return new JdbcArray(type, (List<?>) requireNonNull(Parameters.of(elements, null))).self;
  }

  /** Those of any driver's array; our own do not pass through {@code java.sql}'s classes. */
  static Object elements(Array array) throws SQLException {
    return Proxy.isProxyClass(array.getClass())
            && Proxy.getInvocationHandler(array) instanceof JdbcArray own
        ? own.elements
        : array.getArray();
  }

  public String getBaseTypeName() {
    return JdbcTypes.name(type);
  }

  public int getBaseType() {
    return JdbcTypes.code(type);
  }

  public Object getArray() throws SQLException {
    return as(JdbcTypes.javaClass(type));
  }

  public Object getArray(long index, int count) throws SQLException {
    int from = SqlErrors.position("element", Math.toIntExact(index), elements.size());
    SqlErrors.requireNotNegative("count", count);
    int to = from + Math.min(count, elements.size() - from);
    return new JdbcArray(type, elements.subList(from, to)).getArray();
  }

  public ResultSet getResultSet() throws SQLException {
    Schema schema = Schema.of(Field.required("INDEX", Type.INT), Field.optional("VALUE", type));
    return JdbcResultSet.of(
        schema,
        IntStream.range(0, elements.size())
            .mapToObj(i -> Row.of("INDEX", i + 1, "VALUE", elements.get(i)))
            .toList());
  }

  public void free() {}

  @Override
  public String toString() {
    return elements.toString();
  }

  Object as(Class<?> component) throws SQLException {
    Class<?> boxed = MethodType.methodType(component).wrap().returnType();
    Object array = java.lang.reflect.Array.newInstance(component, elements.size());
    for (int i = 0; i < elements.size(); i++) {
      Object element = Conversions.read(type, elements.get(i), boxed, null);
      if (element == null && component.isPrimitive()) {
        throw new SQLDataException("An array of " + component + " cannot hold a null.", "22002");
      }
      java.lang.reflect.Array.set(array, i, element);
    }
    return array;
  }
}
