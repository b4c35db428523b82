package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Token;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.TextValues;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.schema.View;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.NamedView;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.syntax.Dialects;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells the SQL that makes a view again, or an empty table like one that exists. */
final class ShowCreate {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** The words that the grammar could take for its own where a name stands. */
  private static final Set<String> KEYWORDS =
      Set.of("if", "primary", "constraint", "unique", "check", "foreign");

  private final Table table;
  private final TableDefinition definition;
  private final Schema schema;
  private final List<String> warnings = new ArrayList<>();

  private ShowCreate(Table table) {
    this.table = table;
    this.definition = Definition.of(table);
    this.schema = definition.schema();
  }

  static Outcome of(Table table) {
    ShowCreate show = new ShowCreate(table);
    String script = show.script();
    return new Outcome(
        Rows.of("statement string not null", Stream.of(Listings.row(script))),
        List.of(),
        List.copyOf(show.warnings));
  }

  /** Bare names in its query need their namespace to be in use, unless that is the view's own. */
  static Outcome of(NamedView named) {
    View view = named.view();
    List<String> name = named.temporary() ? List.of(named.name()) : Identifiers.split(named.name());
    String own = String.join(".", name.subList(0, name.size() - 1));
    String comment = view.properties().get(Definition.COMMENT);
    String script =
        view.defaultNamespace()
                .filter(namespace -> !namespace.equals(own))
                .map(namespace -> "USE " + path(List.of(namespace.split("\\.", -1))) + ";\n")
                .orElse("")
            + (named.temporary() ? "CREATE TEMPORARY VIEW " : "CREATE VIEW ")
            + path(name)
            + " "
            + list(
                view.schema().fields().stream()
                    .map(column -> name(column.name()) + comment(column)))
            + (comment == null ? "" : "\nCOMMENT " + text(comment))
            + "\nAS "
            + Dialects.query(view);
    return Outcome.of(Rows.of("statement string not null", Stream.of(Listings.row(script))));
  }

  /** A nested field's default has no place in a type, and so gets a statement of its own. */
  private String script() {
    String name = path(Identifiers.split(table.name()));
    List<String> elements = new ArrayList<>();
    for (Field column : schema.fields()) {
      elements.add(
          name(column.name())
              + " "
              + type(column)
              + writeDefault(column).orElse("")
              + comment(column));
    }
    if (!schema.identifierFieldIds().isEmpty()) {
      elements.add("PRIMARY KEY " + list(schema.identifierFieldIds().stream().map(this::path)));
    }
    StringBuilder text = new StringBuilder("CREATE TABLE " + name + " " + lines(elements));
    text.append(layout("PARTITIONED BY", definition.partitionFields()));
    text.append(layout("ORDERED BY", definition.sortFields()));
    Map<String, String> properties = new TreeMap<>(definition.properties());
    String comment = properties.remove(Definition.COMMENT);
    text.append(comment == null ? "" : "\nCOMMENT " + text(comment));
    text.append("\nTBLPROPERTIES ")
        .append(
            lines(
                properties.entrySet().stream()
                    .map(property -> text(property.getKey()) + " = " + text(property.getValue()))
                    .toList()));
    for (Field field : schema.allFields()) {
      if (schema.path(field.id()).size() > 1) {
        writeDefault(field)
            .ifPresent(
                clause ->
                    text.append(
                        ";\nALTER TABLE "
                            + name
                            + " ALTER COLUMN "
                            + path(field.id())
                            + " SET"
                            + clause));
      }
    }
    return text.toString();
  }

  private Optional<String> writeDefault(Field field) {
    Object value = field.writeDefault();
    Type type = field.type();
    if (value == null) {
      return Optional.empty();
    }
    if (type.isNested()) {
      warnings.add(
          "warning: the default of column '%s' is left out, since SQL takes none for a struct, list or map."
              .formatted(schema.nameOf(field.id())));
      return Optional.empty();
    }
    String spelled = TextValues.format(type, JavaValues.toStored(type, value));
    boolean bare =
        value instanceof Boolean
            || (value instanceof Number number && Double.isFinite(number.doubleValue()));
    return Optional.of(
        " DEFAULT " + (bare ? spelled : (value instanceof byte[] ? "X" : "") + text(spelled)));
  }

  private static String type(Field field) {
    return type(field.type()) + (field.isRequired() ? " NOT NULL" : "");
  }

  private static String type(Type type) {
    List<Field> parts = type.fields();
    return switch (type.kind()) {
      case STRUCT ->
          parts.stream()
              .map(part -> name(part.name()) + " " + type(part) + comment(part))
              .collect(Collectors.joining(", ", "STRUCT<", ">"));
      case LIST -> "ARRAY<" + type(parts.get(0)) + ">";
      case MAP -> "MAP<" + type(parts.get(0).type()) + ", " + type(parts.get(1)) + ">";
      case LONG -> "BIGINT";
      case FIXED -> "FIXED(" + type.length() + ")";
      // Their parameters keep their case.
      case GEOMETRY, GEOGRAPHY -> type.toString();
      default -> type.toString().toUpperCase(Locale.ROOT);
    };
  }

  private static String comment(Field field) {
    String comment = field.comment();
    return comment == null ? "" : " COMMENT " + text(comment);
  }

  private static String layout(String clause, List<String> fields) {
    return fields.isEmpty()
        ? ""
        : "\n" + clause + " " + list(fields.stream().map(ShowCreate::requoted));
  }

  /** The Java API leaves some names bare that a script cannot, such as {@code $a}. */
  private static String requoted(String field) {
    Cursor cursor = Cursor.over("field", field);
    StringBuilder text = new StringBuilder();
    while (!cursor.atEnd()) {
      Token token = cursor.next();
      text.append(token.spaced() ? " " : "")
          .append(token.isName() ? name(token.text()) : token.text());
    }
    return text.toString();
  }

  private String path(int fieldId) {
    return path(schema.path(fieldId).stream().map(Field::name).toList());
  }

  private static String path(List<String> parts) {
    return parts.stream().map(ShowCreate::name).collect(Collectors.joining("."));
  }

  private static String name(String name) {
    return PLAIN_NAME.matcher(name).matches() && !KEYWORDS.contains(Token.fold(name))
        ? name
        : Identifiers.quote(name);
  }

  private static String text(String text) {
    return Dialects.literal(text);
  }

  private static String list(Stream<String> items) {
    return items.collect(Collectors.joining(", ", "(", ")"));
  }

  private static String lines(List<String> items) {
    return "(\n  " + String.join(",\n  ", items) + "\n)";
  }
}
