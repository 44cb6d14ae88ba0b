package io.freshet.events.opensearch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.freshet.events.flow.TenantKey;
import io.freshet.wire.ByteWriter;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** The request and the answer of OpenSearch's bulk API. */
final class Bulk {
  static final String PATH =
      "/_bulk?filter_path=items.*.status,items.*.error.type,items.*.error.reason";

  private static final JsonFactory JSON = new JsonFactory();
  private static final DateTimeFormatter DAY =
      DateTimeFormatter.ofPattern("uuuu.MM.dd", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** What became of one document. The type and the reason are empty unless it failed. */
  record Result(int status, String type, String reason) {
    /** It was created, or is there already, or an ingest pipeline has dropped it, which is 200. */
    boolean isSettled() {
      return status / 100 == 2 || status == 409;
    }
  }

  private Bulk() {}

  /** A document's index and id follow from its event alone, so a repeat meets its original. */
  static ByteWriter request(TenantKey tenant, List<Document> documents) {
    String index =
        "{\"create\":{\"_index\":\"freshet-events-%s-%d-"
            .formatted(tenant.id().toLowerCase(Locale.ROOT), tenant.serial());
    String id = "\",\"_id\":\"" + HexFormat.of().toHexDigits(tenant.fingerprint()) + "-";
    ByteWriter out = new ByteWriter(4096);
    for (Document document : documents) {
      String action =
          index
              + DAY.format(Instant.ofEpochMilli(document.event().arrivedMs()))
              + id
              + HexFormat.of().toHexDigits(document.event().sequence())
              + "\"}}\n";
      out.writeRaw(action.getBytes(US_ASCII));
      int start = out.size();
      document.writeTo(out);
      byte[] bytes = out.array();
      for (int i = start; i < out.size(); i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r') { // In JSON they can only be white space.
          bytes[i] = ' ';
        }
      }
      out.writeByte('\n');
    }
    return out;
  }

  /** One for each document, in order. */
  static List<Result> results(byte[] answer) throws IOException {
    List<Result> results = new ArrayList<>();
    int status = 0;
    String type = "";
    String reason = "";
    try (JsonParser in = JSON.createParser(answer)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        String name = String.valueOf(in.currentName());
        if (token == JsonToken.VALUE_NUMBER_INT && name.equals("status")) {
          status = in.getIntValue();
        } else if (token == JsonToken.VALUE_STRING && name.equals("type")) {
          type = in.getText();
        } else if (token == JsonToken.VALUE_STRING && name.equals("reason")) {
          reason = Cluster.line(in.getText());
        } else if (token == JsonToken.END_OBJECT && name.equals("create")) {
          results.add(new Result(status, type, reason));
          status = 0;
          type = "";
          reason = "";
        }
      }
    }
    return results;
  }
}
