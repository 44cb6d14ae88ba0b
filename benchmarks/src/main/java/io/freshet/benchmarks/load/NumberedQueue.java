package io.freshet.benchmarks.load;

import static io.freshet.benchmarks.load.Ledger.require;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.function.LongConsumer;

/** A queue whose messages are numbered from 1, and must reach its one consumer in that order. */
final class NumberedQueue {
  /** For one thread. */
  record Sender(Session session, MessageProducer producer, Body body) {
    void send(long sequence) throws JMSException {
      Message message = body.create(session);
      message.setLongProperty("seq", sequence);
      producer.send(message);
    }
  }

  private final ConnectionFactory factory;
  private final Body body;

  NumberedQueue(ConnectionFactory factory, Workload workload) {
    require(!Load.RECEIVES && Load.QUEUES == 1, workload + " has one queue and a listener");
    this.factory = factory;
    body = Body.of(workload);
  }

  Sender sender(int deliveryMode, boolean transacted) throws JMSException {
    Session session = Load.session(factory.createConnection(), transacted);
    MessageProducer producer = session.createProducer(session.createQueue(Load.QUEUE));
    producer.setDeliveryMode(deliveryMode);
    return new Sender(session, producer, body);
  }

  /** Connects now. The step that it returns makes the consumer, and so starts the deliveries. */
  Ledger.Step listener(Ledger ledger, LongConsumer onArrival) throws JMSException {
    Connection connection = factory.createConnection();
    Session session = Load.session(connection, false);
    byte[] scratch = body.newScratch();
    long[] last = {0};
    return () -> {
      session
          .createConsumer(session.createQueue(Load.QUEUE))
          .setMessageListener(
              message ->
                  ledger.guard(
                      () -> {
                        long sequence = message.getLongProperty("seq");
                        require(sequence == ++last[0], "lost, repeated or out of order");
                        body.check(message, scratch);
                        onArrival.accept(sequence);
                        ledger.onReceive(sequence);
                      }));
      connection.start();
    };
  }
}
