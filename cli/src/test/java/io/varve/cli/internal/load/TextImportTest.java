package io.varve.cli.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.data.Batch;
import io.varve.data.Row;
import io.varve.error.InvalidInputException;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextImportTest {
  private static final String BOM = Character.toString(0xFEFF);
  private static final String CLEAN =
      "id,city,zip,price,day\n1,\"Lima, PE\",01234,1234.5,2024-01-02\n2,Bogotá,99999,-7.25,2024-03-25\n";
  private static final Schema SCHEMA =
      Schema.parse("id long, city string, zip string, price double, day date");
  private static final List<Row> ROWS =
      List.of(
          Row.of(
              "id",
              1L,
              "city",
              "Lima, PE",
              "zip",
              "01234",
              "price",
              1234.5,
              "day",
              LocalDate.of(2024, 1, 2)),
          Row.of(
              "id",
              2L,
              "city",
              "Bogotá",
              "zip",
              "99999",
              "price",
              -7.25,
              "day",
              LocalDate.of(2024, 3, 25)));

  @TempDir Path directory;
  private final List<String> notes = new ArrayList<>();

  static Stream<String> asPeopleSaveThem() {
    String semicolons = CLEAN.replace(",", ";").replace("\"Lima; PE\"", "Lima, PE");
    return Stream.of(
        CLEAN,
        BOM + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").strip(),
        CLEAN.replace("\n", "\n\n  \n,,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replaceAll(",(?! )", " , "),
        CLEAN.replaceAll(",(?! )", "\t"),
        CLEAN.replaceAll(",(?! )", "|"),
        "Orders\n" + CLEAN,
        "Orders,,,,\n,,,,\n" + CLEAN,
        "Exported by,billing\nAt,noon\n\n" + CLEAN,
        "Orders, all cities\n\n" + semicolons,
        "sep=;\n" + semicolons,
        semicolons.replace("1234.5", "1.234,5").replace("7.25", "7,25"),
        semicolons
            .replace("1234.5", "1" + Character.toString(0xA0) + "234,5")
            .replace("-7.25", "7,25-"),
        semicolons.replace("1234.5", "1,234.50").replace("-7.25", "(7.25)"),
        semicolons.replace("1234.5", "1.2345E+3").replace("-7", Character.toString(0x2212) + "7"),
        CLEAN.replace("2024-01-02", "02/01/2024").replace("2024-03-25", "25/03/2024"),
        CLEAN.replace("2024-01-02", "1/2/2024").replace("2024-03-25", "3/25/2024"),
        CLEAN.replace("2024-01-02", "2.1.2024").replace("2024-03-25", "25.3.2024"),
        CLEAN.replace("2024-01-02", "2024/1/2").replace("2024-03-25", "2024/03/25"),
        CLEAN.replace("2024-01-02", "2-Jan-2024").replace("2024-03-25", "\"March 25, 2024\""));
  }

  @ParameterizedTest
  @MethodSource("asPeopleSaveThem")
  void aSavedFileGivesTheSameTableAsACleanOne(String text) throws IOException {
    TextImport fresh = csv(text.getBytes(UTF_8), List.of());
    assertThat(fresh.survey(Map.of(), rows -> {}).get(0)).isEqualTo(SCHEMA);
    assertThat(rows(fresh, SCHEMA)).isEqualTo(ROWS);
    assertThat(read(text.replace("id", "ID").replace("price", "Price"), SCHEMA)).isEqualTo(ROWS);
  }

  @Test
  void aByteOrderMarkNamesTheEncodingAndAnyOtherMustBeGiven() throws IOException {
    assertThat(
            rows(csv((BOM + CLEAN).getBytes(StandardCharsets.UTF_16LE), SCHEMA.fields()), SCHEMA))
        .isEqualTo(ROWS);
    assertThatThrownBy(
            () -> rows(csv(CLEAN.getBytes(StandardCharsets.ISO_8859_1), SCHEMA.fields()), SCHEMA))
        .hasMessageContainingAll("line 3", "--encoding");
  }

  @Test
  void aTablesColumnsFindTheHeaderBelowAnyTitle() throws IOException {
    assertThat(read("Order,,Place,Money,Time\n" + CLEAN, SCHEMA)).isEqualTo(ROWS);
    assertThat(notes).singleElement().asString().contains("line 2", "--header-line");
  }

  @Test
  void oneColumnIsNotSplitAtASeparatorInItsValues() throws IOException {
    assertThat(
            rows(
                csv("note\na;b\nc\nd|e\n".getBytes(UTF_8), List.of()), Schema.parse("note string")))
        .extracting(row -> row.get(0))
        .containsExactly("a;b", "c", "d|e");
  }

  @Test
  void quotesKeepSpacesAndEmptyTextUnlessEverythingHasThem() throws IOException {
    Schema schema = Schema.parse("n int, t string");
    assertThat(read("n,t\n1,\n2,\"\"\n3,\" a\n\"\n", schema))
        .extracting(row -> row.get("t"))
        .containsExactly(null, "", " a\n");
    assertThat(read("\"n\",\"t\"\n\"1\",\"\"\n", schema))
        .containsExactly(Row.of("n", 1, "t", null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      1 ~ -2                                    | long
      1 ~ 2.5 ~ NaN                             | double
      007 ~ 12                                  | string
      00.5                                      | string
      0 ~ 0.5                                   | double
      +15551234567                              | string
      12E45                                     | string
      192.168.100.200                           | string
      9223372036854775807                       | long
      9223372036854775808                       | decimal(38, 0)
      9007199254740993 ~ 0.5                    | decimal(38, 1)
      0.12345678901234567891                    | decimal(38, 20)
      1234567890123456789012345678901234567890  | string
      TRUE ~ false                              | boolean
      2024-02-30                                | string
      2024-01-02 ~ 2024-01-02 10:11             | timestamp
      2024-01-02T10:11:12Z                      | timestamptz
      2024-01-02 10:11+02:00 ~ 2024-01-02 10:11 | string
      10:11:12                                  | time
      12:30                                     | string
      1.2.10                                    | string
      """)
  void aNewColumnGetsATypeThatLosesNothing(String values, String type) throws IOException {
    TextImport source = csv(("c\n" + values.replace(" ~ ", "\n")).getBytes(UTF_8), List.of());
    Schema schema = source.survey(Map.of(), rows -> {}).get(0);
    assertThat(schema.field("c").type()).hasToString(type);
    assertThat(rows(source, schema)).hasSize(values.split("~").length);
  }

  @Test
  void oneOddValueFarDownMakesAColumnTextAndIsPointedOut() throws IOException {
    TextImport source = csv(("c\n" + "1\n".repeat(50_000) + "n/a\n").getBytes(UTF_8), List.of());
    assertThat(source.survey(Map.of(), rows -> {}).get(0)).hasToString("c string");
    assertThat(notes).singleElement().asString().contains("'n/a' on line 50002", "--null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      n,day~1,01/02/2024                | line 2, column 'day' | could be 2024-02-01 or 2024-01-02. Give its format
      n,day~1,13/02/2024~2,02/13/2024   | line 3, column 'day' | --date-format
      n,day~1,1/2/24                    | line 2, column 'day' | --date-format
      n,day~1,45292                     | line 2, column 'day' | '45292' is not a date
      n,day~1,2024-01-02 10:00          | line 2, column 'day' | not a value of type date
      n;x~1;1.234                       | line 2, column 'x'   | could be 1.234 or 1234. Say which with --decimal-mark
      n,x~1,"1,234"                     | line 2, column 'x'   | --decimal-mark
      n;x~1;1,5~2;2.5                   | line 3, column 'x'   | another decimal mark
      n,x~1,1e999                       | line 2, column 'x'   | not a value of type double
      n,x~1.5,1                         | line 2, column 'n'   | not a value of type int
      n,x~3000000000,1                  | line 2, column 'n'   | does not fit the type int
      n,t~1,"a~b"~x,c                   | line 4, column 'n'   | 'x' is not a number
      n,x~1,2~3                         | line 3, column 'x'   | the row ends before
      n,x~1,2,3~4,5,6                   | line 2               | column 3 holds '3'
      n,t~1,"open~2,b                   | line 2, column 2     | Unclosed quoted field
      n,t~1,"a"b                        | line 2, column 2     | after closing quote
      t,x~a,1~Total,1                   | line 3               | --footer-rows 1
      1,2~3,4                           | line 1               | looks like a value
      n,n~1,2                           | line 1               | two columns are named 'n'
      n,N~1,2                           | rows.csv             | both 'n' and 'N'
      ~                                 | rows.csv             | is empty
      """)
  void aBadOrAmbiguousRowNamesItsPlaceAndCause(String lines, String place, String cause) {
    assertThatThrownBy(
            () ->
                read(lines.replace('~', '\n'), Schema.parse("n int, x double, day date, t string")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("rows.csv", place, cause);
  }

  @Test
  void amountsWithAUnitStayTextAndArePointedOut() throws IOException {
    assertThat(csv("c\n$1.50\n$2\n".getBytes(UTF_8), List.of()).survey(Map.of(), rows -> {}).get(0))
        .hasToString("c string");
    assertThat(notes).singleElement().asString().contains("'$1.50' on line 2", "unit");
  }

  @Test
  void theQuickReadingOfTimestampsAgreesWithTheJdk() {
    Random random = new Random(3);
    for (int i = 0; i < 20_000; i++) {
      String fraction =
          ("." + (1_000_000_000 + random.nextInt(1_000_000_000))).substring(0, random.nextInt(12));
      char[] chars =
          (Instant.ofEpochSecond(random.nextInt()).toString().replace("Z", fraction)
                  + List.of("", "Z", "+00:00").get(i % 3))
              .toCharArray();
      chars[random.nextInt(chars.length)] = "0123456789-+:.".charAt(random.nextInt(14));
      String text = new String(chars);
      Object quick = IsoText.parse(text);
      if (quick != null) {
        assertThat(quick)
            .as(text)
            .isEqualTo(
                quick instanceof Instant
                    ? OffsetDateTime.parse(text).toInstant()
                    : LocalDateTime.parse(text));
      }
    }
    assertThat(IsoText.parse("2024-01-02 10:11:12.5Z"))
        .isEqualTo(Instant.parse("2024-01-02T10:11:12.500Z"));
  }

  @Test
  void aBadRowDoesNotMakeAnotherSeparatorLookRight() {
    assertThatThrownBy(
            () ->
                csv("key,tags\nx,a;b;c\ny,c;d;e\nz,f;g;h,i\n".getBytes(UTF_8), List.of())
                    .survey(Map.of(), rows -> {})
                    .get(0))
        .hasMessageContaining("line 4");
  }

  @Test
  void aDecimalCommaAmongCommasIsPointedOut() throws IOException {
    assertThat(
            csv("n,c\n1,\"1,2\"\n".getBytes(UTF_8), List.of()).survey(Map.of(), rows -> {}).get(0))
        .hasToString("n long, c double");
    assertThat(notes).singleElement().asString().contains("--type 'c=string'");
  }

  @Test
  void aRowPastTheLimitIsRefused() {
    assertThatThrownBy(() -> read("n\n" + ",".repeat(20_000), Schema.parse("n int")))
        .hasMessageContainingAll("line 2", "at most 16384 fields");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":1,\"code\":\"7\",\"x\":-0.0}\n{\"x\":\"NaN\",\"id\":2}\n",
        "\r\n{\"id\":1,\"code\":\"7\",\"x\":-0.0}\r\n  \r\n{\"x\":NaN,\"ID\":2,\"code\":null}",
        "[\n  {\"id\":1,\"code\":\"7\",\"x\":-0.0},\n  {\"x\":\"NaN\",\"id\":2}\n]"
      })
  void jsonIsReadAsLinesOrAsOneArray(String text) throws IOException {
    TextImport source = json(BOM + text);
    assertThat(rows(source, source.survey(Map.of(), rows -> {}).get(0)))
        .containsExactly(
            Row.of("id", 1L, "code", "7", "x", -0.0),
            Row.of("id", 2L, "code", null, "x", Double.NaN));
  }

  @Test
  void jsonNumbersKeepEveryDigit() throws IOException {
    assertThat(
            rows(
                json("{\"d\":12345678901234567890.12,\"m\":{\"1\":2}}"),
                Schema.parse("d decimal(30, 2), m map<int, int>")))
        .containsExactly(Row.of("d", new BigDecimal("12345678901234567890.12"), "m", Map.of(1, 2)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {"n":1}~{"n":}       | line 2, column 6
      {"n":1}~{"n":2       | line 2
      {"n":1,"n":2}        | Duplicate
      {"n":1}~~7           | line 3: a row must be a JSON object
      {"n":1}~{"n":[2]}    | line 2, column 'n'
      """)
  void badJsonNamesItsLine(String lines, String message) {
    assertThatThrownBy(() -> json(lines.replace('~', '\n')).survey(Map.of(), rows -> {}).get(0))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void jsonNestedPastTheLimitIsRefused() {
    assertThatThrownBy(() -> json("{\"a\":".repeat(100_000)).survey(Map.of(), rows -> {}).get(0))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("nesting depth");
  }

  private List<Row> read(String text, Schema schema) throws IOException {
    return rows(csv(text.getBytes(UTF_8), schema.fields()), schema);
  }

  private TextImport csv(byte[] content, List<Field> known) throws IOException {
    TextImport source = new TextImport(known, TextOptions.NONE, false, notes::add);
    String path = Files.write(directory.resolve("rows.csv"), content).toString();
    source.add(new InputFile("rows.csv", path, FileKind.CSV), PathValues.NONE);
    return source;
  }

  private TextImport json(String content) throws IOException {
    TextImport source = new TextImport(List.of(), TextOptions.NONE, false, notes::add);
    String path = Files.writeString(directory.resolve("rows.jsonl"), content).toString();
    source.add(new InputFile("rows.jsonl", path, FileKind.JSONL), PathValues.NONE);
    return source;
  }

  private static List<Row> rows(TextImport source, Schema schema) {
    try (Stream<Batch> batches = source.rows(new RowRules(schema, List.of(), null)).batches()) {
      return batches.flatMap(batch -> batch.rows().stream()).toList();
    }
  }
}
