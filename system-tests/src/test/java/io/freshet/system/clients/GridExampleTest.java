package io.freshet.system.clients;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.metafluent.jms.common.DynamicDataConventions.StateCode;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.freshet.jms.FreshetConnectionFactory;
import io.freshet.live.LivePublisher;
import io.freshet.system.fixture.Chromium;
import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.Json;
import io.freshet.system.fixture.Messages;
import io.freshet.system.fixture.Patience;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageConsumer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in {@code examples/web}. A test fails if a script throws or asks another host. */
@Tag("ci")
class GridExampleTest {
  private static final String MARKUP = "<b>bold</b>";
  private static final String ROWS =
      "[...document.querySelectorAll('tbody tr')]"
          + ".map(row => [...row.cells].map(cell => cell.textContent).join('|'))";

  private static WebFolder site;
  private static Chromium browser;

  private final List<String> faults = new ArrayList<>();
  private ConfiguredBroker broker;
  private Page page;

  @BeforeAll
  static void launch() throws IOException {
    site = new WebFolder();
    browser = new Chromium();
  }

  @AfterAll
  static void quit() {
    site.close();
    browser.close();
  }

  @BeforeEach
  void openPage(@TempDir Path scratch) {
    broker = new ConfiguredBroker(scratch);
    page = browser.newPage();
    page.onPageError(faults::add);
    page.onRequest(
        request -> {
          if (!request.url().startsWith(site.origin() + "/")) {
            faults.add("The page asked for " + request.url());
          }
        });
  }

  @AfterEach
  void closePage() {
    page.context().close();
    broker.close();
    assertThat(faults).isEmpty();
  }

  @Test
  void itFollowsAChainThroughEveryKindOfChangeAndALostLink() throws JMSException {
    broker.start();
    try (var fx = LivePublisher.open(new FreshetConnectionFactory(broker.url()), "live.fx")) {
      fx.publish("EUR", Map.of("BID", 1.5));
      fx.publish("JPY", Map.of("BID", 3.5));
      fx.chain("TOP").set(List.of("JPY", "EUR"));
      fx.flush();
      visit("&topic=chain.live.fx.TOP");
      awaitRows("JPY|3.50|OK", "EUR|1.50|OK");

      fx.update("EUR", Map.of(MARKUP, MARKUP));
      fx.chain("TOP").set(List.of("EUR", "GBP", "JPY"));
      awaitRows("EUR|1.50|" + MARKUP + "|OK", "GBP|||STALE", "JPY|3.50||OK");
      assertThat(page.locator("thead th")).hasText(new String[] {"Key", "BID", MARKUP, "State"});

      fx.publish("EUR", Map.of("BID", 1.25));
      fx.status("JPY", StateCode.STALE, "The feed is down.");
      fx.chain("TOP").remove("GBP");
      awaitRows("EUR|1.25||OK", "JPY|3.50||STALE");

      cutThePageOff();
      awaitRows("EUR|1.25||STALE", "JPY|3.50||STALE");
      assertThat(page.getByRole(AriaRole.STATUS)).hasText("Reconnecting");
      assertThat(page.getByRole(AriaRole.ALERT)).not().isEmpty();

      fx.delete("JPY");
      broker.file("freshet.conf").reload();
      awaitRows("EUR|1.25|OK");
      assertThat(page.getByRole(AriaRole.STATUS)).hasText("Connected");
      assertThat(page.getByRole(AriaRole.ALERT)).isHidden();
    }
  }

  /** A broker that stopped would free its port, and the page might reach another test's. */
  private void cutThePageOff() {
    broker.file("freshet.conf", "ws_origins = off").reload();
    for (Json connection : broker.admin().get("/connections").ok().objects("items")) {
      if (connection.text("peer").contains("STOMP")) {
        broker.admin().delete("/connections/" + connection.text("id")).ok();
      }
    }
  }

  @Test
  void itShowsARefusalAndTicksByItselfOnceItIsLoggedIn() throws JMSException {
    broker.file("freshet.conf", "authorization = enabled").file("users.conf", "ann:swordfish:\"\"");
    broker.start();
    visit("");
    assertThat(page.getByRole(AriaRole.STATUS)).hasText("Not connected");
    assertThat(page.getByRole(AriaRole.ALERT)).containsText("needs a login");

    page.getByLabel("User").fill("ann");
    page.getByLabel("Password").fill("swordfish");
    page.keyboard().press("Enter");
    assertThat(page.locator("tbody tr[data-state=OK]")).hasCount(8);
    assertThat(page.getByRole(AriaRole.ALERT)).isHidden();
    Object before = page.evaluate(ROWS);
    Patience.await().until(() -> !page.evaluate(ROWS).equals(before));
    page.waitForFunction("() => document.getAnimations().length > 0");

    MessageConsumer row = broker.logIn("ann", "swordfish").consumer("topic:live.examples.ALDR");
    MapMessage image = (MapMessage) Messages.next(row);
    assertThat(image.getString("NAME")).isEqualTo("Alder Timber");
    assertThat(image.getObject("CHANGE_PCT")).isInstanceOf(Double.class);
  }

  private void visit(String moreQuery) {
    String url = broker.httpUrl().replace("http:", "ws:") + "/ws";
    page.navigate(site.origin() + "/index.html?url=" + url + moreQuery);
  }

  private void awaitRows(String... rows) {
    Patience.await().until(() -> page.evaluate(ROWS), List.of(rows)::equals);
  }
}
