package io.freshet.core;

import static io.freshet.core.Draft.toTopic;
import static io.freshet.core.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.ledger.Recorder;
import io.freshet.core.port.Limit;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Outcome;
import io.freshet.wire.Source;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopicTest {
  private final World world = new World();

  @Test
  void neitherATopicNorItsDurableCanBeBrowsed() throws Exception {
    TestSession session = world.session();
    session.subscribe("t", Source.Mode.SHARED_DURABLE, "d");

    for (String name : List.of("", "d")) {
      assertRefused(
          ErrorCode.INVALID_DESTINATION, () -> session.subscribe("t", Source.Mode.BROWSE, name));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "a.b, a.b",
    "a.*, a.b a.c",
    "a.>, a.b a.c a.b.c",
    "*.b, a.b x.b",
    "*, a",
    "'>', a a.b a.c a.b.c x.b"
  })
  void aPatternGetsTheTopicsThatItMatches(String pattern, String expected) throws Exception {
    TestSession session = world.session();
    TestConsumer subscriber = session.subscribe(pattern);
    for (String topic : List.of("a", "a.b", "a.c", "a.b.c", "x.b", "$own.b")) {
      session.send(toTopic(topic, topic));
    }
    world.settle();
    assertThat(subscriber.labels()).containsExactly(expected.split(" "));
  }

  @Test
  void aSubscriberGetsWhatIsPublishedWhileItIsThere() throws Exception {
    TestSession session = world.session();
    session.send(toTopic("t", "before"));
    TestConsumer early = session.subscribe("t");
    session.send(toTopic("t", "a"));
    TestConsumer late = session.subscribe("*");
    session.send(toTopic("t", "b"));
    world.settle();
    assertThat(early.labels()).containsExactly("a", "b");
    assertThat(late.labels()).containsExactly("b");
    assertThat(world.broker.census()).isEqualTo(new Census(2, 3, 2));

    early.close();
    late.close();
    session.send(toTopic("t", "after"));
    world.assertHoldsNoMessage();
    assertThat(session.confirmed).isEqualTo(4);
  }

  @Test
  void selectorsAndNoLocalChooseAtThePublish() throws Exception {
    TestSession local = world.session();
    TestSession remote = world.session();
    TestConsumer subscriber =
        local
            .open(new Source(Address.topic("t"), Source.Mode.PLAIN, "", "n = 1", true))
            .unlimited();
    local.send(toTopic("t", "local").with("n", 1));
    remote.send(toTopic("t", "other").with("n", 2));
    remote.send(toTopic("t", "wanted").with("n", 1));
    world.settle();
    assertThat(subscriber.labels()).containsExactly("wanted");
    assertThat(world.broker.census().storedMessages()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDurableSubscriptionAndItsSelectorSurviveACrash(boolean checkpoint) throws Exception {
    var source = new Source(Address.topic("t.>"), Source.Mode.DURABLE, "d", "n = 1", false);
    TestSession session = world.connect().withClientId("me").session();
    session.open(source).close();
    session.send(toTopic("t.a", "before").with("n", 1));
    world.settle();
    if (checkpoint) {
      world.checkpoint();
    }
    world.crashAndRestart();

    session = world.connect().withClientId("me").session();
    session.send(toTopic("t.a", "other").with("n", 2));
    session.send(toTopic("t.b", "after").with("n", 1));
    TestConsumer subscriber = session.open(source).unlimited();
    world.settle();
    assertThat(subscriber.labelsAndCounts()).containsExactly("before#1", "after#1");
  }

  @Test
  void aNewDurableSubscriptionIsAnsweredAfterItsCommit() throws Exception {
    TestSession session = world.session();
    var answered = new AtomicBoolean();
    TestConsumer subscriber = session.subscribe("t", Source.Mode.SHARED_DURABLE, "d");
    session.core.whenSubscribed(subscriber.core, () -> answered.set(true));
    world.settleUnsynced();
    assertThat(answered).isFalse();
    world.settle();
    assertThat(answered).isTrue();
  }

  @Test
  void durableSubscriptionsShareOneBodyUntilTheLastLetsGo() throws Exception {
    TestSession session = world.session();
    TestConsumer first = session.subscribe("t", Source.Mode.SHARED_DURABLE, "first");
    session.subscribe("t", Source.Mode.SHARED_DURABLE, "second").close();
    session.send(toTopic("t", "a"));
    world.settle();
    first.report(Outcome.DONE);
    world.pass(100);
    assertThat(world.log.bodies).hasSize(1);
    session.connection.core.unsubscribe("second", () -> {});
    world.assertHoldsNoMessage();
  }

  @Test
  void aDurableSubscriptionWithAnotherTopicStartsAfresh() throws Exception {
    TestSession session = world.connect().withClientId("me").session();
    session.subscribe("old", Source.Mode.DURABLE, "d").close();
    session.send(toTopic("old", "logged"));
    session.send(toTopic("old", "unlogged").persistent(false));
    TestConsumer subscriber = session.subscribe("new", Source.Mode.DURABLE, "d");
    world.assertHoldsNoMessage();
    session.send(toTopic("new", "a"));
    world.settle();
    assertThat(subscriber.labels()).containsExactly("a");
  }

  @Test
  void theRulesForNamedSubscriptionsAndClientIdsHold() throws Exception {
    TestSession nameless = world.session();
    TestConnection connection = world.connect().withClientId("me");
    TestSession session = connection.session();
    session.subscribe("t", Source.Mode.DURABLE, "d");
    session.subscribe("t", Source.Mode.SHARED, "s");
    assertRefused(ErrorCode.ILLEGAL_STATE, () -> nameless.subscribe("t", Source.Mode.DURABLE, "d"));
    assertRefused(ErrorCode.ILLEGAL_STATE, () -> session.subscribe("t", Source.Mode.DURABLE, "d"));
    assertRefused(
        ErrorCode.ILLEGAL_STATE, () -> session.subscribe("t", Source.Mode.SHARED_DURABLE, "d"));
    assertRefused(ErrorCode.ILLEGAL_STATE, () -> session.subscribe("u", Source.Mode.SHARED, "s"));
    assertRefused(ErrorCode.ILLEGAL_STATE, () -> connection.core.unsubscribe("d", () -> {}));
    assertRefused(ErrorCode.INVALID_DESTINATION, () -> connection.core.unsubscribe("x", () -> {}));
    assertRefused(ErrorCode.INVALID_CLIENT_ID, () -> world.connect().withClientId("me"));
  }

  @Test
  void aSharedSubscriptionSplitsItsMessagesAndEndsWithItsLastConsumer() throws Exception {
    TestSession session = world.session();
    TestConsumer first = session.subscribe("t", Source.Mode.SHARED, "s");
    TestConsumer second = world.session().subscribe("t", Source.Mode.SHARED, "s");
    session.sendMany(4, label -> toTopic("t", label));
    world.settle();
    assertThat(first.labels()).containsExactly("0", "2");
    first.close();
    world.settle();
    assertThat(second.labels()).containsExactly("1", "3", "0", "2");
    second.close();
    world.settle();
    assertThat(world.broker.census()).isEqualTo(new Census(0, 0, 0));
  }

  @Test
  void aSubscriberThatFallsTooFarBehindIsClosedAndTheOthersGoOn() throws Exception {
    var small = new World(World.MIB, 256 * World.MIB, 100 * World.KIB);
    TestSession session = small.session();
    TestConsumer frozen = session.subscribe("t").allow(3);
    TestConsumer fast = session.subscribe("t");
    for (int n = 0; n < 200; n++) {
      session.send(toTopic("t", "m" + n).sized(World.KIB));
      small.settle();
      assertThat(fast.labels()).containsExactly("m" + n);
      fast.report(Outcome.DONE);
    }
    assertThat(frozen.failure).isEqualTo(ErrorCode.LIMIT);
    assertThat(frozen.failureText).contains("max_subscriber_backlog");
    assertThat(small.admin().limitHits()).containsEntry(Limit.SUBSCRIBER_BACKLOG, 1L);
    small.assertHoldsNoMessage();
  }

  @Test
  void aPublishToMoreDurableSubscriptionsThanARecordHoldsIsRefused() throws Exception {
    TestSession session = world.session();
    for (int n = 0; n <= Recorder.MAX_BACKLOGS_PER_MESSAGE; n++) {
      session.subscribe("t", Source.Mode.SHARED_DURABLE, "d" + n).close();
    }
    session.send(toTopic("t", "a"));
    assertThat(session.refusals).isEqualTo(Map.of(1L, ErrorCode.LIMIT));
    world.assertHoldsNoMessage();
  }
}
