package io.freshet.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.StringReader;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConversionTablesTest {
  private static final Timestamp NOON = Timestamp.valueOf("2024-02-29 12:30:00");
  private static final Calendar FAR_EAST =
      GregorianCalendar.from(ZonedDateTime.parse("2024-02-29T12:30+14:00"));

  private static String literal(Object value, int type) throws SQLException {
    return Literals.of(TargetTypes.convert(value, type));
  }

  private static void assertRefused(String state, Object value, int type) {
    assertThatExceptionOfType(SQLException.class)
        .isThrownBy(() -> literal(value, type))
        .extracting(SQLException::getSQLState)
        .isEqualTo(state);
  }

  @Test
  void aWholeNumberMustFitItsType() throws Exception {
    assertThat(literal("127", Types.TINYINT)).isEqualTo("127");
    assertRefused("22003", 128, Types.TINYINT);
    assertRefused("22003", 1 << 15, Types.SMALLINT);
    assertRefused("22003", 1L << 31, Types.INTEGER);
    assertThat(literal(1L << 31, Types.BIGINT)).isEqualTo("2147483648");
  }

  @Test
  void whateverHasADayBecomesADate() throws Exception {
    for (Object value :
        List.of(
            "2024-02-29",
            "2024-02-29 12:30:00",
            NOON,
            NOON.toLocalDateTime(),
            Date.valueOf("2024-02-29"),
            LocalDate.parse("2024-02-29"),
            java.util.Date.from(NOON.toInstant()),
            FAR_EAST,
            OffsetDateTime.parse("2024-02-29T00:30+14:00"))) {
      assertThat(literal(value, Types.DATE)).as("%s", value).isEqualTo("'2024-02-29'");
    }
    assertRefused("22007", "2023-02-29", Types.DATE);
    assertRefused("22007", true, Types.DATE);
    assertRefused("0A000", LocalTime.NOON, Types.DATE);
  }

  @Test
  void textIsWhatAValueHolds() throws Exception {
    for (Object value : List.of(NOON, java.util.Date.from(NOON.toInstant()), FAR_EAST)) {
      assertThat(literal(value, Types.VARCHAR)).isEqualTo("'2024-02-29 12:30:00.0'");
    }
    assertRefused("0A000", new StringReader("text"), Types.VARCHAR);
    assertRefused("0A000", new char[] {'a'}, Types.VARCHAR);
  }

  @Test
  void gettersKnowCalendarsAndTimesWithAnOffset() throws Exception {
    assertThat(Conversions.to(Calendar.class, "2024-02-29T10:00+01:00").toInstant())
        .isEqualTo(Instant.parse("2024-02-29T09:00:00Z"));
    assertThat(
            Conversions.to(OffsetTime.class, "12:30+01:00").withOffsetSameInstant(ZoneOffset.UTC))
        .isEqualTo(OffsetTime.parse("11:30Z"));
    assertThat(Conversions.to(LocalTime.class, "12:30:05")).isEqualTo("12:30:05");
  }
}
