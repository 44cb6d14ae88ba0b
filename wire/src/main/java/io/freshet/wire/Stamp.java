package io.freshet.wire;

import org.jspecify.annotations.Nullable;

/**
 * A fact that the broker writes into a message. Receivers and selectors see it as a property, but
 * it is a header that no client may send, so it cannot be forged.
 */
public enum Stamp {
  /** The user who sent the message. */
  SENDER(64, "JMS_TIBCO_SENDER"),
  /** Where a dead letter was, as {@link Address#toString} gives it. */
  ORIGIN(65, "JMS_FRESHET_ORIGIN"),
  /** The named subscription in which a dead letter was: its client id and a colon, and its name. */
  ORIGIN_SUBSCRIPTION(66, "JMS_FRESHET_ORIGIN_SUBSCRIPTION"),
  /** Why a dead letter is one: {@code maxRedelivery}, {@code expired} or {@code rejected}. */
  REASON(67, "JMS_FRESHET_REASON");

  /** The headers from here to 127 are the broker's. */
  private static final int FIRST_HEADER = 64;

  private final int header;
  private final String property;

  Stamp(int header, String property) {
    this.header = header;
    this.property = property;
  }

  /** The stamp that receivers see under this property name, if there is one. */
  public static @Nullable Stamp ofProperty(String name) {
    if (name.startsWith("JMS_")) {
      for (Stamp stamp : values()) {
        if (stamp.property.equals(name)) {
          return stamp;
        }
      }
    }
    return null;
  }

  static boolean isStamp(int header) {
    return header >= FIRST_HEADER;
  }

  public int header() {
    return header;
  }

  public String property() {
    return property;
  }

  public @Nullable String read(byte[] message) {
    int value = MessageFormat.findHeader(message, header);
    return value == Fields.ABSENT ? null : Values.stringAt(message, value);
  }
}
