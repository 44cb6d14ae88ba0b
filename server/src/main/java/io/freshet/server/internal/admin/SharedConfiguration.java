package io.freshet.server.internal.admin;

import io.freshet.core.rules.Declaration;
import io.freshet.core.rules.Switches;
import io.freshet.server.internal.config.Configuration;
import io.freshet.server.internal.config.Declared;
import io.freshet.server.internal.config.Settings;
import io.freshet.wire.Address;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the nodes of a cluster must agree on, in a form that no comment, space or order changes. */
public final class SharedConfiguration {
  /** The others name this machine's addresses and files, or follow the size of its heap. */
  private static final List<String> SETTINGS =
      List.of(
          "heartbeat",
          "live_grace",
          "sql_max_rows",
          "sql_max_fan_out",
          "sql_max_queries",
          "ssl_use_cert_username",
          "max_message_size",
          "max_subscriber_backlog",
          "session_resume_time",
          "temp_destination_timeout",
          "xa_timeout",
          "max_properties",
          "events_max_size",
          "events_max_depth",
          "events_max_request",
          "events_max_tenants",
          "events_max_hosts",
          "events_retention",
          "events_retention_size",
          "events_index");

  private SharedConfiguration() {}

  /** By the name of a file or a setting. The texts hold secrets. An absent file has no entry. */
  public static Map<String, String> texts(Settings running, Configuration files) {
    Map<String, String> texts = new TreeMap<>();
    Map<String, @Nullable Object> fixed = Reloader.fixedAtStart(running);
    SETTINGS.forEach(key -> texts.put(key, String.valueOf(fixed.get(key))));
    texts.put("events_profiles", new TreeSet<>(running.events().rules().profiles()).toString());
    texts.put("ws_origins", new TreeSet<>(files.settings().wsOrigins()).toString());
    Switches switches = files.switches();
    texts.put("authorization", String.valueOf(switches.authorization()));
    texts.put("allow_anonymous", String.valueOf(switches.allowAnonymous()));
    texts.put("flow_control", String.valueOf(switches.flowControl()));
    texts.put("npsend_check_mode", switches.checksSends() + " " + switches.checksTemporarySends());
    Map<String, Set<String>> entries = new TreeMap<>();
    for (Declared declared : files.declarations()) {
      entries
          .computeIfAbsent(fileOf(declared.what()), name -> new TreeSet<>())
          .add(DeclarationJson.toLogged(declared.what()));
    }
    entries.forEach((name, lines) -> texts.put(name, String.join("\n", lines)));
    // These change the rules by being there, even with no entry.
    if (switches.declaredQueuesOnly()) {
      texts.putIfAbsent("queues.conf", "");
    }
    if (switches.declaredTopicsOnly()) {
      texts.putIfAbsent("topics.conf", "");
    }
    if (switches.emsPrefetch()) {
      texts.put("tibemsd.conf", "");
    }
    return texts;
  }

  private static String fileOf(Declaration what) {
    if (what instanceof Declaration.Destination destination) {
      return destination.address().kind() == Address.Kind.QUEUE ? "queues.conf" : "topics.conf";
    } else if (what instanceof Declaration.Bridge) {
      return "bridges.conf";
    } else if (what instanceof Declaration.User) {
      return "users.conf";
    } else if (what instanceof Declaration.Group || what instanceof Declaration.Member) {
      return "groups.conf";
    } else if (what instanceof Declaration.Factory) {
      return "factories.conf";
    }
    return what instanceof Declaration.Durable ? "durables.conf" : "acl.conf";
  }
}
