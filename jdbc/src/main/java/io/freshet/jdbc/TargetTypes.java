package io.freshet.jdbc;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.Date;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts a parameter to the SQL type that {@code setObject} was given. */
final class TargetTypes {
  private TargetTypes() {}

  static int codeOf(@Nullable SQLType type) throws SQLException {
    Integer code = type == null ? null : type.getVendorTypeNumber();
    if (code == null) {
      throw Errors.of(Errors.BAD_ARGUMENT, "The type is null, or has no number.");
    }
    return code;
  }

  /** Only decimals have a scale. */
  static Object convert(Object value, int type, int scale) throws SQLException {
    if (type != Types.DECIMAL && type != Types.NUMERIC) {
      return convert(value, type);
    }
    Errors.requireNotNegative(scale, "A scale");
    BigDecimal decimal = Conversions.toDecimal(value);
    return decimal.scale() > scale ? decimal.setScale(scale, RoundingMode.HALF_UP) : decimal;
  }

  static Object convert(Object value, int type) throws SQLException {
    return switch (type) {
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR ->
          toText(value);
      case Types.TINYINT -> Conversions.toByte(value);
      case Types.SMALLINT -> Conversions.toShort(value);
      case Types.INTEGER -> Conversions.toInt(value);
      case Types.BIGINT -> Conversions.toLong(value);
      case Types.REAL -> Conversions.toFloat(value);
      case Types.FLOAT, Types.DOUBLE -> Conversions.toDouble(value);
      case Types.DECIMAL, Types.NUMERIC -> Conversions.toDecimal(value);
      case Types.BIT, Types.BOOLEAN -> Conversions.toBoolean(value);
      case Types.DATE -> toDay(value);
      default -> value;
    };
  }

  /** Any other object's {@code toString} may tell nothing of what it holds. */
  private static String toText(Object value) throws SQLException {
    Object plain = asSqlTime(value);
    if (plain instanceof CharSequence
        || plain instanceof Character
        || plain instanceof Number
        || plain instanceof Boolean
        || plain instanceof byte[]
        || plain instanceof UUID
        || plain instanceof Enum
        || plain instanceof Date
        || plain instanceof Temporal) {
      return Conversions.toText(plain);
    }
    throw Literals.refusal(value.getClass().getSimpleName());
  }

  private static LocalDate toDay(Object value) throws SQLException {
    if (value instanceof Time || value instanceof LocalTime || value instanceof OffsetTime) {
      throw Literals.refusal(value.getClass().getSimpleName());
    }
    Object plain = asSqlTime(value);
    if (plain instanceof Temporal moment && moment.isSupported(ChronoField.EPOCH_DAY)) {
      return LocalDate.from(moment);
    }
    return Conversions.toMoment(plain, ZoneId.systemDefault()).toLocalDate();
  }

  /** A calendar keeps the time of its own zone. */
  @SuppressWarnings("JavaUtilDate") // JDBC takes these types.
  private static Object asSqlTime(Object value) {
    if (value instanceof Calendar calendar) {
      return Timestamp.valueOf(
          calendar.toInstant().atZone(calendar.getTimeZone().toZoneId()).toLocalDateTime());
    }
    if (value instanceof Date date
        && !(date instanceof java.sql.Date || date instanceof Time || date instanceof Timestamp)) {
      return new Timestamp(date.getTime());
    }
    return value;
  }
}
