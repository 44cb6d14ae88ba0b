package io.freshet.jms.internal.message;

import io.freshet.wire.ByteWriter;
import io.freshet.wire.MalformedException;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.PackedBody;
import jakarta.jms.MessageFormatException;
import java.util.zip.Deflater;

/** Packs and unpacks the bodies that {@link MessageFormat#FLAG_COMPRESSED} describes. */
final class Compression {
  private static final int CHUNK_BYTES = 16 * 1024;

  private Compression() {}

  static ByteWriter deflate(ByteWriter body) {
    int chunkBytes = Math.min(CHUNK_BYTES, body.size() + 32);
    ByteWriter packed = new ByteWriter(Integer.BYTES + chunkBytes);
    packed.writeInt(body.size());
    Deflater deflater = new Deflater();
    try {
      deflater.setInput(body.array(), 0, body.size());
      deflater.finish();
      while (!deflater.finished()) {
        int at = packed.reserve(chunkBytes);
        packed.truncate(at + deflater.deflate(packed.array(), at, chunkBytes));
      }
      return packed;
    } finally {
      deflater.end();
    }
  }

  /** See {@link PackedBody#unpack}. */
  static byte[] inflate(byte[] message, int limitBytes) throws MessageFormatException {
    try {
      return PackedBody.unpack(message, limitBytes);
    } catch (MalformedException e) {
      throw new MessageFormatException(e.getMessage());
    }
  }
}
