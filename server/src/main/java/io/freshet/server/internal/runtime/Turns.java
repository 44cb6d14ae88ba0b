package io.freshet.server.internal.runtime;

import io.freshet.core.Broker;
import io.freshet.server.internal.protocol.Owner;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The owner thread as one broker and its adapters see it. In a turn it takes all that has arrived,
 * lets the core end its turn, and flushes each touched socket once. Once it is retired, whatever is
 * still posted for that broker is dropped.
 */
final class Turns implements Owner {
  private final OwnerLoop loop;
  private final ArrayDeque<Runnable> afterTurn = new ArrayDeque<>();

  /** Null before the first turn, and once retired. */
  private @Nullable Broker broker;

  private boolean retired;

  /** Netty would log what an action throws and go on, but the core must not run after a fault. */
  private @Nullable Throwable failure;

  Turns(OwnerLoop loop) {
    this.loop = loop;
  }

  @Override
  public void post(Runnable action) {
    loop.execute(() -> guarded(action));
  }

  @Override
  public void run(Runnable action) {
    if (isCurrentThread()) {
      guarded(action);
    } else {
      post(action);
    }
  }

  @Override
  public void afterTurn(Runnable action) {
    afterTurn.addLast(action);
  }

  @Override
  public boolean isCurrentThread() {
    return loop.eventLoop().inEventLoop();
  }

  @Override
  public void expectLull(long durationNs) {
    loop.sleepFor(durationNs);
  }

  private void guarded(Runnable action) {
    if (failure == null && !retired) {
      try {
        if (broker != null) {
          broker.advanceTo(loop.nowMs());
        }
        action.run();
      } catch (RuntimeException | Error e) {
        failure = e;
      }
    }
  }

  /**
   * Takes turns until the condition holds, and throws whatever the core threw.
   *
   * @param eager whether to poll for a moment before each sleep, as is worth it for clients
   */
  void driveUntil(Broker driven, boolean eager, BooleanSupplier done) throws Throwable {
    broker = driven;
    while (true) {
      if (failure != null) {
        throw failure;
      }
      loop.beginTurn();
      long nowMs = loop.nowMs();
      driven.advanceTo(nowMs);
      long dueMs = driven.endTurn();
      flush();
      if (done.getAsBoolean()) {
        return;
      }
      loop.awaitWork(dueMs, nowMs, eager);
    }
  }

  void flush() {
    for (Runnable action = afterTurn.pollFirst(); action != null; action = afterTurn.pollFirst()) {
      action.run();
    }
  }

  void retire() {
    retired = true;
    broker = null;
  }
}
