package io.freshet.jms.internal.message;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jms.internal.destination.FreshetQueue;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.MessageFormat;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import java.io.ObjectInputFilter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes messages through their encoding, and checks the promised sizes on the way. */
final class Trips {
  static final FreshetQueue QUEUE = new FreshetQueue("orders");

  private Trips() {}

  record Context(ObjectInputFilter objectFilter, List<FreshetMessage> acknowledged)
      implements MessageContext {
    @Override
    public void acknowledge(FreshetMessage message) {
      acknowledged.add(message);
    }
  }

  static Context context(String... trusted) {
    return new Context(TrustedPackages.filter(List.of(trusted)), new ArrayList<>());
  }

  static byte[] encode(FreshetMessage prepared) throws JMSException {
    int size = prepared.encodedSize();
    int headSize = prepared.encodedHeadSize();
    var out = new ByteWriter(0);
    out.writeInt(-1); // A message never starts its buffer.
    prepared.encode(out);
    byte[] encoded = Arrays.copyOfRange(out.array(), Integer.BYTES, out.size());
    MessageFormat.check(encoded);
    assertThat(encoded.length).isEqualTo(size);
    assertThat(MessageFormat.bodyOffset(encoded)).isEqualTo(headSize);
    return encoded;
  }

  static byte[] send(FreshetMessage message) throws JMSException {
    message.prepareSend(QUEUE, DeliveryMode.PERSISTENT, 4, 0, 0, 1_000, 1, 2, false, false);
    return encode(message);
  }

  static FreshetMessage receive(byte[] encoded) {
    return FreshetMessage.received(encoded, 1, context());
  }

  @SuppressWarnings("unchecked") // A message arrives as the class it was sent as.
  static <M extends FreshetMessage> M trip(M message) throws JMSException {
    return (M) receive(send(message));
  }

  /** Encodes a message that has no body yet, and appends one. */
  static byte[] withBody(FreshetMessage empty, byte[] body) throws JMSException {
    var out = new ByteWriter(0);
    out.writeRaw(send(empty));
    out.writeRaw(body);
    return out.toArray();
  }
}
