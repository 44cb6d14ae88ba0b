package io.freshet.stomp;

import io.freshet.adapter.Line;
import io.freshet.wire.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.stomp.DefaultStompHeadersSubframe;
import io.netty.handler.codec.stomp.StompCommand;
import io.netty.handler.codec.stomp.StompHeadersSubframe;
import io.netty.handler.codec.stomp.StompSubframeEncoder;
import java.util.ArrayDeque;
import java.util.Map;

/**
 * Writes frames in order, with Netty's encoder. A large one goes in slices, as the socket takes it.
 */
final class FrameWriter {
  private static final int SLICE_BYTES = 64 * 1024;

  /** Only receipts wait behind a large frame, so only a client that never reads gets here. */
  private static final int MOST_WAITING_BYTES = 1 << 20;

  private static final byte[] HEARTBEAT = {'\n'};

  private static final class Outgoing {
    final byte[] bytes;
    final boolean isText;
    final Runnable onWritten;
    int writtenBytes;

    Outgoing(byte[] bytes, boolean isText, Runnable onWritten) {
      this.bytes = bytes;
      this.isText = isText;
      this.onWritten = onWritten;
    }
  }

  private final Line line;
  private final EmbeddedChannel codec = new EmbeddedChannel(new StompSubframeEncoder());
  private final ArrayDeque<Outgoing> waiting = new ArrayDeque<>(0);
  private Runnable onWrote = () -> {};
  private long smallWaitingBytes;
  private boolean escapesReturns = true;
  private boolean closing;

  FrameWriter(Line line) {
    this.line = line;
    codec.config().setAllocator(new UnpooledByteBufAllocator(false, true));
  }

  /** STOMP 1.1 has no escape for a carriage return. */
  void onConnected(boolean isOld, Runnable whenWriting) {
    escapesReturns = !isOld;
    onWrote = whenWriting;
  }

  /** Whether nothing waits for the socket. */
  boolean isIdle() {
    return waiting.isEmpty();
  }

  /** The text that a header can carry. Clients would take a NUL for the end of the frame. */
  String carried(String text) {
    String safe = text.replace('\0', '\uFFFD');
    return escapesReturns ? safe : safe.replace('\r', ' ');
  }

  void write(StompCommand command, Map<String, String> headers) {
    write(command, headers, Bytes.EMPTY, 0, true, () -> {});
  }

  /** Writes a frame whose body is the rest of an array. */
  void write(
      StompCommand command,
      Map<String, String> headers,
      byte[] body,
      int from,
      boolean isText,
      Runnable onWritten) {
    if (closing) {
      return;
    }
    StompHeadersSubframe head = new DefaultStompHeadersSubframe(command);
    headers.forEach((name, value) -> head.headers().add(carried(name), carried(value)));
    codec.writeOutbound(head);
    ByteBuf encoded = codec.readOutbound();
    int headBytes = encoded.readableBytes();
    byte[] frame = new byte[headBytes + body.length - from + 1]; // It ends with a NUL.
    encoded.readBytes(frame, 0, headBytes).release();
    System.arraycopy(body, from, frame, headBytes, body.length - from);
    smallWaitingBytes =
        isIdle() ? 0 : smallWaitingBytes + (command == StompCommand.MESSAGE ? 0 : frame.length);
    waiting.addLast(new Outgoing(frame, isText && frame.length <= SLICE_BYTES, onWritten));
    if (smallWaitingBytes > MOST_WAITING_BYTES) {
      abandon();
    }
    flush();
  }

  void beat() {
    if (isIdle()) {
      line.write(HEARTBEAT, 0, 1, Line.Piece.TEXT);
    }
  }

  void flush() {
    for (Outgoing frame = waiting.peekFirst(); frame != null; frame = waiting.peekFirst()) {
      if (frame.writtenBytes > 0 && !line.isWritable()) {
        return;
      }
      int length = Math.min(SLICE_BYTES, frame.bytes.length - frame.writtenBytes);
      boolean last = frame.writtenBytes + length == frame.bytes.length;
      Line.Piece whole = frame.isText ? Line.Piece.TEXT : Line.Piece.BINARY;
      line.write(frame.bytes, frame.writtenBytes, length, last ? whole : Line.Piece.PARTIAL);
      onWrote.run();
      frame.writtenBytes += length;
      if (last) {
        waiting.removeFirst();
        frame.onWritten.run();
      }
    }
    if (closing) {
      line.close();
    }
  }

  /** Closes the socket after the frames that wait, or after this long. */
  void close(long patienceMs) {
    closing = true;
    flush();
    if (!isIdle()) {
      line.postAfter(patienceMs, this::abandon);
    }
  }

  private void abandon() {
    closing = true;
    waiting.clear();
    line.close();
  }
}
