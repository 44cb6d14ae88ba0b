package io.freshet.benchmarks.load;

import static io.freshet.benchmarks.load.Ledger.require;
import static jakarta.jms.DeliveryMode.PERSISTENT;

import jakarta.jms.JMSException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Fills a queue, or drains it while a producer goes on, as its {@link Assignment} says. The broker
 * is restarted between the two.
 */
public final class ColdDrain {
  /** Each has a process of its own. */
  public enum Phase {
    FILL,
    DRAIN
  }

  private static final int MESSAGES = Integer.getInteger("messages", 200_000);
  private static final int COMMIT_EVERY = 1000;
  private static final long PATIENCE_SECONDS = 30;

  private final NumberedQueue queue;
  private final Ledger ledger = new Ledger();
  private final Meter meter = new Meter(ledger);
  private final AtomicLong confirmed = new AtomicLong();
  private final CountDownLatch producing = new CountDownLatch(1);
  private final CountDownLatch drained = new CountDownLatch(1);

  private ColdDrain(Assignment assignment) {
    require(MESSAGES > 0, "messages must be at least 1");
    queue = new NumberedQueue(assignment.factory(), Workload.COLD_DRAIN);
  }

  public static void main(String[] arguments) {
    Assignment.carryOut(
        arguments,
        assignment ->
            switch (Phase.valueOf(assignment.traffic())) {
              case FILL -> new ColdDrain(assignment).fill();
              case DRAIN -> new ColdDrain(assignment).drain();
            });
  }

  private String fill() throws JMSException {
    NumberedQueue.Sender sender = queue.sender(PERSISTENT, /* transacted= */ true);
    long startNs = System.nanoTime();
    for (long sequence = 1; sequence <= MESSAGES; sequence++) {
      sender.send(sequence);
      if (sequence % COMMIT_EVERY == 0 || sequence == MESSAGES) {
        sender.session().commit();
      }
    }
    return "fill_rate=" + perSecond(MESSAGES, System.nanoTime() - startNs);
  }

  private String drain() throws JMSException, InterruptedException {
    for (long sequence = 1; sequence <= MESSAGES; sequence++) {
      ledger.onSend(sequence, 1);
    }
    Ledger.Step consume =
        queue.listener(
            ledger,
            sequence -> {
              if (sequence == MESSAGES) {
                drained.countDown();
              }
            });
    NumberedQueue.Sender sender = queue.sender(PERSISTENT, /* transacted= */ false);
    meter.start(() -> keepSending(sender));
    await(producing, "no send was confirmed");

    long sends = confirmed.get();
    long startNs = System.nanoTime();
    consume.run();
    await(drained, "the backlog stopped coming");
    long elapsedNs = System.nanoTime() - startNs;
    sends = confirmed.get() - sends;
    meter.finish();
    return "rate=" + perSecond(MESSAGES, elapsedNs) + " send_rate=" + perSecond(sends, elapsedNs);
  }

  private void keepSending(NumberedQueue.Sender sender) throws JMSException {
    for (long sequence = MESSAGES + 1L; meter.isSending(); sequence++) {
      ledger.onSend(sequence, 1);
      sender.send(sequence);
      confirmed.incrementAndGet();
      producing.countDown();
    }
  }

  /** Waits for as long as messages arrive. */
  private void await(CountDownLatch event, String otherwise) throws InterruptedException {
    for (long seen = ledger.received();
        !event.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
        seen = ledger.received()) {
      ledger.requireNoFailure();
      require(ledger.received() > seen, otherwise);
    }
  }

  private static long perSecond(long count, long elapsedNs) {
    return Math.round(count * 1e9 / elapsedNs);
  }
}
