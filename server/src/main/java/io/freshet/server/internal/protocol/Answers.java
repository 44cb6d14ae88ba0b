package io.freshet.server.internal.protocol;

import io.freshet.core.port.RefusedException;
import io.freshet.core.session.ClientConnection;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ErrorCode;

/** Runs the work of a connection's requests, and answers each once, with success or a refusal. */
final class Answers {
  /** The work of one request. */
  interface Work {
    void run(Runnable succeed) throws RefusedException;
  }

  /** The work of a request that is done when it returns. */
  interface PromptWork {
    void run() throws RefusedException;
  }

  private final ClientConnection connection;
  private final Outbox outbox;

  Answers(ClientConnection connection, Outbox outbox) {
    this.connection = connection;
    this.outbox = outbox;
  }

  void atOnce(int request, PromptWork work) {
    whenDone(
        request,
        ok -> {
          work.run();
          ok.run();
        });
  }

  void whenDone(int request, Work work) {
    outbox.onRequest();
    try {
      work.run(() -> succeed(request, 0));
    } catch (RefusedException e) {
      if (e.code() == ErrorCode.UNKNOWN_BRANCH) {
        // The branch may just have been decided, or have been prepared under a later leader.
        connection.syncAsLeader(() -> fail(request, e));
      } else {
        fail(request, e);
      }
    }
  }

  private void fail(int request, RefusedException refusal) {
    outbox.onAnswered();
    if (request != 0) {
      outbox.send(new BrokerFrame.Failure(request, refusal.code(), refusal.text()));
    }
  }

  void succeed(int request, long value) {
    outbox.onAnswered();
    if (request != 0) {
      outbox.send(new BrokerFrame.Ok(request, value));
    }
  }
}
