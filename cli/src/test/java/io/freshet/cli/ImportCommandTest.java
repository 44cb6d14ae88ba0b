package io.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportCommandTest extends WithAdmin {
  @TempDir Path ems;

  @Test
  void everyKindOfDeclarationBecomesADefinitionThatCanBeChanged() throws IOException {
    String hash =
        new Invocation("hash-password").reading("pw\n".getBytes(UTF_8)).succeeds().strip();
    write("tibemsd.conf", "authorization = enabled\nqueues = queues.conf\nserver = EMS-1\n");
    write("queues.conf", "orders secure,maxmsgs=5\n");
    write("topics.conf", "news\n");
    write("bridges.conf", "[topic:news]\nqueue=orders selector=\"n = 1\" onFull=fail\n");
    write("users.conf", "ann:" + hash + ":\"Ann\"\nbob:$1$abcdefgh$ijklmnop:\"Bob\"\n");
    write("groups.conf", "$admin:\"Admins\"\n  ann\nclerks:\"Clerks\"\n  bob\n");
    write("acl.conf", "QUEUE=orders GROUP=clerks PERM=send\nADMIN USER=bob PERM=view-all\n");
    write("factories.conf", "[Main]\ntype = generic\nurl = tcp://7222\n");
    write("durables.conf", "news audit clientid=app\n");

    assertThat(withToken("import", ems.toString()).endsWith(0).stdout())
        .containsPattern("Imported (\\d+) definitions: \\1 created")
        .contains(
            "set password NAME':\n  bob\n\n",
            "file of the same name:\n  authorization=enabled",
            "empty queues.conf")
        .doesNotContain("queues=");

    assertThat(show("show queue orders")).contains("maxmsgs=5,secure", "origin run time");
    assertThat(show("show bridges")).contains("topic:news queue:orders fail run time n = 1");
    assertThat(show("showacl user bob")).contains("queue:orders clerks send");
    assertThat(show("show user bob")).contains("password locked", "role viewer");
    assertThat(show("show factories")).contains("Main");
    assertThat(show("show durables")).contains("audit app news");
    new Invocation("admin", "addprop queue orders exclusive", "--http", http(), "--user", "ann")
        .withEnvironment(Map.of("FRESHET_PASSWORD", "pw"))
        .succeeds();
    assertThat(withToken("import", ems.toString(), "--json").endsWith(0).stdout())
        .hasLineCount(1)
        .contains(
            "\"created\":0,\"replaced\":1,",
            "\"needPassword\":[\"bob\"]",
            "\"settings\":[{",
            "\"key\":\"authorization\",\"text\":\"",
            "\"origin\":\"",
            "\"notes\":[");
  }

  @Test
  void aFolderWithAFaultImportsNothing() throws IOException {
    assertThat(withToken("import", ems.toString()).failsWith(2)).contains("declares nothing");
    write("queues.conf", "good\nbad colour\n");
    assertThat(withToken("import", ems.toString()).failsWith(2)).contains("queues.conf:2");
    assertThat(show("show queues")).doesNotContain("good");
  }

  @Test
  void aListOfSeveralPagesIsShownWhole() throws IOException {
    write(
        "topics.conf",
        IntStream.range(0, 2100).mapToObj(n -> "t" + n).collect(Collectors.joining("\n")));
    withToken("import", ems.toString()).endsWith(0);
    assertThat(show("show topics").lines().distinct()).hasSize(2101);
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(ems.resolve(name), text);
  }
}
