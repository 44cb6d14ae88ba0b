package io.freshet.core;

import io.freshet.core.admin.Desk;
import io.freshet.core.admin.OwnTopics;
import io.freshet.core.admin.Visits;
import io.freshet.core.backlog.Authority;
import io.freshet.core.backlog.Backlog;
import io.freshet.core.backlog.Capacity;
import io.freshet.core.backlog.Costs;
import io.freshet.core.backlog.Roster;
import io.freshet.core.backlog.Services;
import io.freshet.core.ids.IdSet;
import io.freshet.core.ledger.Ledger;
import io.freshet.core.ledger.Recorder;
import io.freshet.core.ledger.StoredBacklog;
import io.freshet.core.live.LiveData;
import io.freshet.core.live.Retained;
import io.freshet.core.message.MessageStore;
import io.freshet.core.port.Administration;
import io.freshet.core.port.ConnectionLink;
import io.freshet.core.port.Limit;
import io.freshet.core.port.Limits;
import io.freshet.core.port.RefusedException;
import io.freshet.core.port.Witness;
import io.freshet.core.routing.Destinations;
import io.freshet.core.rules.Login;
import io.freshet.core.rules.Rulebook;
import io.freshet.core.session.Branches;
import io.freshet.core.session.ClientConnection;
import io.freshet.core.session.Connections;
import io.freshet.core.session.CreditPool;
import io.freshet.core.session.Gates;
import io.freshet.core.session.Mover;
import io.freshet.core.session.SendMarks;
import io.freshet.core.time.Scheduler;
import io.freshet.log.Bookmark;
import io.freshet.log.Log;
import io.freshet.log.Spill;
import io.freshet.log.StateMachine;
import io.freshet.log.StorageException;
import io.freshet.wire.ByteReader;
import io.freshet.wire.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Function;

/**
 * The broker, driven in turns. In a turn its owner tells it the time, passes on all that the
 * clients have sent, calls {@link #endTurn}, and flushes what the links were given.
 */
public final class Broker {
  private static final long TIDY_PERIOD_MS = 1000;

  private final Log log;
  private final Spill spill;
  private final long runId;
  private final Capacity capacity;
  private final Roster roster;
  private final Gates gates = new Gates();
  private final Scheduler scheduler;
  private final MessageStore store;
  private final Ledger ledger;
  private final Recorder recorder;
  private final Destinations destinations;
  private final CreditPool creditPool;
  private final SendMarks marks;
  private final Branches branches;
  private final Connections connections;
  private final Authority authority;
  private final Retained retained;
  private final LiveData live;
  private final Desk desk;
  private final OwnTopics ownTopics;
  private final Visits visits;
  private final Scheduler.Task tidying;
  private Function<Map<String, String>, Rulebook> firstRules = definitions -> Rulebook.OPEN;
  private long storeId;
  private boolean serving;

  /**
   * Makes a broker that has not started.
   *
   * @param runId a random number other than 0, to know this run by, and the store if it is new
   * @param nowMs milliseconds since the epoch
   */
  public Broker(
      Log log, Spill spill, Limits limits, LiveData.Factory liveData, long runId, long nowMs) {
    this.log = log;
    this.spill = spill;
    this.runId = runId;

    scheduler = new Scheduler(nowMs);
    store = new MessageStore(log, spill, scheduler, limits.messageMemoryBytes());
    ledger = new Ledger(store);
    recorder = new Recorder(log);
    Services services = new Services(limits, scheduler, store, recorder);
    authority = services.authority();
    capacity = services.capacity();
    roster = services.roster();
    destinations = new Destinations(services);
    creditPool = new CreditPool(services);
    marks = new SendMarks(services);
    branches = new Branches(services);
    retained = new Retained(services);
    live = liveData.create(services, retained);
    var shared =
        new Connections.Shared(services, destinations, creditPool, marks, branches, gates, live);
    connections = new Connections(shared);
    desk = new Desk(shared, connections, ledger, new Mover(services, destinations));
    ownTopics = new OwnTopics(shared, connections, desk);
    visits = new Visits(shared, connections);
    tidying = scheduler.task(this::tidy);
  }

  /** Recovers what the log holds. Clients can connect once the broker {@link #isServing}. */
  public void start() {
    fromStoredData(() -> log.start(new Machine()));
    tidying.runBy(scheduler.nowMs() + TIDY_PERIOD_MS); // A follower's table needs it too.
  }

  /** Checksums show that data is as it was written, but not that it was written right. */
  private static void fromStoredData(Runnable work) {
    try {
      work.run();
    } catch (StorageException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new StorageException(
          "The data folder passes its checksums, but its records do not fit together ("
              + e
              + "). Restore it from a backup, and report this.",
          e);
    }
  }

  /**
   * Starts under rules.
   *
   * @param rules makes them from the logged definitions, before any message is looked at
   */
  public void start(Function<Map<String, String>, Rulebook> rules, Witness witness) {
    firstRules = rules;
    authority.setWitness(witness);
    start();
  }

  /** For use while the broker {@link #isServing}. */
  public Administration administration() {
    return desk;
  }

  /** For use while the broker {@link #isServing}. */
  public OwnTopics ownTopics() {
    return ownTopics;
  }

  /** For use while the broker {@link #isServing}. */
  public Visits visits() {
    return visits;
  }

  /** By the broker's clock. */
  public long nowMs() {
    return scheduler.nowMs();
  }

  public boolean isServing() {
    return serving;
  }

  /** Message ids are unique among the brokers that give the same number here. */
  public long storeId() {
    return storeId;
  }

  /** Differs after a restart, which loses all that was not logged. */
  public long runId() {
    return runId;
  }

  /** Tells the time, in milliseconds since the epoch. */
  public void advanceTo(long nowMs) {
    scheduler.advanceTo(nowMs);
  }

  /**
   * Opens a connection, or resumes one on a new link and ends its old one.
   *
   * @param key random, and known only to the client
   * @param epoch rises with each link of the same connection
   */
  public ClientConnection connect(long key, int epoch, Login login, ConnectionLink link)
      throws RefusedException {
    if (!serving) {
      throw new RefusedException(ErrorCode.STOPPING, "The broker is not serving.");
    }
    return connections.connect(key, epoch, login, link);
  }

  /** Counts that a limit of an adapter has closed a socket. */
  public void countHit(Limit limit) {
    capacity.count(limit);
  }

  /** Does all that is due, and returns when to call again if nothing happens before. */
  public long endTurn() {
    log.poll();
    spill.poll();
    scheduler.runDue();
    store.endTurn();
    creditPool.endTurn();
    long nowMs = scheduler.nowMs();
    long storageDueMs = Math.min(log.flush(nowMs), spill.flush(nowMs));
    return scheduler.hasWorkSoon() ? nowMs : Math.min(storageDueMs, scheduler.nextDueMs());
  }

  /** Stops taking connections, and runs the action when all work taken so far has been answered. */
  public void beginStop(Runnable answered) {
    live.onStopping();
    serving = false;
    scheduler.runDue();
    recorder.whenCommitted(answered);
  }

  /** Ends every connection and closes the log. */
  public void stop() {
    serving = false;
    live.onStopping();
    connections.dismissAll(ErrorCode.STOPPING, "The broker is stopping.");
    branches.onStop();
    scheduler.runDue();
    recorder.stopped();
    log.close();
  }

  /** Counts of what the broker holds. */
  public Census census() {
    var backlogs = destinations.backlogs();
    return new Census(
        backlogs.size(), backlogs.stream().mapToLong(Backlog::depth).sum(), store.table().count());
  }

  /** About how much heap its connections, destinations, selectors and open work take. */
  public long heldBytes() {
    return capacity.heldBytes();
  }

  private void tidy() {
    roster.tidy(destinations::dropIfUnused);
    long idSetBytes = roster.footprintBytes() + (long) gates.closedCount() * Costs.GATE_BYTES;
    capacity.tidy(idSetBytes, live.sizeBytes());
    creditPool.tidy();
    marks.tidy();
    if (serving) {
      recorder.abandon(ledger.abandonedParts());
    }
    store.table().compact();
    tidying.runBy(scheduler.nowMs() + TIDY_PERIOD_MS);
  }

  private void lead() {
    storeId = ledger.storeId() == 0 ? runId : ledger.storeId();
    recorder.started(storeId, ledger.usedIdsUpTo());
    recorder.whenCommitted(this::serve);
  }

  /** Builds the working state from the logged state, now that the last run is accounted for. */
  private void serve() {
    authority.setRules(firstRules.apply(ledger.definitions()));
    fromStoredData(this::restore);
  }

  private void restore() {
    Map<Long, IdSet> held = ledger.preparedRemovals();
    for (StoredBacklog stored : ledger.backlogs()) {
      if (!Retained.isHeldIn(stored)) {
        destinations.restore(stored, held.getOrDefault(stored.key(), new IdSet()));
      }
    }
    ledger.transactions().forEach((id, staged) -> branches.restore(id, staged, destinations));
    ledger.marks().forEach(marks::restore);
    ledger.listen(destinations::onStored);
    destinations.createDeclaredDurables();
    tidying.runSoon();
    ledger.backlogs().stream()
        .filter(Retained::isHeldIn)
        .findAny()
        .ifPresentOrElse(stored -> retained.restore(stored, live::restore, this::open), this::open);
  }

  private void open() {
    live.onServing(desk);
    serving = true;
  }

  private final class Machine implements StateMachine {
    @Override
    public void apply(ByteBuffer buffer, int from, int to) {
      ledger.apply(new ByteReader(buffer, from, to));
    }

    @Override
    public void onCommitted(long position) {
      recorder.onCommitted(position);
    }

    @Override
    public Snapshot snapshot() {
      return ledger.snapshot();
    }

    @Override
    public void restore(InputStream in) throws IOException {
      ledger.restore(in);
    }

    @Override
    public boolean holdsBody(long id) {
      return ledger.holdsBody(id);
    }

    @Override
    public Bookmark bookmark() {
      return ledger.bookmark();
    }

    /** A broker leads once. A node that leads again does so with a new broker. */
    @Override
    public void onLeadership(boolean leading) {
      if (leading) {
        lead();
      } else {
        serving = false;
        live.onStopping();
        connections.dismissAll(ErrorCode.STOPPING, "The broker no longer leads.");
      }
    }
  }
}
