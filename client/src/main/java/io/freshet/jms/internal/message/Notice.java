package io.freshet.jms.internal.message;

import io.freshet.jms.internal.destination.FreshetDestination;
import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Live;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.MessageWriter;
import jakarta.jms.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one message of a live subscription says. The message serves its live properties from here,
 * so they are never encoded unless it is sent on.
 *
 * @param id the application's, as are {@code previous} and {@code next}; or {@link Live#NO_STREAM}
 * @param text null if the type has no state
 * @param marked whether an update is conflated, or a status completes its collection
 * @param payload a map message, whose own destination and live properties mean nothing
 */
@SuppressWarnings("ArrayRecordComponent") // The array is handed on; a copy would cost.
public record Notice(
    FreshetDestination topic,
    int type,
    long id,
    long previous,
    long next,
    @Nullable String key,
    int state,
    @Nullable String text,
    boolean marked,
    byte[] payload) {
  /** The payload of the types that have no fields. */
  public static final byte[] NO_FIELDS = noFields();

  private static byte[] noFields() {
    ByteWriter out = new ByteWriter(64);
    MessageWriter.begin(
        out,
        MessageFormat.BODY_MAP,
        MessageFormat.NON_PERSISTENT,
        Message.DEFAULT_PRIORITY,
        MessageFormat.FLAG_NO_ID | MessageFormat.FLAG_NO_TIMESTAMP,
        0,
        0,
        0);
    Address.topic("").write(out);
    MessageWriter.beginProperties(out, 0);
    MessageWriter.beginBody(out, 0);
    return out.toArray();
  }

  /** Whether a publisher's property of this name is kept from subscribers. */
  static boolean governs(String name) {
    return Live.PROPERTIES.contains(name);
  }

  /** Returns null unless it has a live property of this name. */
  @Nullable Object property(String name) {
    return switch (name) {
      case Live.TYPE_PROPERTY -> (byte) type;
      case Live.ID_PROPERTY -> id == Live.NO_STREAM ? null : id;
      case Live.PREV_ID_PROPERTY -> neighbour(previous);
      case Live.NEXT_ID_PROPERTY -> neighbour(next);
      case Live.KEY_PROPERTY -> key;
      case Live.STATE_PROPERTY -> text == null ? null : (byte) state;
      case Live.TEXT_PROPERTY -> text;
      case Live.SYNC_PROPERTY -> (marked && type == Live.STATUS) ? true : null;
      case Live.CONFLATED_PROPERTY -> (marked && type != Live.STATUS) ? true : null;
      default -> null;
    };
  }

  private @Nullable Long neighbour(long stream) {
    if (type != Live.STREAM_UPDATE) {
      return null;
    }
    return stream == Live.NO_STREAM ? Live.END : stream;
  }

  /** Makes the payload's property names those that the application sees. */
  void correctNames(List<String> names) {
    names.removeAll(Live.PROPERTIES);
    for (String name : Live.PROPERTIES) {
      if (property(name) != null) {
        names.add(name);
      }
    }
  }
}
