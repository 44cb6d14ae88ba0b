package io.freshet.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The simulator can fail. The seeds that catch each of these pass in {@link SimulationTest}. */
class SabotageTest {
  private static final int MOST_SEEDS = 2500;

  private static void assertCaught(Saboteur saboteur, String as) throws Exception {
    String report = "";
    long seed = -1;
    while (!report.contains(as) && ++seed < MOST_SEEDS) {
      report = saboteur.simulate(seed);
    }
    saboteur.checkSabotaged();
    assertThat(report).contains(as, "Replay it with: simulation/run --seed " + seed);
  }

  @Test
  void withoutTheSyncOfTheLogAConfirmedMessageIsLost() throws Exception {
    assertCaught(new Saboteur("LogWriter.commit", "Folder.sync", 0), "NOTHING_CONFIRMED_IS_LOST");
  }

  @Test
  void withoutTheChecksumOfBodiesATornOneIsDelivered() throws Exception {
    assertCaught(new Saboteur(".*", "BodyFrame.isIntact", 1), "NOTHING_UNSENT_APPEARS");
  }

  @Test
  void withoutTheDuplicateCheckARepeatedSendIsDoubled() throws Exception {
    assertCaught(new Saboteur("Sender.send", "SendMark.covers", 0), "NOTHING_IS_DOUBLED");
  }

  @Tag("ci")
  @ParameterizedTest
  @CsvSource({
    "Manifest.store, Folder.sync",
    "Manifest.store, Folder.syncEntries",
    "Checkpoint.store, Folder.sync",
    "BodyWriter.write, Folder.sync",
    "Recovery.seal, Folder.sync",
    "Sender.remember, Recorder.refused",
    "Exits.stageRemoval, Durability.stageRemoval",
    "Branch.prepare, Recorder.prepare"
  })
  void eachOfTheseIsNeededToo(String caller, String callee) throws Exception {
    assertCaught(new Saboteur(caller, callee, 0), " failed. ");
  }

  @Test
  void aSafeguardThatHasMovedIsNotTakenForCaught() {
    assertThatThrownBy(new Saboteur("LogWriter.commit", "Folder.gone", 0)::checkSabotaged)
        .hasMessageContaining("no longer calls Folder.gone");
  }
}
