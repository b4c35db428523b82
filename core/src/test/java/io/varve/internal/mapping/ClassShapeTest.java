package io.varve.internal.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.data.Row;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Column;
import io.varve.schema.Converter;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassShapeTest {
  private static final Converter<URI> LINKS =
      Converter.of(URI.class, Type.STRING, URI::toString, URI::create);
  private static final Converter<Ticket> TICKETS =
      Converter.of(Ticket.class, Type.INT, Ticket::number, Ticket::new);
  private static final Converters CONVERTERS = new Converters(List.of(LINKS, TICKETS));

  record Ticket(int number) {}

  abstract static class Entity<K> {
    private K id;

    public K getId() {
      return id;
    }

    public void setId(K id) {
      this.id = id;
    }
  }

  static class Shop extends Entity<Long> {
    static int made;
    private final Map<String, String> backing = new HashMap<>();
    private boolean isOpen;
    private String xAxis;
    private List<Floor> floors;
    transient int cached;

    @Column(ignore = true)
    public String draft;

    public boolean isOpen() {
      return isOpen;
    }

    public Shop setOpen(boolean open) {
      isOpen = open;
      return this;
    }

    public Optional<String> getxAxis() {
      return Optional.ofNullable(xAxis);
    }

    public List<Floor> floors() {
      return floors;
    }

    @Column("Owner")
    public String getKeeper() {
      return backing.get("keeper");
    }

    public void setKeeper(String keeper) {
      backing.put("keeper", keeper);
    }

    public int getFloorCount() {
      return floors.size();
    }
  }

  static final class Floor {
    private final short level;
    private final Rent rent;

    Floor(Rent rent, short level) {
      this.level = level;
      this.rent = rent;
    }
  }

  record Rent(
      @Column(type = "decimal(9, 2)", required = true) BigDecimal amount,
      @Column(ignore = true) int scratch) {}

  @Test
  void beansConstructorsAndRecordsNestInEachOther() {
    Schema schema = Schema.of(Shop.class);
    Row rent = Row.of("amount", new BigDecimal("2.50"));
    Row row =
        Row.of(
            "id",
            7L,
            "is_open",
            true,
            "x_axis",
            "north",
            "floors",
            List.of(Row.of("level", 3, "rent", rent)),
            "Owner",
            "Ana");

    Shop shop = read(Shop.class, schema, row);

    assertThat(schema)
        .isEqualTo(
            Schema.parse(
                "id long, is_open boolean not null, x_axis string, floors list<struct<level int not null,"
                    + " rent struct<amount decimal(9, 2) not null>>>, Owner string"));
    assertThat(List.of(shop.getId(), shop.isOpen, shop.xAxis, shop.backing))
        .containsExactly(7L, true, "north", Map.of("keeper", "Ana"));
    assertThat(shop.floors.get(0).rent).isEqualTo(new Rent(new BigDecimal("2.50"), 0));
    assertThat(batch(schema, shop).rows()).containsExactly(row);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-parameters", "-g:none"})
  void constructorParametersMatchByNameAndNeverByPosition(String flag, @TempDir Path dir)
      throws Exception {
    Path source =
        Files.writeString(
            dir.resolve("Name.java"),
            """
            class Name {
              private final long id; private final String first, last;
              Name(long id, String last, String first) { this.id = id; this.first = first; this.last = last; }
              String getFirst() { return first; }
              public String toString() { return id + " " + first + " " + last; }
            }
            class Plain {
              private final long id; private final String last;
              Plain(String last, long id) { this.id = id; this.last = last; }
              public String toString() { return id + " " + last; }
            }
            """);
    ToolProvider.getSystemJavaCompiler()
        .run(null, null, null, "-proc:none", flag, source.toString());
    Schema schema = Schema.parse("id long, first string, last string");
    Row row = Row.of("id", 1, "first", "Ada", "last", "King");

    try (URLClassLoader loader = new URLClassLoader(new URL[] {dir.toUri().toURL()})) {
      Class<?> name = loader.loadClass("Name");
      assertThat(read(loader.loadClass("Plain"), schema, row)).hasToString("1 King");
      assertThat(Schema.of(name).names()).containsExactly("id", "first", "last");
      if (flag.equals("-g:none")) {
        assertThatThrownBy(() -> read(name, schema, row)).hasMessageContaining("-parameters");
      } else {
        assertThat(read(name, schema, row)).hasToString("1 Ada King");
      }
    }
  }

  @Test
  void convertersApplyAtAnyDepthAndToPromotedColumns() {
    record Page(Optional<URI> home, List<Ticket> queue, Map<URI, Ticket> links, Ticket none) {}
    URI home = URI.create("urn:home");
    Page page =
        new Page(Optional.of(home), List.of(new Ticket(1)), Map.of(home, new Ticket(2)), null);
    Schema promoted =
        Schema.parse(
            "home string, queue list<long>, links map<string, int>, none struct<number int>");

    assertThat(Schema.of(Page.class, LINKS, TICKETS))
        .isEqualTo(Schema.parse("home string, queue list<int>, links map<string, int>, none int"));
    assertThat(batch(promoted, page).rows().get(0).values())
        .containsExactly("urn:home", List.of(1L), Map.of("urn:home", 2), null);
    assertThat(read(Page.class, promoted, page)).isEqualTo(page);
  }

  @Test
  void aConverterForABoxAlsoConvertsItsPrimitive() {
    record Sale(long cents, boolean paid, int tens) {}
    Converter<Long> cents =
        Converter.of(
            Long.class,
            Type.decimal(9, 2),
            whole -> BigDecimal.valueOf(whole, 2),
            amount -> amount.unscaledValue().longValueExact());
    Converters converters =
        CONVERTERS.after(
            cents,
            Converter.of(Boolean.class, Type.STRING, flag -> flag ? "Y" : "N", "Y"::equals),
            Converter.of(Integer.class, Type.LONG, tens -> 10L * tens, n -> (int) (n / 10)));
    Schema schema = Schema.parse("cents decimal(9, 2), paid string, tens long");
    Sale sale = new Sale(1234, true, 3);

    VectorBatch batch =
        RowBatches.of("shop.t", schema, List.of(sale).iterator(), converters).next();

    assertThat(batch.rows().get(0).values()).containsExactly(new BigDecimal("12.34"), "Y", 30L);
    assertThat(InstanceReader.of(Sale.class, schema, converters).read(batch)).containsExactly(sale);
  }

  @Test
  void aGenericClassHoldsWhatItsTypeArgumentsSay() {
    record Pair<A, B>(A first, List<B> rest) {}
    record Point(int x) {}
    record Plot(Pair<Point, URI> marks, Pair<Integer, Pair<Character, Point>> more) {}
    Point point = new Point(1);
    Plot plot =
        new Plot(
            new Pair<>(point, List.of(URI.create("urn:a"))),
            new Pair<>(7, List.of(new Pair<>('c', List.of(point)))));
    String columns =
        "marks struct<first struct<x int not null>, rest list<string>>, more struct<first %s,"
            + " rest list<struct<first string, rest list<struct<x int not null%s>>>>>";
    Schema grown = Schema.parse(columns.formatted("long", ", y int"));

    assertThat(read(Plot.class, grown, plot)).isEqualTo(plot);
    assertThat(Schema.of(Plot.class, LINKS)).isEqualTo(Schema.parse(columns.formatted("int", "")));
    assertThat(InstanceReader.strict(Plot.class, grown, CONVERTERS).firstOmitted())
        .hasValueSatisfying(field -> assertThat(field.name()).isEqualTo("y"));
  }

  @Test
  void aPropertyAheadOfTheTableIsEmptyUnlessItCouldBeAMistake() {
    record Inner(int n, OptionalInt added) {}
    record Ahead(Inner inner, String note, List<String> tags, Object any) {}
    record Misspelt(int n, String nmae) {}
    record Counted(int n, int count) {}
    record Unrelated(Optional<String> other) {}
    Schema nested = Schema.parse("inner struct<n int, other int>");

    assertThat(read(Ahead.class, nested, Row.of("inner", Row.of("n", 1))))
        .isEqualTo(new Ahead(new Inner(1, OptionalInt.empty()), null, null, null));
    assertThatThrownBy(() -> read(Misspelt.class, Schema.parse("n int, name string"), Row.of()))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("'nmae'");
    assertThatThrownBy(() -> read(Counted.class, Schema.parse("n int"), Row.of()))
        .hasMessageContaining("'count'");
    assertThatThrownBy(() -> read(Unrelated.class, nested, Row.of()))
        .hasMessageContaining("'other'");
  }

  @Test
  void whatCannotBeMappedIsRefusedByName() {
    record Linked(URI link) {}
    record Chain(Chain next) {}
    record Typed(@Column(type = "money") long cents) {}

    assertThatThrownBy(() -> Schema.of(Linked.class))
        .hasMessageContainingAll("column 'link'", "URI", "converter");
    assertThatThrownBy(() -> Schema.of(Chain.class)).hasMessageContaining("contains itself");
    assertThatThrownBy(() -> Schema.of(Typed.class)).hasMessageContainingAll("'cents'", "money");
    assertThatThrownBy(() -> Schema.of(String.class)).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> batch(Schema.parse("n int"), new Object() {}))
        .hasMessageContainingAll("row 1", "no properties");
    assertThatThrownBy(() -> read(Entity.class, Schema.parse("id int"), Row.of()))
        .hasMessageContaining("abstract");
    assertThatThrownBy(
            () -> CONVERTERS.after(Converter.of(String.class, Type.STRING, String::trim, s -> s)))
        .hasMessageContaining("holds as it is");
  }

  private static VectorBatch batch(Schema schema, Object row) {
    return RowBatches.of("shop.t", schema, List.of(row).iterator(), CONVERTERS).next();
  }

  private static <T> T read(Class<T> type, Schema schema, Object row) {
    return InstanceReader.of(type, schema, CONVERTERS).read(batch(schema, row)).get(0);
  }
}
