package io.freshet.adapter;

import io.freshet.core.port.RefusedException;
import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.MessageWriter;
import io.freshet.wire.Protocol;
import io.freshet.wire.Stamp;
import io.freshet.wire.Values;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A native message in the making, from one of another protocol. */
public final class Draft {
  public static final int USUAL_PRIORITY = 4;
  public static final int HIGHEST_PRIORITY = 9;

  /** More would overflow when it is added to a time. */
  private static final long LONGEST_MS = Long.MAX_VALUE / 4;

  private final ByteWriter headers = new ByteWriter(64);
  private final ByteWriter properties = new ByteWriter(0);
  private boolean persistent;
  private int priority = USUAL_PRIORITY;
  private int flags = MessageFormat.FLAG_NULL_BODY;
  private final long timestampMs;
  private int bodyType = MessageFormat.BODY_NONE;
  private byte[] body = Bytes.EMPTY;
  private int bodyFrom;
  private int bodyLength;

  public Draft(long timestampMs) {
    this.timestampMs = timestampMs;
  }

  /** The text that stands for a binary id, by the JMS mapping of AMQP. */
  public static String binaryId(byte[] id) {
    return MessageFormat.BINARY_ID_PREFIX + HexFormat.of().withUpperCase().formatHex(id);
  }

  public void setPersistent(boolean isPersistent) {
    persistent = isPersistent;
  }

  public void setPriority(int newPriority) {
    priority = Math.min(newPriority, HIGHEST_PRIORITY);
  }

  /** Sets one of {@link MessageFormat}'s flags. */
  public void flag(int flag) {
    flags |= flag;
  }

  /** Adds an optional header of {@link MessageFormat}, unless the value is null. */
  public void header(int header, @Nullable Object value) {
    if (value != null) {
      headers.writeByte(header);
      Values.write(headers, value);
    }
  }

  /** Adds the time to live or the delivery delay, if it is more than 0. */
  public void span(int header, long ms) {
    header(header, ms > 0 ? Math.min(ms, LONGEST_MS) : null);
  }

  public void setReplyTo(Address address) {
    header(
        address.isQueue() ? MessageFormat.HEADER_REPLY_QUEUE : MessageFormat.HEADER_REPLY_TOPIC,
        address.name());
  }

  /** Adds a property. The caller gives each name once. Those that the broker sets are left out. */
  public void property(String name, @Nullable Object value) {
    if (Stamp.ofProperty(name) != null || name.equals(MessageFormat.DELIVERY_COUNT_PROPERTY)) {
      return;
    }
    properties.writeString(name);
    Values.write(properties, value);
    flags |=
        switch (name) {
          case MessageFormat.GROUP_PROPERTY -> value == null ? 0 : MessageFormat.FLAG_GROUPED;
          case MessageFormat.PRESERVE_PROPERTY ->
              Values.isTrue(value) ? MessageFormat.FLAG_PRESERVED : 0;
          case MessageFormat.NO_SENDER_PROPERTY ->
              Values.isTrue(value) ? MessageFormat.FLAG_NO_SENDER : 0;
          default -> 0;
        };
  }

  /** Sets the body to a range of an array, which must not change until it is encoded. */
  public void setBody(int type, byte[] bytes, int from, int length) {
    flags &= ~MessageFormat.FLAG_NULL_BODY;
    bodyType = type;
    body = bytes;
    bodyFrom = from;
    bodyLength = length;
  }

  /** Gives it a type, and no body. */
  public void setNullBody(int type) {
    bodyType = type;
  }

  public byte[] encode(Address destination, Venue venue) throws RefusedException {
    ByteWriter address = new ByteWriter(destination.name().length() + 8);
    destination.write(address);
    int headBytes =
        MessageFormat.DESTINATION_AT + address.size() + headers.size() + properties.size();
    if (headBytes > Protocol.PART_BYTES) {
      throw new RefusedException(
          ErrorCode.LIMIT,
          "The headers and properties take %d bytes, and the limit is %d. Move some into the body."
              .formatted(headBytes, Protocol.PART_BYTES));
    }
    ByteWriter out = new ByteWriter(headBytes + bodyLength);
    int mode = persistent ? MessageFormat.PERSISTENT : MessageFormat.NON_PERSISTENT;
    MessageWriter.begin(
        out, bodyType, mode, priority, flags, venue.idHigh(), venue.nextId(), timestampMs);
    out.writeRaw(address.array(), 0, address.size());
    out.writeRaw(headers.array(), 0, headers.size());
    MessageWriter.beginProperties(out, 0);
    out.writeRaw(properties.array(), 0, properties.size());
    MessageWriter.beginBody(out, 0);
    out.writeRaw(body, bodyFrom, bodyLength);
    return out.array();
  }
}
