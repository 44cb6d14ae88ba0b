package io.freshet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ErrorCode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FreshetServerTest {
  @TempDir Path folder;

  private FreshetServer.Builder builder() {
    return FreshetServer.builder().dataFolder(folder.resolve("data")).listen("tcp://127.0.0.1:0");
  }

  private static Set<Thread> threads() {
    return new HashSet<>(Thread.getAllStackTraces().keySet());
  }

  private static void awaitNoThreadBut(Set<Thread> before) {
    await().pollInSameThread().untilAsserted(() -> assertThat(threads()).isSubsetOf(before));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "3"})
  void aRestartKeepsTheMessagesAndAStopLeavesNoThread(String ioThreads) throws Exception {
    Set<Thread> before = threads();
    byte[] message = Samples.message(1, 100);
    FreshetServer first = builder().set("io_threads", ioThreads).start();
    try (first;
        var client = WireClient.open(first, 1)) {
      client.send(List.of(message));
      first.close();
      assertThat(client.read(BrokerFrame.Goodbye.class).code()).isEqualTo(ErrorCode.STOPPING);
    }
    first.awaitStop();

    try (var second =
            FreshetServer.builder().dataFolder(first.dataFolder()).listen(first.url()).start();
        var client = WireClient.open(second, 2)) {
      client.consume();
      BrokerFrame.Deliver delivery = client.read(BrokerFrame.Deliver.class);
      assertThat(delivery.payload()).isEqualTo(message);
      assertThat(delivery.deliveryCount()).isEqualTo(1);
    }
    awaitNoThreadBut(before);
  }

  @Test
  void aPortInUseIsNamedAndLeavesNothingBehind() throws Exception {
    Set<Thread> before = threads();
    try (var holder = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      String url = "tcp://127.0.0.1:" + holder.getLocalPort();
      assertThatThrownBy(builder().set("io_threads", "2").listen(url)::start)
          .isInstanceOf(FreshetServerException.class)
          .hasMessageStartingWith("Cannot listen on " + url + ": the port is in use.");
    }
    assertThat(folder).isEmptyDirectory();
    awaitNoThreadBut(before);
  }

  @Test
  void httpIsOffUnlessGivenAndAStopEndsItsSocketsAndThreads() throws Exception {
    Set<Thread> before = threads();
    try (var plain = builder().start()) {
      assertThat(plain.httpUrl()).isEmpty();
    }
    FreshetServer server = builder().set("http", "127.0.0.1:0").start();
    URI http = URI.create(server.httpUrl().orElseThrow());
    try (server;
        var socket = new Socket(http.getHost(), http.getPort())) {
      String token = Files.readString(server.dataFolder().resolve("admin.token")).strip();
      String request = "GET /api/v1/server HTTP/1.1\r\nAuthorization: Bearer " + token + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");
      assertThatThrownBy(builder().set("http", http.getAuthority())::start)
          .hasMessageContainingAll(http.toString(), "in use", "--http");

      server.close();

      assertThat(socket.getInputStream().readAllBytes()).asString(UTF_8).endsWith("}\n");
    }
    awaitNoThreadBut(before);
  }

  @Test
  void aLockedFolderIsNamedAndItsBrokerGoesOn() throws Exception {
    try (var first = builder().start();
        var client = WireClient.open(first, 1)) {
      assertThatThrownBy(builder()::start)
          .isInstanceOf(FreshetServerException.class)
          .hasMessageContainingAll(first.dataFolder().toString(), "locked by another broker");
      client.send(List.of(Samples.message(1, 100)));
    }
    builder().start().close();
  }

  @Test
  void aFileInPlaceOfTheDataFolderIsNamed() throws Exception {
    Path file = Files.createFile(folder.resolve("data"));
    assertThatThrownBy(builder()::start)
        .isInstanceOf(FreshetServerException.class)
        .hasMessageContaining(file + " is not a folder");
  }
}
