package io.varve.bench;

import io.varve.Table;
import io.varve.history.At;
import io.varve.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** 10,000 rows into a million: half replace rows all over the table, and half are new. */
public final class Upserts implements Benchmark {
  private static final int ROWS = 1_000_000;
  private static final int UPDATES = 5_000;
  private static final Schema SCHEMA =
      Schema.parse(
          "id long not null, visits long not null, balance double not null, name string not null");

  /** A row. */
  public record Account(long id, long visits, double balance, String name) {
    static Account of(long id) {
      return new Account(id, id % 97, (id * 7919 % 100_000) / 100.0, "customer " + id);
    }

    Account visited() {
      return new Account(id, visits + 1, balance, name);
    }

    Account replaced() {
      return new Account(id, visits + 1, balance + 1, "client " + id);
    }
  }

  @Override
  public List<String> keys() {
    return List.of("upsert_vs_pyiceberg", "upsert_all_columns", "upsert_merge_on_read");
  }

  @Override
  public void run(Bench bench) {
    Warehouse tables = bench.scratch();
    Table table = tables.create("accounts", SCHEMA);
    At start =
        At.snapshot(table.append(LongStream.range(0, ROWS).mapToObj(Account::of)).snapshotId());
    Changes visits = new Changes(bench, tables, table, start, "visits", Account::visited);
    Changes everything = new Changes(bench, tables, table, start, "everything", Account::replaced);
    bench.compare(
        new Comparison(
            "upsert_vs_pyiceberg",
            "Upsert 10,000 rows into 1,000,000; one column differs",
            visits.varve("copy-on-write"),
            visits.pyIceberg(),
            Goal.NONE));
    Contender pyIceberg = everything.pyIceberg();
    bench.compare(
        new Comparison(
            "upsert_all_columns",
            "The same; all but the key differ",
            everything.varve("copy-on-write"),
            pyIceberg,
            Goal.NONE),
        new Comparison(
            "upsert_merge_on_read",
            "The same; all differ, ours merge-on-read",
            everything.varve("merge-on-read"),
            pyIceberg,
            Goal.NONE));
  }

  /** The rows to upsert, which PyIceberg gets from a table. Each run is checked and undone. */
  private static final class Changes {
    private final Bench bench;
    private final Warehouse tables;
    private final Table table;
    private final At start;
    private final String name;
    private final List<Account> rows;

    Changes(
        Bench bench,
        Warehouse tables,
        Table table,
        At start,
        String name,
        UnaryOperator<Account> change) {
      this.bench = bench;
      this.tables = tables;
      this.table = table;
      this.start = start;
      this.name = name;
      rows =
          LongStream.concat(
                  new Random(1).longs(0, ROWS).distinct().limit(UPDATES),
                  LongStream.range(ROWS, ROWS + UPDATES))
              .mapToObj(Account::of)
              .map(change)
              .toList();
      tables.create(name, SCHEMA).append(rows);
    }

    Contender varve(String mode) {
      return undone(
          "Varve",
          () -> {
            table.setProperties(Map.of("write.merge.mode", mode));
            return Sample.time(() -> table.upsert(rows, "id").snapshotId());
          });
    }

    Contender pyIceberg() {
      return undone(
          "PyIceberg",
          () -> bench.python().ask("upsert", tables.directory().toString(), "accounts", name));
    }

    private Contender undone(String who, Supplier<Sample> upsert) {
      return new Contender(
          who,
          () -> {
            Sample sample = new Sample(upsert.get().nanos(), Checksums.of(table.scan()));
            table.rollback(start);
            return sample;
          });
    }
  }
}
