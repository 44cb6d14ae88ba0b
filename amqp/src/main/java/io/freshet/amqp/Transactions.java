package io.freshet.amqp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.freshet.adapter.Lane;
import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.transactions.TransactionErrors;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** A connection's open transactions, in which any of its links may work. */
final class Transactions {
  static final String CONSUMER_CLOSED = "The broker has closed a link that it received from.";

  private final Map<Binary, Transaction> open = new HashMap<>();
  private long count;

  static ErrorCondition unknown() {
    return Errors.of(
        TransactionErrors.UNKNOWN_ID, "No open transaction has that id. Declare a new one.");
  }

  Transaction begin(Lane lane) {
    Binary id = new Binary(Long.toString(++count).getBytes(US_ASCII));
    Transaction transaction = new Transaction(id, lane);
    open.put(id, transaction);
    return transaction;
  }

  @Nullable Transaction find(@Nullable Binary id) {
    return open.get(id);
  }

  /** Sees to it that a transaction never commits, if it is open. */
  void doom(@Nullable Binary id, String cause) {
    Transaction transaction = find(id);
    if (transaction != null) {
      transaction.doom(cause);
    }
  }

  void forget(Transaction transaction) {
    open.remove(transaction.id);
  }
}
