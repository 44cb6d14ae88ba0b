package io.freshet.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a column of the current row as the type that is asked for. */
abstract class TypedResultSet extends LabelledResultSet {
  /** The value as the broker sent it. */
  abstract @Nullable Object value(int column) throws SQLException;

  abstract Columns columns() throws SQLException;

  @Override
  public final @Nullable String getString(int column) throws SQLException {
    return getObject(column, String.class);
  }

  @Override
  public final @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  public final boolean getBoolean(int column) throws SQLException {
    Object value = value(column);
    return value != null && Conversions.toBoolean(value);
  }

  @Override
  public final byte getByte(int column) throws SQLException {
    Object value = value(column);
    return value == null ? 0 : Conversions.toByte(value);
  }

  @Override
  public final short getShort(int column) throws SQLException {
    Object value = value(column);
    return value == null ? 0 : Conversions.toShort(value);
  }

  @Override
  public final int getInt(int column) throws SQLException {
    Object value = value(column);
    return value == null ? 0 : Conversions.toInt(value);
  }

  @Override
  public final long getLong(int column) throws SQLException {
    Object value = value(column);
    return value == null ? 0 : Conversions.toLong(value);
  }

  @Override
  public final float getFloat(int column) throws SQLException {
    Object value = value(column);
    return value == null ? 0 : Conversions.toFloat(value);
  }

  @Override
  public final double getDouble(int column) throws SQLException {
    Object value = value(column);
    return value == null ? 0 : Conversions.toDouble(value);
  }

  @Override
  public final @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    return getObject(column, BigDecimal.class);
  }

  @Deprecated
  @Override
  public final @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
    BigDecimal value = getBigDecimal(column);
    return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  public final byte @Nullable [] getBytes(int column) throws SQLException {
    return getObject(column, byte[].class);
  }

  @Override
  public final @Nullable Date getDate(int column) throws SQLException {
    return getDate(column, null);
  }

  @Override
  public final @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    Object value = value(column);
    return value == null ? null : Conversions.toDate(value, zone(calendar));
  }

  @Override
  public final @Nullable Time getTime(int column) throws SQLException {
    return getTime(column, null);
  }

  @Override
  public final @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    Object value = value(column);
    return value == null ? null : Conversions.toTime(value, zone(calendar));
  }

  @Override
  public final @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getTimestamp(column, null);
  }

  @Override
  public final @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    Object value = value(column);
    return value == null ? null : Conversions.toTimestamp(value, zone(calendar));
  }

  @Override
  public final @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public final @Nullable InputStream getAsciiStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new ByteArrayInputStream(text.getBytes(US_ASCII));
  }

  @Override
  public final @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public final @Nullable Reader getNCharacterStream(int column) throws SQLException {
    return getCharacterStream(column);
  }

  @Override
  public final @Nullable Object getObject(int column) throws SQLException {
    return getObject(column, columns().get(column).type().javaClass);
  }

  @Override
  public final @Nullable Object getObject(int column, Map<String, Class<?>> types)
      throws SQLException {
    return getObject(column);
  }

  @Override
  public final <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    Errors.requireNotNull(type, "The type");
    Object value = value(column);
    return value == null ? null : Conversions.to(type, value);
  }

  @Deprecated
  @Override
  public final InputStream getUnicodeStream(int column) throws SQLException {
    throw Errors.unsupported("getUnicodeStream");
  }

  @Override
  public final Ref getRef(int column) throws SQLException {
    throw Errors.unsupported("The type Ref");
  }

  @Override
  public final Blob getBlob(int column) throws SQLException {
    throw Errors.unsupported("The type Blob");
  }

  @Override
  public final Clob getClob(int column) throws SQLException {
    throw Errors.unsupported("The type Clob");
  }

  @Override
  public final NClob getNClob(int column) throws SQLException {
    throw Errors.unsupported("The type NClob");
  }

  @Override
  public final Array getArray(int column) throws SQLException {
    throw Errors.unsupported("The type Array");
  }

  @Override
  public final URL getURL(int column) throws SQLException {
    throw Errors.unsupported("The type URL");
  }

  @Override
  public final RowId getRowId(int column) throws SQLException {
    throw Errors.unsupported("The type RowId");
  }

  @Override
  public final SQLXML getSQLXML(int column) throws SQLException {
    throw Errors.unsupported("The type SQLXML");
  }

  private static ZoneId zone(@Nullable Calendar calendar) {
    return calendar == null ? ZoneId.systemDefault() : calendar.getTimeZone().toZoneId();
  }
}
