package io.freshet.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A cursor over rows that are all in memory. */
sealed class FreshetResultSet extends TypedResultSet permits LiveResultSet {
  /** Null for a list of metadata. */
  private final @Nullable FreshetStatement statement;

  private final int type;
  private volatile @Nullable Grid grid;

  /** From 0, before the first row, to one past the last. */
  private int position;

  private boolean wasNull;
  private int fetchSize;
  private int fetchDirection = FETCH_FORWARD;

  FreshetResultSet(@Nullable FreshetStatement statement, int type, Grid grid) {
    this.statement = statement;
    this.type = type;
    this.grid = grid;
  }

  final Grid grid() throws SQLException {
    Grid shown = grid;
    if (shown == null || isClosed()) {
      throw Errors.of(Errors.BAD_CURSOR, "The result set is closed.");
    }
    return shown;
  }

  @Override
  final void requireOpen() throws SQLException {
    grid();
  }

  final synchronized void show(Grid newer) {
    if (grid != null) {
      grid = newer;
    }
  }

  private int size() throws SQLException {
    return grid().rows().size();
  }

  @Override
  final Columns columns() throws SQLException {
    return grid().columns();
  }

  @Override
  final @Nullable Object value(int column) throws SQLException {
    Grid shown = grid();
    if (position < 1 || position > shown.rows().size()) {
      throw Errors.of(
          Errors.BAD_CURSOR, "The cursor is on no row. Call next(), and see that it returns true.");
    }
    Object value = shown.columns().value(shown.rows().get(position - 1), column);
    wasNull = value == null;
    return value;
  }

  private boolean moveTo(long row) throws SQLException {
    int size = size();
    position = (int) Math.max(0, Math.min(row, size + 1L));
    return position >= 1 && position <= size;
  }

  private boolean scrollTo(long row) throws SQLException {
    requireScrollable();
    return moveTo(row);
  }

  private void requireScrollable() throws SQLException {
    if (type == TYPE_FORWARD_ONLY) {
      throw Errors.of(
          Errors.BAD_CURSOR,
          "The result set is forward-only. Create its statement with a type that scrolls.");
    }
  }

  @Override
  public boolean next() throws SQLException {
    return moveTo(position + 1L);
  }

  @Override
  public boolean previous() throws SQLException {
    return scrollTo(position - 1L);
  }

  @Override
  public boolean first() throws SQLException {
    return scrollTo(1);
  }

  @Override
  public boolean last() throws SQLException {
    return scrollTo(size());
  }

  @Override
  public void beforeFirst() throws SQLException {
    scrollTo(0);
  }

  @Override
  public void afterLast() throws SQLException {
    scrollTo(size() + 1L);
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    if (row == 0) {
      beforeFirst();
      return false;
    }
    return scrollTo(row > 0 ? row : size() + 1L + row);
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    return scrollTo((long) position + rows);
  }

  @Override
  public int getRow() throws SQLException {
    return position > size() ? 0 : position;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return size() > 0 && position == 0;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return size() > 0 && position > size();
  }

  @Override
  public boolean isFirst() throws SQLException {
    return size() > 0 && position == 1;
  }

  @Override
  public boolean isLast() throws SQLException {
    return size() > 0 && position == size();
  }

  @Override
  public void refreshRow() throws SQLException {
    throw Errors.of(
        Errors.UNSUPPORTED, "A row cannot be refreshed alone. On a live result, call absolute(0).");
  }

  @Override
  public boolean wasNull() throws SQLException {
    requireOpen();
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    return columns().find(label);
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    return new ColumnsMetaData(columns());
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    requireOpen();
    return statement;
  }

  @Override
  public int getType() throws SQLException {
    requireOpen();
    return type;
  }

  @Override
  public int getHoldability() throws SQLException {
    requireOpen();
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public String getCursorName() throws SQLException {
    throw Errors.unsupported("A named cursor");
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
  public int getFetchDirection() throws SQLException {
    requireOpen();
    return fetchDirection;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    requireOpen();
    if (StatementSettings.checkedDirection(direction) != FETCH_FORWARD) {
      requireScrollable();
    }
    fetchDirection = direction;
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
  public boolean isClosed() {
    return grid == null || (statement != null && statement.isClosed());
  }

  @Override
  public final void close() {
    if (discard() && statement != null) {
      statement.onResultClosed();
    }
  }

  /** Closes it without a word to its statement. Returns false if it was closed already. */
  boolean discard() {
    synchronized (this) {
      boolean wasOpen = grid != null;
      grid = null;
      return wasOpen;
    }
  }
}
