package io.freshet.system.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Background;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.Messages;
import io.freshet.system.fixture.Patience;
import jakarta.jms.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Streams of every size and shape, by each way to the owner thread. */
class StompTrafficTest extends WithStomp {
  private static String sends(String destination, int count, int length) {
    var frames = new StringBuilder();
    for (int number = 0; number < count; number++) {
      frames.append(
          Frame.of("SEND", Messages.padded(number, length), "destination:" + destination));
    }
    return frames.toString();
  }

  @ParameterizedTest
  @EnumSource
  void framesMayBeSplitAtEveryByte(Way way) throws Exception {
    start(way);
    Stomp stomp = open();
    String frames =
        "\r\nSTOMP\r\naccept-version:1.2\r\n\r\n\0\n\nSUBSCRIBE\nid:1\ndestination:/queue/q\n\n\0"
            + "SEND\ndestination:/queue/q\nx:😀\ncontent-length:3\n\na\0b\0\r\nSEND\ndestination:/queue/q\n\né\0";
    for (byte next : frames.getBytes(UTF_8)) {
      stomp.write(new byte[] {next});
    }
    stomp.next().is("CONNECTED");
    assertThat(stomp.message().has("x:😀").text()).isEqualTo("a\0b");
    assertThat(stomp.texts(1)).containsExactly("é");
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "IO_THREADS"})
  void aBurstIsTakenThoughItsSenderHangsUp(Way way) throws Exception {
    start(way);
    connect().write(sends("/queue/q", 3000, 1000)).close();
    Messages.expectPadded(broker.connect().consumer("queue:q"), 3000, 1000);
  }

  @Test
  void aBurstInOneWebSocketFrameIsTakenThoughThePageCloses() throws Exception {
    broker.start();
    try (RawPage page = new RawPage(broker.httpUrl())) {
      page.write(RawPage.BINARY, Frame.of("CONNECT", "", "accept-version:1.2"));
      page.read(RawPage.TEXT);
      page.write(RawPage.BINARY, sends("/queue/q", 3000, 1000));
    }
    Messages.expectPadded(broker.connect().consumer("queue:q"), 3000, 1000);
  }

  @ParameterizedTest
  @EnumSource
  void largeMessagesGoBothWays(Way way) throws Exception {
    start(way);
    Client jms = broker.connect();
    byte[] large = new byte[5 << 20];
    new Random(1).nextBytes(large);
    Stomp stomp = connect().send("/queue/in", large);
    Message message = Messages.next(jms.consumer("queue:in"));
    assertThat(Arrays.mismatch(message.getBody(byte[].class), large)).isEqualTo(-1);

    stomp.subscribe("/queue/out");
    jms.send("queue:out", message);
    jms.send("queue:out", Messages.padded(0, 300_000), "small");
    stomp.send("/queue/other", "a receipt meanwhile");
    assertThat(Arrays.mismatch(stomp.message().body(), large)).isEqualTo(-1);
    assertThat(stomp.texts(2)).containsExactly(Messages.padded(0, 300_000), "small");
    stomp.disconnect();
    assertThat(pending("out")).isZero();
  }

  @Test
  void aLargeMessageIsRemovedOnlyOnceItIsWritten() throws Exception {
    broker.start();
    connect().send("/queue/q", new byte[12 << 20]);
    Socket lost = slowSubscriber();
    lost.close();

    Socket slow = slowSubscriber();
    Stomp stomp = Stomp.on(slow).frame("UNSUBSCRIBE", "", "id:s", "receipt:gone");
    assertThat(stomp.receipt("gone").message().has("redelivered:true").body().length)
        .isEqualTo(12 << 20);
    stomp.disconnect();
    assertThat(pending("q")).isZero();
  }

  /** Returns once its message has begun to arrive. */
  private Socket slowSubscriber() throws IOException {
    Socket socket = keep(new Socket());
    socket.setReceiveBufferSize(64 * 1024);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), broker.port()));
    Stomp.on(socket).connect().frame("SUBSCRIBE", "", "id:s", "destination:/queue/q");
    Patience.await().until(() -> socket.getInputStream().available() > 0);

    return socket;
  }

  @ParameterizedTest
  @EnumSource
  void acknowledgementsPassTheSendsThatWaitForThem(Way way) throws Exception {
    broker.file("queues.conf", "q flowControl=4KB");
    start(way);
    Stomp stomp = connect().subscribe("/queue/q", "ack:client");
    stomp.write(sends("/queue/q", 25, 1000));
    Frame message = stomp.message();
    assertThat(pending("q")).isLessThan(10);
    for (int number = 1; number < 25; number++) {
      message = stomp.frame("ACK", "", "id:" + message.get("ack")).message();
      assertThat(message.text()).isEqualTo(Messages.padded(number, 1000));
    }
  }

  @Test
  void aConnectionWhoseSendsBuryItsAcknowledgementsIsClosed() throws Exception {
    broker.set("heartbeat", "50ms");
    broker.file("queues.conf", "q flowControl=1KB").start();
    Stomp stomp = connect().subscribe("/queue/q", "ack:client").send("/queue/q", "x".repeat(2000));
    stomp.write(sends("/queue/q", 1, 1_100_000)).error("LIMIT", "separate connections");
    assertThat(pending("q")).isEqualTo(1);
  }

  @Test
  void noAcknowledgementPassesOneOfATransaction() throws Exception {
    broker.file("queues.conf", "full flowControl=1KB", "q").start();
    Stomp stomp =
        connect().send("/queue/q", "a").send("/queue/q", "b").subscribe("/queue/q", "ack:client");
    List<Frame> taken = stomp.messages(2);
    stomp.ask("BEGIN", "transaction:t");
    stomp.write(
        sends("/queue/full", 2, 2000)
            + Frame.of("ACK", "", "id:" + taken.get(0).get("ack"), "transaction:t")
            + Frame.of("ACK", "", "id:" + taken.get(1).get("ack"))
            + Frame.of("ABORT", "", "transaction:t"));
    connect().subscribe("/queue/full").messages(2);
    assertThat(stomp.texts(1)).containsExactly("a");
  }

  @ParameterizedTest
  @EnumSource
  void aHeldSenderGoesOnWhenThereIsRoom(Way way) throws Exception {
    broker.file("queues.conf", "q flowControl=256KB");
    start(way);
    Stomp stomp = connect();
    var writing = Background.run(() -> stomp.write(sends("/queue/q", 1800, 1000)).disconnect());
    Patience.await().until(() -> pending("q") > 200);

    assertThat(pending("q")).isLessThan(300);
    Messages.expectPadded(broker.connect().consumer("queue:q"), 1800, 1000);
    writing.join();
  }
}
