package io.varve.parquet.internal.read;

import io.varve.error.DamagedFileException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.metadata.NameMapping;
import io.varve.internal.metadata.NameMapping.MappedField;
import io.varve.internal.spi.FileFormat.ReadRequest;
import io.varve.internal.value.NestedValues;
import io.varve.internal.value.StoredValues;
import io.varve.parquet.internal.file.Annotation;
import io.varve.parquet.internal.file.FileField;
import io.varve.parquet.internal.file.FileField.Shape;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.Levels;
import io.varve.parquet.internal.file.ParquetFile;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds each requested field in a file, by the table spec's rules for column projection. */
final class Resolver {
  private static final NameMapping NO_NAMES = new NameMapping(List.of());

  /** A field of the file, with the mapping for the fields inside it. */
  private record Found(FileField field, NameMapping inside) {}

  private final ParquetFile file;
  private final ReadRequest request;
  private final boolean byName;
  private final Map<Integer, Source> sources = new HashMap<>();

  Resolver(ParquetFile file, ReadRequest request) {
    this.file = file;
    this.request = request;
    byName = request.ignoreFileIds() || !file.root().hasIds();
    if (byName && request.mapping() == null && !file.leaves().isEmpty()) {
      throw new UnsupportedFeatureException(
          "Cannot read "
              + file.location()
              + ": it has no field IDs, and the table has no name mapping to supply them. Set the"
              + " table property "
              + NameMapping.PROPERTY
              + ".");
    }
    NameMapping mapping = request.mapping() == null ? NO_NAMES : request.mapping();
    struct(request.schema().fields(), new Found(file.root(), mapping));
  }

  /** The source of every requested field, except those inside a constant. */
  Map<Integer, Source> sources() {
    return sources;
  }

  private List<Source> struct(List<Field> fields, Found parent) {
    Map<Integer, Found> byId = children(parent);
    List<Source> result = new ArrayList<>();
    for (Field field : fields) {
      Found found = byId.get(field.id());
      boolean constantWins =
          found != null && !hasOwnId(found.field()) && request.constants().containsKey(field.id());
      result.add(found == null || constantWins ? note(field, absent(field)) : stored(field, found));
    }
    return result;
  }

  private Map<Integer, Found> children(Found parent) {
    Map<String, MappedField> names = new HashMap<>();
    for (MappedField mapped : parent.inside().fields()) {
      mapped.names().forEach(name -> names.putIfAbsent(name, mapped));
    }
    Set<Integer> ownIds = new HashSet<>();
    for (FileField child : parent.field().children()) {
      if (hasOwnId(child)) {
        ownIds.add(child.id());
      }
    }
    Map<Integer, Found> byId = new HashMap<>();
    for (FileField child : parent.field().children()) {
      MappedField mapped = names.get(child.name());
      Integer id = hasOwnId(child) ? child.id() : mapped == null ? null : mapped.fieldId();
      if (!hasOwnId(child) && id != null && ownIds.contains(id)) {
        continue;
      }
      Found found = new Found(child, mapped == null ? NO_NAMES : mapped.children());
      if (id != null && byId.putIfAbsent(id, found) != null && isRequested(id)) {
        throw FormatException.damaged("two of its columns have the field ID " + id)
            .in(file.location(), null);
      }
    }
    return byId;
  }

  /** A file may give IDs to some fields only. The name mapping supplies the others. */
  private boolean hasOwnId(FileField field) {
    return !byName && field.id() != null;
  }

  private boolean isRequested(int id) {
    return request.schema().find(id).isPresent();
  }

  private Source note(Field field, Source source) {
    sources.put(field.id(), source);
    return source;
  }

  private Source absent(Field field) {
    if (field.id() == MetadataColumns.POSITION.id()) {
      return new Source.Position();
    }
    Object value = absentValue(field);
    if (value == null && field.isRequired()) {
      throw FormatException.damaged(
              "it lacks the required column '" + request.schema().nameOf(field.id()) + "'")
          .in(file.location(), null);
    }
    return Source.Constant.of(field.type(), value);
  }

  private @Nullable Object absentValue(Field field) {
    if (request.constants().containsKey(field.id())) {
      Object constant = request.constants().get(field.id());
      return constant == null ? null : StoredValues.widen(field.type(), constant);
    }
    if (field.type().kind() != Type.Kind.STRUCT) {
      return field.initialDefault() == null
          ? null
          : NestedValues.toStored(field, field.initialDefault());
    }
    if (field.initialDefault() == null && !holdsConstant(field)) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    field.type().fields().forEach(child -> values.add(absentValue(child)));
    return values;
  }

  private boolean holdsConstant(Field field) {
    return request.constants().get(field.id()) != null
        || field.type().fields().stream().anyMatch(this::holdsConstant);
  }

  private Source stored(Field field, Found found) {
    Type type = field.type();
    FileField stored = found.field();
    Leaf leaf = stored.leaf();

    if (leaf == null
        || type.kind() == Type.Kind.UNKNOWN
        || (stored.shape() == Shape.PRIMITIVE && leaf.is(Annotation.Kind.NULL))) {
      return note(field, Source.Constant.of(type, null));
    }
    Source source = null;
    if (type.kind() == Type.Kind.VARIANT) {
      source = VariantColumns.fits(stored) ? variants(field, stored) : null;
    } else if (stored.shape() == Shape.PRIMITIVE) {
      Conversion conversion = Conversion.of(leaf, type, request.ignoreFileIds());
      source = conversion == null ? null : new Source.Stored(leaf, type, conversion);
    } else if (stored.shape() == Shape.STRUCT && type.kind() == Type.Kind.STRUCT) {
      List<Source> fields = struct(type.fields(), found);
      source = new Source.Struct(stored.levels(), witness(fields, leaf), fields);
    } else if (stored.shape() == Shape.LIST && type.kind() == Type.Kind.LIST) {
      Source element = element(type.fields().get(0), found);
      source = new Source.Repeated(stored.levels(), witness(List.of(element), leaf), element);
    } else if (stored.shape() == Shape.MAP && type.kind() == Type.Kind.MAP) {
      source = map(type, found, leaf);
    }
    if (source == null) {
      throw mismatch(field, stored);
    }
    return note(field, source);
  }

  private Source variants(Field field, FileField stored) {
    try {
      return new Source.Variants(new VariantColumns(stored));
    } catch (FormatException e) {
      throw e.in(file.location(), request.schema().nameOf(field.id()));
    }
  }

  private Source element(Field element, Found list) {
    Found found = member(list, 0, "element");
    FileField stored = found.field();
    // A three-level list whose middle group is named as a two-level list's would be.
    boolean wrapped =
        stored.shape() == Shape.STRUCT
            && stored.required()
            && stored.children().size() == 1
            && element.type().kind() != Type.Kind.STRUCT;
    return stored(element, wrapped ? new Found(stored.children().get(0), found.inside()) : found);
  }

  private Source map(Type type, Found map, Leaf first) {
    List<Source> entry =
        List.of(
            stored(type.fields().get(0), member(map, 0, "key")),
            stored(type.fields().get(1), member(map, 1, "value")));
    Leaf witness = witness(entry, first);
    Levels levels = map.field().levels();
    return new Source.Repeated(
        levels, witness, new Source.Struct(levels.repeated(), witness, entry));
  }

  /** Elements, keys and values are found by place: they cannot be dropped, and names vary. */
  private static Found member(Found parent, int index, String standardName) {
    FileField child = parent.field().children().get(index);
    NameMapping names = parent.inside();
    return new Found(
        child,
        names
            .find(standardName)
            .or(() -> names.find(child.name()))
            .map(MappedField::children)
            .orElse(NO_NAMES));
  }

  private static Leaf witness(List<Source> children, Leaf otherwise) {
    List<Leaf> read = new ArrayList<>();
    for (int i = 0; i < children.size() && read.isEmpty(); i++) {
      children.get(i).addLeaves(read);
    }
    return read.isEmpty() ? otherwise : read.get(0);
  }

  private DamagedFileException mismatch(Field field, FileField stored) {
    return new DamagedFileException(
        "The Parquet file "
            + file.location()
            + " does not fit its table: column '"
            + request.schema().nameOf(field.id())
            + "' is of type "
            + field.type()
            + ", but the file holds "
            + FileTypes.describe(stored)
            + ". Restore the file from a good copy, or remove it from the table.");
  }
}
