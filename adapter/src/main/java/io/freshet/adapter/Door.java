package io.freshet.adapter;

import io.freshet.core.port.ConnectionLink;
import io.freshet.core.port.RefusedException;
import io.freshet.core.session.ClientConnection;
import io.freshet.wire.Address;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One socket's way into the broker. */
public interface Door {
  /** Whether the client's certificate names its user. */
  boolean isCertified();

  /**
   * Checks a login, whose user and password may be empty. The answer, which is null for yes, may
   * come before this returns, and never comes after the socket has closed.
   */
  void logIn(String user, String password, Consumer<@Nullable RefusedException> answer);

  /** Connects as the user who has logged in. A node that does not serve refuses with STOPPING. */
  ClientConnection connect(long key, ConnectionLink link) throws RefusedException;

  /** The URLs of the cluster's leader, if that is another node and is known. */
  List<String> leaderUrls();

  /** Whether a name is one of live data. */
  boolean isLive(Address address);

  /** The connection has ended. The reason is for the log, and is null if the end was orderly. */
  void onLeft(@Nullable String reason);
}
