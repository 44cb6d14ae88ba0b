package io.freshet.server.internal.admin;

import io.freshet.core.port.Administration;
import io.freshet.core.port.Ceilings;
import io.freshet.core.port.Views.BacklogView;
import io.freshet.core.rules.Declaration.Durable;
import io.freshet.core.rules.Switches;
import io.freshet.server.ConfigurationException;
import io.freshet.server.internal.config.ClusterSettings;
import io.freshet.server.internal.config.Configuration;
import io.freshet.server.internal.config.Declared;
import io.freshet.server.internal.config.EventSettings;
import io.freshet.server.internal.config.Finding;
import io.freshet.server.internal.config.Settings;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts changed files in force, all or nothing, and tells the operator what they hold. */
final class Reloader {
  static final String REFUSED = "A reload was refused, because the files have faults.";
  static final String RELOADED = "Reloaded the configuration.";

  private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);
  private static final Pattern FILE_AND_LINE = Pattern.compile("(.+):[0-9]+");

  private final Run run;
  private final Core core;
  private final Definitions definitions;

  Reloader(Run run, Core core, Definitions definitions) {
    this.core = core;
    this.run = run;
    this.definitions = definitions;
  }

  /** Returns the keys of the changed settings that wait for a restart. */
  List<String> reload(Consumer<String> audit, Consumer<String> warnings) {
    Catalog before = definitions.catalog();
    Catalog catalog;
    try {
      catalog = definitions.replaceFiles(this::read, audit);
    } catch (ConfigurationException e) {
      audit.accept(REFUSED);
      throw e;
    }
    audit.accept(RELOADED + accessChanges(before, catalog));
    Set<Finding> heard = Set.copyOf(before.files().findings());
    logWarnings(catalog, core.await(Administration::survey).backlogs().toList(), heard)
        .forEach(warnings);
    return logOutcome(run.atStart(), catalog.files());
  }

  /** Returns the keys of the changed settings that wait for a restart. */
  static List<String> logOutcome(Configuration atStart, Configuration now) {
    List<String> needRestart = changedKeys(atStart, now);
    if (needRestart.isEmpty()) {
      LOG.info(RELOADED);
    } else {
      LOG.warn(
          "Reloaded the configuration. These changed settings need a restart: {}.",
          String.join(", ", needRestart));
    }
    return needRestart;
  }

  private Definitions.Reading read() {
    Configuration files = Configuration.read(run.sources());
    checkNoneHasVanished(definitions.catalog().files());
    return new Definitions.Reading(files, run.adoption().apply(files));
  }

  /** Without the file that makes destinations secure, for one, anybody could use them. */
  static void checkNoneHasVanished(Configuration running) {
    String faults =
        running.findings().stream()
            .map(finding -> FILE_AND_LINE.matcher(finding.origin()))
            .filter(Matcher::matches)
            .map(origin -> origin.group(1))
            .distinct()
            .filter(file -> !new File(file).exists())
            .map(file -> file + " is gone. Put it back, or restart the broker to do without it.")
            .collect(Collectors.joining("\n"));
    if (!faults.isEmpty()) {
      throw new ConfigurationException(faults);
    }
  }

  private static String accessChanges(Catalog before, Catalog after) {
    Switches was = before.rules().switches();
    Switches now = after.rules().switches();
    return change("authorization", was.authorization(), now.authorization())
        + change("allow_anonymous", was.allowAnonymous(), now.allowAnonymous());
  }

  private static String change(String key, boolean was, boolean now) {
    return was == now ? "" : " " + key + " is now " + (now ? "enabled." : "disabled.");
  }

  /** Replacing such a subscription would drop its messages, so that is left to the operator. */
  private static List<String> outdatedDurables(Catalog catalog, List<BacklogView> backlogs) {
    List<String> warnings = new ArrayList<>();
    for (BacklogView backlog : backlogs) {
      Durable existing = new Durable(backlog.source(), backlog.clientId());
      Declared declared = backlog.source().mode().isDurable() ? catalog.find(existing) : null;
      if (declared != null && !declared.what().equals(existing)) {
        warnings.add(
            ("%s: %s exists with another topic, selector or mode, and stays as it is. To replace it,"
                    + " remove the line, reload, delete the subscription, and put the line back.")
                .formatted(declared.origin(), existing.key()));
      }
    }
    return warnings;
  }

  /** Returns what it logged, which leaves out what the operator has heard. */
  List<String> logWarnings(Catalog catalog, List<BacklogView> backlogs, Set<Finding> heard) {
    List<String> warnings = new ArrayList<>();
    if (!catalog.rules().switches().authorization()) {
      for (String url : run.exposedUrls()) {
        warnings.add(
            "Anybody who can reach %s can send and receive every message. Set authorization = enabled."
                .formatted(url));
      }
    }
    warnings.addAll(outdatedDurables(catalog, backlogs));
    warnings.addAll(catalog.warnings(heard));
    warnings.forEach(warning -> LOG.warn("{}", warning));
    return warnings;
  }

  private static List<String> changedKeys(Configuration running, Configuration filed) {
    Map<String, @Nullable Object> before = fixedAtStart(running.settings());
    Map<String, @Nullable Object> after = fixedAtStart(filed.settings());
    return before.keySet().stream()
        .filter(key -> !Objects.equals(before.get(key), after.get(key)))
        .toList();
  }

  static Map<String, @Nullable Object> fixedAtStart(Settings settings) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    values.put("listen", settings.listen());
    values.put("http", settings.http());
    values.put("data", settings.dataFolder());
    values.put("audit_log", settings.auditLog());
    values.put("log_format", settings.logsJson());
    values.put("io_threads", settings.ioThreads());
    values.put("busy_poll_us", settings.busyPollNs());
    values.put("heartbeat", settings.heartbeatMs());
    values.put("live_grace", settings.liveGraceMs());
    values.put("metrics_max_destinations", settings.metricsMaxDestinations());
    values.put("sql_max_rows", settings.sql().rows());
    values.put("sql_max_fan_out", settings.sql().fanOut());
    values.put("sql_max_queries", settings.sql().queries());
    values.put("handshake_timeout", settings.handshakeTimeoutMs());
    values.put("disk_reserve", settings.diskReserveBytes());
    values.put("ssl_use_cert_username", settings.tls().useCertUsername());
    values.put("max_message_size", settings.limits().maxMessageBytes());
    values.put("max_msg_memory", settings.limits().messageMemoryBytes());
    values.put("max_subscriber_backlog", settings.limits().subscriberBacklogBytes());
    values.put("session_resume_time", settings.limits().resumeMs());
    values.put("temp_destination_timeout", settings.limits().temporaryGraceMs());
    values.put("xa_timeout", settings.limits().branchTimeoutMs());
    Ceilings ceilings = settings.limits().ceilings();
    values.put("max_connections", ceilings.connections());
    values.put("max_sessions", ceilings.sessions());
    values.put("max_consumers", ceilings.consumers());
    values.put("max_destinations", ceilings.destinations());
    values.put("max_transaction_messages", ceilings.transactionMessages());
    values.put("max_properties", ceilings.properties());
    EventSettings events = settings.events();
    values.put("events_max_size", events.rules().maxEventBytes());
    values.put("events_max_depth", events.rules().maxDepth());
    values.put("events_profiles", events.rules().profiles());
    values.put("events_max_request", events.maxRequestBytes());
    values.put("events_max_tenants", events.maxTenants());
    values.put("events_max_hosts", events.maxHosts());
    values.put("events_retention", events.retentionMs());
    values.put("events_retention_size", events.retentionBytes());
    values.put("events_disk_reserve", events.diskReserveBytes());
    values.put("events_index", events.index());
    values.put("syslog_listen", events.syslog());
    ClusterSettings cluster = settings.cluster();
    values.put("cluster_members", cluster == null ? null : Set.copyOf(cluster.members()));
    values.put("cluster_node", cluster == null ? null : cluster.self().name());
    values.put("cluster_log_size", cluster == null ? null : cluster.logBytes());
    values.put("cluster_trusted", cluster != null && cluster.tls() != null);
    return values;
  }
}
