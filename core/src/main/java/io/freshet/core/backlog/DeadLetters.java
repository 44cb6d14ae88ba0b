package io.freshet.core.backlog;

import io.freshet.core.ids.IdSet;
import io.freshet.wire.Address;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** The messages that have left their backlogs' waiting ones, and are yet to be moved. */
public final class DeadLetters {
  /** Why a message is a dead letter. */
  public enum Reason {
    MAX_REDELIVERY("maxRedelivery"),
    EXPIRED("expired"),
    REJECTED("rejected");

    private final String label;

    Reason(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** Dead letters that share their way. */
  public record Lot(Backlog from, Reason reason, Address target) {}

  private final Map<Lot, IdSet> waiting = new LinkedHashMap<>();
  private Runnable listener = () -> {};

  /** Has the listener told whenever there are some to take. */
  public void listen(Runnable newListener) {
    listener = newListener;
  }

  void add(Lot lot, long id) {
    waiting.computeIfAbsent(lot, key -> new IdSet()).add(id);
    listener.run();
  }

  /** Hands over all of them. The taker must remove each from its backlog, or give it back. */
  public void drain(BiConsumer<Lot, IdSet> taker) {
    waiting.forEach(taker);
    waiting.clear();
  }
}
