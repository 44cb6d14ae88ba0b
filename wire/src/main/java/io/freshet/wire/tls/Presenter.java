package io.freshet.wire.tls;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Shows an identity to whoever asks. Java's own key managers hold it back from a server that names
 * other issuers, and then neither end can tell a refused certificate from a missing one.
 */
public final class Presenter extends KeyChooser {
  private static final String ALIAS = "identity";

  private final @Nullable Identity identity;
  private volatile boolean asked;

  public Presenter(@Nullable Identity identity) {
    this.identity = identity;
  }

  /** Whether the other end has asked for a certificate. */
  public boolean wasAsked() {
    return asked;
  }

  @Override
  protected @Nullable String choose(String... keyTypes) {
    asked = true;
    return identity != null && Arrays.asList(keyTypes).contains(identity.key().getAlgorithm())
        ? ALIAS
        : null;
  }

  @Override
  public X509Certificate @Nullable [] getCertificateChain(String alias) {
    return identity == null ? null : identity.chain().toArray(X509Certificate[]::new);
  }

  @Override
  public @Nullable PrivateKey getPrivateKey(String alias) {
    return identity == null ? null : identity.key();
  }
}
