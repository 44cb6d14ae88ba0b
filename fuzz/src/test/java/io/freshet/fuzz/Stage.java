package io.freshet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.Broker;
import io.freshet.core.port.RefusedException;
import io.freshet.core.rules.Rulebook;
import io.freshet.livedata.LiveTables;
import io.freshet.log.Log;
import io.freshet.server.internal.config.Configuration;
import io.freshet.server.internal.config.Settings;
import io.freshet.server.internal.protocol.Owner;
import io.freshet.server.internal.protocol.Reception;
import io.freshet.server.internal.security.AuditLog;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A real core behind the real adapter, on the caller's thread and a clock that it moves. */
final class Stage implements Owner {
  private static final int MOST_TURNS = 10_000;

  /** Closed, so it records nothing. A bad user name reaches it even with authorization off. */
  private static final AuditLog NO_AUDIT = closedAuditLog();

  private final Supplier<Log> logs;
  private final BooleanSupplier storageWork;

  private final Settings settings;
  private final Rulebook rules;
  private final ArrayDeque<Runnable> posted = new ArrayDeque<>();
  private final ArrayDeque<Runnable> afterTurn = new ArrayDeque<>();
  private Broker broker;
  private Reception adapter;
  private long nowMs = 1_700_000_000_000L;
  private long runId;

  /** The work is done after each turn, and tells whether the log needs another. */
  Stage(Configuration configuration, PromptLog log) {
    this(
        configuration.settings(), ConfigurationTarget.rules(configuration), () -> log, log::isBusy);
  }

  Stage(Settings settings, Rulebook rules, Supplier<Log> logs, BooleanSupplier storageWork) {
    this.logs = logs;
    this.storageWork = storageWork;
    this.settings = settings;
    this.rules = rules;
    start();
  }

  private static AuditLog closedAuditLog() {
    var audit =
        new AuditLog(Samples.write(Samples.scratch().resolve("audit.log"), Samples.NOTHING));
    audit.close();
    return audit;
  }

  /** Starts a broker on what the last one, if any, had committed. */
  void start() {
    posted.clear();
    afterTurn.clear();
    broker =
        new Broker(
            logs.get(),
            new PromptLog(),
            settings.limits(),
            (services, retained) -> new LiveTables(services, retained, 1000),
            ++runId,
            nowMs);
    broker.start(definitions -> rules, (user, text) -> {});
    adapter = new Reception(broker, this, settings, null, NO_AUDIT, null); // Nobody has to log in.
    settle();
    assertThat(broker.isServing()).isTrue();
  }

  void attach(Channel channel) {
    adapter.attach(channel);
  }

  /** Returns whether more is due. */
  boolean turn() {
    while (!posted.isEmpty()) {
      posted.remove().run();
    }
    boolean due = broker.endTurn() <= nowMs;
    while (!afterTurn.isEmpty()) {
      afterTurn.remove().run();
    }
    return storageWork.getAsBoolean() || due || !posted.isEmpty();
  }

  boolean hasPosts() {
    return !posted.isEmpty();
  }

  void settle() {
    for (int turns = 0; turn(); turns++) {
      assertThat(turns).as("turns without coming to rest").isLessThan(MOST_TURNS);
    }
  }

  void pass(long durationMs) {
    nowMs += durationMs;
    broker.advanceTo(nowMs);
    settle();
  }

  /** For clients that cannot resume, once their sockets have closed. */
  void assertNobodyIsLeft() {
    var admin = broker.administration();
    assertThat(admin.connections()).as("connections").isEmpty();
    assertThat(admin.consumers()).as("consumers").isEmpty();
    assertThat(admin.backlogs()).noneMatch(backlog -> backlog.source().address().isTemporary());
  }

  /** With every client gone, removes what they left, and checks that every limit has it back. */
  void assertNothingLeaks() throws RefusedException {
    var admin = broker.administration();
    settle();
    for (var branch : admin.preparedBranches()) {
      admin.resolve(branch.id(), false, () -> {});
    }
    for (int round = 0; round < 3; round++) { // A branch times out, is remembered, and then goes.
      pass(Long.MAX_VALUE / (round == 0 ? 2 : 64));
    }
    for (var backlog : admin.backlogs()) {
      admin.delete(backlog.id(), () -> {});
    }
    settle();
    assertThat(broker.heldBytes()).as("bytes held").isZero();
  }

  @Override
  public void post(Runnable action) {
    posted.add(action);
  }

  /** Posted, since Netty would catch what the action throws. */
  @Override
  public void run(Runnable action) {
    post(action);
  }

  @Override
  public void afterTurn(Runnable action) {
    afterTurn.add(action);
  }

  @Override
  public boolean isCurrentThread() {
    return true;
  }
}
