package io.freshet.server.internal.http;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes sockets speak HTTP/1.1. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on how a close ends.
public final class HttpAdapter {
  /** Requests that wait for an answer on one socket. The codec fails on one more. */
  private static final int MAX_PIPELINED = 128;

  private final HttpLimits limits;
  private final Consumer<Routes> contents;
  private final Seats seats;
  private final Set<Exchanges> open = ConcurrentHashMap.newKeySet();
  private @Nullable Routes routes;
  private boolean stopping;

  /**
   * The contents are added when the first client comes, which spares a start their classes.
   *
   * @param onLimitHit runs on a socket's loop, for each socket that is displaced or refused
   */
  public HttpAdapter(HttpLimits limits, Consumer<Routes> contents, Runnable onLimitHit) {
    this.limits = limits;
    this.contents = contents;
    this.seats = new Seats(limits.connections(), onLimitHit);
  }

  /** Sets up a new socket, on its loop. */
  public void attach(Channel channel) {
    attach(channel, false);
  }

  /** Sets up a socket for one request, so that its client's next may reach another adapter. */
  public void attachOnce(Channel channel) {
    attach(channel, true);
  }

  private synchronized void attach(Channel channel, boolean once) {
    if (stopping) {
      channel.close();
      return;
    }
    if (routes == null) {
      routes = new Routes();
      contents.accept(routes);
    }
    Exchanges exchanges = new Exchanges(channel, routes, limits, seats.take(channel));
    if (once) {
      exchanges.endAfterOne();
    }
    open.add(exchanges);
    channel.closeFuture().addListener(closed -> open.remove(exchanges));
    HttpDecoderConfig bounds =
        new HttpDecoderConfig()
            .setMaxInitialLineLength(limits.lineBytes())
            .setMaxChunkSize(1 << 20)
            .setMaxHeaderSize(limits.headerBytes());
    channel
        .pipeline()
        .addLast(new WrongPort(), new HttpServerCodec(bounds, MAX_PIPELINED), exchanges);
  }

  /** Closes each socket once the request that it is serving has been answered. */
  public synchronized void stop() {
    stopping = true;
    open.forEach(Exchanges::stop);
  }
}
