package io.freshet.stomp;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.freshet.adapter.Body;
import io.freshet.adapter.Utf8;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Fields;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map body as a JSON object, and a stream body as a JSON array. Neither nests. */
final class JsonBodies {
  static final int MAX_FIELDS = 65_536;

  private static final int FIRST_TRY_BYTES = 1 << 20;
  private static final int SLACK_BYTES = 1 << 20;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES) // Clients choose the names.
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private JsonBodies() {}

  /** Types are by a field's name, or by a value's index from 0. */
  static ByteWriter read(byte[] json, boolean isMap, Map<String, String> types)
      throws RefusedException {
    ByteWriter out = new ByteWriter(json.length);
    if (!Utf8.isValid(json, 0, json.length)) {
      throw Types.bad("The body is not UTF-8.");
    }
    try (JsonParser in = JSON.createParser(json)) {
      if (in.nextToken() != (isMap ? JsonToken.START_OBJECT : JsonToken.START_ARRAY)) {
        throw Types.bad(
            isMap
                ? "A map's body must be a JSON object."
                : "A stream's body must be a JSON array.");
      }
      for (int count = 0; !in.nextToken().isStructEnd(); count++) {
        if (count == MAX_FIELDS) {
          throw new RefusedException(
              ErrorCode.LIMIT, "A JSON body may have " + MAX_FIELDS + " values at most.");
        }
        String name = isMap ? readName(in, out) : Integer.toString(count);
        Values.write(out, readValue(in, name, types.get(name)));
      }
      if (in.nextToken() != null) {
        throw Types.bad("The body goes on after its JSON.");
      }
      return out;
    } catch (JsonProcessingException e) {
      // What follows is advice for those who program the parser.
      String fault = e.getOriginalMessage().split(": enable `| \\(not recognized", 2)[0];
      throw Types.bad(
          "The body is not valid JSON: " + fault.substring(0, Math.min(fault.length(), 160)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String readName(JsonParser in, ByteWriter out)
      throws IOException, RefusedException {
    String name = in.currentName();
    if (name.isEmpty() || hasHalfAPair(name)) {
      throw Types.bad("A field's name must not be empty, nor hold half a surrogate pair.");
    }
    out.writeString(name);
    in.nextToken();
    return name;
  }

  private static @Nullable Object readValue(JsonParser in, String name, @Nullable String type)
      throws IOException, RefusedException {
    JsonToken token = in.currentToken();
    if (token.isStructStart()) {
      throw Types.bad(
          "The value of %s is nested, and JMS has no type for that. Send it as a string."
              .formatted(StompFrame.quote(name)));
    }
    if (token == JsonToken.VALUE_STRING && hasHalfAPair(in.getText())) {
      throw Types.bad("The value of " + StompFrame.quote(name) + " holds half a surrogate pair.");
    }
    if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    if (type != null) {
      return Types.parse(name, type, in.getText(), true);
    }
    if (token.isBoolean()) {
      return in.getBooleanValue();
    }
    if (!token.isNumeric()) {
      return in.getText();
    }
    return switch (in.getNumberType()) {
      case INT -> Integer.valueOf(in.getIntValue());
      case LONG -> Long.valueOf(in.getLongValue());
      default -> finite(name, in.getDoubleValue());
    };
  }

  private static Object finite(String name, double number) throws RefusedException {
    if (Double.isInfinite(number)) {
      throw Types.bad("The value of " + StompFrame.quote(name) + " is too large for a double.");
    }
    return number;
  }

  private static boolean hasHalfAPair(String text) {
    return text.codePoints().anyMatch(each -> Character.getType(each) == Character.SURROGATE);
  }

  /** Returns null if the JSON would be far larger than the body, as escapes can make it. */
  static byte @Nullable [] write(Body body) {
    Sink json = new Sink(new byte[Math.min(2 * body.length() + 64, FIRST_TRY_BYTES)]);
    write(body, json);
    if (json.count > 2L * body.length() + SLACK_BYTES) {
      return null;
    }
    if (json.count <= json.bytes.length) {
      return Arrays.copyOf(json.bytes, (int) json.count);
    }
    Sink exact = new Sink(new byte[(int) json.count]);
    write(body, exact);
    return exact.bytes;
  }

  /** Keeps what fits, and counts all. */
  private static final class Sink extends OutputStream {
    final byte[] bytes;
    long count;

    Sink(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public void write(int next) {
      write(new byte[] {(byte) next}, 0, 1);
    }

    @Override
    public void write(byte[] more, int from, int length) {
      if (count + length <= bytes.length) {
        System.arraycopy(more, from, bytes, (int) count, length);
      }
      count += length;
    }
  }

  private static void write(Body body, Sink json) {
    byte[] bytes = body.bytes();
    try (JsonGenerator out = JSON.createGenerator(json)) {
      if (body.type() == MessageFormat.BODY_MAP) {
        out.writeStartObject();
        for (int at = body.from(); at < bytes.length; at = Fields.next(bytes, at)) {
          out.writeFieldName(Fields.name(bytes, at));
          writeValue(out, Values.objectAt(bytes, Fields.value(bytes, at)));
        }
        out.writeEndObject();
      } else {
        out.writeStartArray();
        for (int at = body.from(); at < bytes.length; at = Values.end(bytes, at)) {
          writeValue(out, Values.objectAt(bytes, at));
        }
        out.writeEndArray();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeValue(JsonGenerator out, @Nullable Object value) throws IOException {
    out.writeObject(value instanceof Character ? value.toString() : value);
  }
}
