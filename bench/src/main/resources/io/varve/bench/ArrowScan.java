import java.io.IOException;
import java.util.List;
import java.util.Scanner;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.arrow.vectorized.ColumnVector;
import org.apache.iceberg.arrow.vectorized.ColumnarBatch;
import org.apache.iceberg.arrow.vectorized.VectorizedTableScanIterable;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.shaded.org.apache.arrow.vector.VarCharVector;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Scans with Iceberg Java's Arrow reader. Run from source against Iceberg's Spark bundle; each
 * request is a metadata file. See Worker for the protocol.
 */
final class ArrowScan {
  public static void main(String[] arguments) throws IOException {
    // As Iceberg's own Spark reader does.
    System.setProperty("arrow.enable_unsafe_memory_access", "true");
    System.setProperty("arrow.enable_null_check_for_get", "false");
    HadoopTables tables = new HadoopTables(new Configuration());
    for (Scanner requests = new Scanner(System.in); requests.hasNextLine(); ) {
      String metadata = requests.nextLine();
      long start = System.nanoTime();
      long checksum = checksum(tables.load(metadata));
      System.out.println(System.nanoTime() - start + " " + checksum);
    }
  }

  private static long checksum(Table table) throws IOException {
    List<Types.NestedField> fields = table.schema().columns();
    long sum = 0;
    try (var batches = new VectorizedTableScanIterable(table.newScan(), 4096, true)) {
      for (ColumnarBatch batch : batches) {
        for (int i = 0; i < fields.size(); i++) {
          sum += checksum(fields.get(i).type().typeId(), batch.column(i), batch.numRows());
        }
      }
    }
    return sum;
  }

  private static long checksum(Type.TypeID type, ColumnVector column, int rows) {
    long sum = 0;
    // Like Varve's, it makes no strings. Those of a dictionary are made once, and cached.
    if (column.getFieldVector() instanceof VarCharVector text) {
      // The reader leaves Arrow's validity bits unset, so getValueLength would give 0.
      var offsets = text.getOffsetBuffer();
      for (long row = 0; row < rows; row++) {
        sum += offsets.getInt(4 * row + 4) - offsets.getInt(4 * row);
      }
      return sum;
    }
    for (int row = 0; row < rows; row++) {
      sum +=
          switch (type) {
            case LONG -> column.getLong(row);
            case DOUBLE -> (long) (column.getDouble(row) * 100 + 0.5);
            case STRING -> column.getString(row).length();
            default -> column.getInt(row);
          };
    }
    return sum;
  }
}
