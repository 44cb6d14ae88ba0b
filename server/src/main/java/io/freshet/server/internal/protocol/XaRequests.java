package io.freshet.server.internal.protocol;

import io.freshet.core.port.RefusedException;
import io.freshet.core.session.Branches;
import io.freshet.core.session.ClientConnection;
import io.freshet.core.session.Session;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ClientFrame;
import org.jspecify.annotations.Nullable;

/** The requests of one connection that concern XA's branches. */
final class XaRequests {
  /** The connection's sessions, by the numbers that its client gave them. */
  interface Sessions {
    @Nullable Session ifOpen(int number);

    Session require(int number) throws RefusedException;
  }

  private final ClientConnection connection;
  private final Sessions sessions;
  private final Answers answers;
  private final Outbox outbox;

  XaRequests(ClientConnection connection, Sessions sessions, Answers answers, Outbox outbox) {
    this.connection = connection;
    this.sessions = sessions;
    this.answers = answers;
    this.outbox = outbox;
  }

  void handle(ClientFrame frame) {
    if (frame instanceof ClientFrame.XaStart it) {
      answers.atOnce(it.request(), () -> start(it, connection.branchesFor(it.branch())));
    } else if (frame instanceof ClientFrame.XaEnd it) {
      answers.atOnce(
          it.request(),
          () ->
              connection
                  .branchesFor(it.branch())
                  .end(sessions.ifOpen(it.session()), it.branch(), it.failed()));
    } else if (frame instanceof ClientFrame.XaPrepare it) {
      answers.whenDone(it.request(), ok -> prepare(it, connection.branchesFor(it.branch()), ok));
    } else if (frame instanceof ClientFrame.XaCommit it) {
      answers.whenDone(it.request(), ok -> commit(it, connection.branchesFor(it.branch()), ok));
    } else if (frame instanceof ClientFrame.XaRollback it) {
      Session waiting = it.reset() ? sessions.ifOpen(it.session()) : null;
      answers.whenDone(
          it.request(),
          ok -> connection.branchesFor(it.branch()).rollBack(it.branch(), waiting, ok));
    } else if (frame instanceof ClientFrame.XaRecover it) {
      connection
          .preparedBranches()
          .forEach(id -> outbox.send(new BrokerFrame.Prepared(it.request(), id)));
      answers.whenDone(it.request(), connection::syncAsLeader);
    }
  }

  private void start(ClientFrame.XaStart request, Branches branches) throws RefusedException {
    Session session = sessions.require(request.session());
    if (request.existing()) {
      branches.join(session, request.branch());
    } else {
      branches.start(session, request.branch(), request.timeoutMs());
    }
  }

  private void prepare(ClientFrame.XaPrepare request, Branches branches, Runnable ok)
      throws RefusedException {
    if (branches.prepare(request.branch())) {
      connection.sync(true, ok);
    } else {
      answers.succeed(request.request(), 1);
    }
  }

  private void commit(ClientFrame.XaCommit request, Branches branches, Runnable ok)
      throws RefusedException {
    if (request.onePhase()) {
      Session session = request.sequence() == 0 ? null : sessions.ifOpen(request.session());
      branches.commitUnprepared(request.branch(), session, request.sequence(), ok);
    } else {
      branches.commitPrepared(request.branch(), ok);
    }
  }
}
