package io.freshet.events.opensearch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BulkSizeTest {
  private final BulkSize size = new BulkSize();

  private int after(int bulks) {
    for (int i = 0; i < bulks; i++) {
      size.onTaken();
    }
    return size.mostDocuments();
  }

  @Test
  void halvesDownToOneAndGrowsBackOnlyAfterAnUnbrokenRun() {
    size.onRefused(100);
    assertThat(after(BulkSize.BULKS_BEFORE_GROWTH - 1)).isEqualTo(50);
    size.onRefused(1);
    assertThat(after(BulkSize.BULKS_BEFORE_GROWTH - 1)).isEqualTo(1);
    assertThat(after(1)).isEqualTo(2);
    assertThat(after(40 * BulkSize.BULKS_BEFORE_GROWTH)).isEqualTo(Integer.MAX_VALUE);
  }
}
