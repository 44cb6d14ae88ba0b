package io.freshet.stomp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.freshet.core.port.RefusedException;
import io.freshet.wire.MalformedException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameReaderTest {
  private static List<StompFrame> read(byte[] bytes, int pieceBytes) throws RefusedException {
    FrameReader reader = new FrameReader();
    reader.onConnected(16);
    List<StompFrame> frames = new ArrayList<>();
    for (int at = 0; at < bytes.length; at += pieceBytes) {
      ByteBuffer piece = ByteBuffer.wrap(bytes, at, Math.min(pieceBytes, bytes.length - at));
      while (piece.hasRemaining()) {
        StompFrame frame = reader.read(piece);
        if (frame != null) {
          frames.add(frame);
        }
      }
    }
    return frames;
  }

  private static StompFrame read(String frame) throws RefusedException {
    return read(frame.getBytes(UTF_8), Integer.MAX_VALUE).get(0);
  }

  @Test
  void theSizeOfThePiecesMakesNoDifference() throws Exception {
    byte[] stream =
        String.join(
                "\0",
                "\nSEND\r\na:😀\r\na:second\r\n\r\none",
                "\r\nSEND\ncontent-length:3\ncontent-length:9\n\n\0\n\0",
                "ACK\ncontent-length:0\n\n",
                "DISCONNECT\n\n",
                "\n")
            .getBytes(UTF_8);
    for (int pieceBytes = 1; pieceBytes <= stream.length; pieceBytes++) {
      assertThat(read(stream, pieceBytes))
          .map(frame -> frame.command() + " " + frame.headers() + new String(frame.body(), UTF_8))
          .containsExactly(
              "SEND {a=😀}one",
              "SEND {content-length=3}\0\n\0",
              "ACK {content-length=0}",
              "DISCONNECT {}");
    }
  }

  @Test
  void onlyConnectHasNoEscapes() throws Exception {
    assertThat(read("CONNECT\r\np:a\\c:\\\n\n\0").get("p")).isEqualTo("a\\c:\\");
    assertThat(read("STOMP\np:a\\c:\\\\c\\r\\n\n\n\0").get("p")).isEqualTo("a::\\c\r\n");
    assertThat(read("SEND\na\\cb: c\rd \n\n\0").headers()).containsExactly(entry("a:b", " c\rd "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a:\\t",
        "a:b\\",
        "a:\\:",
        "a\\:b",
        "a",
        ":a",
        "a:\u00ff",
        "content-length:1 ",
        "content-length:"
      })
  void aBadHeaderIsMalformed(String line) {
    byte[] frame = ("SEND\n" + line + "\n\n\0").getBytes(ISO_8859_1);
    assertThatThrownBy(() -> read(frame, 1)).isInstanceOf(MalformedException.class);
  }

  @Test
  void eachLimitIsExact() throws Exception {
    assertThat(read("SEND\n\n" + "x".repeat(16) + "\0").body()).hasSize(16);
    assertThat(read("SEND\n" + "a:\n".repeat(FrameReader.MAX_HEADERS) + "\n\0").get("a")).isEmpty();
    String value = "x".repeat(FrameReader.MAX_HEAD_BYTES - 9);
    assertThat(read("SEND\na:" + value + "\n\n\0").get("a")).isEqualTo(value);
    for (String over :
        List.of(
            "SEND\n\n" + "x".repeat(17),
            "SEND\ncontent-length:17\n\n",
            "SEND\n" + "a:\n".repeat(FrameReader.MAX_HEADERS + 1),
            "SEND\na:x" + value + "\n\n")) {
      assertThatThrownBy(() -> read(over)).isInstanceOf(RefusedException.class);
    }
  }
}
