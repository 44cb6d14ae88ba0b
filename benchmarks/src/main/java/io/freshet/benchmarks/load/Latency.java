package io.freshet.benchmarks.load;

import static io.freshet.benchmarks.load.Ledger.require;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sends at a fixed rate, and times each message from when it was due until its listener has read
 * it. A stall therefore counts against every message that it holds up, sent or not.
 */
public final class Latency {
  private static final long MAX_SAMPLES = 20_000_000;
  private static final long PATIENCE_MS = 30_000;

  private record Schedule(long firstSequence, long startNs, int rate) {
    long dueNs(long sequence) {
      return startNs + (sequence - firstSequence) * 1_000_000_000 / rate;
    }
  }

  private final Ledger ledger = new Ledger();
  private final NumberedQueue queue;
  private final NumberedQueue.Sender sender;
  private final int rate;
  private final long[] samplesNs;
  private long nextSequence = 1;
  private volatile @Nullable Schedule schedule;

  private Latency(Assignment assignment) throws JMSException {
    var workload = Workload.valueOf(assignment.traffic());
    boolean persistent = workload == Workload.DURABLE_LATENCY;
    rate = Integer.getInteger("rate", persistent ? 1000 : 10_000);
    long count = rate * assignment.durationMs() / 1000;
    require(count > 0 && count <= MAX_SAMPLES, "rate times seconds must be 1 to " + MAX_SAMPLES);
    samplesNs = new long[(int) count];
    queue = new NumberedQueue(assignment.factory(), workload);
    sender =
        queue.sender(
            persistent ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT,
            /* transacted= */ false);
  }

  public static void main(String[] arguments) {
    Assignment.carryOut(arguments, assignment -> new Latency(assignment).measure(assignment));
  }

  private String measure(Assignment assignment) throws JMSException, InterruptedException {
    queue.listener(ledger, this::onArrival).run();
    // The warm-up has a schedule of its own, so that a cold broker's arrears are not measured.
    send(rate * assignment.warmupMs() / 1000, assignment.warmupMs());
    long first = nextSequence;
    long startNs = System.nanoTime();
    boolean sentAll = send(samplesNs.length, 2 * assignment.durationMs());
    long managed = (nextSequence - first) * 1_000_000_000 / (System.nanoTime() - startNs);
    require(
        sentAll && keptUp(samplesNs, assignment.durationMs()),
        "the rate of " + rate + " a second was not held: about " + managed + " flowed");
    Arrays.sort(samplesNs);
    return "p50_us=%d p99_us=%d p99.9_us=%d max_us=%d"
        .formatted(microsAt(0.5), microsAt(0.99), microsAt(0.999), microsAt(1));
  }

  /** Waits until what it sent has arrived. False if the time ran out before it had sent all. */
  private boolean send(long count, long limitMs) throws JMSException, InterruptedException {
    var plan = new Schedule(nextSequence, System.nanoTime(), rate);
    schedule = plan;
    long end = nextSequence + count;
    for (long nowNs;
        nextSequence < end && (nowNs = System.nanoTime()) - plan.startNs < limitMs * 1_000_000; ) {
      long earlyNs = plan.dueNs(nextSequence) - nowNs;
      if (earlyNs > 0) {
        LockSupport.parkNanos(earlyNs); // Spinning would take a core from the broker.
      } else {
        ledger.onSend(nextSequence, 1);
        sender.send(nextSequence++);
      }
    }
    ledger.verify(PATIENCE_MS);
    return nextSequence == end;
  }

  /** The warm-up runs this code too, and its samples are overwritten. */
  private void onArrival(long sequence) {
    Schedule plan = schedule;
    if (plan == null) {
      throw new AssertionError("a message came before any was sent");
    }
    int index = (int) ((sequence - plan.firstSequence) % samplesNs.length);
    samplesNs[index] = System.nanoTime() - plan.dueNs(sequence);
  }

  /**
   * A broker that stalls catches up again, and one that is too slow falls ever further behind. So
   * some message of the last fifth must have been late by less than 1% of the run.
   */
  static boolean keptUp(long[] samplesNs, long durationMs) {
    return Arrays.stream(samplesNs, samplesNs.length * 4 / 5, samplesNs.length)
        .anyMatch(lateNs -> lateNs < durationMs * 10_000);
  }

  private long microsAt(double share) {
    return samplesNs[(int) Math.ceil(samplesNs.length * share) - 1] / 1000;
  }
}
