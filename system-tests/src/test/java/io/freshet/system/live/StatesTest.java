package io.freshet.system.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.Proxy;
import io.freshet.system.live.Received.MessageType;
import io.freshet.system.live.Received.State;
import jakarta.jms.MapMessage;
import jakarta.jms.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StatesTest extends WithTable {
  @Test
  void aPublisherSetsTheStateAndUpdatesDoNotChangeIt() throws Exception {
    start();
    feed.rows("T.A");
    Watcher row = row("T.A").synced();

    feed.status("T.A", State.STALE, "Line down");
    feed.update("T.A", "V", 2);

    assertThat(row.next().text()).isEqualTo("Line down");
    row.expect("UPDATE {V=2}");
    Received late = row("T.A").next();
    assertThat(late.brief()).isEqualTo("IMAGE STALE A {V=2}");
    assertThat(late.text()).isEqualTo("Line down");
    feed.status("T.A", State.OK);
    row.expect("STATUS OK");
  }

  @Test
  void eachSubscriptionOfASessionHasItsOwnStateAndEnd() throws Exception {
    start();
    feed.rows("T.A", "T.B", "T.C");
    Watcher stale = row("T.A").synced();
    Watcher closed = row("T.B").synced();
    Watcher sound = row("T.C").synced();
    Watcher leaving = row("T.C").synced();

    feed.status("T.A", State.STALE);
    feed.status("T.B", State.CLOSED);
    leaving.close();
    feed.update("T.C", "V", 2);

    stale.expect("STATUS STALE");
    closed.expect("STATUS CLOSED");
    assertThat(sound.expect("UPDATE {V=2}").state()).isEqualTo(State.OK);
  }

  @Test
  void aStatusWithNoStateOrTextMeansOkWithAnEmptyText() throws Exception {
    start();
    feed.rows("T.A");
    feed.status("T.A", State.STALE, "Line down");
    Watcher row = row("T.A").expect("IMAGE STALE {V=1}");

    feed.send("T.A", MessageType.STATUS);

    Received status = row.next();
    assertThat(status.state()).isEqualTo(State.OK);
    assertThat(status.text()).isEmpty();
  }

  @Test
  void anImageMayCarryAState() throws Exception {
    start();
    MapMessage image = feed.message(MessageType.IMAGE, "V", 1);
    image.setByteProperty(Received.STATE, State.STALE.code);

    feed.send("T.A", image);

    row("T.A").expect("IMAGE STALE {V=1}");
  }

  @Test
  void aRowWithNoImageCannotBeCalledOk() throws Exception {
    start();
    row("T.A").synced();

    feed.status("T.A", State.OK);

    row("T.A").expect("STATUS STALE");
  }

  @ParameterizedTest
  @EnumSource(names = {"INVALID", "DENIED"})
  void anEndedRowKeepsItsPlaceAndReturnsAsANewStream(State end) throws Exception {
    start();
    feed.rows("T.A", "T.B");
    Watcher table = collection("T").synced();

    feed.status("T.A", end);
    table.expect("STATUS " + end + " A");
    assertThat(table.rows()).containsExactly("A " + end, "B OK {V=1}");
    assertThat(collection("T").synced().streams().get(0).state()).isEqualTo(end);
    feed.image("T.A", "V", 2);

    table.expect("STATUS CLOSED A", "STREAM_UPDATE A", "IMAGE OK A {V=2}");
  }

  @ParameterizedTest
  @EnumSource(names = {"INVALID", "DENIED", "CLOSED"})
  void aSingleStreamStaysEnded(State end) throws Exception {
    start();
    feed.rows("T.A");
    Watcher row = row("T.A").synced();

    feed.status("T.A", end);
    feed.image("T.A", "V", 2);

    row("T.A").expect("IMAGE OK {V=2}");
    row.expect("STATUS " + end).catchUp();
  }

  @ParameterizedTest
  @CsvSource({"stale, STALE", "close, CLOSED"})
  void onDetachDecidesUnlessTheImageAskedToBeKept(String onDetach, State state) throws Exception {
    start("T.> live,onDetach=" + onDetach);
    Feed standby = newFeed();
    feed.rows("T.A", "T.TAKEN");
    feed.keptImage("T.KEPT", "V", 1);
    standby.rows("T.TAKEN");
    standby.update("T.A", "V", 2);
    Watcher table = collection("T").synced();

    feed.leave();
    table.expect("STATUS " + state + " A");
    standby.image("T.A", "V", 3);

    table.awaitRows("A OK {V=3}", "KEPT OK {V=1}", "TAKEN OK {V=1}");
  }

  @Test
  void underKeepRowsOutlastTheirPublisher() throws Exception {
    start("T.> live,onDetach=keep");
    feed.rows("T.A");

    feed.leave();

    row("T.A").expect("IMAGE OK {V=1}");
  }

  @Test
  void thePublisherIsTheConnectionAndLeavesWithItsLink() throws Exception {
    start();
    try (var network = new Proxy(broker)) {
      String url = network.url() + "?reconnectTimeoutMs=0";
      var remote = new Feed(Client.connect(url, null, Session.AUTO_ACKNOWLEDGE));
      remote.rows("T.A");
      remote.client().session().close();
      Watcher row = row("T.A").expect("IMAGE OK {V=1}");

      network.cut();

      row.expect("STATUS STALE");
      remote.client().abandon();
    }
  }

  @Test
  void onlyAnImageClearsTheBrokersStale() throws Exception {
    start();
    feed.rows("T.A");
    feed.leave();
    Feed standby = newFeed();

    standby.status("T.A", State.OK);
    standby.status("T.A", State.STALE);
    standby.status("T.A", State.OK);
    standby.send("T.A", null, "V", 2);
    Watcher row = row("T.A").expect("IMAGE STALE {V=2}");
    standby.image("T.A", "V", 3);

    row.expect("IMAGE OK {V=3}");
  }

  @Test
  void aStatusToTheTableMarksAllOfThatPublishersRowsThere() throws Exception {
    start("T.> live", "U.> live");
    feed.rows("T.A", "T.C", "U.A");
    newFeed().rows("T.B");
    Watcher table = collection("T").synced();

    feed.status("T", State.STALE, "Source lost");
    table.awaitRows("A STALE {V=1}", "B OK {V=1}", "C STALE {V=1}");
    row("U.A").expect("IMAGE OK {V=1}");
    feed.status("T", State.OK);
    table.awaitRows("A OK {V=1}", "B OK {V=1}", "C OK {V=1}");
    feed.status("T", State.CLOSED);

    table.awaitRows("B OK {V=1}");
  }
}
