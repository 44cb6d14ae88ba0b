package io.freshet.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.metafluent.jms.common.DynamicDataConventions.StateCode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.PlaywrightException;
import com.microsoft.playwright.options.AriaRole;
import io.freshet.jms.FreshetConnectionFactory;
import io.freshet.live.LivePublisher;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.EmbeddedCluster;
import io.freshet.system.fixture.EventBroker;
import io.freshet.system.fixture.EventBroker.Tenant;
import io.freshet.system.fixture.Messages;
import io.freshet.system.fixture.Patience;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One class for all pages, since each class starts a browser. */
class ConsoleTest extends WithConsole {
  @Test
  void aLinkSignsInOnceAndLeavesTheAddress() {
    start();
    String link = newLink();

    page.navigate(link);
    assertThat(heading()).hasText("Overview");
    assertThat(page).hasURL(broker.httpUrl() + "/#/");
    page.reload();
    button(page.locator("aside"), "Sign out").click();
    assertThat(page.getByLabel("Password")).isVisible();
    page.navigate(link);

    assertThat(page.getByRole(AriaRole.ALERT)).containsText("was used already");
  }

  @Test
  void aViewerSeesButChangesNothingAndLeavesWithTheAccount() throws Exception {
    start();
    admin.post("/users", "{`name`: `mon`, `password`: `right`}").ok();
    admin.post("/roles", "{`user`: `mon`, `role`: `viewer`}").ok();
    broker.connect().send("queue:orders", "one");
    page.navigate(broker.httpUrl() + "/#/queues/orders");

    signIn("mon", "wrong");
    assertThat(page.getByRole(AriaRole.ALERT)).containsText("password is wrong");
    signIn("mon", "right");
    assertThat(card("Properties")).isVisible();
    assertThat(heading()).hasText("orders");
    assertThat(button(main(), "Purge")).hasCount(0);
    admin.delete("/users/mon").ok();

    assertThat(page.getByLabel("Password")).isVisible();
  }

  @Test
  void aSingleMessageIsNotMovedIfAnotherHasItsId() throws Exception {
    broker.file("topics.conf", "news maxRedelivery=1", ">");
    start();
    Client client = broker.connect(Session.SESSION_TRANSACTED);
    List<MessageConsumer> readers =
        List.of(client.consumer("topic:news"), client.consumer("topic:news"));
    client.send("topic:news", "twice");
    client.session().commit();
    for (MessageConsumer reader : readers) {
      Messages.next(reader);
    }
    client.session().rollback();
    Patience.await().until(() -> client.browse("queue:$sys.undelivered").size() == 2);

    visit("Overview");
    card("Needs attention")
        .getByRole(AriaRole.LISTITEM)
        .filter(new Locator.FilterOptions().setHasText("$sys.undelivered"))
        .getByText("Open")
        .click();
    button(row("twice").first(), "Details").click();
    button(main(), "Retry this one").click();
    button(dialog(), "Retry").click();

    assertThat(dialog()).containsText("Several messages here have this id");
    Assertions.assertThat(client.browse("queue:$sys.undelivered")).hasSize(2);
  }

  @Test
  void theOverviewLeadsToDeadLettersWhichAreRetried() throws Exception {
    broker.file("queues.conf", "orders maxRedelivery=1", ">");
    start();
    Client client = broker.connect(Session.SESSION_TRANSACTED);
    for (String order : List.of("first", "second", "third")) {
      client.send("queue:orders", order);
      client.session().commit();
      try (MessageConsumer worker = client.consumer("queue:orders")) {
        Messages.next(worker);
        client.session().rollback();
      }
    }
    Patience.await().until(() -> client.browse("queue:$sys.undelivered").size() == 3);

    visit("Overview");
    assertThat(main().locator("canvas")).hasCount(6);
    assertThat(card("Memory")).containsText(Pattern.compile("Heap in use [0-9.]+ [MG]iB"));
    card("Needs attention")
        .getByRole(AriaRole.LISTITEM)
        .filter(new Locator.FilterOptions().setHasText("$sys.undelivered"))
        .getByText("Open")
        .click();
    button(row("second"), "Details").click();
    button(main(), "Retry this one").click();
    confirm("Retry", "Moved 1 message.");
    Assertions.assertThat(client.browse("queue:orders")).containsExactly("second");
    button(main(), "Retry dead letters").click();
    confirm("Retry", "Moved 2 messages.");

    Assertions.assertThat(client.browse("queue:orders"))
        .containsExactly("second", "first", "third");
  }

  @Test
  void aQueueShowsItsMessagesAsTextAndIsPurgedOnlyOnConfirmation() throws Exception {
    broker.file("queues.conf", "orders.> maxmsgs=100", ">");
    start();
    Client client = broker.connect();
    client.send("queue:orders.eu", client.message(MARKUP, "note", MARKUP));

    visit("Queues");
    assertThat(row("orders.eu")).containsText("no consumer");
    follow("orders.eu");
    assertThat(card("Properties")).containsText(Pattern.compile("maxmsgs=100orders.>.*conf:1"));
    button(card("Messages"), "Details").click();
    assertThat(card("Messages").locator("pre")).hasText(MARKUP);
    assertThat(card("Messages").locator("dl").first()).containsText("Next deliverynumber 1");
    assertThat(card("Messages").locator("dl").last()).containsText(MARKUP);

    button(main(), "Send a message").click();
    fill("Body", "by hand", "Properties", "{size");
    button(dialog(), "Send").click();
    assertThat(dialog().getByRole(AriaRole.ALERT)).containsText("must be a JSON object");
    fill("Properties", "{\"size\": 9007199254740993}");
    confirm("Send", "Sent ID:");
    enter("Selector", "size = 9007199254740993");
    assertThat(rows(card("Messages"))).containsText(new String[] {"by hand"});
    assertThat(rows(card("Messages"))).hasCount(1);

    button(main(), "Purge").click();
    assertThat(button(dialog(), "Cancel")).isFocused();
    page.keyboard().press("Enter");
    assertThat(dialog()).hasCount(0);
    Assertions.assertThat(client.browse("queue:orders.eu")).containsExactly(MARKUP, "by hand");
    button(main(), "Purge").click();
    confirm("Purge", "Purged 2 messages.");
    Assertions.assertThat(client.browse("queue:orders.eu")).isEmpty();
  }

  @Test
  void whatAFileDeclaresIsMendedByAReload() throws Exception {
    broker.file("queues.conf", "orders flowControl=4KB");
    start();
    visit("Overview");

    broker.file("queues.conf", "orders flowControl=much");
    button(main(), "Reload configuration").click();
    button(dialog(), "Reload").click();
    assertThat(dialog().getByRole(AriaRole.ALERT)).containsText("queues.conf:1");
    broker.file("queues.conf", "orders flowControl=8MB");
    confirm("Reload", "Reloaded.");

    Assertions.assertThat(admin.get("/queues/orders").ok().text("properties"))
        .isEqualTo("flowControl=8MB");
  }

  @Test
  void aBlockedQueueNamesItsProducersAndItsFile() throws Exception {
    broker.file("queues.conf", "narrow flowControl=1KB");
    start();
    broker
        .logIn("ann", "any", "till-7", Session.AUTO_ACKNOWLEDGE)
        .send("queue:narrow", "x".repeat(2000));
    visit("Queues");
    follow("narrow");

    assertThat(rows(card("Blocked producers"))).containsText(new String[] {"till-7"});
    assertThat(main().locator("header").first())
        .containsText(Pattern.compile("Declared at .*queues.conf:1"));
    assertThat(button(main(), "Edit")).hasCount(0);
    assertThat(button(main(), "Delete")).hasCount(0);

    button(card("Blocked producers"), "Close").focus();
    admin.post("/queues/narrow/purge").ok();
    assertThat(card("Blocked producers")).hasCount(0);
    assertThat(main()).isFocused();
  }

  @Test
  void noNamePosesAsAnotherAndNoQuestionOutlivesItsPage() throws Exception {
    start();
    broker.connect().send("queue:a\u202Ebc", "x\u0000\u2067y");
    admin.post("/queues", "{`name`: `..`}").ok();

    visit("Queues");
    follow("a\\u202ebc");
    assertThat(rows(card("Messages"))).containsText("x\\u0000\\u2067y");
    button(main(), "Delete").click();
    assertThat(dialog()).containsText("Delete a\\u202ebc?");
    page.goBack();
    assertThat(heading()).hasText("Queues");
    assertThat(dialog()).hasCount(0);
    follow("..");

    assertThat(main().getByRole(AriaRole.ALERT)).containsText("Use freshet admin");
  }

  @Test
  void aLongListIsPagedSortedAndFilteredFromTheKeyboard() throws Exception {
    start();
    Client client = broker.connect().nonPersistent();
    for (int i = 100; i < 220; i++) {
      client.send("queue:q" + i, "one");
    }
    client.send("queue:q177", "two");
    visit("Overview");

    page.keyboard().type("gq");
    assertThat(main()).containsText("1–50 of 120");
    button(main(), "Next").press("Enter");
    assertThat(main()).containsText("51–100 of 120");
    assertThat(rows(main()).first()).containsText("q150");
    page.keyboard().press("Enter");
    assertThat(main()).containsText("101–120 of 120");
    assertThat(button(main(), "Next")).isDisabled();
    assertThat(button(main(), "Next")).isFocused();
    button(main(), "Pending").press("Enter");
    assertThat(rows(main()).first()).containsText("q177");
    page.keyboard().type("/Q21");

    assertThat(rows(main())).hasCount(10);
  }

  @Test
  void aTopicLeadsToItsSubscriptionWhateverItsName() throws Exception {
    start();
    Client client = broker.connectAs("desk/1?&#");
    client.durable("prices", MARKUP, null).close();

    visit("Topics");
    follow("prices");
    button(main(), "Send a message").click();
    fill("Body", "tick");
    confirm("Send", "Sent ID:");
    follow(MARKUP);
    assertThat(rows(card("Messages"))).containsText(new String[] {"tick"});
    assertThat(card("Definition")).containsText("desk/1?&#");
    menu("Subscriptions");
    follow(MARKUP);
    button(main(), "Delete").click();
    confirm("Delete", "Deleted");

    assertThat(main()).containsText("There is no subscription yet.");
  }

  @Test
  void liveTablesChainsAndQueriesTick() throws Exception {
    start();
    var factory = new FreshetConnectionFactory(broker.url());
    try (LivePublisher fx = LivePublisher.open(factory, "live.fx")) {
      fx.publish("EURUSD", Map.of("BID", 1.25, "NOTE", MARKUP));
      fx.publish("USDJPY", Map.of("BID", 150.5));
      fx.chain("MAJORS").set(List.of("USDJPY", "EURUSD"));
      fx.flush();

      visit("Live data");
      assertThat(row("EURUSD")).containsText(MARKUP);
      fx.update("EURUSD", Map.of("BID", 1.75));
      assertThat(main().locator("[data-moved=up]")).hasText("1.75");
      fx.status("USDJPY", StateCode.STALE, "The line is down.");
      assertThat(main().locator("tr.stale")).containsText("USDJPY");
      assertThat(card("live.fx").locator("header")).containsText("STALE");
      assertThat(card("live.fx")).containsText("1 stale row on this page. The line is down.");

      page.getByLabel("Tables").getByText("MAJORS").click();
      assertThat(rows(main())).containsText(new String[] {"USDJPY", "EURUSD"});
      enter("Topic or query", "SELECT SUM(BID) AS total FROM \"live.fx\"");
      assertThat(rows(card("Result"))).containsText("152.25");
      fx.update("EURUSD", Map.of("BID", 1.5));
      assertThat(rows(card("Result"))).containsText("152.00");
      enter("Topic or query", "SELECT FROM");
      assertThat(card("Result")).containsText("INVALID");
    }
  }

  @Test
  void eventsAreSearchedFilteredAndFollowed() {
    start();
    Tenant acme = new EventBroker(admin).createTenant("acme");
    publish(acme, "web1", MARKUP);
    publish(acme, "web2", "disk full");
    Patience.await().until(() -> acme.search("").ok().number("total") == 2);

    visit("Events");
    Locator found = card("Found events");
    assertThat(card("2 events").locator("canvas")).isVisible();
    button(row(MARKUP), "Details").click();
    assertThat(found.locator("dl")).containsText("9007199254740993");
    button(found, "Not this host").click();
    assertThat(rows(found)).hasText(new Pattern[] {Pattern.compile("disk full")});
    enter("Search", "(");
    assertThat(found.getByRole(AriaRole.ALERT)).containsText("The query is wrong");
    enter("Search", "");
    card("Fields").getByText("web1").click();
    assertThat(page.getByLabel("Search")).hasValue("host:\"web1\"");
    button(main(), "Live tail").click();
    publish(acme, "web2", "elsewhere");
    publish(acme, "web1", "just now");

    assertThat(rows(found))
        .hasText(new Pattern[] {Pattern.compile("just now"), Pattern.compile("alert")});
  }

  private static void publish(Tenant tenant, String host, String text) {
    String event =
        """
        {"host": "%s", "pname": "shop", "time": "%s", "msg": "%s",
         "native": {"id": 9007199254740993}}"""
            .formatted(host, Instant.now(), text);
    tenant.publish(event).is(204);
  }

  @Test
  void aTenantIsMadeAndItsTokenIsShownOnlyOnRequest() {
    start();
    visit("Tenants");
    button(main(), "New tenant").click();
    fill("Id", "acme");
    confirm("Create", "Created acme.");
    Tenant before = new EventBroker(admin).tenant("acme");
    before.publish("{\"host\": \"" + MARKUP + "\"}").is(400);

    button(card("Rejected events"), "Details").click();
    assertThat(card("Rejected events").locator("pre")).containsText(MARKUP);
    assertThat(card("Token")).not().containsText(before.token());
    button(main(), "Show").click();
    assertThat(card("Token")).containsText(before.token());
    button(main(), "Rotate").click();
    dialog().getByRole(AriaRole.CHECKBOX).check();
    confirm("Rotate", "Rotated");

    assertThat(card("Token")).containsText(new EventBroker(admin).tenant("acme").token());
    before.publish(EventBroker.event("web1", "shop", "late")).is(401);
  }

  @Test
  void connectionsBridgesUsersAndPermissionsAreManaged() throws Exception {
    start();
    broker.connectAs(MARKUP).consumer("queue:work");

    visit("Connections");
    button(row(MARKUP), "Details").click();
    button(main().locator("tr.detail"), "Close").click();
    confirm("Close", "Closed the consumer.");
    Assertions.assertThat(admin.get("/consumers").ok().number("total")).isZero();
    follow("XA branches");
    assertThat(main()).containsText("No prepared branch");

    menu("Bridges");
    button(main(), "New bridge").click();
    fill("Source", "topic:orders", "Target", "audit");
    button(dialog(), "Create").click();
    assertThat(dialog().getByRole(AriaRole.ALERT)).containsText("queue:NAME");
    fill("Target", "queue:audit");
    confirm("Create", "Created the bridge.");
    assertThat(row("topic:orders")).containsText("queue:audit");

    menu("Users");
    button(main(), "New user").click();
    fill("Name", "ann", "Description", MARKUP);
    confirm("Save", "Done.");
    assertThat(row("ann")).containsText(MARKUP);
    follow("Groups");
    button(row("$admin"), "Members").click();
    fill("Add", "ann");
    confirm("Save", "Saved.");
    assertThat(row("$admin")).containsText("ann");
    follow("Permissions");
    button(main(), "Grant").click();
    fill("Named", "ann", "On", "queue:work");
    confirm("Save", "Done.");
    button(row("browse"), "Revoke").click();
    confirm("Revoke", "Done.");

    Assertions.assertThat(admin.get("/grants").ok().rows("user", "right"))
        .containsExactly("ann receive", "ann send");
  }

  @Test
  void noPageIsWiderThanAPhoneAndTheThemeIsKept() throws Exception {
    start();
    broker.connect().send("queue:" + "long".repeat(50), "wide".repeat(500));
    page.setViewportSize(360, 740);
    visit("Overview");
    button(page.locator("aside"), "Dark").click();
    page.reload();
    assertThat(page.locator("html")).hasAttribute("data-theme", "dark");

    for (String entry : page.getByLabel("Pages").getByRole(AriaRole.LINK).allInnerTexts()) {
      menu(entry);
      assertFits(entry);
    }
    menu("Queues");
    follow("long".repeat(50));
    button(card("Messages"), "Details").click();
    assertFits("a queue");
  }

  @Test
  void aClustersPageShowsItsNodesAndFollowsTheLead(@TempDir Path folder) {
    try (var cluster = new EmbeddedCluster(folder)) {
      cluster.nodes().get(2).write("queues.conf", "> maxmsgs=5");
      cluster.start();
      page.setViewportSize(360, 740);
      page.setDefaultTimeout(Patience.LIMIT_MS / 3.0);
      for (int attempt = 1; ; attempt++) {
        long term = termOf(cluster);
        try {
          handOverTheLead(cluster);
          return;
        } catch (PlaywrightException e) {
          if (attempt == 3 || termOf(cluster) == term) { // An election ends the session.
            throw e;
          }
          page.navigate("about:blank");
          forgetFaults();
        }
      }
    }
  }

  private static long termOf(EmbeddedCluster cluster) {
    return cluster.ask(admin -> admin.get("/cluster")).ok().number("term");
  }

  private void handOverTheLead(EmbeddedCluster cluster) {
    String link = cluster.ask(admin -> admin.post("/links")).ok().text("path");
    page.navigate(cluster.follower().httpUrl() + link);
    page.getByLabel("Pages").getByText("Cluster").click();
    card("Notes").getByText("differs from the leader in queues.conf").first().waitFor();
    Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
    String before = page.url();

    button(card("Nodes"), "Make leader").first().click();
    button(dialog(), "Transfer").click();
    page.getByRole(AriaRole.ALERT).getByText("Go to node").click();

    page.waitForURL(url -> !url.equals(before) && url.endsWith("/#/cluster"));
    page.getByLabel("Password").waitFor();
  }

  private void assertFits(String what) {
    assertThat(main().getByText("Loading…")).hasCount(0);
    Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth"))
        .as("the width of %s", what)
        .isEqualTo(360);
  }

  @Test
  void figuresOfABrokerThatIsGoneSayThatTheyAreOld() throws Exception {
    start();
    broker.connect().send("queue:orders", "one");
    visit("Queues");
    assertThat(row("orders")).isVisible();

    broker.closeClients();
    broker.stop();

    assertThat(main().getByRole(AriaRole.ALERT)).containsText("This is how it was at");
    assertThat(row("orders")).isVisible();
  }
}
