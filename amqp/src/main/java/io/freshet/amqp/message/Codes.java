package io.freshet.amqp.message;

import io.freshet.wire.MessageFormat;
import java.util.List;

/** AMQP's format codes, and the descriptors and keys that a message is made of. */
final class Codes {
  static final int DESCRIBED = 0x00;
  static final int NULL = 0x40;
  static final int TRUE = 0x41;
  static final int FALSE = 0x42;
  static final int UINT0 = 0x43;
  static final int ULONG0 = 0x44;
  static final int LIST0 = 0x45;
  static final int UBYTE = 0x50;
  static final int BYTE = 0x51;
  static final int SMALL_UINT = 0x52;
  static final int SMALL_ULONG = 0x53;
  static final int SMALL_INT = 0x54;
  static final int SMALL_LONG = 0x55;
  static final int BOOLEAN = 0x56;
  static final int USHORT = 0x60;
  static final int SHORT = 0x61;
  static final int UINT = 0x70;
  static final int INT = 0x71;
  static final int FLOAT = 0x72;
  static final int CHAR = 0x73;
  static final int DECIMAL32 = 0x74;
  static final int ULONG = 0x80;
  static final int LONG = 0x81;
  static final int DOUBLE = 0x82;
  static final int TIMESTAMP = 0x83;
  static final int DECIMAL64 = 0x84;
  static final int DECIMAL128 = 0x94;
  static final int UUID = 0x98;
  static final int BINARY8 = 0xa0;
  static final int STRING8 = 0xa1;
  static final int SYMBOL8 = 0xa3;
  static final int LIST8 = 0xc0;
  static final int MAP8 = 0xc1;
  static final int LIST32 = 0xd0;
  static final int MAP32 = 0xd1;
  static final int ARRAY8 = 0xe0;

  /** Turns the code of a type with a one-byte size into that of its four-byte form. */
  static final int WIDE = 0x10;

  // The sections, in their order.
  static final int HEADER = 0x70;
  static final int DELIVERY_ANNOTATIONS = 0x71;
  static final int ANNOTATIONS = 0x72;
  static final int PROPERTIES = 0x73;
  static final int APPLICATION_PROPERTIES = 0x74;
  static final int DATA = 0x75;
  static final int SEQUENCE = 0x76;
  static final int VALUE = 0x77;
  static final int FOOTER = 0x78;

  static final String MESSAGE_TYPE = "x-opt-jms-msg-type";
  static final String DESTINATION_TYPE = "x-opt-jms-dest";
  static final String REPLY_TYPE = "x-opt-jms-reply-to";
  static final String DELIVERY_TIME = "x-opt-delivery-time";
  static final String DELIVERY_DELAY = "x-opt-delivery-delay";

  /** Starts the annotations that only the broker writes. */
  static final String OWN_PREFIX = "x-opt-freshet-";

  static final String USER_PROPERTY = "JMSXUserID";
  static final String CONTENT_ENCODING_PROPERTY = "JMS_AMQP_CONTENT_ENCODING";
  static final String REPLY_GROUP_PROPERTY = "JMS_AMQP_REPLY_TO_GROUP_ID";

  /** The native body types, each at the index that is its {@link #MESSAGE_TYPE}. */
  static final List<Integer> BODY_TYPES =
      List.of(
          MessageFormat.BODY_NONE,
          MessageFormat.BODY_OBJECT,
          MessageFormat.BODY_MAP,
          MessageFormat.BODY_BYTES,
          MessageFormat.BODY_STREAM,
          MessageFormat.BODY_TEXT);

  private Codes() {}
}
