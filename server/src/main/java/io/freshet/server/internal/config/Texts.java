package io.freshet.server.internal.config;

import io.freshet.wire.EditDistance;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;

/** Makes what somebody wrote fit to compare, and to show in a finding. */
final class Texts {
  private static final int MAX_SHOWN_CHARS = 200;
  private static final int MAX_SLIP_EDITS = 2;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Texts() {}

  static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** It must not reach a terminal or a log as more than text. */
  static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }

  static String shown(String text) {
    return printable(
        text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text);
  }

  static String quoted(String text) {
    return '"' + shown(text) + '"';
  }

  /** Asks after the known name that is a slip away, or is empty. It starts with a space. */
  static String suggestion(String given, Collection<String> known) {
    String question = "";
    int fewest = MAX_SLIP_EDITS + 1;
    for (String name : known) {
      if (Math.abs(name.length() - given.length()) < fewest) {
        int edits = EditDistance.between(given, name);
        if (edits < fewest) {
          fewest = edits;
          question = " Did you mean " + name + "?";
        }
      }
    }
    return question;
  }
}
