package io.freshet.system.stomp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Patience;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;

/** A WebSocket whose frames a test writes itself, each in one piece. */
final class RawPage implements Closeable {
  static final int TEXT = 1;
  static final int BINARY = 2;
  static final int CLOSE = 8;
  static final int PING = 9;
  static final int PONG = 10;

  private final Socket socket;
  private final DataInputStream in;

  RawPage(String httpUrl) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), URI.create(httpUrl).getPort());
    socket.setSoTimeout((int) Patience.LIMIT_MS);
    in = new DataInputStream(socket.getInputStream());
    String request =
        """
        GET /ws HTTP/1.1\r
        Host: localhost\r
        Upgrade: WebSocket\r
        Connection: keep-alive, Upgrade\r
        Sec-WebSocket-Version: 13\r
        Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
        \r
        """;
    socket.getOutputStream().write(request.getBytes(ISO_8859_1));
    var answer = new StringBuilder();
    while (answer.indexOf("\r\n\r\n") < 0) {
      answer.append((char) in.readUnsignedByte());
    }
    assertThat(answer).startsWith("HTTP/1.1 101");
  }

  /** Each character is a byte. The mask is all zeros. */
  void write(int opcode, String payload) throws IOException {
    int length = payload.length();
    ByteBuffer frame = ByteBuffer.allocate(length + 14).put((byte) (0x80 | opcode));
    if (length < 126) {
      frame.put((byte) (0x80 | length));
    } else if (length < 65_536) {
      frame.put((byte) 0xFE).putShort((short) length);
    } else {
      frame.put((byte) 0xFF).putLong(length);
    }
    frame.putInt(0).put(payload.getBytes(ISO_8859_1));
    socket.getOutputStream().write(frame.array(), 0, frame.position());
  }

  /** The payload of a small frame, which must be of this kind. */
  String read(int opcode) throws IOException {
    assertThat(in.readUnsignedByte()).isEqualTo(0x80 | opcode);
    int length = in.readUnsignedByte();
    return new String(in.readNBytes(length == 126 ? in.readUnsignedShort() : length), ISO_8859_1);
  }

  int readCloseCode() throws IOException {
    String payload = read(CLOSE);
    return payload.charAt(0) << 8 | payload.charAt(1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
