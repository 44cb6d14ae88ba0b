package io.freshet.stomp;

import io.freshet.adapter.Client;
import io.freshet.adapter.Lane;
import io.freshet.adapter.Line;
import io.freshet.core.port.RefusedException;
import io.freshet.stomp.Transactions.Transaction;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import io.netty.handler.codec.stomp.StompCommand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a connected client's frames, in order. One that must wait for room holds up those
 * behind it. Only if that room may depend on them do plain acknowledgements pass it.
 */
final class Commands {
  /** Credit that takes longer than this is waiting for consumers, not for the disk. */
  private static final long PATIENCE_MS = 1000;

  /** How long an error waits for a large frame to leave. */
  private static final long LAST_WORDS_MS = 5000;

  /** A frame, and the action that says that its work is safe. */
  private record Order(StompFrame frame, Runnable done) {}

  private final StompDialogue dialogue;
  private final Client client;
  private final Conversions conversions;
  private final FrameWriter writer;
  private final Line line;
  private final Lane lane;
  private final Receipts receipts;
  private final Subscriptions subscriptions;
  private final Transactions transactions;
  private final ArrayDeque<Order> waiting = new ArrayDeque<>(0);

  /** Whether a lane has yet to take a send. */
  private boolean awaitingLane;

  private long sends;
  private boolean watching;
  private boolean acknowledgementsPass;
  private boolean refused;

  /** Writes the error, which is due. */
  private @Nullable Runnable lastWords;

  Commands(
      StompDialogue dialogue,
      Client client,
      Conversions conversions,
      FrameWriter writer,
      Line line,
      boolean isOld)
      throws RefusedException {
    this.dialogue = dialogue;
    this.client = client;
    this.conversions = conversions;
    this.writer = writer;
    this.line = line;
    this.lane = client.openLane();
    this.transactions = new Transactions(client);
    this.receipts = new Receipts(writer, client);
    this.subscriptions =
        new Subscriptions(client, lane, conversions, writer, isOld, this::refuseSoon);
  }

  void take(StompFrame frame) {
    if (refused || !client.isOpen()) {
      return;
    }
    Order order = new Order(frame, receipts.expect(frame.get("receipt")));
    if (acknowledgementsPass && isPlainAcknowledgement(frame)) {
      carryOut(order);
    } else if (!waiting.isEmpty() || awaitingLane || !carryOut(order)) {
      waiting.addLast(order);
      client.addWaiting(frame.sizeBytes());
      acknowledgementsPass &= !settles(frame);
    }
    if (frame.command() == StompCommand.DISCONNECT) {
      dialogue.stopReading();
    }
  }

  private static boolean settles(StompFrame frame) {
    return frame.command() == StompCommand.ACK || frame.command() == StompCommand.NACK;
  }

  private static boolean isPlainAcknowledgement(StompFrame frame) {
    return settles(frame) && frame.get("transaction") == null;
  }

  /** None passes one of a transaction, whose messages it might cover. */
  private void letAcknowledgementsPass() {
    acknowledgementsPass = true;
    List<Order> passing = new ArrayList<>();
    for (int left = waiting.size(); left > 0; left--) {
      Order order = waiting.removeFirst();
      if (acknowledgementsPass && isPlainAcknowledgement(order.frame)) {
        passing.add(order);
      } else {
        waiting.addLast(order);
        acknowledgementsPass &= !settles(order.frame);
      }
    }
    for (Order order : passing) {
      client.addWaiting(-order.frame.sizeBytes());
      if (!refused) {
        carryOut(order);
      }
    }
  }

  private void watchLane() {
    if (awaitingLane && !watching && !acknowledgementsPass && client.isOpen()) {
      watching = true;
      long seen = sends;
      line.postAfter(
          PATIENCE_MS,
          () -> {
            watching = false;
            if (awaitingLane && sends == seen && client.isOpen()) {
              letAcknowledgementsPass();
            }
            watchLane();
          });
    }
  }

  void advance() {
    if (lastWords != null && writer.isIdle()) {
      lastWords.run();
    }
    while (!waiting.isEmpty()
        && !awaitingLane
        && !refused
        && client.isOpen()
        && carryOut(waiting.getFirst())) {
      client.addWaiting(-waiting.removeFirst().frame.sizeBytes());
    }
  }

  /** Returns false if it must wait for its destination to take sends again, or for the socket. */
  private boolean carryOut(Order order) {
    StompFrame frame = order.frame;
    if (!writer.isIdle() && awaitsLargeFrame(frame)) {
      return false;
    }
    try {
      switch (frame.command()) {
        case SEND -> {
          return send(order);
        }
        case SUBSCRIBE -> subscriptions.subscribe(frame, order.done);
        case UNSUBSCRIBE -> subscriptions.unsubscribe(frame, order.done);
        case ACK, NACK -> settle(order);
        case BEGIN -> begin(order);
        case COMMIT, ABORT -> end(order);
        case DISCONNECT -> disconnect(order);
        default -> throw StompFrame.bad("A connected client cannot send " + frame.command() + ".");
      }
    } catch (RefusedException e) {
      refuseSoon(e, frame.get("receipt"));
    }
    return true;
  }

  /** A subscription lasts while its message is being written, since it answers for that memory. */
  private static boolean awaitsLargeFrame(StompFrame frame) {
    return frame.command() == StompCommand.UNSUBSCRIBE
        || (frame.command() == StompCommand.DISCONNECT && frame.get("receipt") != null);
  }

  private boolean send(Order order) throws RefusedException {
    StompFrame frame = order.frame;
    Address destination = conversions.address(frame.require("destination"));
    if (client.isGateClosed(destination)) {
      letAcknowledgementsPass();
      return false;
    }
    acknowledgementsPass = false;
    sends++;
    Transaction transaction = transactions.of(frame);
    Lane.Manner plain =
        frame.get("receipt") == null ? Lane.Manner.UNCONFIRMED : Lane.Manner.CONFIRMED;
    Lane way = transaction == null ? lane : transaction.lane();
    way.send(
        conversions.toNative(frame, destination),
        transaction == null ? plain : Lane.Manner.TRANSACTED,
        new Reply(frame.get("receipt"), order.done));
    if (way.isBusy()) {
      awaitingLane = true;
      way.then(
          () -> {
            awaitingLane = false;
            acknowledgementsPass = false;
            advance();
          });
      watchLane();
    }
    return true;
  }

  private void settle(Order order) throws RefusedException {
    Transaction transaction = transactions.of(order.frame);
    Subscription.Settled settled = subscriptions.settle(order.frame);
    boolean accepts = order.frame.command() == StompCommand.ACK;
    if (settled != null && accepts) {
      settled.accept(transaction == null ? null : transaction.lane());
    } else if (settled != null) {
      boolean rejects = order.frame.get("requeue") != null && !order.frame.flag("requeue");
      if (transaction == null) {
        settled.refuse(rejects);
      } else {
        transactions.refuseIn(transaction, settled, rejects);
      }
    }
    if (transaction == null && order.frame.get("receipt") != null) {
      client.core().sync(true, order.done);
    } else {
      order.done.run();
    }
  }

  private void begin(Order order) throws RefusedException {
    transactions.begin(order.frame);
    order.done.run();
  }

  private void end(Order order) throws RefusedException {
    Transaction transaction = transactions.remove(order.frame);
    boolean commits = order.frame.command() == StompCommand.COMMIT;
    if (commits) {
      transaction.lane().commit(new Reply(order.frame.get("receipt"), order.done));
    } else {
      transaction.lane().rollBack();
      order.done.run();
    }
    transaction.sequels().forEach(sequel -> sequel.accept(commits && !refused));
  }

  private void disconnect(Order order) {
    subscriptions.closeAll();
    client.close(
        () -> {
          order.done.run();
          dialogue.hangUp();
        });
  }

  /**
   * Carries out nothing more. The error follows the sync, so that each earlier frame has its
   * receipt first, and the client knows what was done. It does not call the core.
   */
  void refuseSoon(RefusedException refusal, @Nullable String receipt) {
    if (refused) {
      return;
    }
    refused = true;
    line.post(
        () -> {
          if (client.isOpen()) {
            client.core().sync(true, () -> line.post(() -> refuseOnceIdle(refusal, receipt)));
          }
        });
  }

  private void refuseOnceIdle(RefusedException refusal, @Nullable String receipt) {
    lastWords = () -> dialogue.refuse(refusal, receipt);
    if (!writer.isIdle()) {
      line.postAfter(LAST_WORDS_MS, lastWords);
    }
    advance();
  }

  private final class Reply implements Lane.Answer {
    private final @Nullable String receipt;
    private final Runnable done;

    Reply(@Nullable String receipt, Runnable done) {
      this.receipt = receipt;
      this.done = done;
    }

    @Override
    public void onSafe() {
      done.run();
    }

    @Override
    public void onRefused(ErrorCode code, String text) {
      refuseSoon(new RefusedException(code, text), receipt);
    }
  }
}
