package io.freshet.jms.internal.send;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HasteTest {
  private final Haste haste = new Haste(0);
  private long nowNs;

  /** Returns the verdict on the last. */
  private boolean send(int count, long gapNs) {
    boolean hasty = false;
    for (int n = 0; n < count; n++) {
      nowNs += gapNs;
      hasty = haste.onSend(nowNs);
      nowNs += 300_000;
      haste.onAnswered(nowNs);
    }
    return hasty;
  }

  @Test
  void itTakesALongRunOfSendsThatFollowTheirAnswersAtOnce() {
    assertThat(send(Haste.RUN, 1)).isFalse();
    assertThat(send(1, 1)).isTrue();
  }

  @Test
  void shortBurstsNeverAddUpToARun() {
    for (int burst = 0; burst < 100; burst++) {
      send(1, Haste.GAP_NS);
      assertThat(send(Haste.RUN / 2 - 1, 1)).isFalse();
    }
  }

  @Test
  void onePauseIsForgivenAndASecondIsNot() {
    send(1000, 1);

    assertThat(send(1, Haste.GAP_NS)).isTrue();
    assertThat(send(1, Haste.GAP_NS)).isFalse();
  }
}
