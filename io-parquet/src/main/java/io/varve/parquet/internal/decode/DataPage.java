package io.varve.parquet.internal.decode;

import io.varve.internal.vector.Column;
import io.varve.parquet.internal.file.Chunk;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.PageBuffer;
import io.varve.parquet.internal.file.Pages;
import io.varve.parquet.internal.file.Pages.Page;
import io.varve.parquet.internal.file.Physical;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** The levels and values of the page that a column is at. Its buffers serve every page in turn. */
final class DataPage {
  private final Leaf leaf;
  private final Pages pages;
  private final Values values;
  private final PageBuffer buffer = new PageBuffer();
  private final PlainForm plainForm;
  private @Nullable Column dictionary;
  private Runs repetitions = new Runs(buffer, 0);
  private Runs definitions = repetitions;
  private PageBuffer plain = buffer;
  private @Nullable Runs ids;
  private Column entries = BooleanValues.BOTH;

  DataPage(Leaf leaf, Pages pages, Values values) {
    this.leaf = leaf;
    this.pages = pages;
    this.values = values;
    plainForm = new PlainForm(leaf);
  }

  Runs repetitions() {
    return repetitions;
  }

  Runs definitions() {
    return definitions;
  }

  /** The chunk's dictionary. Reading it for the first time ends the current page. */
  Column dictionary() {
    if (dictionary == null) {
      Page page = pages.dictionary();
      if (page == null
          || (page.encoding() != Encoding.PLAIN && !Chunk.isDictionary(page.encoding()))) {
        throw FormatException.damaged("a chunk's dictionary is missing");
      }
      pages.read(page, buffer);
      dictionary = Values.of(leaf).readDictionary(buffer, page.count());
    }
    return dictionary;
  }

  /** Loads the dictionary, if this page needs it, before the window slides far past it. */
  void load(Page page) {
    boolean indirect = Chunk.isDictionary(page.encoding());
    entries = indirect ? dictionary() : BooleanValues.BOTH;
    pages.read(page, buffer);
    startLevels(page);
    ids = null;
    plain = buffer;
    values.startPage();
    // A page of nulls may have no values section at all.
    if (buffer.remaining() == 0) {
      return;
    }
    if (indirect) {
      ids = new Runs(buffer, buffer.readByte());
    } else if (page.encoding() == Encoding.RLE && leaf.physical() == Physical.BOOLEAN) {
      ids = new Runs(buffer.slice(buffer.readInt()), 1);
    } else {
      plain = plainForm.of(buffer, page.encoding(), page.count());
    }
  }

  private void startLevels(Page page) {
    int repetitionWidth = Runs.widthOf(leaf.levels().repetition());
    int definitionWidth = Runs.widthOf(leaf.levels().present());
    if (page.isV2()) {
      DataPageHeaderV2 header = page.header().data_page_header_v2;
      repetitions = new Runs(buffer.slice(header.repetition_levels_byte_length), repetitionWidth);
      definitions = new Runs(buffer.slice(header.definition_levels_byte_length), definitionWidth);
    } else {
      DataPageHeader header = page.header().data_page_header;
      repetitions =
          Runs.ofLevels(buffer, header.repetition_level_encoding, repetitionWidth, page.count());
      definitions =
          Runs.ofLevels(buffer, header.definition_level_encoding, definitionWidth, page.count());
    }
  }

  void read(int count) {
    if (count == 0) {
      return;
    }
    if (ids != null) {
      values.readIds(ids, entries, count);
    } else {
      values.readPlain(plain, count);
    }
  }

  void release() {
    buffer.release();
    plainForm.release();
  }

  void skip(int count) {
    if (ids != null) {
      ids.skip(count);
    } else {
      values.skipPlain(plain, count);
    }
  }
}
