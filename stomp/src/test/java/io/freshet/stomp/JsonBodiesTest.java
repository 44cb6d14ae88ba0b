package io.freshet.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.adapter.Body;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.MessageFormat;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonBodiesTest {
  private static String thereAndBack(String json, Map<String, String> types)
      throws RefusedException {
    boolean isMap = !json.startsWith("[");
    byte[] values = JsonBodies.read(json.getBytes(UTF_8), isMap, types).toArray();
    int type = isMap ? MessageFormat.BODY_MAP : MessageFormat.BODY_STREAM;
    return new String(JsonBodies.write(new Body(type, false, values, 0, null)), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "[]",
        "{\"é\":\"\\n\\u0000\",\"b\":null}",
        "[false,false,-1,2147483648,0.1,1.0E300]"
      })
  void valuesKeepTheirForm(String json) throws Exception {
    assertThat(thereAndBack(json, Map.of())).isEqualTo(json);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "double|100|100.0",
        "float|\"NaN\"|\"NaN\"",
        "string|1.50|\"1.50\"",
        "long|\"7\"|7",
        "boolean|\"TRUE\"|true",
        "bytes|\"AA==\"|\"AA==\"",
        "int|null|null"
      })
  void aGivenTypeOverridesJsons(String type, String given, String kept) throws Exception {
    assertThat(thereAndBack("[" + given + "]", Map.of("0", type))).isEqualTo("[" + kept + "]");
  }

  @ParameterizedTest
  @CsvSource({
    "byte,128",
    "int,1.5",
    "char,\"ab\"",
    "bytes,\"?\"",
    "boolean,1",
    "float,1e39",
    "double,1e999",
    "date,1"
  })
  void aValueMustFitItsType(String type, String given) {
    assertThatThrownBy(() -> thereAndBack("[" + given + "]", Map.of("0", type)))
        .hasMessageContaining(type);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " ",
        "1",
        "{",
        "[1,",
        "{\"a\"}",
        "{}{}",
        "{\"a\":1,\"a\":2}",
        "{\"\":1}",
        "{\"a\":{}}",
        "[[]]",
        "[1e999]",
        "[NaN]",
        "[\"\\ud800\"]",
        "{\"\\ud800\":1}",
        "\0\0\0{"
      })
  void whatJmsCannotHoldIsRefused(String json) {
    assertThatThrownBy(() -> thereAndBack(json, Map.of())).isInstanceOf(RefusedException.class);
  }
}
