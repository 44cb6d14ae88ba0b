package io.freshet.cli;

import static java.util.stream.Collectors.joining;

import io.freshet.server.FreshetServerException;
import io.freshet.server.internal.config.Settings;
import io.freshet.server.internal.config.Sources;
import io.freshet.server.internal.runtime.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Run a broker until SIGTERM or SIGINT. SIGHUP reloads its configuration.",
      "A flag beats a variable (FRESHET_<KEY>), which beats freshet.conf."
    },
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = "  freshet serve --data /var/lib/freshet --listen tcp://127.0.0.1:7222")
final class ServeCommand implements Subcommand {
  private static final String DEFAULT_HTTP = "127.0.0.1:7280";

  @Option(
      names = "--config",
      paramLabel = "DIR",
      description = "The folder of freshet.conf or tibemsd.conf.")
  @Nullable Path configFolder;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where to keep messages. Default: ./freshet-data.")
  @Nullable Path dataFolder;

  @Option(
      names = "--listen",
      paramLabel = "URL",
      description = "Where to accept clients; may be repeated. Default: port 7222 on loopback.")
  List<String> urls = new ArrayList<>();

  @Option(
      names = "--http",
      paramLabel = "[https://]HOST:PORT|off",
      description = "Where to serve the console and the routes. Default: " + DEFAULT_HTTP + ".")
  @Nullable String http;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Any setting of freshet.conf; may be repeated.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Override
  public void run(Surroundings surroundings) throws InterruptedException {
    openEveryJar();
    Sources sources = sources(surroundings.environment());
    if (Settings.logsJson(sources)) {
      LogConfigurator.useJson();
    }
    var started = new CompletableFuture<Node>();
    // From before the start, since a SIGHUP that nothing handles ends the process.
    surroundings.stop().onHangUp(() -> reload(started.join(), surroundings.stop()));
    Node server = Node.start(sources);
    try {
      started.complete(server);
      surroundings.print(readyLine(server));
      surroundings.stop().whenMade(server::stop);
      server.awaitStop();
    } finally {
      server.stop();
    }
  }

  private static void reload(Node server, StopRequest stop) {
    try {
      server.reload();
    } catch (FreshetServerException e) {
      if (!stop.isMade()) {
        Logger log = LoggerFactory.getLogger(ServeCommand.class);
        Failure.reason(e).lines().forEach(fault -> log.error("{}", fault));
        log.error("Nothing was reloaded. The configuration in force stays as it was.");
      }
    }
  }

  private Sources sources(Map<String, String> environment) {
    Sources sources = new Sources();
    sources.useEnvironment(environment);
    sources.useDefault("http", DEFAULT_HTTP);
    settings.forEach(sources::set);
    urls.forEach(url -> sources.set("listen", url));
    if (configFolder != null) {
      sources.useFolder(configFolder);
    }
    if (dataFolder != null) {
      sources.set("data", dataFolder.toString());
    }
    if (http != null) {
      sources.set("http", http);
    }
    return sources;
  }

  private static String readyLine(Node server) {
    return "Freshet ready at "
        + String.join(" ", server.urls())
        + (server.httpUrl() == null ? "" : " " + server.httpUrl())
        + server.syslogUrls().stream().map(url -> " syslog+" + url).collect(joining())
        + " with data in "
        + Escapes.escape(server.dataFolder().toString())
        + (server.isDataFolderNew() ? " (new)\n" : " (existing)\n");
  }

  /**
   * Java opens a jar when it first looks inside, and then keeps it open. Looking inside them all
   * now lets a rebuild or an upgrade replace the files under a running broker.
   */
  @SuppressWarnings("JdkObsolete") // The class loader's own type.
  static void openEveryJar() {
    try {
      Enumeration<?> manifests = ClassLoader.getSystemResources("META-INF/MANIFEST.MF");
      while (manifests.hasMoreElements()) {
        manifests.nextElement();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
