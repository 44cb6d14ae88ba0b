package io.freshet.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargeMemoryTest {
  private final List<String> woken = new ArrayList<>();
  private final LargeMemory<String> memory = new LargeMemory<>(100, woken::add);

  @Test
  void oneIsLetThroughWhateverItsSize() {
    assertThat(memory.take("huge", 1000, 0)).isTrue();
    assertThat(memory.take("huge", 1000, 0)).isTrue();
    assertThat(memory.take("small", 1, 0)).isFalse();
  }

  @Test
  void aSmallShareDoesNotPassOneThatWaits() {
    memory.take("a", 60, 0);
    assertThat(memory.take("b", 60, 0)).isFalse();
    assertThat(memory.take("c", 10, 0)).isFalse();
    assertThat(woken).isEmpty();

    memory.release("a");
    assertThat(woken).containsExactly("b");
    assertThat(memory.take("b", 60, 0)).isTrue();
    assertThat(woken).containsExactly("b", "c");
    assertThat(memory.take("c", 10, 0)).isTrue();
  }

  @Test
  void oneThatStopsWaitingGivesItsTurnToTheNext() {
    memory.take("a", 60, 0);
    memory.take("b", 60, 0);
    memory.take("c", 10, 0);
    memory.release("b");
    assertThat(woken).containsExactly("c");
  }

  @Test
  void aShareIsOverdueFromWhenItWasTaken() {
    memory.take("a", 10, 0);
    memory.take("b", 10, 1);
    memory.take("a", 10, 1);
    assertThat(memory.overdue(LargeMemory.PATIENCE_MS)).containsExactly("a");
  }
}
