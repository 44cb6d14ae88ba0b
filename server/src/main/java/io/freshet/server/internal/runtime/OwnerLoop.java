package io.freshet.server.internal.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.EventLoop;
import io.netty.channel.ManualIoEventLoop;
import java.time.InstantSource;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The owner thread's sockets, clock and sleep. It outlives each broker, which has its {@link
 * Turns}.
 */
final class OwnerLoop {
  private static final long UNTIL_WOKEN = 0;

  private final ManualIoEventLoop loop;
  private final Idler idler;
  private final AtomicBoolean woken = new AtomicBoolean();

  private final SteadyClock clock = new SteadyClock(InstantSource.system(), System::nanoTime);

  private @Nullable Future<?> alarm;
  private long alarmMs = Long.MAX_VALUE;

  OwnerLoop(Transport transport, Idler idler) {
    this.idler = idler;
    loop = new ManualIoEventLoop(Thread.currentThread(), transport.handlers());
  }

  EventLoop eventLoop() {
    return loop;
  }

  long nowMs() {
    return clock.nowMs();
  }

  /** Makes sure that another turn comes. Any thread may call this. */
  void wake() {
    if (!woken.getAndSet(true)) {
      execute(() -> {});
    }
  }

  void execute(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException stopped) {
      // The broker has stopped, and has no use for news.
    }
  }

  void sleepFor(long durationNs) {
    idler.sleepFor(durationNs);
  }

  /** Whatever wakes the owner from now on gets another turn. */
  void beginTurn() {
    woken.set(false);
  }

  /** Serves the sockets and runs what is posted, after sleeping if nothing is there or due. */
  void awaitWork(long dueMs, long nowMs, boolean eager) {
    if (dueMs <= nowMs) {
      loop.runNow();
      return;
    }
    setAlarm(dueMs, nowMs);
    if (!eager) {
      loop.run(UNTIL_WOKEN);
    } else if (!idler.poll(() -> loop.runNow() > 0)) {
      loop.run(UNTIL_WOKEN);
      idler.onWoken();
    }
  }

  /** Leaves an earlier alarm as it is: moving the kernel's timer would cost each turn a call. */
  private void setAlarm(long dueMs, long nowMs) {
    if (dueMs < alarmMs) {
      if (alarm != null) {
        alarm.cancel(false);
      }
      alarmMs = dueMs;
      Runnable ring = () -> alarmMs = Long.MAX_VALUE;
      alarm = loop.schedule(ring, dueMs - nowMs, MILLISECONDS);
    }
  }

  /** Serves the sockets alone, until the condition holds or the time is up. */
  void serveSocketsUntil(BooleanSupplier done, long timeoutMs) {
    for (long endMs = nowMs() + timeoutMs; !done.getAsBoolean() && nowMs() < endMs; ) {
      loop.run(MILLISECONDS.toNanos(5));
    }
  }

  /** Closes the sockets that are left, and the loop. */
  void close() {
    Future<?> closed = loop.shutdownGracefully(0, 0, MILLISECONDS);
    while (!closed.isDone()) {
      loop.runNow();
    }
  }
}
