package io.freshet.server.internal.admin;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.server.internal.config.Configuration;
import io.freshet.server.internal.config.Sources;
import io.freshet.server.internal.http.Request;
import io.freshet.server.internal.security.AuditLog;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OriginsTest {
  @TempDir Path folder;

  @Test
  void anotherMachineGetsAWebSocketOnlyOnceOriginsAreNamed() throws IOException {
    var peer = new InetSocketAddress(InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, 1}), 1);
    var request = new Request(List.of(), Map.of(), new DefaultHttpHeaders(), peer, false);
    Sources sources = new Sources();
    try (AuditLog audit = new AuditLog(folder.resolve("audit.log"))) {
      Origins origins = new Origins(() -> Configuration.read(sources).settings(), audit);
      assertThatThrownBy(() -> origins.checkWebSocket(request))
          .hasMessageContaining("this machine");
      sources.set("ws_origins", "https://prices.example.com");
      assertThatCode(() -> origins.checkWebSocket(request)).doesNotThrowAnyException();
    }
  }
}
