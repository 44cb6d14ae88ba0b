package io.freshet.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A connection. Each statement stands alone, but pools and frameworks begin and end transactions
 * around queries too, so those calls are accepted and have no work to do.
 */
final class FreshetConnection extends RefusingConnection {
  private static final String WARNING = "01000";

  private final JdbcUrl url;
  private final Link link;
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;

  /** Only the newest is kept, since a pool may never clear them. */
  private volatile @Nullable SQLWarning warning;

  private FreshetConnection(JdbcUrl url, Link link) {
    this.url = url;
    this.link = link;
  }

  static FreshetConnection open(JdbcUrl url, int timeoutSeconds) throws SQLException {
    return new FreshetConnection(url, Link.open(url, timeoutSeconds));
  }

  private void requireOffered(int type, int concurrency) throws SQLException {
    link.requireOpen();
    if (type < ResultSet.TYPE_FORWARD_ONLY || type > ResultSet.TYPE_SCROLL_SENSITIVE) {
      throw Errors.of(Errors.BAD_ARGUMENT, type + " is not a type of result set.");
    }
    if (concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw concurrency == ResultSet.CONCUR_UPDATABLE
          ? Errors.unsupported("An updatable result set")
          : Errors.of(Errors.BAD_ARGUMENT, concurrency + " is not a concurrency of result sets.");
    }
  }

  @Override
  public Statement createStatement() throws SQLException {
    return createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    requireOffered(type, concurrency);
    return new FreshetStatement(this, link, type);
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    setHoldability(holdability);
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return prepareStatement(sql, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    requireOffered(type, concurrency);
    return new FreshetPreparedStatement(this, link, type, Sql.of(sql));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    setHoldability(holdability);
    return prepareStatement(sql, type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    StatementSettings.checkGeneratedKeys(generatedKeys);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    link.requireOpen();
    return sql;
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    link.requireOpen();
    return new FreshetMetaData(this, url, new Catalog(link));
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    link.requireOpen();
    return autoCommit;
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    link.requireOpen();
    this.autoCommit = autoCommit;
  }

  @Override
  public void commit() throws SQLException {
    requireTransaction();
  }

  @Override
  public void rollback() throws SQLException {
    requireTransaction();
  }

  private void requireTransaction() throws SQLException {
    if (getAutoCommit()) {
      throw Errors.of(
          Errors.NO_TRANSACTION, "There is no transaction to end while auto-commit is on.");
    }
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    link.requireOpen();
    return TRANSACTION_NONE;
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    link.requireOpen();
    switch (level) {
      case TRANSACTION_NONE -> {}
      case TRANSACTION_READ_UNCOMMITTED,
          TRANSACTION_READ_COMMITTED,
          TRANSACTION_REPEATABLE_READ,
          TRANSACTION_SERIALIZABLE ->
          warning =
              new SQLWarning(
                  "There are no transactions. Each query is a snapshot of its own.", WARNING);
      default -> throw Errors.of(Errors.BAD_ARGUMENT, level + " is not an isolation level.");
    }
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    link.requireOpen();
    return readOnly;
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    link.requireOpen();
    this.readOnly = readOnly;
  }

  @Override
  public int getHoldability() throws SQLException {
    link.requireOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    if (holdability != getHoldability()) {
      throw holdability == ResultSet.CLOSE_CURSORS_AT_COMMIT
          ? Errors.unsupported("Closing cursors at a commit")
          : Errors.of(Errors.BAD_ARGUMENT, holdability + " is not a holdability.");
    }
  }

  @Override
  public @Nullable String getCatalog() throws SQLException {
    link.requireOpen();
    return null;
  }

  @Override
  public void setCatalog(String catalog) throws SQLException {
    link.requireOpen();
  }

  @Override
  public @Nullable String getSchema() throws SQLException {
    link.requireOpen();
    return null;
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    link.requireOpen();
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    link.requireOpen();
    return new HashMap<>();
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
    link.requireOpen();
    Errors.requireNotNull(types, "The map of types");
    if (!types.isEmpty()) {
      throw Errors.unsupported("A map of types");
    }
  }

  @Override
  public @Nullable String getClientInfo(String name) throws SQLException {
    link.requireOpen();
    return null;
  }

  @Override
  public Properties getClientInfo() throws SQLException {
    link.requireOpen();
    return new Properties();
  }

  @Override
  public void setClientInfo(String name, String value) throws SQLClientInfoException {
    requireOpenForClientInfo();
    warning = new SQLWarning("The client info " + name + " is not kept.", WARNING);
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    requireOpenForClientInfo();
    for (String name : properties.stringPropertyNames()) {
      setClientInfo(name, "");
    }
  }

  private void requireOpenForClientInfo() throws SQLClientInfoException {
    try {
      link.requireOpen();
    } catch (SQLException e) {
      throw new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e);
    }
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    link.requireOpen();
    return warning;
  }

  @Override
  public void clearWarnings() throws SQLException {
    link.requireOpen();
    warning = null;
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    link.requireOpen();
    return link.networkTimeoutMs();
  }

  @Override
  public void setNetworkTimeout(Executor executor, int timeoutMs) throws SQLException {
    link.requireOpen();
    Errors.requireNotNull(executor, "The executor");
    Errors.requireNotNegative(timeoutMs, "A timeout");
    link.setNetworkTimeoutMs(timeoutMs);
  }

  /** Asks the broker. A refusal, as of one query too many, is an answer too. */
  @Override
  public boolean isValid(int timeoutSeconds) throws SQLException {
    Errors.requireNotNegative(timeoutSeconds, "A timeout");
    try {
      link.run(new Call<>(() -> new Queries(link).snapshot("SELECT 1")), timeoutSeconds);
      return true;
    } catch (SQLException e) {
      return Errors.LIMIT.equals(e.getSQLState());
    }
  }

  @Override
  public boolean isClosed() {
    return link.isClosed();
  }

  @Override
  public void close() {
    link.close(Link.CLOSE_WAIT_MS);
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    Errors.requireNotNull(executor, "The executor");
    link.close(0);
  }

  @Override
  public String toString() {
    return "FreshetConnection[" + url + "]";
  }
}
