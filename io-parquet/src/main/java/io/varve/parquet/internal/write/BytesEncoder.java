package io.varve.parquet.internal.write;

import io.varve.internal.value.Bytes;
import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Column;
import io.varve.internal.write.ShortBounds;
import io.varve.parquet.internal.file.TwosComplement;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Encodes strings, binaries and the fixed-length types. The last get no dictionary, as in
 * parquet-java's version 1 files, because some vectorized readers mishandle one.
 */
final class BytesEncoder implements ValueEncoder {
  /** Longer extremes are cut to bounds, since a file keeps them until its end. */
  private static final int LONGEST_EXTREME = 1 << 18;

  private final Type type;
  private final int fixedLength;
  private final boolean decimal;
  private final int dictionaryLimit;
  private final BytesDictionary dictionary = new BytesDictionary();
  private final SmallInts ids = new SmallInts();
  private final ByteSink page = new ByteSink();
  private boolean plain;

  /** The dictionary's size when the last page was finished. */
  private int usedEntries;

  private long pageBytes;

  // The open page's extremes, as slices of the plain page or of the dictionary.
  private int minOffset = -1;
  private int minLength;
  private int maxOffset;
  private int maxLength;

  BytesEncoder(Type type, int dictionaryLimit) {
    this.type = type;
    this.dictionaryLimit = dictionaryLimit;
    fixedLength = ParquetTypes.fixedLength(type);
    decimal = type.kind() == Type.Kind.DECIMAL;
    plain = fixedLength > 0;
  }

  @Override
  public void add(Column values) {
    BytesColumn bytes = (BytesColumn) values;
    if (!plain && bytes.size() == 1 && bytes.length(0) > dictionaryLimit) {
      turnPlain();
    }
    if (fixedLength > 0) {
      addFixed(bytes);
    } else if (plain) {
      addPlain(bytes);
    } else {
      addIds(bytes);
    }
  }

  @Override
  public long pageBytes() {
    return plain ? page.size() : pageBytes;
  }

  @Override
  public Encoded finishPage(ByteSink out) {
    if (!plain && !dictionaryIsWorthHaving()) {
      turnPlain();
    }
    Extremes extremes;
    if (plain) {
      out.write(page.array(), 0, page.size());
      extremes = takeExtremes(page.array());
      page.clear();
    } else {
      observeEntries();
      extremes = takeExtremes(dictionary.page().array());
      usedEntries = dictionary.size();
      ValueEncoder.writeIds(ids, usedEntries, out);
      pageBytes = 0;
    }
    return new Encoded(!plain, extremes);
  }

  @Override
  public long dictionaryBytes() {
    return usedEntries == 0 ? 0 : dictionary.page().size();
  }

  @Override
  public int writeDictionary(ByteSink out) {
    out.write(dictionary.page().array(), 0, dictionary.page().size());
    return usedEntries;
  }

  @Override
  public long heapBytes() {
    return page.array().length + ids.heapBytes() + dictionary.heapBytes();
  }

  private void addIds(BytesColumn values) {
    int count = values.size();
    int at = ids.extend(count);
    int[] target = ids.array();
    byte[] array = values.array();
    int[] offsets = values.slices().offsets();
    int[] lengths = values.slices().lengths();
    int[] slices = values.ids();
    long bytes = 4L * count;
    if (slices != null && offsets.length < count) {
      // Few slices for many rows: look each up once.
      int[] known = new int[offsets.length];
      for (int row = 0; row < count; row++) {
        int slice = slices[row];
        if (known[slice] == 0) {
          known[slice] = dictionary.idOf(array, offsets[slice], lengths[slice]) + 1;
        }
        target[at + row] = known[slice] - 1;
        bytes += lengths[slice];
      }
    } else {
      for (int row = 0; row < count; row++) {
        int slice = slices == null ? row : slices[row];
        target[at + row] = dictionary.idOf(array, offsets[slice], lengths[slice]);
        bytes += lengths[slice];
      }
    }
    pageBytes += bytes;
  }

  private boolean dictionaryIsWorthHaving() {
    int bytes = dictionary.page().size();
    return bytes <= dictionaryLimit
        && (usedEntries > 0 || ValueEncoder.pays(dictionary.size(), bytes, ids.size(), pageBytes));
  }

  private void turnPlain() {
    for (int i = 0; i < ids.size(); i++) {
      int id = ids.array()[i];
      int at = copyPlain(dictionary.page().array(), dictionary.offset(id), dictionary.length(id));
      observe(page.array(), at, dictionary.length(id));
    }
    dictionary.freeze(usedEntries);
    plain = true;
  }

  /** Returns where in the page the value's bytes are. */
  private int copyPlain(byte[] array, int offset, int length) {
    int at = page.extend(4L + length);
    page.setInt(at, length);
    System.arraycopy(array, offset, page.array(), at + 4, length);
    return at + 4;
  }

  private void addPlain(BytesColumn values) {
    byte[] source = values.array();
    ExtremeRows extremes = new ExtremeRows(values);
    for (int row = 0; row < values.size(); row++) {
      int length = values.length(row);
      int at = copyPlain(source, values.offset(row), length);
      if (extremes.includes(row)) {
        observe(page.array(), at, length);
      }
    }
  }

  private void addFixed(BytesColumn values) {
    for (int row = 0; row < values.size(); row++) {
      int at = page.extend(fixedLength);
      TwosComplement.resize(
          values.array(), values.offset(row), values.length(row), page.array(), at, fixedLength);
      observe(page.array(), at, fixedLength);
    }
  }

  private void observeEntries() {
    boolean[] seen = new boolean[dictionary.size()];
    int[] used = ids.array();
    for (int i = 0; i < ids.size(); i++) {
      seen[used[i]] = true;
    }
    for (int id = 0; id < seen.length; id++) {
      if (seen[id]) {
        observe(dictionary.page().array(), dictionary.offset(id), dictionary.length(id));
      }
    }
  }

  private void observe(byte[] array, int offset, int length) {
    boolean first = minOffset < 0;
    if (first || compare(array, offset, length, minOffset, minLength) < 0) {
      minOffset = offset;
      minLength = length;
    }
    if (first || compare(array, offset, length, maxOffset, maxLength) > 0) {
      maxOffset = offset;
      maxLength = length;
    }
  }

  private int compare(byte[] array, int left, int leftLength, int right, int rightLength) {
    if (leftLength > 0 && rightLength > 0 && array[left] != array[right]) {
      // A decimal's first byte carries its sign.
      return decimal ? array[left] - array[right] : Byte.compareUnsigned(array[left], array[right]);
    }
    return Arrays.compareUnsigned(
        array, left, left + leftLength, array, right, right + rightLength);
  }

  private Extremes takeExtremes(byte[] array) {
    if (minOffset < 0) {
      return Extremes.NONE;
    }
    Extremes extremes = new Extremes(lower(array), upper(array), 0);
    minOffset = -1;
    return extremes;
  }

  private Object lower(byte[] array) {
    return fixedLength > 0 || minLength <= LONGEST_EXTREME
        ? stored(array, minOffset, minLength)
        : ShortBounds.lower(
            Bytes.copyOf(array, minOffset, LONGEST_EXTREME), LONGEST_EXTREME / 8, isText());
  }

  private Object upper(byte[] array) {
    Bytes bound =
        fixedLength > 0 || maxLength <= LONGEST_EXTREME
            ? null
            : ShortBounds.upper(
                Bytes.copyOf(array, maxOffset, LONGEST_EXTREME), LONGEST_EXTREME / 8, isText());
    return bound == null ? stored(array, maxOffset, maxLength) : bound;
  }

  private boolean isText() {
    return type.kind() == Type.Kind.STRING;
  }

  private Object stored(byte[] array, int offset, int length) {
    return decimal
        ? new BigDecimal(new BigInteger(array, offset, length), type.scale())
        : Bytes.copyOf(array, offset, length);
  }
}
