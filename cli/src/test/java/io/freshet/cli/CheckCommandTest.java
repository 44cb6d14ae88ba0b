package io.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  @TempDir Path folder;

  @Test
  void listsWhatIsAppliedAndIgnoredAndNoSecret() throws IOException {
    Files.writeString(folder.resolve("tibemsd.conf"), "flow_control = on\nstore = datastore\n");
    Files.writeString(folder.resolve("users.conf"), "ann:hunter2:\"Ann\"\n");
    assertThat(check().succeeds())
        .containsPattern("applied  .*tibemsd.conf:1: flow_control")
        .containsPattern("ignored  .*tibemsd.conf:2: store.{10}")
        .containsPattern("warning  .*users.conf:1: ")
        .contains("Nothing is wrong")
        .doesNotContain("hunter2");
  }

  @Test
  void everyFaultIsListedAndTheStatusIsTwo() throws IOException {
    Files.writeString(folder.resolve("queues.conf"), "a maxmsgs=x\nb\nc colour\n");
    Invocation run = check("--json").withEnvironment(Map.of("FRESHET_HEARTBEAT", "often"));
    assertThat(run.failsWith(2)).contains("wrong 3");
    assertThat(run.stdout().lines())
        .hasSize(4)
        .allMatch(line -> line.matches("\\{\"verdict\":\"(wrong|applied)\",\"origin\":.*}"));
    assertThat(JsonNames.of(run.stdout())).contains("subject", "text");
  }

  @Test
  void aCertificateThatCannotBeUsedIsWrong() throws IOException {
    Files.writeString(folder.resolve("server.pem"), "not a certificate");
    Files.writeString(
        folder.resolve("freshet.conf"), "listen = ssl://7243\nssl_server_identity = server.pem");
    assertThat(check().endsWith(2).stdout()).containsPattern("wrong .*server.pem");
  }

  @Test
  void aMissingFolderIsWrong() {
    folder = folder.resolve("absent");
    assertThat(check().endsWith(2).stdout()).containsPattern("wrong .*absent");
  }

  private Invocation check() {
    return new Invocation("check", "--config", folder.toString());
  }

  private Invocation check(String flag) {
    return new Invocation("check", "--config", folder.toString(), flag);
  }
}
