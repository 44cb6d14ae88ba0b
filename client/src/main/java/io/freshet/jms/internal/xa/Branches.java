package io.freshet.jms.internal.xa;

import io.freshet.jms.internal.link.Line;
import io.freshet.jms.internal.link.Link;
import io.freshet.jms.internal.link.Reply;
import io.freshet.jms.internal.receive.BranchWork;
import io.freshet.jms.internal.send.Commit;
import io.freshet.wire.BranchId;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ClientFrame;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * Finishes branches over one connection, through lost links. It remembers the branches that it has
 * seen, since only then can it tell what a broker that knows no such branch means by that.
 */
public final class Branches {
  /** Commits under a session's next number, so that a new link can tell the outcome. */
  public interface Committer {
    /** As {@link Commit#await}. */
    boolean commit(Commit.Request request) throws JMSException;
  }

  /** Another connection may finish a branch, so the oldest must be forgotten in the end. */
  private static final int MAX_REMEMBERED = 1024;

  enum Phase {
    WORKING,
    /** A prepare has left, so a lost link may or may not have rolled it back. */
    PREPARING,
    PREPARED
  }

  /** A branch as it was last seen. */
  private record Seen(Link link, Phase phase) {
    boolean maybePrepared() {
      return phase != Phase.WORKING;
    }
  }

  private final Line line;
  private final Map<BranchId, Seen> seen = new LinkedHashMap<>();

  public Branches(Line line) {
    this.line = line;
  }

  Line line() {
    return line;
  }

  synchronized void remember(BranchId id, Link link, Phase phase) {
    seen.put(id, new Seen(link, phase));
    if (seen.size() > MAX_REMEMBERED) {
      seen.remove(seen.keySet().iterator().next());
    }
  }

  private synchronized @Nullable Seen lookUp(BranchId id) {
    return seen.get(id);
  }

  private synchronized void forget(BranchId id) {
    seen.remove(id);
  }

  boolean hasSeen(BranchId id) {
    return lookUp(id) != null;
  }

  /** Throws if the branch was lost with a link before it was prepared. */
  void checkNotLost(BranchId id) throws XAException {
    Seen last = lookUp(id);
    if (last != null && !last.maybePrepared() && !last.link().isOpen()) {
      throw XaFailures.linkLost(id);
    }
  }

  /** The exception for a step on an unprepared branch. One that has vanished was rolled back. */
  XAException unpreparedFailure(BranchId id, JMSException cause) {
    return XaFailures.isUnknown(cause) && hasSeen(id)
        ? XaFailures.of(XAException.XA_RBROLLBACK, cause)
        : XaFailures.of(cause);
  }

  int prepare(BranchId id) throws XAException {
    checkNotLost(id);
    Seen before = lookUp(id);
    Link link;
    try {
      link = line.awaitLink();
    } catch (JMSException e) {
      throw XaFailures.of(e);
    }
    try {
      remember(id, link, Phase.PREPARING);
      Reply reply = link.request(request -> new ClientFrame.XaPrepare(request, id));
      if (!reply.awaitUnlessLost()) {
        return learnWhetherPrepared(id, link);
      }
      if (reply.await() == 0) {
        remember(id, link, Phase.PREPARED);
        return XAResource.XA_OK;
      }
      forget(id);
      return XAResource.XA_RDONLY;
    } catch (JMSException e) {
      if (before == null) {
        forget(id);
      }
      throw unpreparedFailure(id, e);
    }
  }

  private int learnWhetherPrepared(BranchId id, Link lost) throws XAException {
    boolean prepared = recover().contains(id);
    checkSameStore(id, lost);
    if (prepared) {
      return XAResource.XA_OK;
    }
    abandon(id);
    throw XaFailures.linkLost(id);
  }

  /** Frees at once a branch that only other connections worked in, and that would time out. */
  private void abandon(BranchId id) {
    Link link = line.link();
    link.writer().append(new ClientFrame.XaRollback(0, id, false, 0));
    link.writer().flushLater();
  }

  private void checkSameStore(BranchId id, Link earlier) throws XAException {
    if (!earlier.hasSameStore(line.link())) {
      throw XaFailures.of(
          XAException.XAER_RMFAIL,
          "The XA branch " + id + " belongs to a broker other than the one that answers now.");
    }
  }

  void commitUnprepared(BranchId id, Committer committer) throws XAException {
    checkNotLost(id);
    try {
      if (!committer.commit(
          (request, session, sequence) ->
              new ClientFrame.XaCommit(request, id, true, session, sequence))) {
        abandon(id);
        throw XaFailures.linkLost(id);
      }
      forget(id);
    } catch (JMSException e) {
      throw unpreparedFailure(id, e);
    }
  }

  void commitPrepared(BranchId id) throws XAException {
    Seen last = lookUp(id);
    boolean repeated = false;
    try {
      while (!line.awaitLink()
          .request(request -> new ClientFrame.XaCommit(request, id, false, 0, 0))
          .awaitUnlessLost()) {
        repeated = true;
      }
    } catch (JMSException e) {
      if (!XaFailures.isUnknown(e) || last == null || !last.maybePrepared()) {
        throw XaFailures.ofCommit(e);
      }
      checkSameStore(id, last.link());
      // A prepared branch ends only by a decision, so the unanswered commit has taken effect.
      if (!repeated || last.phase() != Phase.PREPARED) {
        throw XaFailures.of(e);
      }
    }
    forget(id);
  }

  void rollBack(BranchId id, BranchWork work) throws XAException {
    Seen last = lookUp(id);
    try {
      boolean answered;
      do {
        answered = work.rollBack(id, line.awaitLink());
      } while (!answered);
    } catch (JMSException e) {
      if (!XaFailures.isUnknown(e) || last == null) {
        throw XaFailures.of(e);
      }
      if (last.maybePrepared()) {
        checkSameStore(id, last.link());
      }
    }
    forget(id);
  }

  /** The branches that are prepared. */
  List<BranchId> recover() throws XAException {
    try {
      while (true) {
        Link link = line.awaitLink();
        List<BranchId> found = new ArrayList<>();
        Reply reply =
            link.request(
                ClientFrame.XaRecover::new,
                frame -> {
                  if (frame instanceof BrokerFrame.Prepared prepared) {
                    found.add(prepared.branch());
                  }
                });
        if (reply.awaitUnlessLost()) {
          found.forEach(id -> remember(id, link, Phase.PREPARED));
          return found;
        }
      }
    } catch (JMSException e) {
      throw XaFailures.of(e);
    }
  }
}
