package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.condition;
import static io.freshet.system.amqp.Amqp.encode;
import static io.freshet.system.amqp.Amqp.hex;
import static io.freshet.system.amqp.Amqp.source;
import static io.freshet.system.amqp.Amqp.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.Patience;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Open;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Opening and closing, and a client that breaks the protocol while {@link #own} goes on. */
class AmqpConnectionTest extends WithAmqp {
  @AfterEach
  void othersGoOn() throws JMSException {
    own.send(queue + ".own", "a");
    assertThat(own.drain(queue + ".own")).containsExactly("a");
  }

  private FrameSocket opening(Open open) throws IOException {
    FrameSocket socket = socket();
    socket.writeBytes(FrameSocket.HEADER);
    socket.write(open);
    socket.readHeader();
    return socket;
  }

  @Test
  void anotherVersionIsToldOurs() throws Exception {
    FrameSocket socket = socket();
    socket.writeBytes(hex("414d5150 00000901"));
    assertThat(socket.readHeader()).isEqualTo(FrameSocket.SASL_HEADER);
    socket.expectHangUp();
  }

  @ParameterizedTest
  @CsvSource({
    "too large, 00040001 02000000, amqp:connection:framing-error",
    "too small, 00000004 02000000, amqp:connection:framing-error",
    "bad offset, 00000008 09000000, amqp:connection:framing-error",
    "cut short, 0000000d 02000000 005313c005, amqp:connection:framing-error",
    "no performative, 00000009 02000000 41, amqp:decode-error",
    "missing fields, 0000000c 02000000 00531245, amqp:decode-error",
    "unknown handle, 00000010 02000000 005316c003015207, amqp:not-allowed",
  })
  void aBadFrameClosesItsConnection(String what, String frame, String condition) throws Exception {
    FrameSocket socket = raw().socket;
    socket.writeBytes(hex(frame));
    assertThat(socket.expectFailure()).as(what).isEqualTo(condition);
  }

  @Test
  void aConnectionHas4096Channels() throws Exception {
    FrameSocket socket = opening(new Open().setContainerId(name));
    assertThat(socket.expect(Open.class).getChannelMax()).isEqualTo(4095);
    socket.writeOn(4095, RawSession.begin(1));
    assertThat(socket.expect(Begin.class).getRemoteChannel()).isEqualTo(4095);
    socket.writeOn(4096, RawSession.begin(1));
    assertThat(socket.expectFailure()).isEqualTo("amqp:connection:framing-error");
  }

  @Test
  void aSessionHas4096Handles() throws Exception {
    FrameSocket socket = opening(new Open().setContainerId(name));
    socket.write(RawSession.begin(1));
    assertThat(socket.expect(Begin.class).getHandleMax()).isEqualTo(4095);
    socket.write(RawSession.receiving(Amqp.source(queue)).setName("last").setHandle(4095));
    assertThat(socket.expect(Attach.class).getName()).isEqualTo("last");
    socket.write(RawSession.receiving(Amqp.source(queue)).setName("over").setHandle(4096));
    assertThat(socket.expectFailure()).isEqualTo("amqp:connection:framing-error");
  }

  @Test
  void framesAreSmallUntilItIsOpen() throws Exception {
    FrameSocket socket = socket();
    socket.writeBytes(encode(FrameSocket.HEADER, hex("00002001 02000000")));
    socket.readHeader();
    assertThat(socket.expectFailure()).isEqualTo("amqp:connection:framing-error");
  }

  @Test
  void nestingHasALimit() throws Exception {
    RawLink link = raw().sender(queue + ".deep");
    link.sendAccepted(encode(new AmqpValue<>(nested(60))));
    assertThat(condition(link.send(encode(new AmqpValue<>(nested(65))))))
        .isEqualTo("amqp:decode-error");
  }

  private static Object nested(int depth) {
    return depth == 0 ? "a" : List.of(nested(depth - 1));
  }

  @Test
  void twoLinksOfASessionCannotShareAName() throws Exception {
    RawSession raw = raw();
    raw.attach(RawSession.receiving(source(queue)).setName("same"));
    raw.attach(RawSession.receiving(source(queue)).setName("same"));
    assertThat(raw.socket.expectFailure()).isEqualTo("amqp:not-allowed");
  }

  @Test
  void framesOnASessionThatTheBrokerHasEndedAreDropped() throws Exception {
    RawSession raw = raw();
    raw.receiver(queue);
    raw.socket.gather();
    raw.socket.write(RawSession.receiving(source(queue)).setName("twin").setHandle(0));
    raw.attach(RawSession.receiving(source(queue))).credit(1);
    raw.socket.write(new End());
    raw.socket.flush();
    assertThat(condition(raw.socket.expect(End.class).getError()))
        .isEqualTo("amqp:session:handle-in-use");
    raw.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a1026b6b", "a102c3a9", "a302ffff", "a0020000", "c0020140"})
  void aFiltersKeyMayBeOfAnyType(String key) throws Exception {
    FrameSocket socket = raw().socket;
    String filter = "c115 02 " + key + " 00 80 0000468c00000004 a1 04 54525545";
    String source = "005328 c021 08 a10171 404040404040 " + filter;
    socket.write(hex("005312 c02e 06 a1016c 43 41 40 40 " + source));
    assertThat(socket.expect(Attach.class).getSource().getFilter()).hasSize(1);
  }

  @Test
  void aContainerIdIsSharedUnlessOneAsksToBeAlone() throws Exception {
    raw();
    raw();
    Symbol alone = Symbol.valueOf("sole-connection-for-container");
    FrameSocket third = opening(new Open().setContainerId(name).setDesiredCapabilities(alone));
    assertThat(third.expectFailure()).isEqualTo("amqp:invalid-field");

    broker.connectAs(name + "-own");
    assertThat(opening(new Open().setContainerId(name + "-own")).expectFailure())
        .isEqualTo("amqp:invalid-field");
    assertThatThrownBy(() -> qpid("jms.clientID=" + name, Session.AUTO_ACKNOWLEDGE))
        .isInstanceOf(InvalidClientIDException.class);
  }

  @Test
  void theBrokerBeatsAsTheClientAsks() throws Exception {
    FrameSocket socket = opening(new Open().setContainerId(name).setIdleTimeout(100));
    assertThat(socket.expect(Open.class).getIdleTimeout()).isEqualTo(15_000);
    socket.expect(FrameSocket.Beat.class);
    socket.expect(FrameSocket.Beat.class);
    assertThat(opening(new Open().setContainerId(name).setIdleTimeout(49)).expectFailure())
        .isEqualTo("amqp:not-allowed");
  }

  @Test
  void aSilentClientIsClosed(@TempDir Path folder) throws Exception {
    try (var quick = new ConfiguredBroker(folder)) {
      quick.set("heartbeat", "100ms");
      quick.start();
      try (var socket = new FrameSocket(quick.port())) {
        new RawSession(socket).open(new Open().setContainerId(name));
        assertThat(socket.expectFailure()).isEqualTo("amqp:resource-limit-exceeded");
      }
    }
  }

  @Test
  void sessionsAndTransactionsCountTowardTheLimit(@TempDir Path folder) throws Exception {
    try (var small = new ConfiguredBroker(folder)) {
      small.set("max_sessions", 2);
      small.start();
      try (var socket = new FrameSocket(small.port())) {
        RawSession raw = new RawSession(socket).open(new Open().setContainerId(name));
        RawLink control = raw.coordinator();
        control.declare();
        assertThat(condition(control.send(encode(new AmqpValue<>(new Declare())))))
            .isEqualTo("amqp:resource-limit-exceeded");
        socket.gather();
        socket.writeOn(1, RawSession.begin(1));
        socket.writeOn(1, RawSession.receiving(source(queue)).setName("l").setHandle(0));
        socket.flush();
        assertThat(condition(socket.expect(End.class).getError()))
            .isEqualTo("amqp:resource-limit-exceeded");
        raw.close();
      }
    }
  }

  @Test
  void anAdministratorCanDisconnectIt() throws Exception {
    RawSession raw = raw();
    String id =
        broker.admin().get("/connections").ok().objects("items").stream()
            .filter(item -> item.fields().containsValue(name))
            .findFirst()
            .orElseThrow()
            .text("id");
    broker.admin().delete("/connections/" + id).ok();
    assertThat(raw.socket.expectFailure()).isEqualTo("amqp:connection:forced");
  }

  @Test
  void aTemporaryQueueGoesAtOnceWithItsSocket() throws Exception {
    RawSession raw = raw();
    RawLink node = raw.attach(RawSession.sending(new Target().setDynamic(true))).opened();
    RawLink sender = raw().sender(node.answer.<Target>getTarget().getAddress());
    sender.sendAccepted(text("a"));
    raw.socket.close();
    Patience.await().until(() -> sender.send(text("b")) instanceof Rejected);
  }
}
