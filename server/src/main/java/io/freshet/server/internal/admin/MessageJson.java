package io.freshet.server.internal.admin;

import io.freshet.core.admin.Browse;
import io.freshet.server.internal.http.JsonObject;
import io.freshet.wire.Address;
import io.freshet.wire.Fields;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Stamp;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A browsed message's headers and properties, with its {@link ShownBody}. */
final class MessageJson {
  private MessageJson() {}

  static JsonObject of(Browse.Found found) {
    byte[] message = found.start();
    long sentAtMs = MessageFormat.timestampMs(message);
    long delayMs = MessageFormat.deliveryDelayMs(message);
    Address replyTo = MessageFormat.replyTo(message);
    return new JsonObject()
        .put("messageId", MessageFormat.messageId(message))
        .put("destination", MessageFormat.destination(message).toString())
        .put("timestamp", sentAtMs)
        .put("expiration", found.expiresAtMs() == 0 ? null : found.expiresAtMs())
        .put("deliveryTime", delayMs == 0 ? null : sentAtMs + delayMs)
        .put("persistent", MessageFormat.isPersistent(message))
        .put("priority", MessageFormat.priority(message))
        .put("deliveryCount", found.deliveryCount())
        .put("correlationId", header(message, MessageFormat.HEADER_CORRELATION_ID))
        .put("replyTo", replyTo == null ? null : replyTo.toString())
        .put("type", header(message, MessageFormat.HEADER_TYPE))
        .put("sizeBytes", found.sizeBytes())
        .put("properties", properties(message))
        .putAll(ShownBody.of(message, found.cut()));
  }

  private static @Nullable String header(byte[] message, int header) {
    Object value = MessageFormat.header(message, header);
    return value == null ? null : ShownBody.text(value);
  }

  private static List<JsonObject> properties(byte[] message) {
    List<JsonObject> properties = new ArrayList<>();
    int end = MessageFormat.bodyOffset(message);
    for (int at = MessageFormat.propertiesOffset(message);
        at < end;
        at = Fields.next(message, at)) {
      String name = Fields.name(message, at);
      if (Stamp.ofProperty(name) == null) { // A sender's own must not pass for the broker's.
        properties.add(ShownBody.field(name, message, Fields.value(message, at)));
      }
    }
    for (Stamp stamp : Stamp.values()) {
      int at = MessageFormat.findHeader(message, stamp.header());
      if (at != Fields.ABSENT) {
        properties.add(ShownBody.field(stamp.property(), message, at));
      }
    }
    return properties;
  }
}
