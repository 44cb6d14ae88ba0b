package io.freshet.stomp;

import io.freshet.adapter.Chunks;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MalformedException;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a stream of bytes into frames, within the limits on their size. */
final class FrameReader {
  static final int MAX_HEAD_BYTES = 256 * 1024;

  /** For a whole frame, until the client has logged in. */
  static final int MAX_EARLY_BYTES = 8 * 1024;

  static final int MAX_HEADERS = 2048;

  private static final Pattern LENGTH = Pattern.compile("[0-9]{1,18}");

  private final Heads heads = new Heads();
  private final Chunks body = new Chunks();
  private ByteWriter head = new ByteWriter(256);
  private int maxHeadBytes = MAX_EARLY_BYTES;
  private int maxBodyBytes = MAX_EARLY_BYTES;
  private int lines;
  private boolean lineIsEmpty;

  /** The frame whose body is being read, as yet with none. */
  private @Nullable StompFrame begun;

  /** What is missing of the body, or less than 0 if the first NUL ends it. */
  private long missingBytes;

  void onConnected(int maxMessageBytes) {
    maxHeadBytes = MAX_HEAD_BYTES;
    maxBodyBytes = maxMessageBytes;
  }

  /**
   * Takes bytes up to the end of a frame, and returns null if they run out first.
   *
   * @throws MalformedException after which it is of no more use
   * @throws RefusedException for a frame that is over a limit, with the same effect
   */
  @Nullable StompFrame read(ByteBuffer bytes) throws RefusedException {
    if (begun == null && gatherHead(bytes)) {
      begin();
    }
    return begun == null ? null : readBody(begun, bytes);
  }

  /** The receipt that the frame under way asks for. */
  @Nullable String receipt() {
    return begun == null ? null : begun.get("receipt");
  }

  long partialBytes() {
    return head.array().length + body.sizeBytes() + (begun == null ? 0 : begun.sizeBytes());
  }

  /** Lets go of the frame under way. */
  void discard() {
    head = new ByteWriter(0);
    begun = null;
    body.clear();
  }

  private boolean gatherHead(ByteBuffer bytes) throws RefusedException {
    while (bytes.hasRemaining()) {
      byte next = bytes.get();
      if (head.size() == 0 && (next == '\n' || next == '\r')) {
        continue; // A heartbeat.
      }
      if (next == 0) {
        throw new MalformedException(
            "a frame has a NUL before the empty line that ends its headers");
      }
      if (head.size() == maxHeadBytes) {
        throw new RefusedException(
            ErrorCode.LIMIT, "A frame's headers may take " + maxHeadBytes + " bytes at most.");
      }
      head.writeByte(next);
      if (next == '\n' && lineIsEmpty) {
        return true;
      }
      if (next == '\n' && lines++ > MAX_HEADERS) {
        throw new RefusedException(
            ErrorCode.LIMIT, "A frame may have " + MAX_HEADERS + " headers at most.");
      }
      lineIsEmpty = next == '\n' || (lineIsEmpty && next == '\r');
    }
    return false;
  }

  private void begin() throws RefusedException {
    begun = heads.decode(head.array(), head.size());
    head = head.array().length > 1024 ? new ByteWriter(256) : head;
    head.truncate(0);
    lines = 0;
    lineIsEmpty = false;
    String length = begun.get("content-length");
    if (length != null && !LENGTH.matcher(length).matches()) {
      throw new MalformedException("content-length is not a whole number");
    }
    missingBytes = length == null ? -1 : Long.parseLong(length);
    checkSize(missingBytes);
  }

  private @Nullable StompFrame readBody(StompFrame frame, ByteBuffer bytes)
      throws RefusedException {
    int count =
        missingBytes < 0 ? beforeNul(bytes) : (int) Math.min(missingBytes, bytes.remaining());
    if (count > 0) {
      checkSize(body.sizeBytes() + count);
      byte[] next = new byte[count];
      bytes.get(next);
      body.add(next);
      missingBytes -= count;
    }
    if (!bytes.hasRemaining()) {
      return null;
    }
    if (bytes.get() != 0) {
      throw new MalformedException("no NUL follows the content-length bytes of a body");
    }
    begun = null;
    byte[] whole = body.take();
    return new StompFrame(
        frame.command(), frame.headers(), whole, frame.sizeBytes() + whole.length);
  }

  private static int beforeNul(ByteBuffer bytes) {
    for (int at = bytes.position(); at < bytes.limit(); at++) {
      if (bytes.get(at) == 0) {
        return at - bytes.position();
      }
    }
    return bytes.remaining();
  }

  private void checkSize(long bodyBytes) throws RefusedException {
    if (bodyBytes > maxBodyBytes) {
      throw new RefusedException(
          ErrorCode.LIMIT,
          "A body may have %d bytes at most (max_message_size).".formatted(maxBodyBytes));
    }
  }
}
