package io.freshet.system.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Certified;
import io.freshet.system.fixture.Json;
import io.freshet.system.fixture.Messages;
import jakarta.jms.MessageConsumer;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The values of {@code events_index} other than the default, with no real OpenSearch. */
class IndexElsewhereTest extends WithJobs {
  private static final Certified AUTHORITY = Certified.root("search");
  private static final List<String> TEXTS = Messages.numbers(0, 20);

  private MockOpenSearch mock;

  @BeforeEach
  void startMock() throws Exception {
    mock = new MockOpenSearch(AUTHORITY.issue("node").context(AUTHORITY));
  }

  @AfterEach
  void closeMock() {
    mock.close();
  }

  @Test
  void eventsWaitOutEachKindOfRefusal() {
    mock.authorization = "Basic another";
    start(
        "acme",
        "events_index",
        mock.url(),
        "events_index_user",
        "freshet",
        "events_index_password",
        "open:sesame",
        "events_index_trusted",
        AUTHORITY.certificateFile(scratch));
    String job = publishTexts(TEXTS);
    awaitLog("with 401");
    assertThat(broker.program().err()).contains("events_index_user").doesNotContain("sesame");

    mock.verdict = text -> 429;
    mock.authorization =
        "Basic " + Base64.getEncoder().encodeToString("freshet:open:sesame".getBytes(UTF_8));
    awaitLog("refuses events with 429 mock: not now");
    assertThat(status(job)).isEqualTo("stored");

    mock.verdict = text -> 201;
    awaitIndexed(job);
    assertThat(mock.stored()).containsExactlyInAnyOrderElementsOf(TEXTS);

    mock.offered.clear();
    mock.mostDocuments = 3;
    mock.verdict =
        text -> text.equals("busy") && Collections.frequency(mock.offered, text) == 1 ? 429 : 201;
    List<String> more = List.of("a", "b", "c", "busy", "d", "e", "f", "g");
    awaitIndexed(publishTexts(more));
    assertThat(mock.stored()).hasSize(TEXTS.size() + more.size()).containsAll(more);
    assertThat(mock.offered).containsExactly("a", "b", "c", "busy", "d", "e", "f", "g", "busy");

    // An ingest pipeline answers 200 for what it drops.
    mock.offered.clear();
    mock.verdict = text -> text.equals("noise") ? 200 : 201;
    awaitIndexed(publishTexts(List.of("noise", "h")));
    assertThat(mock.offered).containsExactly("noise", "h");

    mock.mostDocuments = 0;
    String large = publishTexts(List.of("large"));
    awaitLog("Raise its http.max_content_length");
    mock.mostDocuments = 1;
    awaitIndexed(large);
    assertThat(mock.stored()).contains("large");

    // A circuit breaker never lets this bulk through, however often it comes.
    mock.offered.clear();
    mock.tooMany = 429;
    mock.mostDocuments = 2;
    List<String> heavy = List.of("p", "q", "r", "s", "t", "u", "v", "w");
    awaitIndexed(publishTexts(heavy));
    assertThat(mock.offered).containsExactlyElementsOf(heavy);
    awaitLog("a bulk request with 429");
  }

  @Test
  void anUntrustedServerGetsNothing() {
    start(
        "acme",
        "events_index",
        mock.url(),
        "events_index_trusted",
        Certified.root("other").certificateFile(scratch));
    String job = publishTexts(TEXTS);
    awaitLog("SSLHandshakeException");
    assertThat(mock.offered).isEmpty();
    assertThat(status(job)).isEqualTo("stored");
  }

  @Test
  @Tag("ci")
  void aTrustedCertificateOfAnotherHostIsRefused() throws Exception {
    Certified stranger = AUTHORITY.request("node").host("other.invalid").signed();
    try (var impostor = new MockOpenSearch(stranger.context(AUTHORITY))) {
      start(
          "acme",
          "events_index",
          impostor.url(),
          "events_index_trusted",
          AUTHORITY.certificateFile(scratch));
      publishTexts(TEXTS);
      awaitLog("SSLHandshakeException");
      assertThat(impostor.offered).isEmpty();
    }
  }

  @Test
  void offOnlyRoutes() throws Exception {
    start("acme", "events_index", "off");
    MessageConsumer subscriber = broker.connect().consumer("topic:events.acme");

    String job = publishTexts(TEXTS);

    assertThat(Messages.take(subscriber, TEXTS.size()))
        .map(text -> Json.parse(text).text("msg"))
        .isEqualTo(TEXTS);
    assertThat(status(job)).isEqualTo("routed");
    assertThat(tenant.get("/events").fails(501)).contains("events_index");
  }
}
