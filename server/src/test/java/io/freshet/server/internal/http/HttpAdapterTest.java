package io.freshet.server.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpAdapterTest {
  private static final long LONG_MS = 60_000;
  private static final String LAST = "Connection: close\r\n\r\n";

  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final CompletableFuture<Boolean> slowBegun = new CompletableFuture<>();
  private final CompletableFuture<Response> slowAnswer = new CompletableFuture<>();
  private final AtomicInteger largeAnswers = new AtomicInteger();
  private final AtomicInteger limitHits = new AtomicInteger();
  private HttpAdapter adapter;
  private int port;

  /** Echoes, unless its argument asks for something else. */
  private final class Echo implements Route {
    @Override
    public int maxBodyBytes() {
      return 10;
    }

    @Override
    public CompletableFuture<Admitted> admit(Request request) {
      String argument = request.arguments().get(0);
      if (argument.equals("refused")) {
        return CompletableFuture.failedFuture(new HttpError(401, "Refused."));
      }
      return CompletableFuture.completedFuture(
          body -> {
            if (argument.equals("slow")) {
              slowBegun.complete(true);
              return slowAnswer;
            }
            if (argument.equals("large")) {
              largeAnswers.incrementAndGet();
              return CompletableFuture.completedFuture(
                  new Response(200, "text/plain", new byte[1 << 20], Map.of()));
            }
            String echo = argument + request.parameters() + new String(body, UTF_8);
            return CompletableFuture.completedFuture(
                Response.of(new JsonObject().put("echo", echo)));
          });
    }
  }

  private void serve(int connections, long headTimeoutMs, long transferTimeoutMs) {
    var limits = new HttpLimits(connections, 200, 200, headTimeoutMs, transferTimeoutMs);
    adapter =
        new HttpAdapter(
            limits,
            routes -> {
              routes.add("POST", "/echo/*", new Echo());
              routes.add("GET", "/ws", new WebSocketRoute(request -> {}, 10, upgraded -> {}));
            },
            limitHits::incrementAndGet);
    Channel listener =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    adapter.attach(channel);
                  }
                })
            .bind(InetAddress.getLoopbackAddress(), 0)
            .syncUninterruptibly()
            .channel();
    port = ((InetSocketAddress) listener.localAddress()).getPort();
  }

  private void serve() {
    serve(10, LONG_MS, LONG_MS);
  }

  @AfterEach
  void stop() {
    loop.shutdownGracefully(0, 0, SECONDS).syncUninterruptibly();
  }

  private Socket send(String text) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(30_000);
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return socket;
  }

  private static String rest(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  /** All that the server says before it closes. */
  private String exchange(String text) throws IOException {
    try (Socket socket = send(text)) {
      return rest(socket);
    }
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrderThroughAnError() throws Exception {
    serve();

    String answers =
        exchange(
            "POST /echo/a%2Fb+%C3%BC?x=1+%26 HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi"
                + "GET /echo/b HTTP/1.1\r\n\r\n"
                + "POST /echo/c HTTP/1.1\r\nTransfer-Encoding: chunked\r\n"
                + (LAST + "1\r\nx\r\n1\r\ny\r\n0\r\n\r\n"));

    assertThat(answers).containsSubsequence("a/b+ü{x=1 &}hi", " 405 ", "Allow: POST", "c{}xy");
  }

  @Test
  void onlySoManyRequestsMayWaitOnOneSocket() {
    serve();
    // A real socket's reads have no fixed size, and requests that are unread do not count.
    EmbeddedChannel socket =
        new EmbeddedChannel(
            new ChannelOutboundHandlerAdapter() {
              @Override
              public void flush(ChannelHandlerContext context) {}
            });
    adapter.attach(socket);
    String request = "GET /none HTTP/1.1\r\n\r\n";

    socket.writeInbound(Unpooled.copiedBuffer(request.repeat(1 + 128), UTF_8));
    assertThat(socket.isOpen()).as("with one answer stalled, and 128 waiting").isTrue();
    socket.writeInbound(Unpooled.copiedBuffer(request, UTF_8));
    assertThat(socket.isOpen()).isFalse();
  }

  @Test
  void aHandshakeThatListsSeveralUpgradesIsTheClientsFault() throws Exception {
    serve();
    String handshake =
        "GET /ws HTTP/1.1\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nUpgrade: ";
    String ending = "\r\nConnection: close, upgrade\r\nSec-WebSocket-Version: 13\r\n\r\n";

    try (Socket socket = send(handshake + "WebSocket" + ending)) {
      assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 101");
    }
    assertThat(exchange(handshake + "h2c, websocket" + ending)).contains(" 426 ");
  }

  @Test
  void aMessagingClientIsTurnedAwayThoughItsGreetingEndsNoLine() throws Exception {
    serve();

    assertThat(exchange("FRSH\0\1\0\1")).contains(" 400 ", "This port speaks HTTP.");
    assertThat(exchange("AMQP\3\1\0\0")).contains(" 400 ", "This port speaks HTTP.");
  }

  @Test
  void whatIsMalformedOrTooLongIsAnsweredInJson() throws Exception {
    serve();
    String padding = "x".repeat(300);

    assertThat(exchange("hello\r\n\r\n")).contains(" 400 ", "{\"error\":");
    assertThat(exchange("POST /echo/" + padding + " HTTP/1.1\r\n\r\n")).contains(" 414 ");
    assertThat(exchange("POST /echo/a HTTP/1.1\r\nX: " + padding + "\r\n\r\n")).contains(" 431 ");
    assertThat(exchange("POST /echo/a HTTP/1.1\r\nContent-Length: -1\r\n\r\n")).contains(" 400 ");
    assertThat(exchange("POST /echo/%4 HTTP/1.1\r\n" + LAST)).contains(" 400 ", "percent");
    assertThat(exchange("POST /echo/%FF HTTP/1.1\r\n" + LAST)).contains(" 400 ", "UTF-8");
    assertThat(exchange("POST /echo/a?x=1&x=2 HTTP/1.1\r\n" + LAST)).contains(" 400 ", "once");
    assertThat(exchange("POST /echo/ HTTP/1.1\r\n" + LAST)).contains(" 404 ");
  }

  @Test
  void aLargeBodyIsRefusedHoweverItComes() throws Exception {
    serve();

    assertThat(exchange("POST /echo/a HTTP/1.1\r\nContent-Length: 11\r\n\r\n")).contains(" 413 ");
    assertThat(
            exchange(
                "POST /echo/a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                    + "6\r\nabcdef\r\n".repeat(2)))
        .contains(" 413 ");
  }

  @Test
  void aRefusalReachesAClientThatGoesOnSending() throws Exception {
    serve();

    assertThat(
            exchange(
                "POST /echo/refused HTTP/1.1\r\nContent-Length: 4000000\r\n\r\n"
                    + "x".repeat(4_000_000)))
        .contains(" 401 ", "Connection: close");
  }

  @Test
  void onlyAnAdmittedClientIsToldToContinue() throws Exception {
    serve();
    String asks = " HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n" + LAST;

    assertThat(exchange("POST /echo/refused" + asks)).startsWith("HTTP/1.1 401");
    try (Socket socket = send("POST /echo/a" + asks)) {
      assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 100");
      socket.getOutputStream().write('x');
      assertThat(rest(socket)).contains("a{}x");
    }
  }

  @Test
  void slowHeadersEndTheConnection() throws Exception {
    serve(10, 50, LONG_MS);

    assertThat(exchange("POST /echo/a HTTP/1.1\r\nX: ")).doesNotContain(" 200 ");
  }

  @Test
  void aSlowBodyIsRefused() throws Exception {
    serve(10, LONG_MS, 50);

    assertThat(exchange("POST /echo/a HTTP/1.1\r\nContent-Length: 2\r\n\r\nx")).contains(" 408 ");
  }

  @Test
  void aByteNowAndThenPutsOffNoDeadline() throws Exception {
    serve(10, 200, 200);
    String inBody = "POST /echo/a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;";
    try (Socket body = send(inBody)) {
      // On a busy machine, even these headers may be late.
      assertThat(dripUntilAnswered(body)).matches("(HTTP/1.1 408)?");
    }
    try (Socket head = send("POST /echo/a HTTP/1.1\r\nX: ")) {
      assertThat(dripUntilAnswered(head)).isEmpty();
    }
  }

  /** Returns the start of the answer, or nothing if the socket is closed without one. */
  private static String dripUntilAnswered(Socket socket) throws IOException {
    socket.setSoTimeout(100);
    for (int sent = 0; sent < 150; sent++) {
      try {
        socket.getOutputStream().write('x');
        return new String(socket.getInputStream().readNBytes(12), UTF_8);
      } catch (SocketTimeoutException stillOpen) {
        // It is time for the next byte.
      } catch (SocketException reset) {
        return "";
      }
    }
    throw new AssertionError("The socket outlived its deadline.");
  }

  @Test
  void aClientThatNeverReadsIsAnsweredNoFurtherAndHoldsUpNobody() throws Exception {
    serve();
    try (Socket deaf = send("POST /echo/large HTTP/1.1\r\n\r\n".repeat(500))) {
      assertThat(deaf.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");
      for (int i = 0; i < 200; i++) {
        assertThat(exchange("POST /echo/a HTTP/1.1\r\n" + LAST)).contains(" 200 ");
      }
      assertThat(largeAnswers).as("those that the sockets' buffers took").hasValueLessThan(100);
    }
  }

  @Test
  void aClientThatNeverReadsIsClosed() throws Exception {
    serve(10, LONG_MS, 50);
    byte[] requests = "POST /echo/large HTTP/1.1\r\n\r\n".repeat(10_000).getBytes(ISO_8859_1);
    try (Socket deaf = send("")) {
      assertThatIOException()
          .isThrownBy(
              () -> {
                for (int i = 0; i < 1000; i++) {
                  deaf.getOutputStream().write(requests);
                }
              });
    }
  }

  @Test
  void aNewSocketDisplacesTheLongestIdleAndNoRequestUnderWay() throws Exception {
    serve(3, LONG_MS, LONG_MS);
    try (Socket busy = send("POST /echo/slow HTTP/1.1\r\n" + LAST)) {
      slowBegun.join();
      try (Socket older = send("");
          Socket newer = send("POST /echo/b HT")) {
        assertThat(exchange("POST /echo/a HTTP/1.1\r\n" + LAST)).contains(" 200 ");

        assertThat(rest(older)).isEmpty();
        assertThat(limitHits).hasValue(1);
        newer.getOutputStream().write(("TP/1.1\r\n" + LAST).getBytes(ISO_8859_1));
        assertThat(rest(newer)).contains(" 200 ");
      }
      slowAnswer.complete(Response.of(new JsonObject()));
      assertThat(rest(busy)).contains(" 200 ");
    }
  }

  @Test
  void aSocketThatIsIdleAfterItsAnswerMakesWayToo() throws Exception {
    serve(1, LONG_MS, LONG_MS);
    try (Socket kept = send("POST /echo/a HTTP/1.1\r\n\r\n")) {
      assertThat(kept.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");

      assertThat(exchange("POST /echo/b HTTP/1.1\r\n" + LAST)).contains(" 200 ");

      assertThat(rest(kept)).contains("keep-alive");
    }
  }

  @Test
  void socketsThatWaitForTheirRefusalAreBoundedToo() throws Exception {
    serve(1, LONG_MS, LONG_MS);
    try (Socket busy = send("POST /echo/slow HTTP/1.1\r\n" + LAST)) {
      slowBegun.join();
      try (Socket silent = send("")) {
        assertThat(exchange("POST /echo/a HTTP/1.1\r\n\r\n")).contains(" 503 ");

        assertThat(rest(silent)).isEmpty();
        assertThat(limitHits).hasValue(2);
      }
      slowAnswer.complete(Response.of(new JsonObject()));
      assertThat(rest(busy)).contains(" 200 ");
    }
  }

  @Test
  void aConnectionPastTheLimitIsToldSoAndAStopLetsAnAnswerOut() throws Exception {
    serve(1, LONG_MS, LONG_MS);
    try (Socket first = send("POST /echo/slow HTTP/1.1\r\n\r\n")) {
      slowBegun.join();

      assertThat(exchange("POST /echo/a HTTP/1.1\r\n\r\n")).contains(" 503 ", "the most allowed");
      assertThat(limitHits).hasValue(1);

      adapter.stop();
      slowAnswer.complete(Response.of(new JsonObject()));
      assertThat(rest(first)).contains(" 200 ", "Connection: close");
    }
  }
}
