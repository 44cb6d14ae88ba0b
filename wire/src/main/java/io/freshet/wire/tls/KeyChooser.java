package io.freshet.wire.tls;

import java.net.Socket;
import java.security.Principal;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** A key manager that chooses by the type of key alone, whichever end it is and whoever asks. */
public abstract class KeyChooser extends X509ExtendedKeyManager {
  /** Returns the alias of a key of one of these types, or null if it has none. */
  protected abstract @Nullable String choose(String... keyTypes);

  @Override
  public final @Nullable String chooseEngineClientAlias(
      String[] keyTypes, Principal[] issuers, SSLEngine engine) {
    return choose(keyTypes);
  }

  @Override
  public final @Nullable String chooseEngineServerAlias(
      String keyType, Principal[] issuers, SSLEngine engine) {
    return choose(keyType);
  }

  @Override
  public final @Nullable String chooseClientAlias(
      String[] keyTypes, Principal[] issuers, Socket socket) {
    return choose(keyTypes);
  }

  @Override
  public final @Nullable String chooseServerAlias(
      String keyType, Principal[] issuers, Socket socket) {
    return choose(keyType);
  }

  @Override
  public final String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
    String alias = choose(keyType);
    return alias == null ? null : new String[] {alias};
  }

  @Override
  public final String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
    return getClientAliases(keyType, issuers);
  }
}
