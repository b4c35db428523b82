package io.varve.sql;

import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A refusal's state is read from its wording, so each wording is held to its state here. */
class JdbcStatesTest extends JdbcFixture {
  @BeforeAll
  void createTable() throws SQLException {
    update("CREATE TABLE e.t (id long NOT NULL, note string, day date, p struct<x: int NOT NULL>)");
    update("INSERT INTO e.t (id) VALUES (1)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          23502 | INSERT INTO e.t (id) VALUES (NULL)
          23502 | INSERT INTO e.t (note) VALUES ('does not fit')
          23502 | INSERT INTO e.t (id, p) VALUES (2, {'x': NULL})
          23502 | UPDATE e.t SET id = NULL
          23502 | MERGE INTO e.t t USING (SELECT 2 id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (NULL)
          23502 | ALTER TABLE e.t ALTER COLUMN note SET NOT NULL
          21000 | MERGE INTO e.t t USING (VALUES (1), (1)) s(id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET note = 'x'
          22000 | INSERT INTO e.t (id) VALUES (1e30)
          22000 | INSERT INTO e.t (id, day) VALUES (2, '01/02/24')
          22000 | INSERT INTO e.t (id) VALUES ('a name is required')
          22000 | INSERT INTO e.t (id) VALUES ('it''s what is required')
          22000 | INSERT INTO e.t (id) VALUES ('it was opened read-only')
          22000 | DELETE FROM e.t WHERE id = CAST('a name is required' AS int)
          42000 | INSERT INTO e.t (id) VALUES (1, 'a name is required')
          42000 | UPDATE e.t SET id = sum(id), note = 'does not fit'
          42601 | INSERT e.t
          """)
  void aStateFollowsTheFaultAndNotTheUsersText(String state, String sql) {
    fails(state, () -> update(sql));
  }
}
