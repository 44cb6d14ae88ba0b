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

  /**
   * A frame up to this size goes to the socket at once, where its memory is counted. Any message
   * that has no share of the memory for large ones makes a smaller frame.
   */
  private static final int MOST_WHOLE_BYTES = 2 << 20;

  /** Only receipts wait behind a large frame, so only a client that never reads gets here. */
  private static final int MOST_WAITING_BYTES = 1 << 20;

  private static final byte[] HEARTBEAT = {'\n'};

  private static final byte[] NUL = {0};

  /** A frame, or a part of a large one: the rest of an array. */
  private static final class Outgoing {
    final byte[] bytes;
    final Line.Piece piece;
    final Runnable onWritten;
    int at;

    Outgoing(byte[] bytes, int from, Line.Piece piece, Runnable onWritten) {
      this.bytes = bytes;
      this.at = from;
      this.piece = piece;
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
    int frameBytes = headBytes + body.length - from + 1; // It ends with a NUL.
    boolean isWhole = frameBytes <= MOST_WHOLE_BYTES;
    byte[] start = new byte[isWhole ? frameBytes : headBytes];
    encoded.readBytes(start, 0, headBytes).release();
    smallWaitingBytes =
        isIdle() ? 0 : smallWaitingBytes + (command == StompCommand.MESSAGE ? 0 : frameBytes);
    if (isWhole) {
      System.arraycopy(body, from, start, headBytes, body.length - from);
      Line.Piece piece = isText && frameBytes <= SLICE_BYTES ? Line.Piece.TEXT : Line.Piece.BINARY;
      waiting.addLast(new Outgoing(start, 0, piece, onWritten));
    } else {
      waiting.addLast(new Outgoing(start, 0, Line.Piece.PARTIAL, () -> {}));
      waiting.addLast(new Outgoing(body, from, Line.Piece.PARTIAL, () -> {}));
      waiting.addLast(new Outgoing(NUL, 0, Line.Piece.BINARY, onWritten));
    }
    if (smallWaitingBytes > MOST_WAITING_BYTES) {
      close();
    }
    flush();
  }

  void beat() {
    if (isIdle() && line.isWritable()) {
      line.write(HEARTBEAT, 0, 1, Line.Piece.TEXT);
    }
  }

  void flush() {
    for (Outgoing next = waiting.peekFirst(); next != null; next = waiting.peekFirst()) {
      boolean isSliced = next.piece == Line.Piece.PARTIAL;
      if (isSliced && !line.isWritable()) {
        return;
      }
      int length = Math.min(next.bytes.length - next.at, isSliced ? SLICE_BYTES : MOST_WHOLE_BYTES);
      line.write(next.bytes, next.at, length, next.piece);
      onWrote.run();
      next.at += length;
      if (next.at == next.bytes.length) {
        waiting.removeFirst();
        next.onWritten.run();
      }
    }
  }

  /** Closes the socket. A large frame under way is cut short, since its memory counts no more. */
  void close() {
    closing = true;
    waiting.clear();
    line.close();
  }
}
