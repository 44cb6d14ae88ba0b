package io.freshet.server.internal.protocol;

import io.freshet.core.port.ConsumerLink;
import io.freshet.core.port.LiveLink;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.LiveFrame;
import java.util.Set;

/** Turns what the core has for one consumer into frames. */
final class ConsumerFrames implements ConsumerLink, LiveLink {
  private final int number;
  private final Outbox outbox;

  /** Where it leaves its number when it finds the socket full. */
  private final Set<Integer> stalled;

  ConsumerFrames(int number, Outbox outbox, Set<Integer> stalled) {
    this.number = number;
    this.outbox = outbox;
    this.stalled = stalled;
  }

  @Override
  public int number() {
    return number;
  }

  @Override
  public void send(LiveFrame frame) {
    outbox.send(frame);
  }

  @Override
  public boolean isWritable() {
    boolean writable = outbox.isWritable();
    if (!writable) {
      stalled.add(number);
    }
    return writable;
  }

  @Override
  public void deliver(long id, int deliveryCount, long remainingMs, byte[] message) {
    outbox.send(new BrokerFrame.Deliver(number, id, deliveryCount, remainingMs, message));
  }

  @Override
  public void deliverPart(int messageBytes, byte[] part) {
    outbox.send(new BrokerFrame.DeliverPart(number, messageBytes, part));
  }

  @Override
  public void onReset() {
    outbox.send(new BrokerFrame.Reset(number));
  }

  @Override
  public void onBrowseEnd() {
    outbox.send(new BrokerFrame.BrowseEnd(number));
  }

  @Override
  public void onFailed(ErrorCode code, String text) {
    outbox.send(new BrokerFrame.ConsumerFailed(number, code, text));
  }
}
