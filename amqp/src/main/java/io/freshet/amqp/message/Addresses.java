package io.freshet.amqp.message;

import io.freshet.wire.Address;
import org.jspecify.annotations.Nullable;

/** Destinations as AMQP names them. */
public final class Addresses {
  public static final String QUEUE_PREFIX = "queue:";
  public static final String TOPIC_PREFIX = "topic:";

  private Addresses() {}

  /** A name with no prefix is that of a queue, unless the client has said otherwise. */
  public static Address parse(String address, boolean saidToBeTopic) {
    if (address.startsWith(QUEUE_PREFIX)) {
      return Address.queue(address.substring(QUEUE_PREFIX.length()));
    }
    if (address.startsWith(TOPIC_PREFIX)) {
      return Address.topic(address.substring(TOPIC_PREFIX.length()));
    }
    return saidToBeTopic ? Address.topic(address) : Address.queue(address);
  }

  /** A temporary queue has the bare name that it was made under, which clients compare with. */
  public static String text(Address address) {
    return address.isQueue() && address.isTemporary() ? address.name() : address.toString();
  }

  /** Reads a field of a message, with the annotation that gives its kind. */
  static @Nullable Address read(Value address, Value kind) {
    String text = address.textOrNull();
    return text == null || text.isEmpty() ? null : parse(text, kind.number(0) % 2 == 1);
  }

  /** The value of that annotation. */
  static byte kindOf(Address address) {
    return (byte) ((address.isTemporary() ? 2 : 0) + (address.isQueue() ? 0 : 1));
  }
}
