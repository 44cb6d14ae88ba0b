package io.freshet.jdbc;

import com.metafluent.jms.common.DynamicDataConventions.StateCode;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.ResourceAllocationException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The SQL states, and the exceptions that JDBC prescribes for them. */
final class Errors {
  static final String UNSET_PARAMETER = "07001";
  static final String GIVES_ROWS = "07003";
  static final String GIVES_NO_ROWS = "07005";
  static final String BAD_INDEX = "07009";
  static final String NO_CONNECTION = "08001";
  static final String CONNECTION_CLOSED = "08003";
  static final String CONNECTION_LOST = "08006";
  static final String OUTCOME_UNKNOWN = "08007";
  static final String UNSUPPORTED = "0A000";
  static final String OUT_OF_RANGE = "22003";
  static final String BAD_DATE = "22007";
  static final String BAD_CAST = "22018";
  static final String BAD_CHARACTER = "22021";
  static final String BAD_CURSOR = "24000";
  static final String NO_TRANSACTION = "25000";
  static final String READ_ONLY = "25006";
  static final String BAD_LOGIN = "28000";
  static final String BAD_QUERY = "42000";
  static final String DENIED = "42501";
  static final String NO_TABLE = "42S02";
  static final String NO_COLUMN = "42S22";
  static final String LIMIT = "54000";
  static final String TOO_MANY_COLUMNS = "54011";
  static final String GENERAL = "HY000";
  static final String CANCELLED = "HY008";
  static final String BAD_SEQUENCE = "HY010";
  static final String BAD_ARGUMENT = "HY024";
  static final String TIMEOUT = "HYT00";

  private static final Pattern POSITION = Pattern.compile("Line \\d+, column \\d+: ");

  private Errors() {}

  static SQLException of(String state, String text) {
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(text, state);
      case "0A" -> new SQLFeatureNotSupportedException(text, state);
      case "22" -> new SQLDataException(text, state);
      case "28" -> new SQLInvalidAuthorizationSpecException(text, state);
      case "42" -> new SQLSyntaxErrorException(text, state);
      default ->
          state.equals(TIMEOUT)
              ? new SQLTimeoutException(text, state)
              : new SQLException(text, state);
    };
  }

  static SQLException of(String state, Throwable cause) {
    SQLException failure =
        of(state, Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
    failure.initCause(cause);
    return failure;
  }

  /** For a failure of the client, on a connection that was made. */
  static SQLException of(JMSException cause) {
    if (isLoss(cause)) {
      return of(CONNECTION_LOST, cause);
    }
    if (cause instanceof JMSSecurityException) {
      return of(DENIED, cause);
    }
    return of(cause instanceof ResourceAllocationException ? LIMIT : GENERAL, cause);
  }

  /** Whether the client has given the connection up. */
  static boolean isLoss(JMSException cause) {
    return "CONNECTION_LOST".equals(cause.getErrorCode());
  }

  /** Throws if the broker has ended the query. */
  static void requireNotEnded(StateCode state, String text) throws SQLException {
    switch (state) {
      case OK, STALE -> {}
      case DENIED -> throw of(DENIED, text);
      default -> throw of(stateOfInvalid(text), text);
    }
  }

  private static String stateOfInvalid(String text) {
    if (!POSITION.matcher(text).lookingAt()) {
      return LIMIT;
    }
    if (text.contains("There is no table")) {
      return NO_TABLE;
    }
    return text.contains("is not supported") ? UNSUPPORTED : BAD_QUERY;
  }

  static SQLException unsupported(String what) {
    return of(UNSUPPORTED, what + " is not supported.");
  }

  static SQLException interrupted() {
    Thread.currentThread().interrupt();
    return of(CANCELLED, "The thread was interrupted.");
  }

  static void requireNotNull(@Nullable Object value, String what) throws SQLException {
    if (value == null) {
      throw of(BAD_ARGUMENT, what + " is null.");
    }
  }

  static void requireNotNegative(long value, String what) throws SQLException {
    if (value < 0) {
      throw of(BAD_ARGUMENT, what + " cannot be negative, but is " + value + ".");
    }
  }
}
