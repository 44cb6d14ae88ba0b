package io.freshet.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.expression.Syntax.Field;
import io.freshet.expression.Syntax.ValueType;
import io.freshet.wire.Fields;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Stamp;
import io.freshet.wire.Values;

/** What the names in a selector stand for: six headers, and the properties. */
final class MessageFields {
  private MessageFields() {}

  /** Gives a name its type. Only a property has the type {@link ValueType#ANY}. */
  static Field resolve(Token name) {
    ValueType type =
        switch (name.text()) {
          case "JMSDeliveryMode", "JMSMessageID", "JMSCorrelationID", "JMSType" -> ValueType.STRING;
          case "JMSPriority", "JMSTimestamp" -> ValueType.NUMBER;
          case "JMSDestination",
              "JMSReplyTo",
              "JMSExpiration",
              "JMSDeliveryTime",
              "JMSRedelivered" ->
              throw name.error(
                  name.text()
                      + " cannot be selected on; the headers that can are JMSDeliveryMode,"
                      + " JMSPriority, JMSMessageID, JMSTimestamp, JMSCorrelationID and JMSType");
          default -> ValueType.ANY;
        };
    return new Field(name.text(), type);
  }

  static boolean isProperty(Field field) {
    return field.type() == ValueType.ANY;
  }

  static Operand operand(Field field) {
    return switch (field.name()) {
      case "JMSDeliveryMode" -> new DeliveryMode();
      case "JMSMessageID" -> new MessageId();
      case "JMSCorrelationID" -> new OptionalHeader(MessageFormat.HEADER_CORRELATION_ID);
      case "JMSType" -> new OptionalHeader(MessageFormat.HEADER_TYPE);
      case "JMSPriority" -> new Priority();
      case "JMSTimestamp" -> new Timestamp();
      default -> {
        Stamp stamp = Stamp.ofProperty(field.name());
        yield stamp == null ? new Property(field.name()) : new OptionalHeader(stamp.header());
      }
    };
  }

  private static final class Property extends Operand {
    private final byte[] name;

    Property(String name) {
      this.name = name.getBytes(UTF_8);
    }

    @Override
    void load(byte[] message) {
      read(message, MessageFormat.findProperty(message, name));
    }
  }

  private static final class OptionalHeader extends Operand {
    private final int header;

    OptionalHeader(int header) {
      this.header = header;
    }

    @Override
    void load(byte[] message) {
      read(message, MessageFormat.findHeader(message, header));
    }
  }

  private static final class Priority extends Operand {
    @Override
    void load(byte[] message) {
      setWhole(INT, MessageFormat.priority(message));
    }
  }

  private static final class Timestamp extends Operand {
    @Override
    void load(byte[] message) {
      boolean hidden = MessageFormat.hasFlag(message, MessageFormat.FLAG_NO_TIMESTAMP);
      setWhole(LONG, hidden ? 0 : MessageFormat.timestampMs(message));
    }
  }

  private static final class DeliveryMode extends Operand {
    private static final byte[] NAMES = "NON_PERSISTENT".getBytes(UTF_8);

    @Override
    void load(byte[] message) {
      setText(MessageFormat.isPersistent(message) ? "NON_".length() : 0, NAMES.length);
    }

    @Override
    byte[] text(byte[] message) {
      return NAMES;
    }
  }

  private static final class MessageId extends Operand {
    private final byte[] id = new byte[MessageFormat.MESSAGE_ID_BYTES];
    private boolean given;

    @Override
    void load(byte[] message) {
      int at = MessageFormat.findHeader(message, MessageFormat.HEADER_MESSAGE_ID);
      given = at != Fields.ABSENT;
      if (given) {
        setText(Values.contentStart(message, at), Values.end(message, at));
      } else if (MessageFormat.hasFlag(message, MessageFormat.FLAG_NO_ID)) {
        type = NULL;
      } else {
        MessageFormat.copyMessageId(message, id);
        setText(0, id.length);
      }
    }

    @Override
    byte[] text(byte[] message) {
      return given ? message : id;
    }
  }
}
