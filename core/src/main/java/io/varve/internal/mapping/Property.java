package io.varve.internal.mapping;

import io.varve.schema.Column;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One value of an app's class: a field with whatever accessors it has, or a getter and a setter.
 *
 * @param hidden whether it is a private field that no method shows
 */
record Property(
    String name,
    JavaType type,
    @Nullable Field field,
    @Nullable Method getter,
    @Nullable Method setter,
    @Nullable Column annotation,
    boolean hidden) {

  /** Its type in one use of its class, such as {@code Pair<Point, String>}. */
  JavaType typeIn(JavaType owner) {
    return JavaType.of(
        field != null
            ? field.getGenericType()
            : Objects.requireNonNull(getter).getGenericReturnType(),
        owner);
  }

  boolean isRenamed() {
    return annotation != null && !annotation.value().isEmpty();
  }

  String column() {
    return annotation != null && isRenamed() ? annotation.value() : name;
  }

  boolean isRequired() {
    return type.raw().isPrimitive() || (annotation != null && annotation.required());
  }

  boolean isIgnored() {
    return (annotation != null && annotation.ignore())
        || (field != null && Modifier.isTransient(field.getModifiers()));
  }

  boolean isFinal() {
    return field != null && Modifier.isFinal(field.getModifiers());
  }
}
