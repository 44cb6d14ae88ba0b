package io.freshet.jms.internal.send;

import io.freshet.jms.internal.link.Convoy;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A session's unanswered sends. They leave in the order in which they were sent. */
final class PendingSends {
  private final Consumer<PendingSend> onLeave;
  private @Nullable PendingSend oldest;
  private @Nullable PendingSend newest;

  /** Refusals come mostly in order, so the search for one goes on from the last. */
  private @Nullable PendingSend lastRefused;

  PendingSends(Consumer<PendingSend> onLeave) {
    this.onLeave = onLeave;
  }

  void add(PendingSend send) {
    if (newest == null) {
      oldest = send;
    } else {
      newest.next = send;
    }
    newest = send;
  }

  /** The sequence number of the oldest, or {@link Long#MAX_VALUE} if there is none. */
  long oldestSequence() {
    return oldest == null ? Long.MAX_VALUE : oldest.sequence;
  }

  /** Comes just before a confirmation. A send that blocks is always the newest. */
  void joinIfHasty(long confirmedSequence, Convoy convoy) {
    if (newest != null && newest.sequence <= confirmedSequence) {
      newest.joinIfHasty(convoy);
    }
  }

  void confirmThrough(long sequence) {
    while (oldest != null && (oldest.answered || oldest.sequence <= sequence)) {
      leave(oldest, null);
    }
  }

  /** Returns false if nobody waits for that send. */
  boolean refuse(long sequence, JMSException refusal) {
    PendingSend send =
        lastRefused != null && lastRefused.sequence < sequence ? lastRefused : oldest;
    while (send != null && send.sequence < sequence) {
      send = send.next;
    }
    if (send == null || send.sequence != sequence) {
      return false;
    }
    send.answer(refusal);
    lastRefused = send;
    confirmThrough(0);
    return true;
  }

  /** Those without an answer, oldest first. */
  List<PendingSend> unanswered() {
    List<PendingSend> sends = new ArrayList<>();
    for (PendingSend send = oldest; send != null; send = send.next) {
      if (!send.answered) {
        sends.add(send);
      }
    }
    return sends;
  }

  /** With no failure, they count as confirmed. */
  void answerIf(Predicate<PendingSend> chosen, @Nullable JMSException failure) {
    for (PendingSend send = oldest; send != null; send = send.next) {
      if (chosen.test(send)) {
        send.answer(failure);
      }
    }
    confirmThrough(0);
  }

  void failAll(JMSException failure) {
    while (oldest != null) {
      leave(oldest, failure);
    }
  }

  private void leave(PendingSend send, @Nullable JMSException failure) {
    oldest = send.next;
    send.next = null;
    if (oldest == null) {
      newest = null;
    }
    if (send == lastRefused) {
      lastRefused = null;
    }
    send.answer(failure);
    onLeave.accept(send);
  }
}
