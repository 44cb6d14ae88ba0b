package io.freshet.jms.internal.jndi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.jms.internal.url.Spelling;
import io.freshet.wire.EditDistance;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import org.jspecify.annotations.Nullable;

/** What a JNDI environment says to Freshet. Keys that are meant for others are passed over. */
public final class Entries {
  private static final List<String> SETTINGS =
      List.of(Context.PROVIDER_URL, Context.SECURITY_PRINCIPAL, Context.SECURITY_CREDENTIALS);

  private static final String EMS_PROTOCOL = "com.tibco.tibjms.naming.security_protocol";
  private static final Pattern EMS_SCHEME = Pattern.compile("(?i)(^|,)\\s*tibjmsnaming://");
  private static final Pattern QUOTED = Pattern.compile("([\"']).*\\1");
  private static final Pattern COMMENTED = Pattern.compile("\\s[#!]");
  private static final int SHORT_WORD_CHARS = 8;

  /** The first part of a key that binds a name. */
  public enum Kind {
    CONNECTION_FACTORY("connectionFactory"),
    XA_CONNECTION_FACTORY("xaConnectionFactory"),
    QUEUE("queue"),
    TOPIC("topic");

    private final String prefix;

    Kind(String prefix) {
      this.prefix = prefix;
    }
  }

  /** {@code key = value}, where the key is the kind's prefix, a dot and the name. */
  public record Entry(Kind kind, String key, String name, String value) {}

  private final List<Entry> bindings = new ArrayList<>();
  private @Nullable String providerUrl;
  private @Nullable String user;
  private @Nullable String password;
  private boolean emsWantsTls;

  public Entries(Map<?, ?> environment) throws ConfigurationException {
    for (Map.Entry<?, ?> entry : environment.entrySet()) {
      if (entry.getKey() instanceof String key) {
        read(trimmed(decoded(key)), entry.getValue());
      }
    }
    bindings.sort(Comparator.comparing(Entry::key));
  }

  public List<Entry> bindings() {
    return bindings;
  }

  /** As a broker URL, even if it was given in EMS's form. */
  public @Nullable String providerUrl() {
    return providerUrl == null
        ? null
        : EMS_SCHEME.matcher(providerUrl).replaceAll(emsWantsTls ? "$1ssl://" : "$1tcp://");
  }

  /** Whether the provider URL was given as {@code tibjmsnaming://}. */
  public boolean isInEmsForm() {
    return providerUrl != null && EMS_SCHEME.matcher(providerUrl).find();
  }

  public @Nullable String user() {
    return user;
  }

  public @Nullable String password() {
    return password;
  }

  /** The error for an entry. It shows no value, because a URL may hold a password. */
  public static ConfigurationException fault(String key, String problem) {
    return new ConfigurationException("The JNDI entry " + Spelling.quoted(key) + " " + problem);
  }

  private void read(String key, Object value) throws ConfigurationException {
    switch (key) {
      case Context.PROVIDER_URL -> providerUrl = plain(key, value);
      case Context.SECURITY_PRINCIPAL -> user = trimmed(text(key, value));
      case Context.SECURITY_CREDENTIALS -> password = text(key, value);
      case EMS_PROTOCOL, Context.SECURITY_PROTOCOL ->
          emsWantsTls |= trimmed(text(key, value)).equalsIgnoreCase("ssl");
      default -> readBinding(key, value);
    }
  }

  private void readBinding(String key, Object value) throws ConfigurationException {
    String[] parts = key.split("\\.", 2);
    for (Kind kind : Kind.values()) {
      if (kind.prefix.equalsIgnoreCase(parts[0])) {
        if (parts.length == 1 || Arrays.asList(parts[1].split("/", -1)).contains("")) {
          throw fault(key, "needs a name with no empty part, as in " + kind.prefix + ".jms/NAME.");
        }
        bindings.add(new Entry(kind, key, parts[1], plain(key, value)));
        return;
      }
    }
    for (Kind kind : Kind.values()) {
      if (parts.length == 2 && isSlipFor(parts[0], kind.prefix)) {
        throw fault(key, "is unknown. Did you mean to start it with \"" + kind.prefix + ".\"?");
      }
    }
    for (String setting : SETTINGS) {
      if (isSlipFor(key, setting)) {
        throw fault(key, "is unknown. Did you mean " + setting + "?");
      }
    }
  }

  /** Strict with short words, since "query" and "logic" may well be somebody else's keys. */
  private static boolean isSlipFor(String given, String known) {
    return EditDistance.between(given, known) <= (known.length() > SHORT_WORD_CHARS ? 2 : 1)
        || Arrays.equals(sortedLetters(given), sortedLetters(known));
  }

  private static int[] sortedLetters(String word) {
    return word.toLowerCase(Locale.ROOT).chars().sorted().toArray();
  }

  /** A URL or a destination's name. A slip here would quietly lead to another destination. */
  private static String plain(String key, Object value) throws ConfigurationException {
    String text = trimmed(text(key, value));
    if (text.isEmpty()) {
      throw fault(key, "has no value. Give it one, or remove it.");
    }
    if (QUOTED.matcher(text).matches()) {
      throw fault(key, "has its value in quotes. Remove them.");
    }
    if (COMMENTED.matcher(text).find()) {
      throw fault(key, "has a comment after its value. Put the comment on a line of its own.");
    }
    return text;
  }

  /** Also drops the no-break spaces of pasted text, and a byte order mark. */
  private static String trimmed(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isBlank(text.charAt(from))) {
      from++;
    }
    while (from < to && isBlank(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  private static boolean isBlank(char character) {
    return Character.isWhitespace(character)
        || Character.isSpaceChar(character)
        || character == '\uFEFF';
  }

  private static String text(String key, Object value) throws ConfigurationException {
    if (value instanceof String text) {
      return decoded(text);
    }
    if (value instanceof char[] characters) {
      return new String(characters);
    }
    if (value instanceof byte[] bytes) {
      return new String(bytes, UTF_8);
    }
    throw fault(key, "is a " + value.getClass().getName() + ". Give a String.");
  }

  /**
   * The JDK reads jndi.properties as ISO 8859-1, and editors save it as UTF-8. As in a resource
   * bundle, what is valid as UTF-8 is taken to be so.
   */
  private static String decoded(String text) {
    if (!ISO_8859_1.newEncoder().canEncode(text)) {
      return text;
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(text.getBytes(ISO_8859_1))).toString();
    } catch (CharacterCodingException notUtf8) {
      return text;
    }
  }
}
