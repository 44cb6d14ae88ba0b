package io.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventsValidateCommandTest {
  private static final String GOOD =
      "{\"host\":\"h\",\"pname\":\"p\",\"time\":\"2024-01-01T00:00:00Z\"}";

  @TempDir Path folder;

  private static Invocation validate(byte[] input, String flags) {
    return new Invocation(("events validate - " + flags).strip().split(" ", -1)).reading(input);
  }

  private static byte[] with(String members) {
    return GOOD.replace("}", "," + members.replace('\'', '"') + "}").getBytes(UTF_8);
  }

  @Test
  void namesTheFileAndLineOfEachFault() throws IOException {
    Path file = folder.resolve("events.jsonl");
    Files.writeString(file, GOOD + "\n\n" + GOOD.replace("\"h\"", "1") + "\n{oops}\n" + GOOD);
    Invocation run = new Invocation("events", "validate", file.toString());
    assertThat(run.failsWith(1)).contains("2 of 4 events");
    assertThat(run.stdout().lines())
        .containsExactly(
            file + ":3: host must be a string, not a number.",
            file + ":4: A key in double quotes is expected at line 4, column 2.");
  }

  @Test
  void holdsWorkerMessagesToMoreRules() {
    assertThat(validate(GOOD.getBytes(UTF_8), "").succeeds()).isEqualTo("stdin: 1 event, valid.\n");
    assertThat(validate(GOOD.getBytes(UTF_8), "--worker --json").endsWith(1).stdout())
        .startsWith("{\"file\":\"stdin\",\"line\":1,\"field\":\"profile\"")
        .contains("\"field\":\"meniscus\",\"error\":\"");
    byte[] worker = with("'profile':'urn:x','meniscus':{'correlation':{'host_id':1}}");
    assertThat(validate(worker, "--worker").endsWith(1).stdout()).contains("not a known profile");
    validate(worker, "--worker --profile urn:x").succeeds();
  }

  @Test
  void takesTheLimitsOfABroker() {
    byte[] event = with("'a':[['" + "x".repeat(1024) + "']]");
    validate(event, "").succeeds();
    assertThat(validate(event, "--max-size 1KB").endsWith(1).stdout()).contains("limit is 1024");
    assertThat(validate(event, "--max-depth 2").endsWith(1).stdout()).contains("limit of 2");
  }

  @Test
  void readsEveryMemberOfAGzipFileAndNoticesOneThatIsCut() throws IOException {
    var zipped = new ByteArrayOutputStream();
    for (int i = 0; i < 2; i++) {
      try (var out = new GZIPOutputStream(zipped)) {
        out.write((GOOD + "\n").getBytes(UTF_8));
      }
    }
    assertThat(validate(zipped.toByteArray(), "").succeeds()).contains("2 events");
    assertThat(validate(Arrays.copyOf(zipped.toByteArray(), 30), "").failsWith(1))
        .contains("Cannot read stdin");
  }

  @Test
  void refusesNothingAndAnotherEncoding() {
    assertThat(validate(new byte[0], "").failsWith(1)).contains("holds no events");
    assertThat(validate(GOOD.getBytes(UTF_16), "").failsWith(1)).contains("Save it as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tenant", "send", "search", "tail", "validate"})
  void everyCommandIsListedAndHasAnExample(String command) {
    assertThat(new Invocation("events", "--help").succeeds()).contains("\n  " + command + " ");
    assertThat(new Invocation("events", command, "--help").succeeds())
        .containsPattern("(?s)Usage: freshet events " + command + ".*Examples:");
  }

  /** The bad addresses keep a case that is wrongly accepted from reaching any broker. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          events                                     | Name a command
          events validate                            | FILE
          events validate absent.json                | no such file
          events validate .                          | folder
          events validate - --max-size lots          | not a size
          events validate - --max-depth 501          | from 2 to 500
          events tenant make a --http ?              | create, list
          events tenant show --http ?                | is missing
          events tenant token a --invalidate-now --http ? | --rotate
          events send a.jsonl --http ?               | not a tenant's id
          events tail > --url ?                      | not a tenant's id
          events search a --from noon --http ?       | not a time
          events search a --limit 0 --http ?         | from 1
          events search a --counts --limit 1 --http ? | not for counts
          """)
  void wrongUsageIsOneLineThatNamesTheMistake(String arguments, String expected) {
    assertThat(new Invocation(arguments.split(" ", -1)).failsWith(2)).contains(expected);
  }
}
