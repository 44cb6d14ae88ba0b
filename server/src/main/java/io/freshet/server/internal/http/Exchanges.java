package io.freshet.server.internal.http;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One socket's requests, served one at a time. It reads nothing more while a route decides. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket.
final class Exchanges extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);
  private static final long LINGER_MS = 5000;

  private enum State {
    AWAITING_HEAD,
    READING_BODY,
    /** A route is deciding, or its answer is being written. */
    BUSY,
    /** Whatever still arrives is dropped. */
    ENDING
  }

  private final Channel channel;
  private final Routes routes;
  private final HttpLimits limits;
  private final Seats.Seat seat;
  private final ArrayDeque<HttpObject> arrived = new ArrayDeque<>();
  private State state = State.AWAITING_HEAD;
  private @Nullable Upload upload;
  private @Nullable Future<?> deadline;
  private boolean lastRequest;
  private boolean bodyUnread;
  private boolean pumping;
  private boolean handedOver;

  Exchanges(Channel channel, Routes routes, HttpLimits limits, Seats.Seat seat) {
    this.channel = channel;
    this.routes = routes;
    this.limits = limits;
    this.seat = seat;
  }

  void endAfterOne() {
    lastRequest = true;
  }

  /** Any thread may call this. */
  void stop() {
    onLoop(
        () -> {
          lastRequest = true;
          if (state != State.BUSY && !handedOver) {
            channel.close();
          }
        });
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    within(limits.headTimeoutMs(), channel::close);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    arrived.addLast((HttpObject) message);
    pump();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    cancelDeadline();
    abandonUpload();
    state = State.ENDING;
    pump();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Closed the HTTP socket of {}.", channel.remoteAddress(), cause);
    channel.close();
  }

  private void pump() {
    if (pumping) {
      return;
    }
    pumping = true;
    while (state != State.BUSY && !arrived.isEmpty()) {
      HttpObject next = arrived.removeFirst();
      try {
        take(next);
      } catch (RuntimeException e) {
        fail(e);
      } finally {
        ReferenceCountUtil.release(next);
      }
    }
    pumping = false;
    channel.config().setAutoRead(state != State.BUSY);
  }

  private void take(HttpObject next) {
    if (state == State.ENDING) {
      return;
    }
    if (next.decoderResult().isFailure()) {
      bodyUnread = true;
      throw malformed(next.decoderResult().cause());
    }
    if (next instanceof HttpRequest head) {
      onHead(head);
    } else if (state == State.READING_BODY) {
      onContent((HttpContent) next, requireNonNull(upload));
    }
  }

  private HttpError malformed(Throwable cause) {
    if (cause instanceof TooLongHttpLineException) {
      return new HttpError(414, "The request line is over " + limits.lineBytes() + " bytes.");
    }
    if (cause instanceof TooLongHttpHeaderException) {
      return new HttpError(431, "The headers are over " + limits.headerBytes() + " bytes.");
    }
    return HttpError.badRequest("This is not a well-formed HTTP/1.1 request.");
  }

  private void onHead(HttpRequest head) {
    long length = HttpUtil.getContentLength(head, 0L);
    bodyUnread = length > 0 || HttpUtil.isTransferEncodingChunked(head);
    boolean seated = seat.occupy();
    lastRequest |= !seated || !HttpUtil.isKeepAlive(head);
    if (!seated) {
      throw new HttpError(
          503, limits.connections() + " HTTP requests are under way, the most allowed. Try again.");
    }
    Target target = Target.parse(head.uri());
    Routes.Match match = routes.find(head.method().name(), target.segments(), head.uri());
    Request request =
        new Request(
            match.arguments(),
            target.parameters(),
            head.headers(),
            (InetSocketAddress) channel.remoteAddress(),
            channel.pipeline().get(SslHandler.class) != null);
    if (match.route() instanceof WebSocketRoute route && !bodyUnread && route.accepts(request)) {
      handOver(route, head);
      return;
    }
    int maxBytes = match.route().maxBodyBytes();
    await(
        match.route().admit(request),
        rest -> {
          upload = new Upload(rest, maxBytes, length);
          if (HttpUtil.is100ContinueExpected(head)) {
            channel.writeAndFlush(
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
          }
          state = State.READING_BODY;
          within(limits.transferTimeoutMs(), this::onSlowBody);
        });
  }

  private void handOver(WebSocketRoute route, HttpRequest head) {
    route.upgrade(channel, head);
    state = State.ENDING;
    handedOver = true;
    cancelDeadline();
    seat.leave();
    channel.pipeline().remove(this);
  }

  private void onSlowBody() {
    fail(new HttpError(408, "The body did not arrive in " + limits.transferTimeoutMs() + " ms."));
  }

  private void onContent(HttpContent content, Upload into) {
    into.add(content.content());
    if (content instanceof LastHttpContent) {
      bodyUnread = false;
      upload = null;
      await(into.finish(), this::send);
    }
  }

  private void abandonUpload() {
    if (upload != null) {
      upload.abandon();
      upload = null;
    }
  }

  private <T> void await(CompletableFuture<T> result, Consumer<T> next) {
    state = State.BUSY;
    cancelDeadline();
    result.whenComplete((value, failure) -> onLoop(() -> resume(value, failure, next)));
  }

  private <T> void resume(T value, @Nullable Throwable failure, Consumer<T> next) {
    if (state == State.ENDING) {
      return;
    }
    try {
      if (failure == null) {
        next.accept(value);
      } else {
        fail(failure);
      }
    } catch (RuntimeException e) {
      fail(e);
    }
    pump();
  }

  private void fail(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause instanceof HttpError error) {
      send(error.response());
    } else {
      LOG.error("An HTTP request failed on a fault of the broker's own. Report this.", cause);
      send(new HttpError(500, "The broker failed on this request. Its log says why.").response());
    }
  }

  private void send(Response response) {
    state = State.BUSY;
    abandonUpload();
    lastRequest |= bodyUnread;
    within(limits.transferTimeoutMs(), channel::close);
    channel.writeAndFlush(encode(response)).addListener(sent -> onSent(sent.isSuccess()));
  }

  private FullHttpResponse encode(Response response) {
    FullHttpResponse encoded =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(response.status()),
            Unpooled.wrappedBuffer(response.body()));
    encoded
        .headers()
        .set("Content-Type", response.contentType())
        .setInt("Content-Length", response.body().length)
        .set("Cache-Control", "no-store")
        .set("X-Content-Type-Options", "nosniff")
        .set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
        .set("Cross-Origin-Resource-Policy", "same-origin")
        .set("Connection", lastRequest ? "close" : "keep-alive");
    response.headers().forEach(encoded.headers()::set);
    return encoded;
  }

  private void onSent(boolean success) {
    seat.offer();
    if (success && !lastRequest && channel.isActive()) {
      state = State.AWAITING_HEAD;
      within(limits.headTimeoutMs(), channel::close);
    } else if (success && bodyUnread && channel instanceof DuplexChannel socket) {
      // Closing with input unread would reset the socket, and the client could lose the answer.
      state = State.ENDING;
      within(LINGER_MS, channel::close);
      socket.shutdownOutput();
    } else {
      state = State.ENDING;
      channel.close();
    }
    pump();
  }

  private void within(long timeoutMs, Runnable otherwise) {
    cancelDeadline();
    deadline = channel.eventLoop().schedule(otherwise, timeoutMs, MILLISECONDS);
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }

  private void onLoop(Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException stopped) {
      // The loop closed its sockets when it stopped.
    }
  }
}
