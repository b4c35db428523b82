package io.varve.sql.internal.statement;

import static java.util.Objects.requireNonNull;

import io.varve.internal.text.Cursor;
import io.varve.schema.Type;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.syntax.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The arguments of a procedure, given by position or by name. */
final class Arguments {
  private final Map<String, Value> values = new HashMap<>();

  private Arguments() {}

  /** The first {@code required} of the names must be given. */
  static Arguments parse(Cursor cursor, int required, String... names) {
    Arguments arguments = new Arguments();
    if (!cursor.accept("(", ")") && cursor.accept("(")) {
      do {
        arguments.parseOne(cursor, List.of(names));
      } while (cursor.accept(","));
      cursor.expect(")");
    }
    for (int i = 0; i < required; i++) {
      if (!arguments.values.containsKey(names[i])) {
        throw cursor.error("the argument " + names[i] + " is missing");
      }
    }
    return arguments;
  }

  private void parseOne(Cursor cursor, List<String> names) {
    boolean named = cursor.peek(1).is("=>");
    int index = named ? names.indexOf(cursor.peek().folded()) : values.size();
    if (index < 0 || index >= names.size()) {
      throw cursor.error(
          "there is no such argument. This procedure takes " + String.join(", ", names) + ".");
    }
    if (values.containsKey(names.get(index))) {
      throw cursor.error("the argument " + names.get(index) + " is given twice");
    }
    if (named) {
      cursor.next();
      cursor.next();
    }
    values.put(names.get(index), Value.parse(cursor));
  }

  Value get(String name) {
    return requireNonNull(values.get(name));
  }

  String text(String name, Call call) {
    return get(name).asString(call.parameters());
  }

  /** A copy in which an argument, if it was given, has another name. */
  Arguments renamed(String name, String newName) {
    Arguments copy = new Arguments();
    copy.values.putAll(values);
    find(name).ifPresent(value -> copy.values.put(newName, value));
    return copy;
  }

  Optional<Value> find(String name) {
    return Optional.ofNullable(values.get(name));
  }

  boolean isSet(String flag, Call call) {
    return find(flag)
        .map(value -> (Boolean) value.as(Type.BOOLEAN, call.parameters()))
        .orElse(false);
  }
}
