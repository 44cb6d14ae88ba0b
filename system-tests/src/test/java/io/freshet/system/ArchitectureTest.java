package io.freshet.system;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.module.ModuleFinder;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Holds the code to the table of modules in docs/architecture.md. */
class ArchitectureTest {
  private static final String WIRE = "io.freshet.wire..";
  private static final String CLIENT = "io.freshet.jms..";
  private static final String LIVE_API = "io.freshet.live";
  private static final String CONVENTIONS = "com.metafluent.jms.common";
  private static final String JDBC = "io.freshet.jdbc";
  private static final String EXPRESSION = "io.freshet.expression..";
  private static final String LOG = "io.freshet.log..";
  private static final String LOG_INTERFACES = "io.freshet.log";
  private static final String CORE = "io.freshet.core..";
  private static final String LIVE = "io.freshet.livedata..";
  private static final String EVENTS = "io.freshet.events..";
  private static final String CLUSTER = "io.freshet.cluster";
  private static final String ADAPTER = "io.freshet.adapter";
  private static final String AMQP = "io.freshet.amqp..";
  private static final String STOMP = "io.freshet.stomp";
  private static final String SERVER = "io.freshet.server..";
  private static final String CLI = "io.freshet.cli..";
  private static final String DEMO = "io.freshet.cli.demo";
  private static final String STARTER = "io.freshet.spring..";
  private static final String EXAMPLES = "io.freshet.examples..";
  private static final String CHECKER = "io.freshet.simulation.check";
  private static final String JMS = "jakarta.jms";

  /** What each module may use, beside itself and the JDK. */
  static final List<Row> TABLE =
      List.of(
          new Row(WIRE),
          new Row(CLIENT, WIRE, JMS),
          new Row(LIVE_API, "io.freshet.jms", CONVENTIONS, JMS),
          new Row(JDBC, "io.freshet.jms", LIVE_API, CONVENTIONS, JMS),
          new Row(EXPRESSION, WIRE),
          new Row(LOG),
          new Row(CLUSTER, LOG, "org.apache.ratis..", "org.slf4j"),
          new Row(CORE, WIRE, EXPRESSION, LOG_INTERFACES, "org.agrona.collections"),
          new Row(LIVE, CORE, WIRE, EXPRESSION, LOG_INTERFACES, "net.sf.jsqlparser.."),
          new Row(
              EVENTS,
              CORE,
              WIRE,
              "org.agrona.collections",
              "org.apache.lucene..",
              "org.slf4j",
              "com.fasterxml.jackson.core.."),
          new Row(ADAPTER, CORE, WIRE, "org.agrona.collections"),
          new Row(
              AMQP, ADAPTER, CORE, WIRE, "org.apache.qpid.protonj2..", "org.agrona.collections"),
          new Row(
              STOMP,
              ADAPTER,
              CORE,
              WIRE,
              "io.netty..",
              "com.fasterxml.jackson.core..",
              "org.agrona.collections"),
          new Row(
              SERVER,
              ADAPTER,
              AMQP,
              STOMP,
              CLUSTER,
              EVENTS,
              LIVE,
              CORE,
              WIRE,
              EXPRESSION,
              LOG,
              "io.netty..",
              "io.micrometer..",
              "io.prometheus.metrics.model..",
              "org.agrona..",
              "org.slf4j",
              "com.fasterxml.jackson.core.."),
          new Row(
              CLI,
              "io.freshet.server",
              "io.freshet.server.internal.admin",
              "io.freshet.server.internal.config",
              "io.freshet.server.internal.data",
              "io.freshet.server.internal.runtime",
              "io.freshet.server.internal.security",
              "io.freshet.server.internal.tls",
              "io.freshet.core.rules",
              "io.freshet.events.message",
              CLIENT,
              WIRE,
              JMS,
              LIVE_API,
              JDBC,
              CONVENTIONS,
              "org.apache.commons.csv",
              "org.apache.commons.io..",
              "picocli",
              "org.HdrHistogram",
              "org.jline..",
              "org.slf4j",
              "ch.qos.logback..",
              "com.fasterxml.jackson.."),
          new Row(
              DEMO,
              "io.freshet.server",
              "io.freshet.jms",
              LIVE_API,
              CONVENTIONS,
              JMS,
              "com.fasterxml.jackson.core"),
          new Row(
              STARTER,
              "io.freshet.jms",
              JMS,
              "org.springframework..",
              "org.messaginghub.pooled.jms"),
          new Row(CHECKER),
          new Row(EXAMPLES, "io.freshet.jms", LIVE_API, CONVENTIONS, JMS));

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.freshet");

  private static final Set<String> JDK_PACKAGES =
      ModuleFinder.ofSystem().findAll().stream()
          .flatMap(module -> module.descriptor().packages().stream())
          .collect(Collectors.toSet());

  /** JSpecify's annotations are not needed at run time. */
  private static final DescribedPredicate<JavaClass> ALWAYS_ALLOWED =
      describe(
          "are in the JDK or JSpecify",
          type ->
              JDK_PACKAGES.contains(type.getPackageName())
                  || type.getPackageName().equals("org.jspecify.annotations"));

  @ParameterizedTest
  @FieldSource("TABLE")
  void aModuleUsesOnlyWhatItsRowNames(Row row) {
    classes()
        .that()
        .resideInAPackage(row.module())
        .should()
        .onlyDependOnClassesThat(
            ALWAYS_ALLOWED
                .or(resideInAnyPackage(row.module()))
                .or(resideInAnyPackage(row.uses().toArray(String[]::new))))
        .check(PRODUCT);
  }

  @Test
  void everyModuleHasARow() {
    classes()
        .should()
        .resideInAnyPackage(TABLE.stream().map(Row::module).toArray(String[]::new))
        .check(PRODUCT);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(PRODUCT.stream().map(JavaClass::getPackage).distinct())
        .filteredOn(each -> !each.isAnnotatedWith("org.jspecify.annotations.NullMarked"))
        .isEmpty();
  }

  @Test
  void theCoreHasNoSocketFileOrThread() {
    noClasses()
        .that()
        .resideInAnyPackage(CORE, LIVE, EXPRESSION)
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "(javax?\\.net|java\\.nio\\.(channels|file)|java\\.util\\.concurrent)\\..*"
                + "|java\\.io\\.(RandomAccess)?File.*"
                + "|java\\.lang\\.(Thread|Process|Runtime$).*|java\\.util\\.Timer.*")
        .check(PRODUCT);
  }

  @Test
  void theCoreHasNoClock() {
    noClasses()
        .that()
        .resideInAnyPackage(CORE, LIVE, EXPRESSION)
        .should()
        .accessTargetWhere(describe("it reads a clock", ArchitectureTest::readsAClock))
        .check(PRODUCT);
  }

  private static boolean readsAClock(JavaAccess<?> access) {
    return (access.getTargetOwner().getName() + "#" + access.getName())
        .matches(
            "java\\.lang\\.System#(currentTimeMillis|nanoTime)"
                + "|java\\.time\\.(.*#now|(Clock|InstantSource)#.*)"
                + "|java\\.util\\.(Date|.*Calendar)#.*");
  }

  /** A module's packages, and the others that it may use. */
  record Row(String module, List<String> uses) {
    Row(String module, String... uses) {
      this(module, List.of(uses));
    }
  }
}
