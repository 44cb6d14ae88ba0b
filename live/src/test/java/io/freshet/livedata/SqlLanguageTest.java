package io.freshet.livedata;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.port.RefusedException;
import io.freshet.wire.Live;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What differs from, or goes beyond, what a database with a schema does. */
class SqlLanguageTest {
  private final Rig rig = new Rig();

  @BeforeEach
  void publish() throws RefusedException {
    rig.put("a", new TreeMap<>(Map.of("BID", 1.5, "Desk", "fx", "b", 1, "B", 2)));
    rig.put("b.c", new TreeMap<>(Map.of("BID", "none", "LOW", 3L, "x y'\"", 'z')));
    rig.publish("live.u.fx", Live.IMAGE, Live.STALE, Map.of("HEAD", "ann"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 1, 7 / 2 AS h, 1 / 0 AS z, 9223372036854775807 + 1 AS o; → [ALL 1 {1=1, h=3, o=null, z=null}]
          select bid, desk, "bid" AS exact from live.t limit 1 → [a 1 {bid=1.5, desk=fx, exact=null}]
          SELECT b, B FROM "live.t" WHERE _key = 'a' → [a 1 {B=2, b=1}]
          SELECT LOW, "x y'""\" AS q FROM live.t WHERE live.t.LOW > 2 → [b.c 1 {LOW=3, q=z}]
          SELECT * FROM live.u → [fx 2 {HEAD=ann, _KEY=fx, _STATE=STALE, _STATE_TEXT=}]
          SELECT *, 'x' AS HEAD, _KEY FROM live.u → [fx 2 {HEAD=x, _KEY=fx, _STATE=STALE, _STATE_TEXT=}]
          SELECT DISTINCT * FROM live.u → [fx 2 {HEAD=ann, _KEY=fx, _STATE=STALE, _STATE_TEXT=}]
          SELECT BID  +  1 FROM live.t → [a 1 {BID  +  1=2.5}, b.c 1 {BID  +  1=null}]
          SELECT BID FROM live.t ORDER BY BID DESC → [b.c 1 {BID=none}, a 1 {BID=1.5}]
          SELECT SUM(BID) AS s, COUNT(BID) AS n FROM live.t → [ALL 1 {n=2, s=1.5}]
          SELECT COUNT(*) AS n, MAX(V) AS m FROM live.empty → [ALL 1 {m=null, n=0}]
          SELECT HEAD FROM live.t LEFT JOIN live.u ON t.Desk = u._KEY → [a|fx 2 {HEAD=ann}, b.c|NULL 1 {HEAD=null}]
          SELECT x._KEY, y._KEY FROM live.t x JOIN live.t y USING (LOW) → [b.c|b.c 1 {_KEY=b.c, y._KEY=b.c}]
          SELECT x.*, y.* FROM live.u x JOIN live.u y USING (HEAD) → [fx|fx 2 {x.HEAD=ann, x._KEY=fx, x._STATE=STALE, x._STATE_TEXT=, y.HEAD=ann, y._KEY=fx, y._STATE=STALE, y._STATE_TEXT=}]
          SELECT UPPER(Desk) AS d, SUM(b) AS b FROM live.t GROUP BY d HAVING b > 0 → [FX 1 {b=1, d=FX}]
          SELECT Desk, _STATE FROM live.t GROUP BY 1 ORDER BY COUNT(LOW) → [fx 1 {Desk=fx, _STATE=OK}, NULL 1 {Desk=null, _STATE=OK}]
          SELECT _KEY FROM live.t OFFSET 1 ROW FETCH NEXT 5 ROWS ONLY → [b.c 1 {_KEY=b.c}]
          SELECT UPPER(DESK) AS d FROM live.t GROUP BY upper(desk) → [NULL 1 {d=null}, FX 1 {d=FX}]
          SELECT b, B FROM live.t WHERE b > 0 GROUP BY B, b → [2|1 1 {B=2, b=1}]
          SELECT _KEY FROM live.t FETCH FIRST ROW ONLY → [a 1 {_KEY=a}]
          SELECT _KEY FROM live.t LIMIT ALL OFFSET 1 → [b.c 1 {_KEY=b.c}]
          SELECT _KEY FROM live.t WHERE _KEY IN ('b.c', '', '*', 'no') → [b.c 1 {_KEY=b.c}]
          SELECT 'a\\' AS s /* ' */, '--' AS t -- ' → [ALL 1 {s=a\\, t=--}]
          SELECT CAST('2.5' AS DOUBLE PRECISION) AS d, CAST(2.5 AS INT) AS i, -9223372036854775808 AS m → [ALL 1 {d=2.5, i=3, m=-9223372036854775808}]
          SELECT 'a' || 1 + 2 AS s, (1 = 1) IS TRUE AS t, NULL IS NOT FALSE AS u → [ALL 1 {s=a3, t=true, u=true}]
          SELECT VALUE, KEY, LAST, DATE, USER, TOP, FULL FROM live.u → [fx 2 {DATE=null, FULL=null, KEY=null, LAST=null, TOP=null, USER=null, VALUE=null}]
          SELECT TRIM('x' FROM 'xax') AS a, TRIM('xbx', 'x') AS b, ROUND(2.345, 2) AS c, POWER(2, 3) AS d → [ALL 1 {a=a, b=b, c=2.35, d=8.0}]
          SELECT 1e308 * 10 AS a, POWER(-1, 0.5) AS b, EXP(1000) AS c, CAST('1e999' AS DOUBLE) AS d → [ALL 1 {a=null, b=null, c=null, d=null}]
          SELECT BID * 2 AS BID, BID AS was, 1 AS LOW, t.LOW AS l FROM live.t LIMIT 1 → [a 1 {BID=3.0, LOW=1, l=null, was=1.5}]
          DESCRIBE SELECT *, BID AS b FROM live.t → [1 1 {name=_KEY}, 2 1 {name=_STATE}, 3 1 {name=_STATE_TEXT}, 4 1 {name=b}]
          """)
  void aQueryGives(String query, String rows) throws RefusedException {
    Screen screen = rig.query(query);

    assertThat(screen.end).isNull();
    assertThat(screen.rows()).hasToString(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '`',
      textBlock =
          """
          `` → 1 → The statement ends too early.
          SELECT a FROM live.t WHERE → 27 → The statement ends too early.
          SELECT a b c FROM live.t → 12 → c cannot stand here.
          SELECT a FROM live.t WHERE a = = 1 → 32 → = cannot stand here.
          SELECT a, order FROM live.t → 11 → put it in double quotes
          SELECT 'a FROM live.t → 8 → The quote is not closed.
          SELECT a FROM nope → 15 → There is no table or view nope
          SELECT a FROM LIVE.t → 15 → Letter case counts
          SELECT x.a FROM live.t → 8 → No table of this query is called x
          SELECT a → 8 → A column needs a table
          SELECT a, a FROM live.t → 11 → Two columns are called a
          SELECT a, COUNT(*) FROM live.t → 8 → a must be in an aggregate
          SELECT * FROM live.t GROUP BY a → 8 → * cannot be listed
          SELECT a FROM live.t WHERE SUM(a) > 1 → 28 → An aggregate cannot stand in WHERE
          SELECT SUM(MAX(a)) FROM live.t → 12 → another aggregate
          SELECT a - b AS s FROM live.t WHERE s > 1 → 37 → WHERE comes before AS
          SELECT DISTINCT a FROM live.t ORDER BY b → 31 → With DISTINCT
          SELECT a FROM live.t ORDER BY 2 → 31 → no column 2
          SELECT a FROM live.t LIMIT -1 → 28 → A count of rows
          SELECT ABS(1, 2) → 8 → ABS takes 1 argument.
          SELECT 99999999999999999999 → 8 → too large
          SELECT a FROM live.t WHERE a = ? → 32 → prepared statement
          SELECT 1; SELECT 2 → 9 → A second statement is not supported.
          DELETE FROM live.t → 1 → DELETE is not supported.
          SHOW TABLES → 1 → SHOW is not supported. For the tables, write SELECT name FROM
          WITH x AS (SELECT 1) SELECT 1 → 1 → WITH is not supported.
          CREATE TABLE x (a INT) → 1 → CREATE TABLE is not supported.
          CREATE OR REPLACE VIEW v AS SELECT 1 → 1 → CREATE OR REPLACE is not supported.
          CREATE VIEW v AS SELECT 1 → 1 → sql-once:
          SELECT 1 UNION SELECT 2 → 10 → UNION is not supported.
          SELECT a FROM (SELECT 1) → 16 → A subquery is not supported.
          SELECT a FROM live.t WHERE a IN (SELECT 1) → 34 → A subquery is not supported.
          SELECT SUM(a) OVER () FROM live.t → 15 → OVER is not supported.
          SELECT COUNT(*) FILTER (WHERE a) FROM live.t → 17 → FILTER is not supported.
          SELECT 1 FROM live.t RIGHT JOIN live.u ON t.a = u.a → 22 → RIGHT JOIN is not supported.
          SELECT 1 FROM live.t FULL JOIN live.u ON t.a = u.a → 22 → FULL JOIN is not supported.
          SELECT 1 FROM live.t NATURAL JOIN live.u → 22 → NATURAL JOIN is not supported.
          SELECT 1 FROM live.t ANTI JOIN live.u USING (a) → 22 → ANTI JOIN is not supported.
          SELECT 1 FROM live.t, live.u → 23 → This join is not supported.
          SELECT 1 FROM live.t JOIN live.u ON t.a < u.a → 27 → without an equality
          SELECT 1 FROM live.t JOIN live.t ON t.a = t.a → 27 → Two tables are called t
          SELECT TOP 5 a FROM live.t → 8 → TOP 5 is not supported.
          SELECT DISTINCT ON (a) a FROM live.t → 8 → DISTINCT ON is not supported.
          SELECT a FROM live.t GROUP BY ROLLUP(a) → 31 → The function ROLLUP is not supported.
          SELECT NOW() → 8 → The function NOW is not supported.
          SELECT CURRENT_TIMESTAMP FROM live.t → 8 → CURRENT_TIMESTAMP is not supported.
          SELECT CAST(a AS DATE) FROM live.t → 18 → The type DATE is not supported.
          SELECT CAST(a AS VARCHAR(3)) FROM live.t → 26 → is not supported.
          SELECT MAX(a ORDER BY b) FROM live.t → 23 → The clause with b is not supported.
          SELECT a FROM live.t LIMIT 1 BY a → 28 → is not supported.
          SELECT a FROM live.t FOR UPDATE → 22 → FOR UPDATE is not supported.
          SELECT a FROM live.t WHERE a LIKE b → 35 → not one string
          SELECT a FROM live.t WHERE (a, b) = (1, 2) → 28 → A list of values is not supported.
          SELECT 1 FROM live.t JOIN live.u ON t.a = u.a(+) → 46 → (+) is not supported.
          SELECT 1 FROM live.t NATURAL LEFT OUTER JOIN live.u USING (a) → 22 → NATURAL LEFT OUTER JOIN is not supported.
          SELECT UNIQUE a FROM live.t → 1 → SELECT UNIQUE is not supported.
          SELECT a ISNULL FROM live.t → 10 → ISNULL is not supported.
          SELECT EXTRACT(YEAR FROM a) FROM live.t → 8 → EXTRACT is not supported.
          SELECT a FROM live.t GROUP BY ALL → 22 → GROUP BY ALL is not supported.
          SELECT a - b AS s, s * 2 FROM live.t → 20 → cannot use the name s
          SELECT a AS 'b' FROM live.t → 13 → A name takes double quotes.
          SELECT MAX(a) 'b' FROM live.t → 15 → A name takes double quotes.
          SELECT a FROM live.t ORDER BY 'a' → 31 → ORDER BY a constant is not supported.
          SELECT t.*, * FROM live.t → 1 → Two stars
          DESCRIBE live.t → 1 → DESCRIBE of a table is not supported.
          CREATE VIEW IF NOT EXISTS v AS SELECT 1 → 13 → IF NOT EXISTS is not supported.
          CREATE VIEW v AS (SELECT 1) → 18 → A query in brackets is not supported.
          SELECT - -a FROM live.t → 1 → The first column after SELECT cannot be read.
          SELECT a & 1 FROM live.t → 10 → The sign "&" is not supported.
          """)
  void aQueryIsRefusedWithItsPlaceAndCause(String query, int column, String cause)
      throws RefusedException {
    assertThat(rig.query(query).end).startsWith("Line 1, column " + column + ": ").contains(cause);
    assertThat(rig.tables.sizeBytes()).isLessThan(4096);
  }

  @Test
  void aPlaceCountsLinesAndCodePoints() throws RefusedException {
    assertThat(rig.query("SELECT 1,\r\n  '😀', NOW()").end).startsWith("Line 2, column 8: ");
  }

  @Test
  void sizeAndNestingAreLimited() throws RefusedException {
    String doubling = "CASE ".repeat(14) + "b" + " WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(14);

    assertThat(rig.query("SELECT '" + "x".repeat(65_536) + "'").end).contains("64 KiB");
    assertThat(rig.query("SELECT " + "(".repeat(33) + "1" + ")".repeat(33)).end)
        .contains("32 deep");
    assertThat(rig.query("SELECT 1" + "+1".repeat(30_000)).end).contains("100 operators deep");
    assertThat(rig.query("SELECT " + "- ".repeat(30_000) + "1").end).isNotNull();
    assertThat(rig.query("SELECT 1 IN (1" + ",1".repeat(5000) + ")").end).contains("4,096 parts");
    assertThat(rig.query("SELECT " + doubling + " FROM live.t").end).contains("4,096 parts");
    assertThat(rig.query("SELECT " + "(".repeat(32) + "1" + ")".repeat(32)).rows()).hasSize(1);
    assertThat(rig.query("SELECT 1 FROM live.t WHERE b = 1" + " OR b = 0".repeat(1000)).rows())
        .hasSize(1);
  }
}
