package io.freshet.fuzz;

import static io.freshet.fuzz.ConversationTarget.HURRIED;
import static io.freshet.fuzz.ConversationTarget.SECOND_CLIENT;

import io.freshet.server.internal.config.Configuration;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * As {@link ConversationTarget}, in AMQP or STOMP. A step is one of those here or, from {@link
 * #OWN_STEPS} on, one of the protocol's. The frames of hurried steps arrive together in one read.
 */
final class OpenConversationTarget implements Target {
  enum Step {
    CONNECT,
    RAW,
    BEND,
    TRICKLE,
    TOGGLE_READING,
    CUT,
    WAIT,
    CRASH,
    CHECKPOINT,
    TOGGLE_DISK
  }

  static final int OWN_STEPS = Step.values().length;

  private static final int MOST_STEPS = 200;

  /** Longer than a closed socket's sends may wait. */
  private static final long LINGER_MS = 60_000;

  private final Configuration configuration = ConversationTarget.configure(8);
  private final Function<Stage, Caller> protocol;
  private final Supplier<List<byte[]>> seeds;

  private OpenConversationTarget(Function<Stage, Caller> protocol, Supplier<List<byte[]>> seeds) {
    this.protocol = protocol;
    this.seeds = seeds;
  }

  static Target amqp() {
    return new OpenConversationTarget(AmqpCaller::new, OpenScripts::amqp);
  }

  static Target stomp() {
    return new OpenConversationTarget(StompCaller::new, OpenScripts::stomp);
  }

  @Override
  public List<byte[]> seeds() {
    return seeds.get();
  }

  /** Only a conversation in which a message arrives counts as accepted. */
  @Override
  public boolean accepts(byte[] input) throws Exception {
    var log = new PromptLog();
    var stage = new Stage(configuration, log);
    List<Caller> callers = List.of(protocol.apply(stage), protocol.apply(stage));
    var in = new Input(input);
    for (int steps = 0; in.hasMore() && steps < MOST_STEPS; steps++) {
      int code = in.next();
      Caller caller = callers.get((code & SECOND_CLIENT) == 0 ? 0 : 1);
      int step = code % SECOND_CLIENT;
      if (step < OWN_STEPS) {
        take(Step.values()[step], in, caller, callers, stage, log);
      } else {
        caller.connectIfNeeded();
        caller.speak(step - OWN_STEPS, in);
      }
      if ((code & HURRIED) == 0) {
        settle(stage, callers);
      }
    }
    callers.forEach(Caller::cut);
    stage.settle();
    pass(LINGER_MS, stage, callers);
    stage.assertNobodyIsLeft();
    stage.assertNothingLeaks();
    return callers.stream().noneMatch(each -> each.refused)
        && callers.stream().anyMatch(each -> each.deliveries > 0);
  }

  private static void take(
      Step step, Input in, Caller caller, List<Caller> callers, Stage stage, PromptLog log)
      throws IOException {
    switch (step) {
      case CONNECT -> caller.connect(in.next());
      case RAW -> {
        caller.connectIfNeeded();
        caller.write(in.piece());
      }
      case BEND -> caller.bend(in.next(), in.next());
      case TRICKLE -> {
        caller.send(in.next() + 1);
        stage.turn();
      }
      case TOGGLE_READING -> {
        caller.connectIfNeeded();
        caller.toggleReading();
      }
      case CUT -> caller.cut();
      case WAIT -> pass(1L << (in.next() % 18), stage, callers);
      case CRASH -> {
        callers.forEach(Caller::cut);
        callers.forEach(Caller::forgetTimers);
        stage.start();
      }
      case CHECKPOINT -> log.checkpoint();
      case TOGGLE_DISK -> log.toggleFull();
    }
  }

  private static void pass(long durationMs, Stage stage, List<Caller> callers) {
    callers.forEach(each -> each.pass(durationMs));
    stage.pass(durationMs);
  }

  private static void settle(Stage stage, List<Caller> callers) {
    for (boolean busy = true; busy; ) {
      busy = false;
      for (Caller caller : callers) {
        busy |= caller.send(Integer.MAX_VALUE);
      }
      stage.settle();
      callers.forEach(Caller::listen);
      busy |= stage.hasPosts(); // A socket has become writable, say.
    }
  }
}
