package io.freshet.server.internal.protocol;

import io.freshet.wire.ByteReader;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.Frame;
import io.freshet.wire.MalformedException;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Protocol;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the bytes after the preface into checked frames. Only a frame that straddles two reads is
 * gathered, and it takes memory as its bytes come, not as its length claims.
 */
final class FrameCutter {
  /** Far above any real number, and low enough to be kept in a set of ids. */
  private static final long MAX_SEQUENCE = 1L << 50;

  /** A few bytes can name thousands of ids, so one call does only the work of this many. */
  private static final int SLICE_WORK = 8 * Protocol.MAX_ACK_IDS;

  /** What a request weighs that may go through a deep queue, or through every branch. */
  private static final int SUBSCRIBE_WORK = 256;

  private static final int RECOVER_WORK = SLICE_WORK;

  private @Nullable ByteWriter partial;
  private int work;
  private boolean greeted;

  /** Takes the buffer's remaining bytes, but leaves those that follow a slice of work. */
  void cut(ByteBuffer bytes, Consumer<ClientFrame> into) {
    work = 0;
    if (partial != null && !complete(partial, bytes, into)) {
      return;
    }
    partial = null;
    int at = bytes.position();
    int limit = bytes.limit();
    while (limit - at >= Frame.LENGTH_BYTES) {
      if (work >= SLICE_WORK) {
        bytes.position(at);
        return;
      }
      int end = at + Frame.LENGTH_BYTES + checkLength(bytes.getInt(at));
      if (end > limit) {
        break;
      }
      into.accept(decode(new ByteReader(bytes, at + Frame.LENGTH_BYTES, end)));
      at = end;
    }
    bytes.position(at);
    if (at < limit) {
      partial = new ByteWriter(limit - at);
      partial.fillFrom(bytes, limit - at);
    }
  }

  private boolean complete(ByteWriter frame, ByteBuffer bytes, Consumer<ClientFrame> into) {
    if (!frame.fillFrom(bytes, Frame.LENGTH_BYTES)) {
      return false;
    }
    int end = Frame.LENGTH_BYTES + checkLength(Bytes.getInt(frame.array(), 0));
    if (!frame.fillFrom(bytes, end)) {
      return false;
    }
    into.accept(decode(new ByteReader(ByteBuffer.wrap(frame.array()), Frame.LENGTH_BYTES, end)));
    return true;
  }

  private int checkLength(int length) {
    int limit = greeted ? Protocol.MAX_FRAME_BYTES : Protocol.MAX_HELLO_BYTES;
    if (length < 1 || length > limit) {
      throw new MalformedException(
          "a frame claims %s bytes, and the limit is %d"
              .formatted(Integer.toUnsignedString(length), limit));
    }
    return length;
  }

  private ClientFrame decode(ByteReader in) {
    ClientFrame frame = ClientFrame.read(in);
    if ((frame instanceof ClientFrame.Hello) == greeted) {
      throw new MalformedException("Hello must be the first frame, and come once");
    }
    greeted = true;
    work += workOf(frame);
    if (frame instanceof ClientFrame.Send send) {
      checkSequence(send.sequence());
      if (send.payload().length > Protocol.PART_BYTES) {
        throw new MalformedException("a message over 256 KiB must be sent in parts");
      }
      MessageFormat.checkSent(send.payload());
    } else if (frame instanceof ClientFrame.Commit commit) {
      checkSequence(commit.sequence());
    } else if (frame instanceof ClientFrame.XaCommit commit && commit.sequence() != 0) {
      checkSequence(commit.sequence());
    }
    return frame;
  }

  private static int workOf(ClientFrame frame) {
    if (frame instanceof ClientFrame.Subscribe) {
      return SUBSCRIBE_WORK;
    }
    return frame instanceof ClientFrame.XaRecover ? RECOVER_WORK : idCount(frame);
  }

  static int idCount(ClientFrame frame) {
    if (frame instanceof ClientFrame.Ack ack) {
      return ack.ids().length;
    }
    if (frame instanceof ClientFrame.Hold hold) {
      return hold.ids().length;
    }
    return frame instanceof ClientFrame.Release release ? release.ids().length : 0;
  }

  private static void checkSequence(long sequence) {
    if (sequence < 1 || sequence > MAX_SEQUENCE) {
      throw new MalformedException("the sequence number " + sequence + " is out of range");
    }
  }

  boolean isGreeted() {
    return greeted;
  }

  /** The memory that the frame takes which is half there. */
  int partialBytes() {
    return partial == null ? 0 : partial.array().length;
  }

  void discardPartial() {
    partial = null;
  }
}
