package io.freshet.adapter;

import io.freshet.wire.Bytes;
import io.freshet.wire.Fields;
import io.freshet.wire.MalformedException;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.PackedBody;
import io.freshet.wire.Values;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A native message's body, unpacked and checked, so that converting it cannot fail.
 *
 * @param type one of {@link MessageFormat}'s
 * @param bytes has the body from {@code from} to its end
 * @param fault why it is only bytes, though its sender meant something else; or null
 */
@SuppressWarnings("ArrayRecordComponent") // The array is shared, and never changes.
public record Body(int type, boolean isNull, byte[] bytes, int from, @Nullable String fault) {
  /** The property that tells a receiver why a body comes as plain bytes. */
  public static final String FAULT_PROPERTY = "JMS_FRESHET_UNCONVERTED";

  /** The property that has a body's media type, where that is not the usual one. */
  public static final String CONTENT_TYPE_PROPERTY = "JMS_AMQP_CONTENT_TYPE";

  public static final String OBJECT_TYPE = "application/x-java-serialized-object";
  public static final String BYTES_TYPE = "application/octet-stream";

  private static final Pattern TEXT_TYPE =
      Pattern.compile(
          "(?i)\\s*(text/[^;]*|application/(json|xml|javascript|[^;]*\\+(json|xml)))\\s*(;.*)?");
  private static final Pattern OTHER_CHARSET =
      Pattern.compile("(?i)charset=(?!\"?(utf-?8|us-ascii)\\b)");

  /** Longer ones are not matched, which bounds the patterns' work. */
  private static final int LONGEST_TYPE = 256;

  public static Body of(byte[] message, Venue venue) {
    int type = MessageFormat.bodyType(message);
    int from = MessageFormat.bodyOffset(message);
    byte[] bytes = message;
    try {
      if (isPacked(message)) {
        bytes = PackedBody.unpack(message, unpackedLimit(venue));
      }
    } catch (MalformedException e) {
      return new Body(MessageFormat.BODY_BYTES, false, message, from, e.getMessage());
    }
    try {
      check(type, bytes, from);
    } catch (MalformedException e) {
      String fault = "The sender wrote a malformed body: " + e.getMessage() + ".";
      return new Body(MessageFormat.BODY_BYTES, false, bytes, from, fault);
    }
    boolean isNull = MessageFormat.hasFlag(message, MessageFormat.FLAG_NULL_BODY);
    return new Body(type, isNull, bytes, from, null);
  }

  public int length() {
    return bytes.length - from;
  }

  /** Whether a media type is of text in UTF-8. */
  public static boolean isText(String contentType) {
    return contentType.length() <= LONGEST_TYPE
        && TEXT_TYPE.matcher(contentType).matches()
        && !OTHER_CHARSET.matcher(contentType).find();
  }

  /** The size that a compressed body claims, if it would be unpacked; otherwise 0. */
  static long unpackedBytes(byte[] message, Venue venue) {
    int from = MessageFormat.bodyOffset(message);
    if (!isPacked(message) || message.length - from < Integer.BYTES) {
      return 0;
    }
    int size = Bytes.getInt(message, from);
    return size > unpackedLimit(venue) ? 0 : size;
  }

  private static int unpackedLimit(Venue venue) {
    return PackedBody.limitBytes(venue.terms().maxMessageBytes());
  }

  private static boolean isPacked(byte[] message) {
    return MessageFormat.hasFlag(message, MessageFormat.FLAG_COMPRESSED)
        && message.length > MessageFormat.bodyOffset(message);
  }

  private static void check(int type, byte[] bytes, int from) {
    if (type == MessageFormat.BODY_MAP) {
      Fields.check(bytes, from, bytes.length);
    } else if (type == MessageFormat.BODY_STREAM) {
      for (int at = from; at < bytes.length; ) {
        at = Values.checkedEnd(bytes, at, bytes.length);
      }
    } else if (type == MessageFormat.BODY_TEXT && !Utf8.isValid(bytes, from, bytes.length)) {
      throw new MalformedException("its text is not UTF-8");
    }
  }
}
