package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.encode;
import static io.freshet.system.amqp.Amqp.hex;
import static io.freshet.system.amqp.Amqp.text;
import static io.freshet.system.fixture.Messages.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.BrokerProcess;
import io.freshet.system.fixture.Client;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What only a broker of its own shows: a kill, and its use of a small heap. */
@Tag("ci")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AmqpProcessTest {
  private final List<FrameSocket> sockets = new ArrayList<>();
  private BrokerProcess broker;

  @BeforeAll
  void start(@TempDir Path scratch) {
    broker = new BrokerProcess(scratch);
    broker.addJvmOption("-Xmx128m");
    broker.start();
  }

  @AfterEach
  void disconnect() throws IOException {
    for (FrameSocket socket : sockets) {
      socket.close();
    }
    broker.closeClients();
  }

  @AfterAll
  void stop() {
    broker.close();
  }

  private RawSession raw() throws IOException {
    sockets.add(new FrameSocket(broker.port()));
    return new RawSession(sockets.get(sockets.size() - 1)).open(new Open().setContainerId("c"));
  }

  @Test
  void whatWasAnsweredOutlastsAKill() throws Exception {
    RawSession raw = raw();
    RawLink sender = raw.sender("kept");
    RawLink control = raw.coordinator();
    sender.sendAccepted(text("taken"));
    sender.sendAccepted(text("sent"));
    Binary committed = control.declare();
    sender.sendIn(committed, text("committed"));
    sender.sendIn(control.declare(), text("open"));
    assertThat(control.discharge(committed, false)).isInstanceOf(Accepted.class);
    raw.settle(raw.receiver("kept").credit(1).receive(), Accepted.getInstance());
    raw.socket.write(new End());
    raw.socket.expect(End.class);

    broker.kill();
    broker.start();
    assertThat(broker.connect().drain("queue:kept")).containsExactly("sent", "committed");
  }

  @Test
  void largeDeliveriesThatWouldNotFitTogetherTakeTurns() throws Exception {
    RawSession raw = raw();
    List<RawLink> links = new ArrayList<>();
    for (int i = 0; i < 24; i++) {
      links.add(raw.receiver("topic:large").credit(1));
    }
    raw.roundTrip();
    byte[] message = encode(new Data(new byte[4 << 20]));
    raw().sender("topic:large").sendAccepted(message);
    for (RawLink link : links) {
      assertThat(link.receive().bytes()).hasSameSizeAs(message);
    }
  }

  @Test
  void abortedDeliveriesAndDetachedLinksLeaveNothingInTheSession() throws Exception {
    broker.connect().nonPersistent().sendAll("queue:held", numbers(0, 1000));
    RawSession raw = raw();
    RawLink sender = raw.sender("aborted");
    sender.sendAccepted(text("a"));
    long beforeBytes = broker.liveHeapBytes();

    for (int i = 0; i < 30_000; i++) {
      Transfer transfer = sender.begin();
      sender.writeFrame(transfer.setMore(true), hex("00"));
      sender.writeFrame(transfer.setMore(false).setAborted(true), new byte[0]);
    }
    for (int i = 0; i < 30; i++) {
      RawLink receiver = raw.receiver("held");
      assertThat(receiver.drainAll()).hasSize(1000);
      receiver.detach(true);
    }
    sender.sendAccepted(text("b"));
    assertThat(broker.liveHeapBytes() - beforeBytes).isLessThan(2 << 20);
  }

  @Test
  void deliveriesWaitWhileTooManyAreUnsettled() throws Exception {
    RawSession raw = raw();
    List<RawLink> links = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      links.add(raw.receiver("topic:many").credit(10_000));
    }
    RawLink late = raw.receiver("late").credit(1);
    Client own = broker.connect().nonPersistent();
    own.sendAll("topic:many", numbers(0, 10_000));
    for (int i = 0; i < 100_000; i++) {
      raw.socket.expect(Transfer.class);
    }
    own.sendAll("queue:late", List.of("a", "b"));
    assertThat(own.drain("queue:late")).containsExactly("a", "b");

    own.send("queue:late", "c");
    links.get(0).writeDetach(true);
    assertThat(late.receive().attempt()).isEqualTo("c#0");
  }
}
