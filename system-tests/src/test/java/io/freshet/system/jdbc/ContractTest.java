package io.freshet.system.jdbc;

import static java.sql.ResultSet.CLOSE_CURSORS_AT_COMMIT;
import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.CONCUR_UPDATABLE;
import static java.sql.ResultSet.TYPE_FORWARD_ONLY;
import static java.sql.ResultSet.TYPE_SCROLL_SENSITIVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

/** What the Javadoc of {@code java.sql} says that a call must refuse. */
class ContractTest extends WithDriver {
  private static final String QUERY = "SELECT QTY FROM live.fx";

  private static final String ALLOWED_WHEN_CLOSED =
      "close|isClosed|isValid|abort|(begin|end)Request|unwrap|isWrapperFor|enquote.*|isSimpleIdentifier";

  private static final Map<Class<?>, Object> ARGUMENTS =
      Map.of(
          String.class,
          "QTY",
          Class.class,
          String.class,
          Map.class,
          Map.of(),
          Properties.class,
          new Properties(),
          SQLType.class,
          JDBCType.VARCHAR,
          Executor.class,
          (Executor) Runnable::run);

  @Test
  void aClosedObjectRefusesEachCall() throws Exception {
    for (int type : new int[] {TYPE_FORWARD_ONLY, TYPE_SCROLL_SENSITIVE}) {
      PreparedStatement prepared = connection.prepareStatement(QUERY, type, CONCUR_READ_ONLY);
      ResultSet rows = prepared.executeQuery();
      assertThat(rows.next()).isTrue();
      rows.close();
      assertThat(notRefused(ResultSet.class, rows)).isEmpty();
      prepared.close();
      assertThat(notRefused(PreparedStatement.class, prepared)).isEmpty();
    }
    connection.close();
    assertThat(notRefused(Statement.class, statement)).isEmpty();
    assertThat(notRefused(Connection.class, connection)).isEmpty();
  }

  @Test
  void aWrongArgumentIsToldFromAnUnsupportedOne() throws SQLException {
    assertState("HY024", () -> connection.createStatement(TYPE_FORWARD_ONLY, 7));
    assertState("0A000", () -> connection.createStatement(TYPE_FORWARD_ONLY, CONCUR_UPDATABLE));
    assertState("HY024", () -> connection.setHoldability(7));
    assertState("0A000", () -> connection.setHoldability(CLOSE_CURSORS_AT_COMMIT));
    assertState("HY024", () -> statement.getMoreResults(7));
    assertState("0A000", () -> statement.getMoreResults(Statement.CLOSE_ALL_RESULTS));
    assertState("HY024", () -> connection.prepareStatement(QUERY, 7));
    assertState("HY024", () -> statement.execute(QUERY, 7));
    assertState("HY024", () -> statement.executeUpdate("DROP VIEW v", 7));
    assertState("HY024", () -> connection.setTypeMap(null));
    assertState("HY024", () -> connection.setNetworkTimeout(null, 1));
    assertState("HY024", () -> connection.abort(null));

    assertThat(statement.execute(QUERY, Statement.NO_GENERATED_KEYS)).isTrue();
    ResultSet rows = statement.getResultSet();
    assertThat(rows.next()).isTrue();
    assertState("HY024", () -> rows.getObject(1, (Class<?>) null));
    assertThat(statement.getMoreResults(Statement.CLOSE_CURRENT_RESULT)).isFalse();
  }

  @Test
  void aParameterIsConvertedToItsTargetType() throws Exception {
    publish("GBP", "BID", 0.1f);
    PreparedStatement byBid = connection.prepareStatement("SELECT _KEY FROM live.fx WHERE BID = ?");
    byBid.setObject(1, 0.1, JDBCType.REAL);
    assertThat(lines(byBid.executeQuery())).containsExactly("GBP");
    byBid.setObject(1, new BigDecimal("150.245"), JDBCType.DECIMAL, 2);
    assertThat(lines(byBid.executeQuery())).containsExactly("JPY");
    assertState("HY024", () -> byBid.setObject(1, 1, JDBCType.DECIMAL, -1));
    assertState("HY024", () -> byBid.setObject(1, 1, null));

    PreparedStatement echo = connection.prepareStatement("SELECT ? AS A, ? AS B");
    echo.setObject(1, Timestamp.valueOf("2024-02-29 12:30:00"), JDBCType.DATE);
    echo.setObject(2, LocalDateTime.parse("2024-03-01T12:30"), JDBCType.DATE);
    assertThat(lines(echo.executeQuery())).containsExactly("2024-02-29 2024-03-01");
  }

  @Test
  void aLargeUpdateTakesWhatAnUpdateDoes() throws SQLException {
    String drop = "DROP VIEW IF EXISTS v";
    assertThat(statement.executeLargeUpdate(drop, Statement.NO_GENERATED_KEYS)).isZero();
    assertThat(statement.executeLargeUpdate(drop, new int[] {1})).isZero();
    assertThat(statement.executeLargeUpdate(drop, new String[] {"A"})).isZero();
  }

  /** The methods that return, or throw anything but an {@link SQLException}. */
  private static List<String> notRefused(Class<?> type, Object closed) throws Exception {
    List<String> found = new ArrayList<>();
    for (Method method : type.getMethods()) {
      if (method.getName().matches(ALLOWED_WHEN_CLOSED)) {
        continue;
      }
      try {
        method.invoke(
            closed, Arrays.stream(method.getParameterTypes()).map(ContractTest::any).toArray());
        found.add(method.toString());
      } catch (InvocationTargetException e) {
        if (!(e.getCause() instanceof SQLException)) {
          found.add(method + ": " + e.getCause());
        }
      }
    }
    return found;
  }

  private static Object any(Class<?> type) {
    return ARGUMENTS.getOrDefault(type, Array.get(Array.newInstance(type, 1), 0));
  }
}
