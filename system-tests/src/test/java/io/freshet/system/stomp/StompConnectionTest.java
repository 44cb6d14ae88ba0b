package io.freshet.system.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.server.FreshetServer;
import io.freshet.system.fixture.Background;
import io.freshet.system.fixture.Certified;
import io.freshet.system.fixture.Json;
import io.freshet.system.fixture.Patience;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Logins, TLS, heartbeats and the ways in which a connection ends. */
class StompConnectionTest extends WithStomp {
  @ParameterizedTest
  @EnumSource
  void loginsAndRightsAreChecked(Way way) throws Exception {
    broker.set("authorization", "enabled");
    broker.file("users.conf", "ann:\"a:b\\c😀\":").file("queues.conf", "> secure");
    broker.file("acl.conf", "QUEUE=mine USER=ann PERM=all");
    start(way);
    String[] ann = {"login:ann", "passcode:a:b\\c😀"};
    open().hello().error("NOT_AUTHORIZED", "");
    if (way == Way.TCP) { // A wrong password is slow on purpose.
      open().hello("login:ann", "passcode:a:b:😀").error("NOT_AUTHORIZED", "");
    }
    connect(ann).frame("SEND", "", "destination:/queue/theirs").error("NOT_AUTHORIZED", "theirs");
    connect(ann)
        .frame("SUBSCRIBE", "", "id:1", "destination:/queue/theirs")
        .error("NOT_AUTHORIZED", "theirs");

    Stomp eager =
        open()
            .write(
                Frame.of("STOMP", "", "accept-version:1.2", "login:ann", "passcode:a\\cb\\\\c😀")
                    + Frame.of("SEND", "x".repeat(100_000), "destination:/queue/mine"));
    eager.next().is("CONNECTED");
    assertThat(eager.subscribe("/queue/mine").message().body()).hasSize(100_000);
    broker.file("acl.conf", "").reload();
    eager.error("NOT_AUTHORIZED", "mine");
  }

  @Test
  void tlsCarriesItAndACertificateNamesTheUser() throws Exception {
    Certified authority = Certified.root("Authority");
    SSLContext ann = authority.issue("ann").context(authority);
    try (var server =
        FreshetServer.builder()
            .dataFolder(folder.resolve("secure"))
            .listen("ssl://127.0.0.1:0")
            .set("http", "https://127.0.0.1:0")
            .set("events_index", "off")
            .configFolder(broker.file("queues.conf", "q sender_name").configFolder())
            .set("ssl_server_identity", authority.issue("broker").identityFile(folder).toString())
            .set("ssl_server_trusted", authority.certificateFile(folder).toString())
            .set("ssl_require_client_cert", "yes")
            .set("ssl_use_cert_username", "yes")
            .start()) {
      int port = URI.create(server.url()).getPort();
      Stomp secure =
          Stomp.on(
                  keep(ann.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)))
              .connect("login:other");
      var pages = Page.client().sslContext(ann).build().newWebSocketBuilder();
      Stomp page =
          new Stomp(keep(Page.open(pages, server.httpUrl().orElseThrow()))).connect("login:bob");

      secure.subscribe("/queue/q").send("/queue/q", "own").message().has("JMS_TIBCO_SENDER:ann");
      page.send("/queue/q", new byte[300_000]);
      assertThat(secure.message().has("JMS_TIBCO_SENDER:bob").body()).hasSize(300_000);
      secure.disconnect();
      page.disconnect();
    }
  }

  @Test
  void heartbeatsGoBothWays() throws Exception {
    broker.set("heartbeat", "50ms");
    broker.start();
    Stomp unpromising = connect();
    Socket socket = socket();
    socket.setSoTimeout((int) Patience.LIMIT_MS);
    socket
        .getOutputStream()
        .write(Frame.of("CONNECT", "", "accept-version:1.2", "heart-beat:0,1").getBytes(UTF_8));
    Frame.read(socket.getInputStream()).has("heart-beat:50,50");
    assertThat(socket.getInputStream().readNBytes(3)).asString().isEqualTo("\n\n\n");

    connect("heart-beat:50,0").error("TIMED_OUT", "silent");
    unpromising.send("/queue/q", "still here");
  }

  @ParameterizedTest
  @EnumSource
  void anAdministratorOrAStopEndsItWithAnError(Way way) throws Exception {
    broker.set("max_connections", 2);
    start(way);
    Stomp first = connect().send("/queue/q", "kept").subscribe("/queue/q", "ack:client");
    first.message();
    Json listed = broker.admin().get("/connections").ok().objects("items").get(0);
    assertThat(listed.text("peer")).endsWith("(STOMP)");
    Stomp second = connect();
    open().hello().error("LIMIT", "max_connections");

    broker.admin().delete("/connections/" + listed.text("id"));
    assertThat(first.next().is("ERROR").get("message")).contains("administrator");
    first.close();
    second.subscribe("/queue/q").message().has("redelivered:true");
    connect().close();
    awaitConnections(1);
    var told = Background.run(() -> second.error("STOPPING", "stopping"));
    broker.stop();
    told.join();
  }

  @Test
  void aSocketThatNeverConnectsIsClosed() throws Exception {
    broker.set("handshake_timeout", "300ms");
    start(Way.WEBSOCKET);
    Socket begun = socket();
    begun.setSoTimeout((int) Patience.LIMIT_MS);
    begun.getOutputStream().write("CONN".getBytes(UTF_8));
    open().error("TIMED_OUT", "handshake_timeout");
    // A socket whose first byte came too late is told nothing.
    assertThat(begun.getInputStream().readAllBytes())
        .asString()
        .matches("(?s)(ERROR.*TIMED_OUT.*)?");
  }
}
