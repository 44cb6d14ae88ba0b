package io.freshet.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.cli.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Calls a broker's admin routes. Whatever goes wrong is a {@link Failure}. */
public final class AdminClient {
  /** A whole HTTP answer. */
  @SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
  public record Answer(int status, HttpHeaders headers, byte[] body) {}

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration VIEW_TIMEOUT = Duration.ofMinutes(1);

  /** A purge or a move of a deep backlog, or an import that hashes many passwords, takes long. */
  private static final Duration CHANGE_TIMEOUT = Duration.ofHours(1);

  private static final Duration ELECTION_PATIENCE = Duration.ofSeconds(8);

  private static final int MAX_ANSWER_BYTES = 64 << 20;
  private static final int BAD_REQUEST = 400;
  private static final int UNAUTHORIZED = 401;
  private static final int UNAVAILABLE = 503;

  private final Trail trail;
  private final Supplier<SSLContext> tls;
  private final Supplier<String> credential;
  private @Nullable HttpClient http;
  private @Nullable String authorization;

  /**
   * Asks its suppliers at the first call, so that {@code help} needs no broker.
   *
   * @param credential gives the value of the {@code Authorization} header
   */
  public AdminClient(URI broker, Supplier<SSLContext> tls, Supplier<String> credential) {
    this(broker, tls, credential, node -> {});
  }

  /** The listener hears of each node that a redirect leads to, before that is called. */
  public AdminClient(
      URI broker, Supplier<SSLContext> tls, Supplier<String> credential, Consumer<URI> onMove) {
    this.trail = new Trail(broker, this::send, onMove);
    this.tls = tls;
    this.credential = credential;
  }

  /** In a cluster, the node that the last redirect led to. */
  public URI broker() {
    return trail.current();
  }

  Json get(Route route) {
    return call("GET", route, null);
  }

  /** The items of all pages. */
  List<Json> list(Route route) {
    Json page = get(route);
    List<Json> items = new ArrayList<>(page.list("items", Json.class));
    while (page.has("next")) {
      page = get(route.with("after", page.text("next")));
      items.addAll(page.list("items", Json.class));
    }
    return items;
  }

  Json post(Route route) {
    return call("POST", route, null);
  }

  Json post(Route route, Json body) {
    return call("POST", route, body);
  }

  Json patch(Route route, Json body) {
    return call("PATCH", route, body);
  }

  Json delete(Route route) {
    return call("DELETE", route, null);
  }

  private Json call(String method, Route route, @Nullable Json body) {
    return parse(call(method, "/api/v1", route, body));
  }

  /** Calls a route below any root with the credential, and returns an answer of success. */
  public Answer call(String method, String root, Route route, @Nullable Json body) {
    boolean changes = !method.equals("GET");
    HttpRequest.Builder request =
        request(root, route)
            .method(
                method,
                body == null
                    ? BodyPublishers.noBody()
                    : BodyPublishers.ofString(Json.write(body), UTF_8))
            .header("Authorization", authorization())
            .timeout(changes ? CHANGE_TIMEOUT : VIEW_TIMEOUT);
    try {
      Answer answer = exchange(request.build());
      if (answer.status() == UNAUTHORIZED && authorization().startsWith("Bearer ")) {
        throw refusal(answer).followedBy("Name that folder with --data.");
      }
      if (answer.status() / 100 != 2) {
        throw refusal(answer);
      }
      return answer;
    } catch (IOException e) {
      throw unreachable(e, changes);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unsure(Failure.failed("Stopped while waiting for the broker."), changes);
    }
  }

  /** Reads a route. Returns null while the broker is away or does not serve. */
  public @Nullable Json poll(Route route, Duration limit) throws InterruptedException {
    try {
      Answer answer =
          trail.send(
              request("/api/v1", route)
                  .header("Authorization", authorization())
                  .timeout(limit)
                  .build(),
              Duration.ZERO);
      if (answer.status() == UNAVAILABLE || answer.status() == Trail.TEMPORARY_REDIRECT) {
        return null;
      }
      if (answer.status() == UNAUTHORIZED && authorization().startsWith("Bearer ")) {
        authorization = null; // A node's token is replaced when it joins a cluster.
        throw refusal(answer).asPassing();
      }
      if (answer.status() / 100 != 2) {
        throw refusal(answer);
      }
      return parse(answer);
    } catch (SSLHandshakeException e) {
      throw unreachable(e, false);
    } catch (IOException e) {
      trail.forget();
      return null;
    }
  }

  /** Starts a request that has no credential. */
  public HttpRequest.Builder request(String root, Route route) {
    return HttpRequest.newBuilder(URI.create(broker() + root + route.path() + route.query()))
        .header("Content-Type", "application/json");
  }

  /** Returns the answer of the broker or its cluster's leader, whatever its status. */
  public Answer exchange(HttpRequest request) throws IOException, InterruptedException {
    Answer answer = trail.send(request, ELECTION_PATIENCE);
    if (answer.status() == Trail.TEMPORARY_REDIRECT) {
      throw Failure.failed("The nodes send this request on to each other. Try again shortly.");
    }
    return answer;
  }

  private Answer send(HttpRequest request) throws IOException, InterruptedException {
    HttpResponse<InputStream> response = http().send(request, BodyHandlers.ofInputStream());
    try (InputStream in = response.body()) {
      return new Answer(response.statusCode(), response.headers(), in.readNBytes(MAX_ANSWER_BYTES));
    }
  }

  public Json parse(Answer answer) {
    try {
      return Json.parse(answer.body());
    } catch (IOException e) {
      throw foreign(answer.status());
    }
  }

  /** Words an answer that is no success. */
  public Failure refusal(Answer answer) {
    String error = parse(answer).text("error");
    if (error.isEmpty()) {
      return foreign(answer.status());
    }
    return answer.status() == BAD_REQUEST
        ? Failure.wrongUsage(error.lines().toList())
        : Failure.failed(String.join(" ", error.lines().toList()));
  }

  public Failure foreign(int status) {
    return Failure.failed(
        broker()
            + " does not answer as Freshet does (status "
            + status
            + "). Check the port in --http, and whether it needs https://.");
  }

  public Failure unreachable(IOException e, boolean changes) {
    if (e instanceof ConnectException || e instanceof HttpConnectTimeoutException) {
      return Failure.failed(
          "Cannot reach " + broker() + ". Start the broker, or give its HTTP address with --http.");
    }
    if (e instanceof SSLException || e.getCause() instanceof SSLException) {
      Throwable root = e; // The outer messages quote the inner ones with their classes' names.
      while (root.getCause() != null) {
        root = root.getCause();
      }
      return Failure.failed("No TLS connection to " + broker() + ": " + Failure.reason(root))
          .followedBy("Check the host's name, and give its issuer with --trusted-certificate.");
    }
    if (e instanceof HttpTimeoutException) {
      return unsure(Failure.failed(broker() + " did not answer in time."), changes);
    }
    return unsure(
        Failure.failed(
            broker()
                + " gave no HTTP answer. Check the port in --http, and whether it needs https://."),
        changes);
  }

  private static Failure unsure(Failure failure, boolean changes) {
    return changes ? failure.followedBy("The change may have been made.") : failure;
  }

  private String authorization() {
    if (authorization == null) {
      authorization = credential.get();
    }
    return authorization;
  }

  private HttpClient http() {
    if (http == null) {
      http =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(CONNECT_TIMEOUT)
              .sslContext(tls.get())
              .build();
    }
    return http;
  }
}
