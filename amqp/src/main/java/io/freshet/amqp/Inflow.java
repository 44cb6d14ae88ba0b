package io.freshet.amqp;

import io.freshet.adapter.Lane;
import io.freshet.amqp.message.Addresses;
import io.freshet.amqp.message.Inbound;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MalformedException;
import org.apache.qpid.protonj2.engine.IncomingDelivery;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** A producer's link. One with no address is the anonymous relay. */
final class Inflow extends Intake {
  private static final int LEAST_CREDIT = 2;
  private static final int MOST_CREDIT = 4096;
  private static final int FIRST_GUESS_BYTES = 256;

  private @Nullable Address address;

  /** Where the last message went. While its gate is closed, the link gets no credit. */
  private @Nullable Address lastAddress;

  private long usualBytes = FIRST_GUESS_BYTES;
  private long windowBytes;
  private boolean awaitingLane;

  Inflow(Channel channel, Receiver link) {
    super(channel, link, channel.peer.venue.terms().maxMessageBytes());
  }

  @Override
  void open() throws RefusedException {
    Target target = link.getRemoteTarget() instanceof Target given ? given : new Target();
    if (target.isDynamic()) {
      address = createNode(target.getCapabilities());
      target.setAddress(Addresses.text(address));
    } else if (target.getAddress() != null && !target.getAddress().isEmpty()) {
      address = Addresses.ofNode(target.getAddress(), Termini.isTopic(target.getCapabilities()));
      peer.client().core().checkDestination(address);
    }
    lastAddress = address;
    windowBytes = channel.lane().windowBytes();
    driver.call(
        () -> {
          link.setTarget(target);
          openLink();
        });
    resume();
  }

  @Override
  void onMessage(IncomingDelivery delivery, byte[] encoded) {
    Transaction transaction = null;
    Lane lane = channel.lane();
    Reply reply = new Reply(delivery);
    try {
      if (delivery.getRemoteState() instanceof TransactionalState state) {
        transaction = peer.transactions.find(state.getTxnId());
        if (transaction == null) {
          reply.reject(Transactions.unknown());
          resume();
          return;
        }
        lane = transaction.lane;
        reply.transaction = transaction;
      }
      byte[] message = convert(delivery, encoded);
      usualBytes += (message.length - usualBytes) / (message.length > usualBytes ? 2 : 16);
      Lane.Manner plain =
          delivery.isRemotelySettled() ? Lane.Manner.UNCONFIRMED : Lane.Manner.CONFIRMED;
      lane.send(message, transaction == null ? plain : Lane.Manner.TRANSACTED, reply);
    } catch (MalformedException e) {
      reply.reject(Errors.malformedMessage(e));
    } catch (RefusedException e) {
      reply.reject(Errors.of(e));
    }
    creditAfter(lane);
  }

  private byte[] convert(IncomingDelivery delivery, byte[] encoded) throws RefusedException {
    if (delivery.getMessageFormat() != 0) {
      throw new MalformedException("its format is not the standard one, 0");
    }
    Inbound message = new Inbound(encoded, peer.venue);
    Address destination = address == null ? message.to() : address;
    if (destination == null) {
      throw new RefusedException(
          ErrorCode.INVALID_DESTINATION,
          "The link has no address, so each message needs a \"to\".");
    }
    lastAddress = destination;
    return message.toNative(destination);
  }

  /** New credit waits until the core has taken what the old has brought. */
  private void creditAfter(Lane lane) {
    windowBytes = lane.windowBytes();
    if (!lane.isBusy()) {
      resume();
    } else if (!awaitingLane) {
      awaitingLane = true;
      lane.then(
          () -> {
            awaitingLane = false;
            resume();
          });
    }
  }

  @Override
  void resume() {
    if (!awaitingLane && (lastAddress == null || !peer.client().isGateClosed(lastAddress))) {
      topUp((int) Math.max(LEAST_CREDIT, Math.min(windowBytes / usualBytes, MOST_CREDIT)));
    }
  }

  private final class Reply implements Lane.Answer {
    private final IncomingDelivery delivery;
    private @Nullable Transaction transaction;

    Reply(IncomingDelivery delivery) {
      this.delivery = delivery;
    }

    @Override
    public void onSafe() {
      Accepted accepted = Accepted.getInstance();
      settle(delivery, transaction == null ? accepted : transaction.stateOf(accepted));
    }

    @Override
    public void onRefused(ErrorCode code, String text) {
      reject(Errors.of(code, text));
    }

    void reject(ErrorCondition error) {
      if (transaction != null) {
        transaction.doom("A send was refused. " + error.getDescription());
        settle(delivery, transaction.stateOf(new Rejected(error)));
      } else {
        refuse(delivery, error);
      }
    }
  }
}
