package io.freshet.server.internal.protocol;

import io.freshet.core.backlog.Consumer;
import io.freshet.core.backlog.Outlet;
import io.freshet.core.live.LiveData;
import io.freshet.core.live.Publisher;
import io.freshet.core.port.RefusedException;
import io.freshet.core.session.ClientConnection;
import io.freshet.core.session.Session;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MalformedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Turns an open connection's frames into calls on the core, and the core's answers into frames. */
final class Requests implements XaRequests.Sessions {
  private record OpenSession(Session session, Set<Integer> consumers) {}

  private record OpenConsumer(Outlet consumer, OpenSession parent) {}

  private final ClientConnection connection;
  private final Outbox outbox;
  private final Answers answers;
  private final XaRequests xa;
  private final Int2ObjectHashMap<OpenSession> sessions = new Int2ObjectHashMap<>();
  private final Int2ObjectHashMap<OpenConsumer> consumers = new Int2ObjectHashMap<>();

  /** The consumers that found the socket full, in the order that they did. */
  private final Set<Integer> stalled = new LinkedHashSet<>();

  /** Closed consumers, of whose messages any session may still hold some and release them. */
  private final Map<Integer, Consumer> retired = new HashMap<>(0);

  private final RefusedSessions refusedSessions = new RefusedSessions();
  private int sweepRetiredAbove;

  Requests(ClientConnection connection, Outbox outbox) {
    this.connection = connection;
    this.outbox = outbox;
    this.answers = new Answers(connection, outbox);
    this.xa = new XaRequests(connection, this, answers, outbox);
  }

  /** Shows the core the sends among the next frames, if it is time to. */
  void lookAhead(List<ClientFrame> frames, int from) {
    if (from % Publisher.FORESIGHT != 0
        || frames.size() - from < 2
        || !connection.publishesLive()) {
      return;
    }
    byte[][] messages = new byte[Publisher.FORESIGHT][];
    int count = 0;
    for (int i = from; i < Math.min(frames.size(), from + Publisher.FORESIGHT); i++) {
      if (frames.get(i) instanceof ClientFrame.Send send) {
        messages[count++] = send.payload();
      }
    }
    connection.foresee(messages, count);
  }

  void handle(ClientFrame frame) {
    if (frame instanceof ClientFrame.Send send) {
      OpenSession open = sessions.get(send.session());
      if (open != null) {
        open.session.send(send.sequence(), send.payload(), send.confirm(), send.transacted());
      }
    } else if (frame instanceof ClientFrame.Ack ack) {
      OpenConsumer open = consumers.get(ack.consumer());
      if (open != null && open.consumer instanceof Consumer consumer) {
        open.parent.session.report(consumer, ack.outcome(), ack.ids());
      }
    } else if (frame instanceof ClientFrame.Credit credit) {
      OpenConsumer open = consumers.get(credit.consumer());
      if (open != null) {
        open.consumer.setCredit(credit.messageLimit(), credit.byteLimit());
      }
    } else if (frame instanceof ClientFrame.SendPart part) {
      OpenSession open = sessions.get(part.session());
      if (open != null) {
        open.session.sendPart(part.messageBytes(), part.persistent(), part.payload());
      }
    } else if (frame instanceof ClientFrame.Hold hold) {
      OpenSession holder = sessions.get(hold.session());
      OpenConsumer open = consumers.get(hold.consumer());
      if (holder != null && open != null && open.consumer instanceof Consumer consumer) {
        holder.session.adopt(consumer, hold.ids());
      }
    } else if (frame instanceof ClientFrame.Release release) {
      release(release);
    } else {
      handleRequest(frame);
    }
  }

  private void release(ClientFrame.Release release) {
    OpenSession holder = sessions.get(release.session());
    if (holder != null) {
      OpenConsumer open = consumers.get(release.consumer());
      Outlet outlet = open == null ? retired.get(release.consumer()) : open.consumer;
      if (outlet instanceof Consumer consumer) {
        holder.session.release(consumer, release.ids());
      }
    }
  }

  private void handleRequest(ClientFrame frame) {
    if (frame instanceof ClientFrame.Commit it) {
      answers.whenDone(it.request(), ok -> require(it.session()).commit(it.sequence(), ok));
    } else if (frame instanceof ClientFrame.Rollback it) {
      answers.atOnce(it.request(), () -> require(it.session()).rollBack());
    } else if (frame instanceof ClientFrame.Poll it) {
      answers.whenDone(it.request(), ok -> poll(it, ok));
    } else if (frame instanceof ClientFrame.Sync it) {
      answers.whenDone(it.request(), ok -> connection.sync(it.urgent(), ok));
    } else if (frame instanceof ClientFrame.Subscribe it) {
      answers.whenDone(it.request(), ok -> subscribe(it));
    } else if (frame instanceof ClientFrame.CloseConsumer it) {
      answers.atOnce(it.request(), () -> closeConsumer(it.consumer()));
    } else if (frame instanceof ClientFrame.OpenSession it) {
      answers.whenDone(it.request(), ok -> openSession(it));
    } else if (frame instanceof ClientFrame.CloseSession it) {
      answers.atOnce(it.request(), () -> closeSession(it.session()));
    } else if (frame instanceof ClientFrame.CheckDestination it) {
      answers.atOnce(it.request(), () -> connection.checkDestination(it.address()));
    } else if (frame instanceof ClientFrame.CreateTemporary it) {
      answers.atOnce(it.request(), () -> connection.createTemporary(it.address()));
    } else if (frame instanceof ClientFrame.DeleteTemporary it) {
      answers.atOnce(it.request(), () -> connection.deleteTemporary(it.address()));
    } else if (frame instanceof ClientFrame.SetClientId it) {
      answers.atOnce(it.request(), () -> connection.setClientId(it.clientId()));
    } else if (frame instanceof ClientFrame.Unsubscribe it) {
      answers.whenDone(it.request(), ok -> connection.unsubscribe(it.subscription(), ok));
    } else {
      xa.handle(frame);
    }
  }

  @Override
  public Session require(int number) throws RefusedException {
    return session(number).session;
  }

  @Override
  public @Nullable Session ifOpen(int number) {
    OpenSession open = sessions.get(number);
    return open == null ? null : open.session;
  }

  void close(ClientFrame.Close close) {
    answers.whenDone(close.request(), connection::close);
  }

  void onLinkLost() {
    connection.onLinkLost();
  }

  void onWritable() {
    List<Integer> numbers = new ArrayList<>(stalled);
    // The first to find the socket full is the one that filled it, and it would do so again.
    Collections.rotate(numbers, -1);
    stalled.clear();
    for (int number : numbers) {
      OpenConsumer open = consumers.get(number);
      if (open != null) {
        open.consumer.wake();
      }
    }
  }

  private void openSession(ClientFrame.OpenSession request) throws RefusedException {
    int number = request.session();
    if (sessions.containsKey(number)) {
      throw new MalformedException("session " + number + " is opened twice");
    }
    Session session;
    try {
      session = connection.openSession(request.sessionKey(), new SessionFrames(number, outbox));
    } catch (RefusedException e) {
      refusedSessions.add(number, e);
      throw e;
    }
    refusedSessions.forget(number);
    sessions.put(number, new OpenSession(session, new LinkedHashSet<>()));
    session.whenResumed(lastCommit -> answers.succeed(request.request(), lastCommit));
  }

  private void closeSession(int number) throws RefusedException {
    OpenSession open = session(number);
    sessions.remove(number);
    stalled.removeAll(open.consumers);
    open.session.close();
    for (int each : open.consumers) {
      OpenConsumer closed = consumers.remove(each);
      if (closed != null && closed.consumer instanceof Consumer consumer) {
        retire(each, consumer);
      }
    }
  }

  private void subscribe(ClientFrame.Subscribe request) throws RefusedException {
    int number = request.consumer();
    if (consumers.containsKey(number)) {
      throw new MalformedException("consumer " + number + " is opened twice");
    }
    OpenSession parent = session(request.session());
    ConsumerFrames link = new ConsumerFrames(number, outbox, stalled);
    Outlet live = parent.session.subscribeLive(request.source(), link);
    Outlet outlet = live == null ? parent.session.subscribe(request.source(), link) : live;
    consumers.put(number, new OpenConsumer(outlet, parent));
    parent.consumers.add(number);
    if (!(outlet instanceof Consumer consumer)) {
      answers.succeed(request.request(), 0);
      return;
    }
    long prefetch = consumer.backlog().policy().prefetch();
    parent.session.whenSubscribed(consumer, () -> answers.succeed(request.request(), prefetch + 1));
  }

  private void closeConsumer(int number) throws RefusedException {
    OpenConsumer open = found(consumers.remove(number), "consumer");
    open.parent.consumers.remove(number);
    stalled.remove(number);
    if (open.consumer instanceof Consumer consumer) {
      open.parent.session.closeConsumer(consumer);
      retire(number, consumer);
    } else {
      open.parent.session.closeLive((LiveData.Subscriber) open.consumer);
    }
  }

  private void retire(int number, Consumer consumer) {
    retired.put(number, consumer);
    if (retired.size() > sweepRetiredAbove) {
      retired.values().removeIf(each -> !connection.holdsFrom(each));
      sweepRetiredAbove = 2 * retired.size();
    }
  }

  private void poll(ClientFrame.Poll poll, Runnable ok) throws RefusedException {
    Outlet consumer = found(consumers.get(poll.consumer()), "consumer").consumer;
    consumer.whenCaughtUp(
        () -> {
          if (poll.revokeCredit()) {
            consumer.revokeCredit();
          }
          ok.run();
        });
  }

  private OpenSession session(int number) throws RefusedException {
    OpenSession open = sessions.get(number);
    if (open == null) {
      refusedSessions.repeat(number);
    }
    return found(open, "session");
  }

  private static <T> T found(@Nullable T open, String what) throws RefusedException {
    if (open == null) {
      throw new RefusedException(ErrorCode.ILLEGAL_STATE, "The " + what + " is not open.");
    }
    return open;
  }
}
