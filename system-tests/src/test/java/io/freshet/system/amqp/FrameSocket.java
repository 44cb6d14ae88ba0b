package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.condition;
import static io.freshet.system.amqp.Amqp.encode;
import static io.freshet.system.amqp.Amqp.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Patience;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.types.transport.Close;

/** Writes and reads AMQP frames. What a test has not asked for yet is kept for later. */
final class FrameSocket implements AutoCloseable {
  static final byte[] HEADER = hex("414d5150 00010000");
  static final byte[] SASL_HEADER = hex("414d5150 03010000");

  /** What an empty frame says. */
  record Beat() {}

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Frame(Object said, byte[] payload) {}

  private final Socket socket;
  private final DataInputStream in;
  private final List<Frame> unread = new ArrayList<>();
  private ByteArrayOutputStream gathered;
  private Consumer<Object> observer = said -> {};

  FrameSocket(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout((int) Patience.LIMIT_MS);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** Is shown each frame as it arrives. */
  void observe(Consumer<Object> newObserver) {
    observer = newObserver;
  }

  /** Holds writes back until {@link #flush}, so that the broker reads them together. */
  void gather() {
    gathered = new ByteArrayOutputStream();
  }

  void flush() throws IOException {
    byte[] bytes = gathered.toByteArray();
    gathered = null;
    writeBytes(bytes);
  }

  void writeBytes(byte[] bytes) throws IOException {
    (gathered == null ? socket.getOutputStream() : gathered).write(bytes);
  }

  /** Writes a frame on channel 0. */
  void write(Object... body) throws IOException {
    writeOn(0, body);
  }

  void writeOn(int channel, Object... body) throws IOException {
    byte[] bytes = encode(body);
    boolean sasl = body.length > 0 && body[0].getClass().getSimpleName().startsWith("Sasl");
    writeBytes(
        ByteBuffer.allocate(8 + bytes.length)
            .putInt(8 + bytes.length)
            .put((byte) 2)
            .put((byte) (sasl ? 1 : 0))
            .putShort((short) channel)
            .put(bytes)
            .array());
  }

  byte[] readHeader() throws IOException {
    return in.readNBytes(HEADER.length);
  }

  <T> T expect(Class<T> type) throws IOException {
    return expect(type, said -> true);
  }

  <T> T expect(Class<T> type, Predicate<T> wanted) throws IOException {
    return type.cast(await(said -> type.isInstance(said) && wanted.test(type.cast(said))).said());
  }

  /** Takes the earliest frame that is wanted. A close that is not wanted fails the test. */
  Frame await(Predicate<Object> wanted) throws IOException {
    for (int i = 0; ; i++) {
      if (i == unread.size()) {
        unread.add(read());
      }
      if (wanted.test(unread.get(i).said())) {
        return unread.remove(i);
      }
      assertThat(unread.get(i).said()).isNotInstanceOf(Close.class);
    }
  }

  private Frame read() throws IOException {
    byte[] frame = new byte[in.readInt() - Integer.BYTES];
    in.readFully(frame);
    ProtonBuffer body = new ProtonByteArrayBuffer().writeBytes(frame).setReadOffset(4);
    Decoder decoder = frame[1] == 1 ? CodecFactory.getSaslDecoder() : CodecFactory.getDecoder();
    Object said =
        body.isReadable() ? decoder.readObject(body, decoder.newDecoderState()) : new Beat();
    observer.accept(said);
    return new Frame(said, Amqp.rest(body));
  }

  /** Ends its output alone. A close with input unread would be a reset, which may drop writes. */
  void hangUp() throws IOException {
    socket.shutdownOutput();
  }

  void expectHangUp() throws IOException {
    assertThat(in.read()).as("the end of the stream").isEqualTo(-1);
  }

  /** Waits for the broker's close and its hanging up, and returns the condition. */
  String expectFailure() throws IOException {
    String condition = condition(expect(Close.class).getError());
    expectHangUp();
    return condition;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
