package io.freshet.core.backlog;

import io.freshet.core.ids.PriorityIds;
import io.freshet.core.time.Scheduler;
import io.freshet.expression.Selector;
import io.freshet.expression.SelectorIndex;
import io.freshet.wire.ErrorCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a backlog's consumers turns, the one served longest ago first. A message wakes only the
 * consumers that could take it, so those that wait cost nothing.
 */
final class Dispatcher {
  /** The most steps that one backlog takes before the sockets have a turn. */
  static final int SLICE = 4096;

  private static final Comparator<Courier> LONGEST_WAIT =
      (a, b) -> Long.compare(a.servedAt, b.servedAt);

  final Groups groups = new Groups();
  final Succession succession = new Succession();

  private final PriorityIds ready;
  private final Services services;
  private final Scheduler.Task task;
  private final Set<Courier> all = new LinkedHashSet<>();

  /** Those that may have something to do. */
  private final PriorityQueue<Courier> awake = new PriorityQueue<>(1, LONGEST_WAIT);

  /** Those with credit and no selector, which wait for any message. */
  private final PriorityQueue<Courier> hungry = new PriorityQueue<>(1, LONGEST_WAIT);

  private final List<Courier> matches = new ArrayList<>(0);

  /** Those with no selector that have declined a message, and so need to be offered each. */
  private final List<Courier> choosy = new ArrayList<>(0);

  private @Nullable SelectorIndex<Courier> selecting;
  private int consumerCount;
  private long clock;
  private boolean dispatching;
  private boolean paused;
  private int holds;
  private Scheduler.@Nullable Task resuming;

  Dispatcher(PriorityIds ready, Services services) {
    this.ready = ready;
    this.services = services;
    this.task = services.scheduler().task(this::dispatch);
  }

  int consumerCount() {
    return consumerCount;
  }

  long footprintBytes() {
    long bytes = groups.footprintBytes();
    for (Courier consumer : all) {
      bytes += consumer.picker.footprintBytes();
    }
    return bytes;
  }

  void setExclusive(boolean exclusive) {
    if (exclusive != succession.isExclusive()) {
      succession.setExclusive(exclusive);
      groups.clear();
      all.forEach(Courier::giveUpAssigned);
      wakeAll();
    }
  }

  /** Whether a consumer may take messages now. If not, it is woken when it may. */
  boolean mayServe(Courier consumer) {
    return !paused && succession.admits(consumer);
  }

  void pauseUntil(long timeMs) {
    paused = true;
    if (resuming == null) {
      resuming = services.scheduler().task(this::resume);
    }
    resuming.runBy(timeMs);
  }

  void resume() {
    if (paused) {
      paused = false;
      wakeAll();
    }
  }

  /** Keeps logged messages from leaving until the returned action has run. */
  Runnable holdLogged() {
    holds++;
    return () -> {
      holds--;
      wakeAll();
    };
  }

  boolean holdsLogged() {
    return holds > 0;
  }

  void wakeAll() {
    all.forEach(this::wake);
  }

  boolean hasConsumersOrBrowsers() {
    return !all.isEmpty();
  }

  void add(Courier consumer) {
    consumer.servedAt = ++clock;
    Selector selector = consumer.selector();
    if (consumer.isBrowser()) {
      consumer.picker.offerAll(ready);
      all.forEach(other -> other.showUnconsumed(consumer.picker));
    } else {
      consumerCount++;
      succession.onJoined(consumer);
      if (selector != null) {
        if (selecting == null) {
          selecting = new SelectorIndex<>();
        }
        selecting.add(consumer, selector);
        consumer.picker.offerAll(ready);
      }
    }
    all.add(consumer);
  }

  void remove(Courier consumer) {
    all.remove(consumer);
    choosy.remove(consumer);
    leaveQueue(consumer);
    if (!consumer.isBrowser()) {
      consumerCount--;
      groups.onGone(consumer);
      succession.onGone(consumer, all);
      if (selecting != null && consumer.selector() != null) {
        selecting.remove(consumer);
        selecting = selecting.isEmpty() ? null : selecting;
      }
      task.runSoon(); // It may have been woken for a message that another must now take.
    }
  }

  void onChoosy(Courier consumer) {
    choosy.add(consumer);
    wake(consumer);
  }

  private void leaveQueue(Courier consumer) {
    if (consumer.state == Courier.State.AWAKE) {
      awake.remove(consumer);
    } else if (consumer.state == Courier.State.HUNGRY) {
      hungry.remove(consumer);
    }
    consumer.state = Courier.State.ASLEEP;
  }

  void wake(Courier consumer) {
    if (consumer.state != Courier.State.AWAKE) {
      leaveQueue(consumer);
      consumer.state = Courier.State.AWAKE;
      awake.add(consumer);
      if (!dispatching) { // Asking from within a slice would start the next in the same turn.
        task.runSoon();
      }
    }
  }

  void onReady(long place) {
    if (!hungry.isEmpty()) {
      wakeHungriest();
      task.runSoon();
    }
    offer(place, choosy);
    if (selecting == null) {
      return;
    }
    byte[] message = services.store().bytes(PriorityIds.idOf(place));
    if (message != null) {
      selecting.match(message, matches);
    } else {
      all.stream().filter(c -> c.selector() != null && !c.isBrowser()).forEach(matches::add);
    }
    offer(place, matches);
    matches.clear();
  }

  private void offer(long place, List<Courier> consumers) {
    for (int i = 0; i < consumers.size(); i++) {
      consumers.get(i).picker.offer(place);
      consumers.get(i).picker.dropStaleCandidates();
      wake(consumers.get(i));
    }
  }

  private void wakeHungriest() {
    Courier consumer = hungry.remove();
    consumer.state = Courier.State.AWAKE;
    awake.add(consumer);
  }

  private void dispatch() {
    dispatching = true;
    dispatchSlice();
    dispatching = false;
  }

  private void dispatchSlice() {
    for (int steps = 0; steps < SLICE; ) {
      if (!hungry.isEmpty() && !ready.isEmpty() && hasWaitedLongest(hungry.element())) {
        wakeHungriest();
      }
      Courier consumer = awake.poll();
      if (consumer == null) {
        return;
      }
      Courier.Step step;
      do {
        step = consumer.step();
        if (step == Courier.Step.SERVED) {
          consumer.servedAt = ++clock;
        }
      } while (++steps < SLICE && step.goesOn() && awake.isEmpty() && hungry.isEmpty());
      if (step.goesOn()) {
        awake.add(consumer);
      } else if (step == Courier.Step.HUNGRY) {
        consumer.state = Courier.State.HUNGRY;
        hungry.add(consumer);
      } else {
        consumer.state = Courier.State.ASLEEP;
      }
    }
    task.runNextTurn();
  }

  private boolean hasWaitedLongest(Courier consumer) {
    return awake.isEmpty() || consumer.servedAt < awake.element().servedAt;
  }

  void failAll(ErrorCode code, String text) {
    List.copyOf(all).forEach(consumer -> consumer.fail(code, text));
  }
}
