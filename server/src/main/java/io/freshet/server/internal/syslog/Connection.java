package io.freshet.server.internal.syslog;

import io.freshet.events.syslog.Frame;
import io.freshet.events.syslog.Framer;
import io.freshet.server.internal.syslog.Tally.Count;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One sender's stream. It stops reading while its next event finds no room. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on how a close ends.
final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final Channel channel;
  private final Sender sender;
  private final Framer framer;
  private final Connections all;
  private final Intake intake;
  private final Tally tally;

  /** The frame that waits for room. */
  private @Nullable Frame waiting;

  private long heldBytes;
  private long receivedMs;
  private boolean ended;

  /**
   * Counted in ticks and not by the clock, so that a pause of the broker's is no sender's fault.
   */
  private long silentMs;

  Connection(
      Channel channel, Sender sender, Framer framer, Connections all, Intake intake, Tally tally) {
    this.channel = channel;
    this.sender = sender;
    this.framer = framer;
    this.all = all;
    this.intake = intake;
    this.tally = tally;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
    if (!ended) {
      receivedMs = System.currentTimeMillis();
      silentMs = 0;
      framer.feed(bytes.nioBuffer());
      advance();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end(true);
  }

  /** RFC 5425 wants a close_notify answered. TLS 1.3 takes it for a half close, and sends none. */
  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof SslCloseCompletionEvent close && close.isSuccess()) {
      channel.close();
    }
    context.fireUserEventTriggered(event);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (!(cause instanceof IOException)) {
      LOG.error("Closing the syslog connection from {} on a fault.", sender.address(), cause);
    }
    cut();
  }

  /** Reads no more. All that it has read is still handed on. */
  void cut() {
    end(false);
    channel.close();
  }

  private void end(boolean orderly) {
    if (!ended) {
      ended = true;
      framer.end(orderly);
      advance();
    }
  }

  void onTick(long tickMs, long idleFrameMs) {
    if (waiting != null || framer.pendingBytes() == 0) {
      return;
    }
    Frame last = silentMs > 0 ? framer.settle() : null;
    if (last == null && silentMs >= idleFrameMs) {
      tally.warn(
          Count.TIMED_OUT_CONNECTIONS,
          1,
          () ->
              "Closed the syslog connection from "
                  + sender.address()
                  + ": it fell silent within a message. Check its line ends or octet counts.");
      cut();
      return;
    }
    silentMs += tickMs;
    if (last != null) {
      offer(last);
    }
    advance();
  }

  private void advance() {
    for (Frame frame; waiting == null && (frame = framer.next()) != null; ) {
      offer(frame);
    }
    all.hold(framer.heldBytes() - heldBytes);
    heldBytes = framer.heldBytes();
    if (waiting != null) {
      return;
    }
    if (ended) {
      all.onFinished(this);
    } else if (!all.mayKeepUnfinished(framer.pendingBytes())) {
      intake.shed(framer.shed(), sender, receivedMs);
      advance();
    } else if (framer.pendingBytes() > 0) {
      all.watch();
    }
  }

  private void offer(Frame frame) {
    Outbox full = intake.offer(frame, sender, receivedMs);
    if (full != null) {
      waiting = frame;
      tally.add(Count.SLOWED, 1);
      channel.config().setAutoRead(false);
      full.whenRoom(() -> resume(frame));
    }
  }

  private void resume(Frame frame) {
    waiting = null;
    silentMs = 0;
    tally.add(Count.SLOWED, -1);
    try {
      offer(frame);
      advance();
    } catch (RuntimeException e) {
      channel.pipeline().fireExceptionCaught(e); // The outbox that calls this must go on.
    }
    if (waiting == null && !ended) {
      channel.config().setAutoRead(true);
    }
  }
}
