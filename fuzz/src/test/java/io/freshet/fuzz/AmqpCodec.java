package io.freshet.fuzz;

import io.freshet.wire.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.codec.Encoder;

/** AMQP by ProtonJ2's codec, which shares nothing with the broker's conversion of messages. */
final class AmqpCodec {
  static final int FRAME_HEADER_BYTES = 8;

  private AmqpCodec() {}

  static byte[] encode(Object... values) {
    return encode(CodecFactory.getDefaultEncoder(), values);
  }

  private static byte[] encode(Encoder encoder, Object... values) {
    ProtonBuffer out = new ProtonByteArrayBuffer();
    for (Object value : values) {
      encoder.writeObject(out, encoder.newEncoderState(), value);
    }
    byte[] bytes = new byte[out.getReadableBytes()];
    out.readBytes(bytes, 0, bytes.length);
    return bytes;
  }

  static byte[] frame(int channel, Object performative, byte[] payload) {
    return frame(0, channel, encode(performative), payload);
  }

  static byte[] saslFrame(Object performative) {
    return frame(1, 0, encode(CodecFactory.getSaslEncoder(), performative), Samples.NOTHING);
  }

  private static byte[] frame(int type, int channel, byte[] performative, byte[] payload) {
    var out = new ByteWriter(64);
    out.writeInt(FRAME_HEADER_BYTES + performative.length + payload.length);
    out.writeRaw(new byte[] {2, (byte) type, 0, (byte) channel});
    out.writeRaw(performative);
    out.writeRaw(payload);
    return out.toArray();
  }

  /** Null for an empty frame. */
  static Object performative(byte[] frame) {
    Decoder decoder =
        frame[5] == 1 ? CodecFactory.getSaslDecoder() : CodecFactory.getDefaultDecoder();
    ProtonBuffer in = buffer(frame).setReadOffset(4 * frame[4]);
    return in.isReadable() ? decoder.readObject(in, decoder.newDecoderState()) : null;
  }

  static List<Object> decode(byte[] bytes) {
    Decoder decoder = CodecFactory.getDefaultDecoder();
    List<Object> values = new ArrayList<>();
    for (ProtonBuffer in = buffer(bytes); in.isReadable(); ) {
      values.add(decoder.readObject(in, decoder.newDecoderState()));
    }
    return values;
  }

  private static ProtonBuffer buffer(byte[] bytes) {
    return new ProtonByteArrayBuffer(bytes).setWriteOffset(bytes.length);
  }
}
