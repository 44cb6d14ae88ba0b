package io.freshet.system.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.server.ConfigurationException;
import io.freshet.server.FreshetServer;
import io.freshet.server.FreshetServerException;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.Json;
import jakarta.jms.InvalidDestinationException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReloadTest extends WithRoutes {
  @Test
  void changedFilesTakeEffectOnOpenConnections() throws Exception {
    broker.file("queues.conf", "old");
    start();
    admin.post("/queues", "{`name`: `defined`}").ok();
    Client client = broker.connect();

    broker
        .file("queues.conf", "new")
        .file("freshet.conf", "max_msg_memory = 9MB", "flow_control = off");
    Json answer = admin.post("/reload").ok();

    assertThat(answer.texts("needsRestart")).containsExactly("max_msg_memory");
    client.send("queue:new", "a");
    client.send("queue:defined", "b");
    assertThatThrownBy(() -> client.send("queue:old", "c"))
        .isInstanceOf(InvalidDestinationException.class);
    assertThat(broker.reload()).containsExactly("max_msg_memory");
    awaitAudit("admin.token", "Reloaded");
  }

  @Test
  void oneWrongFileAndNothingIsReloaded() {
    broker.file("queues.conf", "q maxmsgs=1");
    start();

    broker.file("queues.conf", "q maxmsgs=2").file("topics.conf", "t maxmsgs=x", "u colour=red");

    assertThat(admin.post("/reload").fails(400)).contains("topics.conf:1", "topics.conf:2");
    assertThatThrownBy(broker::reload).isInstanceOf(ConfigurationException.class);
    assertThat(admin.get("/queues/q").ok().text("properties")).isEqualTo("maxmsgs=1");
  }

  @Test
  void aFileThatHasVanishedStopsAReload() throws Exception {
    broker.file("queues.conf", "q secure");
    start();
    Files.delete(broker.configFolder().resolve("queues.conf"));
    assertThat(admin.post("/reload").fails(400)).contains("queues.conf is gone");
    assertThat(admin.get("/queues/q").ok().text("properties")).isEqualTo("secure");
  }

  @Test
  void aNamesakeInTheFileInheritsNoRunTimeRole() {
    broker.file("users.conf", "yan:first:");
    start();
    admin.patch("/groups/$admin", "{`add`: [`yan`]}").ok();
    broker.file("users.conf").reload();
    broker.file("users.conf", "yan:second:");
    restart();
    assertThat(admin.get("/users/yan").ok().text("role")).isEqualTo("none");
  }

  @Test
  void aChangedDurableIsKeptWithAWarningAndAnIgnoredSettingIsNotRepeated() {
    broker.file("durables.conf", "old s clientid=c").file("tibemsd.conf", "server = EMS");
    start();
    broker.file("durables.conf", "new s clientid=c");
    assertThat(admin.post("/reload").ok().texts("warnings"))
        .singleElement()
        .asString()
        .contains("durables.conf:1", "stays as it is");
  }

  @Test
  void aFewIgnoredSettingsAreExplainedAndManyAreNamedInOneLine() {
    broker.file("tibemsd.conf", "# None yet.");
    start();
    broker.file("tibemsd.conf", "server = EMS");
    assertThat(admin.post("/reload").ok().texts("warnings"))
        .singleElement()
        .asString()
        .contains("tibemsd.conf:1", "no name or password");

    broker.file(
        "tibemsd.conf",
        "server = EMS",
        "logfile = a",
        "log_trace = DEFAULT",
        "statistics = enabled",
        "rate_interval = 3",
        "msg_swapping = enabled",
        "track_message_ids = enabled");

    assertThat(admin.post("/reload").ok().texts("warnings"))
        .singleElement()
        .asString()
        .startsWith("6 settings are overridden or have no effect")
        .contains("freshet check")
        .endsWith(
            ": logfile, log_trace, statistics, rate_interval, msg_swapping, track_message_ids.");
  }

  @Test
  void aRefusedReloadShowsNoPasswordFromAUrlAndTheJournalIsPrivate() throws Exception {
    start();
    broker.file("freshet.conf", "lisen = tcp://ann:SECRET@localhost:1", "heartbeat = //a:SECRET@b");
    assertThat(admin.post("/reload").fails(400)).contains("heartbeat").doesNotContain("SECRET");
    Path journal = broker.dataFolder().resolve("journal");
    if (journal.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      assertThat(Files.getPosixFilePermissions(journal))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void aFileWinsOverADefinitionWithAWarning() {
    start();
    admin.post("/queues", "{`name`: `q`, `properties`: `maxmsgs=1`}").ok();

    broker.file("queues.conf", "q maxmsgs=2");

    assertThat(admin.post("/reload").ok().texts("warnings"))
        .singleElement()
        .asString()
        .contains("queues.conf:1", "also defined at run time");
    restart();
    assertThat(admin.get("/queues/q").ok().text("properties")).isEqualTo("maxmsgs=2");
    broker.file("queues.conf").reload();
    assertThat(admin.get("/queues/q").ok().text("properties")).isEqualTo("maxmsgs=1");
  }

  @Test
  void aDefinitionThatTheFilesNoLongerAllowCanBeMended() {
    start();
    admin.post("/bridges", "{`source`: `topic:a`, `target`: `queue:b`}").ok();

    broker.file("queues.conf", "other");
    restart();

    assertThat(admin.post("/reload").ok().text("warnings")).contains("No entry allows");
    admin.post("/queues", "{`name`: `unrelated`}").ok();
    admin.delete("/bridges/topic:a/queue:b").ok();
    assertThat(admin.post("/reload").ok().texts("warnings")).isEmpty();
  }

  @Test
  void aGrantInAFileMayNameARunTimeUser() {
    broker.file("acl.conf", "QUEUE=q USER=ann PERM=send");
    start();
    assertThat(admin.post("/reload").ok().text("warnings")).contains("acl.conf:1", "not defined");

    admin.post("/users", "{`name`: `ann`}").ok();

    assertThat(admin.post("/reload").ok().texts("warnings")).isEmpty();
  }

  @Test
  void listeningOffLoopbackIsAWarningWhileAuthorizationIsOff() {
    broker.set("listen", "tcp://0.0.0.0:0");
    start();
    assertThat(admin.post("/reload").ok().texts("warnings"))
        .singleElement()
        .asString()
        .contains("Anybody who can reach tcp://0.0.0.0:");

    broker.file("freshet.conf", "authorization = enabled");

    assertThat(admin.post("/reload").ok().text("warnings")).doesNotContain("Anybody");
  }

  @Test
  void changesAndReloadsAtTheSameTimeLoseNothing() throws Exception {
    start();
    var threads =
        IntStream.range(0, 12)
            .mapToObj(
                n ->
                    new Thread(
                        () -> {
                          admin.post("/queues", "{`name`: `q." + n + "`}").ok();
                          broker.reload();
                        }))
            .toList();

    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }

    assertThat(admin.get("/queues?pattern=q.*").ok().number("total")).isEqualTo(12);
  }

  @Test
  void aStoppedBrokerSaysThatItCannotReload() {
    start();
    FreshetServer server = broker.server();

    broker.stop();

    assertThatThrownBy(server::reload)
        .isInstanceOf(FreshetServerException.class)
        .hasMessageContaining("has stopped");
  }
}
