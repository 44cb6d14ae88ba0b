package io.freshet.stomp;

import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import io.netty.handler.codec.stomp.StompCommand;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A whole frame from a client.
 *
 * @param headers the first value of each name, in their order
 * @param sizeBytes about how much memory it takes
 */
@SuppressWarnings("ArrayRecordComponent") // The body is handed on, and never compared.
record StompFrame(StompCommand command, Map<String, String> headers, byte[] body, long sizeBytes) {
  @Nullable String get(String name) {
    return headers.get(name);
  }

  String require(String name) throws RefusedException {
    String value = headers.get(name);
    if (value == null) {
      throw bad("%s needs the header \"%s\".".formatted(command, name));
    }
    return value;
  }

  boolean flag(String name) throws RefusedException {
    String value = headers.getOrDefault(name, "false");
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw bad("The header \"%s\" must be true or false.".formatted(name));
    }
    return Boolean.parseBoolean(value);
  }

  long number(String name, long absent, long least, long most) throws RefusedException {
    String value = headers.get(name);
    if (value == null) {
      return absent;
    }
    try {
      long number = Long.parseLong(value.strip());
      if (number >= least && number <= most) {
        return number;
      }
    } catch (NumberFormatException e) {
      // It gets the same answer as a number out of range.
    }
    throw bad(
        "The header \"%s\" must be a whole number from %d to %d.".formatted(name, least, most));
  }

  static RefusedException bad(String text) {
    return new RefusedException(ErrorCode.PROTOCOL, text);
  }

  /** A client's text, short enough for an error. */
  static String quote(String text) {
    return '"' + (text.length() > 80 ? text.substring(0, 80) + "..." : text) + '"';
  }
}
