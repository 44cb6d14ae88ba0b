package io.freshet.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads an encoded message in place. A message is a fixed header, the destination's name, optional
 * headers, properties and an opaque body; {@link MessageWriter} writes one.
 *
 * <p>Bytes from outside must pass {@link #check} first. All but the body lies within the first
 * {@link Protocol#PART_BYTES}, so these methods also work on the head of a large message.
 */
public final class MessageFormat {
  /** The format tag: properties and body are as this class describes. */
  public static final int NATIVE = 1;

  public static final int BODY_NONE = 0;

  /** UTF-8. */
  public static final int BODY_TEXT = 1;

  public static final int BODY_BYTES = 2;

  /** {@link Fields}. */
  public static final int BODY_MAP = 3;

  /** {@link Values}, one after another. */
  public static final int BODY_STREAM = 4;

  /** A serialized Java object, which only a client ever reads. */
  public static final int BODY_OBJECT = 5;

  public static final int NON_PERSISTENT = 1;
  public static final int PERSISTENT = 2;

  /** Not persistent, and the sender never hears of a refusal. */
  public static final int RELIABLE = 22;

  /** The text or object is null, not empty. */
  public static final int FLAG_NULL_BODY = 1;

  /** The properties include {@link #GROUP_PROPERTY}. Other messages are not searched for it. */
  public static final int FLAG_GROUPED = 2;

  /** The receiver sees no message id. */
  public static final int FLAG_NO_ID = 4;

  /** The receiver sees a timestamp of 0. Expiration and delivery time still count from it. */
  public static final int FLAG_NO_TIMESTAMP = 8;

  /** The body is its own length in four bytes, and then its bytes in the zlib format. */
  public static final int FLAG_COMPRESSED = 16;

  /** If the message expires, it becomes a dead letter. */
  public static final int FLAG_PRESERVED = 32;

  /** The sender asks not to be named in a {@link Stamp#SENDER}. */
  public static final int FLAG_NO_SENDER = 64;

  /** The broker has replaced the time to live, so the receiver sees an expiration of 0. */
  public static final int FLAG_NO_EXPIRATION = 128;

  /** A LONG of milliseconds from the timestamp. */
  public static final int HEADER_TIME_TO_LIVE = 1;

  /** A LONG of milliseconds from the timestamp. */
  public static final int HEADER_DELIVERY_DELAY = 2;

  /** A STRING or BYTES. */
  public static final int HEADER_CORRELATION_ID = 3;

  /** A STRING. */
  public static final int HEADER_TYPE = 4;

  /** A STRING. */
  public static final int HEADER_REPLY_QUEUE = 5;

  /** A STRING. */
  public static final int HEADER_REPLY_TOPIC = 6;

  /** A STRING: the id that a sender of another protocol gave, which stands for the numbered one. */
  public static final int HEADER_MESSAGE_ID = 7;

  /**
   * BYTES from which the AMQP adapter rebuilds what an AMQP sender wrote. No client may send it.
   */
  public static final int HEADER_AMQP = 96;

  /** Starts the text for a binary id, by the JMS mapping of AMQP. Hexadecimal digits follow. */
  public static final String BINARY_ID_PREFIX = "ID:AMQP_BINARY:";

  public static final String GROUP_PROPERTY = "JMSXGroupID";
  public static final String GROUP_SEQUENCE_PROPERTY = "JMSXGroupSeq";
  public static final String DELIVERY_COUNT_PROPERTY = "JMSXDeliveryCount";
  public static final String COMPRESS_PROPERTY = "JMS_TIBCO_COMPRESS";
  public static final String PRESERVE_PROPERTY = "JMS_TIBCO_PRESERVE_UNDELIVERED";
  public static final String NO_SENDER_PROPERTY = "JMS_TIBCO_DISABLE_SENDER";

  /** The length of an id's text. */
  public static final int MESSAGE_ID_BYTES = 36;

  static final int FORMAT_AT = 0;
  static final int BODY_TYPE_AT = 1;
  static final int DELIVERY_MODE_AT = 2;
  static final int PRIORITY_AT = 3;
  static final int FLAGS_AT = 4;
  static final int PROPERTIES_OFFSET_AT = 5;
  static final int BODY_OFFSET_AT = 9;
  static final int ID_AT = 13;
  static final int TIMESTAMP_AT = 29;

  /** Where the destination starts, in the form of {@link Address#write}. */
  public static final int DESTINATION_AT = 37;

  private MessageFormat() {}

  /** Checks everything but the body. */
  public static void check(byte[] message) {
    check(message, true);
  }

  /** Checks a message from a client, which has no {@link Stamp}. */
  public static void checkSent(byte[] message) {
    check(message, false);
  }

  private static void check(byte[] message, boolean mayBeStamped) {
    if (message.length < DESTINATION_AT + 2) {
      throw new MalformedException("a message of " + message.length + " bytes has no header");
    }
    require(message[FORMAT_AT] == NATIVE, "format", message[FORMAT_AT]);
    require(bodyType(message) <= BODY_OBJECT, "body type", bodyType(message));
    require(priority(message) <= 9, "priority", priority(message));
    int mode = deliveryMode(message);
    require(
        mode == NON_PERSISTENT || mode == PERSISTENT || mode == RELIABLE, "delivery mode", mode);
    int kind = message[DESTINATION_AT];
    require(kind == 1 || kind == 2, "destination kind", kind);
    int properties = propertiesOffset(message);
    int body = bodyOffset(message);
    require(body <= message.length, "body offset", body);
    require(properties >= DESTINATION_AT && properties <= body, "properties offset", properties);
    for (int at = Sized.checkedEnd(message, DESTINATION_AT + 1, properties); at < properties; ) {
      int end = Values.checkedEnd(message, at + 1, properties);
      checkHeader(message, message[at], at + 1, mayBeStamped);
      at = end;
    }
    Fields.check(message, properties, body);
  }

  private static void checkHeader(byte[] message, int header, int value, boolean mayBeStamped) {
    int type = Values.type(message, value);
    boolean sound =
        switch (header) {
          case HEADER_TIME_TO_LIVE, HEADER_DELIVERY_DELAY ->
              type == Values.LONG && Values.longAt(message, value) >= 0;
          case HEADER_CORRELATION_ID -> type == Values.STRING || type == Values.BYTES;
          case HEADER_TYPE, HEADER_REPLY_QUEUE, HEADER_REPLY_TOPIC, HEADER_MESSAGE_ID ->
              type == Values.STRING;
          case HEADER_AMQP -> mayBeStamped && type == Values.BYTES;
          // A later version's header passes through.
          default -> !Stamp.isStamp(header) || (mayBeStamped && type == Values.STRING);
        };
    require(sound, "value for header", header);
  }

  private static void require(boolean holds, String what, int value) {
    if (!holds) {
      throw new MalformedException("a message has a bad " + what + ": " + value);
    }
  }

  public static int bodyType(byte[] message) {
    return message[BODY_TYPE_AT] & 0xFF;
  }

  public static int deliveryMode(byte[] message) {
    return message[DELIVERY_MODE_AT];
  }

  public static boolean isPersistent(byte[] message) {
    return message[DELIVERY_MODE_AT] == PERSISTENT;
  }

  public static int priority(byte[] message) {
    return message[PRIORITY_AT] & 0xFF;
  }

  public static boolean hasFlag(byte[] message, int flag) {
    return (message[FLAGS_AT] & flag) != 0;
  }

  /** Where the properties start. They are {@link Fields}, and end where the body starts. */
  public static int propertiesOffset(byte[] message) {
    return Bytes.getInt(message, PROPERTIES_OFFSET_AT);
  }

  /** Where the body starts. It runs to the end of the message. */
  public static int bodyOffset(byte[] message) {
    return Bytes.getInt(message, BODY_OFFSET_AT);
  }

  public static @Nullable String messageId(byte[] message) {
    int given = findHeader(message, HEADER_MESSAGE_ID);
    if (given != Fields.ABSENT) {
      return Values.stringAt(message, given);
    }
    return hasFlag(message, FLAG_NO_ID)
        ? null
        : messageId(Bytes.getLong(message, ID_AT), Bytes.getLong(message, ID_AT + 8));
  }

  /** The second half of the id. */
  public static long idLow(byte[] message) {
    return Bytes.getLong(message, ID_AT + 8);
  }

  /** The text that applications see for an id. */
  public static String messageId(long high, long low) {
    return "ID:" + HexFormat.of().toHexDigits(high) + "-" + HexFormat.of().toHexDigits(low);
  }

  /** Puts the ASCII of the id's text into an array of {@link #MESSAGE_ID_BYTES}. */
  public static void copyMessageId(byte[] message, byte[] into) {
    into[0] = 'I';
    into[1] = 'D';
    into[2] = ':';
    into[19] = '-';
    for (int i = 0; i < 16; i++) {
      int at = 3 + 2 * i + i / 8;
      into[at] = (byte) HexFormat.of().toHighHexDigit(message[ID_AT + i]);
      into[at + 1] = (byte) HexFormat.of().toLowHexDigit(message[ID_AT + i]);
    }
  }

  /** The sender's clock at the send, even under {@link #FLAG_NO_TIMESTAMP}. */
  public static long timestampMs(byte[] message) {
    return Bytes.getLong(message, TIMESTAMP_AT);
  }

  /** Where the UTF-8 of the destination's name starts. */
  public static int destinationStart(byte[] message) {
    return Sized.start(message, DESTINATION_AT + 1);
  }

  public static boolean isForTopic(byte[] message) {
    return message[DESTINATION_AT] == Address.Kind.TOPIC.code();
  }

  /** The offset just past the destination. */
  public static int destinationEnd(byte[] message) {
    return Sized.end(message, DESTINATION_AT + 1);
  }

  public static Address destination(byte[] message) {
    int name = DESTINATION_AT + 1;
    return new Address(
        Address.Kind.of(message[DESTINATION_AT]),
        new String(message, Sized.start(message, name), Sized.length(message, name), UTF_8));
  }

  /** Compares the destination, without decoding it, with the result of {@link Address#write}. */
  public static boolean hasDestination(byte[] message, byte[] address) {
    return Arrays.equals(
        message, DESTINATION_AT, destinationEnd(message), address, 0, address.length);
  }

  /** The offset of an optional header's value, or {@link Fields#ABSENT}. */
  public static int findHeader(byte[] message, int header) {
    int end = propertiesOffset(message);
    for (int at = destinationEnd(message); at < end; at = Values.end(message, at + 1)) {
      if (message[at] == header) {
        return at + 1;
      }
    }
    return Fields.ABSENT;
  }

  /** The offset of the value of the property with this UTF-8 name, or {@link Fields#ABSENT}. */
  public static int findProperty(byte[] message, byte[] name) {
    return Fields.find(message, propertiesOffset(message), bodyOffset(message), name);
  }

  /** Returns 0 for a message that never expires. */
  public static long timeToLiveMs(byte[] message) {
    return millisHeader(message, HEADER_TIME_TO_LIVE);
  }

  public static long deliveryDelayMs(byte[] message) {
    return millisHeader(message, HEADER_DELIVERY_DELAY);
  }

  /** The timestamp that the receiver sees. */
  public static long shownTimestampMs(byte[] message) {
    return hasFlag(message, FLAG_NO_TIMESTAMP) ? 0 : timestampMs(message);
  }

  /** The expiration that the receiver sees, by the sender's clock; or 0. */
  public static long expirationMs(byte[] message) {
    long timeToLiveMs = timeToLiveMs(message);
    return timeToLiveMs == 0 || hasFlag(message, FLAG_NO_EXPIRATION)
        ? 0
        : after(timestampMs(message), timeToLiveMs);
  }

  public static long deliveryTimeMs(byte[] message) {
    return after(timestampMs(message), deliveryDelayMs(message));
  }

  /** Adds to a time, without overflowing. */
  public static long after(long timeMs, long spanMs) {
    long sum = timeMs + spanMs;
    return sum < timeMs ? Long.MAX_VALUE : sum;
  }

  /** An optional header's value, or null. */
  public static @Nullable Object header(byte[] message, int header) {
    int value = findHeader(message, header);
    return value == Fields.ABSENT ? null : Values.objectAt(message, value);
  }

  public static @Nullable Address replyTo(byte[] message) {
    int queue = findHeader(message, HEADER_REPLY_QUEUE);
    if (queue != Fields.ABSENT) {
      return Address.queue(Values.stringAt(message, queue));
    }
    int topic = findHeader(message, HEADER_REPLY_TOPIC);
    return topic == Fields.ABSENT ? null : Address.topic(Values.stringAt(message, topic));
  }

  private static long millisHeader(byte[] message, int header) {
    int value = findHeader(message, header);
    return value == Fields.ABSENT ? 0 : Values.longAt(message, value);
  }
}
