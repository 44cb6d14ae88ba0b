package io.freshet.amqp.message;

import io.freshet.adapter.Draft;
import io.freshet.wire.MessageFormat;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Message ids and correlation ids, in the text forms of the JMS mapping. */
final class Ids {
  private static final String ID = "ID:";
  private static final String UUID_ID = "ID:AMQP_UUID:";
  private static final String ULONG_ID = "ID:AMQP_ULONG:";
  private static final String BINARY_ID = MessageFormat.BINARY_ID_PREFIX;
  private static final String STRING_ID = "ID:AMQP_STRING:";
  private static final String BARE_ID = "ID:AMQP_NO_PREFIX:";
  private static final List<String> TYPED =
      List.of(UUID_ID, ULONG_ID, BINARY_ID, STRING_ID, BARE_ID);

  private Ids() {}

  static @Nullable String messageId(Value id) {
    return id.isText() && !id.startsWith(ID) ? BARE_ID + id.text() : correlationId(id);
  }

  static @Nullable String correlationId(Value id) {
    if (id.isBinary()) {
      return Draft.binaryId(id.binary());
    }
    if (id.isText()) {
      String text = id.text();
      return id.startsWith("ID:AMQP_") && TYPED.stream().anyMatch(text::startsWith)
          ? STRING_ID + text
          : text;
    }
    if (id.code() == Codes.UUID) {
      return UUID_ID + id.uuid();
    }
    boolean isNumber = id.number(0) == id.number(1);
    return isNumber ? ULONG_ID + Long.toUnsignedString(id.number(0)) : null;
  }

  /** Writes an id in the type that it had, so that a reply's matches its request's. */
  static void write(Encoder encoder, @Nullable Object id) {
    try {
      if (id instanceof String text && text.startsWith("ID:AMQP_")) {
        writeTyped(encoder, text);
        return;
      }
    } catch (IllegalArgumentException notOfThatType) {
      // It is an application's own text, then.
    }
    encoder.value(id);
  }

  private static void writeTyped(Encoder encoder, String id) {
    String prefix = TYPED.stream().filter(id::startsWith).findFirst().orElse("");
    String rest = id.substring(prefix.length());
    switch (prefix) {
      case UUID_ID -> {
        UUID uuid = UUID.fromString(rest);
        encoder.eightBytes(Codes.UUID, uuid.getMostSignificantBits());
        encoder.out.writeLong(uuid.getLeastSignificantBits());
      }
      case ULONG_ID -> encoder.eightBytes(Codes.ULONG, Long.parseUnsignedLong(rest));
      case BINARY_ID -> encoder.value(HexFormat.of().parseHex(rest));
      default -> encoder.value(rest);
    }
  }
}
