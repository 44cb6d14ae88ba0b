package io.freshet.adapter;

import io.freshet.wire.Address;
import io.freshet.wire.Protocol;
import java.util.HexFormat;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** What all of one broker's dialogues share. */
public final class Venue {
  /**
   * The broker's settings, as far as they matter here.
   *
   * @param heartbeatMs how often a client should be heard from
   * @param largeMemoryBytes for the large messages that are being delivered
   * @param version the broker's, for people
   */
  public record Terms(
      int maxMessageBytes, long heartbeatMs, long largeMemoryBytes, String version) {
    /** How long a client may be silent. */
    public long silenceMs() {
      return Protocol.MISSED_HEARTBEATS * heartbeatMs;
    }
  }

  final LargeMemory<Feed> largeMemory;
  private final Terms terms;
  private final LongSupplier clockMs;
  private final RandomGenerator random;
  private final long idHigh;
  private final long secret;
  private long idLow;

  /** Names of temporary destinations come from the generator, so it must be hard to predict. */
  public Venue(Terms terms, LongSupplier clockMs, RandomGenerator random) {
    this.terms = terms;
    this.clockMs = clockMs;
    this.random = random;
    this.idHigh = random.nextLong();
    this.secret = random.nextLong();
    this.largeMemory = new LargeMemory<>(terms.largeMemoryBytes(), Feed::wakeSoon);
  }

  public Terms terms() {
    return terms;
  }

  public long nowMs() {
    return clockMs.getAsLong();
  }

  long idHigh() {
    return idHigh;
  }

  long nextId() {
    return ++idLow;
  }

  Address temporary(Address.Kind kind) {
    HexFormat hex = HexFormat.of();
    return new Address(
        kind, Address.TEMPORARY_PREFIX + hex.toHexDigits(random.nextLong()) + "." + nextId());
  }

  /** For a connection or a session. Whoever knew one could take its place. */
  long nextKey() {
    return secret + nextId();
  }
}
