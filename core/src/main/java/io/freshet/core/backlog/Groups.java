package io.freshet.core.backlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.wire.Fields;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Values;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which consumer each message group sticks to. Groups are hashed into a fixed number of buckets, so
 * any number of them takes bounded memory and none is ever forgotten while its consumer stays.
 */
final class Groups {
  static final int NONE = -1;

  private static final int BUCKET_BITS = 16;
  private static final byte[] PROPERTY = MessageFormat.GROUP_PROPERTY.getBytes(UTF_8);

  private @Nullable Int2ObjectHashMap<Courier> owners;

  /** The bucket of a message's group, or {@link #NONE}. */
  static int bucket(byte[] message) {
    if (!MessageFormat.hasFlag(message, MessageFormat.FLAG_GROUPED)) {
      return NONE;
    }
    int value = MessageFormat.findProperty(message, PROPERTY);
    if (value == Fields.ABSENT || Values.type(message, value) == Values.NULL) {
      return NONE;
    }
    int hash = 0;
    for (int i = value, end = Values.end(message, value); i < end; i++) {
      hash = (hash + message[i]) * 0x9E3779B1;
    }
    return hash >>> (Integer.SIZE - BUCKET_BITS);
  }

  /** The consumer that this message's group has, which becomes the candidate if it has none. */
  Courier owner(byte[] message, Courier candidate) {
    int bucket = bucket(message);
    if (bucket == NONE) {
      return candidate;
    }
    if (owners == null) {
      owners = new Int2ObjectHashMap<>();
    }
    return owners.computeIfAbsent(bucket, key -> candidate);
  }

  long footprintBytes() {
    return owners == null ? 0 : 8L * owners.capacity();
  }

  void clear() {
    owners = null;
  }

  void onGone(Courier consumer) {
    if (owners != null) {
      owners.values().removeIf(owner -> owner == consumer);
    }
  }
}
