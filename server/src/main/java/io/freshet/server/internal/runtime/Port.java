package io.freshet.server.internal.runtime;

import io.freshet.server.internal.config.Endpoint;
import io.netty.channel.Channel;
import java.util.function.Consumer;

/** A port that has been taken. It accepts nothing until it is opened. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on how a close ends.
public final class Port {
  private final Endpoint endpoint;
  private final Channel channel;
  private final Greeter greeter;

  Port(Endpoint endpoint, Channel channel, Greeter greeter) {
    this.endpoint = endpoint;
    this.channel = channel;
    this.greeter = greeter;
  }

  /** With the port that it got. */
  public Endpoint endpoint() {
    return endpoint;
  }

  /** Starts accepting. The adapter sets up each new socket, on that socket's loop. */
  public void open(Consumer<Channel> adapter) {
    open(adapter, false);
  }

  /** The same, but the sockets keep off the owner's loop, so they are served while it recovers. */
  void openAside(Consumer<Channel> adapter) {
    open(adapter, true);
  }

  private void open(Consumer<Channel> adapter, boolean aside) {
    greeter.open(adapter, aside);
    channel.config().setAutoRead(true);
  }

  /** Accepts no more. The sockets that it has accepted stay open. */
  public void close() {
    channel.close();
  }
}
