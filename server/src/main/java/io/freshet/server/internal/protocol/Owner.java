package io.freshet.server.internal.protocol;

/** The thread that owns the core, as an adapter sees it. */
public interface Owner {
  /** Has the owner run an action in a coming turn. Any thread may call this. */
  void post(Runnable action);

  /** Runs the action now if this is the owner's thread, and otherwise posts it. */
  void run(Runnable action);

  /**
   * Has the owner run an action once the core has ended this turn. Only the owner may call this.
   */
  void afterTurn(Runnable action);

  boolean isCurrentThread();

  /** Says that polling for work would be wasted for this long. Only the owner may call this. */
  default void expectLull(long durationNs) {}
}
