package io.freshet.jms.internal.url;

/** Helps an error to say which name was given. */
public final class Spelling {
  private static final int MAX_SHOWN_CHARS = 200;

  private Spelling() {}

  /** The name in quotes, short and on one line, so that it can go into a log. */
  public static String quoted(String name) {
    String shown =
        name.length() > MAX_SHOWN_CHARS ? name.substring(0, MAX_SHOWN_CHARS) + "…" : name;
    return '"' + shown.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?") + '"';
  }
}
