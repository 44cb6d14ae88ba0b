package io.freshet.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.freshet.system.fixture.AdminRoutes;
import io.freshet.system.fixture.Chromium;
import io.freshet.system.fixture.ConfiguredBroker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test a broker and a page in a real Chromium. A test fails if a script throws, breaks
 * the page's policy, opens a prompt or asks another host for anything.
 */
@Tag("ci")
abstract class WithConsole {
  /** If a page ever took this for markup, it would have an element with this id. */
  static final String MARKUP = "<script id=x>alert(1)</script><img id=x src=x onerror=alert(2)>";

  private static Chromium browser;

  private final List<String> faults = new ArrayList<>();
  ConfiguredBroker broker;
  AdminRoutes admin;
  Page page;

  @BeforeAll
  static void launch() {
    browser = new Chromium();
  }

  @AfterAll
  static void quit() {
    browser.close();
  }

  @BeforeEach
  final void openPage(@TempDir Path scratch) {
    broker = new ConfiguredBroker(scratch);
    broker.set("events_disk_reserve", 0);
    page = browser.newPage();
    page.onPageError(faults::add);
    page.onDialog(
        prompt -> {
          faults.add("A script opened a prompt: " + prompt.message());
          prompt.dismiss();
        });
    page.onConsoleMessage(
        line -> {
          if (line.type().equals("error") && !line.text().startsWith("Failed to load resource")) {
            faults.add(line.text());
          }
        });
    page.onRequest(
        request -> {
          if (!request.url().startsWith("http://127.0.0.1:")) {
            faults.add("The page asked for " + request.url());
          }
        });
  }

  @AfterEach
  final void closePage() {
    try {
      Assertions.assertThat(page.locator("#x").count()).as("elements made from text").isZero();
      Assertions.assertThat(faults).isEmpty();
    } finally {
      page.context().close();
      broker.close();
    }
  }

  /** For a page that was cut off while it loaded. */
  final void forgetFaults() {
    faults.clear();
  }

  final void start() {
    broker.start();
    admin = broker.admin();
  }

  final String newLink() {
    return broker.httpUrl() + admin.post("/links").ok().text("path");
  }

  /** Signs in by a link, and follows the menu's entry. */
  final void visit(String entry) {
    page.navigate(newLink());
    menu(entry);
  }

  final void signIn(String user, String password) {
    page.getByLabel("User").fill(user);
    page.getByLabel("Password").fill(password);
    page.keyboard().press("Enter");
  }

  final void menu(String entry) {
    Locator link = named(page.getByLabel("Pages"), AriaRole.LINK, entry);
    link.click();
    assertThat(link).hasAttribute("aria-current", "page");
  }

  final Locator main() {
    return page.getByRole(AriaRole.MAIN);
  }

  final Locator heading() {
    return main().locator("h1");
  }

  final Locator card(String title) {
    return named(main(), AriaRole.REGION, title);
  }

  final Locator dialog() {
    return page.getByRole(AriaRole.DIALOG);
  }

  final void follow(String link) {
    named(main(), AriaRole.LINK, link).click();
  }

  static Locator button(Locator within, String name) {
    return named(within, AriaRole.BUTTON, name);
  }

  /** The rows of the tables in a part of the page, without their heads and details. */
  static Locator rows(Locator within) {
    return within.locator("tbody > tr:not(.detail)");
  }

  final Locator row(String text) {
    return rows(main()).filter(new Locator.FilterOptions().setHasText(text));
  }

  /** Types into the open dialog's fields, given as a label, a text, a label and so on. */
  final void fill(String... labelsAndTexts) {
    for (int i = 0; i < labelsAndTexts.length; i += 2) {
      named(dialog(), AriaRole.TEXTBOX, labelsAndTexts[i]).fill(labelsAndTexts[i + 1]);
    }
  }

  /** Presses the open dialog's button, and waits for the report of its outcome. */
  final void confirm(String verb, String report) {
    button(dialog(), verb).click();
    assertThat(dialog()).hasCount(0);
    assertThat(page.getByRole(AriaRole.STATUS)).containsText(report);
  }

  final void enter(String label, String text) {
    Locator field = named(main(), AriaRole.SEARCHBOX, label);
    field.fill(text);
    field.press("Enter");
  }

  private static Locator named(Locator within, AriaRole role, String name) {
    return within.getByRole(role, new Locator.GetByRoleOptions().setName(name).setExact(true));
  }
}
