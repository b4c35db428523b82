package io.varve.interop.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.UnsupportedFeatureException;
import io.varve.fixtures.MockServer;
import io.varve.fixtures.NessieServer;
import io.varve.history.At;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.schema.View;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A second, independent server, over S3. Varve's own keys are wrong, so every request to the store
 * is signed by Nessie.
 */
@Tag("interop")
class NessieTest {
  private static final Schema SCHEMA = Schema.parse("id long not null, city string");

  private static NessieServer nessie;
  private static Catalog catalog;

  @BeforeAll
  static void start() throws Exception {
    nessie = new NessieServer();
    catalog = open();
  }

  @AfterAll
  static void stop() {
    nessie.close();
  }

  private static Catalog open() {
    return open(nessie.uri());
  }

  private static Catalog open(URI uri) {
    return Varve.builder()
        .rest(uri)
        .warehouse("lake")
        .property("s3.access-key-id", "nobody")
        .property("s3.secret-access-key", "wrong")
        .open();
  }

  private static Row row(long id, String city) {
    return Row.of("id", id, "city", city);
  }

  private static Table create(String name) {
    Table table = catalog.createTable(name, TableDefinition.of(SCHEMA).partitionBy("city"));
    table.append(List.of(row(1, "Oslo"), row(2, "São Paulo"), row(3, "Oslo")));
    return table;
  }

  /** As another process sees them. */
  private static List<Row> rows(String name) {
    try (Catalog other = open()) {
      return other.table(name).scan().rows().toList();
    }
  }

  @Test
  void keepsViews() {
    catalog.createView("viewed.v", View.of(SCHEMA, "varve", "SELECT 1, 'Lima'"));
    catalog.replaceView("viewed.v", View.of(Schema.parse("n int"), "varve", "SELECT 2"));
    catalog.renameView("viewed.v", "viewed.w");
    assertThat(catalog.views("viewed")).containsExactly("viewed.w");
    assertThat(catalog.view("viewed.w").sql()).containsEntry("varve", "SELECT 2");
    assertThat(catalog.view("viewed.w").schema().names()).containsExactly("n");
    catalog.dropView("viewed.w");
    assertThat(catalog.viewExists("viewed.w")).isFalse();
    catalog.dropNamespace("viewed");
  }

  @Test
  void rowsAreAppendedChangedAndDeleted() {
    Table table = create("rows.t");
    table.upsert(List.of(row(3, "Rome"), row(4, "Rome")), "id");
    table.delete("id = 1");
    assertThat(table.location()).startsWith(nessie.warehouse());
    assertThat(rows("rows.t"))
        .containsExactlyInAnyOrder(row(2, "São Paulo"), row(3, "Rome"), row(4, "Rome"));
  }

  @Test
  void aSchemaEvolves() {
    Table table = create("schemas.t");
    table.evolve(schema -> schema.add("size", Type.INT).rename("city", "town"));
    table.append(List.of(Row.of("id", 4L, "town", "Rome", "size", 7)));
    assertThat(rows("schemas.t"))
        .hasSize(4)
        .contains(
            Row.of("id", 1L, "town", "Oslo", "size", null),
            Row.of("id", 4L, "town", "Rome", "size", 7));
  }

  @Test
  void aFileGoesUpInParts() {
    Table table = catalog.createTable("large.t", Schema.parse("blob binary"));
    byte[] blob = new byte[9 << 20];
    new Random(1).nextBytes(blob);
    table.append(List.of(Row.of("blob", blob)));
    assertThat(rows("large.t").equals(List.of(Row.of("blob", blob)))).isTrue();
  }

  @Test
  void twoWritersLoseNothing() {
    catalog.createTable("race.t", SCHEMA);
    List<CompletableFuture<Void>> writers =
        LongStream.of(0, 5)
            .mapToObj(
                first ->
                    CompletableFuture.runAsync(
                        () -> appendFive(first), task -> new Thread(task).start()))
            .toList();
    writers.forEach(CompletableFuture::join);
    assertThat(rows("race.t"))
        .map(row -> row.get("id"))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 10).boxed().toList());
  }

  /** Version 0.99 does not check that a table is still empty. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFirstAppendDoesNotReplaceOneThatArrivesJustBeforeIt(boolean twoTables) {
    String name = "first.t_" + twoTables;
    Table rival = catalog.createTable(name, SCHEMA);
    create(name + "_other");
    AtomicBoolean overtaken = new AtomicBoolean();
    try (MockServer proxy =
            new MockServer(
                call -> {
                  if (call.text().contains("add-snapshot") && !overtaken.getAndSet(true)) {
                    rival.append(List.of(row(1, "Oslo")));
                  }
                  pass(call);
                });
        Catalog slow = open(proxy.uri().resolve(nessie.uri().getPath()))) {
      slow.transaction(
          transaction -> {
            if (twoTables) {
              transaction.table(name + "_other").append(List.of(row(9, "Rome")));
            }
            transaction.table(name).append(List.of(row(2, "Rome")));
          });
    }
    assertThat(rows(name)).containsExactlyInAnyOrder(row(1, "Oslo"), row(2, "Rome"));
    assertThat(rows(name + "_other")).hasSize(twoTables ? 4 : 3);
  }

  /** Nessie's config names its own address, which would lead around the proxy. */
  private static void pass(MockServer.Call call) throws IOException, InterruptedException {
    HttpResponse<byte[]> reply =
        RestProxy.forward(call.method(), nessie.uri().resolve(call.uri()), call.body());
    String text = new String(reply.body(), UTF_8);
    call.reply(
        reply.statusCode(),
        call.line().endsWith("/config") ? text.replace("\"uri\"", "\"unused\"") : text);
  }

  @Test
  void whatOnlyAnEarlierSnapshotCouldRememberIsRefused() {
    Table table = catalog.createTable("forgets.t", SCHEMA);
    table.append(List.of(row(1, "Oslo")));
    assertThatThrownBy(() -> table.withIdempotencyKey("once").append(List.of(row(4, "Rome"))))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("forgets.t", "idempotency key");
    assertThatThrownBy(
            () ->
                table.merge(
                    List.of(row(9, "Oslo")),
                    merge -> merge.on("city").latestBy("id").deleteWhen("id = 9")))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("forgets.t", "latestBy");
    assertThat(rows("forgets.t")).containsExactly(row(1, "Oslo"));
  }

  private static void appendFive(long first) {
    try (Catalog own = open()) {
      Table table = own.table("race.t");
      LongStream.range(first, first + 5).forEach(id -> table.append(List.of(row(id, "Oslo"))));
    }
  }

  @Test
  void aTransactionChangesTwoTables() {
    create("both.from");
    create("both.to");
    catalog.transaction(
        transaction -> {
          transaction.table("both.from").delete("id = 2");
          transaction.table("both.to").append(List.of(row(9, "Rome")));
        });
    assertThat(rows("both.from")).containsExactlyInAnyOrder(row(1, "Oslo"), row(3, "Oslo"));
    assertThat(rows("both.to")).hasSize(4).contains(row(9, "Rome"));
  }

  @Test
  void aTransactionMakesSeveralSnapshotsOfOneTable() {
    create("steps.t")
        .transaction(
            transaction -> {
              transaction.delete("city = 'Oslo'");
              transaction.append(List.of(row(9, "Rome")));
            });
    assertThat(rows("steps.t")).containsExactlyInAnyOrder(row(2, "São Paulo"), row(9, "Rome"));
  }

  @Test
  void refsThatNessieWouldIgnoreAreRefused() {
    Table table = create("refs.t");
    List<ThrowingCallable> calls =
        List.of(
            () -> table.createBranch("audit", At.current()),
            () -> table.createTag("v1", At.current()));
    for (ThrowingCallable call : calls) {
      assertThatThrownBy(call)
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContainingAll("refs.t", "Nessie");
    }
  }

  @Test
  void filesAreCompacted() {
    Table table = create("small.t");
    LongStream.range(4, 9).forEach(id -> table.append(List.of(row(id, "Oslo"))));
    List<Row> before = rows("small.t");
    table.maintenance().optimize();
    assertThat(table.inspect("files").rows()).hasSize(2);
    assertThat(rows("small.t")).hasSize(8).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aCloneHasFilesOfItsOwn() {
    create("clones.t").delete("id = 1");
    Table clone = catalog.cloneTable("clones.t", "clones.copy");
    assertThat(clone.inspect("files").rows())
        .allMatch(file -> file.get("file_path").toString().startsWith(clone.location()));
    assertThat(rows("clones.copy")).containsExactlyInAnyOrder(row(2, "São Paulo"), row(3, "Oslo"));
  }

  @Test
  void aCloneKeepsItsFieldIdsAndEverySpec() {
    Table source = create("specs.t");
    source.evolve(schema -> schema.add("secret", Type.STRING));
    source.append(List.of(Row.of("id", 4L, "city", "Rome", "secret", "pin")));
    source.evolve(schema -> schema.drop("secret").addPartitionField("bucket(2, id)"));
    source.append(List.of(row(5, "Rome")));

    Table clone = catalog.cloneTable("specs.t", "specs.copy");
    clone.evolve(schema -> schema.add("note", Type.STRING));

    assertThat(clone.scan().where("city = 'Rome'").toList())
        .containsExactlyInAnyOrder(
            Row.of("id", 4L, "city", "Rome", "note", null),
            Row.of("id", 5L, "city", "Rome", "note", null));
  }

  @Test
  void aTableIsCreatedWithItsRowsAndDeletes() {
    TableDefinition definition =
        TableDefinition.of(SCHEMA).sortBy("id").property("write.delete.mode", "merge-on-read");
    catalog.transaction(
        transaction -> {
          transaction
              .createTable("born.t", definition)
              .append(List.of(row(1, "Oslo"), row(2, "Rome")));
          transaction.table("born.t").delete("id = 1");
        });
    assertThat(rows("born.t")).containsExactly(row(2, "Rome"));
  }

  @Test
  void tablesAreListedRenamedAndDropped() {
    create("names.inner.t");
    catalog.renameTable("names.inner.t", "names.u");
    assertThat(catalog.namespaces("names")).containsExactly("names.inner");
    assertThat(catalog.tables("names")).containsExactly("names.u");
    assertThat(rows("names.u")).hasSize(3);
    catalog.dropTable("names.u");
    catalog.dropNamespace("names.inner");
    assertThat(catalog.tableExists("names.u")).isFalse();
    assertThat(catalog.namespaces("names")).isEmpty();
  }
}
