package io.freshet.system.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.freshet.system.fixture.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;
import javax.net.ssl.SSLContext;

/** Speaks OpenSearch's bulk API over TLS, and fails in ways that a real one does only by chance. */
final class MockOpenSearch implements AutoCloseable {
  private final HttpServer server;
  private final Map<String, String> textsById = new ConcurrentHashMap<>();

  /** The text of each document of each bulk that was not refused as a whole. */
  final List<String> offered = new CopyOnWriteArrayList<>();

  /** The header that it wants, or null for none. */
  volatile String authorization;

  volatile int mostDocuments = Integer.MAX_VALUE;

  /** The status for a bulk with more. */
  volatile int tooMany = 413;

  /** The status for a document with this text. */
  volatile ToIntFunction<String> verdict = text -> 201;

  MockOpenSearch(SSLContext tls) throws IOException {
    HttpsServer https =
        HttpsServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    https.setHttpsConfigurator(new HttpsConfigurator(tls));
    server = https;
    server.createContext("/", this::serve);
    server.start();
  }

  String url() {
    return "https://127.0.0.1:" + server.getAddress().getPort();
  }

  List<String> stored() {
    return List.copyOf(textsById.values());
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      var lines = new String(exchange.getRequestBody().readAllBytes(), UTF_8).lines().toList();
      String given = exchange.getRequestHeaders().getFirst("Authorization");
      if (authorization != null && !authorization.equals(given)) {
        exchange.sendResponseHeaders(401, -1);
      } else if (!exchange.getRequestURI().getPath().equals("/_bulk")) {
        exchange.sendResponseHeaders(200, -1);
      } else if (lines.size() / 2 > mostDocuments) {
        exchange.sendResponseHeaders(tooMany, -1);
      } else {
        byte[] answer = bulk(lines).getBytes(UTF_8);
        exchange.sendResponseHeaders(200, answer.length);
        exchange.getResponseBody().write(answer);
      }
    }
  }

  private String bulk(List<String> lines) {
    StringJoiner items = new StringJoiner(",", "{\"items\":[", "]}");
    for (int i = 0; i < lines.size(); i += 2) {
      String id = Json.parse(lines.get(i)).object("create").text("_id");
      String text = Json.parse(lines.get(i + 1)).text("msg");
      offered.add(text);
      int status = verdict.applyAsInt(text);
      if (status == 201 && textsById.putIfAbsent(id, text) != null) {
        status = 409;
      }
      String error = status < 300 ? "" : ",\"error\":{\"type\":\"mock\",\"reason\":\"not\\nnow\"}";
      items.add("{\"create\":{\"status\":" + status + error + "}}");
    }
    return items.toString();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
