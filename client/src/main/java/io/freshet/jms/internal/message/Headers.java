package io.freshet.jms.internal.message;

import io.freshet.jms.internal.destination.FreshetDestination;
import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.MessageWriter;
import io.freshet.wire.Values;
import jakarta.jms.Destination;
import jakarta.jms.Message;
import org.jspecify.annotations.Nullable;

/** The headers of a message that has been changed or sent, and their encoding. */
final class Headers {
  private static final int MILLIS_HEADER_BYTES = 2 + Long.BYTES;

  @Nullable Destination destination;
  int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
  int priority = Message.DEFAULT_PRIORITY;
  long expirationMs;
  long deliveryTimeMs;

  /** A {@code String} or a {@code byte[]}. */
  @Nullable Object correlationId;

  @Nullable String type;
  @Nullable FreshetDestination replyTo;

  private long timestampMs;
  private boolean timestampHidden;
  private long idHigh;
  private long idLow;

  /** Whether the two numbers are the id. If so, {@link #idText} is built from them on demand. */
  private boolean numbered;

  private @Nullable String idText;

  static Headers decode(byte[] encoded) {
    Headers headers = new Headers();
    headers.destination = FreshetDestination.of(MessageFormat.destination(encoded));
    headers.deliveryMode = MessageFormat.deliveryMode(encoded);
    headers.priority = MessageFormat.priority(encoded);
    headers.expirationMs = MessageFormat.expirationMs(encoded);
    headers.deliveryTimeMs = MessageFormat.deliveryTimeMs(encoded);
    headers.timestampMs = MessageFormat.shownTimestampMs(encoded);
    headers.idText = MessageFormat.messageId(encoded);
    headers.correlationId = correlationId(encoded);
    headers.type = type(encoded);
    headers.replyTo = replyTo(encoded);
    return headers;
  }

  long timestampMs() {
    return timestampHidden ? 0 : timestampMs;
  }

  static @Nullable Object correlationId(byte[] encoded) {
    return MessageFormat.header(encoded, MessageFormat.HEADER_CORRELATION_ID);
  }

  static @Nullable String type(byte[] encoded) {
    return (String) MessageFormat.header(encoded, MessageFormat.HEADER_TYPE);
  }

  static @Nullable FreshetDestination replyTo(byte[] encoded) {
    Address address = MessageFormat.replyTo(encoded);
    return address == null ? null : FreshetDestination.of(address);
  }

  void setTimestampMs(long timestampMs) {
    this.timestampMs = timestampMs;
    timestampHidden = false;
  }

  @Nullable String id() {
    if (idText == null && numbered) {
      idText = MessageFormat.messageId(idHigh, idLow);
    }
    return idText;
  }

  void setId(@Nullable String id) {
    idText = id;
    numbered = false;
  }

  void stampId(long high, long low, boolean hidden) {
    idHigh = high;
    idLow = low;
    idText = null;
    numbered = !hidden;
  }

  void stampTimes(long nowMs, long timeToLiveMs, long deliveryDelayMs, boolean hidden) {
    timestampMs = nowMs;
    timestampHidden = hidden;
    expirationMs = timeToLiveMs > 0 ? MessageFormat.after(nowMs, timeToLiveMs) : 0;
    deliveryTimeMs = MessageFormat.after(nowMs, Math.max(deliveryDelayMs, 0));
  }

  /** The number of bytes that {@link #encode} appends. */
  long encodedSize() {
    long size = (long) MessageFormat.DESTINATION_AT + target().addressSize();
    if (expirationMs > timestampMs) {
      size += MILLIS_HEADER_BYTES;
    }
    if (deliveryTimeMs > timestampMs) {
      size += MILLIS_HEADER_BYTES;
    }
    if (correlationId instanceof String text) {
      size += textHeaderSize(text);
    } else if (correlationId instanceof byte[] content) {
      size += 1 + ValueEncoding.sizeWithContent(content.length);
    }
    if (type != null) {
      size += textHeaderSize(type);
    }
    if (replyTo != null) {
      size += 1 + replyTo.addressSize(); // The value's type stands where the address has its kind.
    }
    return size;
  }

  private static long textHeaderSize(String text) {
    return 1 + ValueEncoding.sizeWithContent(ValueEncoding.utf8Length(text));
  }

  /** Appends all that precedes the properties, and returns where the message starts. */
  int encode(ByteWriter out, int bodyType, int contentFlags) {
    FreshetDestination to = target();
    int flags =
        contentFlags
            | (numbered ? 0 : MessageFormat.FLAG_NO_ID)
            | (timestampHidden ? MessageFormat.FLAG_NO_TIMESTAMP : 0);
    int start =
        MessageWriter.begin(
            out, bodyType, deliveryMode, priority, flags, idHigh, idLow, timestampMs);
    to.writeAddress(out);
    if (expirationMs > timestampMs) {
      out.writeByte(MessageFormat.HEADER_TIME_TO_LIVE);
      Values.writeLong(out, expirationMs - timestampMs);
    }
    if (deliveryTimeMs > timestampMs) {
      out.writeByte(MessageFormat.HEADER_DELIVERY_DELAY);
      Values.writeLong(out, deliveryTimeMs - timestampMs);
    }
    if (correlationId != null) {
      out.writeByte(MessageFormat.HEADER_CORRELATION_ID);
      Values.write(out, correlationId);
    }
    if (type != null) {
      out.writeByte(MessageFormat.HEADER_TYPE);
      Values.writeString(out, type);
    }
    if (replyTo != null) {
      Address address = replyTo.address();
      out.writeByte(
          address.isQueue() ? MessageFormat.HEADER_REPLY_QUEUE : MessageFormat.HEADER_REPLY_TOPIC);
      Values.writeString(out, address.name());
    }
    return start;
  }

  private FreshetDestination target() {
    if (destination instanceof FreshetDestination to) {
      return to;
    }
    throw new IllegalStateException("prepareSend must come before encoding");
  }
}
