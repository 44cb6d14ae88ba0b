package io.freshet.adapter;

/** One socket, as an adapter sees it. No call on it calls back. */
public interface Line {
  /** How a WebSocket is to carry some bytes. Other sockets have no use for it. */
  enum Piece {
    /** A whole frame, which is UTF-8. */
    TEXT,
    /** A whole frame, or the end of one. */
    BINARY,
    /** More of this frame follows. */
    PARTIAL
  }

  /** Copies the bytes, which leave when the turn ends. After a close it drops them. */
  void write(byte[] bytes, int from, int length, Piece piece);

  /** After saying no, it calls {@link Dialogue#onWritable} when that changes. */
  boolean isWritable();

  void setReading(boolean reading);

  /** Says how much of what the client has sent is in memory now. Too much ends the dialogue. */
  void hold(long bytes);

  /** Closes the socket once what was written has left. */
  void close();

  /** Runs an action in a coming turn, in which it may call the core. */
  void post(Runnable action);

  /** The same after a time. Those that wait when the socket closes are dropped; later ones run. */
  void postAfter(long delayMs, Runnable action);

  /** The client's address, for people. */
  String peer();
}
