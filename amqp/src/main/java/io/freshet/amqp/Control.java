package io.freshet.amqp;

import io.freshet.adapter.Lane;
import io.freshet.amqp.message.Sections;
import io.freshet.amqp.message.Value;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MalformedException;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.qpid.protonj2.engine.IncomingDelivery;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.TxnCapability;
import org.apache.qpid.protonj2.types.transport.AmqpError;

/** A link to the transaction coordinator. Its open transactions roll back when it ends. */
final class Control extends Intake {
  private static final int MAX_MESSAGE_BYTES = 4096;
  private static final int CREDIT = 64;
  private static final long DECLARE = 0x31;
  private static final long DISCHARGE = 0x32;

  private final Set<Transaction> open = new LinkedHashSet<>();

  Control(Channel channel, Receiver link) {
    super(channel, link, MAX_MESSAGE_BYTES);
  }

  @Override
  void open() {
    Coordinator coordinator =
        new Coordinator()
            .setCapabilities(
                TxnCapability.LOCAL_TXN,
                TxnCapability.MULTI_TXNS_PER_SSN,
                TxnCapability.MULTI_SSNS_PER_TXN);
    driver.call(
        () -> {
          link.setTarget(coordinator);
          openLink();
        });
    resume();
  }

  @Override
  void onMessage(IncomingDelivery delivery, byte[] message) {
    try {
      Value request = new Sections(message).value();
      if (request.descriptor() != DECLARE && request.descriptor() != DISCHARGE) {
        throw new MalformedException("a coordinator takes only a declare or a discharge");
      }
      Value[] fields = request.described().fields(2);
      if (request.descriptor() == DISCHARGE) {
        discharge(delivery, new Binary(fields[0].binary()), fields[1].isTrue());
      } else if (fields[0].isNull()) {
        declare(delivery);
      } else {
        refuse(
            delivery,
            Errors.of(
                AmqpError.NOT_IMPLEMENTED, "Transactions over AMQP are local. Give no global id."));
      }
    } catch (MalformedException e) {
      refuse(delivery, Errors.malformedMessage(e));
    }
    resume();
  }

  private void declare(IncomingDelivery delivery) {
    try {
      Transaction transaction = peer.transactions.begin(peer.client().begin());
      open.add(transaction);
      settle(delivery, new Declared().setTxnId(transaction.id));
    } catch (RefusedException e) {
      refuse(delivery, Errors.of(e));
    }
  }

  private void discharge(IncomingDelivery delivery, Binary id, boolean fail) {
    Transaction transaction = peer.transactions.find(id);
    if (transaction == null || !open.remove(transaction)) {
      refuse(delivery, Transactions.unknown());
      return;
    }
    peer.transactions.forget(transaction);
    if (fail) {
      transaction.rollBack();
      settle(delivery, Accepted.getInstance());
      return;
    }
    transaction.commit(
        driver,
        new Lane.Answer() {
          @Override
          public void onSafe() {
            settle(delivery, Accepted.getInstance());
          }

          @Override
          public void onRefused(ErrorCode code, String text) {
            refuse(delivery, Errors.of(code, text));
          }
        });
  }

  @Override
  void resume() {
    topUp(CREDIT);
  }

  @Override
  void release() {
    super.release();
    for (Transaction transaction : open) {
      peer.transactions.forget(transaction);
      transaction.rollBack();
    }
    open.clear();
  }
}
