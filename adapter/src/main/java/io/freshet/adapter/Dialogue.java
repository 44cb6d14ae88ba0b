package io.freshet.adapter;

import io.freshet.wire.ErrorCode;
import java.nio.ByteBuffer;

/** One socket's conversation in some protocol. */
public interface Dialogue {
  /** Takes all of the bytes. */
  void onBytes(ByteBuffer bytes);

  /** How many frames it has read. */
  long frameCount();

  void onWritable();

  void onSocketClosed();

  /** Ends it from the broker's side, with the protocol's own error. */
  void end(ErrorCode code, String text);
}
