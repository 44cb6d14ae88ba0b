package io.freshet.fuzz;

import io.freshet.wire.ByteWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The socket of a client of an open protocol. It connects again whenever it has no link. */
abstract class Caller {
  /** In the byte that picks a link or an id: take the step without the frames that it needs. */
  static final int OUT_OF_TURN = 128;

  private final Stage stage;

  /** Lends its loop to the sockets. Their own would drop the broker's timers when they close. */
  private EmbeddedChannel clock;

  private final ByteWriter unsent = new ByteWriter(256);
  private final ByteWriter heard = new ByteWriter(256);
  private EmbeddedChannel channel;
  private int bendAt = -1;
  private int bendTo;
  private boolean reading;
  boolean refused;
  int deliveries;

  Caller(Stage stage) {
    this.stage = stage;
    forgetTimers();
  }

  /** Forgets the last connection, and writes the start of a new one. Manner 0 is the usual one. */
  abstract void greet(int manner);

  /** Takes one of the protocol's own steps. */
  abstract void speak(int step, Input in);

  /** Checks the next frame. Returns false if it is not all there. */
  abstract boolean hear(ByteBuffer bytes);

  final void connect(int manner) {
    cut();
    EventLoop shared = clock.eventLoop();
    channel =
        new EmbeddedChannel() {
          @Override
          public EventLoop eventLoop() {
            return shared;
          }
        };
    channel.config().setAllocator(new UnpooledByteBufAllocator(false));
    reading = true;
    stage.attach(channel);
    greet(manner);
  }

  final void connectIfNeeded() {
    if (channel == null || !channel.isActive()) {
      connect(0);
    }
  }

  /** Changes one byte of the next frame, though not the one that names the protocol. */
  final void bend(int at, int to) {
    bendAt = at;
    bendTo = to;
  }

  final void write(byte[] frame) {
    int start = unsent.size();
    unsent.writeRaw(frame);
    if (bendAt >= 0 && frame.length > 1) {
      unsent.array()[start + 1 + bendAt % (frame.length - 1)] = (byte) bendTo;
      bendAt = -1;
    }
  }

  /** Hands the broker at most this much in one read, if it is reading. Returns whether it did. */
  final boolean send(int mostBytes) {
    if (channel == null || !channel.isActive() || !channel.config().isAutoRead()) {
      return false;
    }
    int count = Math.min(mostBytes, unsent.size());
    if (count > 0) {
      byte[] all = unsent.toArray();
      unsent.truncate(0);
      unsent.writeRaw(all, count, all.length - count);
      // The stage reads it only after the handler has released it.
      channel.writeInbound(Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(all, 0, count)));
    }
    return count > 0;
  }

  /** Has the socket seem full to the broker, or no longer. */
  final void toggleReading() {
    reading = !reading;
    channel.unsafe().outboundBuffer().setUserDefinedWritability(1, reading);
  }

  final void cut() {
    if (channel != null) {
      send(Integer.MAX_VALUE);
      channel.finishAndReleaseAll();
      clock.runPendingTasks();
      channel = null;
    }
    unsent.truncate(0);
    heard.truncate(0);
  }

  /** As in a crash of the broker. */
  final void forgetTimers() {
    clock = new EmbeddedChannel();
    clock.freezeTime();
  }

  final void pass(long durationMs) {
    clock.advanceTimeBy(durationMs, TimeUnit.MILLISECONDS);
    clock.runPendingTasks();
  }

  final void listen() {
    clock.runPendingTasks();
    if (channel == null) {
      return;
    }
    for (ByteBuf next; (next = channel.readOutbound()) != null; next.release()) {
      heard.writeRaw(ByteBufUtil.getBytes(next));
    }
    ByteBuffer in = ByteBuffer.wrap(heard.array(), 0, heard.size());
    int whole = 0;
    while (in.hasRemaining() && hear(in)) {
      whole = in.position();
    }
    byte[] rest = Arrays.copyOfRange(heard.array(), whole, heard.size());
    heard.truncate(0);
    heard.writeRaw(rest);
  }

  static boolean has(int flags, int flag) {
    return (flags & flag) != 0;
  }

  static <T> T pick(List<T> choices, int number) {
    return choices.get(number % choices.size());
  }
}
