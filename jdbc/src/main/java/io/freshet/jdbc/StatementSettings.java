package io.freshet.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be set on a statement. */
abstract class StatementSettings extends Unwrappable implements Statement {
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;
  private int fetchDirection = ResultSet.FETCH_FORWARD;
  private boolean poolable = this instanceof PreparedStatement;
  private volatile boolean closesOnCompletion;

  abstract void requireOpen() throws SQLException;

  static int checkedDirection(int direction) throws SQLException {
    if (direction < ResultSet.FETCH_FORWARD || direction > ResultSet.FETCH_UNKNOWN) {
      throw Errors.of(Errors.BAD_ARGUMENT, direction + " is not a fetch direction.");
    }
    return direction;
  }

  static void checkGeneratedKeys(int choice) throws SQLException {
    if (choice != RETURN_GENERATED_KEYS && choice != NO_GENERATED_KEYS) {
      throw Errors.of(
          Errors.BAD_ARGUMENT, choice + " is neither RETURN_GENERATED_KEYS nor NO_GENERATED_KEYS.");
    }
  }

  final boolean closesOnCompletion() {
    return closesOnCompletion;
  }

  @Override
  public int getMaxRows() throws SQLException {
    return (int) Math.min(getLargeMaxRows(), Integer.MAX_VALUE);
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    requireOpen();
    return maxRows;
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    requireOpen();
    Errors.requireNotNegative(rows, "A number of rows");
    maxRows = rows;
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    requireOpen();
    return timeoutSeconds;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    requireOpen();
    Errors.requireNotNegative(seconds, "A timeout");
    timeoutSeconds = seconds;
  }

  @Override
  public int getFetchSize() throws SQLException {
    requireOpen();
    return fetchSize;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    requireOpen();
    Errors.requireNotNegative(rows, "A fetch size");
    fetchSize = rows;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    requireOpen();
    return fetchDirection;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    requireOpen();
    fetchDirection = checkedDirection(direction);
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    requireOpen();
    return 0;
  }

  /** Values are never cut, as {@link #getMaxFieldSize} goes on saying. */
  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    requireOpen();
    Errors.requireNotNegative(bytes, "A field's size");
  }

  /** There is no escape syntax to turn on or off. */
  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    requireOpen();
  }

  /** JDBC has this do nothing where there is no positioned update. */
  @Override
  public void setCursorName(String name) throws SQLException {
    requireOpen();
  }

  @Override
  public boolean isPoolable() throws SQLException {
    requireOpen();
    return poolable;
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    requireOpen();
    this.poolable = poolable;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    requireOpen();
    closesOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    requireOpen();
    return closesOnCompletion;
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    requireOpen();
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    requireOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    requireOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    requireOpen();
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    throw Errors.unsupported("A batch");
  }

  @Override
  public void clearBatch() throws SQLException {
    requireOpen();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    throw Errors.unsupported("A batch");
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    throw Errors.unsupported("A batch");
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    requireOpen();
    return new FreshetResultSet(
        null, ResultSet.TYPE_FORWARD_ONLY, new Grid(Columns.NONE, List.of()));
  }
}
