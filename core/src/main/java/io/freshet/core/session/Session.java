package io.freshet.core.session;

import io.freshet.core.backlog.Backlog;
import io.freshet.core.backlog.Capacity;
import io.freshet.core.backlog.Consumer;
import io.freshet.core.backlog.Costs;
import io.freshet.core.backlog.Outlet;
import io.freshet.core.backlog.Reader;
import io.freshet.core.backlog.Return;
import io.freshet.core.backlog.Services;
import io.freshet.core.ledger.Recorder;
import io.freshet.core.live.LiveData;
import io.freshet.core.port.ConsumerLink;
import io.freshet.core.port.LiveLink;
import io.freshet.core.port.RefusedException;
import io.freshet.core.port.SessionLink;
import io.freshet.core.rules.LiveName;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Outcome;
import io.freshet.wire.Source;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One ordered stream of a client's sends and receives, with its open transaction. */
public final class Session {
  private final ClientConnection connection;
  private final Connections.Shared shared;
  private final Services services;
  private final SendMarks.Claim claim;
  private final Sender sender;
  private final Set<Consumer> consumers = new LinkedHashSet<>();
  private final Map<LiveData.Subscriber, Capacity.Lease> liveSubscribers = new LinkedHashMap<>(0);
  private final Capacity.Lease lease;
  private @Nullable Transaction transaction;
  private @Nullable Branch branch;

  /** What must commit before its acknowledgements so far are safe. */
  private long acknowledgedAt;

  Session(
      ClientConnection connection,
      Connections.Shared shared,
      SendMarks.Claim claim,
      SessionLink link) {
    this.connection = connection;
    this.shared = shared;
    this.services = shared.services();
    this.claim = claim;
    this.lease = connection.take(Capacity.Kind.SESSION, Costs.SESSION_BYTES);
    this.sender = new Sender(connection, shared, claim, link);
  }

  /** Gives the number of the last commit under this session's key, or 0, once that is certain. */
  public void whenResumed(LongConsumer lastCommit) {
    long number = claim.mark.lastCommit();
    if (claim.logged) {
      services.recorder().whenCommitted(() -> lastCommit.accept(number));
    } else {
      lastCommit.accept(number);
    }
  }

  /**
   * Sends a message that has passed {@code MessageFormat.check}, or the head of a large one.
   *
   * @param sequence rises with each send and commit; one that does not is a repeat
   * @param confirm whether the link is to hear when the message is safe
   */
  public void send(long sequence, byte[] message, boolean confirm, boolean transacted) {
    sender.send(sequence, message, confirm, transacted ? transaction() : null);
  }

  /** Takes the next bytes after the head of the session's next message. */
  public void sendPart(int messageBytes, boolean persistent, byte[] part) {
    sender.sendPart(messageBytes, persistent, part);
  }

  /** Opens a subscriber with no credit, or returns null if the source is not one of live data. */
  public LiveData.@Nullable Subscriber subscribeLive(Source source, LiveLink link)
      throws RefusedException {
    LiveName name = services.rules().liveNames().resolve(source.address());
    if (name == null || source.mode() != Source.Mode.PLAIN) {
      return null;
    }
    long bytes = checkConsumer(source, true);
    Reader reader = new Reader(services.serials().next(), source, claim.sessionKey);
    LiveData.Subscriber subscriber = shared.live().subscribe(reader, name, connection.user(), link);
    liveSubscribers.put(subscriber, connection.take(Capacity.Kind.CONSUMER, bytes));
    return subscriber;
  }

  public void closeLive(LiveData.Subscriber subscriber) {
    Capacity.Lease place = liveSubscribers.remove(subscriber);
    if (place != null) {
      place.release();
    }
    subscriber.close();
  }

  /** Opens a consumer, with no credit. */
  public Consumer subscribe(Source source, ConsumerLink link) throws RefusedException {
    return subscribe(source, false, link);
  }

  /** The same. The name of a global subscription is outside the connection's client id. */
  public Consumer subscribe(Source source, boolean global, ConsumerLink link)
      throws RefusedException {
    long bytes = checkConsumer(source, source.address().isQueue());
    long copyBytes =
        source.mode() == Source.Mode.BROWSE || source.selector() != null
            ? shared
                .destinations()
                .existingQueue(source.address())
                .map(Backlog::candidateBytes)
                .orElse(0L)
            : 0;
    services.capacity().checkCopy(copyBytes);
    Consumer consumer =
        shared
            .destinations()
            .subscribe(source, connection.identity(global), claim.sessionKey, link);
    consumer.setLease(connection.take(Capacity.Kind.CONSUMER, bytes));
    consumer.lease().addCopy(copyBytes);
    consumers.add(consumer);
    return consumer;
  }

  /** Checks that there is room for a consumer, and returns its size. */
  private long checkConsumer(Source source, boolean compiles) throws RefusedException {
    connection.checkRoom(Capacity.Kind.CONSUMER);
    long bytes = Costs.ofConsumer(source, compiles);
    if (!Costs.isSmall(bytes)) {
      services.capacity().checkMemory(bytes);
    }
    return bytes;
  }

  /** Runs the action once a crash would not undo the consumer's subscription. */
  public void whenSubscribed(Consumer consumer, Runnable action) {
    if (consumer.backlog().durability().isDefinitionPending()) {
      services.recorder().whenCommitted(action);
    } else {
      action.run();
    }
  }

  public void report(Consumer consumer, Outcome outcome, long[] ids) {
    switch (outcome) {
      case DONE -> {
        consumer.acknowledge(ids);
        acknowledgedAt = services.recorder().position();
      }
      case EXPIRED -> consumer.expire(ids);
      case HELD -> transaction().hold(consumer, ids);
    }
  }

  /** Holds messages that were delivered to a consumer of another session. */
  public void adopt(Consumer consumer, long[] ids) {
    transaction().adopt(consumer, ids);
  }

  /** Acknowledges some of what the session holds from a consumer, which may have closed. */
  public void release(Consumer consumer, long[] ids) {
    if (transaction != null) {
      transaction.release(consumer.backlog(), ids);
      acknowledgedAt = services.recorder().position();
    }
  }

  boolean holdsFrom(Consumer consumer) {
    return transaction != null && transaction.holdsFrom(consumer);
  }

  public void closeConsumer(Consumer consumer) {
    if (consumers.remove(consumer)) {
      consumer.lease().release();
    }
    consumer.close(Return.UNSEEN);
    if (transaction != null) {
      transaction.onClosed(consumer);
    }
  }

  /**
   * Makes the transacted sends visible and removes what the session holds.
   *
   * @param done runs when that is safe
   * @throws RefusedException if a send had been refused, and all was rolled back instead
   */
  public void commit(long sequence, Runnable done) throws RefusedException {
    checkCommit(sequence);
    Transaction ending = ownTransaction();
    ending.publish();
    String refusal = ending.refusal();
    if (refusal != null) {
      claim.mark.onSend(sequence);
      rollBack();
      throw new RefusedException(
          ErrorCode.ROLLED_BACK,
          "The transaction was rolled back, because a send was refused. " + refusal);
    }
    transaction = null;
    ending.stage();
    Recorder recorder = services.recorder();
    boolean coversAcknowledgements = ending.isLogged() || recorder.isCommitted(acknowledgedAt);
    ending.commit(
        claim, sequence, coversAcknowledgements ? done : () -> recorder.whenCommitted(done));
  }

  /** Checks that a commit is new, and returns the mark that it is to move. */
  SendMarks.Claim checkCommit(long sequence) throws RefusedException {
    if (claim.mark.covers(sequence)) {
      throw new RefusedException(
          ErrorCode.ILLEGAL_STATE, "This commit is late or repeated, and has ended nothing.");
    }
    return claim;
  }

  /** Puts the session's work in an XA branch, or with null, back in its own transaction. */
  void workIn(@Nullable Branch newBranch) {
    branch = newBranch;
    sender.setInBranch(newBranch != null);
  }

  @Nullable Branch branch() {
    return branch;
  }

  ClientConnection connection() {
    return connection;
  }

  /** Those that are open. */
  Stream<Outlet> consumers() {
    return Stream.<Outlet>concat(consumers.stream(), liveSubscribers.keySet().stream())
        .filter(consumer -> !consumer.isClosed());
  }

  boolean owns(Consumer consumer) {
    return consumers.contains(consumer);
  }

  /** Drops the transacted sends, and has what the session holds delivered again. */
  public void rollBack() {
    rollBack(Return.FAILED);
  }

  private void rollBack(Return why) {
    sender.discardUpload();
    if (transaction != null) {
      transaction.rollBack(consumer -> true, why);
      transaction = null;
    }
  }

  public void close() {
    connection.onClosed(this);
    end(Return.UNSEEN);
  }

  /** Ends the session as a lost link would, so that its key remembers the last commit. */
  public void suspend() {
    connection.onClosed(this);
    end(Return.INTERRUPTED);
  }

  /**
   * Ends the session.
   *
   * @param why how its prefetch comes back. Unless that is unseen, the link was lost, and the
   *     session may resume
   */
  void end(Return why) {
    boolean linkLost = why != Return.UNSEEN;
    // What the application is known to have had is likelier to have killed it than what came next.
    Transaction open = branch == null ? transaction : branch.transaction();
    Return prefetch =
        why == Return.LOST && open != null && open.holdsAny() ? Return.INTERRUPTED : why;
    consumers.forEach(consumer -> consumer.close(prefetch));
    consumers.forEach(consumer -> consumer.lease().release());
    consumers.clear();
    liveSubscribers.keySet().forEach(LiveData.Subscriber::close);
    liveSubscribers.values().forEach(Capacity.Lease::release);
    lease.release();
    liveSubscribers.clear();
    if (branch != null) {
      branch.leave(this);
    }
    rollBack(linkLost ? why : Return.FAILED);
    sender.close();
    if (linkLost && connection.mayResume()) {
      shared.marks().leave(claim);
    } else {
      shared.marks().forget(claim);
    }
  }

  private Transaction transaction() {
    return branch == null ? ownTransaction() : branch.transaction();
  }

  private Transaction ownTransaction() {
    if (transaction == null) {
      transaction = new Transaction(services);
    }
    return transaction;
  }
}
