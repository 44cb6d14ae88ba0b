package io.freshet.server.internal.protocol;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One socket of an open protocol, on its loop: it hands the owner what arrives. */
@SuppressWarnings("FutureReturnValueIgnored") // A close cannot fail.
final class OpenHandler extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(OpenHandler.class);

  /** Reading pauses while the owner has this many of the socket's reads before it. */
  private static final int MAX_WAITING_READS = 8;

  /** The owner takes all of a read, and a WebSocket's frame can be as large as a message. */
  private static final int MAX_READ_BYTES = 64 * 1024;

  private static final long BACKLOG_LINGER_MS = 30_000;

  private final Channel channel;
  private final Owner owner;
  private final OpenSocket socket;
  private final InputMemory.Share memory;
  private final Pacer pacer = new Pacer();

  /** What has arrived, and has yet to go to an owner on another thread. */
  private final ArrayDeque<ByteBuf> backlog = new ArrayDeque<>(0);

  private long backlogBytes;
  private int waitingReads;
  private boolean wanted = true;
  private boolean resting;
  private boolean inactive;
  private boolean reportedClosed;

  OpenHandler(Channel channel, Owner owner, OpenSocket socket, InputMemory input) {
    this.channel = channel;
    this.owner = owner;
    this.socket = socket;
    this.memory = input.share(this::onInputEvicted);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf buffer = (ByteBuf) message;
    if (!owner.isCurrentThread()) {
      backlog.addLast(buffer);
      backlogBytes += buffer.readableBytes();
      update();
      return;
    }
    try {
      owner.run(() -> socket.onBytes(buffer.nioBuffer()));
    } finally {
      buffer.release();
    }
  }

  /** A socket on another loop gathers its frames while it waits for the owner. */
  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (owner.isCurrentThread() && !resting) {
      long nowNs = System.nanoTime();
      if (pacer.onRead(socket.takeFrameCount(), nowNs)) {
        setResting(true);
        owner.expectLull(2 * Pacer.REST_NS);
        channel
            .eventLoop()
            .schedule(() -> setResting(false), Pacer.untilWakingNs(nowNs), NANOSECONDS);
      }
    }
  }

  private void setResting(boolean nowResting) {
    resting = nowResting;
    update();
  }

  private void postRead() {
    ByteBuf first = backlog.getFirst();
    byte[] bytes = new byte[Math.min(first.readableBytes(), MAX_READ_BYTES)];
    if (!first.readBytes(bytes).isReadable()) {
      backlog.removeFirst().release();
    }
    backlogBytes -= bytes.length;
    memory.hold(backlogBytes); // First, since the owner may be quick to count them as its own.
    owner.post(() -> socket.onBytes(ByteBuffer.wrap(bytes)));
    if (++waitingReads == MAX_WAITING_READS) {
      owner.post(() -> onLoop(() -> waitingReads = 0));
    }
  }

  /** Any thread may call this. */
  void setReading(boolean reading) {
    onLoop(() -> wanted = reading);
  }

  /** Any thread may call this. */
  void onInputEvicted() {
    owner.post(socket::onInputEvicted);
  }

  private void onLoop(Runnable change) {
    try {
      channel
          .eventLoop()
          .execute(
              () -> {
                change.run();
                update();
              });
    } catch (RejectedExecutionException stopped) {
      // The loop closed its sockets when it stopped.
    }
  }

  private void update() {
    while (!backlog.isEmpty() && (wanted || inactive) && waitingReads < MAX_WAITING_READS) {
      postRead();
    }
    memory.hold(backlogBytes);
    if (!inactive) {
      channel.config().setAutoRead(wanted && !resting && waitingReads < MAX_WAITING_READS);
    } else if (backlog.isEmpty() && !reportedClosed) {
      reportedClosed = true;
      owner.post(socket::onClosed);
    }
  }

  /** An owner that has been retired asks for nothing more. */
  private void dropBacklog() {
    backlog.forEach(ByteBuf::release);
    backlog.clear();
    backlogBytes = 0;
    update();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (channel.isWritable()) {
      owner.post(socket::onWritable); // Posted, since the core may be what is writing.
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    inactive = true;
    update();
    if (!backlog.isEmpty()) {
      channel.eventLoop().schedule(this::dropBacklog, BACKLOG_LINGER_MS, MILLISECONDS);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException || cause instanceof DecoderException) {
      LOG.debug("Lost {}: {}", channel.remoteAddress(), cause.toString());
    } else {
      LOG.error("Closing {}.", channel.remoteAddress(), cause);
    }
    context.close();
  }
}
