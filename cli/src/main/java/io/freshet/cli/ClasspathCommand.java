package io.freshet.cli;

import io.freshet.jdbc.FreshetDriver;
import io.freshet.jms.FreshetConnectionFactory;
import jakarta.jms.ConnectionFactory;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    description = "Print the class path of the JMS client and the JDBC driver.",
    footerHeading = "%nExample:%n",
    footer = "  java -cp \"$(freshet classpath)\" Hello.java")
final class ClasspathCommand implements Subcommand {
  @Override
  public void run(Surroundings surroundings) {
    surroundings.print(
        Stream.of(FreshetConnectionFactory.class, FreshetDriver.class, ConnectionFactory.class)
            .map(ClasspathCommand::location)
            .collect(Collectors.joining(File.pathSeparator, "", "\n")));
  }

  private static String location(Class<?> type) {
    String url = type.getProtectionDomain().getCodeSource().getLocation().toString();
    return Path.of(URI.create(url)).toString();
  }
}
