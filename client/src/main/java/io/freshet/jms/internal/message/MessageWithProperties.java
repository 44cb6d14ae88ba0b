package io.freshet.jms.internal.message;

import io.freshet.wire.ByteWriter;
import io.freshet.wire.Fields;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Stamp;
import io.freshet.wire.Values;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The property methods of a message. A received message's properties are read in place. */
public abstract sealed class MessageWithProperties extends MessageWithHeaders
    permits FreshetMessage {
  private static final String DELIVERY_COUNT = MessageFormat.DELIVERY_COUNT_PROPERTY;
  private static final String COMPRESS = MessageFormat.COMPRESS_PROPERTY;
  private static final String PRESERVE = MessageFormat.PRESERVE_PROPERTY;
  private static final String DISABLE_SENDER = MessageFormat.NO_SENDER_PROPERTY;

  /** Starts every name that has a meaning to the provider. */
  private static final String RESERVED_PREFIX = "JMS";

  /**
   * What {@link #find} gives for the delivery count and for live properties. No stored value is at
   * 0: a name precedes it.
   */
  private static final int UNSTORED_AT = 0;

  private static final int FIRST_CAPACITY = 96;

  /** Null while the properties are those of the encoded message, and have needed no index. */
  private @Nullable FieldTable properties;

  private boolean propertiesReadOnly;

  /** The flags whose properties have been set, to whatever value. A send looks only for these. */
  private int mentionedFlags;

  /** Served as a property, but not stored as one, so that it is never sent on. 0 for none. */
  private int deliveryCount;

  MessageWithProperties(byte[] encoded) {
    super(encoded);
    propertiesReadOnly = isReceived();
  }

  final void setDeliveryCount(int count) {
    deliveryCount = count;
    setJMSRedelivered(count > 1);
  }

  @Override
  public final void clearProperties() {
    properties = isReceived() ? new FieldTable(FIRST_CAPACITY) : null;
    propertiesReadOnly = false;
    mentionedFlags = 0;
    deliveryCount = 0;
  }

  @Override
  public final boolean propertyExists(@Nullable String name) {
    return find(name) != Fields.ABSENT;
  }

  @Override
  public final Enumeration<String> getPropertyNames() {
    List<String> names = (properties == null ? encodedProperties() : properties).names();
    if (propertiesReadOnly) {
      Stamps.correctNames(encoded, names);
      if (notice != null) {
        notice.correctNames(names);
      }
    }
    if (deliveryCount > 0 && !names.contains(DELIVERY_COUNT)) {
      names.add(DELIVERY_COUNT);
    }
    return Collections.enumeration(names);
  }

  @Override
  public final boolean getBooleanProperty(@Nullable String name) throws JMSException {
    int at = find(name);
    return Conversions.toBoolean(holder(at, name), at);
  }

  @Override
  public final byte getByteProperty(@Nullable String name) throws JMSException {
    if (liveProperty(name) instanceof Byte value) {
      return value;
    }
    int at = find(name);
    return Conversions.toByte(holder(at, name), at);
  }

  @Override
  public final short getShortProperty(@Nullable String name) throws JMSException {
    int at = find(name);
    return Conversions.toShort(holder(at, name), at);
  }

  @Override
  public final int getIntProperty(@Nullable String name) throws JMSException {
    int at = find(name);
    return Conversions.toInt(holder(at, name), at);
  }

  @Override
  public final long getLongProperty(@Nullable String name) throws JMSException {
    if (liveProperty(name) instanceof Long value) {
      return value;
    }
    int at = find(name);
    return Conversions.toLong(holder(at, name), at);
  }

  @Override
  public final float getFloatProperty(@Nullable String name) throws JMSException {
    int at = find(name);
    return Conversions.toFloat(holder(at, name), at);
  }

  @Override
  public final double getDoubleProperty(@Nullable String name) throws JMSException {
    int at = find(name);
    return Conversions.toDouble(holder(at, name), at);
  }

  @Override
  public final @Nullable String getStringProperty(@Nullable String name) throws JMSException {
    if (liveProperty(name) instanceof String value) {
      return value;
    }
    int at = find(name);
    return Conversions.toText(holder(at, name), at);
  }

  @Override
  public final @Nullable Object getObjectProperty(@Nullable String name) {
    int at = find(name);
    return Conversions.toObject(holder(at, name), at);
  }

  @Override
  public final void setBooleanProperty(String name, boolean value) throws JMSException {
    putPrimitive(name, Values.BOOLEAN, value ? 1 : 0);
  }

  @Override
  public final void setByteProperty(String name, byte value) throws JMSException {
    putPrimitive(name, Values.BYTE, value);
  }

  @Override
  public final void setShortProperty(String name, short value) throws JMSException {
    putPrimitive(name, Values.SHORT, value);
  }

  @Override
  public final void setIntProperty(String name, int value) throws JMSException {
    putPrimitive(name, Values.INT, value);
  }

  @Override
  public final void setLongProperty(String name, long value) throws JMSException {
    putPrimitive(name, Values.LONG, value);
  }

  @Override
  public final void setFloatProperty(String name, float value) throws JMSException {
    putPrimitive(name, Values.FLOAT, Float.floatToRawIntBits(value));
  }

  @Override
  public final void setDoubleProperty(String name, double value) throws JMSException {
    putPrimitive(name, Values.DOUBLE, Double.doubleToRawLongBits(value));
  }

  @Override
  public final void setStringProperty(String name, @Nullable String value) throws JMSException {
    if (admit(name)) {
      writableProperties().putObject(name, value);
    }
  }

  @Override
  public final void setObjectProperty(String name, @Nullable Object value) throws JMSException {
    boolean stored = admit(name);
    checkPropertyValue(name, value);
    if (stored) {
      writableProperties().putObject(name, value);
    }
  }

  static void checkPropertyValue(String name, @Nullable Object value) throws JMSException {
    if (value != null && !Conversions.fitsProperty(value)) {
      throw new MessageFormatException(
          "The property "
              + name
              + " cannot hold a "
              + value.getClass().getName()
              + ". Give a String, Boolean, Byte, Short, Integer, Long, Float or Double.");
    }
  }

  private void putPrimitive(String name, int type, long bits) throws JMSException {
    if (admit(name)) {
      writableProperties().putPrimitive(name, type, bits);
    }
  }

  /**
   * Checks that a property may be set, and says whether to store it. The delivery count and the
   * stamps are the provider's to set, but are dropped and not refused, because applications copy
   * all properties.
   */
  private boolean admit(String name) throws MessageNotWriteableException {
    Names.checkProperty(name);
    if (propertiesReadOnly) {
      throw new MessageNotWriteableException(
          "The properties of a received message are read-only. Call clearProperties() first.");
    }
    if (!name.startsWith(RESERVED_PREFIX)) {
      return true;
    }
    mentionedFlags |=
        switch (name) {
          case MessageFormat.GROUP_PROPERTY -> MessageFormat.FLAG_GROUPED;
          case COMPRESS -> MessageFormat.FLAG_COMPRESSED;
          case PRESERVE -> MessageFormat.FLAG_PRESERVED;
          case DISABLE_SENDER -> MessageFormat.FLAG_NO_SENDER;
          default -> 0;
        };
    return !name.equals(DELIVERY_COUNT) && Stamp.ofProperty(name) == null;
  }

  private FieldTable writableProperties() {
    if (properties == null) {
      properties = new FieldTable(FIRST_CAPACITY);
    }
    return properties;
  }

  private FieldTable encodedProperties() {
    return new FieldTable(
        encoded, MessageFormat.propertiesOffset(encoded), MessageFormat.bodyOffset(encoded));
  }

  /** The offset of a property's value in {@link #holder}, or {@link Fields#ABSENT}. */
  private int find(@Nullable String name) {
    if (name == null) {
      return Fields.ABSENT;
    }
    if (propertiesReadOnly && name.startsWith(RESERVED_PREFIX)) {
      if (deliveryCount > 0 && name.equals(DELIVERY_COUNT)) {
        return UNSTORED_AT;
      }
      if (notice != null && Notice.governs(name)) {
        return notice.property(name) == null ? Fields.ABSENT : UNSTORED_AT;
      }
      Stamp stamp = Stamp.ofProperty(name);
      if (stamp != null) {
        return MessageFormat.findHeader(encoded, stamp.header()); // It lies in the same array.
      }
    }
    if (properties == null) {
      int from = MessageFormat.propertiesOffset(encoded);
      int to = MessageFormat.bodyOffset(encoded);
      if (to - from < FieldTable.INDEXED_BYTES) {
        return Fields.find(encoded, from, to, name);
      }
      properties = encodedProperties();
    }
    return properties.find(name);
  }

  /**
   * The usual getters ask here first, which spares each message the encoding of its type and id.
   */
  private @Nullable Object liveProperty(@Nullable String name) {
    return notice == null || !propertiesReadOnly || name == null ? null : notice.property(name);
  }

  private byte[] holder(int at, @Nullable String name) {
    if (at == UNSTORED_AT) {
      ByteWriter value = new ByteWriter(1 + Long.BYTES);
      Object live = liveProperty(name);
      if (live == null) {
        Values.writeInt(value, deliveryCount);
      } else {
        Values.write(value, live);
      }
      return value.array();
    }
    return properties == null ? encoded : properties.bytes();
  }

  /** What a live message takes along when it is sent on. */
  private FieldTable forwardedProperties(Notice live) {
    List<String> names = encodedProperties().names();
    live.correctNames(names);
    FieldTable table = new FieldTable(FIRST_CAPACITY);
    for (String name : names) {
      if (!name.equals(DELIVERY_COUNT) && Stamp.ofProperty(name) == null) {
        table.putObject(name, getObjectProperty(name));
      }
    }
    return table;
  }

  /** The flags of {@link MessageFormat} that the properties ask for. */
  final int propertyFlags() {
    if (propertiesReadOnly) {
      return flagIfEncoded(MessageFormat.FLAG_GROUPED)
          | flagIfEncoded(MessageFormat.FLAG_COMPRESSED)
          | flagIfEncoded(MessageFormat.FLAG_PRESERVED)
          | flagIfEncoded(MessageFormat.FLAG_NO_SENDER);
    }
    if (mentionedFlags == 0) {
      return 0;
    }
    boolean grouped =
        (mentionedFlags & MessageFormat.FLAG_GROUPED) != 0
            && getObjectProperty(MessageFormat.GROUP_PROPERTY) != null;
    return (grouped ? MessageFormat.FLAG_GROUPED : 0)
        | flagIfTrue(MessageFormat.FLAG_COMPRESSED, COMPRESS)
        | flagIfTrue(MessageFormat.FLAG_PRESERVED, PRESERVE)
        | flagIfTrue(MessageFormat.FLAG_NO_SENDER, DISABLE_SENDER);
  }

  private int flagIfEncoded(int flag) {
    return MessageFormat.hasFlag(encoded, flag) ? flag : 0;
  }

  private int flagIfTrue(int flag, String name) {
    return (mentionedFlags & flag) != 0 && Values.isTrue(getObjectProperty(name)) ? flag : 0;
  }

  final int propertiesSize() {
    if (propertiesReadOnly) {
      return notice == null
          ? Stamps.otherPropertiesSize(encoded)
          : forwardedProperties(notice).size();
    }
    return properties == null ? 0 : properties.size();
  }

  final void writeProperties(ByteWriter out) {
    if (propertiesReadOnly && notice != null) {
      forwardedProperties(notice).writeTo(out);
    } else if (propertiesReadOnly) {
      Stamps.writeOtherProperties(encoded, out);
    } else if (properties != null) {
      properties.writeTo(out);
    }
  }
}
