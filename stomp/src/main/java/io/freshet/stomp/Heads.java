package io.freshet.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.adapter.Utf8;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.MalformedException;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.stomp.StompCommand;
import io.netty.handler.codec.stomp.StompHeadersSubframe;
import io.netty.handler.codec.stomp.StompSubframeDecoder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Decodes the command and headers of one frame after another, with Netty's decoder. */
final class Heads {
  private static final int HEADER_OVERHEAD_BYTES = 128;

  /** A decoder keeps a buffer for its longest line, so one that has had more is replaced. */
  private static final int MOST_KEPT_BYTES = 2048;

  private static final byte[] CONNECT = "CONNECT".getBytes(US_ASCII);

  /** It comes first, so it counts. The decoder would take a body's whole length on trust. */
  private static final byte[] NO_BODY = "content-length:0\n".getBytes(US_ASCII);

  private EmbeddedChannel codec = newCodec();

  private static EmbeddedChannel newCodec() {
    int any = Integer.MAX_VALUE;
    EmbeddedChannel codec = new EmbeddedChannel(new StompSubframeDecoder(any, any, any, true));
    codec.config().setAllocator(new UnpooledByteBufAllocator(false, true));
    return codec;
  }

  /** Takes a head with its empty line. No fault quotes it, since it may have a password. */
  StompFrame decode(byte[] head, int size) {
    if (!Utf8.isValid(head, 0, size)) {
      throw new MalformedException("a frame's headers are not UTF-8");
    }
    codec.writeInbound(Unpooled.wrappedBuffer(respelled(head, size)));
    StompHeadersSubframe decoded = codec.readInbound();
    codec.releaseInbound();
    codec = size > MOST_KEPT_BYTES ? newCodec() : codec;
    if (decoded == null || decoded.command() == StompCommand.UNKNOWN) {
      throw new MalformedException("a frame starts with no command of STOMP's");
    }
    if (decoded.decoderResult().isFailure()) {
      throw new MalformedException("a header is not of the form NAME:VALUE");
    }
    Map<String, String> headers = new LinkedHashMap<>();
    Iterator<Map.Entry<String, String>> given = decoded.headers().iteratorAsString();
    given.next(); // NO_BODY.
    given.forEachRemaining(header -> headers.putIfAbsent(header.getKey(), header.getValue()));
    long sizeBytes = size + (headers.size() + 1L) * HEADER_OVERHEAD_BYTES;
    return new StompFrame(decoded.command(), headers, Bytes.EMPTY, sizeBytes);
  }

  /**
   * Spells a head so that the decoder reads what the client meant. It would refuse a colon in a
   * value, which many clients leave unescaped and CONNECT must; it drops a carriage return there,
   * and a backslash at the end; and it knows no UTF-8 of four bytes.
   */
  private static byte[] respelled(byte[] head, int size) {
    ByteWriter out = new ByteWriter(size + 32);
    boolean literal =
        size > CONNECT.length
            && Arrays.equals(head, 0, CONNECT.length, CONNECT, 0, CONNECT.length)
            && (head[CONNECT.length] == '\r' || head[CONNECT.length] == '\n');
    if (literal) {
      out.writeRaw("STOMP".getBytes(US_ASCII)); // Its other name, under which escapes count.
    }
    int at = literal ? CONNECT.length : 0;
    do {
      out.writeByte(head[at]);
    } while (head[at++] != '\n');
    out.writeRaw(NO_BODY);
    for (boolean inValue = false; at < size; at++) {
      byte next = head[at];
      if (next == '\\') {
        escape(out, literal ? next : checkEscape(head[++at]));
      } else if (inValue && (next == ':' || (next == '\r' && head[at + 1] != '\n'))) {
        escape(out, next == ':' ? 'c' : 'r');
      } else if ((next & 0xF8) == 0xF0) {
        for (char half : new String(head, at, 4, UTF_8).toCharArray()) {
          out.writeByte(0xE0 | half >> 12);
          out.writeByte(0x80 | (half >> 6 & 0x3F));
          out.writeByte(0x80 | (half & 0x3F));
        }
        at += 3;
      } else {
        out.writeByte(next);
      }
      inValue = next != '\n' && (inValue || next == ':');
    }
    out.writeByte(0);
    return out.toArray();
  }

  private static byte checkEscape(byte letter) {
    if ("rnc\\".indexOf(letter) < 0) {
      throw new MalformedException(
          "a header has a backslash that starts none of \\r, \\n, \\c and \\\\");
    }
    return letter;
  }

  private static void escape(ByteWriter out, int letter) {
    out.writeByte('\\');
    out.writeByte(letter);
  }
}
