package io.freshet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.adapter.Delivery;
import io.freshet.adapter.Venue;
import io.freshet.amqp.message.Inbound;
import io.freshet.amqp.message.Outbound;
import io.freshet.amqp.message.Structure;
import io.freshet.amqp.message.Value;
import io.freshet.core.port.RefusedException;
import io.freshet.stomp.StompForms;
import io.freshet.wire.Address;
import io.freshet.wire.MalformedException;
import io.freshet.wire.MessageEdits;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Stamp;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.AmqpSequence;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.DeliveryAnnotations;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;

/**
 * An AMQP message becomes a sound native one that every client can read, and its bare message comes
 * back byte for byte, even after the broker has edited it.
 */
final class AmqpMessageTarget implements Target {
  private static final long LAST_SECTION_BEFORE_BARE = 0x72;

  private final Venue venue = OpenMessageTarget.venue();
  private final StompForms stomp = new StompForms(venue);
  private final MessageTarget nativeReceiver = new MessageTarget();

  @Override
  public List<byte[]> seeds() {
    String text = "long enough to be shared, é";
    var data = new Data(text.getBytes(UTF_8));
    var values =
        new TreeMap<String, Object>(Map.of("a", 1, "b", text, "c", 2.5, "d", true, "e", 'é'));
    var properties =
        new Properties()
            .setMessageId(new UUID(1, 2))
            .setUserId(new Binary(new byte[] {'u'}))
            .setTo("topic:t")
            .setSubject("s")
            .setReplyTo("r")
            .setCorrelationId(UnsignedLong.valueOf(7))
            .setContentEncoding("gzip")
            .setCreationTime(5)
            .setAbsoluteExpiryTime(9)
            .setGroupId("g")
            .setGroupSequence(1);
    return List.of(
        AmqpCodec.encode(
            new Header().setDurable(true).setPriority((byte) 7).setTimeToLive(5),
            new DeliveryAnnotations(one("x-hop", 1)),
            new MessageAnnotations(one("x-opt-delivery-time", 8L)),
            properties,
            new ApplicationProperties(values),
            new AmqpValue<>(text),
            new Footer(one("x-sum", 1))),
        AmqpCodec.encode(
            new Properties().setMessageId("m").setContentType("text/plain"), data, data),
        AmqpCodec.encode(new MessageAnnotations(one("x-opt-jms-msg-type", (byte) 1)), data),
        AmqpCodec.encode(new AmqpValue<>(values)),
        AmqpCodec.encode(new AmqpValue<>(Map.of(new UUID(3, 4), List.of(new int[] {1, 2})))),
        AmqpCodec.encode(new AmqpSequence<>(List.of(1L, text, 1.5f, new Binary(new byte[20])))));
  }

  private static Map<Symbol, Object> one(String key, Object value) {
    return Map.of(Symbol.valueOf(key), value);
  }

  @Override
  public boolean accepts(byte[] input) throws Exception {
    byte[] message;
    try {
      var inbound = new Inbound(input, venue);
      message = inbound.toNative(Objects.requireNonNullElse(inbound.to(), Samples.QUEUE));
    } catch (MalformedException | RefusedException e) {
      return false;
    }
    MessageFormat.check(message);
    byte[] edited =
        MessageEdits.stamped(
            MessageEdits.readdressed(message, Address.topic("other")), Stamp.SENDER, "user");
    for (byte[] each : List.of(message, edited)) {
      byte[] delivered = Outbound.encode(new Delivery(1, 2, 5, each), venue).toArray();
      assertThat(bare(delivered)).as("the bare message").isEqualTo(bare(input));
    }
    byte[] deadLetter = MessageEdits.withoutExpiration(edited);
    assertThat(bare(Outbound.encode(new Delivery(1, 1, 0, deadLetter), venue).toArray()))
        .hasSameSizeAs(bare(input));
    stomp.fromNative(message);
    return nativeReceiver.accepts(message);
  }

  private static byte[] bare(byte[] message) {
    int at = 0;
    while (at < message.length && new Value(message, at).descriptor() <= LAST_SECTION_BEFORE_BARE) {
      at = Structure.check(message, at, message.length);
    }
    return Arrays.copyOfRange(message, at, message.length);
  }
}
