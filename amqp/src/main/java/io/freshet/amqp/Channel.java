package io.freshet.amqp;

import static java.util.Objects.requireNonNull;

import io.freshet.adapter.Lane;
import io.freshet.core.port.RefusedException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.engine.Session;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.jspecify.annotations.Nullable;

/** One AMQP session, which is one session of the core. */
final class Channel {
  final Peer peer;
  private final Session session;
  private final Runnable release;
  private final Set<Attachment<?>> attachments = new LinkedHashSet<>();
  private @Nullable Lane lane;
  private boolean windowFilled;

  Channel(Peer peer, Session session, Runnable release) {
    this.peer = peer;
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
    attachments.add(attachment);
    Runnable unregister = peer.register(attachment);
    attachment.whenGone(
        () -> {
          attachments.remove(attachment);
          unregister.run();
          reserved.run();
        });
    if (lane != null) {
      attachment.attach();
    }
  }

  /** Has each link go on with whatever it had to wait with. */
  void resume() {
    List.copyOf(attachments).forEach(Attachment::resume);
  }

  void onWindowFilled() {
    windowFilled = true;
  }

  /**
   * One link's flow may widen the session's window, and the engine then tells no other link. Only a
   * change of capacity makes it look at them all.
   */
  void onFlow() {
    if (windowFilled) {
      windowFilled = false;
      peer.driver.call(() -> session.setOutgoingCapacity(0).setOutgoingCapacity(-1));
      resume();
    }
  }

  private void stop() {
    Lane closing = lane;
    if (closing != null) {
      List.copyOf(attachments).forEach(Attachment::stop);
      lane = null;
      closing.close();
    }
  }

  /** The answer follows the sync, so that a client knows its acknowledgements to be safe. */
  private void onEnd() {
    Lane closing = lane;
    stop();
    List.copyOf(attachments).forEach(Attachment::onGone);
    peer.onEnded(this);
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
