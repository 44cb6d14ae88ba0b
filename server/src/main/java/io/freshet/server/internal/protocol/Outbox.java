package io.freshet.server.internal.protocol;

import io.freshet.adapter.Line;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ByteWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers a socket's frames in few buffers, and flushes them once a turn. The owner's alone. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket, which is heard.
final class Outbox {
  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
  private static final int SMALLEST_BUFFER_BYTES = 512;
  private static final int LARGEST_BUFFER_BYTES = 64 * 1024;
  private static final long LAST_WORDS_TIMEOUT_MS = 1000;
  private static final long GENTLE_CLOSE_TIMEOUT_MS = 10_000;

  /** Deliveries stop long before this, so only a client that asks and never listens gets here. */
  private static final long MAX_UNREAD_BYTES = 16 << 20;

  /** With the memory for all sockets overdrawn, this takes the place of the above. */
  private static final long SCARCE_UNREAD_BYTES = 64 * 1024;

  /** What an unanswered request counts as, which also bounds their number. */
  private static final int REQUEST_BYTES = 256;

  /** Hears on the owner thread, and never within a call that it made. */
  interface Listener {
    void onWritable();

    /** The socket was closed, because too much waited for it. */
    void onUnread();
  }

  private final Channel channel;
  private final OutputMemory memory;
  private final Listener listener;
  private final Owner owner;
  private final ByteWriter scratch;
  private final Runnable flush = this::flush;
  private @Nullable ByteBuf buffer;
  private int turnBytes;
  private int lastTurnBytes;
  private long earlierBytes;
  private long unansweredRequests;

  /** It had not taken this much of all its bytes at {@link #behindSinceNs}. */
  private long behindOnBytes;

  private long behindSinceNs;
  private boolean touched;
  private boolean closed;

  Outbox(Channel channel, Owner owner, ByteWriter scratch, OutputMemory memory, Listener listener) {
    this.memory = memory;
    this.listener = listener;
    this.channel = channel;
    this.owner = owner;
    this.scratch = scratch;
  }

  String peer() {
    return String.valueOf(channel.remoteAddress());
  }

  boolean isWritable() {
    return !closed && channel.isWritable() && memory.admits(this);
  }

  boolean isClosed() {
    return closed;
  }

  void onRequest() {
    unansweredRequests++;
    if (!closed) {
      memory.add(this, REQUEST_BYTES);
      checkUnread();
    }
  }

  void onAnswered() {
    unansweredRequests--;
  }

  /** What the system has not taken yet. */
  long unsentBytes() {
    ChannelOutboundBuffer queued = channel.unsafe().outboundBuffer(); // Its count is volatile.
    return (queued == null ? 0 : queued.totalPendingWriteBytes())
        + (buffer == null ? 0 : buffer.readableBytes());
  }

  long heldBytes() {
    return unsentBytes() + unansweredRequests * REQUEST_BYTES;
  }

  /** For how long it has left untaken something that an earlier call saw waiting. */
  long lagNs(long nowNs) {
    long allBytes = earlierBytes + turnBytes;
    long heldBytes = heldBytes();
    if (heldBytes == 0 || behindOnBytes == 0 || allBytes - heldBytes >= behindOnBytes) {
      behindOnBytes = heldBytes == 0 ? 0 : allBytes;
      behindSinceNs = nowNs;
    }
    return nowNs - behindSinceNs;
  }

  void wake() {
    owner.post(listener::onWritable);
  }

  void postAfter(long delayMs, Runnable action) {
    channel.eventLoop().schedule(() -> owner.post(action), delayMs, TimeUnit.MILLISECONDS);
  }

  void send(BrokerFrame frame) {
    if (closed) {
      return;
    }
    scratch.truncate(0);
    frame.writeHead(scratch);
    write(frame.payload(), 0, frame.payload().length);
  }

  /** Writes bytes as they are, or after a {@link WebSocketFrames#writeMark} if there is a piece. */
  void send(byte[] bytes, int from, int length, Line.@Nullable Piece piece) {
    if (!closed) {
      scratch.truncate(0);
      if (piece != null) {
        WebSocketFrames.writeMark(scratch, piece, length);
      }
      write(bytes, from, length);
    }
  }

  /** Writes the scratch and then these bytes, into one buffer. */
  private void write(byte[] payload, int from, int length) {
    int bytes = scratch.size() + length;
    ByteBuf out = buffer;
    if (out == null || out.writableBytes() < bytes) {
      checkUnread();
      if (closed) {
        return;
      }
      out = nextBuffer(bytes);
    }
    out.writeBytes(scratch.array(), 0, scratch.size()).writeBytes(payload, from, length);
    turnBytes += bytes;
  }

  /** Sized by recent traffic, so that a quiet socket that is not read pins little memory. */
  private ByteBuf nextBuffer(int neededBytes) {
    writeBuffer();
    if (!touched) {
      touched = true;
      owner.afterTurn(flush);
    }
    int usualBytes = Math.max(SMALLEST_BUFFER_BYTES, Math.max(turnBytes, lastTurnBytes));
    ByteBuf next =
        channel.alloc().ioBuffer(Math.max(neededBytes, Math.min(usualBytes, LARGEST_BUFFER_BYTES)));
    buffer = next;
    memory.add(this, next.capacity());
    return next;
  }

  private void writeBuffer() {
    if (buffer != null) {
      ByteBuf full = buffer;
      buffer = null;
      channel.write(full, channel.voidPromise());
    }
  }

  private void flush() {
    writeBuffer();
    lastTurnBytes = turnBytes;
    earlierBytes += turnBytes;
    turnBytes = 0;
    touched = false;
    channel.flush();
  }

  private void checkUnread() {
    if (heldBytes() > (memory.isOverdrawn() ? SCARCE_UNREAD_BYTES : MAX_UNREAD_BYTES)) {
      abort();
    }
  }

  /** Closes the socket with no last words, which it would not read. */
  void abort() {
    if (!closed) {
      LOG.info("Closing {}: it does not read what it is sent.", peer());
      closed = true;
      memory.onClosed(this);
      owner.post(listener::onUnread);
      channel.close();
    }
  }

  /** Closes the socket once what was sent has left, or has had time to. */
  void close() {
    close(LAST_WORDS_TIMEOUT_MS, ChannelFutureListener.CLOSE);
  }

  /**
   * The same for a client that may go on writing, to which a close is a reset that can lose it the
   * last words. It is told of the end, and has a moment to hang up.
   */
  void closeGently() {
    close(GENTLE_CLOSE_TIMEOUT_MS, written -> endOutput());
  }

  private void endOutput() {
    if (!channel.isActive() || !(channel instanceof DuplexChannel socket)) {
      channel.close();
      return;
    }
    closeAfter(LAST_WORDS_TIMEOUT_MS);
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls == null) {
      socket.shutdownOutput();
    } else {
      tls.closeOutbound().addListener(notified -> socket.shutdownOutput());
    }
  }

  private void closeAfter(long delayMs) {
    Runnable close = channel::close;
    var timer = channel.eventLoop().schedule(close, delayMs, TimeUnit.MILLISECONDS);
    channel.closeFuture().addListener(done -> timer.cancel(false));
  }

  private void close(long timeoutMs, ChannelFutureListener whenWritten) {
    if (!closed) {
      closed = true;
      memory.onClosed(this);
      owner.afterTurn(
          () -> {
            if (channel.isActive()) {
              closeAfter(timeoutMs);
              channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(whenWritten);
            }
          });
    }
  }
}
