package io.freshet.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The names in the output of {@code --json}, which scripts rely on. */
final class JsonNames {
  private JsonNames() {}

  /** Each as its path from its line's top, such as {@code damage/file}, with no array index. */
  static List<String> of(String lines) {
    List<String> names = new ArrayList<>();
    try (JsonParser in = new JsonFactory().createParser(lines)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.FIELD_NAME) {
          String path = in.getParsingContext().pathAsPointer().toString();
          names.add(path.replaceAll("/\\d+(?=/)", "").substring(1));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return names;
  }
}
