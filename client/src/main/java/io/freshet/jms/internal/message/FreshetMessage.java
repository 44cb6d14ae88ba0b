package io.freshet.jms.internal.message;

import io.freshet.jms.internal.destination.FreshetDestination;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.MessageWriter;
import io.freshet.wire.PackedBody;
import io.freshet.wire.Protocol;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.ResourceAllocationException;
import org.jspecify.annotations.Nullable;

/** A message with no body, and the base of those that have one. */
public sealed class FreshetMessage extends MessageWithProperties
    permits FreshetBytesMessage,
        FreshetMapMessage,
        FreshetObjectMessage,
        FreshetStreamMessage,
        FreshetTextMessage {
  private @Nullable MessageContext receiver;
  private boolean bodyReadOnly;

  /** Whether the body is the one that arrived, and that was compressed. */
  private boolean arrivedCompressed;

  /** The body that arrived compressed, once it has been read. */
  private byte @Nullable [] inflated;

  /** The body as {@link #encodedSize} last compressed it, for {@link #encode} to write. */
  private @Nullable ByteWriter deflated;

  public FreshetMessage() {
    this(BLANK);
  }

  FreshetMessage(byte[] encoded) {
    super(encoded);
    bodyReadOnly = isReceived();
    arrivedCompressed = MessageFormat.hasFlag(encoded, MessageFormat.FLAG_COMPRESSED);
  }

  /**
   * Wraps a delivery without decoding it. The array must be sound by {@link MessageFormat#check}.
   * It is kept and never changed, so a redelivery may wrap it again.
   */
  public static FreshetMessage received(byte[] encoded, int deliveryCount, MessageContext context) {
    FreshetMessage message =
        switch (MessageFormat.bodyType(encoded)) {
          case MessageFormat.BODY_TEXT -> new FreshetTextMessage(encoded);
          case MessageFormat.BODY_BYTES -> new FreshetBytesMessage(encoded);
          case MessageFormat.BODY_MAP -> new FreshetMapMessage(encoded);
          case MessageFormat.BODY_STREAM -> new FreshetStreamMessage(encoded);
          case MessageFormat.BODY_OBJECT -> new FreshetObjectMessage(encoded, context);
          default -> new FreshetMessage(encoded);
        };
    message.receiver = context;
    message.setDeliveryCount(deliveryCount);
    return message;
  }

  /** Wraps a message of a live subscription, and decodes nothing either. */
  public static FreshetMessage live(Notice notice, MessageContext context) {
    FreshetMessage message = new FreshetMapMessage(notice.payload());
    message.notice = notice;
    message.receiver = context;
    message.setDeliveryCount(1);
    return message;
  }

  /**
   * Sets the headers that a send sets. The caller has checked the delivery mode and the priority. A
   * time to live or a delay that is not positive means none.
   */
  public final void prepareSend(
      FreshetDestination to,
      int deliveryMode,
      int priority,
      long timeToLiveMs,
      long deliveryDelayMs,
      long nowMs,
      long idHigh,
      long idLow,
      boolean disableId,
      boolean disableTimestamp) {
    Headers headers = headers();
    headers.destination = to;
    headers.deliveryMode = deliveryMode;
    headers.priority = priority;
    headers.stampId(idHigh, idLow, disableId);
    headers.stampTimes(nowMs, timeToLiveMs, deliveryDelayMs, disableTimestamp);
  }

  /**
   * The size of all but the body, after {@link #prepareSend}.
   *
   * @throws MessageFormatException if that is over {@link Protocol#PART_BYTES}
   */
  public final int encodedHeadSize() throws JMSException {
    long size = headers().encodedSize() + propertiesSize();
    if (size > Protocol.PART_BYTES) {
      throw new MessageFormatException(
          "The message's headers and properties take "
              + size
              + " bytes, and the limit is "
              + Protocol.PART_BYTES
              + ". Move large values to the body.");
    }
    return (int) size;
  }

  /**
   * The number of bytes that {@link #encode} then appends. It also checks {@link #encodedHeadSize},
   * and compresses the body if the properties ask for that.
   */
  public final int encodedSize() throws JMSException {
    long size = (long) encodedHeadSize() + packBody();
    if (size > Integer.MAX_VALUE) {
      throw new MessageFormatException("A message of " + size + " bytes is too large. Split it.");
    }
    return (int) size;
  }

  /** As {@link #encodedSize}, but refuses what the broker or its receivers would. */
  public final int encodedSizeWithin(int maxMessageBytes) throws JMSException {
    int size = encodedSize();
    if (size > maxMessageBytes) {
      throw new ResourceAllocationException(
          "The message has %s bytes, and the broker takes at most %s. Split it, or raise the broker's max_message_size."
              .formatted(size, maxMessageBytes),
          ErrorCode.LIMIT.name());
    }
    if (deflated != null && bodySize() > PackedBody.limitBytes(maxMessageBytes)) {
      throw new ResourceAllocationException(
          PackedBody.tooLarge(bodySize(), PackedBody.limitBytes(maxMessageBytes)),
          ErrorCode.LIMIT.name());
    }
    return size;
  }

  /** Returns the size of the body as it will travel. One that arrived compressed stays so. */
  private int packBody() {
    deflated = null;
    if (arrivedCompressed) {
      return encodedBodySize();
    }
    int size = bodySize();
    if ((propertyFlags() & MessageFormat.FLAG_COMPRESSED) == 0 || size == 0) {
      return size;
    }
    ByteWriter plain = new ByteWriter(size);
    writeBody(plain);
    deflated = Compression.deflate(plain);
    return deflated.size();
  }

  /** Appends the message as {@link MessageFormat} reads it, after {@link #prepareSend}. */
  public final void encode(ByteWriter out) {
    ByteWriter packed = deflated;
    int flags =
        (propertyFlags() & ~MessageFormat.FLAG_COMPRESSED)
            | (arrivedCompressed || packed != null ? MessageFormat.FLAG_COMPRESSED : 0)
            | (isBodyNull() ? MessageFormat.FLAG_NULL_BODY : 0);
    int start = headers().encode(out, bodyType(), flags);
    MessageWriter.beginProperties(out, start);
    writeProperties(out);
    MessageWriter.beginBody(out, start);
    if (packed != null) {
      out.writeRaw(packed.array(), 0, packed.size());
    } else if (arrivedCompressed) {
      writeEncodedBody(out);
    } else {
      writeBody(out);
    }
  }

  /** Does nothing for a message that was not received. */
  @Override
  public final void acknowledge() throws JMSException {
    if (receiver != null) {
      receiver.acknowledge(this);
    }
  }

  @Override
  public final void clearBody() {
    bodyReadOnly = false;
    arrivedCompressed = false;
    inflated = null;
    emptyBody();
  }

  @Override
  public <T> @Nullable T getBody(Class<T> type) throws JMSException {
    Object body = bodyValue();
    if (body != null && !type.isInstance(body)) {
      throw new MessageFormatException(
          "The body is a "
              + body.getClass().getTypeName()
              + ", which cannot be assigned to "
              + type.getTypeName()
              + ".");
    }
    return type.cast(body);
  }

  /** As {@link #getBody}, but a missing body is an error, as it is for {@code receiveBody}. */
  public final <T> T requireBody(Class<T> type) throws JMSException {
    T body = getBody(type);
    if (body == null) {
      throw new MessageFormatException("The message has no body. Take it with receive().");
    }
    return body;
  }

  @Override
  @SuppressWarnings("rawtypes") // The interface declares it so.
  public boolean isBodyAssignableTo(Class type) throws JMSException {
    try {
      Object body = bodyValue();
      return body == null || type.isInstance(body);
    } catch (MessageFormatException unreadable) {
      return false;
    }
  }

  /** Leaves out the body and the properties, which may be large or private. */
  @Override
  public final String toString() {
    return getClass().getSimpleName()
        + "["
        + getJMSMessageID()
        + " to "
        + getJMSDestination()
        + "]";
  }

  int bodyType() {
    return MessageFormat.BODY_NONE;
  }

  /** Whether the text or object is null. */
  boolean isBodyNull() {
    return false;
  }

  int bodySize() {
    return 0;
  }

  void writeBody(ByteWriter out) {}

  void emptyBody() {}

  /** What {@link #getBody} gives, or null for no body. */
  @Nullable Object bodyValue() throws JMSException {
    return null;
  }

  final boolean isBodyReadOnly() {
    return bodyReadOnly;
  }

  final void makeBodyReadOnly() {
    bodyReadOnly = true;
  }

  final void checkBodyWritable() throws MessageNotWriteableException {
    if (bodyReadOnly) {
      throw new MessageNotWriteableException("The body is read-only. Call clearBody() first.");
    }
  }

  final void checkBodyReadable() throws MessageNotReadableException {
    if (!bodyReadOnly) {
      throw new MessageNotReadableException("The body is write-only. Call reset() to read it.");
    }
  }

  final boolean arrivedCompressed() {
    return arrivedCompressed;
  }

  /** An array in which the received body runs, unpacked, from its usual offset to the end. */
  final byte[] receivedBody() throws MessageFormatException {
    if (!arrivedCompressed) {
      return encoded;
    }
    if (inflated == null) {
      int maxMessageBytes = receiver == null ? 0 : receiver.maxMessageBytes();
      inflated = Compression.inflate(encoded, PackedBody.limitBytes(maxMessageBytes));
    }
    return inflated;
  }

  final int encodedBodySize() {
    return encoded.length - MessageFormat.bodyOffset(encoded);
  }

  final void writeEncodedBody(ByteWriter out) {
    out.writeRaw(encoded, MessageFormat.bodyOffset(encoded), encodedBodySize());
  }
}
