package io.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminCommandTest extends WithAdmin {
  @Test
  void aScriptStopsAtItsFirstFailureAndNamesTheLine() throws Exception {
    Path file = folder.resolve("setup.txt");
    Files.writeString(
        file, "\uFEFF# Ours\r\nCR QUEUE a\r\n\r\ncommit\r\ncreate queue a\r\ncreate queue b");
    assertThat(admin("--script", file.toString()).failsWith(1)).contains("setup.txt:5: ", "exists");
    assertThat(show("show queues")).contains("\na ").doesNotContain("\nb ");

    Invocation again = admin("--script", file.toString(), "--ignore").endsWith(1);
    assertThat(again.stderr()).contains("setup.txt:2: ", "setup.txt:5: ", "2 commands failed");
    assertThat(again.stdout()).isEqualTo("Created queue 'b'.\n");
  }

  @Test
  void jsonIsOneLineForEachCommandAndWarningsGoToStderr() {
    Invocation run =
        script("create queue q failsafe\nshow queues q\nexit\nshow users", "--json").endsWith(0);
    assertThat(run.stdout().lines()).hasSize(2);
    assertThat(run.stdout()).contains("\n[{\"name\":\"q\",");
    assertThat(run.stderr()).startsWith("freshet: Warning: ").contains("failsafe");
  }

  @Test
  void aValueThatTheBrokerRefusesIsWrongUsage() {
    assertThat(admin("create queue q maxmsgs=lots").failsWith(2)).contains("maxmsgs");
  }

  @Test
  void aFailedReloadGivesALineForEachFault() throws Exception {
    Files.writeString(config.resolve("queues.conf"), "a maxmsgs=x\nb colour\n");
    assertThat(admin("reload").endsWith(2).stderr().lines())
        .anyMatch(line -> line.matches("freshet: .*queues.conf:1: .*"))
        .anyMatch(line -> line.matches("freshet: .*queues.conf:2: .*"));
  }

  @Test
  void aViewerLogsInToLookButNotToChange() {
    script("create user eve password=pw\ngrant admin user=eve view-all").succeeds();
    assertThat(show("showacl admin")).contains("eve viewer");
    assertThat(asEve("pw", "show users").succeeds()).contains("eve");
    asEve("pw", "create queue q").failsWith(1);
    admin("grant admin user=eve all").succeeds();
    asEve("pw", "create queue q").succeeds();
    assertThat(asEve("hunter2", "show users").failsWith(1)).doesNotContain("hunter2");
  }

  @Test
  void noPasswordIsEchoedOrQuoted() {
    Invocation run =
        script(
                """
                echo on
                create user ann password=hunter2 a b
                create user ann pasword=hunter2
                set password ann two hunter2
                set pasword ann hunter2
                hunter2
                set password ann
                show users
                """,
                "--ignore")
            .endsWith(1);
    assertThat(run.stdout() + run.stderr())
        .contains("> create user\n", "> show users\n", "6 commands failed", "no such users")
        .doesNotContain("hunter2");
  }

  @Test
  void anotherFoldersTokenSaysWhatToDo(@TempDir Path other) throws Exception {
    Files.writeString(other.resolve("admin.token"), "stale");

    assertThat(
            new Invocation("admin", "info", "--http", http())
                .withEnvironment(Map.of("FRESHET_DATA", other.toString()))
                .failsWith(1))
        .contains("The token is wrong.", "--data");
  }

  @Test
  void aMissingTokenOrBrokerSaysWhatToDo() throws Exception {
    assertThat(
            new Invocation("admin", "info", "--http", http(), "--data", config.toString())
                .failsWith(2))
        .contains("admin.token", "--data", "--user");
    Map<String, String> environment =
        Map.of("FRESHET_HTTP", http(), "FRESHET_DATA", server.dataFolder().toString());
    assertThat(new Invocation("admin", "info").withEnvironment(environment).succeeds())
        .contains("uptime");
    String jmsPort = server.url().replace("tcp://", "");
    assertThat(
            new Invocation("admin", "info", "--http", jmsPort)
                .withEnvironment(environment)
                .failsWith(1))
        .contains("--http");
    server.close();
    assertThat(new Invocation("admin", "info").withEnvironment(environment).failsWith(1))
        .contains("Cannot reach");
  }

  private Invocation asEve(String password, String command) {
    return new Invocation("admin", command, "--http", http(), "--user", "eve")
        .withEnvironment(Map.of("FRESHET_PASSWORD", password));
  }
}
