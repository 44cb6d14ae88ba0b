package io.freshet.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Leads each way to set a parameter to {@link #setObject(int, Object)}, or refuses it. */
abstract class ParameterSetters extends FreshetStatement implements PreparedStatement {
  ParameterSetters(FreshetConnection connection, Link link, int resultType) {
    super(connection, link, resultType);
  }

  @Override
  public abstract void setObject(int index, @Nullable Object value) throws SQLException;

  @Override
  public final void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setBytes(int index, byte @Nullable [] value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setDate(int index, @Nullable Date value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setTime(int index, @Nullable Time value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setAsciiStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    throw Literals.refusal("InputStream");
  }

  @Deprecated
  @Override
  public final void setUnicodeStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    throw Literals.refusal("InputStream");
  }

  @Override
  public final void setBinaryStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    throw Literals.refusal("InputStream");
  }

  @Override
  public final void setCharacterStream(int index, @Nullable Reader value, int length)
      throws SQLException {
    throw Literals.refusal("Reader");
  }

  @Override
  public final void setRef(int index, @Nullable Ref value) throws SQLException {
    throw Literals.refusal("Ref");
  }

  @Override
  public final void setBlob(int index, @Nullable Blob value) throws SQLException {
    throw Literals.refusal("Blob");
  }

  @Override
  public final void setClob(int index, @Nullable Clob value) throws SQLException {
    throw Literals.refusal("Clob");
  }

  @Override
  public final void setArray(int index, @Nullable Array value) throws SQLException {
    throw Literals.refusal("Array");
  }

  @Override
  public final void setDate(int index, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(
        index,
        value == null || calendar == null
            ? value
            : LocalDate.ofInstant(
                Instant.ofEpochMilli(value.getTime()), calendar.getTimeZone().toZoneId()));
  }

  @Override
  public final void setTime(int index, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setURL(int index, @Nullable URL value) throws SQLException {
    throw Literals.refusal("URL");
  }

  @Override
  public final void setRowId(int index, @Nullable RowId value) throws SQLException {
    throw Literals.refusal("RowId");
  }

  @Override
  public final void setNString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public final void setNCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    throw Literals.refusal("Reader");
  }

  @Override
  public final void setNClob(int index, @Nullable NClob value) throws SQLException {
    throw Literals.refusal("NClob");
  }

  @Override
  public final void setClob(int index, @Nullable Reader value, long length) throws SQLException {
    throw Literals.refusal("Reader");
  }

  @Override
  public final void setBlob(int index, @Nullable InputStream value, long length)
      throws SQLException {
    throw Literals.refusal("InputStream");
  }

  @Override
  public final void setNClob(int index, @Nullable Reader value, long length) throws SQLException {
    throw Literals.refusal("Reader");
  }

  @Override
  public final void setSQLXML(int index, @Nullable SQLXML value) throws SQLException {
    throw Literals.refusal("SQLXML");
  }

  @Override
  public final void setAsciiStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    throw Literals.refusal("InputStream");
  }

  @Override
  public final void setBinaryStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    throw Literals.refusal("InputStream");
  }

  @Override
  public final void setCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    throw Literals.refusal("Reader");
  }

  @Override
  public final void setAsciiStream(int index, @Nullable InputStream value) throws SQLException {
    throw Literals.refusal("InputStream");
  }

  @Override
  public final void setBinaryStream(int index, @Nullable InputStream value) throws SQLException {
    throw Literals.refusal("InputStream");
  }

  @Override
  public final void setCharacterStream(int index, @Nullable Reader value) throws SQLException {
    throw Literals.refusal("Reader");
  }

  @Override
  public final void setNCharacterStream(int index, @Nullable Reader value) throws SQLException {
    throw Literals.refusal("Reader");
  }

  @Override
  public final void setClob(int index, @Nullable Reader value) throws SQLException {
    throw Literals.refusal("Reader");
  }

  @Override
  public final void setBlob(int index, @Nullable InputStream value) throws SQLException {
    throw Literals.refusal("InputStream");
  }

  @Override
  public final void setNClob(int index, @Nullable Reader value) throws SQLException {
    throw Literals.refusal("Reader");
  }

  @Override
  public final void setNull(int index, int type) throws SQLException {
    setObject(index, null);
  }

  @Override
  public final void setNull(int index, int type, String typeName) throws SQLException {
    setObject(index, null);
  }

  @Override
  public final void setObject(int index, @Nullable Object value, int type) throws SQLException {
    setObject(index, value == null ? null : TargetTypes.convert(value, type));
  }

  @Override
  public final void setObject(int index, @Nullable Object value, int type, int scale)
      throws SQLException {
    setObject(index, value == null ? null : TargetTypes.convert(value, type, scale));
  }

  @Override
  public final void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
    setObject(index, value, TargetTypes.codeOf(type));
  }

  @Override
  public final void setObject(int index, @Nullable Object value, SQLType type, int scale)
      throws SQLException {
    setObject(index, value, TargetTypes.codeOf(type), scale);
  }
}
