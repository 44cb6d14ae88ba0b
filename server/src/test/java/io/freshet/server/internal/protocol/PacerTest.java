package io.freshet.server.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PacerTest {
  private final Pacer pacer = new Pacer();
  private long nowNs = -7_000_000;

  private List<Boolean> restsAfter(int... reads) {
    return IntStream.of(reads)
        .mapToObj(frames -> pacer.onRead(frames, nowNs += Pacer.REST_NS))
        .toList();
  }

  @Test
  void aClientThatNeverStreamsIsNeverHeldUp() {
    assertThat(restsAfter(1, 2, 31, 1, 8, 8)).containsOnly(false);
  }

  @Test
  void aStreamRestsBetweenSmallReadsAndNotAfterLargeOnes() {
    assertThat(restsAfter(40, 2, 12, 9, 40, 1))
        .containsExactly(false, true, true, true, false, true);
  }

  @Test
  void aStreamThatTurnsToRequestsIsSoonLeftAlone() {
    assertThat(restsAfter(40, 1, 1, 1, 1, 1, 1, 9))
        .containsExactly(false, true, true, true, true, false, false, false);
  }

  @Test
  void aFewThreadsThatEachWaitAreLeftAloneASecondAfterAStream() {
    restsAfter(40);
    List<Boolean> rests = restsAfter(IntStream.generate(() -> 8).limit(1100).toArray());
    assertThat(rests.subList(0, 900)).containsOnly(true);
    assertThat(rests.subList(1000, 1100)).containsOnly(false);
  }

  @Test
  void socketsThatRestAtDifferentTimesWakeTogether() {
    long first = -Pacer.REST_NS + 10;
    long second = -20;
    assertThat(first + Pacer.untilWakingNs(first))
        .isEqualTo(second + Pacer.untilWakingNs(second))
        .isZero();
  }
}
