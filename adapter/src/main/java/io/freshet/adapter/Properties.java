package io.freshet.adapter;

import io.freshet.wire.Fields;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Stamp;
import io.freshet.wire.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a receiver is shown as a native message's properties. */
public final class Properties {
  private Properties() {}

  /** In their order. A stamp's name has the broker's value or none, whatever the sender gave. */
  public static Map<String, @Nullable Object> of(byte[] message, Body body) {
    Map<String, @Nullable Object> properties = new LinkedHashMap<>();
    int end = MessageFormat.bodyOffset(message);
    for (int at = MessageFormat.propertiesOffset(message);
        at < end;
        at = Fields.next(message, at)) {
      String name = Fields.name(message, at);
      if (Stamp.ofProperty(name) == null && !properties.containsKey(name)) {
        properties.put(name, Values.objectAt(message, Fields.value(message, at)));
      }
    }
    properties.remove(MessageFormat.COMPRESS_PROPERTY); // The body arrives unpacked.
    for (Stamp stamp : Stamp.values()) {
      String value = stamp.read(message);
      if (value != null) {
        properties.put(stamp.property(), value);
      }
    }
    if (body.fault() != null) {
      properties.put(Body.FAULT_PROPERTY, body.fault());
    }
    return properties;
  }
}
