package io.freshet.system.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Patience;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The JDK's WebSocket. It checks that each of the broker's messages is one frame. */
final class Page implements Stomp.Carrier, WebSocket.Listener {
  private static final HttpClient PLAIN = client().build();
  private static final byte[] END = {};

  private final BlockingQueue<byte[]> arrived = new LinkedBlockingQueue<>();
  private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
  private WebSocket socket;

  volatile boolean lastWasText;
  volatile int closeCode;

  static HttpClient.Builder client() {
    return HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY);
  }

  static WebSocket.Builder plain() {
    return PLAIN.newWebSocketBuilder();
  }

  static Page open(WebSocket.Builder builder, String httpUrl) {
    Page page = new Page();
    page.socket = builder.buildAsync(URI.create("ws" + httpUrl.substring(4) + "/ws"), page).join();
    return page;
  }

  WebSocket socket() {
    return socket;
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    return take(from, text.toString().getBytes(UTF_8), true, last);
  }

  @Override
  public CompletionStage<?> onBinary(WebSocket from, ByteBuffer data, boolean last) {
    byte[] bytes = new byte[data.remaining()];
    data.get(bytes);
    return take(from, bytes, false, last);
  }

  private CompletionStage<?> take(WebSocket from, byte[] bytes, boolean isText, boolean last) {
    partial.writeBytes(bytes);
    if (last) {
      lastWasText = isText;
      arrived.add(partial.toByteArray());
      partial.reset();
    }
    from.request(1);
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
    closeCode = code;
    arrived.add(END);
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    arrived.add(END);
  }

  @Override
  public void write(byte[] bytes) {
    socket.sendBinary(ByteBuffer.wrap(bytes), true).join();
  }

  @Override
  public Frame read() throws IOException {
    byte[] message;
    try {
      message = arrived.poll(Patience.LIMIT_MS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
    assertThat(message).as("a WebSocket message").isNotNull();
    var in = new ByteArrayInputStream(message);
    Frame frame = Frame.read(in);
    assertThat(in.available()).isZero();
    return frame;
  }

  @Override
  public void close() {
    socket.abort();
  }
}
