package io.freshet.system.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import io.freshet.system.fixture.Chromium;
import io.freshet.system.fixture.ConfiguredBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** stompjs in Chromium, over {@code /ws}. */
class StompJsTest extends ClientContract {
  private WebFolder site;
  private Chromium browser;
  private Page page;
  private String script;

  @BeforeAll
  void launch() throws IOException {
    script = Files.readString(Scripts.PEERS.resolve("stompjs_peer.js"));
    site = new WebFolder();
    browser = new Chromium();
    page = browser.newPage();
  }

  @AfterAll
  void quit() {
    site.close();
    browser.close();
  }

  @Override
  Peer start(String scenario, String password) {
    return start(site, broker, scenario, password);
  }

  private Peer start(WebFolder from, ConfiguredBroker to, String scenario, String password) {
    page.navigate(from.origin());
    page.addScriptTag(
        new Page.AddScriptTagOptions().setUrl("/node_modules/@stomp/stompjs/bundles/stomp.umd.js"));
    String url = to.httpUrl().replace("http:", "ws:") + "/ws";
    page.evaluate(
        script, Map.of("scenario", scenario, "url", url, "login", USER, "passcode", password));
    return new InPage(page);
  }

  @Override
  String unauthorized() {
    return "NOT_AUTHORIZED";
  }

  @Test
  void onlyAPageOfANamedOriginGetsASocket(@TempDir Path folder) throws Exception {
    try (var guarded = new ConfiguredBroker(folder);
        var foreign = new WebFolder()) {
      guarded.set("ws_origins", site.origin());
      guarded.start();
      try (Peer peer = start(foreign, guarded, "send", PASSWORD)) {
        assertThat(peer.finish()).containsExactly("[\"no socket\"]");
      }
      try (Peer peer = start(site, guarded, "send", PASSWORD)) {
        assertThat(peer.finish()).containsExactly("[\"sent\"]");
      }
    }
  }

  private record InPage(Page page) implements Peer {
    @Override
    public List<String> said() {
      return ((List<?>) page.evaluate("said")).stream().map(String.class::cast).toList();
    }

    @Override
    public List<String> finish() {
      page.waitForFunction("window.ended");
      return said();
    }

    @Override
    public void close() {
      page.evaluate("client.deactivate()");
    }
  }
}
