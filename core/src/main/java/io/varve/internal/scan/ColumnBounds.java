package io.varve.internal.scan;

import io.varve.data.Bounds;
import io.varve.error.VarveException;
import io.varve.internal.codec.OwnNames;
import io.varve.internal.condition.Ranges;
import io.varve.internal.condition.ValueRange;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.StoredValues;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The ends of a column over some files, by their manifest entries. */
public record ColumnBounds(Object lower, Object upper, boolean isExact) implements Bounds {
  /** The tasks have all their metrics. */
  public static Optional<Bounds> of(List<FileTask> tasks, FileFilter filter, Field field) {
    Type type = field.type();
    if (!StoredValues.hasOrder(type) || RowLineage.isColumn(field.id())) {
      return Optional.empty();
    }
    // These may have been cut short.
    boolean exact = type.kind() != Type.Kind.STRING && type.kind() != Type.Kind.BINARY;
    List<Object> ends = new ArrayList<>();
    for (FileTask task : tasks) {
      ValueRange range = StatedRanges.of(task.file(), field.id(), type);
      if (range.lower() != null && range.upper() != null) {
        ends.add(range.lower());
        ends.add(range.upper());
      } else {
        exact &= !range.mayHaveValues();
      }
      exact &=
          OwnNames.wrote(task.file().path())
              && task.deletes().isEmpty()
              && !range.mayHaveNaNs()
              && type.kind() != Type.Kind.UUID
              && filter.allMatch(task.file());
    }
    if (ends.isEmpty()) {
      return Optional.empty();
    }
    Object lower = Collections.min(ends, StoredValues::compare);
    Object upper = Collections.max(ends, StoredValues::compare);
    // A bound of zero that came from a footer may have the other sign.
    exact &=
        !Ranges.isFloating(type)
            || (((Number) lower).doubleValue() != 0 && ((Number) upper).doubleValue() != 0);
    try {
      return Optional.of(
          new ColumnBounds(JavaValues.toJava(type, lower), JavaValues.toJava(type, upper), exact));
    } catch (VarveException | DateTimeException noValueOfTheType) {
      return Optional.empty();
    }
  }
}
