package io.freshet.system.surface;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.freshet.cli.FreshetCommand;
import io.freshet.cli.admin.Console;
import io.freshet.jms.internal.url.Option;
import io.freshet.server.ConfigurationException;
import io.freshet.server.FreshetServer;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The names that users put in scripts, files, URLs and dashboards change only on purpose. */
class NamesTest {
  private final List<String> lines = new ArrayList<>();

  @Test
  void commandsAndFlags() throws Exception {
    Method parser = FreshetCommand.class.getDeclaredMethod("parser", String[].class);
    parser.setAccessible(true);
    addCommand("freshet", (CommandLine) parser.invoke(null, (Object) new String[0]));

    Pinned.check("commands.txt", lines);
  }

  private void addCommand(String name, CommandLine command) {
    lines.add(name);
    for (OptionSpec option : command.getCommandSpec().options()) {
      for (String flag : option.inherited() ? new String[0] : option.names()) {
        lines.add(name + " " + flag + (option.arity().max() > 0 ? " VALUE" : ""));
      }
    }
    command.getSubcommands().forEach((word, inner) -> addCommand(name + " " + word, inner));
  }

  /** Each verb, and each word that it takes as it stands, such as {@code selector=}. */
  @Test
  void adminVerbs() throws Exception {
    var console = new Console(null, null, null);
    for (Object verb : (List<?>) field(field(console, "grammar"), "verbs")) {
      String name = (String) field(verb, "name");
      lines.add(name);
      Pattern.compile("\\b[a-z]\\w*=?")
          .matcher((String) field(verb, "parameters"))
          .results()
          .forEach(word -> lines.add(name + ": " + word.group()));
    }
    Pinned.check("admin-verbs.txt", lines);
  }

  private static Object field(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }

  /** The refusal of an unknown key has the only list of them. */
  @Test
  void settings(@TempDir Path data) throws IOException {
    FreshetServer.Builder builder =
        FreshetServer.builder().dataFolder(data).listen("tcp://127.0.0.1:0").set("zzzzzzzz", "1");
    String refusal =
        catchThrowableOfType(ConfigurationException.class, builder::start).getMessage();

    assertThat(refusal).contains("use one of ");
    Pinned.check("settings.txt", List.of(refusal.replaceAll(".*use one of |\\.$", "").split(", ")));
  }

  @Test
  void urlOptions() throws Exception {
    for (Field field : Option.class.getFields()) {
      if (field.get(null) instanceof Option<?> option) {
        lines.add(option.name());
      }
    }

    Pinned.check("url-options.txt", lines);
  }

  /** {@code MetricsTest} and {@code ClusterWatchTest} hold the manual to the broker. */
  @Test
  void metrics() throws IOException {
    Pattern.compile("\\| `(freshet_\\w+)` \\| (\\w+)")
        .matcher(Files.readString(Path.of("../docs/monitoring.md")))
        .results()
        .forEach(row -> lines.add(row.group(1) + " " + row.group(2)));

    Pinned.check("metrics.txt", lines);
  }

  /** {@code OpenApiTest} holds the description to the broker. */
  @Test
  void routesAndTheirJsonNames() throws IOException {
    JsonNode description;
    try (InputStream in = FreshetServer.class.getResourceAsStream("internal/admin/openapi.yaml")) {
      description = new YAMLMapper().readTree(in);
    }
    for (var path : description.get("paths").properties()) {
      for (var method : path.getValue().properties()) {
        boolean shared = method.getKey().equals("parameters");
        String route =
            path.getKey() + " " + (shared ? "*" : method.getKey().toUpperCase(Locale.ROOT));
        if (!shared) {
          lines.add(route);
        }
        addNames(route, method.getValue());
      }
    }
    for (var group : description.get("components").properties()) {
      for (var part : group.getValue().properties()) {
        addNames("#" + group.getKey() + "/" + part.getKey(), part.getValue());
      }
    }

    Pinned.check("routes.txt", lines);
  }

  /** Parameters, fields, their types and choices, and the shared parts that a node refers to. */
  private void addNames(String where, JsonNode node) {
    String place = where + (node.has("in") ? " ?" + node.path("name").asString("") : "");
    if (node.isArray()) {
      node.forEach(item -> addNames(place, item));
    }
    for (var entry : node.properties()) {
      JsonNode value = entry.getValue();
      switch (entry.getKey()) {
        case "type" -> lines.add(place + ": " + value.toString().replace("\"", ""));
        case "$ref" -> lines.add(place + ": " + value.asString().replace("/components/", ""));
        case "enum" -> value.forEach(choice -> lines.add(place + " = " + choice));
        case "properties" -> {
          for (var field : value.properties()) {
            if (!field.getValue().has("type") && !field.getValue().has("$ref")) {
              lines.add(place + " ." + field.getKey());
            }
            addNames(place + " ." + field.getKey(), field.getValue());
          }
        }
        case "requestBody" -> addNames(place + " body", value);
        case "items" -> addNames(place + "[]", value);
        case "default", "example", "examples" -> {}
        default ->
            addNames(entry.getKey().matches("\\d+") ? place + " " + entry.getKey() : place, value);
      }
    }
  }
}
