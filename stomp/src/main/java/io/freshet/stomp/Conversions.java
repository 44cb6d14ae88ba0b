package io.freshet.stomp;

import io.freshet.adapter.Body;
import io.freshet.adapter.Client;
import io.freshet.adapter.Delivery;
import io.freshet.adapter.Door;
import io.freshet.adapter.Draft;
import io.freshet.adapter.Properties;
import io.freshet.adapter.Utf8;
import io.freshet.adapter.Venue;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MessageFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One connection's names for destinations, and its messages to and from the native form. */
final class Conversions {
  static final String TEXT_TYPE = "text/plain;charset=utf-8";

  private static final String QUEUE = "/queue/";
  private static final String TOPIC = "/topic/";
  private static final String TEMPORARY_QUEUE = "/temp-queue/";
  private static final int MAX_TEMPORARY_NAME_LENGTH = 256;
  private static final int LEAST_JSON_LIMIT_BYTES = 1 << 20;

  /** The values of {@code body-type}, each at the index that is its native type. */
  private static final List<String> BODY_TYPES =
      List.of("none", "text", "bytes", "map", "stream", "object");

  /** The headers that mean something to the broker, in either direction, and so are no property. */
  private static final Set<String> OWN_HEADERS =
      Set.of(
          "destination",
          "receipt",
          "transaction",
          "content-length",
          "content-type",
          "body-type",
          "property-types",
          "field-types",
          "persistent",
          "priority",
          "ttl",
          "expires",
          "delay",
          "correlation-id",
          "reply-to",
          "type",
          "subscription",
          "message-id",
          "ack",
          "timestamp",
          "redelivered",
          "delivery-count",
          "");

  /** A frame's body: the rest of an array. */
  @SuppressWarnings("ArrayRecordComponent") // The array is handed on, and never compared.
  record Content(byte[] bytes, int from, boolean isText) {}

  private final Client client;
  private final Door door;
  private final Venue venue;
  private final Map<String, Address> temporaries = new HashMap<>(0);
  private final Map<Address, String> temporaryNames = new HashMap<>(0);

  Conversions(Client client, Door door, Venue venue) {
    this.client = client;
    this.door = door;
    this.venue = venue;
  }

  /** A temporary queue is made when its name is first used. */
  Address address(String name) throws RefusedException {
    if (name.startsWith(QUEUE)) {
      return Address.queue(name.substring(QUEUE.length()));
    }
    if (name.startsWith(TOPIC)) {
      return Address.topic(name.substring(TOPIC.length()));
    }
    if (!name.startsWith(TEMPORARY_QUEUE) || name.length() > MAX_TEMPORARY_NAME_LENGTH) {
      throw new RefusedException(
          ErrorCode.INVALID_DESTINATION,
          "%s is no destination. Write /queue/NAME, /topic/NAME or a short /temp-queue/NAME."
              .formatted(StompFrame.quote(name)));
    }
    Address temporary = temporaries.get(name);
    if (temporary == null) {
      temporary = client.createTemporary(Address.Kind.QUEUE);
      temporaries.put(name, temporary);
      temporaryNames.put(temporary, name);
    }
    return temporary;
  }

  private String nameOf(Address address) {
    return temporaryNames.getOrDefault(
        address, (address.isQueue() ? QUEUE : TOPIC) + address.name());
  }

  byte[] toNative(StompFrame frame, Address destination) throws RefusedException {
    long nowMs = venue.nowMs();
    boolean live = door.isLive(destination);
    Draft draft = new Draft(nowMs);
    draft.setPersistent(frame.get("persistent") == null ? !live : frame.flag("persistent"));
    draft.setPriority(
        (int) frame.number("priority", Draft.USUAL_PRIORITY, 0, Draft.HIGHEST_PRIORITY));
    long expiresAtMs = frame.number("expires", 0, 0, Long.MAX_VALUE);
    long untilExpiryMs = expiresAtMs == 0 ? 0 : Math.max(1, expiresAtMs - nowMs);
    draft.span(
        MessageFormat.HEADER_TIME_TO_LIVE, frame.number("ttl", untilExpiryMs, 0, Long.MAX_VALUE));
    draft.span(MessageFormat.HEADER_DELIVERY_DELAY, frame.number("delay", 0, 0, Long.MAX_VALUE));
    draft.header(MessageFormat.HEADER_CORRELATION_ID, frame.get("correlation-id"));
    draft.header(MessageFormat.HEADER_TYPE, frame.get("type"));
    String replyTo = frame.get("reply-to");
    if (replyTo != null) {
      draft.setReplyTo(address(replyTo));
    }
    readBody(frame, live, draft);
    Map<String, String> types = Types.read(frame, "property-types");
    for (Map.Entry<String, String> header : frame.headers().entrySet()) {
      String name = header.getKey();
      if (!OWN_HEADERS.contains(name) && !name.equals(Body.CONTENT_TYPE_PROPERTY)) {
        String usual = name.equals(MessageFormat.GROUP_SEQUENCE_PROPERTY) ? "int" : "string";
        draft.property(
            name, Types.parse(name, types.getOrDefault(name, usual), header.getValue(), false));
      }
    }
    return draft.encode(destination, venue);
  }

  private void readBody(StompFrame frame, boolean live, Draft draft) throws RefusedException {
    byte[] body = frame.body();
    String contentType = frame.get("content-type");
    int type = typeOf(frame, live);
    switch (type) {
      case MessageFormat.BODY_MAP, MessageFormat.BODY_STREAM -> {
        checkJsonSize(body.length);
        ByteWriter values =
            body.length == 0
                ? new ByteWriter(0)
                : JsonBodies.read(
                    body, type == MessageFormat.BODY_MAP, Types.read(frame, "field-types"));
        draft.setBody(type, values.array(), 0, values.size());
      }
      case MessageFormat.BODY_NONE -> {
        if (body.length > 0) {
          throw Types.bad("The body-type is none, and the frame has a body.");
        }
      }
      default -> {
        draft.setBody(type, body, 0, body.length);
        if (contentType != null && !contentType.equals(usualContentType(type))) {
          draft.property(Body.CONTENT_TYPE_PROPERTY, contentType);
        }
      }
    }
  }

  /** Parsing takes several times a body's size. */
  private void checkJsonSize(int sizeBytes) throws RefusedException {
    long mostBytes = Math.max(LEAST_JSON_LIMIT_BYTES, venue.terms().largeMemoryBytes() / 4);
    if (sizeBytes > mostBytes) {
      throw new RefusedException(
          ErrorCode.LIMIT,
          "A map or stream may have %d bytes of JSON. Send it as text, or raise the broker's heap."
              .formatted(mostBytes));
    }
  }

  private static int typeOf(StompFrame frame, boolean live) throws RefusedException {
    String given = frame.get("body-type");
    String contentType = frame.get("content-type");
    if (given == null && live) {
      return MessageFormat.BODY_MAP;
    }
    boolean mayBeText =
        given == null ? contentType == null || Body.isText(contentType) : given.equals("text");
    boolean isText = mayBeText && Utf8.isValid(frame.body(), 0, frame.body().length);
    if (given == null) {
      return isText ? MessageFormat.BODY_TEXT : MessageFormat.BODY_BYTES;
    }
    if (!BODY_TYPES.contains(given)) {
      throw Types.bad("The body-type must be one of " + String.join(", ", BODY_TYPES) + ".");
    }
    if (mayBeText && !isText) {
      throw Types.bad("The body-type is text, and the body is not UTF-8.");
    }
    return BODY_TYPES.indexOf(given);
  }

  private static String usualContentType(int type) {
    return switch (type) {
      case MessageFormat.BODY_TEXT, MessageFormat.BODY_NONE -> TEXT_TYPE;
      case MessageFormat.BODY_MAP, MessageFormat.BODY_STREAM -> "application/json";
      case MessageFormat.BODY_OBJECT -> Body.OBJECT_TYPE;
      default -> Body.BYTES_TYPE;
    };
  }

  /** Adds a delivery's headers, and returns its body. Every native message has some STOMP form. */
  Content fromNative(Delivery delivery, Map<String, String> headers) {
    byte[] message = delivery.message();
    Body body = Body.of(message, venue);
    boolean hasValues =
        body.type() == MessageFormat.BODY_MAP || body.type() == MessageFormat.BODY_STREAM;
    byte[] json = hasValues ? JsonBodies.write(body) : null;
    if (hasValues && json == null) {
      String fault = "As JSON, the body would be over twice its size.";
      body = new Body(MessageFormat.BODY_BYTES, false, body.bytes(), body.from(), fault);
    }
    Content content =
        json != null
            ? new Content(json, 0, true)
            : new Content(
                body.bytes(),
                body.from(),
                body.type() == MessageFormat.BODY_TEXT || body.length() == 0);
    Map<String, @Nullable Object> properties = Properties.of(message, body);
    Object contentType = properties.remove(Body.CONTENT_TYPE_PROPERTY);
    headers.put("destination", nameOf(MessageFormat.destination(message)));
    headers.put(
        "content-type",
        contentType instanceof String given && !hasValues ? given : usualContentType(body.type()));
    headers.put("content-length", Integer.toString(content.bytes.length - content.from));
    headers.put("body-type", BODY_TYPES.get(body.type()));
    writeHeaders(delivery, headers);
    writeProperties(properties, headers);
    return content;
  }

  private void writeHeaders(Delivery delivery, Map<String, String> headers) {
    byte[] message = delivery.message();
    long sentAtMs = MessageFormat.shownTimestampMs(message);
    long expiresAtMs = MessageFormat.expirationMs(message);
    Object correlationId = MessageFormat.header(message, MessageFormat.HEADER_CORRELATION_ID);
    Address replyTo = MessageFormat.replyTo(message);
    put(headers, "persistent", MessageFormat.isPersistent(message));
    put(headers, "priority", MessageFormat.priority(message));
    put(headers, "timestamp", sentAtMs == 0 ? null : sentAtMs);
    put(headers, "expires", expiresAtMs == 0 ? null : expiresAtMs);
    put(headers, "redelivered", delivery.count() > 1);
    put(headers, "delivery-count", delivery.count());
    put(
        headers,
        "correlation-id",
        correlationId instanceof byte[] bytes ? Draft.binaryId(bytes) : correlationId);
    put(headers, "reply-to", replyTo == null ? null : nameOf(replyTo));
    put(headers, "type", MessageFormat.header(message, MessageFormat.HEADER_TYPE));
  }

  private static void writeProperties(
      Map<String, @Nullable Object> properties, Map<String, String> headers) {
    StringJoiner types = new StringJoiner(",");
    properties.forEach(
        (name, value) -> {
          if (value != null && !(value instanceof byte[]) && !OWN_HEADERS.contains(name)) {
            headers.put(name, value.toString());
            String type = Types.nameOf(value);
            if (type != null && name.indexOf(',') < 0) {
              types.add(name + "=" + type);
            }
          }
        });
    put(headers, "property-types", types.length() == 0 ? null : types);
  }

  private static void put(Map<String, String> headers, String name, @Nullable Object value) {
    if (value != null) {
      headers.put(name, value.toString());
    }
  }
}
