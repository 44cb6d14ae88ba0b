package io.freshet.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** One of JDBC's objects that wraps no other. */
abstract class Unwrappable implements Wrapper {
  static <T> T cast(Object self, Class<T> type) throws SQLException {
    if (!type.isInstance(self)) {
      String remedy =
          type == LiveResult.class
              ? " Only the result set of a TYPE_SCROLL_SENSITIVE statement is live."
              : "";
      throw Errors.of(
          Errors.BAD_ARGUMENT, "This object does not unwrap to " + type.getName() + "." + remedy);
    }
    return type.cast(self);
  }

  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    return cast(this, type);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
