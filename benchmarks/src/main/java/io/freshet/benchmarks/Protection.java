package io.freshet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A configuration folder that protects a broker in one way, and what a client needs to get in. */
record Protection(Path folder, String listenUrl, String clientOptions) {
  private static final String PASSWORD = "yardstick";

  static Protection tls(String url, Path folder) throws IOException, InterruptedException {
    Path identity = createIdentity(folder);
    Path certificate = folder.resolve("broker.pem");
    keytool(identity, "-exportcert", "-rfc", "-file", certificate.toString());
    write(folder, "freshet.conf", "ssl_server_identity = broker.p12", "ssl_password = " + PASSWORD);
    return new Protection(
        folder, url.replace("tcp://", "ssl://"), "trustedCertificate=" + encode(certificate));
  }

  /**
   * The same kind of key store, protocol and cipher for Artemis, whose client trusts that store.
   */
  static Protection artemisTls(String acceptorUrl, Path folder)
      throws IOException, InterruptedException {
    String store = encode(createIdentity(folder));
    String options =
        "sslEnabled=true&enabledProtocols=TLSv1.3&enabledCipherSuites=TLS_AES_128_GCM_SHA256"
            + "&%1$sStoreType=PKCS12&%1$sStorePath=%2$s&%1$sStorePassword=%3$s";
    return new Protection(
        folder,
        acceptorUrl + "&" + options.formatted("key", store, PASSWORD),
        options.formatted("trust", store, PASSWORD));
  }

  private static Path createIdentity(Path folder) throws IOException, InterruptedException {
    Path identity = Files.createDirectories(folder).resolve("broker.p12");
    keytool(identity, "-genkeypair", "-keyalg", "EC", "-dname", "CN=b", "-ext", "san=ip:127.0.0.1");
    return identity;
  }

  private static String encode(Path file) {
    return URLEncoder.encode(file.toString(), UTF_8).replace("+", "%20");
  }

  private static void keytool(Path store, String... arguments)
      throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(Checkout.jdkTool("keytool")));
    command.addAll(List.of(arguments));
    command.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new RunFailedException("keytool failed. " + output.strip());
    }
  }

  /** The rights take the longest way there is: through a group and a wildcard. */
  static Protection rights(String url, Path folder) throws IOException {
    Files.createDirectories(folder);
    write(folder, "freshet.conf", "authorization = enabled");
    write(folder, "queues.conf", "> secure");
    write(folder, "topics.conf", "> secure", "live.*.> live");
    write(folder, "users.conf", "load:" + PASSWORD + ":");
    write(folder, "groups.conf", "loads:", "  load");
    write(
        folder,
        "acl.conf",
        "QUEUE=> GROUP=loads PERM=send,receive",
        "TOPIC=> GROUP=loads PERM=publish,subscribe");
    return new Protection(folder, url, "user=load&password=" + PASSWORD);
  }

  private static void write(Path folder, String name, String... lines) throws IOException {
    Files.write(folder.resolve(name), List.of(lines));
  }
}
