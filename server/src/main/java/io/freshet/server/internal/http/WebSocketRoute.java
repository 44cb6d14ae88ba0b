package io.freshet.server.internal.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The route whose sockets leave HTTP, to carry STOMP in WebSocket frames. */
public final class WebSocketRoute implements Route {
  private static final String SUBPROTOCOLS = "v12.stomp,v11.stomp";

  /** What a STOMP frame may have beside its body. */
  private static final int HEAD_BYTES = 512 * 1024;

  private final Consumer<Request> guard;
  private final WebSocketDecoderConfig frames;
  private final Consumer<Channel> adapter;

  /** The guard throws an {@link HttpError} to refuse. The adapter runs on the socket's loop. */
  public WebSocketRoute(Consumer<Request> guard, int maxMessageBytes, Consumer<Channel> adapter) {
    this.guard = guard;
    this.frames =
        WebSocketDecoderConfig.newBuilder()
            .maxFramePayloadLength(maxMessageBytes + HEAD_BYTES)
            .build();
    this.adapter = adapter;
  }

  @Override
  public int maxBodyBytes() {
    return 0;
  }

  /** For a request that is no handshake. */
  @Override
  public CompletableFuture<Admitted> admit(Request request) {
    throw new HttpError(
        426,
        "This route carries STOMP over a WebSocket. Open it with a ws:// or wss:// URL.",
        Map.of("Upgrade", "websocket", "Sec-WebSocket-Version", "13"));
  }

  /** Whether a request is a handshake. It throws for one that is refused. */
  boolean accepts(Request request) {
    // No laxer than Netty's handshaker, which throws if websocket is one of several upgrades.
    boolean isHandshake =
        request.headers().contains("Upgrade", "websocket", true)
            && request.headers().containsValue("Connection", "upgrade", true)
            && request.headers().contains("Sec-WebSocket-Version", "13", false)
            && request.headers().contains("Sec-WebSocket-Key");
    if (isHandshake) {
      guard.accept(request);
    }
    return isHandshake;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket.
  void upgrade(Channel channel, HttpRequest head) {
    new WebSocketServerHandshaker13(head.uri(), SUBPROTOCOLS, frames)
        .handshake(
            channel,
            new DefaultFullHttpRequest(
                head.protocolVersion(),
                head.method(),
                head.uri(),
                Unpooled.EMPTY_BUFFER,
                head.headers(),
                EmptyHttpHeaders.INSTANCE));
    adapter.accept(channel);
  }
}
