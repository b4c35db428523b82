package io.varve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportFormatsTest {
  private Shell shell;

  @BeforeEach
  void start(@TempDir Path directory) {
    shell = new Shell(directory);
  }

  @ParameterizedTest
  @CsvSource({"gz, gz", "zst, zstd", "bz2, bzip2", "xz, xz", "lz4, lz4-framed"})
  void compressedTextIsReadToItsLastMemberOrRefused(String extension, String codec)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : new String[] {"id\n1\n", "2\n"}) {
      try (OutputStream out =
          new CompressorStreamFactory().createCompressorOutputStream(codec, bytes)) {
        out.write(member.getBytes(StandardCharsets.UTF_8));
      }
    }
    Path file = Files.write(shell.directory().resolve("a.csv." + extension), bytes.toByteArray());
    shell.ok("import", "a.t", file.toString(), "--create");

    Files.write(file, Arrays.copyOf(bytes.toByteArray(), bytes.size() - 5));
    assertThat(shell.run("import", "a.t", file.toString()).error(1))
        .contains(file + " is cut short");
    assertThat(shell.csv("a.t")).containsExactly("1", "2");
  }

  @Test
  void aWorkbookGivesTypedValuesFromBelowItsTitle() throws IOException {
    Path file = shell.directory().resolve("a.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        Workbook book = new Workbook(out, "test", "1.0")) {
      book.newWorksheet("Cover").value(0, 0, "Exported on Monday");
      Worksheet sheet = book.newWorksheet("Orders");
      sheet.value(0, 0, "Orders of January");
      String[] names = {"id", "price", "day", "at", "clock", "zip", "paid", "note"};
      for (int i = 0; i < names.length; i++) {
        sheet.value(2, i, names[i]);
      }
      sheet.value(3, 0, 1);
      sheet.value(3, 1, 1.234);
      sheet.style(3, 1).format("0.00\" days\";[Red]0").set();
      sheet.value(3, 2, LocalDate.of(2024, 1, 2));
      sheet.style(3, 2).format("dd/mm/yyyy").set();
      sheet.value(3, 3, LocalDateTime.of(2024, 1, 2, 22, 31, 8));
      sheet.style(3, 3).format("yyyy-mm-dd hh:mm:ss").set();
      sheet.value(3, 4, 0.75);
      sheet.style(3, 4).format("h:mm").set();
      sheet.value(3, 5, 501);
      sheet.style(3, 5).format("00000").set();
      sheet.value(3, 6, true);
      sheet.value(3, 7, "Bogotá");
      sheet.value(5, 0, 2);
      Worksheet other = book.newWorksheet("Other");
      other.value(0, 0, "id");
      other.value(8, 0, "x");
    }
    assertThat(shell.notes("import", "a.t", file.toString(), "--create", "--decimal-mark", ","))
        .contains(
            "line 3 as the header", "only 'Orders'", "day date", "at timestamp", "clock time");
    assertThat(shell.csv("a.t"))
        .containsExactly(
            "1,1.234,2024-01-02,2024-01-02T22:31:08.000000,18:00:00.000000,00501,true,Bogotá",
            "2,,,,,,,");
    assertThat(shell.run("import", "a.t", file.toString(), "--sheet", "other").error(1))
        .contains("line 9, column 'id'");
    assertThat(shell.run("import", "a.t", file.toString(), "--sheet", "gone").error(1))
        .contains("'Orders', 'Other'");
  }

  @Test
  void aFormulaLosesItsBinaryNoiseButNoDigitOfAWholeNumber() throws IOException {
    Path file = shell.directory().resolve("a.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        Workbook book = new Workbook(out, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("Sums");
      sheet.value(0, 0, "micros");
      sheet.value(0, 1, "share");
      sheet.value(1, 0, 1704067200123456L);
      sheet.value(1, 1, 0.1 + 0.2);
    }
    // The writer cannot give a formula a saved result.
    Path computed = shell.directory().resolve("computed.xlsx");
    try (ZipFile in = new ZipFile(file.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(computed))) {
      for (ZipEntry part : in.stream().toList()) {
        String xml = new String(in.getInputStream(part).readAllBytes(), StandardCharsets.UTF_8);
        out.putNextEntry(new ZipEntry(part.getName()));
        out.write(xml.replaceAll("<v>[\\d.]{9}", "<f>Z1</f>$0").getBytes(StandardCharsets.UTF_8));
      }
    }
    shell.ok("import", "a.t", computed.toString(), "--create");
    assertThat(shell.csv("a.t")).containsExactly("1704067200123456,0.3");
  }

  @Test
  void aZipBombOrAnotherFileIsNoWorkbook() throws IOException {
    Path file = shell.directory().resolve("a.xlsx");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry("xl/worksheets/sheet1.xml"));
      zip.write(new byte[17 << 20]);
    }
    assertThat(shell.run("import", "a.t", file.toString(), "--create").error(1))
        .contains("zip bomb");
    assertThat(shell.run("import", "a.t", shell.file("b.xlsx", "id\n1\n"), "--create").error(1))
        .contains("b.xlsx cannot be read as a workbook");
  }

  @Test
  void withoutAHeaderFieldsGoByPosition() {
    String file = shell.file("a.csv", "1;Lima, PE\n2;Oslo\n");
    assertThat(shell.run("import", "a.t", file, "--create").error(1)).contains("--no-header");
    shell.ok("import", "a.t", file, "--create", "--no-header");
    assertThat(shell.rows("a.t").get(0)).isEqualTo("{\"column1\":1,\"column2\":\"Lima, PE\"}");

    shell.ok("sql", "CREATE TABLE a.u (dt INT, id INT, city STRING)");
    shell.ok("import", "a.u", shell.file("dt=7/a.csv", "3,Rome\n"), "--no-header");
    assertThat(shell.csv("a.u")).containsExactly("7,3,Rome");
    assertThat(shell.run("import", "a.u", file, "--no-header").error(1)).contains("line 1");
  }

  @Test
  void theApostropheOfAnExportIsPointedOutOrTakenOff() {
    shell.ok("import", "a.t", shell.file("a.csv", "who\n@ana\n'tis\n"), "--create");
    String file = shell.directory().resolve("out.csv").toString();
    shell.ok("export", "a.t", file);
    assertThat(shell.notes("import", "a.u", file, "--create"))
        .contains("warning", "'@ana", "--unescape-formulas");
    shell.ok("import", "a.v", file, "--create", "--unescape-formulas");
    assertThat(shell.csv("a.v")).containsExactly("@ana", "'tis");
  }

  @Test
  void datesSavedAsDayNumbersArePointedOut() {
    String file = shell.file("a.csv", "order_date,amount\n45293,45293\n");
    assertThat(shell.notes("import", "a.t", file, "--create"))
        .contains("warning: column 'order_date'")
        .doesNotContain("column 'amount'");
  }

  @Test
  void anUnnamedIndexIsLeftOutIfItCountsRows() {
    assertThat(shell.notes("import", "a.t", shell.file("a.csv", ",n\n0,5\n1,6\n"), "--create"))
        .contains("row numbers");
    assertThat(shell.csv("a.t")).containsExactly("5", "6");
    shell.ok("import", "a.u", shell.file("b.csv", ",n\n2024-01-05,5\n"), "--create");
    assertThat(shell.rows("a.u")).containsExactly("{\"index\":\"2024-01-05\",\"n\":5}");
  }

  @Test
  void aBackslashEscapesAQuoteOnlyWhereNothingElseFits() {
    shell.ok("import", "a.t", shell.file("a.csv", "n,t\n1,\"a \\\"b\\\", \\\\\"\n"), "--create");
    shell.ok("import", "a.t", shell.file("b.csv", "n,t\n2,\"C:\\\"\n"));
    shell.ok("import", "a.t", shell.file("c.csv", "n,t\n3,\\\"c\\\"\n"), "--backslash-escapes");
    assertThat(shell.rows("a.t"))
        .containsExactlyInAnyOrder(
            "{\"n\":1,\"t\":\"a \\\"b\\\", \\\\\"}",
            "{\"n\":2,\"t\":\"C:\\\\\"}",
            "{\"n\":3,\"t\":\"\\\"c\\\"\"}");
  }

  @Test
  void aColumnOfWholeNumbersSettlesASeparatorOfThousands() {
    shell.ok("sql", "CREATE TABLE a.t (id INT, n INT)");
    shell.ok("import", "a.t", shell.file("a.csv", "id,n\n1,\"1,500\"\n2,\"2,000\"\n"));
    assertThat(shell.csv("a.t")).containsExactly("1,1500", "2,2000");
    assertThat(shell.run("import", "a.t", shell.file("b.csv", "id;n\n1;1,500\n")).error(1))
        .contains("--decimal-mark");
    assertThat(
            shell
                .run("import", "a.t", shell.file("c.csv", "id,n\n1,\"1,500\"\n2,\"2,5\"\n"))
                .error(1))
        .contains("line 2", "not a value of type int");
  }

  @Test
  void aFileThatSplitsEquallyAtTwoDelimitersNeedsToBeToldWhich() {
    String file = shell.file("a.csv", "name;price, EUR\nTea;1,5\n");
    String error = shell.run("import", "a.t", file, "--create").error(1);
    shell.ok(Shell.following(error, "',' or", "import", "a.t", file, "--create"));
    assertThat(shell.rows("a.t")).containsExactly("{\"name\":\"Tea\",\"price, EUR\":1.5}");
  }
}
