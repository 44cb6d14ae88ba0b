package io.freshet.server.internal.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One socket of an open protocol, on its loop: it hands the owner what arrives. */
@SuppressWarnings("FutureReturnValueIgnored") // A close cannot fail.
final class OpenHandler extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(OpenHandler.class);

  /** Reading pauses while the owner has this many of the socket's reads before it. */
  private static final int MAX_WAITING_READS = 8;

  private final Channel channel;
  private final Owner owner;
  private final OpenSocket socket;
  private int waitingReads;
  private boolean wanted = true;

  OpenHandler(Channel channel, Owner owner, OpenSocket socket) {
    this.channel = channel;
    this.owner = owner;
    this.socket = socket;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf buffer = (ByteBuf) message;
    try {
      if (owner.isCurrentThread()) {
        owner.run(() -> socket.onBytes(buffer.nioBuffer()));
      } else {
        post(ByteBuffer.wrap(ByteBufUtil.getBytes(buffer)));
      }
    } finally {
      buffer.release();
    }
  }

  private void post(ByteBuffer bytes) {
    owner.post(() -> socket.onBytes(bytes));
    if (++waitingReads == MAX_WAITING_READS) {
      update();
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
    channel.config().setAutoRead(wanted && waitingReads < MAX_WAITING_READS);
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (channel.isWritable()) {
      owner.post(socket::onWritable); // Posted, since the core may be what is writing.
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    owner.post(socket::onClosed);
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
