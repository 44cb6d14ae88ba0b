package io.freshet.server.internal.protocol;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MalformedException;
import io.freshet.wire.Protocol;
import io.freshet.wire.tls.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One socket of a {@link Redirector}: it reads the preface and Hello, answers, and closes. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends in a close too.
final class RedirectHandler extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(RedirectHandler.class);

  private final Supplier<BrokerFrame> redirect;
  private final long timeoutMs;
  private final Function<OpenProtocol, ChannelHandler> other;
  private final ByteWriter preface = new ByteWriter(Protocol.PREFACE_BYTES);
  private final FrameCutter cutter = new FrameCutter();
  private @Nullable Future<?> timer;
  private boolean done;

  RedirectHandler(
      Supplier<BrokerFrame> redirect,
      long timeoutMs,
      Function<OpenProtocol, ChannelHandler> other) {
    this.other = other;
    this.redirect = redirect;
    this.timeoutMs = timeoutMs;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    timer = context.executor().schedule(() -> context.close(), timeoutMs, MILLISECONDS);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf buffer = (ByteBuf) message;
    if (preface.size() == 0 && !done && OpenProtocol.takeOver(context, buffer, other)) {
      channelInactive(context);
      return;
    }
    try {
      ByteBuffer bytes = buffer.nioBuffer();
      if (!done && readPreface(context, bytes)) {
        readHello(context, bytes);
      }
    } finally {
      buffer.release();
    }
  }

  /** Returns whether a good preface has been read. */
  private boolean readPreface(ChannelHandlerContext context, ByteBuffer bytes) {
    if (preface.size() == Protocol.PREFACE_BYTES) {
      return true;
    }
    boolean whole = preface.fillFrom(bytes, Protocol.PREFACE_BYTES);
    if (!Protocol.couldBePreface(preface.array(), preface.size())) {
      // A client that speaks TLS gets the preface, so that it can name its mistake.
      finish(context, preface.array()[0] == Tls.HANDSHAKE ? Protocol.preface() : new byte[0]);
    } else if (whole && Protocol.commonVersion(preface.array()) == 0) {
      finish(context, Protocol.preface());
    } else if (whole) {
      context.writeAndFlush(Unpooled.wrappedBuffer(Protocol.preface()));
    }
    return whole && !done;
  }

  private void readHello(ChannelHandlerContext context, ByteBuffer bytes) {
    BrokerFrame answer;
    try {
      cutter.cut(bytes, frame -> {});
      if (!cutter.isGreeted()) {
        return;
      }
      answer = redirect.get();
    } catch (MalformedException e) {
      answer =
          new BrokerFrame.Goodbye(
              ErrorCode.PROTOCOL, "The client broke the protocol: " + e.getMessage() + ".");
    }
    ByteWriter out = new ByteWriter(256);
    answer.write(out);
    finish(context, out.toArray());
  }

  private void finish(ChannelHandlerContext context, byte[] last) {
    done = true;
    cutter.discardPartial();
    context.writeAndFlush(Unpooled.wrappedBuffer(last)).addListener(ChannelFutureListener.CLOSE);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      LOG.debug("Lost {}: {}", context.channel().remoteAddress(), cause.toString());
    } else {
      LOG.error("Closing {}.", context.channel().remoteAddress(), cause);
    }
    context.close();
  }
}
