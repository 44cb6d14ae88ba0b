package io.freshet.jms.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.jms.internal.destination.FreshetDestination;
import io.freshet.jms.internal.destination.FreshetQueue;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.MessageWriter;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The header methods of a message. They read the encoded message in place until the first change.
 *
 * <p>A message is layered by inheritance, not composed, so that receiving one makes one object.
 */
public abstract sealed class MessageWithHeaders implements Message permits MessageWithProperties {
  /** Stands in for the encoded form of a new message: default headers and nothing else. */
  static final byte[] BLANK = blank();

  /** The message as it arrived, or {@link #BLANK}. */
  final byte[] encoded;

  /** Set if it came from a live subscription. */
  @Nullable Notice notice;

  private @Nullable Headers headers;
  private boolean redelivered;

  MessageWithHeaders(byte[] encoded) {
    this.encoded = encoded;
  }

  private static byte[] blank() {
    Headers defaults = new Headers();
    defaults.destination = new FreshetQueue("");
    ByteWriter out = new ByteWriter(64);
    int start = defaults.encode(out, MessageFormat.BODY_NONE, MessageFormat.FLAG_NULL_BODY);
    MessageWriter.beginProperties(out, start);
    MessageWriter.beginBody(out, start);
    return out.toArray();
  }

  final boolean isReceived() {
    return encoded != BLANK;
  }

  /** The headers in a form that can be changed. */
  final Headers headers() {
    if (headers == null) {
      headers = isReceived() ? Headers.decode(encoded) : new Headers();
      if (notice != null) {
        headers.destination = notice.topic();
      }
    }
    return headers;
  }

  @Override
  public final @Nullable String getJMSMessageID() {
    return headers == null ? MessageFormat.messageId(encoded) : headers.id();
  }

  @Override
  public final void setJMSMessageID(@Nullable String id) {
    headers().setId(id);
  }

  @Override
  public final long getJMSTimestamp() {
    return headers == null ? MessageFormat.shownTimestampMs(encoded) : headers.timestampMs();
  }

  @Override
  public final void setJMSTimestamp(long timestampMs) {
    headers().setTimestampMs(timestampMs);
  }

  @Override
  public final int getJMSDeliveryMode() {
    return headers == null ? MessageFormat.deliveryMode(encoded) : headers.deliveryMode;
  }

  @Override
  public final void setJMSDeliveryMode(int deliveryMode) {
    headers().deliveryMode = deliveryMode;
  }

  @Override
  public final int getJMSPriority() {
    return headers == null ? MessageFormat.priority(encoded) : headers.priority;
  }

  @Override
  public final void setJMSPriority(int priority) {
    headers().priority = priority;
  }

  @Override
  public final long getJMSExpiration() {
    return headers == null ? MessageFormat.expirationMs(encoded) : headers.expirationMs;
  }

  @Override
  public final void setJMSExpiration(long expirationMs) {
    headers().expirationMs = expirationMs;
  }

  @Override
  public final long getJMSDeliveryTime() {
    return headers == null ? MessageFormat.deliveryTimeMs(encoded) : headers.deliveryTimeMs;
  }

  @Override
  public final void setJMSDeliveryTime(long deliveryTimeMs) {
    headers().deliveryTimeMs = deliveryTimeMs;
  }

  @Override
  public final @Nullable String getJMSType() {
    return headers == null ? Headers.type(encoded) : headers.type;
  }

  @Override
  public final void setJMSType(@Nullable String type) {
    headers().type = type;
  }

  @Override
  public final @Nullable Destination getJMSDestination() {
    if (headers != null) {
      return headers.destination;
    }
    if (notice != null) {
      return notice.topic();
    }
    return isReceived() ? FreshetDestination.of(MessageFormat.destination(encoded)) : null;
  }

  @Override
  public final void setJMSDestination(@Nullable Destination destination) {
    headers().destination = destination;
  }

  @Override
  public final @Nullable Destination getJMSReplyTo() {
    return headers == null ? Headers.replyTo(encoded) : headers.replyTo;
  }

  @Override
  public final void setJMSReplyTo(@Nullable Destination replyTo) throws JMSException {
    headers().replyTo = replyTo == null ? null : FreshetDestination.from(replyTo);
  }

  /** An id that was set as bytes is read as UTF-8. */
  @Override
  public final @Nullable String getJMSCorrelationID() {
    Object id = correlationId();
    return id instanceof byte[] content ? new String(content, UTF_8) : (String) id;
  }

  @Override
  public final void setJMSCorrelationID(@Nullable String id) {
    headers().correlationId = id;
  }

  /** An id that was set as text is given as UTF-8. */
  @Override
  public final byte @Nullable [] getJMSCorrelationIDAsBytes() {
    Object id = correlationId();
    if (id instanceof byte[] content) {
      return content.clone();
    }
    return id instanceof String text ? bytesOf(text) : null;
  }

  /** The binary id of an AMQP sender travels as text, so that selectors and replies can use it. */
  private static byte[] bytesOf(String id) {
    String prefix = MessageFormat.BINARY_ID_PREFIX;
    boolean isBinary =
        id.startsWith(prefix)
            && (id.length() - prefix.length()) % 2 == 0
            && id.chars().skip(prefix.length()).allMatch(HexFormat::isHexDigit);
    return isBinary
        ? HexFormat.of().parseHex(id, prefix.length(), id.length())
        : id.getBytes(UTF_8);
  }

  @Override
  public final void setJMSCorrelationIDAsBytes(byte @Nullable [] id) {
    headers().correlationId = id == null ? null : id.clone();
  }

  private @Nullable Object correlationId() {
    return headers == null ? Headers.correlationId(encoded) : headers.correlationId;
  }

  @Override
  public final boolean getJMSRedelivered() {
    return redelivered;
  }

  @Override
  public final void setJMSRedelivered(boolean redelivered) {
    this.redelivered = redelivered;
  }
}
