package io.freshet.system.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.jdbc.LiveResult;
import io.freshet.system.fixture.Background;
import io.freshet.system.fixture.Patience;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class LiveResultTest extends WithDriver {
  private static final Duration PATIENCE = Duration.ofMillis(Patience.LIMIT_MS);

  private ResultSet live(String sql) throws SQLException {
    return connection
        .createStatement(ResultSet.TYPE_SCROLL_SENSITIVE, ResultSet.CONCUR_READ_ONLY)
        .executeQuery(sql);
  }

  /** Moves on only when it is told of a change, so a missed one fails the test. */
  private static void follow(ResultSet rows, String labels, String... wanted) throws SQLException {
    List<String> shown = List.of("nothing new");
    while (!shown.equals(List.of(wanted))) {
      assertThat(rows.unwrap(LiveResult.class).awaitChange(PATIENCE))
          .as("a change after %s", shown)
          .isTrue();
      assertThat(rows.absolute(0)).isFalse();
      shown = lines(rows, labels.split(" ", -1));
    }
  }

  @Test
  void aSnapshotSaysHowToGetALiveResult() throws Exception {
    ResultSet rows = connection.createStatement().executeQuery("SELECT BID FROM live.fx");

    assertThatThrownBy(() -> rows.unwrap(LiveResult.class))
        .hasMessageContaining("TYPE_SCROLL_SENSITIVE");
  }

  @Test
  void rowsStayStillUntilTheyAreMovedOn() throws Exception {
    ResultSet rows = live("SELECT BID FROM live.fx ORDER BY BID DESC LIMIT 2");
    LiveResult result = rows.unwrap(LiveResult.class);
    assertThat(result.awaitChange(Duration.ofMillis(1))).isFalse();
    publish("KRW", "BID", 1300.0);
    assertThat(result.awaitChange(PATIENCE)).isTrue();
    assertThat(lines(rows, "_KEY", "BID")).containsExactly("JPY 150.25", "EUR 1.5");
    follow(rows, "_KEY BID", "KRW 1300.0", "JPY 150.25");
  }

  @Test
  void anEmptyResultGainsColumnsAndTypes() throws Exception {
    ResultSet rows = live("SELECT * FROM live.fx WHERE BID < 1");
    assertThat(rows.getMetaData().getColumnCount()).isEqualTo(3);
    publish("GBP", "BID", 0.8);
    follow(rows, "_KEY", "GBP");
    assertThat(columns(rows.getMetaData()))
        .containsExactly("_KEY VARCHAR", "BID DOUBLE", "_STATE VARCHAR", "_STATE_TEXT VARCHAR");
  }

  @Test
  void theStateIsStaleWhileTheLinkIsDown() throws Exception {
    ResultSet selected = live("SELECT BID, _STATE FROM live.fx");
    ResultSet implicit = live("SELECT BID FROM live.fx");
    proxy.refuse();
    proxy.cut();
    follow(selected, "BID _STATE", "1.5 STALE", "150.25 STALE");
    follow(implicit, "BID _STATE", "1.5 STALE", "150.25 STALE");
    publish("EUR", "BID", 1.75);
    proxy.admit();
    follow(selected, "BID _STATE", "1.75 OK", "150.25 OK");
  }

  @Test
  void anEndedQueryThrows() throws Exception {
    statement.execute("CREATE VIEW v AS SELECT BID FROM live.fx");
    ResultSet rows = live("SELECT BID FROM v");
    statement.execute("DROP VIEW v");
    assertState("54000", () -> follow(rows, "BID", "never"));
    assertState("54000", () -> rows.absolute(0));
    assertState("42S02", () -> live("SELECT BID FROM v"));
  }

  @Test
  void aWaitEndsWithACancelOrAClose() throws Exception {
    ResultSet rows = live("SELECT BID FROM live.fx");
    String subscriptions =
        "SELECT id FROM \"$sys.consumers\" WHERE destination LIKE '%sql:%'"
            + " AND destination NOT LIKE '%$sys%'";
    Patience.await().until(() -> query(subscriptions).size() == 1);
    ThrowingCallable wait = () -> rows.unwrap(LiveResult.class).awaitChange(Duration.ofDays(1));
    Background<?> cancelled = Background.call(() -> assertState("HY008", wait)).awaitBlocked();
    rows.getStatement().cancel();
    cancelled.join();
    Background<?> closed = Background.call(() -> assertState("24000", wait)).awaitBlocked();
    rows.close();
    closed.join();
    Patience.await().until(() -> query(subscriptions).isEmpty());
  }

  @Test
  void aClientThatGivesUpEndsItsResults() throws Exception {
    connection.close();
    connection = DriverManager.getConnection(url() + "&reconnectTimeoutMs=0");
    ResultSet rows = live("SELECT BID FROM live.fx");
    proxy.cut();
    assertState("08006", () -> follow(rows, "BID", "never"));
    assertState("08006", () -> live("SELECT 1"));
    assertThat(connection.isValid(0)).isFalse();
  }
}
