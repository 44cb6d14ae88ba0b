package io.freshet.benchmarks.load;

import static io.freshet.benchmarks.load.Ledger.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Drives a live table, or sends the same updates to one plain topic of any provider. Its arguments
 * and output are those of {@link Load}, with a {@link Traffic} for the workload.
 */
public final class LiveLoad {
  /** What to drive. Only the plain kinds run on other providers. */
  public enum Traffic {
    PLAIN_1,
    PLAIN_20,
    TABLE_1,
    TABLE_20,
    SNAPSHOT,
    MEMORY,
    MOVES_1K,
    MOVES_100K,
    NO_QUERY,
    TOP_20,
    SUMS_100;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private interface Sender {
    void send(long sequence) throws JMSException;
  }

  private static final String TOPIC = "yardstick.t";
  private static final int ROWS = Integer.getInteger("rows", 100_000);
  private static final int ROWS_FOR_MEMORY = Integer.getInteger("rows", 1_000_000);
  private static final int RATE_IN_SNAPSHOT = Integer.getInteger("rate", 20_000);

  private final ConnectionFactory factory;
  private final long warmupMs;
  private final long durationMs;
  private final List<ProcessHandle> broker;
  private final Ledger ledger = new Ledger();
  private final Meter meter = new Meter(ledger);

  private LiveLoad(Assignment told) {
    factory = told.factory();
    warmupMs = told.warmupMs();
    durationMs = told.durationMs();
    broker = told.broker();
  }

  public static void main(String[] arguments) {
    Assignment.carryOut(
        arguments, told -> new LiveLoad(told).measure(Traffic.valueOf(told.traffic())));
  }

  private String measure(Traffic traffic) throws JMSException, InterruptedException, IOException {
    return switch (traffic) {
      case PLAIN_1 -> rate(plain(1));
      case PLAIN_20 -> rate(plain(20));
      case TABLE_1 -> rate(updates(new LiveTable(session(), ROWS), 1));
      case TABLE_20 -> rate(updates(new LiveTable(session(), ROWS), 20));
      case SNAPSHOT -> snapshots(new LiveTable(session(), ROWS));
      case MEMORY -> memory(new LiveTable(session(), ROWS_FOR_MEMORY));
      case MOVES_1K -> rate(moves(new LiveTable(session(), 1000)));
      case MOVES_100K -> rate(moves(new LiveTable(session(), 100_000)));
      case NO_QUERY -> underQuery(QueryLoad.PLAIN);
      case TOP_20 -> underQuery(QueryLoad.TOP);
      case SUMS_100 -> underQuery(QueryLoad.SUMS);
    };
  }

  private String underQuery(String topic) throws JMSException, InterruptedException {
    var load = new QueryLoad(new LiveTable(session(), ROWS), topic, session(), ledger);
    String figures = rate(sequence -> load.send());
    load.verify();
    return figures;
  }

  private String rate(Sender sender) throws InterruptedException {
    keepSending(sender, 0);
    return meter.measureRate(warmupMs, durationMs, broker);
  }

  /** With no gap between sends, only the deliveries in flight set the pace. */
  private void keepSending(Sender sender, long gapNs) {
    meter.start(
        () -> {
          long startNs = System.nanoTime();
          for (long sequence = 1; meter.isSending(); ) {
            for (int i = 0; i < Load.BURST; i++) {
              sender.send(sequence++);
            }
            meter.awaitRoom();
            LockSupport.parkNanos(startNs + sequence * gapNs - System.nanoTime());
          }
        });
  }

  private Sender plain(int subscribers) throws JMSException {
    for (int i = 0; i < subscribers; i++) {
      Session session = session();
      var reader = new TickReader(ledger);
      session
          .createConsumer(session.createTopic(TOPIC))
          .setMessageListener(update -> ledger.guard(() -> reader.read(update)));
    }
    Session session = session();
    MessageProducer producer = session.createProducer(session.createTopic(TOPIC));
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    return sequence -> {
      MapMessage update = Ticks.update(session, sequence);
      ledger.onSend(sequence, subscribers);
      producer.send(update);
    };
  }

  private Sender updates(LiveTable table, int subscribers) throws JMSException {
    for (int i = 0; i < subscribers; i++) {
      var reader = new TickReader(ledger);
      table.subscribe(
          session(),
          LiveTable.NAME,
          ledger,
          update -> {
            LiveTable.requireWhole(update, false);
            reader.read(update);
          });
    }
    Topic[] topics = new Topic[table.rows()];
    for (int row = 0; row < topics.length; row++) {
      topics[row] = table.topic(row);
    }
    var random = new SplittableRandom(1);
    return sequence -> {
      MapMessage update = Ticks.update(table.session(), sequence);
      ledger.onSend(sequence, subscribers);
      table.send(topics[random.nextInt(topics.length)], update);
    };
  }

  private Sender moves(LiveTable table) throws JMSException {
    var chain = new Chain(table);
    table.subscribe(
        session(),
        Chain.NAME,
        ledger,
        move -> {
          LiveTable.requireWhole(move, true);
          ledger.onReceive(LiveTable.rowOf(move));
        });
    return sequence -> chain.move(ledger);
  }

  private String snapshots(LiveTable table) throws JMSException, InterruptedException {
    require(RATE_IN_SNAPSHOT > 0, "rate must be at least 1");
    keepSending(updates(table, 1), 1_000_000_000L / RATE_IN_SNAPSHOT);
    if (warmupMs > 0) {
      snapshotTimesMs(table, warmupMs);
    }
    long count = ledger.received();
    long startNs = System.nanoTime();
    List<Long> timesMs = snapshotTimesMs(table, durationMs);
    long rate = (ledger.received() - count) * 1_000_000_000 / (System.nanoTime() - startNs);
    meter.finish();
    Collections.sort(timesMs);
    return "p50_ms=%d max_ms=%d update_rate=%d"
        .formatted(timesMs.get(timesMs.size() / 2), timesMs.get(timesMs.size() - 1), rate);
  }

  /** Takes one snapshot after another, and at least one. */
  private List<Long> snapshotTimesMs(LiveTable table, long forMs) throws JMSException {
    List<Long> timesMs = new ArrayList<>();
    long untilNs = System.nanoTime() + forMs * 1_000_000;
    do {
      try (Connection connection = factory.createConnection()) {
        Session session = session(connection);
        long startNs = System.nanoTime();
        table.subscribe(session, LiveTable.NAME, ledger, change -> {});
        timesMs.add((System.nanoTime() - startNs) / 1_000_000);
      }
    } while (System.nanoTime() - untilNs < 0);
    return timesMs;
  }

  /** The subscriber also proves that the broker has kept every row. */
  private String memory(LiveTable table) throws JMSException, IOException {
    long aloneMib = brokerHeapMib();
    try {
      table.subscribe(session(), LiveTable.NAME, ledger, change -> {});
    } catch (ResourceAllocationException noRoom) {
      return "heap_mib=" + aloneMib + " subscriber_refused=1";
    }
    return "heap_mib=" + aloneMib + " subscribed_heap_mib=" + brokerHeapMib();
  }

  /** A histogram collects the garbage first, and has the same form under every collector. */
  private long brokerHeapMib() throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process process =
        new ProcessBuilder(jcmd, Long.toString(broker.get(0).pid()), "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    Matcher total = Pattern.compile("(?m)^Total +[0-9]+ +([0-9]+)").matcher(output);
    require(total.find(), "jcmd gave no histogram: " + output.lines().limit(3).toList());
    return Long.parseLong(total.group(1)) >> 20;
  }

  private Session session() throws JMSException {
    return session(factory.createConnection());
  }

  private static Session session(Connection connection) throws JMSException {
    connection.start();
    return Load.session(connection, false);
  }
}
