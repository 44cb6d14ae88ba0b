package io.freshet.fuzz;

import static io.freshet.fuzz.Samples.NOTHING;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.messaging.Received;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;

/** Spells AMQP frames, in turn or not. A step's first byte picks one of two sessions and a link. */
final class AmqpCaller extends Caller {
  enum Step {
    SEND,
    SEND_RAW,
    SENDER,
    RECEIVER,
    COORDINATOR,
    FLOW,
    SETTLE,
    DECLARE,
    DISCHARGE,
    DETACH,
    BEGIN,
    END,
    CLOSE
  }

  static final int LINKS = 4;

  // The manners of connecting.
  static final int PLAIN = 1;
  static final int NO_SASL = 2;
  static final int NAMED = 4;
  static final int SOLE = 8;
  static final int SMALL_FRAMES = 16;
  static final int IMPATIENT = 32;
  static final int NO_SESSION = 64;
  static final int NO_OPEN = 128;

  // The flags of a transfer or a disposition. The top two bits pick the transaction.
  static final int SETTLED = 1;
  static final int TRANSACTED = 2;
  static final int MORE = 4;
  static final int ABORTED = 8;
  static final int OTHER_ROLE = 16;

  // Those of a flow.
  static final int DRAIN = 1;
  static final int ECHO = 2;
  static final int SESSION_ONLY = 4;
  static final int NARROW = 8;

  private static final int WINDOW = 100_000;
  private static final int MOST_PAYLOAD_BYTES = 60_000;
  private static final List<DeliveryState> STATES =
      Arrays.asList(
          Accepted.getInstance(),
          Released.getInstance(),
          new Rejected(),
          new Modified(true, false),
          new Modified(false, true),
          new Received().setSectionNumber(UnsignedInteger.ZERO).setSectionOffset(UnsignedLong.ZERO),
          null);

  /** What the client counts of one session. */
  private static final class Counts {
    final int[] deliveriesOfLink = new int[LINKS];
    final boolean[] midMessage = new boolean[LINKS];

    /** The step that attached each, or null. */
    final Step[] links = new Step[LINKS];

    boolean begun;
    int transfersSent;
    int deliveriesSent;
  }

  private final Counts[] sessions = new Counts[2];
  private final List<Binary> transactions = new ArrayList<>();
  private String node;

  AmqpCaller(Stage stage) {
    super(stage);
  }

  @Override
  void greet(int manner) {
    Arrays.setAll(sessions, i -> new Counts());
    transactions.clear();
    node = null;
    if (!has(manner, NO_SASL)) {
      write("AMQP\3\1\0\0".getBytes(UTF_8));
      var init =
          new SaslInit().setMechanism(Symbol.valueOf(has(manner, PLAIN) ? "PLAIN" : "ANONYMOUS"));
      write(AmqpCodec.saslFrame(init.setInitialResponse(new Binary("\0u\0p".getBytes(UTF_8)))));
    }
    write("AMQP\0\1\0\0".getBytes(UTF_8));
    Open open =
        new Open()
            .setContainerId(has(manner, NAMED) ? "c" : "")
            .setMaxFrameSize(has(manner, SMALL_FRAMES) ? 512 : 1 << 20)
            .setIdleTimeout(has(manner, IMPATIENT) ? 100 : 0);
    if (has(manner, SOLE)) {
      open.setDesiredCapabilities(Symbol.valueOf("sole-connection-for-container"));
    }
    if (!has(manner, NO_OPEN)) {
      write(0, open);
    }
    if (!has(manner, NO_SESSION)) {
      begin(0);
    }
  }

  @Override
  void speak(int number, Input in) {
    int place = in.next();
    int channel = place / LINKS % sessions.length;
    int handle = place % LINKS;
    Step step = pick(List.of(Step.values()), number);
    if (!has(place, OUT_OF_TURN)) {
      prepare(step, channel, handle);
    }
    switch (step) {
      case SEND -> transfer(channel, handle, in.next(), AmqpParts.message(in, node));
      case SEND_RAW -> transfer(channel, handle, in.next(), in.piece());
      case SENDER -> attach(step, channel, AmqpParts.sender(handle, in));
      case RECEIVER -> attach(step, channel, AmqpParts.receiver(handle, in));
      case COORDINATOR -> attach(step, channel, AmqpParts.coordinator(handle));
      case FLOW -> flow(channel, handle, in.next(), in.next());
      case SETTLE -> settle(channel, in);
      case DECLARE -> transfer(channel, handle, in.next(), request(new Declare()));
      case DISCHARGE -> {
        int flags = in.next();
        var discharge = new Discharge().setTxnId(transaction(flags)).setFail(has(flags, ABORTED));
        transfer(channel, handle, flags & SETTLED, request(discharge));
      }
      case DETACH -> detach(channel, handle, has(in.next(), 1));
      case BEGIN -> begin(channel);
      case END -> end(channel);
      case CLOSE -> write(0, new Close());
    }
  }

  /** Writes the frames without which a step would only end the connection. */
  private void prepare(Step step, int channel, int handle) {
    if (step == Step.BEGIN && sessions[channel].begun) {
      end(channel);
    } else if (step != Step.BEGIN && !sessions[channel].begun) {
      begin(channel);
    }
    Step link = sessions[channel].links[handle];
    Step needed =
        switch (step) {
          case SEND, SEND_RAW -> Step.SENDER;
          case DECLARE, DISCHARGE -> Step.COORDINATOR;
          case FLOW, DETACH -> link == null ? Step.RECEIVER : link;
          case SENDER, RECEIVER, COORDINATOR -> null;
          case SETTLE, BEGIN, END, CLOSE -> link;
        };
    if (link != needed && link != null) {
      detach(channel, handle, false);
    }
    if (link != needed && needed != null) {
      attach(needed, channel, AmqpParts.usual(needed, handle));
    }
  }

  private void end(int channel) {
    sessions[channel] = new Counts();
    write(channel, new End());
  }

  private void detach(int channel, int handle, boolean closed) {
    sessions[channel].links[handle] = null;
    write(channel, new Detach().setHandle(handle).setClosed(closed));
  }

  private void begin(int channel) {
    sessions[channel] = new Counts();
    sessions[channel].begun = true;
    write(
        channel,
        new Begin().setNextOutgoingId(0).setIncomingWindow(WINDOW).setOutgoingWindow(WINDOW));
  }

  private void attach(Step kind, int channel, Attach attach) {
    sessions[channel].links[(int) attach.getHandle()] = kind;
    sessions[channel].deliveriesOfLink[(int) attach.getHandle()] = 0;
    sessions[channel].midMessage[(int) attach.getHandle()] = false;
    write(channel, attach);
  }

  /** Credit and a narrow window count from the start, so a flow can also take some back. */
  private void flow(int channel, int handle, int flags, int credit) {
    Flow flow =
        new Flow()
            .setNextIncomingId(0)
            .setIncomingWindow(has(flags, NARROW) ? flags >> 4 : WINDOW)
            .setNextOutgoingId(sessions[channel].transfersSent)
            .setOutgoingWindow(WINDOW)
            .setEcho(has(flags, ECHO));
    if (!has(flags, SESSION_ONLY)) {
      flow.setHandle(handle)
          .setDeliveryCount(sessions[channel].deliveriesOfLink[handle])
          .setLinkCredit(credit == 255 ? 0xFFFFFFFFL : credit)
          .setDrain(has(flags, DRAIN));
    }
    write(channel, flow);
  }

  private void transfer(int channel, int handle, int flags, byte[] payload) {
    Counts session = sessions[channel];
    int from = 0;
    do {
      int to = Math.min(payload.length, from + MOST_PAYLOAD_BYTES);
      boolean last = to == payload.length;
      var transfer = new Transfer().setHandle(handle).setSettled(has(flags, SETTLED));
      if (!session.midMessage[handle]) {
        int id = session.deliveriesSent++;
        transfer.setDeliveryId(id).setDeliveryTag(new byte[] {(byte) id}).setMessageFormat(0);
        session.deliveriesOfLink[handle]++;
      }
      if (has(flags, TRANSACTED)) {
        transfer.setState(new TransactionalState().setTxnId(transaction(flags)));
      }
      transfer.setMore(!last || has(flags, MORE)).setAborted(last && has(flags, ABORTED));
      session.midMessage[handle] = transfer.getMore() && !transfer.getAborted();
      session.transfersSent++;
      write(AmqpCodec.frame(channel, transfer, Arrays.copyOfRange(payload, from, to)));
      from = to;
    } while (from < payload.length);
  }

  private void settle(int channel, Input in) {
    int flags = in.next();
    DeliveryState state = pick(STATES, in.next());
    int first = in.next();
    int more = in.next();
    if (has(flags, TRANSACTED)) {
      state =
          new TransactionalState()
              .setTxnId(transaction(flags))
              .setOutcome(state instanceof Outcome outcome ? outcome : null);
    }
    write(
        channel,
        new Disposition()
            .setRole(has(flags, OTHER_ROLE) ? Role.SENDER : Role.RECEIVER)
            .setFirst(first)
            .setLast(more == 255 ? 0xFFFFFFFFL : first + more)
            .setSettled(has(flags, SETTLED))
            .setState(state));
  }

  /** Counts back from the newest. */
  private Binary transaction(int flags) {
    int index = transactions.size() - 1 - (flags >> 6);
    return index < 0 ? new Binary(new byte[] {'1'}) : transactions.get(index);
  }

  private static byte[] request(Object request) {
    return AmqpCodec.encode(new AmqpValue<>(request));
  }

  private void write(int channel, Object performative) {
    write(AmqpCodec.frame(channel, performative, NOTHING));
  }

  @Override
  boolean hear(ByteBuffer bytes) {
    if (bytes.remaining() < AmqpCodec.FRAME_HEADER_BYTES) {
      return false;
    }
    boolean isProtocolHeader = bytes.get(bytes.position()) == 'A';
    int size = isProtocolHeader ? AmqpCodec.FRAME_HEADER_BYTES : bytes.getInt(bytes.position());
    if (bytes.remaining() < size) {
      return false;
    }
    byte[] frame = new byte[size];
    bytes.get(frame);
    if (!isProtocolHeader) {
      onHeard(AmqpCodec.performative(frame));
    }
    return true;
  }

  private void onHeard(Object said) {
    if (said instanceof Transfer transfer) {
      deliveries += transfer.getMore() ? 0 : 1;
    } else if (said instanceof Attach attach
        && attach.getSource() != null
        && attach.getSource().isDynamic()) {
      node = attach.getSource().getAddress();
    } else if (said instanceof Disposition answer && answer.getState() instanceof Declared begun) {
      transactions.add(begun.getTxnId());
    }
    refused |=
        (said instanceof Close close && close.getError() != null)
            || (said instanceof End end && end.getError() != null)
            || (said instanceof Detach detach && detach.getError() != null)
            || (said instanceof Disposition answer && answer.getState() instanceof Rejected);
  }
}
