package io.freshet.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MalformedException;
import java.util.Map;
import org.apache.qpid.protonj2.engine.exceptions.ProtocolViolationException;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedShort;
import org.apache.qpid.protonj2.types.transactions.TransactionErrors;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.ConnectionError;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** The broker's refusals as AMQP's error conditions. */
final class Errors {
  /** With this, an error fits the smallest frame that a client may ask for. */
  private static final int LONGEST_TEXT_BYTES = 320;

  private static final Symbol INVALID_FIELD = Symbol.valueOf("invalid-field");

  private Errors() {}

  static ErrorCondition of(RefusedException refusal) {
    return of(refusal.code(), refusal.text());
  }

  static ErrorCondition of(ErrorCode code, String text) {
    Symbol condition =
        switch (code) {
          case PROTOCOL -> AmqpError.NOT_ALLOWED;
          case INVALID_DESTINATION -> AmqpError.NOT_FOUND;
          case INVALID_SELECTOR, INVALID_CLIENT_ID -> AmqpError.INVALID_FIELD;
          case ILLEGAL_STATE -> AmqpError.RESOURCE_LOCKED;
          case LIMIT, TIMED_OUT -> AmqpError.RESOURCE_LIMIT_EXCEEDED;
          case ROLLED_BACK -> TransactionErrors.TRANSACTION_ROLLBACK;
          case NOT_AUTHORIZED -> AmqpError.UNAUTHORIZED_ACCESS;
          case BAD_MESSAGE -> AmqpError.PRECONDITION_FAILED;
          case STOPPING -> ConnectionError.CONNECTION_FORCED;
          default -> AmqpError.INTERNAL_ERROR;
        };
    return of(condition, text);
  }

  static ErrorCondition ofConnection(ErrorCode code, String text) {
    return switch (code) {
      case INVALID_CLIENT_ID ->
          new ErrorCondition(
              AmqpError.INVALID_FIELD,
              shortened(text),
              Map.of(INVALID_FIELD, Symbol.valueOf("container-id")));
      case ILLEGAL_STATE -> of(ConnectionError.CONNECTION_FORCED, text);
      default -> of(code, text);
    };
  }

  /** Sends a client on to one of the leader's URLs. */
  static ErrorCondition redirect(String url, String text) {
    int colon = url.lastIndexOf(':');
    String host = url.substring(url.indexOf("//") + 2, colon).replaceAll("[\\[\\]]", "");
    return new ErrorCondition(
        ConnectionError.REDIRECT,
        shortened(text),
        Map.of(
            Symbol.valueOf("network-host"),
            host,
            Symbol.valueOf("port"),
            UnsignedShort.valueOf(url.substring(colon + 1))));
  }

  /** What the engine made of a client's frames. */
  static ErrorCondition of(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return of(
        cause instanceof ProtocolViolationException
            ? AmqpError.NOT_ALLOWED
            : AmqpError.DECODE_ERROR,
        broke(requireNonNullElse(cause.getMessage(), "a frame is malformed")));
  }

  static ErrorCondition framing(@Nullable String fault) {
    return of(ConnectionError.FRAMING_ERROR, broke(fault));
  }

  static ErrorCondition violation(String fault) {
    return of(AmqpError.NOT_ALLOWED, broke(fault));
  }

  static ErrorCondition malformedMessage(MalformedException fault) {
    return of(AmqpError.DECODE_ERROR, "The message is malformed: " + fault.getMessage() + ".");
  }

  static ErrorCondition of(Symbol condition, String text) {
    return new ErrorCondition(condition, shortened(text));
  }

  private static String broke(@Nullable String fault) {
    return "The client broke the protocol: " + fault + ".";
  }

  private static String shortened(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    if (utf8.length <= LONGEST_TEXT_BYTES) {
      return text;
    }
    // The end says what to do, and a long name is usually in the middle.
    int half = LONGEST_TEXT_BYTES / 2 - 8;
    return new String(utf8, 0, half, UTF_8)
        + "..."
        + new String(utf8, utf8.length - half, half, UTF_8);
  }
}
