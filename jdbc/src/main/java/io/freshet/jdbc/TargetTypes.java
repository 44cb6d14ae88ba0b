package io.freshet.jdbc;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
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
          Conversions.toText(value);
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Conversions.toLong(value);
      case Types.REAL -> Conversions.toFloat(value);
      case Types.FLOAT, Types.DOUBLE -> Conversions.toDouble(value);
      case Types.DECIMAL, Types.NUMERIC -> Conversions.toDecimal(value);
      case Types.BIT, Types.BOOLEAN -> Conversions.toBoolean(value);
      case Types.DATE -> toDay(value);
      default -> value;
    };
  }

  private static Object toDay(Object value) {
    if (value instanceof Timestamp timestamp) {
      return timestamp.toLocalDateTime().toLocalDate();
    }
    return value instanceof LocalDateTime moment ? moment.toLocalDate() : value;
  }
}
