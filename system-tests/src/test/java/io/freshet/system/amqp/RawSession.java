package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.source;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;

/** A client with one session, on channel 0, that does only what its test says. */
final class RawSession {
  static final int WIDE_WINDOW = 1_000_000;

  final FrameSocket socket;
  private final Map<String, RawLink> links = new HashMap<>();
  long window = WIDE_WINDOW;
  long transfersRead;
  long transfersWritten;
  long deliveries;
  private int handles;

  RawSession(FrameSocket socket) {
    this.socket = socket;
    socket.observe(this::observe);
  }

  static Begin begin(long window) {
    return new Begin()
        .setNextOutgoingId(0)
        .setIncomingWindow(window)
        .setOutgoingWindow(WIDE_WINDOW);
  }

  /** Opens the connection with no SASL, and the session, without waiting in between. */
  RawSession open(Open open) throws IOException {
    socket.gather();
    socket.writeBytes(FrameSocket.HEADER);
    socket.write(open);
    socket.write(begin(window));
    socket.flush();
    assertThat(socket.readHeader()).isEqualTo(FrameSocket.HEADER);
    socket.expect(Begin.class);
    return this;
  }

  private void observe(Object said) {
    if (said instanceof Attach attach) {
      links.values().forEach(link -> link.onAttach(attach));
    } else if (said instanceof Flow flow && flow.hasHandle()) {
      links.values().forEach(link -> link.onFlow(flow));
    } else if (said instanceof Transfer) {
      transfersRead++;
    }
  }

  /** Writes an attach, and does not wait for the answer. */
  RawLink attach(Attach attach) throws IOException {
    attach.setHandle(handles++).setInitialDeliveryCount(0);
    if (!attach.hasName()) {
      attach.setName("link-" + handles);
    }
    RawLink link = new RawLink(this, attach);
    links.put(attach.getName(), link);
    socket.write(attach);
    return link;
  }

  static Attach receiving(Source source) {
    return new Attach().setRole(Role.RECEIVER).setSource(source).setTarget(new Target());
  }

  static Attach sending(Target target) {
    return new Attach().setRole(Role.SENDER).setSource(new Source()).setTarget(target);
  }

  RawLink receiver(String address) throws IOException {
    return receiver(source(address));
  }

  RawLink receiver(Source source) throws IOException {
    return attach(receiving(source)).opened();
  }

  RawLink sender(String address) throws IOException {
    return attach(sending(new Target().setAddress(address))).opened();
  }

  RawLink coordinator() throws IOException {
    return attach(sending(null).setTarget(new Coordinator())).opened();
  }

  Flow flow() {
    return new Flow()
        .setNextIncomingId(transfersRead)
        .setIncomingWindow(window)
        .setNextOutgoingId(transfersWritten)
        .setOutgoingWindow(WIDE_WINDOW);
  }

  /** Returns once the broker has answered all that it answers at once. */
  void roundTrip() throws IOException {
    socket.write(flow().setEcho(true));
    socket.expect(Flow.class, flow -> !flow.hasHandle());
  }

  void settle(RawLink.Arrival arrival, DeliveryState state) throws IOException {
    socket.write(disposition(arrival, state).setSettled(true));
  }

  static Disposition disposition(RawLink.Arrival arrival, DeliveryState state) {
    return new Disposition().setRole(Role.RECEIVER).setFirst(arrival.id()).setState(state);
  }

  /** The outcome of a send. */
  DeliveryState outcome(long id) throws IOException {
    return socket
        .expect(Disposition.class, it -> it.getRole() == Role.RECEIVER && it.getFirst() == id)
        .getState();
  }

  void close() throws IOException {
    socket.write(new Close());
    assertThat(socket.expect(Close.class).getError()).isNull();
  }
}
