package io.freshet.events.message;

import static io.freshet.events.message.Samples.GOOD;
import static io.freshet.events.message.Samples.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.freshet.events.message.MessageStream.Form;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageSchemaTest {
  private static final Schema CLIENT = compile(MessageSchema.CLIENT);
  private static final Schema WORKER = compile(MessageSchema.WORKER);
  private static final String JOB = "0b9f3c1e-5d27-4a68-9c40-7e1d2f3a4b5c";
  private static final String FULL =
      Samples.worker(
              Samples.read(with("'native':{}")).entries().get(0).message(), 3, UUID.fromString(JOB))
          .replace('"', '\'');

  private static Schema compile(MessageSchema schema) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(new String(schema.load(), UTF_8));
  }

  private static void assertVerdict(Form form, String text, String field) throws IOException {
    List<?> errors =
        (form == Form.CLIENT ? CLIENT : WORKER)
            .validate(
                text.replace('\'', '"'),
                InputFormat.JSON,
                context -> context.executionConfig(config -> config.formatAssertionsEnabled(true)));
    assertThat(errors.isEmpty()).as("%s %s: %s", form, text, errors).isEqualTo(field == null);
    assertThat(Samples.stream(text, form).get(0).faults())
        .extracting(Fault::field)
        .isEqualTo(field == null ? List.of() : List.of(field));
  }

  /** Each row changes a full worker message, and names the field that each form then refuses. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'native'             | 'other'              |         |
          'host'               | 'x'                  | host    | host
          'h'                  | ''                   | host    | host
          'h'                  | 5                    | host    | host
          'pname'              | 'x'                  | pname   | pname
          'p'                  | 5                    | pname   | pname
          'time'               | 'x'                  | time    | time
          'time'               | 'time':5,'x'         | time    | time
          2024-02-29T10:00:00Z | 2016-12-31T23:59:60Z |         |
          2024                 | 2023                 | time    | time
          T10                  | ` 10`                | time    | time
          :00Z                 | :00                  | time    | time
          {}                   | []                   | native  | native
          {}                   | null                 | native  | native
          'profile'            | 'x'                  |         | profile
          http:                | ``                   | profile | profile
          'profile'            | 'profile':5,'x'      | profile | profile
          'meniscus'           | 'x'                  |         | meniscus
          'meniscus'           | 'meniscus':1,'x'     |         | meniscus
          'correlation'        | 'x'                  |         | meniscus.correlation
          'correlation'        | 'correlation':1,'x'  |         | meniscus.correlation
          'host_id'            | 'x'                  |         | meniscus.correlation.host_id
          :7                   | :'7'                 |         | meniscus.correlation.host_id
          'ep_id'              | 'x'                  |         |
          :3                   | :null                |         | meniscus.correlation.ep_id
          'job_id'             | 'x'                  |         |
          'job_id'             | 'job_id':5,'x'       |         | meniscus.correlation.job_id
          0b9f3c1e             | 0B9F3C1E             |         |
          -4a68                | -1a68                |         | meniscus.correlation.job_id
          -9c40                | -0c40                |         | meniscus.correlation.job_id
          -9c40                | 9c40                 |         | meniscus.correlation.job_id
          """)
  void theSchemasAndTheReaderAgree(String before, String after, String client, String worker)
      throws IOException {
    assertThat(FULL).containsOnlyOnce(before);
    assertVerdict(Form.CLIENT, FULL.replace(before, after), client);
    assertVerdict(Form.WORKER, FULL.replace(before, after), worker);
  }

  @Test
  void bothBoundTheLengthOfAName() throws IOException {
    assertVerdict(Form.CLIENT, GOOD.replace("'h'", "'" + "h".repeat(1024) + "'"), null);
    assertVerdict(Form.CLIENT, GOOD.replace("'h'", "'" + "h".repeat(1025) + "'"), "host");
  }

  @ParameterizedTest
  @CsvSource({
    "urn:acme:web, true",
    "https://u:p@a.example:8/x%2F?y=/?#z, true",
    "file:///x, true",
    "http://[::1]/, true",
    "http://[1:2:3:4:5:6:10.0.0.1], true",
    "http://[v1.a:b], true",
    "http://[1:2:3], false",
    "http://[1::2::3], false",
    "http://[::1.2.3.256], false",
    "http://a:b, false",
    "http://a/%2, false",
    "http://a/é, false",
    "http://a#b#c, false",
    "profiles/web, false"
  })
  void knowsAUri(String text, boolean expected) {
    assertThat(Formats.isUri(text)).isEqualTo(expected);
  }
}
