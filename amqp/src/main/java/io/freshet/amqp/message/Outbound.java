package io.freshet.amqp.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.adapter.Body;
import io.freshet.adapter.Delivery;
import io.freshet.adapter.Draft;
import io.freshet.adapter.Properties;
import io.freshet.adapter.Venue;
import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Fields;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Stamp;
import io.freshet.wire.Values;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes a delivery for an AMQP receiver. Every native message has some AMQP form. */
public final class Outbound {
  private static final long MOST_UINT = 0xFFFFFFFFL;

  /** What Java writes for a null object. */
  private static final byte[] NULL_OBJECT = {(byte) 0xAC, (byte) 0xED, 0, 5, 0x70};

  private static final Map<Stamp, String> STAMP_KEYS = new EnumMap<>(Stamp.class);

  static {
    for (Stamp stamp : Stamp.values()) {
      STAMP_KEYS.put(
          stamp, Codes.OWN_PREFIX + stamp.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
  }

  private final byte[] message;
  private final Encoder encoder;

  private Outbound(byte[] message) {
    this.message = message;
    this.encoder = new Encoder(message.length + 512);
  }

  public static ByteWriter encode(Delivery delivery, Venue venue) {
    Outbound outbound = new Outbound(delivery.message());
    outbound.writeHeader(delivery);
    int original = MessageFormat.findHeader(delivery.message(), MessageFormat.HEADER_AMQP);
    if (original == Fields.ABSENT || !Original.isReadable(delivery.message(), original)) {
      outbound.convert(Body.of(delivery.message(), venue));
    } else {
      outbound.rebuild(new Original.Reader(delivery.message(), original));
    }
    return outbound.encoder.out;
  }

  private void writeHeader(Delivery delivery) {
    boolean persistent = MessageFormat.isPersistent(message);
    int priority = MessageFormat.priority(message);
    long remainingMs = expiresAtMs() == 0 ? 0 : delivery.remainingMs();
    if (!persistent
        && priority == Draft.USUAL_PRIORITY
        && remainingMs == 0
        && delivery.count() == 1) {
      return;
    }
    encoder.section(Codes.HEADER);
    int list = encoder.begin(Codes.LIST32);
    encoder.value(persistent);
    encoder.out.writeByte(Codes.UBYTE);
    encoder.out.writeByte(priority);
    encoder.unsigned(remainingMs == 0 || remainingMs > MOST_UINT ? -1 : remainingMs);
    encoder.value(false);
    encoder.unsigned(delivery.count() - 1L);
    encoder.end(list, 5);
  }

  private void rebuild(Original.Reader original) {
    int start = encoder.out.size();
    encoder.section(Codes.ANNOTATIONS);
    int map = encoder.begin(Codes.MAP32);
    int count = original.copyAnnotations(encoder.out) + writeStamps();
    encoder.end(map, count);
    if (count == 0) {
      encoder.out.truncate(start);
    }
    original.copyBare(encoder.out);
  }

  private void convert(Body body) {
    Map<String, @Nullable Object> properties = Properties.of(message, body);
    writeAnnotations(body);
    writeProperties(body, properties);
    if (!properties.isEmpty()) {
      encoder.section(Codes.APPLICATION_PROPERTIES);
      int map = encoder.begin(Codes.MAP32);
      properties.forEach(
          (name, value) -> {
            encoder.value(name);
            encoder.value(value);
          });
      encoder.end(map, 2 * properties.size());
    }
    writeBody(body);
  }

  private void writeAnnotations(Body body) {
    encoder.section(Codes.ANNOTATIONS);
    int map = encoder.begin(Codes.MAP32);
    Address replyTo = MessageFormat.replyTo(message);
    long delayMs = MessageFormat.deliveryDelayMs(message);
    int count =
        annotate(Codes.MESSAGE_TYPE, (byte) Codes.BODY_TYPES.indexOf(body.type()))
            + annotate(Codes.DESTINATION_TYPE, Addresses.kindOf(MessageFormat.destination(message)))
            + annotate(Codes.REPLY_TYPE, replyTo == null ? null : Addresses.kindOf(replyTo))
            + annotate(
                Codes.DELIVERY_TIME, delayMs == 0 ? null : MessageFormat.deliveryTimeMs(message))
            + writeStamps();
    encoder.end(map, count);
  }

  private int writeStamps() {
    int count = 0;
    for (Map.Entry<Stamp, String> key : STAMP_KEYS.entrySet()) {
      count += annotate(key.getValue(), key.getKey().read(message));
    }
    return count;
  }

  private int annotate(String key, @Nullable Object value) {
    if (value == null) {
      return 0;
    }
    encoder.symbol(key);
    encoder.value(value);
    return 2;
  }

  /** Takes those of the properties out that have fields of their own. */
  private void writeProperties(Body body, Map<String, @Nullable Object> properties) {
    encoder.section(Codes.PROPERTIES);
    int list = encoder.begin(Codes.LIST32);
    Ids.write(encoder, MessageFormat.messageId(message));
    String user = takeText(properties, Codes.USER_PROPERTY);
    encoder.value(user == null ? null : user.getBytes(UTF_8));
    encoder.value(Addresses.text(MessageFormat.destination(message)));
    encoder.value(MessageFormat.header(message, MessageFormat.HEADER_TYPE));
    Address replyTo = MessageFormat.replyTo(message);
    encoder.value(replyTo == null ? null : Addresses.text(replyTo));
    Ids.write(encoder, MessageFormat.header(message, MessageFormat.HEADER_CORRELATION_ID));
    encoder.symbol(contentType(body, takeText(properties, Body.CONTENT_TYPE_PROPERTY)));
    encoder.symbol(takeText(properties, Codes.CONTENT_ENCODING_PROPERTY));
    encoder.timestamp(expiresAtMs());
    encoder.timestamp(MessageFormat.shownTimestampMs(message));
    encoder.value(takeText(properties, MessageFormat.GROUP_PROPERTY));
    long place = -1;
    if (properties.get(MessageFormat.GROUP_SEQUENCE_PROPERTY) instanceof Integer number) {
      properties.remove(MessageFormat.GROUP_SEQUENCE_PROPERTY);
      place = Integer.toUnsignedLong(number);
    }
    encoder.unsigned(place);
    encoder.value(takeText(properties, Codes.REPLY_GROUP_PROPERTY));
    encoder.end(list, Inbound.FIELDS);
  }

  private long expiresAtMs() {
    return MessageFormat.expirationMs(message);
  }

  private static @Nullable String contentType(Body body, @Nullable String given) {
    if (body.type() == MessageFormat.BODY_OBJECT) {
      return Body.OBJECT_TYPE;
    }
    return given == null && body.type() == MessageFormat.BODY_BYTES ? Body.BYTES_TYPE : given;
  }

  private static @Nullable String takeText(Map<String, @Nullable Object> properties, String name) {
    return properties.get(name) instanceof String ? (String) properties.remove(name) : null;
  }

  private void writeBody(Body body) {
    switch (body.type()) {
      case MessageFormat.BODY_MAP -> writeMap(body);
      case MessageFormat.BODY_STREAM -> writeStream(body);
      case MessageFormat.BODY_BYTES, MessageFormat.BODY_OBJECT -> {
        encoder.section(Codes.DATA);
        if (body.isNull() && body.type() == MessageFormat.BODY_OBJECT) {
          encoder.value(NULL_OBJECT);
        } else {
          encoder.sized(Codes.BINARY8, body.bytes(), body.from(), body.length());
        }
      }
      default -> {
        encoder.section(Codes.VALUE);
        if (body.isNull() || body.type() == MessageFormat.BODY_NONE) {
          encoder.value(null);
        } else {
          encoder.sized(Codes.STRING8, body.bytes(), body.from(), body.length());
        }
      }
    }
  }

  private void writeMap(Body body) {
    byte[] bytes = body.bytes();
    encoder.section(Codes.VALUE);
    int map = encoder.begin(Codes.MAP32);
    int count = 0;
    for (int at = body.from(); at < bytes.length; at = Fields.next(bytes, at), count += 2) {
      encoder.value(Fields.name(bytes, at));
      encoder.value(Values.objectAt(bytes, Fields.value(bytes, at)));
    }
    encoder.end(map, count);
  }

  private void writeStream(Body body) {
    byte[] bytes = body.bytes();
    encoder.section(Codes.SEQUENCE);
    int list = encoder.begin(Codes.LIST32);
    int count = 0;
    for (int at = body.from(); at < bytes.length; at = Values.end(bytes, at), count++) {
      encoder.value(Values.objectAt(bytes, at));
    }
    encoder.end(list, count);
  }
}
