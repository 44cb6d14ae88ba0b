package io.freshet.core.session;

import io.freshet.core.backlog.Capacity;
import io.freshet.core.backlog.Costs;
import io.freshet.core.backlog.Services;
import io.freshet.core.live.LiveData;
import io.freshet.core.port.ConnectionLink;
import io.freshet.core.port.RefusedException;
import io.freshet.core.routing.Destinations;
import io.freshet.core.routing.Identity;
import io.freshet.core.rules.Login;
import io.freshet.wire.ErrorCode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The open connections, each on one link at most, and the client ids that they hold. */
public final class Connections {
  /** What every connection and session works with. */
  public record Shared(
      Services services,
      Destinations destinations,
      CreditPool creditPool,
      SendMarks marks,
      Branches branches,
      Gates gates,
      LiveData live) {}

  private static final int ALONE = -1;

  final Keys keys = new Keys();

  private final Shared shared;
  private final Map<Long, ClientConnection> byKey = new LinkedHashMap<>();

  /** How many connections have each, or {@link #ALONE}. */
  private final Map<String, Integer> clientIds = new HashMap<>();

  private @Nullable ClientConnection own;

  public Connections(Shared shared) {
    this.shared = shared;
  }

  public ClientConnection connect(long clientKey, int epoch, Login login, ConnectionLink link)
      throws RefusedException {
    if (!shared.services().rules().access().admits(login)) {
      throw new RefusedException(
          ErrorCode.NOT_AUTHORIZED, "The broker requires a login. Give a valid user and password.");
    }
    long key = keys.of(login.user(), clientKey);
    ClientConnection older = byKey.get(key);
    if (older != null) {
      if (epoch <= older.epoch) {
        throw new RefusedException(ErrorCode.ILLEGAL_STATE, "The connection has a newer link.");
      }
      older.dismiss(ErrorCode.ILLEGAL_STATE, "The connection has resumed on a newer link.");
    }
    shared.services().capacity().check(Capacity.Kind.CONNECTION); // Its older link has made room.
    Capacity.Lease lease =
        shared.services().capacity().take(Capacity.Kind.CONNECTION, Costs.CONNECTION_BYTES);
    ClientConnection connection =
        new ClientConnection(this, shared, key, epoch, login, link, lease);
    byKey.put(key, connection);
    shared.destinations().temporaries().onLinkRestored(key);
    return connection;
  }

  /** Opens the broker's own connection, which is not among {@link #all}. There is one at most. */
  public ClientConnection connectOwn(ConnectionLink link) {
    own =
        new ClientConnection(
            this,
            shared,
            0,
            0,
            new Login(Identity.OWN_CLIENT_ID, false),
            link,
            shared.services().capacity().takeUncounted(0));
    own.assume(Identity.OWN_CLIENT_ID);
    return own;
  }

  /** Opens a connection that is not among {@link #all}. The caller closes it in the same turn. */
  public ClientConnection visit(long key, String user, ConnectionLink link) {
    return new ClientConnection(
        this,
        shared,
        keys.of(user, key),
        0,
        new Login(user, true),
        link,
        shared.services().capacity().takeUncounted(0));
  }

  public void dismissAll(ErrorCode code, String text) {
    if (own != null) {
      own.dismiss(code, text);
    }
    all().forEach(connection -> connection.dismiss(code, text));
  }

  public int count() {
    return byKey.size();
  }

  public List<ClientConnection> all() {
    return List.copyOf(byKey.values());
  }

  void claimClientId(String clientId, boolean alone) throws RefusedException {
    int holders = clientIds.getOrDefault(clientId, 0);
    if (holders == ALONE || (alone && holders != 0)) {
      throw new RefusedException(
          ErrorCode.INVALID_CLIENT_ID,
          "Another connection has the client id \""
              + clientId
              + "\". Close it, or use another id.");
    }
    clientIds.put(clientId, alone ? ALONE : holders + 1);
  }

  void onEnded(Identity identity) {
    if (identity.isOwn()) {
      own = null;
    }
    byKey.remove(identity.connectionKey());
    clientIds.computeIfPresent(
        identity.clientId(), (id, holders) -> holders > 1 ? holders - 1 : null);
  }
}
