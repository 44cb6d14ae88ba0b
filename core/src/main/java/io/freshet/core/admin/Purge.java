package io.freshet.core.admin;

import io.freshet.core.backlog.Backlog;
import io.freshet.core.backlog.Return;
import io.freshet.core.backlog.Services;
import io.freshet.core.ids.IdSet;
import io.freshet.core.port.Count;
import io.freshet.core.time.Scheduler;
import java.util.function.LongConsumer;

/** Removes what waits in a backlog, a slice each turn. */
final class Purge {
  private static final int SLICE = 16_384;

  private final Backlog backlog;
  private final Services services;
  private final IdSet ids;
  private final long count;
  private final LongConsumer done;
  private final Scheduler.Task task;

  /** Until its sync a crash brings the messages back, so no later one may be delivered first. */
  private final Runnable release;

  Purge(Backlog backlog, Services services, LongConsumer done) {
    this.backlog = backlog;
    this.services = services;
    this.ids = backlog.takeWaiting();
    this.count = ids.size();
    this.done = done;
    this.task = services.scheduler().task(this::slice);
    this.release = backlog.holdLogged();
  }

  void start() {
    task.runSoon();
  }

  private void slice() {
    for (int n = 0; n < SLICE && !ids.isEmpty() && !backlog.isClosed(); n++) {
      backlog.exits().discard(ids.poll(), Count.PURGED);
    }
    if (backlog.isClosed()) {
      backlog.exits().giveBack(ids, Return.UNSEEN);
    } else if (!ids.isEmpty()) {
      task.runNextTurn();
      return;
    } else {
      backlog.durability().recordRemovals();
    }
    services.recorder().whenCommitted(release);
    services.recorder().whenCommitted(() -> done.accept(count));
  }
}
