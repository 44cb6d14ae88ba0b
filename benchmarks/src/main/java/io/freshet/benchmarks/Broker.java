package io.freshet.benchmarks;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.DUPS_OK_ACKNOWLEDGE;

import io.freshet.benchmarks.load.Workload;
import io.freshet.jms.FreshetConnectionFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The set-ups that are compared. Freshet runs on its defaults. The peers get their tuning, lazy
 * acknowledgements included. All of them sync before they confirm.
 */
enum Broker {
  ARTEMIS,
  ARTEMIS_AIO,
  ARTEMIS_BATCH,
  ARTEMIS_TLS,
  ARTEMIS_AMQP,
  ARTEMIS_AMQP_AIO,
  ARTEMIS_AMQP_BATCH,
  CLASSIC,
  FRESHET,
  FRESHET_AMQP,
  FRESHET_TLS,
  FRESHET_THREADS,
  FRESHET_SECURE,
  FRESHET_WATCHED,
  FRESHET_CLUSTER;

  /** Those that are measured unless others are named. */
  static final List<Broker> USUAL = List.of(ARTEMIS, ARTEMIS_AIO, ARTEMIS_BATCH, CLASSIC, FRESHET);

  static final String INITIAL_HEAP = "-Xms1g";
  static final String MAX_HEAP = "-Xmx1g";

  /** For every broker and every load. */
  static final List<String> HEAP = List.of(INITIAL_HEAP, MAX_HEAP);

  private static final String WINDOWS = "&consumerWindowSize=4194304&producerWindowSize=4194304";
  private static final String ARTEMIS_JOURNAL_TIMEOUT_NS = "120000";

  /** The buffers are those of the acceptor that Artemis ships. No load sends a duplicate id. */
  private static final String AMQP_ACCEPTOR =
      "?protocols=AMQP;useEpoll=true;tcpSendBufferSize=1048576;tcpReceiveBufferSize=1048576"
          + ";amqpDuplicateDetection=false;amqpCredits=10000;amqpLowCredits=3000";

  /** How to start a broker, and how the load connects to it. */
  record Setup(
      List<String> server, String classPath, String factory, String url, int acknowledgeMode) {}

  boolean isPeer() {
    return !name().startsWith("FRESHET");
  }

  /** Classic has no {@code CompletionListener}, and only a single broker is restarted. */
  boolean supports(Workload workload) {
    return switch (workload) {
      case DURABLE_ASYNC -> this != CLASSIC;
      case COLD_DRAIN -> this != FRESHET_CLUSTER;
      default -> true;
    };
  }

  Setup setup(String url, Path data, Workload workload) throws IOException, InterruptedException {
    int window = workload == Workload.DURABLE_ASYNC ? 1048576 : -1; // Elsewhere it is only a cost.
    String artemisUrl = url + "?confirmationWindowSize=" + window;
    return switch (this) {
      case ARTEMIS -> artemis(data, "NIO", url, artemisUrl, AUTO_ACKNOWLEDGE);
      case ARTEMIS_AIO ->
          artemis(
              data,
              "ASYNCIO",
              url + "?directDeliver=false",
              artemisUrl + WINDOWS,
              DUPS_OK_ACKNOWLEDGE);
      case ARTEMIS_BATCH ->
          artemis(
              data,
              "ASYNCIO",
              url + "?directDeliver=false;batchDelay=1",
              artemisUrl + WINDOWS + "&batchDelay=1",
              DUPS_OK_ACKNOWLEDGE);
      case ARTEMIS_TLS -> {
        var tls = Protection.artemisTls(url + "?directDeliver=false", data.resolveSibling("conf"));
        String clientUrl = artemisUrl + WINDOWS + "&" + tls.clientOptions();
        yield artemis(data, "ASYNCIO", tls.listenUrl(), clientUrl, DUPS_OK_ACKNOWLEDGE);
      }
      case ARTEMIS_AMQP -> artemisAmqp(data, "NIO", url, ";directDeliver=true");
      case ARTEMIS_AMQP_AIO -> artemisAmqp(data, "ASYNCIO", url, ";directDeliver=false");
      case ARTEMIS_AMQP_BATCH ->
          artemisAmqp(data, "ASYNCIO", url, ";directDeliver=false;batchDelay=1");
      case FRESHET_AMQP -> qpid(Checkout.serveCommand(url, data), url);
      case CLASSIC -> classic(data, url);
      case FRESHET -> freshet(Checkout.serveCommand(url, data), url);
      case FRESHET_THREADS -> {
        var command = new ArrayList<>(Checkout.serveCommand(url, data));
        command.addAll(List.of("--set", "io_threads=3"));
        yield freshet(command, url);
      }
      case FRESHET_CLUSTER -> freshet(List.of(), url); // LocalCluster starts the nodes.
      case FRESHET_WATCHED -> freshet(Checkout.serveCommand(url, data, "127.0.0.1:0"), url);
      case FRESHET_TLS -> freshet(data, Protection.tls(url, data.resolveSibling("conf")));
      case FRESHET_SECURE -> freshet(data, Protection.rights(url, data.resolveSibling("conf")));
    };
  }

  private static Setup freshet(Path data, Protection protection)
      throws IOException, InterruptedException {
    var command = new ArrayList<>(Checkout.serveCommand(protection.listenUrl(), data));
    command.addAll(List.of("--config", protection.folder().toString()));
    return freshet(command, protection.listenUrl() + "?" + protection.clientOptions());
  }

  private static Setup freshet(List<String> command, String clientUrl)
      throws IOException, InterruptedException {
    return new Setup(
        command,
        Checkout.run(Checkout.FRESHET, "classpath"),
        FreshetConnectionFactory.class.getName(),
        clientUrl,
        AUTO_ACKNOWLEDGE);
  }

  private static Setup artemis(
      Path data, String journal, String acceptorUrl, String clientUrl, int acknowledgeMode)
      throws IOException, InterruptedException {
    return new Setup(
        artemisCommand(Peer.ARTEMIS, data, journal, acceptorUrl),
        Peer.ARTEMIS.classPath(),
        "org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory",
        clientUrl,
        acknowledgeMode);
  }

  private static Setup artemisAmqp(Path data, String journal, String url, String tuning)
      throws IOException, InterruptedException {
    return qpid(
        artemisCommand(Peer.ARTEMIS_AMQP, data, journal, url + AMQP_ACCEPTOR + tuning), url);
  }

  private static List<String> artemisCommand(
      Peer peer, Path data, String journal, String acceptorUrl)
      throws IOException, InterruptedException {
    String classPath = peer.classPath();
    return java(
        "-Djava.library.path=" + peer.artemisLibraryFolder(classPath),
        "-cp",
        classPath,
        peer.mainClass(),
        acceptorUrl,
        data.toString(),
        journal,
        ARTEMIS_JOURNAL_TIMEOUT_NS);
  }

  /** Over AMQP every broker has the same client, with the same options. */
  private static Setup qpid(List<String> server, String url)
      throws IOException, InterruptedException {
    return new Setup(
        server,
        Peer.libraries("qpid"),
        "org.apache.qpid.jms.JmsConnectionFactory",
        url.replace("tcp://", "amqp://"),
        AUTO_ACKNOWLEDGE);
  }

  private static Setup classic(Path data, String url) throws IOException, InterruptedException {
    String classPath = Peer.CLASSIC.classPath();
    return new Setup(
        java("-cp", classPath, Peer.CLASSIC.mainClass(), url, data.toString()),
        classPath,
        "org.apache.activemq.ActiveMQConnectionFactory",
        url
            + "?jms.copyMessageOnSend=false&jms.watchTopicAdvisories=false"
            + "&jms.optimizeAcknowledge=true",
        DUPS_OK_ACKNOWLEDGE);
  }

  /** A command line that runs Java with the common heap. */
  static List<String> java(String... arguments) {
    var command = new ArrayList<>(List.of(Checkout.JAVA));
    command.addAll(HEAP);
    command.addAll(List.of(arguments));
    return command;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
