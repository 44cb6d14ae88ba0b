package io.freshet.benchmarks;

import static io.freshet.benchmarks.Broker.ARTEMIS;
import static io.freshet.benchmarks.Broker.CLASSIC;
import static io.freshet.benchmarks.Broker.FRESHET;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ResultsTest {
  private final Results results = new Results(List.of(ARTEMIS, CLASSIC, FRESHET));

  private void add(Broker broker, String figure, double... values) {
    for (double value : values) {
      results.add(broker, figure, value);
    }
  }

  private String row() {
    return results.rows("load").get(0).replaceAll(" +", " ");
  }

  @Test
  void aRateLeadsTheFastestPeersMedian() {
    add(ARTEMIS, "rate", 900, 100, 200);
    add(CLASSIC, "rate", 400, 600);
    add(FRESHET, "rate", 2000);
    assertThat(row()).isEqualTo("load rate 200 500 2,000 4.00x");
  }

  @Test
  void aLeadOfFourDigitsStandsApartFromTheFigureBeforeIt() {
    add(ARTEMIS, "rate", 1);
    add(CLASSIC, "rate", 2);
    add(FRESHET, "rate", 4000);
    assertThat(row()).isEqualTo("load rate 1 2 4,000 2000.00x");
  }

  @Test
  void aTimeLeadsTheQuickestPeer() {
    add(ARTEMIS, "p50_us", 300);
    add(CLASSIC, "p50_us", 500);
    add(FRESHET, "p50_us", 200);
    assertThat(row()).isEqualTo("load p50_us 300 500 200 1.50x");
  }

  @Test
  void overAmqpTheLeadIsThatOfFreshetOverAmqp() {
    var amqp = new Results(List.of(Broker.ARTEMIS_AMQP_BATCH, Broker.FRESHET_AMQP));
    amqp.add(Broker.ARTEMIS_AMQP_BATCH, "rate", 100);
    amqp.add(Broker.FRESHET_AMQP, "rate", 150);
    assertThat(amqp.rows("load").get(0).replaceAll(" +", " ")).isEqualTo("load rate 100 150 1.50x");
  }

  @Test
  void overTlsAnyRateLeadsByBeingHigher() {
    var tls = new Results(List.of(Broker.ARTEMIS_TLS, Broker.FRESHET_TLS));
    tls.add(Broker.ARTEMIS_TLS, "send_rate", 100);
    tls.add(Broker.FRESHET_TLS, "send_rate", 300);
    assertThat(tls.rows("load").get(0).replaceAll(" +", " "))
        .isEqualTo("load send_rate 100 300 3.00x");
  }

  @Test
  void noLeadIsStatedWhenAPeerFailed() {
    add(ARTEMIS, "rate", 100);
    add(CLASSIC, "rate", 100);
    add(FRESHET, "rate", 200);
    results.fail(CLASSIC);
    assertThat(row()).isEqualTo("load rate 100 failed 200");
  }
}
