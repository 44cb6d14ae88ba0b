package io.freshet.stomp;

import io.freshet.adapter.Client;
import io.netty.handler.codec.stomp.StompCommand;
import java.util.ArrayDeque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes receipts in the order of their frames, each once its own and all earlier ones are due. */
final class Receipts {
  /** What a receipt that waits counts as, which bounds their number. */
  private static final int RECEIPT_BYTES = 64;

  private static final class Receipt {
    final String id;
    boolean due;

    Receipt(String id) {
      this.id = id;
    }
  }

  private final FrameWriter writer;
  private final Client client;
  private final ArrayDeque<Receipt> waiting = new ArrayDeque<>(0);

  Receipts(FrameWriter writer, Client client) {
    this.writer = writer;
    this.client = client;
  }

  /** Returns the action that says that a frame's work is safe. It does not call the core. */
  Runnable expect(@Nullable String id) {
    if (id == null) {
      return () -> {};
    }
    Receipt receipt = new Receipt(id);
    waiting.addLast(receipt);
    client.addWaiting(RECEIPT_BYTES + id.length());
    return () -> {
      receipt.due = true;
      while (!waiting.isEmpty() && waiting.getFirst().due) {
        String first = waiting.removeFirst().id;
        writer.write(StompCommand.RECEIPT, Map.of("receipt-id", first));
        client.addWaiting(-RECEIPT_BYTES - first.length());
      }
    };
  }
}
