package io.freshet.server.internal.protocol;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.adapter.Dialogue;
import io.freshet.adapter.Door;
import io.freshet.adapter.Line;
import io.freshet.adapter.Venue;
import io.freshet.core.port.Limit;
import io.freshet.server.internal.security.AuditLog;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ErrorCode;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One socket of an open protocol, on the owner thread: the line that its dialogue speaks on. */
final class OpenSocket implements Line, Outbox.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(OpenSocket.class);

  private static final int MOST_LOGGED_CHARACTERS = 500;

  private final Channel channel;
  private final Owner owner;
  private final Outbox outbox;
  private final OpenHandler handler;
  private final InputMemory.Share memory;
  private final boolean webSocket;
  private final Consumer<Limit> onHit;
  private final String peer;

  /** They keep the dialogue in memory, so they end with the socket. */
  private final Set<Timer> timers = new HashSet<>();

  /** Null once it has closed. */
  private @Nullable Dialogue dialogue;

  private long countedFrames;
  private boolean admitted;
  private boolean closed;

  private static final class Timer {
    @Nullable Future<?> future;

    void cancel() {
      if (future != null) {
        future.cancel(false);
      }
    }
  }

  OpenSocket(
      Channel channel,
      Owner owner,
      ByteWriter scratch,
      InputMemory input,
      OutputMemory output,
      boolean webSocket,
      Consumer<Limit> onHit) {
    this.channel = channel;
    this.owner = owner;
    this.outbox = new Outbox(channel, owner, scratch, output, this);
    this.handler = new OpenHandler(channel, owner, this, input);
    this.memory = input.share(handler::onInputEvicted);
    this.webSocket = webSocket;
    this.onHit = onHit;
    this.peer = AuditLog.peer(Reception.peerOf(channel));
  }

  /** On the socket's loop. Returns the handler that is to get its bytes. */
  OpenHandler start(OpenProtocol protocol, Door door, Venue venue, long handshakeTimeoutMs) {
    owner.run(
        () -> {
          dialogue = protocol.begin(this, door, venue);
          postAfter(handshakeTimeoutMs, this::onHandshakeDue);
        });
    return handler;
  }

  private void onHandshakeDue() {
    if (!admitted) {
      end(ErrorCode.TIMED_OUT, "The client did not open its connection within handshake_timeout.");
    }
  }

  void onAdmitted() {
    admitted = true;
  }

  boolean isClosed() {
    return closed;
  }

  /** How many frames have come since the last call. */
  int takeFrameCount() {
    long before = countedFrames;
    countedFrames = dialogue == null ? before : dialogue.frameCount();
    return (int) (countedFrames - before);
  }

  void onBytes(ByteBuffer bytes) {
    if (dialogue != null && !closed) {
      dialogue.onBytes(bytes);
    }
  }

  @Override
  public void onWritable() {
    if (dialogue != null && !closed) {
      dialogue.onWritable();
    }
  }

  void onClosed() {
    close();
    timers.forEach(Timer::cancel);
    timers.clear();
    if (dialogue != null) {
      dialogue.onSocketClosed();
      dialogue = null;
    }
  }

  void onInputEvicted() {
    if (!closed) {
      onHit.accept(Limit.HALF_FRAMES);
      end(ErrorCode.LIMIT, InputMemory.FULL);
    }
  }

  void end(ErrorCode code, String text) {
    if (dialogue != null) {
      dialogue.end(code, text);
    }
  }

  /** The reason may hold a client's text. */
  void logEnd(@Nullable String reason) {
    if (reason != null) {
      String start = reason.substring(0, Math.min(reason.length(), MOST_LOGGED_CHARACTERS));
      LOG.info("Closing {}: {}", peer, start.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?"));
    }
  }

  @Override
  public void onUnread() {
    onHit.accept(Limit.UNREAD);
  }

  @Override
  public void write(byte[] bytes, int from, int length, Piece piece) {
    outbox.send(bytes, from, length, webSocket ? piece : null);
  }

  @Override
  public boolean isWritable() {
    return outbox.isWritable();
  }

  @Override
  public void setReading(boolean reading) {
    handler.setReading(reading);
  }

  @Override
  public void hold(long bytes) {
    memory.hold(closed ? 0 : bytes);
  }

  @Override
  public void close() {
    closed = true;
    memory.hold(0);
    handler.setReading(true); // Closing with input unread would reset it, and lose our last words.
    outbox.closeGently();
  }

  @Override
  public void post(Runnable action) {
    owner.post(action);
  }

  @Override
  public void postAfter(long delayMs, Runnable action) {
    try {
      Timer timer = new Timer();
      Runnable due =
          () -> {
            if (timers.remove(timer)) {
              action.run();
            }
          };
      timer.future = channel.eventLoop().schedule(() -> owner.post(due), delayMs, MILLISECONDS);
      timers.add(timer);
    } catch (RejectedExecutionException stopped) {
      // The broker has stopped.
    }
  }

  @Override
  public String peer() {
    return peer;
  }
}
