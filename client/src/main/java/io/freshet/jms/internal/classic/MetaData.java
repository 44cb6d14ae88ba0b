package io.freshet.jms.internal.classic;

import io.freshet.wire.MessageFormat;
import jakarta.jms.ConnectionMetaData;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The versions of the specification and of this client. */
final class MetaData implements ConnectionMetaData {
  /** Only a jar has a manifest to take the version from. */
  private static final String VERSION =
      Objects.requireNonNullElse(
          MetaData.class.getPackage().getImplementationVersion(), "0.0-unpackaged");

  /** This source is also built against the older API, as freshet-client-javax. */
  private static final boolean JAVAX = ConnectionMetaData.class.getName().startsWith("javax.");

  static final String AGENT = "freshet-jms/" + VERSION;

  @Override
  public String getJMSVersion() {
    return getJMSMajorVersion() + "." + getJMSMinorVersion();
  }

  @Override
  public int getJMSMajorVersion() {
    return JAVAX ? 2 : 3;
  }

  @Override
  public int getJMSMinorVersion() {
    return JAVAX ? 0 : 1;
  }

  @Override
  public String getJMSProviderName() {
    return "Freshet";
  }

  @Override
  public String getProviderVersion() {
    return VERSION;
  }

  @Override
  public int getProviderMajorVersion() {
    return versionPart(1);
  }

  @Override
  public int getProviderMinorVersion() {
    return versionPart(2);
  }

  /** An application that repackages this jar may put any version in the manifest. */
  private static int versionPart(int group) {
    Matcher numbers = Pattern.compile("(\\d{1,9})\\.(\\d{1,9})").matcher(VERSION);
    return numbers.lookingAt() ? Integer.parseInt(numbers.group(group)) : 0;
  }

  @Override
  public Enumeration<String> getJMSXPropertyNames() {
    return Collections.enumeration(
        List.of(
            MessageFormat.GROUP_PROPERTY,
            MessageFormat.GROUP_SEQUENCE_PROPERTY,
            MessageFormat.DELIVERY_COUNT_PROPERTY));
  }
}
