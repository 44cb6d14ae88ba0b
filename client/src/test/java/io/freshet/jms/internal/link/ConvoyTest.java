package io.freshet.jms.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConvoyTest {
  private final Convoy convoy = new Convoy();

  /** It never parks, so it needs no reader. */
  private static Waiter waiter() {
    return new Waiter(null);
  }

  @Test
  void aThreadThatIsAloneWritesAtOnce() {
    assertThat(convoy.arrive(null, 0)).isFalse();
    assertThat(convoy.arrive(convoy.expect(waiter(), 1), 2)).isFalse();
  }

  @Test
  void onlyTheLastOfThoseAnsweredTogetherWrites() {
    Convoy.Round first = convoy.expect(waiter(), 0);
    Convoy.Round second = convoy.expect(waiter(), 0);
    Convoy.Round third = convoy.expect(waiter(), 0);

    assertThat(convoy.arrive(second, 1)).isTrue();
    assertThat(convoy.arrive(null, 2)).as("one that was not expected").isTrue();
    assertThat(convoy.arrive(first, 3)).isTrue();
    assertThat(convoy.arrive(third, 4)).isFalse();
  }

  @Test
  void nobodyIsWokenBeforeTheReadEnds() {
    Waiter first = waiter();
    Waiter second = waiter();
    convoy.expect(first, 0);
    convoy.expect(second, 0);
    assertThat(first.isOver() || second.isOver()).isFalse();

    convoy.onReadEnd();

    assertThat(first.isOver() && second.isOver()).isTrue();
  }

  @Test
  void aThreadThatNeverComesIsGivenUpThoughOthersKeepComing() {
    convoy.expect(waiter(), 0);
    long almostNs = Convoy.PATIENCE_NS - 1;
    assertThat(convoy.arrive(convoy.expect(waiter(), almostNs), almostNs)).isTrue();

    assertThat(convoy.arrive(convoy.expect(waiter(), almostNs + 1), almostNs + 1)).isFalse();
  }

  @Test
  void aLatecomerOrAThreadFromAnotherLinkDoesNotStandInForOneThatIsExpected() {
    Convoy.Round late = convoy.expect(waiter(), 0);
    long nowNs = Convoy.PATIENCE_NS;
    Convoy.Round current = convoy.expect(waiter(), nowNs);

    assertThat(convoy.arrive(late, nowNs)).isTrue();
    assertThat(convoy.arrive(new Convoy().expect(waiter(), nowNs), nowNs)).isTrue();
    assertThat(convoy.arrive(current, nowNs)).isFalse();
  }
}
