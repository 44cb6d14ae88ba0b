package io.freshet.system.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.metafluent.jms.common.DynamicDataConventions;
import io.freshet.system.fixture.Patience;
import io.freshet.system.live.Received.MessageType;
import io.freshet.system.live.Received.State;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TablesTest extends WithTable {
  @Test
  void withNoTopicsFileEachNameUnderLiveIsATable() throws Exception {
    broker.start();
    connect();
    feed.rows("live.fx.EURUSD", "live.eq.VOD.L");
    feed.chain("chain.live.fx.MAJORS", "EURUSD");

    row("live.fx.EURUSD").expect("IMAGE OK {V=1}");
    collection("live.fx").awaitRows("EURUSD OK {V=1}");
    collection("live.eq").awaitRows("VOD.L OK {V=1}");
    collection("chain.live.fx.MAJORS").awaitRows("EURUSD OK {V=1}");
  }

  @Test
  void aTableCanBeDeclaredAtRunTime() throws Exception {
    broker.set("http", "127.0.0.1:0");
    start();
    assertThatThrownBy(() -> row("RDF.A")).isInstanceOf(InvalidDestinationException.class);

    broker.admin().post("/topics", "{`name`: `RDF.>`, `properties`: `live`}").ok();
    feed.rows("RDF.A");

    collection("RDF").awaitRows("A OK {V=1}");
  }

  @Test
  void aCollectionIsItsRowsWithTheirKeysAndThenSync() throws Exception {
    start();
    feed.rows("T.VOD.L");
    Watcher table = collection("T");

    assertThat(table.next().key()).isEqualTo("VOD.L");
    assertThat(table.next().key()).isEqualTo("VOD.L");
    table.expect("STATUS OK SYNC");
    assertThat(row("T.VOD.L").next().key()).isEqualTo("VOD.L");
    feed.rows("T.BT.A");
    table.expect("STREAM_UPDATE BT.A", "IMAGE OK BT.A {V=1}");
    assertThat(table.keys()).containsExactly("BT.A", "VOD.L");
  }

  @Test
  void aSubscriberThatIgnoresTheStructureStillHasEveryRow() throws Exception {
    start();
    feed.rows("T.A", "T.B");
    feed.chain("chain.T.L", "A", "B");
    Watcher chain = collection("chain.T.L");
    Map<Long, Map<String, Object>> rows = new HashMap<>();
    chain.observe(
        message -> {
          if (message.type() == MessageType.IMAGE) {
            rows.put(message.id(), new HashMap<>(message.fields()));
          } else if (message.type() == MessageType.UPDATE) {
            rows.get(message.id()).putAll(message.fields());
          } else if (message.state() == State.CLOSED) {
            rows.remove(message.id());
          }
        });
    chain.synced();

    feed.image("T.C", "V", 3);
    feed.chain("chain.T.L", "C", "B");
    feed.update("chain.T.L", "MOVE", "C");
    feed.update("T.B", "W", 2);
    chain.awaitRows("B OK {V=1, W=2}", "C OK {V=3}");

    assertThat(rows.values()).containsExactlyInAnyOrder(Map.of("V", 1, "W", 2), Map.of("V", 3));
  }

  @ParameterizedTest
  @CsvSource({"T, OK", "T.BOOK.>, OK", "chain.T.NONE, STALE", "$sys.interest.T, OK"})
  void anEmptyCollectionHasItsSync(String topic, State state) throws Exception {
    start();

    Watcher empty = collection(topic).synced();

    assertThat(empty.rows()).isEmpty();
    assertThat(empty.state()).isEqualTo(state);
  }

  @Test
  void aTableIsInTheOrderOfCodePoints() throws Exception {
    start();
    // In UTF-16 the last two would be the other way round.
    List<String> keys = List.of("10", "9", "A", "A-", "A.B", "B", "a", "é", "ｚ", "😀");
    Watcher early = collection("T").synced();
    var shuffled = new ArrayList<>(keys);
    Collections.shuffle(shuffled, new Random(1));
    for (String key : shuffled) {
      feed.rows("T." + key);
    }

    early.until(() -> early.keys().equals(keys), keys);
    assertThat(collection("T").synced().keys()).isEqualTo(keys);
  }

  @ParameterizedTest
  @CsvSource({
    "T.BOOK.>, BOOK.1 BOOK.2.X",
    "T.BOOK.*, BOOK.1",
    "T.*.1, BOOK.1 C.1",
    "T.*, BOOK BOOKS"
  })
  void aWildcardHasTheRowsThatMatch(String topic, String keys) throws Exception {
    start();
    List<String> wanted = List.of(keys.split(" "));
    Watcher early = collection(topic).synced();
    feed.rows("T.BOOK.2.X", "T.C.1", "T.BOOKS", "T.BOOK", "T.BOOK.1");

    early.until(() -> early.keys().equals(wanted), wanted);
    assertThat(collection(topic).synced().keys()).isEqualTo(wanted);
  }

  @Test
  void aListOfKeysHasItsOwnOrderAndAPlaceForAnUnpublishedRow() throws Exception {
    start();
    feed.rows("T.BT.A", "T.VOD.L", "T.OTHER");
    Watcher list = collection("T.?KEY_=VOD.L,NEW,BT.A").synced();
    assertThat(list.rows()).containsExactly("VOD.L OK {V=1}", "NEW STALE", "BT.A OK {V=1}");

    feed.update("T.OTHER", "V", 2);
    feed.rows("T.NEW");

    list.expect("IMAGE OK NEW {V=1}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"T", "T.?KEY_=A,B,C", "chain.T.L"})
  void aDeletedRowLeavesAndReturnsToItsPlaceWithANewId(String topic) throws Exception {
    start();
    feed.rows("T.A", "T.B", "T.C");
    feed.chain("chain.T.L", "A", "B", "C");
    Watcher rows = collection(topic).synced();
    List<Long> ids = rows.ids();

    feed.status("T.B", State.CLOSED);
    rows.expect("STATUS CLOSED B");
    feed.image("T.B", "W", 2);

    rows.expect("STREAM_UPDATE B", "IMAGE OK B {W=2}");
    assertThat(rows.keys()).containsExactly("A", "B", "C");
    assertThat(rows.ids().get(1)).isNotIn(ids);
  }

  @ParameterizedTest
  @ValueSource(strings = {"T.?KEY_=", "T.?COLOUR=red", "T.?KEY_=A,,B"})
  void aRequestThatCanNeverWorkIsInvalid(String topic) throws Exception {
    start();

    Received answer = collection(topic).next();

    assertThat(answer.state()).isEqualTo(State.INVALID);
    assertThat(answer.text()).isNotEmpty();
  }

  @Test
  void aPlainWildcardGetsNothingFromLiveTopics() throws Exception {
    start("T.> live", ">");
    MessageConsumer everything = screen.consumer("topic:>");

    feed.rows("T.A");
    feed.chain("chain.T.L", "A");
    feed.rows("plain");

    assertThat(everything.receive(Patience.LIMIT_MS).getJMSDestination())
        .isEqualTo(screen.destination("topic:plain"));
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        Session.CLIENT_ACKNOWLEDGE,
        Session.SESSION_TRANSACTED,
        Session.DUPS_OK_ACKNOWLEDGE,
        DynamicDataConventions.NO_ACKNOWLEDGE
      })
  void nothingNeedsAnAcknowledgementOrComesTwice(int mode) throws Exception {
    start();
    screen = broker.connect(mode, "prefetch=2");
    feed.rows("T.A");
    Watcher row = row("T.A").synced();
    for (int value = 2; value < 20; value++) {
      feed.update("T.A", "V", value);
    }

    for (int value = 2; value < 20; value++) {
      row.expect("UPDATE {V=" + value + "}");
      if (value == 10 && mode == Session.SESSION_TRANSACTED) {
        screen.session().rollback();
      } else if (value == 10) {
        screen.session().recover();
      }
    }
  }

  @Test
  void aSubscriberWithNoPrefetchGetsEverything() throws Exception {
    start();
    screen = broker.connect(Session.AUTO_ACKNOWLEDGE, "prefetch=0");
    feed.rows("T.A", "T.B");
    Watcher table = collection("T").synced();

    feed.update("T.B", "V", 2);
    feed.update("T.B", "V", 3);

    table.expect("UPDATE B {V=2}", "UPDATE B {V=3}");
  }
}
