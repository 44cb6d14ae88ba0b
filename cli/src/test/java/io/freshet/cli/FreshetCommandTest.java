package io.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jdbc.FreshetDriver;
import io.freshet.jms.FreshetConnectionFactory;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FreshetCommandTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "demo",
        "bench",
        "serve",
        "send",
        "receive",
        "browse",
        "watch",
        "publish",
        "sql",
        "events",
        "admin",
        "check",
        "import",
        "transfer",
        "cluster",
        "hash-password",
        "classpath"
      })
  void everyCommandIsListedAndHasAnExample(String command) {
    assertThat(new Invocation("--help").succeeds()).contains("\n  " + command + " ");
    assertThat(new Invocation(command, "--help").succeeds())
        .startsWith("Usage: freshet " + command)
        .containsPattern("(?s)Example.*freshet " + command);
  }

  @Test
  void printsItsVersion() {
    assertThat(new Invocation("--version").succeeds()).startsWith("Freshet ").hasLineCount(1);
  }

  /** The bad URL keeps a case that is wrongly accepted from reaching any broker. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          send                                     | DESTINATION
          send orders text                         | queue:NAME
          send queue: text                         | queue:NAME
          send queue:q text --file f               | --file
          serv                                     | is not a command
          send queue:q --property JMSPriority=9    | kept for a header
          send queue:q --priority 10               | from 0 to 9
          send queue:q --ttl 30                    | 3s
          send queue:q --property colour           | NAME=VALUE
          send queue:q --property =red             | NAME=VALUE
          send queue:q --property n:number=1       | is not a type
          send queue:q --property n:byte=128       | does not fit
          send queue:q --property n:float=1e99     | does not fit
          send queue:q --property n:boolean=yes    | true or false
          send queue:q --property n=1 --property n=2 | twice
          send queue:q text                        | tcp://host:port
          receive queue:q --count -1               | whole number
          receive queue:q --timeout soon           | not a duration
          receive queue:q --colour                 | --colour
          receive queue:q --durable name           | for topics
          receive topic:t --unsubscribe            | --durable
          send queue:q --reliable --non-persistent | one of them
          send queue:q text --password hunter2     | at the prompt
          transfer queue:q                         | --jar
          transfer queue:q --jar .                 | java.naming.factory.initial
          transfer queue:q --jar . --jndi absent   | no such file
          transfer queue:q --jar absent --set java.naming.factory.initial=A | no such file
          transfer queue:q --jar . --batch 0       | 1 to
          transfer queue:q --jar . --to topic:t    | takes a queue
          transfer queue:q --jar . --shared        | --durable
          transfer queue:q --jar . --durable d     | one topic
          transfer topic:t --jar .                 | --durable
          transfer topic:t --jar . --durable d --client-id c | --selector ''
          transfer topic:t --jar . --durable d --selector a=1 | --client-id
          browse topic:t                           | queue
          """)
  void wrongUsageIsOneLineThatNamesTheMistake(String arguments, String expected) {
    assertThat(new Invocation((arguments + " --url nonsense").split(" ", -1)).failsWith(2))
        .contains(expected);
  }

  @Test
  void aMissingOrUnknownCommandIsWrongUsage() {
    assertThat(new Invocation().failsWith(2)).contains("serve, send");
    assertThat(new Invocation("sned\033\n").failsWith(2)).contains("sned\\u001b\\n", "--help");
  }

  @Test
  void anArgumentThatJavaCouldNotDecodeIsRefused() {
    String garbled = "Z" + (char) 0xFFFD + "rich";
    assertThat(new Invocation("send", "queue:q", garbled, "--url", "nonsense").failsWith(2))
        .contains("Argument 3", "LC_ALL");
  }

  @Test
  void theClassPathIsAbsoluteAndLoadsTheClientAndTheDriver() throws Exception {
    var urls = new ArrayList<URL>();
    for (String entry :
        new Invocation("classpath").succeeds().strip().split(File.pathSeparator, -1)) {
      assertThat(Path.of(entry)).isAbsolute().exists();
      urls.add(Path.of(entry).toUri().toURL());
    }
    try (var loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThat(loader.loadClass(FreshetConnectionFactory.class.getName())).isNotNull();
      assertThat(loader.loadClass(FreshetDriver.class.getName())).isNotNull();
    }
  }
}
