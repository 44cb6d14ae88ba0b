package io.freshet.system.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jms.FreshetXAConnectionFactory;
import io.freshet.server.internal.config.Sources;
import io.freshet.server.internal.runtime.Node;
import io.freshet.system.fixture.AdminRoutes;
import io.freshet.system.fixture.AdminRoutes.Answer;
import io.freshet.system.fixture.EventBroker;
import io.freshet.system.fixture.Json;
import io.freshet.system.fixture.Patience;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds {@code openapi.yaml} to the code. A new route needs an entry there, and a call here. */
class OpenApiTest extends WithRoutes {
  private static final String TENANT = "/v1/tenant/acme";
  private static final String CLUSTER = "/api/v1/cluster";

  private Description description;

  /** Takes the method, the path and the body. A path with no leading slash is under /api/v1. */
  private Answer call(AdminRoutes caller, String request) {
    String[] parts = request.split(" ", 3);
    String path = parts[1].startsWith("/") ? parts[1] : "/api/v1/" + parts[1];
    return description.call(caller, parts[0], path, parts.length == 3 ? parts[2] : "");
  }

  private Answer call(String request) {
    return call(admin, request);
  }

  private void callEach(String requests) {
    requests.lines().forEach(this::call);
  }

  private String firstId(String list) {
    return call("GET " + list).ok().objects("items").get(0).text("id");
  }

  @Test
  void exactlyTheRoutesOfTheCodeAreDescribed(@TempDir Path data) {
    Sources sources = new Sources();
    Map.of("data", data.toString(), "listen", "tcp://127.0.0.1:0", "http", "127.0.0.1:0")
        .forEach(sources::set);
    Node node = Node.start(sources);
    try {
      assertThat(new Description(AdminRoutes.withToken(node.httpUrl(), data)).routeNames())
          .containsExactlyInAnyOrderElementsOf(node.routeNames());
    } finally {
      node.stop();
    }
  }

  @Test
  void everyRouteTakesAndAnswersWhatIsDescribed() throws JMSException, XAException {
    broker.set("events_disk_reserve", 0);
    start();
    description = new Description(admin);
    callDestinations();
    callAccounts();
    callClients();
    callConsoleAndBackups();
    callEvents();
    var described = description.described();
    described.keySet().removeIf(name -> name.contains(CLUSTER));
    described.remove("GET /ws"); // It takes only a handshake, which StompWebSocketTest makes.
    assertThat(description.taken()).containsExactlyInAnyOrderEntriesOf(described);
    assertThat(admin.get("/cluster").fails(404)).contains("not in a cluster");
  }

  private void callDestinations() {
    callEach(
        """
        POST queues {`name`: `q`, `properties`: `maxmsgs=9`}
        POST topics {`name`: `t`}
        PATCH queues/q {`add`: `exclusive`}
        PATCH topics/t {`set`: `maxmsgs=9`}
        POST durables {`name`: `d`, `topic`: `t`, `clientId`: `c`, `selector`: `n = 1`}
        POST bridges {`source`: `topic:t`, `target`: `queue:q`, `selector`: `n = 1`, `onFull`: `drop`}
        POST queues/q/messages {`text`: `a`, `timeToLiveMs`: 999999, `correlationId`: `c`, `type`: `t`}
        POST queues/q/messages {`base64`: `AQ==`}
        POST topics/t/messages {`fields`: {`a`: null}, `properties`: {`n`: 1}}
        POST topics/live.fx.EUR/messages {`fields`: {`bid`: 1.5}}
        POST queues/$sys.undelivered/messages
        GET queues
        GET queues?limit=1
        GET queues/q
        GET topics
        GET topics/t
        GET durables
        GET durables/d
        GET bridges
        GET queues/q/messages
        GET durables/d/messages
        GET tables
        GET live?topic=live.fx
        GET attention
        GET server
        GET openapi.yaml
        GET /metrics
        GET /health
        GET /health/live
        POST queues/q/move {`limit`: 1}
        POST durables/d/move {`target`: `q`}
        POST queues/q/purge
        POST topics/t/purge
        POST durables/d/purge
        DELETE bridges/topic:t/queue:q
        DELETE durables/d
        DELETE topics/t
        DELETE queues/q
        POST reload
        POST import {`declarations`: [{`type`: `user`, `name`: `old`}]}
        POST factories {`name`: `f`, `url`: `tcp://127.0.0.1:1`, `clientId`: `c`}
        GET factories
        GET factories/f
        DELETE factories/f
        """);
    Patience.await().until(() -> !call("GET overview").ok().objects("samples").isEmpty());
  }

  private void callAccounts() {
    callEach(
        """
        POST users {`name`: `ann`}
        PATCH users/ann {`description`: `Ann`}
        POST groups {`name`: `g`}
        PATCH groups/g {`add`: [`ann`]}
        POST grants {`group`: `g`, `destination`: `topic:t`, `rights`: [`all`]}
        POST roles {`user`: `ann`, `role`: `viewer`}
        GET users
        GET users/ann
        GET groups
        GET groups/g
        GET grants
        GET roles
        POST roles/revoke {`user`: `ann`, `role`: `viewer`}
        POST grants/revoke {`group`: `g`, `destination`: `topic:t`, `rights`: [`all`]}
        DELETE groups/g
        DELETE users/ann
        """);
  }

  private void callClients() throws JMSException, XAException {
    try (XAConnection connection =
        new FreshetXAConnectionFactory(broker.url()).createXAConnection()) {
      XASession session = connection.createXASession();
      for (String decision : List.of("commit", "rollback")) {
        var branch = new ClientRoutesTest.Branch(decision.length());
        session.getXAResource().start(branch, XAResource.TMNOFLAGS);
        session.createProducer(session.createQueue("xa")).send(session.createMessage());
        session.getXAResource().end(branch, XAResource.TMSUCCESS);
        session.getXAResource().prepare(branch);
        call("GET attention");
        call("POST branches/" + firstId("branches") + "/" + decision);
      }
    }
    Patience.await().until(() -> admin.get("/connections").ok().number("total") == 0);
    broker.logIn("ann", "any", "c", Session.AUTO_ACKNOWLEDGE).durable("t", "d", "n = 1");
    call("DELETE consumers/" + firstId("consumers"));
    call("DELETE connections/" + firstId("connections"));
  }

  private void callConsoleAndBackups() {
    Json backup = call("POST backups").ok();
    String file = backup.objects("files").get(0).text("name");
    call("POST backups/" + backup.text("id") + "/read {`file`: `" + file + "`}");
    call("DELETE backups/" + backup.text("id"));

    broker
        .file("users.conf", "mon:pass:")
        .file("acl.conf", "ADMIN USER=mon PERM=view-all")
        .reload();
    call("POST sessions {`user`: `mon`, `password`: `pass`}");
    String link = call("POST links").ok().text("path").replace("/#link=", "");
    String token = call("POST sessions {`link`: `" + link + "`}").ok().text("token");
    AdminRoutes browser = admin.with("Authorization", "Bearer " + token);
    call(browser, "GET sessions/current");
    call(browser, "DELETE sessions/current");
    call("GET /");
    call("GET /console/app.js");
    call("GET /console/core/api.js");
  }

  private void callEvents() {
    call("POST /v1/tenant {`tenant_id`: `acme`}");
    call("PUT " + TENANT + " {`register_hosts`: true}");
    call("POST " + TENANT + "/token {`invalidate_now`: false}");
    String token = call("GET " + TENANT + "/token").ok().object("token").text("valid");
    AdminRoutes publisher = admin.with("Authorization", null).with("MESSAGE-TOKEN", token);
    call(publisher, "HEAD " + TENANT + "/token");
    callPart("hosts", "{`hostname`: `db1`, `ip_address_v4`: `192.0.2.1`}");
    callPart("profiles", "{`name`: `web`}");
    callPart("producers", "{`name`: `cron`}");
    call("POST " + TENANT + "/producers {`name`: `shop`, `durable`: true}");

    String publish = "POST " + TENANT + "/publish ";
    String durable = EventBroker.event("web1", "shop", "paid");
    call(publisher, publish + EventBroker.event("web1", "cron", "ran")).is(204);
    call(publisher, publish + "[" + durable + ", {}]").is(200);
    String job = call(publisher, publish + durable).json(202).text("job_id");
    Patience.await()
        .until(() -> call("GET " + TENANT + "/jobs/" + job).ok().text("indexed").equals("true"));
    for (String path : List.of("", "/rejects", "/events?limit=1", "/events/counts?by=host")) {
      call("GET " + TENANT + path);
    }
    call("GET /v1/tenant");
    call("GET /v1/schemas/client-message");
    call("GET /v1/schemas/worker-message");
    call("DELETE " + TENANT);
  }

  private void callPart(String kind, String body) {
    String path = call("POST " + TENANT + "/" + kind + " " + body).header("Location");
    call("PUT " + path + " " + body);
    call("GET " + path);
    call("GET " + TENANT + "/" + kind);
    call("DELETE " + path);
  }
}
