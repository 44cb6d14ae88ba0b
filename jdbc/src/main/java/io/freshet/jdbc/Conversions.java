package io.freshet.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.Locale;
import java.util.TimeZone;

/** Turns a value that is not NULL into the type that a getter asks for. */
final class Conversions {
  /** Beyond any double, so a longer exponent or number can only be meant to waste time. */
  private static final int MAX_DIGITS = 1100;

  private static final int MAX_SHOWN_CHARACTERS = 40;

  private Conversions() {}

  static String toText(Object value) {
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
  }

  static boolean toBoolean(Object value) throws SQLException {
    if (value instanceof Number number) {
      return number.doubleValue() != 0;
    }
    return switch (value instanceof byte[]
        ? ""
        : value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw refusal(Errors.BAD_CAST, value, "is not a boolean");
    };
  }

  static long toLong(Object value) throws SQLException {
    return toWhole(value, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  static int toInt(Object value) throws SQLException {
    return (int) toWhole(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  static short toShort(Object value) throws SQLException {
    return (short) toWhole(value, Short.MIN_VALUE, Short.MAX_VALUE);
  }

  static byte toByte(Object value) throws SQLException {
    return (byte) toWhole(value, Byte.MIN_VALUE, Byte.MAX_VALUE);
  }

  /** Drops a fraction. */
  private static long toWhole(Object value, long min, long max) throws SQLException {
    boolean fits = true;
    long whole;
    if (ColumnType.of(value).isWhole()) {
      whole = ((Number) value).longValue();
    } else {
      BigInteger integer = toDecimal(value).toBigInteger();
      fits = integer.bitLength() < Long.SIZE;
      whole = integer.longValue();
    }
    if (!fits || whole < min || whole > max) {
      throw refusal(Errors.OUT_OF_RANGE, value, "is not between " + min + " and " + max);
    }
    return whole;
  }

  static double toDouble(Object value) throws SQLException {
    if (ColumnType.of(value).isNumber()) {
      return ((Number) value).doubleValue();
    }
    double number = toDecimal(value).doubleValue();
    if (Double.isInfinite(number)) {
      throw refusal(Errors.OUT_OF_RANGE, value, "is too large for a double");
    }
    return number;
  }

  static float toFloat(Object value) throws SQLException {
    double number = toDouble(value);
    if (Float.isInfinite((float) number) && Double.isFinite(number)) {
      throw refusal(Errors.OUT_OF_RANGE, value, "is too large for a float");
    }
    return (float) number;
  }

  static BigDecimal toDecimal(Object value) throws SQLException {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    String text = value instanceof byte[] ? "" : value.toString().strip();
    BigDecimal decimal;
    try {
      decimal = text.length() > MAX_DIGITS ? null : new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw value instanceof Number
          ? refusal(Errors.OUT_OF_RANGE, value, "is not a finite number")
          : refusal(Errors.BAD_CAST, value, "is not a number");
    }
    if (decimal == null || Math.abs((long) decimal.scale()) > MAX_DIGITS) {
      throw refusal(Errors.OUT_OF_RANGE, value, "has too many digits for a number");
    }
    return decimal;
  }

  static byte[] toBytes(Object value) throws SQLException {
    if (value instanceof byte[] bytes) {
      return bytes.clone();
    }
    if (value instanceof String text) {
      return text.getBytes(UTF_8);
    }
    throw refusal(Errors.BAD_CAST, value, "is neither bytes nor a string");
  }

  /** Reads milliseconds since 1970, or ISO 8601. The zone is for a value that names none. */
  static ZonedDateTime toMoment(Object value, ZoneId zone) throws SQLException {
    if (ColumnType.of(value).isWhole()) {
      return Instant.ofEpochMilli(((Number) value).longValue()).atZone(zone);
    }
    String text = toText(value).strip().replace(' ', 'T');
    try {
      if (!text.contains(":")) {
        return LocalDate.parse(text).atStartOfDay(zone);
      }
      if (!text.contains("T")) {
        text = LocalDate.EPOCH + "T" + text;
      }
      TemporalAccessor parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(text, ZonedDateTime::from, LocalDateTime::from);
      return parsed instanceof ZonedDateTime zoned
          ? zoned.withZoneSameInstant(zone)
          : LocalDateTime.from(parsed).atZone(zone);
    } catch (DateTimeException e) {
      throw refusal(Errors.BAD_DATE, value, "is neither ISO 8601 nor milliseconds since 1970");
    }
  }

  static Date toDate(Object value, ZoneId zone) throws SQLException {
    return new Date(toMs(toMoment(value, zone).toLocalDate().atStartOfDay(zone)));
  }

  static Time toTime(Object value, ZoneId zone) throws SQLException {
    return new Time(toMs(toMoment(value, zone).toLocalTime().atDate(LocalDate.EPOCH).atZone(zone)));
  }

  static Timestamp toTimestamp(Object value, ZoneId zone) throws SQLException {
    ZonedDateTime moment = toMoment(value, zone);
    var timestamp = new Timestamp(toMs(moment));
    timestamp.setNanos(moment.getNano());
    return timestamp;
  }

  private static Calendar toCalendar(Object value, ZoneId zone) throws SQLException {
    return new Calendar.Builder()
        .setTimeZone(TimeZone.getTimeZone(zone))
        .setInstant(toMs(toMoment(value, zone)))
        .build();
  }

  private static long toMs(ZonedDateTime moment) throws SQLException {
    try {
      return moment.toInstant().toEpochMilli();
    } catch (ArithmeticException e) {
      throw refusal(Errors.BAD_DATE, moment, "is too far from 1970");
    }
  }

  static <T> T to(Class<T> type, Object value) throws SQLException {
    ZoneId zone = ZoneId.systemDefault();
    return type.cast(
        switch (type.getName()) {
          case "java.lang.Object" -> value instanceof byte[] bytes ? bytes.clone() : value;
          case "java.lang.String" -> toText(value);
          case "java.lang.Boolean" -> toBoolean(value);
          case "java.lang.Byte" -> toByte(value);
          case "java.lang.Short" -> toShort(value);
          case "java.lang.Integer" -> toInt(value);
          case "java.lang.Long" -> toLong(value);
          case "java.lang.Float" -> toFloat(value);
          case "java.lang.Double" -> toDouble(value);
          case "java.lang.Number" -> value instanceof Number ? value : toDecimal(value);
          case "java.math.BigDecimal" -> toDecimal(value);
          case "java.math.BigInteger" -> toDecimal(value).toBigInteger();
          case "[B" -> toBytes(value);
          case "java.sql.Date" -> toDate(value, zone);
          case "java.sql.Time" -> toTime(value, zone);
          case "java.sql.Timestamp", "java.util.Date" -> toTimestamp(value, zone);
          case "java.time.Instant" -> toMoment(value, zone).toInstant();
          case "java.time.LocalDate" -> toMoment(value, zone).toLocalDate();
          case "java.time.LocalTime" -> toMoment(value, zone).toLocalTime();
          case "java.time.LocalDateTime" -> toMoment(value, zone).toLocalDateTime();
          case "java.time.OffsetDateTime" -> toMoment(value, zone).toOffsetDateTime();
          case "java.time.OffsetTime" -> toMoment(value, zone).toOffsetDateTime().toOffsetTime();
          case "java.util.Calendar" -> toCalendar(value, zone);
          case "java.time.ZonedDateTime" -> toMoment(value, zone);
          default -> throw Errors.unsupported("A conversion to " + type.getName());
        });
  }

  private static SQLException refusal(String state, Object value, String fault) {
    String text = toText(value);
    String shown =
        text.length() > MAX_SHOWN_CHARACTERS ? text.substring(0, MAX_SHOWN_CHARACTERS) + "…" : text;
    return Errors.of(state, "The value \"" + shown + "\" " + fault + ".");
  }
}
