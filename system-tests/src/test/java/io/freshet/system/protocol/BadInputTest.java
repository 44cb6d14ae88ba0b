package io.freshet.system.protocol;

import static io.freshet.system.fixture.Patience.await;
import static io.freshet.system.fixture.RawClient.FIRST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.freshet.system.fixture.RawClient;
import io.freshet.system.fixture.WithEmbeddedBroker;
import io.freshet.wire.Address;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Outcome;
import io.freshet.wire.Protocol;
import io.freshet.wire.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Whatever one socket does wrong, the broker closes that socket and no other. */
class BadInputTest extends WithEmbeddedBroker {
  private static final Address ORDERS = Address.queue("orders");

  @AfterEach
  void oldAndNewClientsAreUnharmed() throws Exception {
    client.send("queue:bystander", "a");
    assertThat(broker.connect().drain("queue:bystander")).containsExactly("a");
  }

  @Test
  void anotherProtocolIsDroppedWithoutAnAnswer() throws Exception {
    for (String opening : List.of("GET / HTTP/1.1\r\n\r\n", "\020\014\0\4MQTT", "FRSx")) {
      try (RawClient raw = new RawClient(broker)) {
        raw.write(opening.getBytes(UTF_8));
        assertThat(raw.readUntilClosed()).isEmpty();
      }
    }
  }

  @Test
  void aTlsClientIsShownThePrefaceAndDropped() throws Exception {
    try (RawClient raw = new RawClient(broker)) {
      raw.write(new byte[] {22, 3, 1});
      assertThat(raw.readUntilClosed()).isEqualTo(Protocol.preface());
    }
  }

  @Test
  void anUnknownVersionLearnsWhichAreSpokenAndIsClosed() throws Exception {
    try (RawClient raw = new RawClient(broker)) {
      raw.write(new byte[] {'F', 'R', 'S', 'H', 0, 90, 0, 99});
      assertThat(raw.readUntilClosed()).isEqualTo(Protocol.preface());
    }
  }

  @Test
  void aNewerClientThatAlsoSpeaksThisVersionIsWelcomeOneByteAtATime() throws Exception {
    try (RawClient raw = new RawClient(broker)) {
      for (byte[] bytes :
          List.of(
              new byte[] {'F', 'R', 'S', 'H', 0, 1, 0, 99}, RawClient.encode(RawClient.hello()))) {
        for (byte each : bytes) {
          raw.write(new byte[] {each});
        }
      }
      assertThat(raw.read(Protocol.PREFACE_BYTES)).isEqualTo(Protocol.preface());
      raw.expect(BrokerFrame.Welcome.class);
    }
  }

  @Test
  void anOversizeLengthIsRefusedBeforeItsBytesCome() throws Exception {
    for (int length : new int[] {Protocol.MAX_FRAME_BYTES + 1, Integer.MAX_VALUE, -1, 0}) {
      assertRefused(RawClient.open(broker), lengthOf(length), "limit");
    }
    assertRefused(
        new RawClient(broker).exchangePrefaces(), lengthOf(Protocol.MAX_HELLO_BYTES + 1), "limit");
  }

  @Test
  void aMalformedFrameIsRefusedWithTheReason() throws Exception {
    byte[] cutShort = Arrays.copyOf(RawClient.encode(new ClientFrame.SetClientId(1, "desk")), 8);
    ByteBuffer.wrap(cutShort).putInt(4);
    byte[] noMessage = RawClient.encode(new ClientFrame.Send(FIRST, 1, true, false, new byte[3]));

    assertRefused(RawClient.open(broker), new byte[] {0, 0, 0, 1, 63}, "unknown frame type 63");
    assertRefused(RawClient.open(broker), cutShort, "broke the protocol");
    assertRefused(RawClient.open(broker), noMessage, "no header");
    assertRefused(RawClient.open(broker), RawClient.encode(RawClient.hello()), "Hello");
    assertRefused(
        new RawClient(broker).exchangePrefaces(),
        RawClient.encode(new ClientFrame.Ping()),
        "Hello");
  }

  @Test
  void damagedConversationsNeverStopTheBroker() throws Exception {
    byte[] message = RawClient.message(ORDERS, "a", 1, 60_000);
    Address temporary = Address.queue(Address.TEMPORARY_PREFIX + "raw");
    Source durable = new Source(Address.topic("a.>"), Source.Mode.DURABLE, "feed", "n > 1", false);
    List<ClientFrame> frames =
        List.of(
            new ClientFrame.SetClientId(1, "raw"),
            new ClientFrame.Send(FIRST, 1, true, false, message),
            new ClientFrame.Send(FIRST, 2, false, true, message),
            new ClientFrame.SendPart(FIRST, true, Protocol.PART_BYTES + 3, new byte[3]),
            new ClientFrame.Subscribe(
                1, FIRST, 1, new Source(ORDERS, Source.Mode.PLAIN, "", null, false)),
            new ClientFrame.Subscribe(1, FIRST, 2, durable),
            new ClientFrame.Credit(1, 10, 10_000),
            new ClientFrame.Poll(1, 1, true),
            new ClientFrame.Ack(1, Outcome.HELD, new long[] {1, 2, 3}),
            new ClientFrame.Ack(1, Outcome.DONE, new long[] {4, 5, 900}),
            new ClientFrame.Commit(1, FIRST, 3),
            new ClientFrame.Rollback(1, FIRST),
            new ClientFrame.CloseConsumer(1, 1),
            new ClientFrame.Unsubscribe(1, "feed"),
            new ClientFrame.CreateTemporary(1, temporary),
            new ClientFrame.DeleteTemporary(1, temporary),
            new ClientFrame.OpenSession(1, 2, 7),
            new ClientFrame.CloseSession(1, FIRST));
    Random random = new Random(1);

    for (int round = 0; round < 500; round++) {
      ByteArrayOutputStream conversation = new ByteArrayOutputStream();
      for (int i = 0; i < 20; i++) {
        byte[] frame = RawClient.encode(frames.get(random.nextInt(frames.size())));
        if (random.nextInt(8) == 0) {
          frame[random.nextInt(Integer.BYTES, frame.length)] ^= (byte) (1 << random.nextInt(8));
        }
        conversation.writeBytes(frame);
      }
      try (RawClient raw = RawClient.open(broker)) {
        conversation.writeBytes(lengthOf(0)); // Has the broker close, if nothing before did.
        raw.write(conversation.toByteArray());
        raw.readUntilClosed();
      }
    }

    restart(); // Whatever they got into the log must also be fit to read back.
  }

  @Test
  void whatWasConfirmedBeforeTheFaultIsKept() throws Exception {
    RawClient raw = RawClient.open(broker);
    raw.write(new ClientFrame.Send(FIRST, 1, true, false, RawClient.message(ORDERS, "kept", 1, 0)));
    raw.expect(BrokerFrame.Confirm.class);
    raw.write(new ClientFrame.Send(FIRST, 2, false, true, RawClient.message(ORDERS, "open", 1, 0)));

    assertRefused(raw, lengthOf(-1), "limit");

    assertThat(client.drain("queue:orders")).containsExactly("kept");
  }

  @Test
  void aStalledHandshakeIsClosedAndAFinishedOneIsNot() throws Exception {
    broker.set("handshake_timeout", "500ms");
    restart();

    try (RawClient silent = new RawClient(broker);
        RawClient halfPreface = new RawClient(broker);
        RawClient halfHello = new RawClient(broker).exchangePrefaces()) {
      halfPreface.write(Arrays.copyOf(Protocol.preface(), 3));
      halfHello.write(Arrays.copyOf(RawClient.encode(RawClient.hello()), 6));

      assertThat(silent.readUntilClosed()).isEmpty();
      assertThat(halfPreface.readUntilClosed()).isEmpty();
      assertThat(halfHello.expect(BrokerFrame.Goodbye.class).text()).contains("in time");
      assertThat(halfHello.readUntilClosed()).isEmpty();
    }
  }

  @Test
  void aByteNowAndThenDoesNotPutOffTheEndOfAHandshake() throws Exception {
    broker.set("handshake_timeout", "500ms");
    restart();

    try (RawClient slow = new RawClient(broker)) {
      slow.write(Protocol.preface());
      slow.write(lengthOf(8000));

      await()
          .pollInterval(Duration.ofMillis(50))
          .until(() -> catchThrowable(() -> slow.write(new byte[1])) instanceof IOException);
    }
  }

  private static byte[] lengthOf(int length) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(length).array();
  }

  private static void assertRefused(RawClient raw, byte[] bytes, String reason) throws IOException {
    try (raw) {
      raw.write(bytes);
      BrokerFrame.Goodbye goodbye = raw.expect(BrokerFrame.Goodbye.class);
      assertThat(goodbye.code()).isEqualTo(ErrorCode.PROTOCOL);
      assertThat(goodbye.text()).contains(reason);
      assertThat(raw.readUntilClosed()).isEmpty();
    }
  }
}
