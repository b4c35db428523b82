package io.varve.internal.mapping;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The declared type of a property, or of something inside one. */
record JavaType(Class<?> raw, List<JavaType> arguments) {
  static final JavaType ANY = of(Object.class);

  static JavaType of(Class<?> type) {
    return new JavaType(type, type.isArray() ? List.of(of(type.getComponentType())) : List.of());
  }

  /** A type argument, or an array's element; Object if none was declared. */
  JavaType argument(int index) {
    return index < arguments.size() ? arguments.get(index) : ANY;
  }

  Class<?> boxed() {
    return MethodType.methodType(raw).wrap().returnType();
  }

  /** What an Optional of any kind holds; null if this is not one. */
  @Nullable JavaType optionalContent() {
    if (raw == OptionalInt.class) {
      return of(Integer.class);
    }
    if (raw == OptionalLong.class) {
      return of(Long.class);
    }
    if (raw == java.util.OptionalDouble.class) {
      return of(Double.class);
    }
    return raw == Optional.class ? argument(0) : null;
  }

  /** The type of a member of a class, which may bind the type variables of its superclasses. */
  static JavaType of(java.lang.reflect.Type type, Class<?> owner) {
    return of(type, of(owner));
  }

  /** The same where the class's own type variables may have arguments. */
  static JavaType of(java.lang.reflect.Type type, JavaType owner) {
    if (type instanceof ParameterizedType generic) {
      return new JavaType(
          (Class<?>) generic.getRawType(),
          Stream.of(generic.getActualTypeArguments()).map(part -> of(part, owner)).toList());
    }
    if (type instanceof GenericArrayType array) {
      JavaType element = of(array.getGenericComponentType(), owner);
      return new JavaType(element.raw.arrayType(), List.of(element));
    }
    if (type instanceof WildcardType wildcard) {
      return of(wildcard.getUpperBounds()[0], owner);
    }
    return type instanceof TypeVariable<?> variable ? bound(variable, owner) : of((Class<?>) type);
  }

  private static JavaType bound(TypeVariable<?> variable, JavaType owner) {
    int index = List.of(variable.getGenericDeclaration().getTypeParameters()).indexOf(variable);
    if (variable.getGenericDeclaration().equals(owner.raw)) {
      return owner.argument(index);
    }
    for (Class<?> level = owner.raw; level != null; level = level.getSuperclass()) {
      if (level.getGenericSuperclass() instanceof ParameterizedType parent
          && parent.getRawType().equals(variable.getGenericDeclaration())) {
        java.lang.reflect.Type argument = parent.getActualTypeArguments()[index];
        return argument.equals(variable) ? ANY : of(argument, owner);
      }
    }
    return ANY;
  }
}
