package io.freshet.amqp;

import static java.util.Objects.requireNonNull;

import io.freshet.adapter.Lane;
import io.freshet.amqp.message.Value;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.Bytes;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.engine.Session;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Role;
import org.jspecify.annotations.Nullable;

/** One AMQP session, which is one session of the core. */
final class Channel {
  // The frames that concern links.
  private static final long ATTACH = 0x12;
  private static final long FLOW = 0x13;
  private static final long DISPOSITION = 0x15;
  private static final long DETACH = 0x16;

  private static final long TRANSACTIONAL_STATE = 0x34;

  final Peer peer;
  private final int number;
  private final Session session;
  private final Runnable release;

  /** By the client's handles. */
  private final Map<Long, Attachment<?>> attachments = new LinkedHashMap<>();

  /** Consumers' links that the broker has closed, and whose clients may not know that yet. */
  private final Set<Attachment<?>> cutOff = new HashSet<>(0);

  private @Nullable Lane lane;

  /** Of the frame that the engine is being given. */
  private @Nullable Value performative;

  private boolean windowFilled;

  Channel(Peer peer, int number, Session session, Runnable release) {
    this.peer = peer;
    this.number = number;
    this.session = session;
    this.release = release;
  }

  void begin() {
    Driver driver = peer.driver;
    session
        .setHandleMax(Peer.MAX_LINKS_PER_SESSION - 1)
        .senderOpenHandler(sender -> driver.note(() -> onAttach(sender)))
        .receiverOpenHandler(receiver -> driver.note(() -> onAttach(receiver)))
        .localCloseHandler(closed -> driver.note(this::stop))
        .closeHandler(closed -> driver.note(this::onEnd));
    driver.call(session::open);
    try {
      lane = peer.client().openLane();
    } catch (RefusedException e) {
      driver.call(() -> session.setCondition(Errors.of(e)).close());
    }
  }

  /** For as long as it has links. */
  Lane lane() {
    return requireNonNull(lane);
  }

  void onFrame(byte[] frame, Value said) {
    long kind = said.descriptor();
    if (lane == null && kind >= ATTACH && kind <= DETACH) {
      return; // We have ended the session, and the client had not heard.
    }
    performative = said;
    if (kind == DETACH && attachments.containsKey(field(0).number(0))) {
      requireNonNull(attachments.get(field(0).number(0))).beforeDetach();
    } else if (kind == DISPOSITION && !cutOff.isEmpty()) {
      doomTransactionOf(field(4));
    } else if (kind == FLOW && field(6).number(0) > Integer.MAX_VALUE) {
      Bytes.putInt(frame, field(6).at() + 1, Integer.MAX_VALUE); // The engine's credit is signed.
    }
    peer.driver.ingest(frame);
    performative = null;
    if (kind == FLOW && windowFilled) {
      windowFilled = false;
      peer.driver.run(this::resume);
    }
  }

  private Value field(int index) {
    return requireNonNull(performative).described().fields(index + 1)[index];
  }

  /** The outcome may be for a message that has gone back to its queue. */
  private void doomTransactionOf(Value state) {
    if (state.descriptor() == TRANSACTIONAL_STATE) {
      peer.transactions.doom(
          new Binary(state.described().fields(1)[0].binary()), Transactions.CONSUMER_CLOSED);
    }
  }

  private void onAttach(Link<?> link) {
    if (link.getLinkedResource() != null) {
      peer.fail(Errors.violation("two links of a session have the name \"" + link.getName() + '"'));
      return;
    }
    Runnable reserved = peer.reserve();
    if (reserved == null) {
      return;
    }
    Attachment<?> attachment =
        link instanceof Sender sender
            ? new Outflow(this, sender)
            : link.getRemoteTarget() instanceof Coordinator
                ? new Control(this, (Receiver) link)
                : new Inflow(this, (Receiver) link);
    link.setLinkedResource(attachment);
    Long handle = field(1).number(0);
    attachments.put(handle, attachment);
    attachment.whenGone(
        () -> {
          attachments.remove(handle, attachment);
          cutOff.remove(attachment);
          reserved.run();
        });
    attachment.attach();
  }

  /** Has each link go on with whatever it had to wait with. */
  void resume() {
    List.copyOf(attachments.values()).forEach(Attachment::resume);
  }

  /**
   * Whether a link with credit may write. One link's flow may widen the session's window, and the
   * engine then tells no other link. Only a change of capacity makes it look at them all.
   */
  boolean hasWindowFor(Sender link) {
    if (!link.isSendable()) {
      peer.driver.call(() -> session.setOutgoingCapacity(0).setOutgoingCapacity(-1));
      windowFilled |= !link.isSendable();
    }
    return link.isSendable();
  }

  void onCutOff(Attachment<?> consumer) {
    cutOff.add(consumer);
  }

  /** Of the transfer that the engine is being given, if that is the first of its delivery. */
  long deliveryId() {
    return field(1).number(0);
  }

  /**
   * The engine's session keeps an incoming delivery for ever if it was settled or aborted half way,
   * or if its link has closed. Only a sender's disposition removes it.
   */
  void forgetDelivery(long id) {
    peer.driver.note(
        () -> {
          if (lane != null) {
            var settled = new Disposition().setRole(Role.SENDER).setFirst(id).setSettled(true);
            peer.driver.ingestNow(Driver.frameOf(number, settled));
          }
        });
  }

  private void stop() {
    Lane closing = lane;
    if (closing != null) {
      List.copyOf(attachments.values()).forEach(Attachment::stop);
      lane = null;
      closing.close();
    }
  }

  /** The answer follows the sync, so that a client knows its acknowledgements to be safe. */
  private void onEnd() {
    Lane closing = lane;
    stop();
    List.copyOf(attachments.values()).forEach(Attachment::onGone);
    peer.onSessionEnded(number);
    Runnable answer =
        () -> {
          release.run();
          peer.driver.call(session::close);
        };
    if (closing == null) {
      answer.run();
    } else {
      closing.then(() -> peer.client().core().sync(true, answer));
    }
  }
}
