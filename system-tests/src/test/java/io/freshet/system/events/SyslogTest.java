package io.freshet.system.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.server.FreshetServerException;
import io.freshet.system.fixture.Background;
import io.freshet.system.fixture.Certified;
import io.freshet.system.fixture.Json;
import io.freshet.system.fixture.Messages;
import io.freshet.system.fixture.Patience;
import jakarta.jms.MessageConsumer;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.stream.Collectors;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;

class SyslogTest extends WithSyslog {
  private static final String HEAD = "<13>1 - web app - - ";

  @Test
  void messagesOverTcpAndUdpBecomeWorkerMessages() throws Exception {
    start(TCP + ACME, UDP + ACME + "&timezone=-05:00");

    sendTcp(0, "<165>1 2013-03-20T23:01:23.4Z web shop 7 ID [a b=\"c\"] @cee:{\"n\":1}\nwhat?");
    Json event = next();
    assertThat(event.row("host", "pname", "time", "pri", "pid", "msgid"))
        .isEqualTo("web shop 2013-03-20T23:01:23.4Z 165 7 ID");
    assertThat(event.object("native").object("a").text("b")).isEqualTo("c");
    assertThat(event.object("native").number("n")).isEqualTo(1);
    assertThat(event.object("meniscus").object("correlation").number("host_id")).isPositive();
    assertThat(next().row("host", "pname", "msg", "unparsed"))
        .isEqualTo("127.0.0.1 unknown what? true");

    sendUdp(1, "<13>Mar 20 23:01:23 db cron[9]: two\nlines\n");
    event = next();
    assertThat(event.row("host", "pname", "pid", "msg")).isEqualTo("db cron 9 two\nlines");
    assertThat(event.text("time")).endsWith("-03-20T23:01:23-05:00");
    awaitCount("stored", 3);
    assertThat(count("unparsed")).isEqualTo(1);
  }

  @Test
  void framesThatComeAByteAtATimeAreTheSameAndAnOversizeOneIsReported() throws Exception {
    broker.set("events_max_size", "1KB");
    start(TCP + ACME);
    String large = HEAD + element("acme", token) + " " + "x".repeat(2000);
    String stream =
        HEAD
            + "- one\n"
            + counted(HEAD + "- tw\no")
            + large
            + "\n"
            + counted(large)
            + HEAD
            + "- 3\n";

    try (Socket socket = new Socket()) {
      socket.setTcpNoDelay(true);
      socket.connect(address(0));
      for (byte b : stream.getBytes(UTF_8)) {
        socket.getOutputStream().write(b);
      }
      assertThat(texts(3)).containsExactly("one", "tw\no", "3");
    }
    assertThat(count("oversize")).isEqualTo(2);
    assertThat(call("GET", "/acme/rejects", ""))
        .contains("events_max_size", "syslog", "xxxx")
        .doesNotContain(token);
  }

  @Test
  void anOpenListenerNeedsATenantsToken() throws Exception {
    start(TCP);
    String other = createTenant("other");

    sendTcp(
        0,
        String.join(
            "\n",
            HEAD + "- no tenant",
            HEAD + element("nobody", token) + " unknown tenant",
            HEAD + element("acme", other) + " wrong token",
            HEAD + element("acme", token) + " right",
            "<13>1 oops " + element("acme", token) + " unparsed"));

    List<Json> events = take(2);
    assertThat(events.get(0).row("msg", "native")).isEqualTo("right -");
    assertThat(events.get(1).text("msg")).isEqualTo("<13>1 oops  unparsed");
    assertThat(count("unknownTenant")).isEqualTo(2);
    assertThat(count("wrongToken")).isEqualTo(1);
    assertThat(call("GET", "/acme/rejects", "")).contains("wrong token").doesNotContain(other);
  }

  @Test
  void onATenantsListenerOnlyStructuredDataNamesAnother() throws Exception {
    start(TCP + ACME);
    String other = element("other", createTenant("other"));
    MessageConsumer others = broker.connect().consumer("topic:events.other");

    sendTcp(
        0,
        String.join(
            "\n",
            HEAD + "- agent: " + other,
            HEAD + element("other", "wrong") + " refused",
            HEAD + other + " theirs",
            HEAD + element("acme", "stale") + " ours"));

    assertThat(texts(2)).containsExactly("agent: ", "ours");
    assertThat(Json.parse(Messages.text(Messages.next(others))).text("msg")).isEqualTo("theirs");
  }

  @Test
  void anEncryptedProducerIsTakenOnlyOverTls() throws Exception {
    Certified authority = Certified.root("Authority");
    Certified identity = authority.issue("broker");
    broker.set("ssl_server_identity", identity.identityFile(scratch));
    start(TCP + ACME, "ssl://127.0.0.1:0" + ACME);
    call("POST", "/acme/producers", "{`name`: `app`, `pattern`: `x`, `encrypted`: true}");

    sendTcp(0, HEAD + "- plain\n");
    awaitCount("rejected", 1);
    try (Socket socket = identity.context(authority).getSocketFactory().createSocket()) {
      socket.connect(address(1));
      socket.getOutputStream().write(counted(HEAD + "- secret").getBytes(UTF_8));
      assertThat(next().text("msg")).isEqualTo("secret");
    }
    assertThat(call("GET", "/acme/rejects", "")).contains("plain");
  }

  @Test
  void aTlsSenderThatWaitsAfterItsCloseNotifyGetsOneBack() throws Exception {
    Certified authority = Certified.root("Authority");
    Certified identity = authority.issue("broker");
    broker.set("ssl_server_identity", identity.identityFile(scratch));
    start("ssl://127.0.0.1:0" + ACME);
    SSLSocketFactory layers = identity.context(authority).getSocketFactory();
    InetSocketAddress address = address(0);

    for (String version : List.of("TLSv1.3", "TLSv1.2")) {
      // Layered like this, the TCP connection stays open in both directions.
      try (Socket plain = new Socket(address.getAddress(), address.getPort());
          var tls = (SSLSocket) layers.createSocket(plain, "127.0.0.1", address.getPort(), false)) {
        tls.setEnabledProtocols(new String[] {version});
        tls.setSoTimeout(30_000);
        tls.getOutputStream().write((counted(HEAD + "- one") + HEAD + "- last").getBytes(UTF_8));
        tls.shutdownOutput();

        assertThat(tls.getInputStream().read()).as(version).isEqualTo(-1);
        assertThat(take(2))
            .map(event -> event.row("msg", "truncated"))
            .containsExactly("one -", "last -");
        awaitCount("connections", 0);
      }
    }
  }

  @Test
  void aFullBridgedQueueSlowsTheSenderAndKeepsItsOrder() throws Exception {
    broker.file("queues.conf", "audit maxmsgs=200 overflowPolicy=rejectIncoming");
    broker.file("bridges.conf", "[topic:events.acme]", "queue=audit");
    start(TCP + ACME);
    List<String> numbers = Messages.numbers(0, 800);
    String filler = "[f x=\"" + "x".repeat(8000) + "\"] ";
    String stream =
        numbers.stream().map(n -> HEAD + filler + n + "\n").collect(Collectors.joining());

    Background<Void> sender = Background.run(() -> sendTcp(0, stream));
    Patience.await().until(() -> count("slowedConnections") == 1 && count("stored") == 200);
    assertThat(count("received")).isLessThan(numbers.size());

    List<String> audited = Messages.take(broker.connect().consumer("queue:audit"), numbers.size());
    assertThat(audited).map(text -> Json.parse(text).text("msg")).isEqualTo(numbers);
    sender.join();
  }

  @Test
  void aStopStoresWhatWasRead() throws Exception {
    broker.file("queues.conf", "audit");
    broker.file("bridges.conf", "[topic:events.acme]", "queue=audit");
    start(TCP + ACME, UDP + ACME);

    try (Socket socket = new Socket()) {
      socket.connect(address(0));
      socket.getOutputStream().write((HEAD + "- whole\n" + HEAD + "- hal").getBytes(UTF_8));
      awaitCount("received", 1);
      broker.closeClients();
      broker.restart();
    }

    assertThat(broker.connect().drain("queue:audit"))
        .map(text -> Json.parse(text).row("msg", "truncated"))
        .containsExactly("whole -", "hal true");
  }

  @Test
  void aPortInUseStopsTheStartAndNamesTheSetting() throws Exception {
    try (DatagramSocket taken =
        new DatagramSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      String url = "udp://127.0.0.1:" + taken.getLocalPort();

      assertThatThrownBy(() -> start(TCP, url))
          .isInstanceOf(FreshetServerException.class)
          .hasMessageContainingAll(url, "in use", "syslog_listen");
    }
  }

  private static String counted(String message) {
    return message.getBytes(UTF_8).length + " " + message;
  }
}
