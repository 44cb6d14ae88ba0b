package io.freshet.core.backlog;

import io.freshet.core.ids.IdSet;
import io.freshet.core.ids.PriorityIds;
import io.freshet.core.ledger.Definition;
import io.freshet.core.ledger.StoredBacklog;
import io.freshet.core.message.Entry;
import io.freshet.core.port.ConsumerLink;
import io.freshet.core.port.Count;
import io.freshet.core.port.Limit;
import io.freshet.core.port.Limits;
import io.freshet.core.port.Views.BacklogView;
import io.freshet.core.rules.Policy;
import io.freshet.core.time.Scheduler;
import io.freshet.expression.Selector;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one queue or subscription, from their arrival until they are consumed. Each is
 * {@link Waiting} or <em>out</em>: with a consumer, held by a transaction, or being moved. {@link
 * Exits} ends the latter.
 *
 * <p>The ledger has the reference to a message that is logged here; this has those to the others.
 */
public final class Backlog {
  /** How long a backlog goes unused before that is acted on, so that brief gaps cost nothing. */
  private static final long IDLE_MS = 2000;

  final Services services;
  final Waiting waiting;
  final Dispatcher dispatcher;
  final Durability durability;
  final Redelivery redelivery;
  final Exits exits = new Exits(this);
  final Roster.Line line;

  /** Messages up to this id must pass the {@link Screen}. */
  long screenUpTo;

  /** See {@link BacklogView#progressAtMs}. */
  long progressAtMs;

  private final long serial;
  private final Definition definition;
  private final boolean bounded;
  private final Load load;
  private final Capacity.Lease lease;
  private final Tally tally = new Tally();
  private final Scheduler.Task lagCheck;
  private Runnable onLastConsumerGone = () -> {};
  private Policy policy;
  private String owner = "";
  private int transactions;
  private long addedAtMs;
  private long readAtMs;
  private boolean closed;

  public Backlog(Definition definition, Services services) {
    this.definition = definition;
    this.services = services;
    this.serial = services.serials().next();
    this.bounded = !definition.isQueue() && !definition.isDurable();
    this.policy = services.rules().policy(definition.source().address());
    this.lease = services.capacity().take(Capacity.Kind.DESTINATION, Costs.ofBacklog(definition));
    this.load = new Load(services.scheduler(), services.roster());
    this.waiting = new Waiting(this, services);
    this.dispatcher = new Dispatcher(waiting.ready, services);
    this.durability = new Durability(definition, services);
    this.redelivery = new Redelivery(this, services);
    this.lagCheck = services.scheduler().task(this::closeIfTooFarBehind);
    this.addedAtMs = services.nowMs();
    this.progressAtMs = addedAtMs;
    this.line = services.roster().enroll(this);
    dispatcher.setExclusive(policy.exclusive());
  }

  /**
   * Takes up what an earlier run of the broker left.
   *
   * @param held those of its messages that prepared transactions have received
   */
  public void restore(StoredBacklog stored, IdSet held) {
    durability.restore(stored.key());
    redelivery.restore(stored);
    owner = stored.owner();
    stored
        .ids()
        .forEach(
            id -> {
              long entry = services.table().entry(id);
              load.onAdded(Entry.sizeBytes(entry));
              if (held.contains(id)) {
                return;
              }
              if (redelivery.isSpent(id)) {
                exits.deadLetter(id, DeadLetters.Reason.MAX_REDELIVERY);
              } else {
                waiting.add(id, entry);
              }
            });
    screenAgain();
  }

  public long serial() {
    return serial;
  }

  public Definition definition() {
    return definition;
  }

  public Durability durability() {
    return durability;
  }

  public Exits exits() {
    return exits;
  }

  public Load load() {
    return load;
  }

  public BacklogView view() {
    long oldest = waiting.ready.lowestId();
    Arrivals arrivals = services.arrivals();
    return new BacklogView(
        serial,
        definition.source(),
        definition.clientId(),
        owner,
        depth(),
        load.sizeBytes(),
        consumerCount(),
        tally.toMap(),
        oldest == IdSet.NONE ? 0 : arrivals.atMs(oldest),
        oldest != IdSet.NONE && arrivals.isRestored(oldest),
        waiting.dueCount() == 0 ? 0 : progressAtMs,
        addedAtMs);
  }

  /** That of its queue, or of all the topics that its subscription matches. */
  public Policy policy() {
    return policy;
  }

  /** The user that a subscription belongs to; empty if it has none yet. */
  public String owner() {
    return owner;
  }

  public void setOwner(String user) {
    owner = user;
    line.touch();
    durability.own(user);
    screenAgain();
  }

  public void onRulesChanged() {
    line.stir();
    policy = services.rules().policy(definition.source().address());
    dispatcher.setExclusive(policy.exclusive());
    screenAgain();
  }

  private void screenAgain() {
    boolean screens = Screen.isNeeded(definition.source(), services.rules());
    screenUpTo = screens ? services.recorder().lastId() : 0;
    waiting.retryWithheld();
  }

  /** Counts something here and in the broker's totals. */
  public void count(Count count, long amount) {
    if (count == Count.CONSUMED && amount > 0) {
      progressAtMs = services.nowMs();
    }
    countHere(count, amount);
    services.totals().add(count, amount);
  }

  /** Counts something that the caller adds to the broker's totals. */
  public void countHere(Count count, long amount) {
    tally.add(count, amount);
    line.touch();
  }

  /** How many messages it has, wherever they are. */
  public long depth() {
    return load.depth();
  }

  public boolean isClosed() {
    return closed;
  }

  public int consumerCount() {
    return dispatcher.consumerCount();
  }

  public boolean hasConsumers() {
    return consumerCount() > 0;
  }

  /** Whether it has one consumer at a time, which a delayed redelivery therefore holds up. */
  boolean keepsOrder() {
    return definition.isQueue() ? policy.exclusive() : !definition.source().mode().isShared();
  }

  /** About how much memory its sets of ids take, here and in the ledger. */
  public long footprintBytes() {
    long own = waiting.ready.footprintBytes() + redelivery.footprintBytes();
    return (durability.isDurable() ? 2 * own : own)
        + waiting.footprintBytes()
        + dispatcher.footprintBytes();
  }

  /** What a browser, or a consumer with a selector, takes to note the messages that are here. */
  public long candidateBytes() {
    return waiting.ready.footprintBytes();
  }

  public void whenLastConsumerGoes(Runnable action) {
    onLastConsumerGone = action;
  }

  /** Opens a consumer, or a browser, which is shown the messages that are here now. */
  public Consumer open(Reader reader, @Nullable Selector selector, ConsumerLink link) {
    Consumer consumer = new Consumer(this, reader, selector, link);
    if (!hasConsumers()) {
      progressAtMs = services.nowMs();
    }
    dispatcher.add(consumer);
    line.stir();
    return consumer;
  }

  void onConsumerClosed(Consumer consumer) {
    readAtMs = services.nowMs();
    dispatcher.remove(consumer);
    line.touch();
    if (!hasConsumers() && !closed) {
      onLastConsumerGone.run();
    }
  }

  /** Prepares for a message that is about to be logged here, and returns the backlog's key. */
  public long expect(long id) {
    if (hasConsumers()) {
      durability.exposeAhead(id); // Shares the message's sync, so its delivery needs no other.
    }
    return durability.define();
  }

  /** Has the oldest messages make way, within this policy, for those that are on their way. */
  public void discardOldAbove(Policy bounds) {
    waiting.trimTo(bounds);
  }

  /** Adds a message for which its {@link Load} has a reservation. */
  public void addReserved(long id) {
    load.unreserve(1, Entry.sizeBytes(services.table().entry(id)));
    add(id);
  }

  public void cancelReservations(long count, long bytes) {
    load.unreserve(count, bytes);
    if (load.isSettled()) {
      waiting.trimTo(null);
    }
  }

  /** Adds a message. If it is not logged here, this takes over a reference to it. */
  public void add(long id) {
    if (closed) {
      services.store().release(id);
      return;
    }
    if (bounded && isTooFarBehind()) {
      lagCheck.runSoon(); // Not now: the caller may be walking the subscriptions.
    }
    long entry = services.table().entry(id);
    load.onAdded(Entry.sizeBytes(entry));
    count(Count.ADDED, 1);
    addedAtMs = services.nowMs();
    waiting.add(id, entry);
  }

  private boolean isTooFarBehind() {
    Limits limits = services.limits();
    return load.sizeBytes() > limits.subscriberBacklogBytes()
        || depth() > limits.maxMessagesPerHolder();
  }

  private void closeIfTooFarBehind() {
    if (depth() > 1 && isTooFarBehind()) {
      services.capacity().count(Limit.SUBSCRIBER_BACKLOG);
      dispatcher.failAll(
          ErrorCode.LIMIT,
          ("The broker closed %s, which fell %d messages (%d bytes) behind. Consume faster, make"
                  + " the subscription durable, or raise max_subscriber_backlog and the heap.")
              .formatted(definition, depth(), load.sizeBytes()));
    }
  }

  /** Whether the ledger has this message here. */
  public boolean isLogged(long entry) {
    return durability.isDurable() && Entry.isLogged(entry);
  }

  /** The messages that a consumer could take now. */
  public IdSet readyIds() {
    return waiting.ready.copyIds();
  }

  public boolean isReady(long id) {
    return waiting.ready.contains(
        PriorityIds.place(Entry.priority(services.table().entry(id)), id));
  }

  /** Takes a message out if it is ready, and returns whether it was. */
  public boolean take(long id) {
    return waiting.take(id);
  }

  /** Takes out all that nobody holds. */
  public IdSet takeWaiting() {
    IdSet ids = waiting.takeAll();
    dispatcher.resume();
    redelivery.onDelaysEnded();
    return ids;
  }

  /** Keeps logged messages from leaving until the returned action has run. */
  public Runnable holdLogged() {
    return dispatcher.holdLogged();
  }

  /** Sets aside a message that is out, until the rules change or the broker restarts. */
  public void withhold(long id) {
    waiting.withhold(id);
  }

  /** Where its dead letters go, which is never here: a wildcard may give a queue its own name. */
  @Nullable Address deadLetterQueue() {
    Address own = definition.source().address();
    Address named = own.equals(policy.deadLetter()) ? Policy.UNDELIVERED : policy.deadLetter();
    return own.equals(named) ? null : named;
  }

  /** Keeps the backlog from being taken for unused while a transaction has a part in it. */
  public void onTransactionJoined() {
    transactions++;
    line.stir();
  }

  public void onTransactionEnded() {
    transactions--;
    readAtMs = services.nowMs();
  }

  /** Whether nobody has used it for a while, and none of its messages is out or on its way in. */
  public boolean isIdle() {
    return isUnread() && services.nowMs() - addedAtMs >= IDLE_MS && load.isSettled();
  }

  /** Whether none of its messages has been with a client for a while. */
  public boolean isUnread() {
    return !dispatcher.hasConsumersOrBrowsers()
        && transactions == 0
        && services.nowMs() - readAtMs >= IDLE_MS;
  }

  /** Ends the backlog and drops its messages. Any consumer that is left fails for this reason. */
  public void close(ErrorCode code, String text) {
    lease.release();
    line.strike();
    closed = true;
    dispatcher.failAll(code, text);
    services.store().releaseAll(waiting.takeAll(), durability.isDurable());
    durability.drop();
    load.onClosed();
  }
}
