package io.freshet.system.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;

/** Short forms for AMQP's values. */
final class Amqp {
  private Amqp() {}

  /** One value after another, as the sections of a message are. */
  static byte[] encode(Object... values) {
    ProtonBuffer buffer = new ProtonByteArrayBuffer();
    for (Object value : values) {
      if (value instanceof byte[] encoded) {
        buffer.writeBytes(encoded);
      } else {
        var encoder =
            value.getClass().getSimpleName().startsWith("Sasl")
                ? CodecFactory.getSaslEncoder()
                : CodecFactory.getEncoder();
        encoder.writeObject(buffer, encoder.newEncoderState(), value);
      }
    }
    return rest(buffer);
  }

  static List<Object> decode(byte[] bytes) {
    ProtonBuffer buffer = new ProtonByteArrayBuffer().writeBytes(bytes);
    Decoder decoder = CodecFactory.getDecoder();
    List<Object> values = new ArrayList<>();
    while (buffer.isReadable()) {
      values.add(decoder.readObject(buffer, decoder.newDecoderState()));
    }
    return values;
  }

  static byte[] rest(ProtonBuffer buffer) {
    byte[] bytes = new byte[buffer.getReadableBytes()];
    buffer.readBytes(bytes, 0, bytes.length);
    return bytes;
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  /** A durable message. */
  static byte[] text(String text) {
    return encode(new Header().setDurable(true), new AmqpValue<>(text));
  }

  static Source source(String address) {
    return new Source().setAddress(address);
  }

  static String condition(ErrorCondition error) {
    assertThat(error).as("the error").isNotNull();
    return error.getCondition().toString();
  }

  static String condition(Object rejected) {
    assertThat(rejected).isInstanceOf(Rejected.class);
    return condition(((Rejected) rejected).getError());
  }
}
