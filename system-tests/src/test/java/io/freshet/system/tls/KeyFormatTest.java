package io.freshet.system.tls;

import static io.freshet.system.fixture.Certified.BOUNCY_CASTLE;
import static io.freshet.system.fixture.Certified.pem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.server.ConfigurationException;
import io.freshet.server.FreshetServer;
import io.freshet.system.fixture.Certified;
import jakarta.jms.JMSSecurityException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaMiscPEMGenerator;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file is used by the broker and by the client. */
class KeyFormatTest extends WithTls {
  private static final String PASSWORD = "hunter2";
  private static final Map<String, Certified> BY_ALGORITHM =
      Map.of(
          "EC", BROKER,
          "RSA", AUTHORITY.request("rsa").keys(Certified.newKeys("RSA")).signed(),
          "Ed25519", AUTHORITY.request("ed").keys(Certified.newKeys("Ed25519")).signed());

  private Path keyFile(Certified owner, String format) throws Exception {
    PrivateKey key = owner.keys().getPrivate();
    return switch (format) {
      case "PKCS12", "JKS" -> owner.keyStoreFile(folder, format, PASSWORD, AUTHORITY);
      case "der" -> Files.write(folder.resolve("key.der"), key.getEncoded());
      case "pkcs8" -> pem(folder, new JcaPKCS8Generator(key, null));
      case "pkcs8-aes" -> pkcs8(key, PKCS8Generator.AES_256_CBC, PKCS8Generator.PRF_HMACSHA256);
      case "pkcs8-des3" -> pkcs8(key, PKCS8Generator.DES3_CBC, PKCS8Generator.PRF_HMACSHA1);
      case "pkcs8-v1" -> pkcs8(key, PKCS8Generator.PBE_SHA1_3DES, PKCS8Generator.PRF_HMACSHA1);
      case "pkcs8-sha3" -> pkcs8(key, PKCS8Generator.AES_256_CBC, PKCS8Generator.PRF_HMACSHA3_256);
      case "traditional" -> pem(folder, key);
      default -> {
        var cipher = new JcePEMEncryptorBuilder(format).setProvider(BOUNCY_CASTLE);
        yield pem(folder, new JcaMiscPEMGenerator(key, cipher.build(PASSWORD.toCharArray())));
      }
    };
  }

  private Path pkcs8(PrivateKey key, ASN1ObjectIdentifier cipher, AlgorithmIdentifier hash)
      throws Exception {
    var encryptor =
        new JceOpenSSLPKCS8EncryptorBuilder(cipher)
            .setProvider(BOUNCY_CASTLE)
            .setPRF(hash)
            .setPassword(PASSWORD.toCharArray());
    return pem(folder, new JcaPKCS8Generator(key, encryptor.build()));
  }

  @ParameterizedTest
  @CsvSource({
    "RSA, pkcs8",
    "EC, pkcs8",
    "Ed25519, pkcs8",
    "RSA, pkcs8-aes",
    "EC, pkcs8-des3",
    "EC, pkcs8-v1",
    "RSA, traditional",
    "EC, traditional",
    "RSA, DES-EDE3-CBC",
    "RSA, AES-128-CBC",
    "EC, AES-256-CBC",
    "EC, der"
  })
  void aKeyMayBeInAFileOfItsOwn(String algorithm, String format) throws Exception {
    Certified owner = BY_ALGORITHM.get(algorithm);
    Path key = keyFile(owner, format);
    identity = owner.certificateFile(folder);
    startRequiringCertificates("ssl_server_key = " + key, "ssl_password = " + PASSWORD);

    assertWorks(connect(url("identity=" + identity + "," + key, "identityPassword=" + PASSWORD)));
  }

  @Test
  void threeLinesOfATibemsdConfAreEnough() throws Exception {
    Files.write(
        folder.resolve("tibemsd.conf"),
        List.of(
            "listen = ssl://127.0.0.1:0",
            "ssl_server_identity = " + folder.relativize(BROKER.certificateFile(folder)),
            "ssl_server_key = " + folder.relativize(keyFile(BROKER, "pkcs8"))));

    server =
        FreshetServer.builder()
            .configFolder(folder)
            .dataFolder(folder.resolve("data"))
            .set("http", "off")
            .start();

    assertThat(server.url()).startsWith("ssl://");
    assertWorks(connect(server.url() + "?trustedCertificate=" + authority));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PKCS12", "JKS"})
  void aKeyStoreIsAWholeIdentity(String type) throws Exception {
    identity = keyFile(BY_ALGORITHM.get("RSA"), type);
    startRequiringCertificates("ssl_password = " + PASSWORD);

    assertWorks(connect(url("identity=" + identity, "identityPassword=" + PASSWORD)));
  }

  @Test
  void onePemFileMayHoldItAllInAnyOrderAsAnEditorSavedIt() throws Exception {
    String text =
        "\uFEFFBag Attributes\n    localKeyID: 01\n"
            + Files.readString(keyFile(BROKER, "AES-256-CBC"))
            + Files.readString(pem(folder, AUTHORITY.certificate(), BROKER.certificate()));
    Files.writeString(identity, text.strip().replaceAll("\r?\n", " \r\n"), UTF_8);
    startRequiringCertificates("ssl_password = " + PASSWORD);

    assertWorks(connect(url("identity=" + identity, "identityPassword=" + PASSWORD)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"pkcs8-aes", "pkcs8-v1", "AES-128-CBC", "PKCS12"})
  void aWrongOrMissingPasswordIsNamedAndNeverShown(String format) throws Exception {
    Path key = keyFile(BROKER, format);
    String files = "identity=" + identity + "," + key;

    assertThatThrownBy(() -> start("ssl_server_key = " + key, "ssl_password = hunter3"))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll(key + " does not open with the password", "Correct ssl_password")
        .hasMessageNotContaining("hunter");
    assertThatThrownBy(() -> start("ssl_server_key = " + key))
        .hasMessageContaining(key + " is encrypted. Give its password as ssl_password");
    start();
    assertThatThrownBy(() -> connect(url(files, "identityPassword=hunter3")))
        .isInstanceOf(JMSSecurityException.class)
        .hasMessageContainingAll(key + " does not open", "Correct identityPassword")
        .hasMessageNotContaining("hunter");
  }

  @ParameterizedTest
  @ValueSource(strings = {"EC", "RSA", "Ed25519"})
  void aKeyMustMatchItsCertificate(String algorithm) throws Exception {
    Path key = keyFile(BY_ALGORITHM.get(algorithm), "pkcs8");
    identity = ANN.certificateFile(folder);

    assertThatThrownBy(() -> start("ssl_server_key = " + key))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll(key + " holds a key that does not match", "CN=ann");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          missing     | does not exist
          folder      | is not a file
          empty       | is not PEM, DER or PKCS#12
          huge        | over the limit of 4 MiB
          certificate | holds no private key. Write identity=CERTIFICATE_FILE,KEY_FILE
          key         | holds no certificate
          two         | holds 2 private keys
          cut         | line with no END
          damaged     | holds a damaged certificate
          sha3        | Convert it with "openssl pkcs8 -topk8"
          """)
  void anUnusableFileIsNamedBeforeAnythingIsContacted(String kind, String expected)
      throws Exception {
    String whole = Files.readString(identity);
    Path file =
        switch (kind) {
          case "missing" -> folder.resolve("missing.pem");
          case "folder" -> folder;
          case "empty" -> Files.writeString(identity, "");
          case "huge" -> Files.write(identity, new byte[5 << 20]);
          case "certificate" -> authority;
          case "key" -> keyFile(BROKER, "pkcs8");
          case "two" -> Files.writeString(identity, whole + whole);
          case "cut" -> Files.writeString(identity, whole.substring(0, whole.length() - 40));
          case "damaged" -> Files.writeString(identity, whole.replaceFirst("\nMII.{61}", ""));
          default -> keyFile(BROKER, "pkcs8-sha3");
        };

    assertThatThrownBy(() -> connect("ssl://127.0.0.1:1?identity=" + file))
        .isInstanceOf(JMSSecurityException.class)
        .hasMessageContainingAll("identity=" + file, expected);
  }
}
