package io.freshet.jdbc;

import io.freshet.jdbc.Queries.Answer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Runs statements, and holds the result of the last. */
class FreshetStatement extends StatementSettings {
  private final FreshetConnection connection;
  private final Link link;
  private final int resultType;
  private volatile @Nullable Call<?> running;
  private volatile @Nullable FreshetResultSet result;
  private volatile boolean closed;
  private int updateCount = -1;

  FreshetStatement(FreshetConnection connection, Link link, int resultType) {
    this.connection = connection;
    this.link = link;
    this.resultType = resultType;
  }

  @Override
  final void requireOpen() throws SQLException {
    link.requireOpen();
    if (closed) {
      throw Errors.of(Errors.BAD_SEQUENCE, "The statement is closed.");
    }
  }

  /** Reads the text that an execute method was given. */
  Sql given(String text) throws SQLException {
    requireOpen();
    forgetResult();
    return Sql.of(text);
  }

  final ResultSet query(Sql sql) throws SQLException {
    if (sql.kind() == Sql.Kind.DEFINITION) {
      throw Errors.of(
          Errors.GIVES_NO_ROWS, "The statement gives no rows. Call executeUpdate or execute.");
    }
    forgetResult();
    long maxRows = getLargeMaxRows();
    boolean live = resultType == ResultSet.TYPE_SCROLL_SENSITIVE && sql.kind() == Sql.Kind.QUERY;
    Answer answer = await(new Call<>(() -> queries().ask(sql, maxRows, live), Answer::release));
    Feed feed = answer.feed();
    FreshetResultSet rows =
        feed != null
            ? new LiveResultSet(this, answer.grid(), feed, maxRows)
            : new FreshetResultSet(
                this, Math.min(resultType, ResultSet.TYPE_SCROLL_INSENSITIVE), answer.grid());
    result = rows;
    if (closed) {
      rows.discard(); // Another thread has closed the statement meanwhile.
    }
    return rows;
  }

  final int update(Sql sql) throws SQLException {
    if (sql.kind() != Sql.Kind.DEFINITION) {
      throw Errors.of(
          Errors.GIVES_ROWS,
          "Only CREATE VIEW and DROP VIEW are updates. Call executeQuery or execute.");
    }
    if (connection.isReadOnly()) {
      throw Errors.of(
          Errors.READ_ONLY, "The connection is set to be read-only, so it cannot change views.");
    }
    forgetResult();
    await(
        new Call<>(
            () -> {
              queries().define(sql.text());
              return true;
            }));
    updateCount = 0;
    return updateCount;
  }

  final boolean run(Sql sql) throws SQLException {
    if (sql.kind() == Sql.Kind.DEFINITION) {
      update(sql);
      return false;
    }
    query(sql);
    return true;
  }

  final Queries queries() {
    return new Queries(link);
  }

  final <T> T await(Call<T> call) throws SQLException {
    running = call;
    try {
      requireOpen();
      return link.run(call, getQueryTimeout());
    } finally {
      running = null;
    }
  }

  private void forgetResult() {
    FreshetResultSet last = result;
    result = null;
    updateCount = -1;
    if (last != null) {
      last.discard();
    }
  }

  final void onResultClosed() {
    if (closesOnCompletion()) {
      close();
    }
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return query(given(sql));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(given(sql));
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    checkGeneratedKeys(generatedKeys);
    return execute(sql);
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return execute(sql);
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return execute(sql);
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return update(given(sql));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    checkGeneratedKeys(generatedKeys);
    return executeUpdate(sql);
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeUpdate(sql, generatedKeys);
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    return executeUpdate(sql, keyColumns);
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    return executeUpdate(sql, keyColumns);
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    requireOpen();
    return result;
  }

  @Override
  public int getUpdateCount() throws SQLException {
    requireOpen();
    return updateCount;
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    return getUpdateCount();
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    requireOpen();
    forgetResult();
    return false;
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    return switch (current) {
      case CLOSE_CURRENT_RESULT -> getMoreResults();
      case KEEP_CURRENT_RESULT -> throw Errors.unsupported("KEEP_CURRENT_RESULT");
      case CLOSE_ALL_RESULTS -> throw Errors.unsupported("CLOSE_ALL_RESULTS");
      default -> throw Errors.of(Errors.BAD_ARGUMENT, current + " is not a way to leave a result.");
    };
  }

  @Override
  public int getResultSetType() throws SQLException {
    requireOpen();
    return resultType;
  }

  @Override
  public Connection getConnection() throws SQLException {
    requireOpen();
    return connection;
  }

  @Override
  public void cancel() throws SQLException {
    requireOpen();
    stop();
  }

  private void stop() {
    Call<?> call = running;
    if (call != null) {
      call.abandon(Errors.of(Errors.CANCELLED, "The statement was cancelled."));
    }
    if (result instanceof LiveResultSet live) {
      live.cancelWait();
    }
  }

  @Override
  public boolean isClosed() {
    return closed || link.isClosed();
  }

  @Override
  public void close() {
    closed = true;
    forgetResult();
    stop();
  }
}
