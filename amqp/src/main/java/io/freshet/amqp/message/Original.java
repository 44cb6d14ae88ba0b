package io.freshet.amqp.message;

import io.freshet.wire.ByteReader;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Values;
import java.nio.ByteBuffer;

/**
 * The content of {@link MessageFormat#HEADER_AMQP}: what an AMQP sender wrote, less what the native
 * body has too. It is a version byte; the count and the bytes of the message annotations; where the
 * bare message has its expiry time; and then, to the end, steps that each give some bytes and a
 * range of the native body to follow them.
 */
final class Original {
  private static final int VERSION = 1;

  /** A shorter run costs less to repeat than to refer to. */
  private static final int LEAST_SHARED_BYTES = 16;

  private final byte[] message;
  private final ByteWriter out = new ByteWriter(256);
  private final int firstStepAt;
  private final int bareStart;
  private int keptUpTo;

  /** Starts one. The expiry is that field of the message's properties. */
  Original(Sections sections, Value expiry) {
    message = sections.bytes;
    bareStart = sections.bareStart;
    out.writeByte(VERSION);
    writeAnnotations(sections.annotations);
    out.writeVarLong(expiry.code() == Codes.TIMESTAMP ? expiry.at() + 1 - bareStart : 0);
    firstStepAt = out.size();
    keptUpTo = bareStart;
  }

  private void writeAnnotations(Value annotations) {
    ByteWriter kept = new ByteWriter(64);
    int count = 0;
    Value key = annotations.count() == 0 ? Value.NULL : annotations.first();
    for (int i = 0; i < annotations.count(); i += 2) {
      Value nextKey = key.next().next();
      if (!key.startsWith(Codes.OWN_PREFIX)) {
        kept.writeRaw(message, key.at(), nextKey.at() - key.at());
        count += 2;
      }
      key = nextKey;
    }
    out.writeVarLong(count);
    out.writeVarLong(kept.size());
    out.writeRaw(kept.array(), 0, kept.size());
  }

  /** Notes that a range of the message stands in the native body too. Ranges come in order. */
  void share(int from, int to, int bodyOffset) {
    if (to - from >= LEAST_SHARED_BYTES) {
      step(from, bodyOffset, to - from);
      keptUpTo = to;
    }
  }

  /** How large it would be if nothing were shared before this offset of the message. */
  long sizeUpTo(int offset) {
    return (long) out.size() + offset - keptUpTo;
  }

  /** Forgets all that was shared. */
  void restart() {
    out.truncate(firstStepAt);
    keptUpTo = bareStart;
  }

  byte[] finish() {
    step(message.length, 0, 0);
    return out.toArray();
  }

  private void step(int literalEnd, int bodyOffset, int length) {
    out.writeVarLong(literalEnd - keptUpTo);
    out.writeRaw(message, keptUpTo, literalEnd - keptUpTo);
    out.writeVarLong(bodyOffset);
    out.writeVarLong(length);
  }

  /** Whether the header's value at this offset is of this version. */
  static boolean isReadable(byte[] message, int at) {
    int start = Values.contentStart(message, at);
    return start < Values.end(message, at) && message[start] == VERSION;
  }

  /** Reads the one that a native message has. */
  static final class Reader {
    private final byte[] message;
    private final int end;
    private final ByteReader in;

    /** Takes the offset of the header's value. */
    Reader(byte[] message, int at) {
      this.message = message;
      this.end = Values.end(message, at);
      this.in = new ByteReader(ByteBuffer.wrap(message), Values.contentStart(message, at) + 1, end);
    }

    /** Writes the entries of the annotations, and returns how many values those are. */
    int copyAnnotations(ByteWriter out) {
      int count = in.readVarInt();
      copySized(out);
      return count;
    }

    /** Then writes the bare message and its footer. */
    void copyBare(ByteWriter out) {
      int start = out.size();
      int expiryAt = in.readVarInt();
      int body = MessageFormat.bodyOffset(message);
      while (in.remaining() > 0) {
        copySized(out);
        out.writeRaw(message, body + in.readVarInt(), in.readVarInt());
      }
      if (expiryAt != 0 && MessageFormat.hasFlag(message, MessageFormat.FLAG_NO_EXPIRATION)) {
        Bytes.putLong(out.array(), start + expiryAt, 0); // Or clients would drop a dead letter.
      }
    }

    private void copySized(ByteWriter out) {
      int length = in.readVarInt();
      out.writeRaw(message, end - in.remaining(), length);
      in.skip(length);
    }
  }
}
