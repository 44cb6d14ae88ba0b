package io.freshet.core.backlog;

import io.freshet.core.ids.IdSet;
import io.freshet.core.ids.PriorityIds;
import io.freshet.core.message.BodyLoader;
import io.freshet.core.message.Entry;
import io.freshet.core.message.MessageStore;
import io.freshet.core.message.MessageTable;
import io.freshet.core.port.ConsumerLink;
import io.freshet.expression.Selector;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one backlog's messages to one client, within its credit. This is the side of a {@link
 * Consumer} that the {@link Dispatcher} drives. The two are one object, so that a delivery follows
 * no further reference.
 */
abstract sealed class Courier implements Outlet permits Consumer {
  private static final int LEAST_READ_AHEAD = 32;
  private static final int MOST_READ_AHEAD = 2048;

  /** Which of its dispatcher's queues it is in. */
  enum State {
    ASLEEP,
    AWAKE,
    HUNGRY
  }

  /** What came of one step. */
  enum Step {
    SERVED,
    /** It did some work, and delivered nothing. */
    SKIPPED,
    /** It would take any message, and there is none. */
    HUNGRY,
    /** It can do nothing until it is woken. */
    ASLEEP;

    boolean goesOn() {
      return this == SERVED || this == SKIPPED;
    }
  }

  final Backlog backlog;
  final MessageTable table;
  final ConsumerLink link;
  final Picker picker;
  State state = State.ASLEEP;
  long servedAt;
  boolean closed;

  private final Reader reader;
  private final MessageStore store;
  private final @Nullable Selector selector;
  private final boolean browser;
  private final List<Runnable> whenCaughtUp = new ArrayList<>(0);

  /** Delivered, or being delivered, and not yet reported on. */
  private IdSet unreported = new IdSet();

  private long messageLimit;
  private long byteLimit;
  private long deliveredCount;
  private long deliveredBytes;

  /** Whether a suspect must go out alone, so that nothing may until all is reported on. */
  private boolean awaitingReports;

  private @Nullable Parts large;
  private boolean awaitingRead;
  private boolean browseEnded;

  Courier(Backlog backlog, Reader reader, @Nullable Selector selector, ConsumerLink link) {
    this.backlog = backlog;
    this.store = backlog.services.store();
    this.table = store.table();
    this.selector = selector;
    this.link = link;
    this.reader = reader;
    this.browser = reader.source().mode() == Source.Mode.BROWSE;
    this.picker = new Picker(backlog.waiting, browser || selector != null);
  }

  @Override
  public Reader reader() {
    return reader;
  }

  @Override
  public long deliveredCount() {
    return deliveredCount;
  }

  @Override
  public int unreportedCount() {
    return unreported.size();
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void setCredit(long newMessageLimit, long newByteLimit) {
    messageLimit = newMessageLimit;
    byteLimit = newByteLimit;
    if (state != State.HUNGRY) {
      wake();
    }
  }

  @Override
  public void revokeCredit() {
    messageLimit = deliveredCount;
    byteLimit = deliveredBytes;
  }

  @Override
  public void whenCaughtUp(Runnable action) {
    whenCaughtUp.add(action);
    if (closed) {
      caughtUp();
    }
    wake();
  }

  @Override
  public void wake() {
    if (!closed) {
      backlog.dispatcher.wake(this);
    }
  }

  boolean isUnreported(long id) {
    return unreported.contains(id);
  }

  /** Returns whether a message was delivered and not yet reported on, which it now is. */
  boolean report(long id) {
    if (awaitingReports) {
      wake();
    }
    return (large == null || id != large.headId()) && unreported.remove(id);
  }

  void giveUpAssigned() {
    IdSet assigned = new IdSet();
    picker.drainAssigned(assigned::add);
    backlog.exits.giveBack(assigned, Return.UNSEEN);
  }

  void takeBack(Return why) {
    endLarge();
    IdSet ids = unreported;
    unreported = new IdSet();
    backlog.exits.giveBack(ids, why);
  }

  boolean isBrowser() {
    return browser;
  }

  @Nullable Selector selector() {
    return selector;
  }

  /** Shows a browser the messages that this consumer has been given and has not yet consumed. */
  void showUnconsumed(Picker browserPicker) {
    picker.showAssigned(browserPicker);
    unreported.forEach(
        id -> browserPicker.offer(PriorityIds.place(Entry.priority(table.entry(id)), id)));
  }

  /** Does a bounded piece of work toward the next delivery. */
  Step step() {
    if (large != null) {
      return link.isWritable() ? continueLarge(large) : Step.ASLEEP;
    }
    if (!browser && mustWait()) {
      return rest();
    }
    long place = picker.peek();
    boolean hasCredit = deliveredCount < messageLimit && deliveredBytes < byteLimit;
    if (place == PriorityIds.END || !hasCredit) {
      if (browser && place == PriorityIds.END && !browseEnded) {
        browseEnded = true;
        link.onBrowseEnd();
      }
      caughtUp();
      return hasCredit && !picker.hasCandidates() ? Step.HUNGRY : Step.ASLEEP;
    }
    return link.isWritable() ? consider(place) : Step.ASLEEP;
  }

  private boolean mustWait() {
    awaitingReports = awaitingReports && !unreported.isEmpty();
    return awaitingReports
        || !backlog.dispatcher.mayServe(this)
        || backlog.redelivery.isRegrouping();
  }

  private Step rest() {
    caughtUp();
    return Step.ASLEEP;
  }

  private Step consider(long place) {
    long id = PriorityIds.idOf(place);
    long entry = table.entry(id);
    if (browser ? !Entry.isAlive(entry) : !picker.isAvailable(place)) {
      picker.pass(place);
      return Step.SKIPPED;
    }
    if (remainingMs(id, entry) < 0) {
      picker.pass(place);
      if (!browser) {
        picker.take(place, entry);
        backlog.exits.expire(id);
      }
      return Step.SKIPPED;
    }
    byte[] message = store.bytes(id);
    if (message == null) {
      return awaitBytes(id, () -> picker.readAhead(place, readAheadCount(), store.loader()));
    }
    if (!accepts(place, message)) {
      picker.pass(place);
      return Step.SKIPPED;
    }
    if (browser) {
      picker.pass(place);
    } else {
      Step step = claim(place, entry, message);
      if (step != Step.SERVED) {
        return step;
      }
    }
    if (Entry.isLarge(entry) && link.takesParts()) {
      large = new Parts(store, id);
    } else {
      deliver(id, entry, message);
    }
    return Step.SERVED;
  }

  /** Takes a message that it accepts, if nothing stands in the way. */
  private Step claim(long place, long entry, byte[] message) {
    long id = PriorityIds.idOf(place);
    if (id <= backlog.screenUpTo
        && !Screen.passes(message, reader.source(), backlog.owner(), backlog.services.rules())) {
      picker.take(place, entry);
      backlog.withhold(id);
      return Step.SKIPPED;
    }
    long heldUntilMs = backlog.redelivery.heldUntilMs(id, message);
    if (heldUntilMs != 0 && backlog.keepsOrder()) {
      backlog.dispatcher.pauseUntil(heldUntilMs);
      return rest();
    }
    if (heldUntilMs != 0) {
      picker.take(place, entry);
      backlog.waiting.delay(id, entry, heldUntilMs);
      return Step.SKIPPED;
    }
    Courier owner = backlog.dispatcher.groups.owner(message, this);
    if (owner != this && owner.accepts(place, message)) {
      picker.take(place, entry);
      owner.picker.assign(place);
      owner.wake();
      return Step.SKIPPED;
    }
    if (backlog.dispatcher.holdsLogged() && backlog.isLogged(entry)) {
      return Step.ASLEEP;
    }
    if (backlog.isLogged(entry) && !backlog.durability.expose(id)) {
      backlog.services.recorder().whenCommitted(this::wake);
      return Step.ASLEEP;
    }
    awaitingReports = backlog.redelivery.isSuspect(id);
    if (awaitingReports && !unreported.isEmpty()) {
      return rest();
    }
    picker.take(place, entry);
    unreported.add(id);
    return Step.SERVED;
  }

  private boolean accepts(long place, byte[] message) {
    return (selector == null || selector.matches(message)) && !picker.hasDeclined(place);
  }

  private Step continueLarge(Parts parts) {
    long id = parts.nextId();
    byte[] bytes = store.bytes(id);
    if (bytes == null) {
      return awaitBytes(id, parts::readAhead);
    }
    long entry = table.entry(parts.headId());
    if (id == parts.headId()) {
      deliver(id, entry, bytes);
      endLarge();
    } else {
      link.deliverPart(Entry.sizeBytes(entry), bytes);
      parts.advance();
    }
    return Step.SERVED;
  }

  private void endLarge() {
    if (large != null) {
      large.release();
      large = null;
    }
  }

  private void deliver(long id, long entry, byte[] message) {
    deliveredCount++;
    deliveredBytes += Entry.sizeBytes(entry);
    long remainingMs = remainingMs(id, entry);
    link.deliver(
        id, backlog.redelivery.deliveryCount(id), remainingMs < 0 ? 1 : remainingMs, message);
  }

  /** Returns 0 for a message that never expires, and less for one that has. */
  long remainingMs(long id, long entry) {
    long expiresAtMs = Entry.isTimed(entry) ? table.expiresAtMs(id) : 0;
    long remainingMs = expiresAtMs - backlog.services.nowMs();
    return expiresAtMs == 0 ? 0 : remainingMs > 0 ? remainingMs : -1;
  }

  private int readAheadCount() {
    long wanted = selector == null ? messageLimit - deliveredCount : MOST_READ_AHEAD;
    return (int) Math.max(LEAST_READ_AHEAD, Math.min(wanted, MOST_READ_AHEAD));
  }

  private Step awaitBytes(long id, Runnable readAhead) {
    BodyLoader loader = store.loader();
    String failure = loader.takeFailure(id);
    if (failure != null) {
      fail(ErrorCode.DAMAGED, "Cannot read a message of " + backlog.definition() + ": " + failure);
      return Step.ASLEEP;
    }
    if (!loader.isLoading(id)) {
      readAhead.run();
    }
    if (!awaitingRead) {
      awaitingRead = true;
      loader.awaitRead(this::onRead);
    }
    return Step.ASLEEP;
  }

  private void onRead() {
    awaitingRead = false;
    wake();
  }

  void caughtUp() {
    if (!whenCaughtUp.isEmpty()) {
      whenCaughtUp.forEach(Runnable::run);
      whenCaughtUp.clear();
    }
  }
}
