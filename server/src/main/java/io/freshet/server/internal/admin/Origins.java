package io.freshet.server.internal.admin;

import io.freshet.server.internal.config.ClusterSettings;
import io.freshet.server.internal.config.Endpoint;
import io.freshet.server.internal.config.Settings;
import io.freshet.server.internal.http.HttpError;
import io.freshet.server.internal.http.Request;
import io.freshet.server.internal.http.Response;
import io.freshet.server.internal.security.AuditLog;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the pages of other sites from using a browser as their way to the broker. */
final class Origins {
  private static final Pattern HOST =
      Pattern.compile("(\\[[0-9a-f:.]+]|[a-z0-9._-]*?)\\.?(?::[0-9]*)?");
  private static final Pattern OWN_BY_NATURE = Pattern.compile("localhost|[0-9.]*|\\[.*]");

  private static final Pattern LOCAL_ORIGIN =
      Pattern.compile("https?://(localhost|127\\.0\\.0\\.1|\\[::1])(:[0-9]+)?");

  private final Supplier<Settings> settings;
  private final AuditLog audit;

  Origins(Supplier<Settings> settings, AuditLog audit) {
    this.settings = settings;
    this.audit = audit;
  }

  /**
   * A foreign site can point its own name at this broker's address, and a browser then takes the
   * broker for that site. An address cannot be pointed elsewhere, and under TLS the browser has
   * checked the name against the certificate.
   */
  void checkHost(Request request) {
    String given = request.headers().get("Host", "");
    Matcher host = HOST.matcher(given.toLowerCase(Locale.ROOT));
    if (!request.secure() && !(host.matches() && isOwn(host.group(1)))) {
      throw refusal(
          request,
          421,
          "This broker does not go by the name %s. If it should, add the name to http_hosts."
              .formatted(HttpError.quote(given)));
    }
  }

  private boolean isOwn(String host) {
    Settings now = settings.get();
    Endpoint http = now.http();
    ClusterSettings cluster = now.cluster();
    return OWN_BY_NATURE.matcher(host).matches()
        || (http != null && http.host().equalsIgnoreCase(host))
        || (cluster != null
            && cluster.members().stream().anyMatch(node -> node.host().equals(host)))
        || now.httpHosts().contains(host)
        || now.httpHosts().contains("*");
  }

  /** A browser names no origin when a foreign page loads a route as an image, but it says this. */
  void refuseForeignLoads(Request request) {
    String site = request.headers().get("Sec-Fetch-Site", "");
    if (site.equals("cross-site") || site.equals("same-site")) {
      throw refusal(request, 403, "A page of another site may not call this route.");
    }
  }

  /**
   * A browser adds the password that it remembers to any page's request. But it names that page's
   * origin, and lets no foreign page send JSON without a consent that the broker never gives.
   */
  void refuseForeignChanges(Request request) {
    String origin = request.headers().get("Origin");
    String host = request.headers().get("Host", "");
    // Behind a proxy that ends TLS, the broker's own page has https for its scheme.
    if (origin != null
        && !origin.equalsIgnoreCase("https://" + host)
        && (request.secure() || !origin.equalsIgnoreCase("http://" + host))) {
      throw refusal(
          request, 403, "A page from " + HttpError.quote(origin) + " may not change this broker.");
    }
    String type = request.headers().get("Content-Type", "").split(";", 2)[0].strip();
    if (!type.equalsIgnoreCase(Response.JSON)) {
      throw new HttpError(415, "A change needs Content-Type: application/json, even with no body.");
    }
  }

  /**
   * Any page may open a WebSocket to any address, and the browser only says whose page it is. With
   * no {@code ws_origins}, opening the HTTP port to a network opens no way to the messages.
   */
  void checkWebSocket(Request request) {
    Set<String> allowed = settings.get().wsOrigins();
    String origin = request.headers().get("Origin");
    if (allowed.contains("off")) {
      throw refusal(request, 403, "WebSockets are off here. Name the page's origin in ws_origins.");
    }
    if (allowed.isEmpty() && !isFromThisMachine(request)) {
      throw refusal(
          request,
          403,
          "Only this machine may use /ws, until ws_origins names the sites that may.");
    }
    boolean admitted =
        origin == null
            || allowed.contains("*")
            || allowed.contains(origin.toLowerCase(Locale.ROOT))
            || (allowed.isEmpty() && LOCAL_ORIGIN.matcher(origin).matches());
    if (!admitted) {
      throw refusal(
          request,
          403,
          "A page from %s may not use /ws. If it should, add its origin to ws_origins."
              .formatted(HttpError.quote(String.valueOf(origin))));
    }
  }

  private static boolean isFromThisMachine(Request request) {
    InetAddress peer = request.peer().getAddress();
    return peer != null
        && peer.isLoopbackAddress()
        && Stream.of("Forwarded", "X-Forwarded-For", "X-Real-IP")
            .noneMatch(request.headers()::contains);
  }

  private HttpError refusal(Request request, int status, String text) {
    audit.record("", AuditLog.peer(request.peer()), AuditLog.DENIED, text);
    return new HttpError(status, text);
  }
}
