package io.freshet.benchmarks.load;

import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts what the broker owes and what it has delivered. Any thread may call it. */
final class Ledger implements CompletionListener {
  interface Step {
    void run() throws JMSException;
  }

  private final LongAdder owed = new LongAdder();
  private final LongAdder owedSum = new LongAdder();
  private final LongAdder received = new LongAdder();
  private final LongAdder receivedSum = new LongAdder();
  private final LongAdder unconfirmed = new LongAdder();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  void onSend(long sequence, int copies) {
    owed.add(copies);
    owedSum.add(sequence * copies);
  }

  void onReceive(long sequence) {
    receivedSum.add(sequence);
    received.increment();
  }

  /** For sends that were entered with the sequence 0. */
  void onReceiveMany(long count) {
    received.add(count);
  }

  void expectConfirmation() {
    unconfirmed.increment();
  }

  @Override
  public void onCompletion(Message message) {
    unconfirmed.decrement();
  }

  @Override
  public void onException(Message message, Exception e) {
    failure.set(e);
  }

  long received() {
    return received.sum();
  }

  long inFlight() {
    return Math.max(owed.sum() - received.sum(), unconfirmed.sum());
  }

  /** Keeps a failure on another thread for {@link #verify}. */
  void guard(Step step) {
    try {
      step.run();
    } catch (Throwable e) {
      failure.compareAndSet(null, e);
    }
  }

  /** Waits for what is in flight, and throws unless every send was confirmed and arrived once. */
  void verify(long patienceMs) throws InterruptedException {
    long deadlineNs = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(patienceMs);
    while (inFlight() > 0 && failure.get() == null && System.nanoTime() - deadlineNs < 0) {
      Thread.sleep(10);
    }
    requireNoFailure();
    require(unconfirmed.sum() == 0, "sends never confirmed");
    require(
        received.sum() == owed.sum() && receivedSum.sum() == owedSum.sum(),
        "owed " + owed + " deliveries, received " + received);
  }

  void requireNoFailure() {
    if (failure.get() != null) {
      throw new AssertionError(failure.get());
    }
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }
}
