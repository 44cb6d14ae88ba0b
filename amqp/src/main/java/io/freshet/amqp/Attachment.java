package io.freshet.amqp;

import io.freshet.core.port.RefusedException;
import io.freshet.wire.Address;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** The life of one link: it is opened or refused, and ends from either side. */
abstract class Attachment<L extends Link<L>> {
  final Channel channel;
  final Peer peer;
  final Driver driver;
  final L link;

  private Runnable onGone = () -> {};
  private @Nullable Address temporary;
  private boolean openedEarly;
  private boolean stopped;

  Attachment(Channel channel, L link) {
    this.channel = channel;
    this.peer = channel.peer;
    this.driver = peer.driver;
    this.link = link;
    link.closeHandler(closed -> driver.note(() -> onDetach(true)));
    link.detachHandler(detached -> driver.note(() -> onDetach(false)));
  }

  /** Takes what the link needs of the core, and opens it now or soon. */
  abstract void open() throws RefusedException;

  /** Gives back what it has of the core. */
  abstract void release();

  /** Goes on with whatever it had to wait with. */
  abstract void resume();

  /** Settles what the engine has of its deliveries. */
  abstract void settleAll();

  /** Sets the client's own terminus, and leaves ours null, as a refusal must. */
  abstract void echoTerminus();

  /** Opens the link now, if it was waiting for a sync to do so. */
  void openAtOnce() {}

  /** Does what the client's closing it means, and then answers. */
  void onClosed(Runnable answer) throws RefusedException {
    answer.run();
  }

  final void whenGone(Runnable action) {
    onGone = action;
  }

  final void attach() {
    try {
      open();
    } catch (RefusedException e) {
      fail(Errors.of(e));
    }
  }

  final boolean isStopped() {
    return stopped;
  }

  /** Makes a dynamic node, which ends with the link. */
  final Address createNode(Symbol @Nullable [] capabilities) throws RefusedException {
    temporary =
        peer.client()
            .createTemporary(
                Termini.isTopic(capabilities) ? Address.Kind.TOPIC : Address.Kind.QUEUE);
    return temporary;
  }

  /** The engine can neither open nor settle on a link once it has heard of the client's detach. */
  final void beforeDetach() {
    if (!stopped && !link.isLocallyOpen()) {
      openedEarly = true;
      openAtOnce();
    }
    forgetDeliveries();
  }

  /** The engine's session would keep a detached link's deliveries for ever. */
  private void forgetDeliveries() {
    if (link.isLocallyOpen() && !stopped) {
      driver.callSilently(this::settleAll);
    }
  }

  final void stop() {
    if (!stopped) {
      stopped = true;
      release();
      Address node = temporary;
      if (node != null) {
        channel.lane().then(() -> deleteNode(node));
      }
    }
  }

  private void deleteNode(Address node) {
    try {
      peer.client().core().deleteTemporary(node);
    } catch (RefusedException inUse) {
      // Another link reads it, so it lasts until the connection ends.
    }
  }

  /** Closes the link from our side. */
  final void fail(ErrorCondition error) {
    if (!stopped) {
      forgetDeliveries();
      stop();
      answer(true, error);
    }
  }

  private void onDetach(boolean closed) {
    boolean wasWorking = !stopped;
    stop();
    Runnable answer =
        () -> {
          answer(closed, null);
          onGone();
        };
    try {
      if (closed && wasWorking) {
        onClosed(answer);
      } else if (openedEarly) {
        peer.client().core().sync(true, answer);
      } else {
        answer.run();
      }
    } catch (RefusedException e) {
      answer(true, Errors.of(e));
      onGone();
    }
  }

  private void answer(boolean closed, @Nullable ErrorCondition error) {
    driver.call(
        () -> {
          if (link.isLocallyClosedOrDetached()
              || !link.getSession().isLocallyOpen()
              || link.getSession().isRemotelyClosed()) {
            return;
          }
          if (!link.isLocallyOpen()) {
            echoTerminus();
            link.open();
          }
          link.setCondition(error);
          if (closed) {
            link.close();
          } else {
            link.detach();
          }
        });
  }

  final void onGone() {
    onGone.run();
  }
}
