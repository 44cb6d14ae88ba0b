package io.freshet.system.clients;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Serves {@code examples/web} on loopback, and an empty page at {@code /}. */
final class WebFolder implements AutoCloseable {
  private static final Path ROOT = Scripts.EXAMPLES.resolve("web");
  private static final Map<String, String> TYPES =
      Map.of("js", "text/javascript", "css", "text/css");

  private final HttpServer server;

  WebFolder() throws IOException {
    Scripts.requirePackages("web");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", WebFolder::serve);
    server.start();
  }

  String origin() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private static void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      Path file = ROOT.resolve(path.substring(1)).normalize();
      boolean found = file.startsWith(ROOT) && Files.isRegularFile(file);
      String type = TYPES.getOrDefault(path.substring(path.lastIndexOf('.') + 1), "text/html");
      exchange.getResponseHeaders().set("Content-Type", type);
      exchange.sendResponseHeaders(found || path.equals("/") ? 200 : 404, 0);
      if (found) {
        Files.copy(file, exchange.getResponseBody());
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
