package io.freshet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.server.internal.config.Configuration;
import io.freshet.server.internal.config.Sources;
import io.freshet.wire.Address;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Outcome;
import io.freshet.wire.Protocol;
import io.freshet.wire.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Two clients talk to a real core. A throw on the owner would stop the broker, so each is a
 * finding. The input is a script, in which a byte picks a step, its client, and whether the broker
 * then comes to rest. Beside raw frames there are steps that a fuzzer would take long to spell.
 */
final class ConversationTarget implements Target {
  enum Step {
    FRAME,
    SEND,
    SUBSCRIBE,
    REPORT,
    COMMIT,
    CUT,
    WAIT,
    CRASH,
    CHECKPOINT,
    TOGGLE_DISK,
    SEND_LARGE
  }

  static final int SECOND_CLIENT = 0x40;
  static final int HURRIED = 0x80;
  static final List<Address> ADDRESSES =
      List.of(
          Address.queue("q"),
          Address.queue("small"),
          Address.queue("lossy"),
          Address.queue("sole"),
          Address.queue("$TMP$.q"),
          Address.topic("$TMP$.t"),
          Address.topic("t"),
          Address.topic("t.x"),
          Address.topic(">"),
          Address.topic("L.A"),
          Address.topic("L.B"),
          Address.topic("L"),
          Address.topic("L.*"),
          Address.topic("chain.L.C"),
          Address.topic("$sys.interest.L"),
          Address.queue("$sys.undelivered"));

  private static final int[] MODES = {
    MessageFormat.PERSISTENT, MessageFormat.NON_PERSISTENT, MessageFormat.RELIABLE
  };
  private static final int MOST_STEPS = 200;

  private final Configuration configuration = configure();

  static Configuration configure() {
    return configure(4);
  }

  static Configuration configure(int sessions) {
    Path folder = Samples.scratch();
    String queues =
        """
        > maxRedelivery=2
        small maxmsgs=2,flowControl=1KB,sender_name
        lossy maxbytes=1KB,overflowPolicy=discardOld,expiration=5sec
        sole exclusive,redeliveryDelay=1sec
        """;
    String bridges = "[topic:t.>]\n queue=small selector=\"a > 0\"\n[topic:L.>]\n queue=lossy\n";
    Samples.write(folder.resolve("queues.conf"), queues.getBytes(UTF_8));
    Samples.write(folder.resolve("topics.conf"), ">\nL.> live\n".getBytes(UTF_8));
    Samples.write(folder.resolve("bridges.conf"), bridges.getBytes(UTF_8));
    var sources = new Sources();
    sources.useFolder(folder);
    sources.set("max_sessions", Integer.toString(sessions));
    sources.set("max_consumers", "8");
    sources.set("max_destinations", "12");
    sources.set("max_transaction_messages", "8");
    sources.set("max_subscriber_backlog", "2KB");
    return Configuration.read(sources);
  }

  @Override
  public List<byte[]> seeds() {
    return Script.seeds();
  }

  @Override
  public boolean accepts(byte[] input) throws Exception {
    var log = new PromptLog();
    var stage = new Stage(configuration, log);
    List<Speaker> speakers = List.of(new Speaker(stage, 1), new Speaker(stage, 2));
    var in = new Input(input);
    for (int steps = 0; in.hasMore() && steps < MOST_STEPS; steps++) {
      int code = in.next();
      Step step = pick(List.of(Step.values()), code % SECOND_CLIENT);
      if (step == Step.CRASH) {
        speakers.forEach(Speaker::cut);
        stage.start();
      } else {
        take(step, in, speakers.get((code & SECOND_CLIENT) == 0 ? 0 : 1), stage, log);
      }
      if ((code & HURRIED) == 0) {
        stage.settle();
      }
      speakers.forEach(Speaker::listen);
    }
    speakers.forEach(Speaker::cut);
    stage.settle();
    if (input.length % 2 == 0) {
      stage.start();
    }
    stage.assertNothingLeaks();
    return speakers.stream().noneMatch(Speaker::wasRefused);
  }

  private static void take(Step step, Input in, Speaker speaker, Stage stage, PromptLog log)
      throws IOException {
    switch (step) {
      case FRAME -> speaker.writeUnframed(in.piece());
      case SEND, SEND_LARGE -> send(in, speaker, step == Step.SEND_LARGE);
      case SUBSCRIBE -> subscribe(in, speaker);
      case REPORT -> speaker.report(pick(List.of(Outcome.values()), in.next()));
      case COMMIT -> speaker.write(new ClientFrame.Commit(1, 1, speaker.nextSequence()));
      case CUT -> speaker.cut();
      case WAIT -> stage.pass(1L << (in.next() % 24));
      case CHECKPOINT -> log.checkpoint();
      case TOGGLE_DISK -> log.toggleFull();
      case CRASH -> throw new AssertionError("That takes both clients.");
    }
  }

  private static void send(Input in, Speaker speaker, boolean large) {
    Address to = address(in);
    boolean transacted = in.next() % 2 == 1;
    byte[] message =
        Samples.message(
            to,
            MODES[in.next() % MODES.length],
            in.next() % 10,
            in.next(),
            in.piece(),
            in.piece(),
            MessageFormat.BODY_MAP,
            in.piece());
    if (large) {
      speaker.write(
          new ClientFrame.SendPart(
              1, MessageFormat.isPersistent(message), Protocol.PART_BYTES + 2, new byte[2]));
      message = Arrays.copyOf(message, Protocol.PART_BYTES);
    }
    speaker.write(new ClientFrame.Send(1, speaker.nextSequence(), true, transacted, message));
  }

  private static void subscribe(Input in, Speaker speaker) {
    int consumer = in.next() % 8;
    Address from = address(in);
    Source.Mode mode = pick(List.of(Source.Mode.values()), in.next());
    String selector = new String(in.piece(), UTF_8);
    var source = new Source(from, mode, "s", selector.isEmpty() ? null : selector, false);
    speaker.write(new ClientFrame.Subscribe(1, 1, consumer, source));
    speaker.write(new ClientFrame.Credit(consumer, in.next(), Long.MAX_VALUE));
  }

  private static Address address(Input in) {
    return pick(ADDRESSES, in.next());
  }

  private static <T> T pick(List<T> choices, int number) {
    return choices.get(number % choices.size());
  }
}
