package io.freshet.cli;

import io.freshet.cli.admin.Json;
import io.freshet.cli.transfer.Backlog;
import io.freshet.cli.transfer.ObjectGate;
import io.freshet.cli.transfer.Provider;
import io.freshet.cli.transfer.Transfer;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Move pending messages here from another JMS provider.",
      "Each batch is committed here before it is acknowledged there, so a failure loses nothing."
          + " The provider may use jakarta.jms or javax.jms."
    },
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  freshet transfer queue:orders queue:bills --jar ems/lib --jndi ems.properties",
      "  freshet transfer topic:prices --durable audit --client-id app --selector '' \\",
      "      --jar ems/lib --jndi ems.properties --from-user admin"
    })
final class TransferCommand implements Subcommand {
  private static final int MAX_BATCH = 100_000;

  @Parameters(
      arity = "1..*",
      paramLabel = "SOURCE",
      description = "queue:NAME, or one topic:NAME with --durable.")
  List<String> sources = new ArrayList<>();

  @Mixin ProviderOptions from = new ProviderOptions();
  @Mixin BrokerOptions broker = new BrokerOptions();

  @Option(
      names = "--to",
      paramLabel = "queue:NAME",
      description = "The queue here, if it is not the one of the same name.")
  @Nullable String target;

  @Option(
      names = "--selector",
      paramLabel = "SELECTOR",
      description =
          "Of a queue, move only what matches. For a durable subscription, give exactly its own, or"
              + " '' if it has none.")
  @Nullable String selector;

  @Option(
      names = "--durable",
      paramLabel = "NAME",
      description =
          "The durable subscription to move. JMS empties one that is opened with another topic,"
              + " selector or --no-local than it has.")
  @Nullable String subscription;

  @Option(names = "--client-id", paramLabel = "ID", description = "The subscription's client id.")
  String clientId = "";

  @Option(names = "--shared", description = "The subscription is a shared one.")
  boolean shared;

  @Option(names = "--no-local", description = "The subscription has noLocal set.")
  boolean noLocal;

  @Option(
      names = "--no-create",
      description = "The subscription exists here, so do not open it or become its owner.")
  boolean noCreate;

  @Option(
      names = "--trusted-packages",
      paramLabel = "PACKAGE",
      split = ",",
      description = "Deserialize ObjectMessages, with classes of these packages. Default: never.")
  List<String> trusted = new ArrayList<>();

  @Option(
      names = "--batch",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "The most messages in a transaction. Default: ${DEFAULT-VALUE}.")
  long batch = 500;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = Converters.Millis.class,
      description = "A source counts as empty after this long with no message. Default: 3s.")
  long timeoutMs = 3000;

  @Option(names = "--json", description = "Print a JSON object for each source.")
  boolean json;

  @Override
  public void run(Surroundings surroundings) throws JMSException {
    List<Backlog> backlogs = subscription == null ? queues() : List.of(durable(subscription));
    if (batch < 1 || batch > MAX_BATCH) {
      throw Failure.wrongUsage("--batch is " + batch + ". Give 1 to " + MAX_BATCH + ".");
    }
    Map<String, String> jndi = from.jndi();
    var options =
        new Transfer.Options(
            (int) batch, timeoutMs, ObjectGate.trusting(trusted), surroundings.stop()::isMade);
    // A queue under flow control, with no consumer yet, would hold a send for ever.
    broker.suggestOption("sendTimeoutMs", "30000");
    broker.suggestOption("prefetch", "0");
    try (var provider = new Provider(from.jars);
        Connection freshet = broker.connect(surroundings);
        Grace grace = Grace.after(surroundings.stop())) {
      Connection source = from.connect(provider, jndi, surroundings);
      if (backlogs.get(0) instanceof Backlog.Durable durable) {
        identify(source, "the other provider");
        create(durable, freshet);
      }
      for (Backlog backlog : backlogs) {
        var transfer = new Transfer(backlog, source, freshet, options);
        try {
          transfer.run();
        } finally {
          surroundings.print(outcome(backlog, transfer) + "\n");
        }
      }
    }
  }

  private List<Backlog> queues() {
    if (!clientId.isEmpty() || shared || noLocal || noCreate) {
      throw Failure.wrongUsage(
          "--client-id, --shared, --no-local and --no-create need --durable NAME. Add it.");
    }
    Endpoint to = target == null ? null : Endpoint.of(target);
    if (to != null && !to.isQueue()) {
      throw Failure.wrongUsage("--to takes a queue. Write queue:NAME.");
    }
    List<Backlog> queues = new ArrayList<>();
    for (String source : sources) {
      Endpoint queue = Endpoint.of(source);
      if (!queue.isQueue()) {
        throw Failure.wrongUsage("A topic holds no messages of its own. Add --durable NAME.");
      }
      queues.add(new Backlog.Queue(queue.name(), selector(), (to == null ? queue : to).name()));
    }
    return queues;
  }

  private Backlog durable(String name) {
    Endpoint topic = Endpoint.of(sources.get(0));
    if (sources.size() > 1 || topic.isQueue() || target != null) {
      throw Failure.wrongUsage(
          "--durable takes one topic:NAME and no --to. Move queues in a run of their own.");
    }
    if (selector == null) {
      throw Failure.wrongUsage(
          "A provider empties a subscription that is opened with another selector than its own."
              + " Give it with --selector, or write --selector '' if it has none.");
    }
    if (shared ? noLocal : clientId.isEmpty()) {
      throw Failure.wrongUsage(
          shared
              ? "A shared subscription has no noLocal. Leave out --no-local or --shared."
              : "A subscription that is not --shared has a client id. Give it with --client-id.");
    }
    return new Backlog.Durable(topic.name(), name, clientId, selector(), noLocal, shared);
  }

  private @Nullable String selector() {
    return selector == null || selector.isBlank() ? null : selector;
  }

  private void create(Backlog.Durable durable, Connection freshet) throws JMSException {
    if (!noCreate) {
      identify(freshet, "Freshet");
      try (Session session = freshet.createSession(true, Session.SESSION_TRANSACTED)) {
        durable.open(session).close();
      }
    }
  }

  /** A factory may have set the client id already. Another id would mean another subscription. */
  private void identify(Connection connection, String side) {
    try {
      String preset = connection.getClientID();
      if (preset == null && !clientId.isEmpty()) {
        connection.setClientID(clientId);
      } else if (preset != null && !preset.equals(clientId)) {
        throw new JMSException("The connection factory sets '" + preset + "'.");
      }
    } catch (JMSException e) {
      throw Failure.failed(
          "Cannot use the client id '" + clientId + "' at " + side + ": " + Failure.reason(e));
    }
  }

  private String outcome(Backlog backlog, Transfer transfer) {
    long moved = transfer.moved();
    long expired = transfer.expired();
    if (json) {
      return Json.write(Json.object("source", backlog.label(), "moved", moved, "expired", expired));
    }
    return Escapes.escape(backlog.label())
        + ": moved "
        + (moved == 1 ? "1 message" : moved + " messages")
        + (expired == 0 ? "" : ", of which " + expired + " had expired by this machine's clock");
  }
}
