package io.freshet.log.journal;

import static io.freshet.log.journal.Rig.SEGMENT_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReclaimingTest {
  /** The open segment, two spares, and room for survivors, a checkpoint and the manifest. */
  private static final long SETTLED_BYTES = 6L * SEGMENT_BYTES;

  private final Rig rig = new Rig();

  @Test
  void oneSurvivorInEachOfAHundredSegmentsPinsNone() {
    List<Long> ids = rig.start().addAll(100 * 60, 1000);
    assertThat(rig.segments()).hasSizeGreaterThanOrEqualTo(100);
    rig.removeAll(ids.stream().filter(id -> id % 60 != 0).toList());
    rig.pass(5000);
    assertThat(rig.disk.usedBytes()).isLessThan(SETTLED_BYTES);

    rig.disk.cutPower(new Random(1));
    rig.start().checkBodies();
    assertThat(rig.ledger.held).hasSize(100);
    assertThat(rig.read(ids).bodies).hasSize(100);
  }

  @Test
  void oneOldBodyDoesNotPinItsSegment() {
    List<Long> ids = rig.start().addAll(300, 1000);
    String first = rig.segments().get(0);
    rig.removeAll(ids.subList(1, 300));
    rig.pass(5000);
    assertThat(rig.disk.names(first)).isEmpty();
    rig.checkBodies();
  }

  @Test
  void paddingIsReclaimed() {
    rig.start();
    for (int n = 0; n < 1000; n++) {
      rig.addAll(1, 20);
    }
    rig.pass(5000);
    assertThat(rig.disk.usedBytes()).isLessThan(SETTLED_BYTES);
    rig.checkBodies();
  }

  @Test
  void aBacklogThatDrainsInOrderIsNotCopied() {
    rig.start();
    List<Long> ids = new ArrayList<>();
    for (int n = 0; n < 1000; n++) {
      ids.addAll(rig.addAll(1, 1000)); // Three quarters of each segment is padding.
    }
    long reads = rig.disk.reads();
    for (int from = 0; from < 1000; from += 25) {
      rig.removeAll(ids.subList(from, from + 25));
      rig.pass(250);
    }
    rig.pass(3000);
    assertThat(rig.disk.reads()).isEqualTo(reads);
    assertThat(rig.disk.usedBytes()).isLessThan(SETTLED_BYTES);
  }

  @Test
  void aSteadyFlowReusesSegmentsInsteadOfFillingNewOnes() {
    rig.options = new JournalOptions(1 << 20, 4, 0, 1L << 40);
    rig.start();
    long bodyBytes = 0;
    for (int round = 0; round < 100; round++) {
      rig.removeAll(rig.addAll(48, 8000));
      bodyBytes += 48 * 8000;
    }
    assertThat(rig.disk.writtenBytes()).isLessThan(bodyBytes * 5 / 4);
    assertThat(rig.disk.usedBytes()).isLessThan(7L << 20);
  }

  @ParameterizedTest
  @CsvSource({"200000, 1", "2000, 2"})
  void aGrowingSegmentIsLeftForASpareOnlyIfItsBatchesAreSmall(int batchBytes, int segments) {
    rig.options = new JournalOptions(1 << 20, 4, 0, 1L << 40);
    rig.spareReadyAtStart = false;
    rig.start().add(batchBytes);
    rig.commit(); // The writer goes first, and finds no spare.

    rig.addAll(1, batchBytes);

    assertThat(rig.segments()).hasSize(segments);
    rig.checkBodies();
  }

  @Test
  void aLargeSnapshotIsTakenRarelyYetSpaceReturnsSoonAfterAPurge() {
    rig.start().ledger.snapshotPaddingBytes = 200_000;
    List<Long> ids = rig.addAll(6000, 1000);
    assertThat(rig.ledger.snapshots).isBetween(2, 3);
    rig.ledger.snapshotPaddingBytes = 0;
    rig.removeAll(ids.subList(0, 5000));
    rig.removeAll(ids.subList(5000, 6000));
    rig.pass(2000);
    assertThat(rig.disk.usedBytes()).isLessThan(SETTLED_BYTES);
  }

  @Test
  void onAFullDiskRemovalsCommitAndRoomReturns() {
    rig.options = rig.options.withDiskReserveBytes(4L * SEGMENT_BYTES);
    rig.disk.setCapacityBytes(30L * SEGMENT_BYTES);
    rig.start();
    while (rig.journal.hasRoom()) {
      rig.addAll(12, 1000);
    }
    assertThat(rig.disk.usedBytes()).isGreaterThan(25L * SEGMENT_BYTES);
    rig.removeAll(rig.ledger.held.keySet().stream().filter(id -> id % 10 != 0).toList());
    rig.pass(10_000);
    assertThat(rig.journal.hasRoom()).isTrue();
    assertThat(rig.disk.usedBytes()).isLessThan(8L * SEGMENT_BYTES);
    rig.checkBodies();
  }

  @Test
  void roomThatAnotherProgramFreesIsNoticed() {
    rig.options = rig.options.withDiskReserveBytes(1 << 20);
    rig.disk.setCapacityBytes(1 << 19);
    assertThat(rig.start().journal.hasRoom()).isFalse();
    rig.runDue();
    rig.disk.setCapacityBytes(1 << 21);
    rig.pass(1000);
    assertThat(rig.journal.hasRoom()).isTrue();
  }

  @Test
  void aCheckpointThatCannotBeWrittenFreesNothingAndIsTriedAgain() {
    rig.disk.failWrites(name -> name.startsWith("checkpoint-"));
    rig.start().removeAll(rig.addAll(900, 1000));
    rig.pass(6000);
    assertThat(rig.disk.usedBytes()).isGreaterThan(900_000);
    assertThat(rig.warnings).isNotEmpty().hasSizeLessThan(4);

    rig.disk.failWrites(name -> false);
    rig.pass(6000);
    assertThat(rig.disk.usedBytes()).isLessThan(SETTLED_BYTES);
  }

  @Test
  void aCopyThatCannotBeWrittenLosesNothingAndIsTriedAgain() {
    List<Long> ids = rig.start().addAll(900, 1000);
    rig.removeAll(ids.stream().filter(id -> id % 30 != 0).toList());
    rig.disk.failWrites(name -> name.startsWith("segment-"));
    rig.pass(5000);
    assertThat(rig.warnings).isNotEmpty();
    rig.checkBodies();

    rig.disk.failWrites(name -> false);
    rig.pass(15_000);
    assertThat(rig.disk.usedBytes()).isLessThan(SETTLED_BYTES);
    rig.checkBodies();
  }
}
