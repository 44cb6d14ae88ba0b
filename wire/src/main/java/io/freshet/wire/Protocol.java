package io.freshet.wire;

import java.util.Arrays;

/** The native protocol's preface and fixed limits. */
public final class Protocol {
  public static final int OLDEST_VERSION = 1;
  public static final int VERSION = 1;

  /** The magic, then the oldest and the newest version that the sender speaks. */
  public static final int PREFACE_BYTES = 8;

  /** A larger message travels as a head of this size and parts of at most this size. */
  public static final int PART_BYTES = 256 * 1024;

  /** The most that a frame's length may be. It leaves room for the broker's {@link Stamp}s. */
  public static final int MAX_FRAME_BYTES = PART_BYTES + 8 * 1024;

  /** The most that the length of the first frame may be. */
  public static final int MAX_HELLO_BYTES = 8 * 1024;

  /** The most ids in one {@link ClientFrame.Ack}. */
  public static final int MAX_ACK_IDS = 8192;

  /** The send credit that a session has as soon as it is opened. */
  public static final int INITIAL_SEND_CREDIT_BYTES = 16 * 1024;

  /** How far a session's newest send may be ahead of its oldest unanswered one. */
  public static final int MAX_UNCONFIRMED_SENDS = 65_536;

  /** A peer that has been silent for this many heartbeat periods is taken for dead. */
  public static final int MISSED_HEARTBEATS = 3;

  private static final byte[] MAGIC = {'F', 'R', 'S', 'H'};

  private Protocol() {}

  public static byte[] preface() {
    byte[] preface = Arrays.copyOf(MAGIC, PREFACE_BYTES);
    Bytes.putShort(preface, 4, (short) OLDEST_VERSION);
    Bytes.putShort(preface, 6, (short) VERSION);
    return preface;
  }

  /** Whether a connection's first {@code length} bytes could be the start of a preface. */
  public static boolean couldBePreface(byte[] bytes, int length) {
    int compared = Math.min(length, MAGIC.length);
    return Arrays.equals(bytes, 0, compared, MAGIC, 0, compared);
  }

  /** The newest version that both this side and the sender of a preface speak, or 0. */
  public static int commonVersion(byte[] preface) {
    int oldest = Math.max(OLDEST_VERSION, Bytes.getShort(preface, 4) & 0xFFFF);
    int newest = Math.min(VERSION, Bytes.getShort(preface, 6) & 0xFFFF);
    return newest >= oldest ? newest : 0;
  }
}
