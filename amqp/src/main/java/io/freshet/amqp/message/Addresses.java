package io.freshet.amqp.message;

import io.freshet.core.port.RefusedException;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Destinations as AMQP names them. */
public final class Addresses {
  public static final String QUEUE_PREFIX = "queue:";
  public static final String TOPIC_PREFIX = "topic:";

  private static final List<String> LOOKALIKES =
      List.of("/queue/", "/topic/", "queue://", "topic://");

  private Addresses() {}

  /** Refuses other brokers' spellings, which would make a queue with a name that nobody meant. */
  public static Address ofNode(String address, boolean saidToBeTopic) throws RefusedException {
    for (String lookalike : LOOKALIKES) {
      if (address.startsWith(lookalike)) {
        throw new RefusedException(
            ErrorCode.INVALID_DESTINATION,
            "An AMQP address does not start with "
                + lookalike
                + " here. Write queue:NAME or topic:NAME.");
      }
    }
    return parse(address, saidToBeTopic);
  }

  /** A name with no prefix is that of a queue, unless the client has said otherwise. */
  private static Address parse(String address, boolean saidToBeTopic) {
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
    return text == null || text.isEmpty() ? null : parse(text, isTopic(kind));
  }

  static boolean isTopic(Value kind) {
    return kind.number(0) % 2 == 1;
  }

  /** The value of that annotation. */
  static byte kindOf(Address address) {
    return (byte) ((address.isTemporary() ? 2 : 0) + (address.isQueue() ? 0 : 1));
  }
}
