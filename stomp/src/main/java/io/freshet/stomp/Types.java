package io.freshet.stomp;

import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The headers that give the JMS types of properties and fields, as in {@code qty=int,price=double}.
 */
final class Types {
  private Types() {}

  static Map<String, String> read(StompFrame frame, String header) throws RefusedException {
    String list = frame.get(header);
    if (list == null || list.isBlank()) {
      return Map.of();
    }
    Map<String, String> types = new HashMap<>();
    for (String entry : list.split(",", -1)) {
      int equals = entry.lastIndexOf('=');
      if (equals < 0) {
        throw bad("Write " + header + " as NAME=TYPE with commas, such as qty=int,price=double.");
      }
      types.put(entry.substring(0, equals).strip(), entry.substring(equals + 1).strip());
    }
    return types;
  }

  /** The name of a property's type, or null if it travels as a string. */
  static @Nullable String nameOf(Object value) {
    if (value instanceof Integer) {
      return "int";
    }
    return value instanceof Number || value instanceof Boolean
        ? value.getClass().getSimpleName().toLowerCase(Locale.ROOT)
        : null;
  }

  /** Only a field can be a char, or bytes in Base64. */
  static Object parse(String name, String type, String text, boolean isField)
      throws RefusedException {
    try {
      Object value =
          switch (type) {
            case "string" -> text;
            case "boolean" ->
                (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))
                    ? Boolean.valueOf(text)
                    : null;
            case "byte" -> Byte.valueOf(text);
            case "short" -> Short.valueOf(text);
            case "int" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "float" -> finite(Float.valueOf(text), text);
            case "double" -> finite(Double.valueOf(text), text);
            case "char" -> isField && text.length() == 1 ? Character.valueOf(text.charAt(0)) : null;
            case "bytes" -> isField ? Base64.getDecoder().decode(text) : null;
            default ->
                throw bad(
                    "%s is no type. Write string, boolean, byte, short, int, long, float or double."
                        .formatted(StompFrame.quote(type)));
          };
      if (value != null) {
        return value;
      }
    } catch (IllegalArgumentException e) {
      // It gets the same answer as any other value that does not fit.
    }
    throw bad(
        "The value of %s, %s, is no %s."
            .formatted(StompFrame.quote(name), StompFrame.quote(text), type));
  }

  /** Null for a number that has overflowed. */
  private static @Nullable Number finite(Number number, String text) {
    return Double.isInfinite(number.doubleValue()) && !text.contains("Infinity") ? null : number;
  }

  static RefusedException bad(String text) {
    return new RefusedException(ErrorCode.BAD_MESSAGE, text);
  }
}
