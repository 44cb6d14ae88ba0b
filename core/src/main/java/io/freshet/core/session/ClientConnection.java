package io.freshet.core.session;

import io.freshet.core.backlog.Capacity;
import io.freshet.core.backlog.Consumer;
import io.freshet.core.backlog.Outlet;
import io.freshet.core.backlog.Return;
import io.freshet.core.live.Publisher;
import io.freshet.core.port.ConnectionLink;
import io.freshet.core.port.RefusedException;
import io.freshet.core.port.SessionLink;
import io.freshet.core.port.Views;
import io.freshet.core.routing.Identity;
import io.freshet.core.rules.Login;
import io.freshet.core.rules.Names;
import io.freshet.wire.Address;
import io.freshet.wire.BranchId;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Source;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A client's connection on one link. Once it has ended, the adapter must not use it again. */
public final class ClientConnection {
  final int epoch;

  private final Connections connections;
  private final Connections.Shared shared;
  private final ConnectionLink link;
  private final Login login;
  private final Capacity.Lease lease;
  private final long serial;
  private final long openedAtMs;
  private final Set<Session> sessions = new LinkedHashSet<>();
  private Identity identity;
  private @Nullable Publisher publisher;
  private boolean mayResume = true;
  private boolean ended;

  ClientConnection(
      Connections connections,
      Connections.Shared shared,
      long key,
      int epoch,
      Login login,
      ConnectionLink link,
      Capacity.Lease lease) {
    this.lease = lease;
    this.connections = connections;
    this.shared = shared;
    this.identity = new Identity(key, "", login.user());
    this.login = login;
    this.serial = shared.services().serials().next();
    this.openedAtMs = shared.services().nowMs();
    this.epoch = epoch;
    this.link = link;
  }

  Identity identity() {
    return identity;
  }

  Identity identity(boolean global) {
    return global ? new Identity(identity.connectionKey(), "", user()) : identity;
  }

  /** Says that its protocol cannot resume, so that a lost link leaves nothing waiting for that. */
  public void forgoResuming() {
    mayResume = false;
  }

  boolean mayResume() {
    return mayResume;
  }

  /** Counts memory that an adapter keeps for this connection, until it releases the lease. */
  public Capacity.Lease reserve(long bytes) throws RefusedException {
    shared.services().capacity().checkMemory(bytes);
    return shared.services().capacity().takeUncounted(bytes);
  }

  ConnectionLink link() {
    return link;
  }

  Publisher publisher() {
    if (publisher == null) {
      publisher = shared.live().publisher(user());
    }
    return publisher;
  }

  /** Whether an adapter that has a batch of sends should have them {@link #foresee}n. */
  public boolean publishesLive() {
    return publisher != null;
  }

  /** Takes up to {@link Publisher#FORESIGHT} checked messages that are about to be sent. */
  public void foresee(byte[][] messages, int count) {
    publisher().foresee(messages, count);
  }

  /** Returns false if the message must be routed. */
  boolean publishAtOnce(byte[] message) throws RefusedException {
    return publisher != null && publisher.publishAtOnce(message);
  }

  public long serial() {
    return serial;
  }

  public String user() {
    return login.user();
  }

  public List<Outlet> consumers() {
    return sessions.stream().flatMap(Session::consumers).toList();
  }

  /** Whether {@link Session#release} may yet be called for this consumer to any effect. */
  public boolean holdsFrom(Consumer consumer) {
    return sessions.stream().anyMatch(session -> session.holdsFrom(consumer));
  }

  public Views.ConnectionView view() {
    return new Views.ConnectionView(
        serial,
        user(),
        identity.clientId(),
        link.peer(),
        openedAtMs,
        sessions.size(),
        consumers().size());
  }

  /** Ends the connection, or those of its consumers, that the rules no longer allow. */
  public void onRulesChanged() {
    if (!shared.services().rules().access().admits(login)) {
      RefusedException refusal = shared.services().authority().deny(user(), "must log in again");
      dismiss(refusal.code(), refusal.text());
      return;
    }
    for (Outlet consumer : consumers()) {
      try {
        if (consumer instanceof Consumer) { // A live subscriber gets a status instead.
          shared.destinations().checkRead(consumer.reader().source(), identity);
        }
      } catch (RefusedException e) {
        consumer.fail(e.code(), e.text());
      }
    }
  }

  public void setClientId(String clientId) throws RefusedException {
    setClientId(clientId, true);
  }

  /** Connections that do not ask to be alone with a client id may have the same one. */
  public void setClientId(String clientId, boolean alone) throws RefusedException {
    if (!identity.clientId().isEmpty()) {
      throw new RefusedException(
          ErrorCode.ILLEGAL_STATE, "The connection has a client id already.");
    }
    Names.checkLabel("client id", clientId, ErrorCode.INVALID_CLIENT_ID);
    Identity.checkNotOwn(clientId);
    connections.claimClientId(clientId, alone);
    assume(clientId);
  }

  void assume(String clientId) {
    identity = new Identity(identity.connectionKey(), clientId, user());
  }

  /** Opens a session, or resumes the one that had this key. */
  public Session openSession(long sessionKey, SessionLink sessionLink) throws RefusedException {
    checkRoom(Capacity.Kind.SESSION);
    SendMarks.Claim claim =
        shared.marks().claim(connections.keys.of(user(), sessionKey), identity.isOwn());
    Session session = new Session(this, shared, claim, sessionLink);
    sessions.add(session);
    return session;
  }

  void checkRoom(Capacity.Kind kind) throws RefusedException {
    if (!identity.isOwn()) {
      shared.services().capacity().check(kind);
    }
  }

  Capacity.Lease take(Capacity.Kind kind, long bytes) {
    Capacity capacity = shared.services().capacity();
    return identity.isOwn() ? capacity.takeUncounted(bytes) : capacity.take(kind, bytes);
  }

  void onClosed(Session session) {
    sessions.remove(session);
  }

  /** The broker's XA branches, to work on this one. Any connection of its user may. */
  public Branches branchesFor(BranchId id) throws RefusedException {
    shared.branches().checkUser(id, user());
    return shared.branches();
  }

  /** The branches that wait for this user's decision. The caller syncs before it tells. */
  public List<BranchId> preparedBranches() {
    return shared.branches().preparedViews().stream()
        .filter(branch -> shared.services().authority().mayActFor(user(), branch.user()))
        .map(Views.BranchView::id)
        .toList();
  }

  public void checkDestination(Address address) throws RefusedException {
    shared.destinations().check(address, identity);
    shared.destinations().existingQueue(address).ifPresent(shared.gates()::closeIfOver);
    shared.gates().tellIfClosed(address, this);
  }

  public void createTemporary(Address address) throws RefusedException {
    shared.destinations().temporaries().create(address, identity);
  }

  public void deleteTemporary(Address address) throws RefusedException {
    shared.destinations().temporaries().delete(address, identity);
  }

  /** Deletes a durable subscription, and runs the action when that is safe. */
  public void unsubscribe(String name, Runnable done) throws RefusedException {
    unsubscribe(name, false, done);
  }

  /** The same. The name of a global subscription is outside the connection's client id. */
  public void unsubscribe(String name, boolean global, Runnable done) throws RefusedException {
    shared.destinations().unsubscribe(name, identity(global));
    sync(true, done);
  }

  /** What a durable subscription of this user's reads. */
  public Source findDurable(String name, boolean global) throws RefusedException {
    return shared.destinations().findDurable(name, identity(global));
  }

  /** Runs the action when all that the connection has done is safe. */
  public void sync(boolean urgent, Runnable done) {
    if (urgent) {
      shared.services().recorder().whenCommitted(done);
    } else {
      shared.services().recorder().whenCommittedUnhurried(done);
    }
  }

  /** The same, for an answer that a leader which has been replaced unawares must not give. */
  public void syncAsLeader(Runnable done) {
    shared.services().recorder().whenProvenCurrent(done);
  }

  /** The orderly end. Runs the action when all that the connection has done is safe. */
  public void close(Runnable done) {
    end(Return.UNSEEN);
    sync(true, done);
  }

  /** The link is gone without a word. */
  public void onLinkLost() {
    end(Return.LOST);
  }

  /** Ends the link from the broker's side. */
  public void dismiss(ErrorCode code, String text) {
    end(Return.INTERRUPTED);
    link.onEnded(code, text);
  }

  private void end(Return why) {
    if (ended) {
      return;
    }
    ended = true;
    lease.release();
    shared.gates().onEnded(this);
    sessions.forEach(session -> session.end(why));
    sessions.clear();
    if (publisher != null) {
      publisher.leave();
    }
    connections.onEnded(identity);
    if (why != Return.UNSEEN) {
      shared.branches().onLinkLost(this, why);
    }
    if (why != Return.UNSEEN && mayResume) {
      shared.destinations().temporaries().onLinkLost(identity.connectionKey());
    } else {
      shared.destinations().temporaries().deleteAll(identity.connectionKey());
    }
  }
}
