package io.freshet.server.internal.runtime;

import io.freshet.core.Broker;
import io.freshet.core.port.Limit;
import io.freshet.log.journal.JournalCopy;
import io.freshet.server.internal.admin.Admin;
import io.freshet.server.internal.admin.AdminToken;
import io.freshet.server.internal.admin.Guard;
import io.freshet.server.internal.admin.Run;
import io.freshet.server.internal.cluster.Neighbours;
import io.freshet.server.internal.config.Configuration;
import io.freshet.server.internal.data.Backups;
import io.freshet.server.internal.events.Events;
import io.freshet.server.internal.http.HttpAdapter;
import io.freshet.server.internal.http.HttpLimits;
import io.freshet.server.internal.http.Routes;
import io.freshet.server.internal.http.WebSocketRoute;
import io.freshet.server.internal.protocol.Membership;
import io.freshet.server.internal.protocol.Reception;
import io.freshet.server.internal.tls.Expiry;
import io.freshet.server.internal.watch.Watch;
import io.netty.channel.Channel;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that stands between the ports and a broker while it serves. The owner makes and ends it. */
final class Service implements AutoCloseable {
  /**
   * What differs between a single node and one of a cluster.
   *
   * @param journalCopy any thread but the owner's may call it
   * @param adoption reads a configuration's certificates, and returns the switch-over to it
   */
  record Terms(
      Configuration files,
      AdminToken token,
      Supplier<CompletableFuture<JournalCopy>> journalCopy,
      Function<Configuration, Runnable> adoption,
      Supplier<@Nullable Expiry> certificateExpiry,
      @Nullable Neighbours neighbours,
      @Nullable Membership membership) {}

  private final Premises premises;
  private final Terms terms;
  private final Broker broker;
  private final Turns turns;
  private final Backups backups;
  private final Admin admin;
  private final Events events;
  private final Reception clients;

  Service(Premises premises, Shift shift, Terms terms) {
    this.premises = premises;
    this.terms = terms;
    broker = shift.broker();
    turns = shift.turns();
    Ports ports = premises.ports();
    backups = new Backups(premises.settings().dataFolder(), terms.journalCopy, Backups.LEASE_MS);
    Run run =
        new Run(
            premises.sources(),
            premises.atStart(),
            Instant.now(),
            ports.urls(),
            ports.exposedUrls(),
            ports.syslog()::counts,
            terms.adoption,
            premises.watch(),
            backups,
            terms.neighbours);
    admin =
        new Admin(
            run, shift.catalogOf(terms.files), broker.administration(), turns, premises.audit());
    clients =
        new Reception(
            broker,
            turns,
            premises.settings(),
            premises.logins(),
            premises.audit(),
            terms.membership);
    events = new Events(premises.settings(), premises.openSearch(), broker, turns);
  }

  /** Lets clients in. */
  void open() {
    Ports ports = premises.ports();
    backups.sweep();
    backups.include(events::copyIndexTo);
    admin.logWarnings(broker.administration().backlogs());
    events.open(ports.syslog());
    premises
        .watch()
        .start(
            new Watch.Subject(
                broker.administration(),
                turns::post,
                events::acceptedCount,
                events::rejectedCount,
                ports.syslog()::counts,
                terms.certificateExpiry));
    ports.open(
        clients,
        new HttpAdapter(
            HttpLimits.DEFAULTS,
            this::addRoutesTo,
            () -> turns.post(() -> broker.countHit(Limit.HTTP_CONNECTIONS))));
    premises.watch().onServing();
  }

  /** Any thread may call this. */
  void addRoutesTo(Routes routes) {
    Guard guard = admin.guard(terms.token, premises.logins());
    admin.addTo(routes, guard, broker.visits());
    premises.watch().health().addTo(routes);
    events.addTo(routes, guard, premises.audit());
    int mostBytes = premises.settings().limits().maxMessageBytes();
    Consumer<Channel> stomp = premises.ports().counted(clients::attachWebSocket);
    routes.add("GET", "/ws", new WebSocketRoute(guard::checkWebSocket, mostBytes, stomp));
  }

  /** It waits, so the owner must not call it. */
  List<String> reload() {
    return admin.reload();
  }

  /**
   * Finishes what was taken, and answers it. The ports must have stopped taking more.
   *
   * @param syslogStored as the ports gave it
   * @param abandoned says when to wait no longer
   */
  void windDown(CompletableFuture<Void> syslogStored, BooleanSupplier abandoned) throws Throwable {
    CompletableFuture<Void> unused =
        syslogStored.whenComplete((done, failure) -> premises.loop().wake());
    admin.beginStop();
    turns.driveUntil(
        broker, true, () -> (syslogStored.isDone() && events.isIdle()) || abandoned.getAsBoolean());
    if (abandoned.getAsBoolean()) {
      return;
    }
    events.beginStop();
    AtomicBoolean answered = new AtomicBoolean();
    broker.beginStop(() -> answered.set(true));
    turns.driveUntil(broker, true, () -> answered.get() || abandoned.getAsBoolean());
  }

  /** Fails whatever still waits for the broker. */
  @Override
  public void close() {
    try (backups;
        events) {
      admin.close();
    }
  }
}
