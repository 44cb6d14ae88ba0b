package io.freshet.wire;

import java.util.List;

/** The names and codes of live data, as publishers and subscribers see them. */
public final class Live {
  public static final String TYPE_PROPERTY = "JMS_METAFLUENT_MSG_TYPE";
  public static final String STATE_PROPERTY = "JMS_METAFLUENT_STATE";
  public static final String TEXT_PROPERTY = "JMS_METAFLUENT_TEXT";
  public static final String ID_PROPERTY = "JMS_METAFLUENT_ID";
  public static final String NEXT_ID_PROPERTY = "JMS_METAFLUENT_NEXT_ID";
  public static final String PREV_ID_PROPERTY = "JMS_METAFLUENT_PREV_ID";
  public static final String SYNC_PROPERTY = "JMS_METAFLUENT_SYNC";
  public static final String KEY_PROPERTY = "JMS_FRESHET_KEY";
  public static final String CONFLATED_PROPERTY = "JMS_FRESHET_CONFLATED";
  public static final String KEEP_PROPERTY = "JMS_FRESHET_KEEP";

  /** The names under which subscribers get only what the broker says, never a publisher's value. */
  public static final List<String> PROPERTIES =
      List.of(
          TYPE_PROPERTY,
          ID_PROPERTY,
          PREV_ID_PROPERTY,
          NEXT_ID_PROPERTY,
          KEY_PROPERTY,
          STATE_PROPERTY,
          TEXT_PROPERTY,
          SYNC_PROPERTY,
          CONFLATED_PROPERTY,
          KEEP_PROPERTY);

  /** What a subscriber sees as the neighbour of a stream that is first or last. */
  public static final long END = -1;

  public static final int IMAGE = 1;
  public static final int UPDATE = 2;
  public static final int STATUS = 3;
  public static final int STREAM_UPDATE = 4;
  public static final int CORRECTION = 5;
  public static final int RESET = 6;

  public static final int OK = 1;
  public static final int STALE = 2;
  public static final int INVALID = 3;
  public static final int DENIED = 4;
  public static final int CLOSED = 5;

  /** In a frame, stands for no stream: the collection itself, a single stream, or an end. */
  public static final long NO_STREAM = 0;

  /** The longest name of a list of keys, in bytes of UTF-8. */
  public static final int MAX_KEY_LIST_BYTES = 64 * 1024;

  /** Starts a topic's name that is a statement of SQL, whose result stays up to date. */
  public static final String QUERY_PREFIX = "sql:";

  /** The same, for the result at one moment. */
  public static final String ONCE_PREFIX = "sql-once:";

  /** The longest statement, in bytes of UTF-8. */
  public static final int MAX_QUERY_BYTES = 64 * 1024;

  private Live() {}

  public static boolean isQuery(Address address) {
    return !address.isQueue()
        && (address.name().startsWith(QUERY_PREFIX) || address.name().startsWith(ONCE_PREFIX));
  }

  /** Whether a stream in this state gets no more values. */
  public static boolean ends(int state) {
    return state >= INVALID;
  }
}
