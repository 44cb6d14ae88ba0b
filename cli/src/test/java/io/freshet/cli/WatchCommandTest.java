package io.freshet.cli;

import static com.metafluent.jms.common.DynamicDataConventions.StateCode.INVALID;
import static com.metafluent.jms.common.DynamicDataConventions.StateCode.STALE;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jms.FreshetConnectionFactory;
import io.freshet.live.LivePublisher;
import jakarta.jms.JMSException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WatchCommandTest extends WithBroker {
  private LivePublisher fx;

  @BeforeEach
  void publishARow() throws JMSException {
    fx = LivePublisher.open(new FreshetConnectionFactory(server.url()), "live.fx");
    fx.publish("A", Map.of("BID", 1.5));
    fx.flush();
  }

  @AfterEach
  void closePublisher() throws JMSException {
    fx.close();
  }

  @Test
  void printsEachChangeAsJsonWhenPiped() throws JMSException {
    Invocation watch = freshet("watch", "topic:live.fx");
    watch.awaitOutput("sync");

    fx.update("A", Map.of("NOTE", "two\nlines"));
    fx.delete("A");

    watch.awaitOutput("CLOSED");
    String lines = watch.stop().succeeds();
    assertThat(JsonNames.of(lines)).contains("id", "text");
    assertThat(lines.replaceAll("\"id\":\\d+,|,\"text\":\"[^\"]*\"", ""))
        .isEqualTo(
            """
            {"type":"place","key":"A","after":null}
            {"type":"image","key":"A","state":"OK","fields":{"BID":1.5}}
            {"type":"state","state":"OK"}
            {"type":"sync"}
            {"type":"update","key":"A","fields":{"NOTE":"two\\nlines"}}
            {"type":"status","key":"A","state":"CLOSED"}
            """);
  }

  @Test
  void updatesATableInPlaceAndRestoresTheTerminal() throws JMSException {
    Invocation watch =
        freshet("watch", "live.fx")
            .onTerminal()
            .withEnvironment(Map.of("COLUMNS", "60", "LINES", "10"));
    watch.awaitOutput("A    OK     1.5");

    fx.update("A", Map.of("BID", 2.5));
    watch.awaitOutput("\033[3;1H\033[2KA    OK     2.5");
    fx.status("A", STALE, "\033]0;title\007");
    watch.awaitOutput("A    STALE  2.5  \\u001b]0;title\\u0007");

    assertThat(watch.stop().succeeds()).startsWith("\033[?1049h").endsWith("\033[?25h\033[?1049l");
  }

  @Test
  void printsASnapshotOfChosenFields() {
    assertThat(
            freshet("watch", "live.fx.A", "--once", "--selector", "BID * 2 AS TWICE")
                .onTerminal()
                .succeeds())
        .isEqualTo("live.fx.A  OK  1 row\nKEY  STATE  TWICE\nA    OK       3.0\n");
    assertThat(freshet("watch", "live.fx.LATER", "--once", "--json").onTerminal().succeeds())
        .startsWith("{\"type\":\"state\",\"state\":\"STALE\"")
        .hasLineCount(1);
  }

  @Test
  void failsWhenItsSubscriptionEnds() throws JMSException {
    Invocation watch = freshet("watch", "live.fx.A");
    watch.awaitOutput("sync");

    fx.status("A", INVALID, "Delisted.");

    assertThat(watch.failsWith(1)).contains("'live.fx.A' is INVALID: Delisted.");
    assertThat(watch.stdout()).contains("\"state\":\"INVALID\"");
    assertThat(freshet("watch", "live.fx.A", "--once").failsWith(1)).contains("INVALID");
  }

  @Test
  void failsWhenTheBrokerIsGone() {
    Invocation watch = freshet("watch", "live.fx");
    watch.awaitOutput("sync");

    server.close();

    assertThat(watch.failsWith(1)).contains("was lost");
    assertThat(watch.stdout()).contains("STALE");
  }

  @Test
  void namesWhatIsWrongWithItsArguments() {
    assertThat(freshet("watch", "prices").failsWith(2)).contains("is not live");
    assertThat(freshet("watch", "queue:q").failsWith(2)).contains("queue");
    freshet("watch", "live.fx", "--selector", "BID,,").failsWith(2);
  }
}
