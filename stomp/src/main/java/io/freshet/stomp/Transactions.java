package io.freshet.stomp;

import io.freshet.adapter.Client;
import io.freshet.adapter.Lane;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection's open transactions, by their names. */
final class Transactions {
  private static final int MAX_TRANSACTIONS = 64;
  private static final int MAX_NAME_LENGTH = 1024;

  /** What a transaction keeps for each NACK. */
  private static final int REFUSAL_BYTES = 256;

  /** A lane, and the NACKs that take effect with its end. Each hears whether it has committed. */
  record Transaction(Lane lane, List<Consumer<Boolean>> sequels) {}

  private final Client client;
  private final Map<String, Transaction> open = new HashMap<>(0);

  Transactions(Client client) {
    this.client = client;
  }

  void begin(StompFrame frame) throws RefusedException {
    String name = frame.require("transaction");
    if (open.containsKey(name)) {
      throw StompFrame.bad("The transaction " + StompFrame.quote(name) + " is open already.");
    }
    if (open.size() == MAX_TRANSACTIONS || name.length() > MAX_NAME_LENGTH) {
      throw new RefusedException(
          ErrorCode.LIMIT,
          "A connection may have %d open transactions, with names of %d characters at most."
              .formatted(MAX_TRANSACTIONS, MAX_NAME_LENGTH));
    }
    open.put(name, new Transaction(client.begin(), new ArrayList<>(0)));
  }

  /** Null if the frame names none. */
  @Nullable Transaction of(StompFrame frame) throws RefusedException {
    String name = frame.get("transaction");
    return name == null ? null : named(name);
  }

  /** Forgets the frame's transaction, for the caller to end. */
  Transaction remove(StompFrame frame) throws RefusedException {
    String name = frame.require("transaction");
    Transaction transaction = named(name);
    open.remove(name);
    return transaction;
  }

  void refuseIn(Transaction transaction, Subscription.Settled settled, boolean forGood)
      throws RefusedException {
    Runnable release = client.reserve(REFUSAL_BYTES + settled.sizeBytes());
    transaction.sequels.add(
        committed -> {
          settled.refuse(forGood && committed);
          release.run();
        });
  }

  private Transaction named(String name) throws RefusedException {
    Transaction transaction = open.get(name);
    if (transaction == null) {
      throw StompFrame.bad(
          "No transaction " + StompFrame.quote(name) + " is open. Send BEGIN first.");
    }
    return transaction;
  }
}
