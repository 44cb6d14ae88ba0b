package io.freshet.system.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

/** The route {@code /ws}. */
class StompWebSocketTest extends WithStomp {
  private static final String SITE = "https://prices.example.com";

  /** Whether a handshake with these names and values of headers leads to a connection. */
  private boolean admits(String... headers) throws IOException {
    WebSocket.Builder builder = Page.plain();
    for (int i = 0; i < headers.length; i += 2) {
      builder.header(headers[i], headers[i + 1]);
    }
    try {
      new Stomp(keep(Page.open(builder, broker.httpUrl()))).connect().disconnect();
      return true;
    } catch (CompletionException e) {
      assertThat(((WebSocketHandshakeException) e.getCause()).getResponse().statusCode())
          .isEqualTo(403);
      return false;
    }
  }

  private void reloadWith(String origins) {
    assertThat(broker.file("freshet.conf", "ws_origins = " + origins).reload()).isEmpty();
  }

  @Test
  void theOriginsDecideWhoMayConnect() throws Exception {
    broker.start();
    assertThat(admits()).isTrue();
    for (String own : List.of("http://localhost:8000", "https://127.0.0.1", "http://[::1]:1")) {
      assertThat(admits("Origin", own)).as(own).isTrue();
    }
    for (String other : List.of(SITE, "null", "file://", "http://localhost.example.com")) {
      assertThat(admits("Origin", other)).as(other).isFalse();
    }
    assertThat(admits("X-Forwarded-For", "192.0.2.1")).isFalse();
    assertThat(admits("Forwarded", "for=192.0.2.1")).isFalse();

    reloadWith("https://Prices.example.com:443, http://localhost:8000");
    assertThat(admits("Origin", SITE, "X-Forwarded-For", "192.0.2.1")).isTrue();
    assertThat(admits("Origin", "http://localhost:8000")).isTrue();
    assertThat(admits()).isTrue();
    for (String other :
        List.of("http://localhost:8001", "http://prices.example.com", SITE + ".org")) {
      assertThat(admits("Origin", other)).as(other).isFalse();
    }

    reloadWith("*");
    assertThat(admits("Origin", "null")).isTrue();
    reloadWith("off");
    assertThat(admits()).isFalse();
    assertThatThrownBy(() -> reloadWith(SITE + "/page")).hasMessageContaining("no path");
    assertThat(admits("Origin", SITE)).isFalse();
  }

  @Test
  void eachMessageIsOneFrameAndTextIfItCanBe() throws Exception {
    broker.start();
    Page page =
        keep(Page.open(Page.plain().subprotocols("v10.stomp", "v12.stomp"), broker.httpUrl()));
    assertThat(page.socket().getSubprotocol()).isEqualTo("v12.stomp");
    Stomp stomp = new Stomp(page).connect().subscribe("/queue/q");

    page.socket()
        .sendText("SEND\ndestination:/queue/q\n", false)
        .join()
        .sendText("\né\0", true)
        .join();
    assertThat(stomp.texts(1)).containsExactly("é");
    assertThat(page.lastWasText).isTrue();
    Stomp sender = connect();
    for (byte[] body : List.of(new byte[] {-1}, "x".repeat(70_000).getBytes(UTF_8))) {
      sender.send("/queue/q", body);
      assertThat(stomp.message().body()).isEqualTo(body);
      assertThat(page.lastWasText).isFalse();
    }
    stomp.disconnect();
    assertThat(page.closeCode).isEqualTo(WebSocket.NORMAL_CLOSURE);
  }

  @Test
  void itKeepsTheRulesOfWebSockets() throws Exception {
    broker.start();
    assertThat(broker.admin().send("GET", "/ws", new byte[0]).fails(426)).contains("WebSocket");
    RawPage page = keep(new RawPage(broker.httpUrl()));
    page.write(RawPage.TEXT, Frame.of("CONNECT", "", "accept-version:1.2", "heart-beat:0,50"));
    assertThat(page.read(RawPage.TEXT)).startsWith("CONNECTED");
    assertThat(page.read(RawPage.TEXT)).isEqualTo("\n");

    page = keep(new RawPage(broker.httpUrl()));
    page.write(RawPage.PING, "there?");
    assertThat(page.read(RawPage.PONG)).isEqualTo("there?");
    page.write(RawPage.CLOSE, "");
    assertThat(page.readCloseCode()).isEqualTo(1000);

    page = keep(new RawPage(broker.httpUrl()));
    page.write(3, "");
    assertThat(page.readCloseCode()).isEqualTo(1002);
    page = keep(new RawPage(broker.httpUrl()));
    page.write(RawPage.TEXT, "\u00ff");
    assertThat(page.readCloseCode()).isEqualTo(1007);
  }
}
