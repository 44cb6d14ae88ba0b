package io.freshet.fuzz;

import io.freshet.events.index.QueryTarget;
import io.freshet.server.internal.protocol.CutterTarget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The list of targets, and Jazzer's way in. */
public final class Fuzzer {
  static final Map<String, Supplier<Target>> TARGETS = new LinkedHashMap<>();

  static {
    TARGETS.put("client-frames", CutterTarget::new);
    TARGETS.put("broker-frames", BrokerFrameTarget::new);
    TARGETS.put("conversation", ConversationTarget::new);
    TARGETS.put("message", MessageTarget::new);
    TARGETS.put("selector", SelectorTarget::new);
    TARGETS.put("field-list", FieldListTarget::new);
    TARGETS.put("configuration", ConfigurationTarget::new);
    TARGETS.put("url", UrlTarget::new);
    TARGETS.put("key-file", KeyFileTarget::new);
    TARGETS.put("journal", JournalTarget::new);
    TARGETS.put("event", EventTarget::new);
    TARGETS.put("time", TimeTarget::new);
    TARGETS.put("syslog-stream", SyslogStreamTarget::new);
    TARGETS.put("syslog-line", SyslogLineTarget::new);
    TARGETS.put("query", QueryTarget::new);
    TARGETS.put("sql", SqlTarget::new);
    TARGETS.put("amqp-message", AmqpMessageTarget::new);
    TARGETS.put("open-message", OpenMessageTarget::new);
    TARGETS.put("stomp-send", StompSendTarget::new);
    TARGETS.put("amqp-conversation", OpenConversationTarget::amqp);
    TARGETS.put("stomp-conversation", OpenConversationTarget::stomp);
  }

  private static Target target;

  private Fuzzer() {}

  /** Takes a folder and names of targets, or none for all. Writes their seeds, and lists them. */
  public static void main(String[] arguments) throws Exception {
    List<String> names = List.of(arguments).subList(1, arguments.length);
    if (!TARGETS.keySet().containsAll(names)) {
      System.err.println("The targets are " + String.join(", ", TARGETS.keySet()) + ".");
      System.exit(2);
    }
    for (String name : names.isEmpty() ? TARGETS.keySet() : names) {
      Path corpus = Files.createDirectories(Path.of(arguments[0], name, "corpus"));
      List<byte[]> seeds = TARGETS.get(name).get().seeds();
      for (int i = 0; i < seeds.size(); i++) {
        Files.write(corpus.resolve("seed-" + i), seeds.get(i));
      }
      System.out.println(name);
    }
  }

  public static void fuzzerInitialize(String[] arguments) {
    target = TARGETS.get(arguments[0]).get();
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    target.accepts(input);
  }
}
