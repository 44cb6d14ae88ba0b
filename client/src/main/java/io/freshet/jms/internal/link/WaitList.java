package io.freshet.jms.internal.link;

import java.util.ArrayList;
import java.util.List;

/** The threads that wait for one condition. What guards the condition guards this. */
public final class WaitList {
  private final List<Waiter> waiters = new ArrayList<>(2);

  /** Adds the calling thread, which must leave the monitor before it waits. */
  public Waiter enlist(Link link) {
    if (!waiters.isEmpty()) {
      waiters.removeIf(Waiter::isOver);
    }
    Waiter waiter = link.newWaiter();
    add(waiter);
    return waiter;
  }

  void add(Waiter waiter) {
    waiters.add(waiter);
  }

  public void signalAll() {
    while (!waiters.isEmpty()) {
      waiters.remove(waiters.size() - 1).signal();
    }
  }
}
