package io.freshet.system.clients;

import static java.util.stream.Collectors.joining;

import io.freshet.system.fixture.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Builds a live collection from the messages that a peer reports. */
final class Picture {
  private record Row(String key, Map<String, Object> fields) {}

  private final List<String> order = new ArrayList<>();
  private final Map<String, Row> rows = new HashMap<>();
  private boolean synced;

  private Picture() {}

  /** The rows in order, as {@code EUR{BID=1.5} GBP{BID=2.5}}, once the snapshot is complete. */
  static String of(List<String> said) {
    var picture = new Picture();
    said.forEach(line -> picture.apply(Json.parse(line.substring(1, line.length() - 1))));
    return picture.synced
        ? picture.order.stream()
            .map(picture.rows::get)
            .map(row -> row.key() + row.fields())
            .collect(joining(" "))
        : "incomplete";
  }

  private void apply(Json message) {
    if (!message.has("ID")) {
      synced |= message.row("SYNC").equals("true");
      return;
    }
    String id = message.text("ID");
    Map<String, Object> fields = message.object("fields").fields();
    switch (message.row("MSG_TYPE", "STATE")) {
      case "4 -" -> {
        rows.putIfAbsent(id, new Row(message.text("KEY"), new TreeMap<>()));
        order.remove(id);
        order.add(order.indexOf(message.text("PREV_ID")) + 1, id);
      }
      case "1 1" -> rows.put(id, new Row(message.text("KEY"), new TreeMap<>(fields)));
      case "2 -" -> rows.get(id).fields().putAll(fields);
      case "3 5" -> order.remove(id);
      default -> throw new AssertionError("No test publishes " + message);
    }
  }
}
