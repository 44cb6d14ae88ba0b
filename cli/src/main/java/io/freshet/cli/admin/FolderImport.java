package io.freshet.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.cli.Failure;
import io.freshet.core.rules.Declaration;
import io.freshet.core.rules.Switches;
import io.freshet.server.internal.admin.DeclarationJson;
import io.freshet.server.internal.config.Configuration;
import io.freshet.server.internal.config.Declared;
import io.freshet.server.internal.config.Finding;
import io.freshet.server.internal.config.Sources;
import io.freshet.server.internal.config.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Sends a folder's declarations to a broker, and says what else the folder does. */
public final class FolderImport {
  /** The settings that only say where declarations are. */
  private static final Set<String> FILE_KEYS =
      Set.of("queues", "topics", "bridges", "users", "groups", "acl_list", "factories", "durables");

  private final Configuration configuration;

  /** Reads the folder, and throws with all that is wrong in it. */
  public FolderImport(Path folder) {
    var sources = new Sources();
    sources.useFolder(folder);
    configuration = Configuration.read(sources);
    if (configuration.declarations().isEmpty()) {
      throw Failure.wrongUsage(
          "'"
              + folder
              + "' declares nothing. Name the folder of queues.conf, users.conf and the rest.");
    }
  }

  private static Json body(List<Declaration> declarations) {
    try {
      return Json.parse(DeclarationJson.importBody(declarations).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void load(AdminClient api, Report report) {
    List<Declaration> declarations =
        configuration.declarations().stream().map(Declared::what).toList();
    Json answer = api.post(Route.to("import"), body(declarations));
    for (Finding finding : configuration.findings()) {
      if (finding.verdict() != Verdict.APPLIED) {
        report.warn(finding.toString());
      }
    }
    List<Json> settings = settings();
    List<String> notes = notes(configuration.switches());
    List<String> lines = new ArrayList<>();
    lines.add(
        "Imported "
            + Report.count(declarations.size(), "definition")
            + ": "
            + (answer.number("created") + " created, ")
            + (answer.number("replaced") + " replaced, ")
            + (answer.number("unchanged") + " unchanged."));
    addList(
        lines,
        "These accounts are locked until 'freshet admin set password NAME':",
        answer.list("needPassword", String.class));
    addList(
        lines,
        // A value that tibemsd.conf may hold, such as 0 for no limit, can be wrong in freshet.conf.
        "These settings are not definitions. To keep one, put it in the broker's file of the same name:",
        settings.stream().map(s -> s.text("text") + "  (" + s.text("origin") + ")").toList());
    addList(lines, "The files also had these effects, which definitions do not have:", notes);
    report.done(answer.with("settings", settings, "notes", notes), lines.toArray(String[]::new));
  }

  /** The subject of an entry's finding has a quoted name, and that of a setting is its key. */
  private List<Json> settings() {
    return configuration.findings().stream()
        .filter(finding -> finding.verdict() == Verdict.APPLIED)
        .filter(
            finding -> !finding.subject().contains("\"") && !FILE_KEYS.contains(finding.subject()))
        .map(
            each ->
                Json.object("key", each.subject(), "text", each.text(), "origin", each.origin()))
        .toList();
  }

  private List<String> notes(Switches switches) {
    List<String> notes = new ArrayList<>();
    if (switches.declaredQueuesOnly()) {
      notes.add("Undeclared queues were refused. For that, give the broker an empty queues.conf.");
    }
    if (switches.declaredTopicsOnly()) {
      notes.add("Undeclared topics were refused. For that, give the broker an empty topics.conf.");
    }
    if (switches.emsPrefetch()) {
      notes.add(
          "prefetch and flow_control had EMS's defaults. For those, give the broker an empty tibemsd.conf.");
    }
    return notes;
  }

  private static void addList(List<String> lines, String heading, List<String> items) {
    if (!items.isEmpty()) {
      lines.add("");
      lines.add(heading);
      items.forEach(item -> lines.add("  " + item));
    }
  }
}
