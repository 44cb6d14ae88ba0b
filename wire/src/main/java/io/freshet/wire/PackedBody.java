package io.freshet.wire;

import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Reads the bodies that {@link MessageFormat#FLAG_COMPRESSED} describes. */
public final class PackedBody {
  /** A body may always unpack to this size, however low the broker's limit on messages is. */
  private static final int LEAST_LIMIT_BYTES = 64 << 20;

  private PackedBody() {}

  /** The largest that a compressed body may be once it is unpacked. */
  public static int limitBytes(int maxMessageBytes) {
    return Math.max(LEAST_LIMIT_BYTES, maxMessageBytes);
  }

  /**
   * Returns an array that has the unpacked body at the offset where the message has its body.
   *
   * @throws MalformedException with a whole sentence for people
   */
  public static byte[] unpack(byte[] message, int limitBytes) {
    int start = MessageFormat.bodyOffset(message);
    int packedBytes = message.length - start - Integer.BYTES;
    int size = packedBytes < 0 ? -1 : Bytes.getInt(message, start);
    if (size < 0) {
      throw malformed("it does not give its length");
    }
    if (size > limitBytes) {
      throw new MalformedException(tooLarge(size, limitBytes));
    }
    byte[] plain = new byte[start + size];
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(message, start + Integer.BYTES, packedBytes);
      int end = start;
      for (int count; (count = inflater.inflate(plain, end, plain.length - end)) > 0; ) {
        end += count;
      }
      // The checksum is read only by a call that has room for more.
      if (end < plain.length || inflater.inflate(new byte[1]) > 0 || !inflater.finished()) {
        throw malformed("it does not unpack to the " + size + " bytes that it claims");
      }
      return plain;
    } catch (DataFormatException e) {
      throw malformed(String.valueOf(e.getMessage()));
    } finally {
      inflater.end();
    }
  }

  public static String tooLarge(int size, int limitBytes) {
    return ("The compressed body has %s bytes when unpacked, and the limit is %s. Split the"
            + " message, or raise the broker's max_message_size.")
        .formatted(size, limitBytes);
  }

  private static MalformedException malformed(String reason) {
    return new MalformedException("The sender wrote a malformed compressed body: " + reason + ".");
  }
}
