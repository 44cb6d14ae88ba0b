package io.freshet.server.internal.runtime;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Sets up one port's sockets. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed registration closes the socket.
final class Greeter extends ChannelInitializer<Channel> {
  private final Consumer<Channel> security;
  private final AtomicInteger openSockets;
  private volatile Consumer<Channel> adapter = Channel::close;
  private volatile boolean aside;

  Greeter(Consumer<Channel> security, AtomicInteger openSockets) {
    this.security = security;
    this.openSockets = openSockets;
  }

  void open(Consumer<Channel> newAdapter, boolean keptAside) {
    adapter = newAdapter;
    aside = keptAside;
  }

  @Override
  protected void initChannel(Channel channel) {
    openSockets.incrementAndGet();
    channel.closeFuture().addListener(closed -> openSockets.decrementAndGet());
    security.accept(channel);
    adapter.accept(channel);
  }

  /** Keeps a new socket on the loop that accepted it, while its port is open aside. */
  static final class Usher extends ChannelInboundHandlerAdapter {
    private final Greeter greeter;

    Usher(Greeter greeter) {
      this.greeter = greeter;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
      if (greeter.aside && accepted instanceof Channel socket) {
        socket.pipeline().addLast(greeter);
        context.channel().eventLoop().register(socket);
      } else {
        context.fireChannelRead(accepted);
      }
    }
  }
}
