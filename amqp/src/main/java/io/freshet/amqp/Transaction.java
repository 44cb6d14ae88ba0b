package io.freshet.amqp;

import io.freshet.adapter.Lane;
import io.freshet.wire.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.jspecify.annotations.Nullable;

/** One local transaction. The core has its sends and what it accepts; this has the rest. */
final class Transaction {
  /** Something to do when it has ended, which may call the core. */
  interface Sequel {
    void run(boolean committed);
  }

  final Binary id;
  final Lane lane;
  private final List<Sequel> sequels = new ArrayList<>(0);
  private @Nullable String refusal;
  private int halfSent;

  Transaction(Binary id, Lane lane) {
    this.id = id;
    this.lane = lane;
  }

  TransactionalState stateOf(org.apache.qpid.protonj2.types.messaging.Outcome outcome) {
    return new TransactionalState().setTxnId(id).setOutcome(outcome);
  }

  /** Some of its work was refused or dropped, so it can never commit. */
  void doom(String text) {
    if (refusal == null) {
      refusal = text;
    }
  }

  /** Counts its messages that have more transfers to come. */
  void addHalfSent(int count) {
    halfSent += count;
  }

  void whenEnded(Sequel sequel) {
    sequels.add(sequel);
  }

  void commit(Driver driver, Lane.Answer answer) {
    if (halfSent > 0) {
      doom("One of its messages was only half sent.");
    }
    if (refusal != null) {
      rollBack();
      answer.onRefused(ErrorCode.ROLLED_BACK, "The transaction was rolled back. " + refusal);
      return;
    }
    lane.commit(
        new Lane.Answer() {
          @Override
          public void onSafe() {
            answer.onSafe();
            finishSoon(driver, true);
          }

          @Override
          public void onRefused(ErrorCode code, String text) {
            answer.onRefused(code, text);
            finishSoon(driver, false);
          }
        });
  }

  void rollBack() {
    lane.rollBack();
    finish(false);
  }

  private void finishSoon(Driver driver, boolean committed) {
    if (!sequels.isEmpty()) {
      driver.note(() -> finish(committed));
    }
  }

  private void finish(boolean committed) {
    sequels.forEach(sequel -> sequel.run(committed));
  }
}
