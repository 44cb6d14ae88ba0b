package io.freshet.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.adapter.Chunks;
import io.freshet.adapter.Utf8;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.MalformedException;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.stomp.LastStompContentSubframe;
import io.netty.handler.codec.stomp.StompCommand;
import io.netty.handler.codec.stomp.StompContentSubframe;
import io.netty.handler.codec.stomp.StompHeadersSubframe;
import io.netty.handler.codec.stomp.StompSubframe;
import io.netty.handler.codec.stomp.StompSubframeDecoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads frames with Netty's decoder. That gets each head only once it is whole and within the
 * limits, since it starts again on every arrival and has no limit of its own on a frame's size.
 */
final class FrameReader {
  static final int MAX_HEAD_BYTES = 256 * 1024;

  /** For a whole frame, until the client has logged in. */
  static final int MAX_EARLY_BYTES = 8 * 1024;

  static final int MAX_HEADERS = 2048;

  private static final int HEADER_OVERHEAD_BYTES = 128;
  private static final byte[] CONNECT = "CONNECT".getBytes(US_ASCII);
  private static final Pattern LENGTH = Pattern.compile("[0-9]{1,18}");

  private final EmbeddedChannel codec =
      new EmbeddedChannel(
          new StompSubframeDecoder(Integer.MAX_VALUE, Integer.MAX_VALUE, MAX_HEADERS + 1, true));
  private final Chunks body = new Chunks();
  private ByteWriter head = new ByteWriter(256);
  private int maxHeadBytes = MAX_EARLY_BYTES;
  private int maxBodyBytes = MAX_EARLY_BYTES;
  private int lines;
  private boolean lineIsEmpty;

  /** The frame whose body is being read, as yet with none. */
  private @Nullable StompFrame begun;

  /** What is missing of the body and its NUL, or less than 0 if the first NUL ends it. */
  private long missingBytes;

  FrameReader() {
    codec.config().setAllocator(new UnpooledByteBufAllocator(false, true));
  }

  void onConnected(int maxMessageBytes) {
    maxHeadBytes = MAX_HEAD_BYTES;
    maxBodyBytes = maxMessageBytes;
  }

  /**
   * Takes bytes up to the end of a frame, and returns null if they run out first.
   *
   * @throws MalformedException after which it is of no more use
   */
  @Nullable StompFrame read(ByteBuffer bytes) {
    if (begun == null && gatherHead(bytes)) {
      begun = decodeHead();
    }
    return begun == null ? null : readBody(begun, bytes);
  }

  /** The receipt that the frame under way asks for. */
  @Nullable String receipt() {
    return begun == null ? null : begun.get("receipt");
  }

  long partialBytes() {
    return head.array().length + body.sizeBytes() + (begun == null ? 0 : begun.sizeBytes());
  }

  private boolean gatherHead(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      byte next = bytes.get();
      if (head.size() == 0 && (next == '\n' || next == '\r')) {
        continue; // A heartbeat.
      }
      if (next == 0) {
        throw new MalformedException(
            "a frame has a NUL before the empty line that ends its headers");
      }
      if (head.size() == maxHeadBytes) {
        throw new MalformedException("a frame's headers take over " + maxHeadBytes + " bytes");
      }
      head.writeByte(next);
      if (next == '\n' && lineIsEmpty) {
        return true;
      }
      if (next == '\n' && lines++ > MAX_HEADERS) {
        throw new MalformedException("a frame has over " + MAX_HEADERS + " headers");
      }
      lineIsEmpty = next == '\n' || (lineIsEmpty && next == '\r');
    }
    return false;
  }

  private StompFrame decodeHead() {
    if (!Utf8.isValid(head.array(), 0, head.size())) {
      throw new MalformedException("a frame's headers are not UTF-8");
    }
    codec.writeInbound(Unpooled.wrappedBuffer(respelled(head.array(), head.size())));
    StompHeadersSubframe decoded = checked(codec.readInbound());
    Map<String, String> headers = new LinkedHashMap<>();
    decoded
        .headers()
        .forEach(
            header ->
                headers.putIfAbsent(header.getKey().toString(), header.getValue().toString()));
    long sizeBytes = head.size() + (headers.size() + 1L) * HEADER_OVERHEAD_BYTES;
    head = head.array().length > 1024 ? new ByteWriter(256) : head;
    head.truncate(0);
    lines = 0;
    lineIsEmpty = false;
    StompFrame frame = new StompFrame(decoded.command(), headers, Bytes.EMPTY, sizeBytes);
    begun = frame;
    String length = headers.get("content-length");
    if (length != null && !LENGTH.matcher(length).matches()) {
      throw new MalformedException("content-length is not a whole number");
    }
    missingBytes = length == null ? -1 : checkSize(Long.parseLong(length)) + 1;
    return frame;
  }

  /**
   * Spells a head so that the decoder reads what the client meant. It would refuse a colon in a
   * value, which many clients leave unescaped and CONNECT must; and it knows no UTF-8 of four
   * bytes.
   */
  private static byte[] respelled(byte[] head, int size) {
    ByteWriter out = new ByteWriter(size + 16);
    boolean literal =
        size > CONNECT.length
            && Arrays.equals(head, 0, CONNECT.length, CONNECT, 0, CONNECT.length)
            && head[CONNECT.length] <= '\r';
    if (literal) {
      out.writeRaw("STOMP".getBytes(US_ASCII)); // Its other name, under which escapes count.
    }
    boolean inValue = false;
    for (int at = literal ? CONNECT.length : 0; at < size; at++) {
      byte next = head[at];
      if ((next == ':' && inValue) || (next == '\\' && literal)) {
        out.writeByte('\\');
        out.writeByte(next == ':' ? 'c' : '\\');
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
    return out.toArray();
  }

  private @Nullable StompFrame readBody(StompFrame frame, ByteBuffer bytes) {
    byte[] next =
        new byte
            [missingBytes < 0
                ? throughNul(bytes)
                : (int) Math.min(missingBytes, bytes.remaining())];
    bytes.get(next);
    if (missingBytes >= 0) {
      missingBytes -= next.length;
    }
    if (missingBytes == 0 && next[next.length - 1] != 0) {
      throw new MalformedException("no NUL follows the content-length bytes of a body");
    }
    codec.writeInbound(Unpooled.wrappedBuffer(next));
    for (StompContentSubframe part; (part = codec.readInbound()) != null; ) {
      body.add(ByteBufUtil.getBytes(checked(part).content()));
      part.release();
      checkSize(body.sizeBytes());
      if (part instanceof LastStompContentSubframe) {
        begun = null;
        byte[] whole = body.take();
        return new StompFrame(
            frame.command(), frame.headers(), whole, frame.sizeBytes() + whole.length);
      }
    }
    return null;
  }

  private static int throughNul(ByteBuffer bytes) {
    for (int at = bytes.position(); at < bytes.limit(); at++) {
      if (bytes.get(at) == 0) {
        return at + 1 - bytes.position();
      }
    }
    return bytes.remaining();
  }

  private long checkSize(long bodyBytes) {
    if (bodyBytes > maxBodyBytes) {
      throw new MalformedException(
          "a body has over " + maxBodyBytes + " bytes, the most allowed (max_message_size)");
    }
    return bodyBytes;
  }

  private static <T extends StompSubframe> T checked(@Nullable T decoded) {
    if (decoded == null) {
      throw new MalformedException("a frame's headers are malformed");
    }
    if (decoded.decoderResult().isFailure()) {
      String fault = String.valueOf(decoded.decoderResult().cause().getMessage());
      throw new MalformedException(
          decoded instanceof StompHeadersSubframe head && head.command() == StompCommand.UNKNOWN
              ? "a frame starts with no command of STOMP's"
              : fault.substring(0, Math.min(fault.length(), 160)));
    }
    return decoded;
  }
}
