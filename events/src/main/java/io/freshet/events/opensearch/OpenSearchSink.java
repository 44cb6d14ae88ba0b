package io.freshet.events.opensearch;

import io.freshet.events.flow.EventSink;
import io.freshet.events.flow.StoredEvent;
import io.freshet.events.flow.TenantKey;
import io.freshet.events.opensearch.Bulk.Result;
import io.freshet.events.opensearch.Cluster.Answer;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Indexes in OpenSearch. A document is only ever created, under an id of its event's, so a repeat
 * changes nothing. It never deletes there: retention is the cluster's own.
 */
public final class OpenSearchSink implements EventSink {
  private static final String TEMPLATE_PATH = "/_index_template/freshet-events";
  private static final String JSON = "application/json";

  /** A cluster can come back empty between two bulks, but not as quickly as this. */
  private static final long TEMPLATE_TRUST_NS = TimeUnit.SECONDS.toNanos(1);

  private final Cluster cluster;

  /** They spare a retry what is known to be there. After a restart OpenSearch drops the repeats. */
  private final Map<TenantKey, Long> marks = new ConcurrentHashMap<>();

  private final Map<TenantKey, BulkSize> sizes = new ConcurrentHashMap<>();

  private volatile long templateDueNs = System.nanoTime();

  public OpenSearchSink(Cluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public long mark(TenantKey tenant) {
    return marks.getOrDefault(tenant, 0L);
  }

  @Override
  public void add(TenantKey tenant, List<StoredEvent> events) throws IOException {
    BulkSize size = sizeFor(tenant);
    for (int from = 0; from < events.size(); ) {
      int to = from + Math.min(size.mostDocuments(), events.size() - from);
      addBulk(tenant, events.subList(from, to));
      size.onTaken();
      from = to;
    }
  }

  private BulkSize sizeFor(TenantKey tenant) {
    return sizes.computeIfAbsent(tenant, key -> new BulkSize());
  }

  private void addBulk(TenantKey tenant, List<StoredEvent> events) throws IOException {
    List<Document> left = events.stream().map(event -> new Document(event, null)).toList();
    while (!left.isEmpty()) {
      ensureTemplate();
      left = send(tenant, left);
    }
    marks.put(tenant, events.get(events.size() - 1).sequence());
  }

  /** A template that is there already stays, with whatever its operator has changed. */
  private void ensureTemplate() throws IOException {
    if (System.nanoTime() - templateDueNs < 0) {
      return;
    }
    Answer answer = cluster.call("HEAD", TEMPLATE_PATH, JSON, Bytes.EMPTY, 0);
    if (answer.status() == 404) {
      try (InputStream in = OpenSearchSink.class.getResourceAsStream("template.json")) {
        byte[] template = Objects.requireNonNull(in).readAllBytes();
        answer = cluster.call("PUT", TEMPLATE_PATH, JSON, template, template.length);
      }
    }
    if (answer.status() != 200) {
      throw cluster.refusal("the request for the index template", answer);
    }
    templateDueNs = System.nanoTime() + TEMPLATE_TRUST_NS;
  }

  /** Returns what to send again at once. If nothing has come of it, it throws. */
  private List<Document> send(TenantKey tenant, List<Document> documents) throws IOException {
    ByteWriter request = Bulk.request(tenant, documents);
    Answer answer =
        cluster.call("POST", Bulk.PATH, "application/x-ndjson", request.array(), request.size());
    if (answer.status() == 413) {
      if (documents.size() == 1) {
        throw new IOException(
            "OpenSearch refuses one event of %d bytes as too large (413). Raise its http.max_content_length."
                .formatted(request.size()));
      }
      int half = documents.size() / 2;
      List<Document> again = new ArrayList<>(send(tenant, documents.subList(0, half)));
      again.addAll(send(tenant, documents.subList(half, documents.size())));
      return again;
    }
    if (answer.status() == 429) {
      sizeFor(tenant).onRefused(documents.size()); // For the retry, which follows a pause.
    }
    List<Result> results = answer.status() == 200 ? Bulk.results(answer.body()) : List.of();
    if (results.size() != documents.size()) {
      throw cluster.refusal("a bulk request", answer);
    }
    List<Document> again = new ArrayList<>();
    int unchanged = 0;
    for (int i = 0; i < results.size(); i++) {
      Result result = results.get(i);
      Document document = documents.get(i);
      if (result.isSettled()) {
        continue;
      }
      if (blamesContent(result) && document.refusal() == null) {
        again.add(new Document(document.event(), result.reason()));
      } else {
        again.add(document);
        unchanged++;
      }
    }
    if (unchanged == documents.size()) {
      Result first = results.get(0);
      throw new IOException(
          "OpenSearch refuses events with %d %s: %s"
              .formatted(first.status(), Cluster.line(first.type()), first.reason()));
    }
    return again;
  }

  /** A closed index or a cluster out of shards is a 400 too, and no fault of the event's. */
  private static boolean blamesContent(Result result) {
    return result.status() == 400
        && !result.type().matches("index_closed_exception|validation_exception|invalid_index.*");
  }

  /** OpenSearch has synced what it confirmed, unless its operator has said otherwise. */
  @Override
  public void commit(TenantKey tenant) {}

  @Override
  public void tend(TenantKey tenant, long oldestMs, long roomBytes) {}

  @Override
  public void drop(TenantKey tenant) {
    marks.remove(tenant);
    sizes.remove(tenant);
  }

  @Override
  public void keepOnly(Set<TenantKey> tenants) {}

  @Override
  public void close() {}
}
