package io.freshet.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LatencyTest {
  /** A message is due each millisecond for 8 seconds. */
  private static boolean keptUp(LongUnaryOperator lateMsAt) {
    return Latency.keptUp(
        LongStream.range(0, 8000).map(lateMsAt).map(ms -> ms * 1_000_000).toArray(), 8000);
  }

  @Test
  void aStallIsNoFailureEvenAtTheEnd() {
    assertThat(keptUp(dueMs -> dueMs < 7500 ? 1 : 8500 - dueMs)).isTrue();
  }

  @Test
  void aBrokerThatIsTwoPercentTooSlowHasNotKeptUp() {
    assertThat(keptUp(dueMs -> dueMs / 50)).isFalse();
  }
}
