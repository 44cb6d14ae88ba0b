package io.freshet.server.internal.config;

import io.freshet.core.port.Ceilings;
import io.freshet.core.port.Limits;
import io.freshet.livedata.SqlLimits;
import io.freshet.wire.Protocol;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the process, checked. Those that the broker's rules depend on are its {@link
 * io.freshet.core.rules.Switches}.
 *
 * @param http where the HTTP routes listen, or null if they are off
 * @param httpHosts further names of that address, in lower case; a star is any
 * @param wsOrigins the sites whose pages may use {@code /ws}, in lower case; a star is any
 * @param liveGraceMs how long after a start live rows that are not back stay stale, not closed
 * @param cluster null on a single node
 */
public record Settings(
    List<Endpoint> listen,
    Path dataFolder,
    @Nullable Endpoint http,
    Set<String> httpHosts,
    Set<String> wsOrigins,
    int ioThreads,
    long busyPollNs,
    int heartbeatMs,
    long handshakeTimeoutMs,
    long diskReserveBytes,
    long liveGraceMs,
    int metricsMaxDestinations,
    SqlLimits sql,
    Limits limits,
    TlsSettings tls,
    Path auditLog,
    boolean logsJson,
    EventSettings events,
    @Nullable ClusterSettings cluster) {

  private static final long MIB = 1 << 20;
  private static final long MOST_COUNT = 100_000_000;

  /** Read once: some collectors move the limit as they run, and a reload would see a change. */
  private static final long HEAP_MIB = Runtime.getRuntime().maxMemory() / MIB;

  static Settings read(SettingValues in, Findings findings) {
    List<Endpoint> listen = listen(in);
    Path data = absolute(in.one("data", Given::path).orElse(Path.of("freshet-data")));
    Endpoint http = in.one("http", Settings::http).flatMap(address -> address).orElse(null);
    boolean clustered = ClusterSettings.isWanted(in);
    EventSettings events = EventSettings.read(in, clustered);
    boolean secure =
        listen.stream().anyMatch(Endpoint::secure)
            || (http != null && http.secure())
            || events.syslog().stream().anyMatch(syslog -> syslog.address().secure());
    TlsSettings tls = TlsSettings.read(in, secure || ClusterSettings.borrowsIdentity(in), findings);
    return new Settings(
        listen,
        data,
        http,
        in.one("http_hosts", Settings::hosts).orElse(Set.of()),
        in.one("ws_origins", Settings::origins).orElse(Set.of()),
        (int) in.number("io_threads", Quantities::count, "1", "1", "64"),
        1000 * in.number("busy_poll_us", Quantities::count, "300", "0", "10000"),
        (int) in.number("heartbeat", Quantities::millis, clustered ? "700ms" : "10s", "50ms", "1h"),
        in.number("handshake_timeout", Quantities::millis, "10s", "50ms", "1h"),
        in.number("disk_reserve", Quantities::bytes, "256MB", "0", "1000000GB"),
        in.number("live_grace", Quantities::millis, "30s", "0", "1d"),
        (int) in.number("metrics_max_destinations", Quantities::count, "500", "0", "10000"),
        new SqlLimits(
            (int)
                in.number(
                    "sql_max_rows",
                    Quantities::count,
                    "" + SqlLimits.DEFAULTS.rows(),
                    "1",
                    "100000000"),
            (int)
                in.number(
                    "sql_max_fan_out",
                    Quantities::count,
                    "" + SqlLimits.DEFAULTS.fanOut(),
                    "1",
                    "10000000"),
            (int)
                in.number(
                    "sql_max_queries",
                    Quantities::count,
                    "" + SqlLimits.DEFAULTS.queries(),
                    "1",
                    "1000000")),
        limits(in),
        tls,
        absolute(in.one("audit_log", Given::path).orElse(data.resolve("audit.log"))),
        logsJson(in),
        events,
        ClusterSettings.read(
            in, Stream.concat(listen.stream(), Stream.ofNullable(http)).toList(), tls, findings));
  }

  /** Reads that one setting, which is needed before the broker logs anything. */
  public static boolean logsJson(Sources sources) {
    return logsJson(sources.read(new Findings()));
  }

  private static boolean logsJson(SettingValues in) {
    return in.one(
            "log_format",
            given -> {
              if (!given.value().matches("(?i)text|json")) {
                throw new IllegalArgumentException("is not a format. Write text or json.");
              }
              return given.value().equalsIgnoreCase("json");
            })
        .orElse(false);
  }

  /**
   * For how many heartbeat periods a client may be silent. A cluster's beat is quick so that
   * clients notice a dead leader, which is no reason to drop a client sooner that pauses.
   */
  public long silentPeriods() {
    long least = cluster == null ? 0 : 30_000 / heartbeatMs;
    return Math.max(Protocol.MISSED_HEARTBEATS, least);
  }

  /** The memory for what sockets have half sent, and again for what they have yet to take. */
  public long socketMemoryBytes() {
    return limits.ceilings().memoryBytes() / 4;
  }

  private static Limits limits(SettingValues in) {
    long indexBytes = HEAP_MIB * MIB * 2 / 5;
    String usualMemory = Math.max(8, Math.min(HEAP_MIB / 8, 256)) + "MB";
    String mostMemory = Math.max(8, HEAP_MIB / 4) + "MB";
    return new Limits(
        (int) in.number("max_message_size", Quantities::bytes, "64MB", "1KB", "512MB"),
        in.number("max_msg_memory", Quantities::bytes, usualMemory, "8MB", mostMemory),
        indexBytes,
        in.number("max_subscriber_backlog", Quantities::bytes, "512MB", "1KB", "1000000GB"),
        in.number("session_resume_time", Quantities::millis, "1h", "1s", "30d"),
        in.number("temp_destination_timeout", Quantities::millis, "5s", "0", "1d"),
        in.number("xa_timeout", Quantities::millis, "5min", "1s", "1d"),
        ceilings(in, indexBytes));
  }

  private static Ceilings ceilings(SettingValues in, long indexBytes) {
    String mostMessages = String.valueOf(indexBytes / Limits.INDEX_BYTES_PER_MESSAGE / 4);
    return new Ceilings(
        ceiling(in, "max_connections", Math.min(16 * HEAP_MIB, OpenFiles.CONNECTIONS)),
        ceiling(in, "max_sessions", 64 * HEAP_MIB),
        ceiling(in, "max_consumers", 128 * HEAP_MIB),
        ceiling(in, "max_destinations", 256 * HEAP_MIB),
        in.number("max_transaction_messages", Quantities::count, mostMessages, "1", mostMessages),
        ceiling(in, "max_properties", 1024),
        HEAP_MIB * MIB / 2);
  }

  private static int ceiling(SettingValues in, String key, long usual) {
    // EMS's "no limit" must not lift what keeps the broker within its heap and its open files.
    String fitting = String.valueOf(Math.min(usual, MOST_COUNT));
    return (int)
        in.number(key, Quantities::count, fitting, "1", String.valueOf(MOST_COUNT), fitting);
  }

  private static List<Endpoint> listen(SettingValues in) {
    List<Endpoint> endpoints = new ArrayList<>();
    for (Given given : in.all("listen")) {
      for (String url : given.value().split(",", -1)) {
        in.parse(given.withValue(url.strip()), one -> Endpoint.parse(one.value()))
            .filter(endpoint -> endpoint.port() == 0 || !endpoints.contains(endpoint))
            .ifPresent(endpoints::add);
      }
    }
    return endpoints.isEmpty()
        ? List.of(new Endpoint("127.0.0.1", 7222, false))
        : List.copyOf(endpoints);
  }

  private static Optional<Endpoint> http(Given given) {
    return given.value().matches("(?i)off|disabled?|no|false")
        ? Optional.empty()
        : Optional.of(Endpoint.parseHttp(given.value()));
  }

  private static Set<String> hosts(Given given) {
    List<String> names = List.of(given.value().toLowerCase(Locale.ROOT).split("\\s*,\\s*", -1));
    if (!names.stream().allMatch(name -> name.matches("\\*|[a-z0-9._-]+"))) {
      throw new IllegalArgumentException(
          "is not a list of host names. Write them with commas and no ports, or * for any.");
    }
    return Set.copyOf(names);
  }

  private static Set<String> origins(Given given) {
    List<String> origins = List.of(given.value().toLowerCase(Locale.ROOT).split("\\s*,\\s*", -1));
    String origin = "\\*|https?://([a-z0-9._-]+|\\[[0-9a-f:.]+])(:[0-9]{1,5})?";
    if (!origins.equals(List.of("off"))
        && !origins.stream().allMatch(each -> each.matches(origin))) {
      throw new IllegalArgumentException(
          "is not a list of origins. Write them as https://HOST[:PORT] with commas and no path, * for any, or off.");
    }
    return origins.stream()
        .map(
            each ->
                each.replaceFirst(
                    each.startsWith("https") ? ":443$" : ":80$", "")) // As browsers do.
        .collect(Collectors.toUnmodifiableSet());
  }

  static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
