package io.freshet.system.live;

import static com.metafluent.jms.common.DynamicDataConventions.StateCode.CLOSED;
import static com.metafluent.jms.common.DynamicDataConventions.StateCode.INVALID;
import static com.metafluent.jms.common.DynamicDataConventions.StateCode.OK;
import static com.metafluent.jms.common.DynamicDataConventions.StateCode.STALE;
import static io.freshet.system.fixture.Trap.Fault.CUT_BEFORE;
import static io.freshet.system.fixture.Trap.Fault.STALL;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.jms.FreshetConnectionFactory;
import io.freshet.live.LiveChain;
import io.freshet.live.LivePublisher;
import io.freshet.live.LiveView;
import io.freshet.system.fixture.Background;
import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.Outage;
import io.freshet.system.fixture.Patience;
import io.freshet.system.fixture.Proxy;
import io.freshet.system.fixture.Trap;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ClientFrame;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ResourceAllocationException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LivePublisherTest extends WithLiveApi {
  private static final String TOO_LARGE_FOR_A_ROW = "x".repeat(300_000);

  private final Heard heard = new Heard();

  @Test
  void sendsOnlyWhatChangedAndAnImageWhenAFieldIsDropped() throws Exception {
    start(Outage.CUT);
    view(direct(), TABLE, null, heard);
    heard.forget();
    LivePublisher fx = publisher(direct());

    fx.publish("A", Map.of("BID", 1, "ASK", 2, "LAST", 3));
    fx.publish("A", Map.of("BID", 1, "ASK", 2, "LAST", 3));
    fx.publish("A", Map.of("BID", 5, "ASK", 2, "LAST", 3, "NEW", 4));
    fx.update("A", Map.of("BID", 5, "ASK", 6));
    fx.publish("A", Map.of("BID", 5, "ASK", 6, "OTHER", 7, "NEW", 4));
    fx.update("A", singletonMap("NEW", null));
    fx.update("A", singletonMap("NEVER", null));
    fx.delete("A");
    fx.update("A", Map.of("BID", 5));

    heard.expect(
        "place A first",
        "image A OK {ASK=2, BID=1, LAST=3}",
        "update A {BID=5, NEW=4}",
        "update A {ASK=6}",
        "image A OK {ASK=6, BID=5, NEW=4, OTHER=7}",
        "image A OK {ASK=6, BID=5, OTHER=7}",
        "status A CLOSED",
        "place A first",
        "image A OK {BID=5}");
  }

  @Test
  void noticesAChangeToAnArrayThatItWasGivenBefore() throws Exception {
    start(Outage.CUT);
    LivePublisher fx = publisher(direct());
    byte[] reused = {1};
    fx.publish("A", Map.of("RAW", reused));
    reused[0] = 2;
    fx.publish("A", Map.of("RAW", reused));
    fx.flush();

    assertThat(view(TABLE).row("A").orElseThrow().fields().get("RAW")).isEqualTo(new byte[] {2});
  }

  @Test
  void setsTheStateOfOneRowOrOfAllItsOwn() throws Exception {
    start(Outage.CUT);
    LiveView view = view(TABLE);
    LivePublisher fx = publisher(direct());
    publisher(direct()).publish("OTHER", Map.of("V", 0));
    fx.publish("A", Map.of("V", 1));
    fx.publish("B", Map.of("V", 2));

    fx.statusOfAll(STALE, "The exchange is down.");
    fx.update("A", Map.of("V", 3));
    awaitRows(view, "A STALE {V=3}", "B STALE {V=2}", "OTHER OK {V=0}");
    assertThat(view.row("B").orElseThrow().text()).isEqualTo("The exchange is down.");

    fx.publish("A", Map.of("V", 3));
    awaitRows(view, "A OK {V=3}", "B STALE {V=2}", "OTHER OK {V=0}");
    fx.status("B", OK, "");
    awaitRows(view, "A OK {V=3}", "B OK {V=2}", "OTHER OK {V=0}");
    fx.statusOfAll(CLOSED, "");
    awaitRows(view, "OTHER OK {V=0}");
  }

  @Test
  void answersAWantedKeyAsInvalid() throws Exception {
    start(Outage.CUT);
    LiveView wanted = view(TABLE + ".NOPE");
    LivePublisher fx = publisher(direct());
    awaitKeys(view("$sys.interest." + TABLE), List.of("NOPE"));

    fx.status("NOPE", INVALID, "No such pair.");

    Patience.await().until(() -> wanted.snapshot().state() == INVALID);
    assertThat(wanted.snapshot().text()).isEqualTo("No such pair.");
  }

  @Test
  void itsRowsOutlastItOnlyIfItAsksToKeepThem() throws Exception {
    start(Outage.CUT);
    LiveView view = view(TABLE);
    try (LivePublisher fx = publisher(direct())) {
      fx.publish("A", Map.of("V", 1));
      fx.setKeep(true);
      fx.publish("B", Map.of("V", 2));
    }

    awaitRows(view, "A STALE {V=1}", "B OK {V=2}");
    assertThat(rows(view(TABLE))).containsExactly("A STALE {V=1}", "B OK {V=2}");
  }

  @Test
  void ordersAChain() throws Exception {
    start(Outage.CUT);
    LiveView view = view("chain." + TABLE + ".TOP");
    LivePublisher fx = publisher(direct());
    LiveChain top = fx.chain("TOP");

    top.insert("Z", null);
    awaitKeys(view, List.of("Z"));
    top.set(List.of("C", "A", "B"));
    top.insert("D", "A");
    top.move("C", null);
    top.move("B", "D");
    top.move("B", "B");
    top.remove("A");
    top.remove("A");
    assertThatThrownBy(() -> top.insert("B", null)).hasMessageContaining("already");
    assertThatThrownBy(() -> top.move("A", null)).hasMessageContaining("\"A\" is not in");
    assertThatThrownBy(() -> top.insert("E", "A")).hasMessageContaining("\"A\" is not in");
    assertThatThrownBy(() -> top.set(List.of("A", "A"))).hasMessageContaining("twice");
    assertThatThrownBy(() -> top.set(List.of("A\nB"))).hasMessageContaining("control character");
    fx.flush();
    awaitKeys(view, List.of("B", "D", "C"));

    top.set(List.of());
    awaitKeys(view, List.of());
    top.status(CLOSED, "");
    Patience.await().until(() -> view.snapshot().state() == STALE);
  }

  @ParameterizedTest
  @EnumSource(names = {"CUT", "RESTART"})
  void saysEverythingAgainAfterAnOutage(Outage outage) throws Exception {
    start(outage);
    LivePublisher fx = publisher(proxied());
    LiveChain top = fx.chain("TOP");
    for (String key : List.of("A", "B", "GONE")) {
      fx.publish(key, Map.of("V", 1, "W", 2));
    }
    fx.update("A", Map.of("V", 3));
    fx.status("B", STALE, "Halted.");
    fx.status("NOPE", INVALID, "");
    top.set(List.of("A", "NOPE"));
    top.insert("B", "A");
    fx.flush();

    through(
        proxy.at(ClientFrame.Send.class, CUT_BEFORE),
        () -> {
          fx.delete("GONE");
          fx.flush();
          return null;
        });
    fx.flush();

    LiveView chain = view("chain." + TABLE + ".TOP");
    assertThat(rows(chain))
        .containsExactly("B STALE {V=1, W=2}", "A OK {V=3, W=2}", "NOPE INVALID {}");
    assertThat(chain.snapshot().state()).isEqualTo(OK);
    assertThat(chain.row("B").orElseThrow().text()).isEqualTo("Halted.");
    assertThat(view(TABLE).row("GONE")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"CUT", "RESTART"})
  void noUpdateIsLostOrReorderedWhileTheImagesAreRepeated(Outage outage) throws Exception {
    start(outage);
    int rowCount = 200;
    List<String> faults = new CopyOnWriteArrayList<>();
    LiveView view = view(direct(), TABLE, null, new Monotonic(faults));
    LivePublisher fx = publisher(proxied());
    var stopping = new AtomicBoolean();
    var rounds = new AtomicInteger();
    Background<Void> feed =
        Background.run(
            () -> {
              while (!stopping.get()) {
                int round = rounds.incrementAndGet();
                for (int row = 0; row < rowCount; row++) {
                  fx.update("K" + row, Map.of("N", round, round % 2 == 0 ? "EVEN" : "ODD", round));
                }
                fx.flush();
              }
            });

    for (int i = 0; i < 3; i++) {
      int goal = rounds.get() + 3;
      Patience.await().until(() -> rounds.get() >= goal || feed.isDone());
      suffer();
    }
    stopping.set(true);
    feed.join();

    Patience.await()
        .untilAsserted(
            () ->
                assertThat(view.snapshot().rows())
                    .hasSize(rowCount)
                    .allMatch(
                        row -> row.state() == OK && row.fields().get("N").equals(rounds.get())));
    assertThat(faults).isEmpty();
  }

  /** Checks that a row's count never goes back, and that an OK row has both its last updates. */
  private static final class Monotonic implements LiveView.Listener {
    private final Map<String, Integer> last = new HashMap<>();
    private final List<String> faults;

    Monotonic(List<String> faults) {
      this.faults = faults;
    }

    @Override
    public void onImage(LiveView.Row row) {
      int count = (Integer) row.fields().get("N");
      Integer before = last.put(row.key(), count);
      Object other = row.fields().getOrDefault(count % 2 == 0 ? "ODD" : "EVEN", 0);
      if ((before != null && count < before) || (row.state() == OK && !other.equals(count - 1))) {
        faults.add(describe(row) + " after " + before);
      }
    }

    @Override
    public void onUpdate(LiveView.Row row, Map<String, Object> changes) {
      onImage(row);
    }
  }

  @Test
  void aRefusalIsToldAndTheNextPublishIsAnImage() throws Exception {
    start(Outage.CUT);
    LiveView view = view(TABLE);
    LivePublisher fx = publisher(direct());
    List<String> refused = new CopyOnWriteArrayList<>();
    fx.setListener((topic, cause) -> refused.add(topic));
    fx.publish("A", Map.of("V", 1, "NOTE", "short"));

    fx.update("A", Map.of("V", 2, "NOTE", TOO_LARGE_FOR_A_ROW));

    assertThatThrownBy(fx::flush)
        .hasMessageContaining(TABLE + ".A")
        .hasCauseInstanceOf(ResourceAllocationException.class);
    Patience.await().until(() -> refused.equals(List.of(TABLE + ".A")));
    awaitRows(view, "A STALE {NOTE=short, V=1}");
    fx.update("A", Map.of("NOTE", "short again"));
    fx.flush();
    awaitRows(view, "A OK {NOTE=short again, V=2}");
  }

  @Test
  void aListenerMayPublishAndFlush() throws Exception {
    start(Outage.CUT);
    LiveView view = view(TABLE);
    LivePublisher fx = publisher(direct());
    List<JMSException> thrown = new CopyOnWriteArrayList<>();
    fx.setListener(
        (topic, cause) -> {
          try {
            fx.publish("A", Map.of("NOTE", "cut"));
            fx.flush();
          } catch (JMSException e) {
            thrown.add(e);
          }
        });

    fx.publish("A", Map.of("NOTE", TOO_LARGE_FOR_A_ROW));

    awaitRows(view, "A OK {NOTE=cut}");
    Patience.await().until(() -> thrown.size() == 1);
  }

  @Test
  void aChangeThatTheClientRefusesMakesTheRowStale() throws Exception {
    start(Outage.CUT, "max_message_size", "1MB");
    LiveView view = view(TABLE);
    LivePublisher fx = publisher(direct());
    fx.publish("A", Map.of("V", 1));

    assertThatThrownBy(() -> fx.update("A", Map.of("V", new byte[2 << 20])))
        .isInstanceOf(ResourceAllocationException.class);

    awaitRows(view, "A STALE {V=1}");
    fx.update("A", Map.of("V", 1));
    awaitRows(view, "A OK {V=1}");
  }

  @Test
  void badInputThrowsAndChangesNothing() throws Exception {
    start(Outage.CUT);
    LivePublisher fx = publisher(direct());
    fx.publish("A", Map.of("V", 1));

    assertThatThrownBy(() -> fx.update("A", Map.of("V", 2, "WHEN", new ArrayList<>())))
        .isInstanceOf(MessageFormatException.class)
        .hasMessageContainingAll("WHEN", "ArrayList");
    for (String key : List.of("", "*", "A.>", "?KEY_=A", "A\tB")) {
      assertThatThrownBy(() -> fx.publish(key, Map.of()))
          .isInstanceOf(InvalidDestinationException.class);
    }
    for (String table : List.of("prices", "live", "live.fx.A", "live.*")) {
      assertThatThrownBy(() -> LivePublisher.open(direct(), table))
          .hasMessageContaining("\"" + table + "\" is not a live table");
    }
    fx.update("A", Map.of("V", 2));
    fx.flush();
    assertThat(rows(view(TABLE))).containsExactly("A OK {V=2}");
    fx.close();
    assertThatThrownBy(() -> fx.update("A", Map.of("V", 2))).hasMessageContaining("closed");
  }

  @Test
  void flushWaitsForTheBrokersAnswer() throws Exception {
    start(Outage.CUT);
    LivePublisher fx = publisher(proxied());
    Trap answer = proxy.at(BrokerFrame.Confirm.class, STALL);
    fx.publish("A", Map.of("V", 1));
    answer.await();

    Background<Void> flush = Background.run(fx::flush).awaitBlocked();

    assertThat(flush.isDone()).isFalse();
    answer.release();
    flush.join();
  }

  @Test
  void waitsForASilentBrokerAndThenGoesOn() throws Exception {
    start(Outage.CUT);
    LivePublisher fx = publisher(proxied());
    Trap answer = proxy.at(BrokerFrame.Confirm.class, STALL);
    var sent = new AtomicInteger();
    Background<Void> feed =
        Background.run(
            () -> {
              for (int i = 0; i < 30_000; i++) {
                fx.publish("A", Map.of("V", i));
                sent.incrementAndGet();
              }
              fx.flush();
            });
    answer.await();
    feed.awaitBlocked();

    assertThat(sent.get()).isLessThan(17_000);
    answer.release();
    feed.join();
    assertThat(rows(view(TABLE))).containsExactly("A OK {V=29999}");
  }

  @Test
  void logsInAsItsFactorySays() throws Exception {
    var secured = new ConfiguredBroker(folder).file("users.conf", "ann:secret:Ann");
    secured.set("authorization", "enabled");
    secured.start();
    broker = secured;
    proxy = new Proxy(broker);
    FreshetConnectionFactory factory = direct();
    factory.setUser("ann");
    factory.setPassword("wrong");
    assertThatThrownBy(() -> publisher(factory)).isInstanceOf(JMSSecurityException.class);

    factory.setPassword("secret");
    LivePublisher fx = publisher(factory);
    fx.publish("A", Map.of("V", 1));

    awaitRows(view(factory, TABLE, null, null), "A OK {V=1}");
  }

  @Test
  void tellsWhenTheClientGivesUpAndLeavesTheFactoryAlone() throws Exception {
    start(Outage.CUT);
    var factory = new FreshetConnectionFactory(url("reconnectTimeoutMs=0"));
    LivePublisher fx = publisher(factory);
    List<JMSException> failures = new CopyOnWriteArrayList<>();
    fx.setListener(
        new LivePublisher.Listener() {
          @Override
          public void onRefused(String topic, JMSException cause) {}

          @Override
          public void onFailed(JMSException cause) {
            failures.add(cause);
          }
        });

    proxy.cut();

    Patience.await().until(() -> failures.size() == 1);
    assertThatThrownBy(fx::flush).hasMessageContaining("was lost");
    assertThat(factory.getLinkListener()).isNull();
  }
}
