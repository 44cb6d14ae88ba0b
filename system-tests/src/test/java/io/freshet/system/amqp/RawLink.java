package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Transfer;

/** One link of a {@link RawSession}, in either direction. */
final class RawLink {
  private static final int SLICE_BYTES = 60_000;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Arrival(long id, boolean settled, byte[] bytes) {
    /** The first section of a type, or null. */
    <T> T section(Class<T> type) {
      return Amqp.decode(bytes).stream()
          .filter(type::isInstance)
          .map(type::cast)
          .findFirst()
          .orElse(null);
    }

    /** The body and AMQP's delivery count, as {@code a#0}. */
    String attempt() {
      Header header = section(Header.class);
      return section(AmqpValue.class).getValue()
          + "#"
          + (header == null ? 0 : header.getDeliveryCount());
    }
  }

  private final RawSession session;
  private final FrameSocket socket;
  private final Attach asked;
  Attach answer;
  private long theirHandle = -1;
  private long count;
  private long limit;

  RawLink(RawSession session, Attach asked) {
    this.session = session;
    this.socket = session.socket;
    this.asked = asked;
  }

  void onAttach(Attach attach) {
    if (attach.getName().equals(asked.getName())) {
      theirHandle = attach.getHandle();
    } else if (attach.getHandle() == theirHandle) {
      theirHandle = -1;
    }
  }

  void onFlow(Flow flow) {
    if (flow.getHandle() == theirHandle) {
      limit = flow.getDeliveryCount() + flow.getLinkCredit();
    }
  }

  /** Waits for the broker's attach. */
  RawLink opened() throws IOException {
    answer = socket.expect(Attach.class, it -> it.getName().equals(asked.getName()));
    return this;
  }

  /** Waits for the broker's detach, and returns its error. */
  ErrorCondition ended() throws IOException {
    return socket.expect(Detach.class, it -> it.getHandle() == theirHandle).getError();
  }

  void writeDetach(boolean closed) throws IOException {
    socket.write(new Detach().setHandle(asked.getHandle()).setClosed(closed));
  }

  void detach(boolean closed) throws IOException {
    writeDetach(closed);
    assertThat(ended()).isNull();
  }

  Flow flow(long credit) {
    return session
        .flow()
        .setHandle(asked.getHandle())
        .setDeliveryCount(count)
        .setLinkCredit(credit);
  }

  RawLink credit(long messages) throws IOException {
    socket.write(flow(messages));
    return this;
  }

  Arrival receive() throws IOException {
    return receive(socket.await(this::isTransfer));
  }

  /** Asks for all that there is, and returns each as its {@link Arrival#attempt}. */
  List<String> drain() throws IOException {
    return drainAll().stream().map(Arrival::attempt).toList();
  }

  List<Arrival> drainAll() throws IOException {
    socket.write(flow(10_000).setDrain(true));
    List<Arrival> arrivals = new ArrayList<>();
    while (true) {
      FrameSocket.Frame frame = socket.await(said -> isTransfer(said) || isFlow(said));
      if (frame.said() instanceof Flow drained) {
        assertThat(drained.getLinkCredit()).isZero();
        count = drained.getDeliveryCount();
        return arrivals;
      }
      arrivals.add(receive(frame));
    }
  }

  private Arrival receive(FrameSocket.Frame first) throws IOException {
    var bytes = new ByteArrayOutputStream();
    for (FrameSocket.Frame frame = first; ; frame = socket.await(this::isTransfer)) {
      bytes.writeBytes(frame.payload());
      Transfer transfer = (Transfer) frame.said();
      if (!transfer.getMore()) {
        count++;
        return new Arrival(transfer.getDeliveryId(), transfer.getSettled(), bytes.toByteArray());
      }
    }
  }

  private boolean isTransfer(Object said) {
    return said instanceof Transfer transfer && transfer.getHandle() == theirHandle;
  }

  private boolean isFlow(Object said) {
    return said instanceof Flow flow && flow.hasHandle() && flow.getHandle() == theirHandle;
  }

  /** What it may send, as far as it has heard. */
  long credit() {
    return limit - count;
  }

  void awaitCredit() throws IOException {
    while (credit() <= 0) {
      socket.await(this::isFlow);
    }
  }

  /** Waits for credit, and returns the first transfer of a new delivery. */
  Transfer begin() throws IOException {
    awaitCredit();
    count++;
    long id = session.deliveries++;
    return new Transfer()
        .setHandle(asked.getHandle())
        .setDeliveryId(id)
        .setMessageFormat(0)
        .setDeliveryTag(Long.toString(id).getBytes(UTF_8));
  }

  /** Writes a delivery in as many frames as it needs, and returns its id. */
  long write(Transfer transfer, byte[] message) throws IOException {
    int from = 0;
    do {
      int to = Math.min(message.length, from + SLICE_BYTES);
      writeFrame(transfer.setMore(to < message.length), Arrays.copyOfRange(message, from, to));
      from = to;
    } while (from < message.length);
    return transfer.getDeliveryId();
  }

  void writeFrame(Transfer transfer, byte[] payload) throws IOException {
    session.transfersWritten++;
    socket.write(transfer, payload);
  }

  DeliveryState send(byte[] message) throws IOException {
    return session.outcome(write(begin(), message));
  }

  void sendAccepted(byte[] message) throws IOException {
    assertThat(send(message)).isInstanceOf(Accepted.class);
  }

  /** Returns the outcome that the send will have if the transaction commits. */
  Outcome sendIn(Binary transaction, byte[] message) throws IOException {
    long id = write(begin().setState(new TransactionalState().setTxnId(transaction)), message);
    return ((TransactionalState) session.outcome(id)).getOutcome();
  }

  Binary declare() throws IOException {
    return ((Declared) send(encode(new AmqpValue<>(new Declare())))).getTxnId();
  }

  DeliveryState discharge(Binary transaction, boolean fail) throws IOException {
    return send(encode(new AmqpValue<>(new Discharge().setTxnId(transaction).setFail(fail))));
  }
}
