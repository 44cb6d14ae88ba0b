<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.freshet</groupId>
    <artifactId>freshet-parent</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>freshet-cli</artifactId>
  <description>The freshet command.</description>

  <properties>
    <unpublished>true</unpublished>
    <jline.version>4.6.0</jline.version>
    <maven.build.timestamp.format>yyyy-MM-dd'T'HH:mm:ss.SSSZ</maven.build.timestamp.format>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.freshet</groupId>
      <artifactId>freshet-server</artifactId>
    </dependency>
    <dependency>
      <groupId>io.freshet</groupId>
      <artifactId>freshet-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.freshet</groupId>
      <artifactId>freshet-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-reader</artifactId>
      <version>${jline.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal-jni</artifactId>
      <version>${jline.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.22.0</version>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk-platform-logging</artifactId>
      <version>2.0.20</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Fills target/lib, which bin/freshet runs. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>lib</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="lib" location="${project.build.directory}/lib"/>
                <property name="rehearsal" location="${project.build.directory}/rehearsal"/>
                <!-- Never overwrite a jar: a running broker keeps reading the deleted ones. -->
                <delete file="${lib}/built"/>
                <delete dir="${lib}"/>
                <copy todir="${lib}" flatten="true">
                  <file file="${project.build.directory}/${project.build.finalName}.jar"/>
                  <restrict>
                    <path refid="maven.runtime.classpath"/>
                    <type type="file"/>
                  </restrict>
                </copy>
                <!-- The class archive only speeds up the start, so the build goes on without it. -->
                <delete dir="${rehearsal}"/>
                <java classname="io.freshet.cli.Rehearsal" fork="true" jvm="${java.home}/bin/java"
                      timeout="120000" output="${rehearsal}.log" resultproperty="rehearsed">
                  <jvmarg value="-XX:ArchiveClassesAtExit=${rehearsal}/classes.jsa"/>
                  <jvmarg value="-XX:TieredStopAtLevel=1"/>
                  <jvmarg value="-cp"/>
                  <jvmarg value="${lib}/*"/>
                  <arg value="${rehearsal}"/>
                </java>
                <move file="${rehearsal}/classes.jsa" failonerror="false"
                      tofile="${lib}/classes-${java.specification.version}.jsa"/>
                <delete dir="${rehearsal}"/>
                <!-- Dated from the build's start, so that an edit made during it counts as newer. -->
                <touch file="${lib}/built" datetime="${maven.build.timestamp}"
                       pattern="${maven.build.timestamp.format}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
