package io.freshet.server.internal.protocol;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.server.internal.config.Settings;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.MalformedException;
import io.freshet.wire.Protocol;
import io.freshet.wire.tls.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One socket, on its loop: the preface, the timers, and batches of frames for the owner. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket, which is heard.
final class SocketHandler extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(SocketHandler.class);

  /** Reading pauses while the owner has this many of the socket's batches before it. */
  private static final int MAX_WAITING_BATCHES = 8;

  private final Conversation conversation;
  private final Owner owner;
  private final Settings settings;
  private final Function<OpenProtocol, ChannelHandler> other;
  private final ByteWriter preface = new ByteWriter(Protocol.PREFACE_BYTES);
  private final FrameCutter cutter = new FrameCutter();
  private final InputMemory.Share memory;

  /** What was read and waits for the next slice. Reading pauses meanwhile. */
  private @Nullable ByteBuffer uncut;

  private @Nullable Future<?> timer;
  private int silentPeriods;
  private int waitingBatches;
  private boolean rejected;

  SocketHandler(
      Channel channel,
      Conversation conversation,
      Reception.Shared shared,
      Function<OpenProtocol, ChannelHandler> other) {
    this.other = other;
    this.conversation = conversation;
    this.owner = shared.owner();
    this.settings = shared.settings();
    this.memory = shared.input().share(() -> channel.eventLoop().execute(this::onEvicted));
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    Runnable giveUp = () -> onHandshakeOverdue(context);
    timer = context.executor().schedule(giveUp, settings.handshakeTimeoutMs(), MILLISECONDS);
  }

  private void onHandshakeOverdue(ChannelHandlerContext context) {
    if (!context.channel().isActive()) {
      return; // The TLS handshake has the same deadline, and has been reported.
    }
    if (rejected || preface.size() < Protocol.PREFACE_BYTES) {
      drop(context, "it did not finish its handshake in time");
    } else {
      reject();
      owner.run(
          () -> conversation.onMalformed(new MalformedException("it did not say Hello in time")));
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf buffer = (ByteBuf) message;
    if (preface.size() == 0 && !rejected && OpenProtocol.takeOver(context, buffer, other)) {
      cancelTimer();
      return;
    }
    silentPeriods = 0;
    try {
      if (uncut == null) {
        take(context, buffer.nioBuffer());
      } else {
        keepUncut(
            context,
            ByteBuffer.allocate(uncut.remaining() + buffer.readableBytes())
                .put(uncut)
                .put(buffer.nioBuffer())
                .flip());
      }
    } finally {
      buffer.release();
    }
  }

  private void take(ChannelHandlerContext context, ByteBuffer bytes) {
    List<ClientFrame> frames = new ArrayList<>();
    boolean wasGreeted = cutter.isGreeted();
    try {
      if (!rejected && readPreface(context, bytes)) {
        cutter.cut(bytes, frames::add);
      }
      handOver(context, frames);
    } catch (MalformedException e) {
      reject();
      handOver(context, frames);
      owner.run(() -> conversation.onMalformed(e));
    }
    if (!wasGreeted && cutter.isGreeted()) {
      startHeartbeats(context);
    }
    if (!frames.isEmpty()) {
      memory.hold(0); // What is left is of a new frame.
    }
    if (!rejected && bytes.hasRemaining()) {
      keepUncut(context, ByteBuffer.allocate(bytes.remaining()).put(bytes).flip());
      // By way of the owner and a timer, so that this slice is done and others have had a turn.
      owner.post(() -> context.executor().schedule(() -> takeUncut(context), 1, MILLISECONDS));
    } else {
      memory.hold(cutter.partialBytes());
    }
  }

  private void keepUncut(ChannelHandlerContext context, ByteBuffer bytes) {
    uncut = bytes;
    memory.hold(bytes.capacity());
    context.channel().config().setAutoRead(false);
  }

  private void takeUncut(ChannelHandlerContext context) {
    ByteBuffer bytes = uncut;
    uncut = null;
    if (bytes != null) {
      take(context, bytes);
    }
    if (uncut == null) {
      resume(context);
    }
  }

  private void onEvicted() {
    if (!rejected) {
      reject();
      owner.run(conversation::onInputEvicted);
    }
  }

  /** From now on, whatever it has sent or sends is dropped. */
  private void reject() {
    rejected = true;
    uncut = null;
    cutter.discardPartial();
    memory.hold(0);
  }

  /** Returns whether a good preface has been read. */
  private boolean readPreface(ChannelHandlerContext context, ByteBuffer bytes) {
    if (preface.size() == Protocol.PREFACE_BYTES) {
      return true;
    }
    boolean whole = preface.fillFrom(bytes, Protocol.PREFACE_BYTES);
    if (preface.size() > 0 && preface.array()[0] == Tls.HANDSHAKE) {
      context.writeAndFlush(Unpooled.wrappedBuffer(Protocol.preface())); // So that it can say why.
      drop(context, "it speaks TLS to a plain port. Its URL must start with tcp://");
    } else if (!Protocol.couldBePreface(preface.array(), preface.size())) {
      drop(context, "it speaks neither Freshet's protocol, nor AMQP or STOMP");
    } else if (whole) {
      var written = context.writeAndFlush(Unpooled.wrappedBuffer(Protocol.preface()));
      if (Protocol.commonVersion(preface.array()) == 0) {
        reject();
        LOG.info("Closing {}: it speaks no version that we do.", context.channel().remoteAddress());
        written.addListener(ChannelFutureListener.CLOSE);
      }
    }
    return whole && !rejected;
  }

  private void handOver(ChannelHandlerContext context, List<ClientFrame> frames) {
    if (frames.isEmpty()) {
      return;
    }
    if (owner.isCurrentThread()) {
      owner.run(() -> conversation.onFrames(frames));
      return;
    }
    owner.post(() -> conversation.onFrames(frames));
    if (++waitingBatches == MAX_WAITING_BATCHES) {
      // The owner never waits for a destination, so this pause is always short.
      context.channel().config().setAutoRead(false);
      owner.post(() -> context.executor().execute(() -> resume(context)));
    }
  }

  private void resume(ChannelHandlerContext context) {
    waitingBatches = 0;
    context.channel().config().setAutoRead(uncut == null);
  }

  private void startHeartbeats(ChannelHandlerContext context) {
    cancelTimer();
    long periodMs = settings.heartbeatMs();
    timer =
        context
            .executor()
            .scheduleWithFixedDelay(() -> beat(context), periodMs, periodMs, MILLISECONDS);
  }

  /** Counts periods, not time, so that a pause of the broker's own is not blamed on the client. */
  private void beat(ChannelHandlerContext context) {
    if (context.channel().config().isAutoRead() && ++silentPeriods > settings.silentPeriods()) {
      drop(context, "it has missed its heartbeats");
    } else {
      owner.run(conversation::ping);
    }
  }

  private void drop(ChannelHandlerContext context, String reason) {
    reject();
    LOG.info("Closing {}: {}.", context.channel().remoteAddress(), reason);
    context.close();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (context.channel().isWritable()) {
      owner.post(conversation::onWritable); // Posted, since the core may be what is writing.
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    reject();
    cancelTimer();
    owner.post(conversation::onSocketClosed);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      LOG.debug("Lost {}: {}", context.channel().remoteAddress(), cause.toString());
    } else {
      LOG.error("Closing {}.", context.channel().remoteAddress(), cause);
    }
    reject();
    context.close();
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
