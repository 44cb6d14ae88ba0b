<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.freshet</groupId>
    <artifactId>freshet-parent</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>freshet-distribution</artifactId>
  <description>The command and its manual as a .tar.gz and a .zip.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <!-- Only to have it built first: the archives take the jars in its target/lib. -->
    <dependency>
      <groupId>io.freshet</groupId>
      <artifactId>freshet-cli</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>generate</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="lib" location="${project.basedir}/../cli/target/lib"/>
                <property name="generated" location="${project.build.directory}/archive"/>
                <mkdir dir="${generated}/completion"/>
                <java classname="io.freshet.cli.CompletionScript" fork="true" failonerror="true"
                      jvm="${java.home}/bin/java">
                  <jvmarg value="-cp"/>
                  <jvmarg value="${lib}/*"/>
                  <arg file="${generated}/completion/freshet.bash"/>
                </java>
                <java classname="io.freshet.distribution.Notices" fork="true" failonerror="true"
                      jvm="${java.home}/bin/java" classpath="${project.build.outputDirectory}">
                  <arg file="${lib}"/>
                  <arg file="${project.basedir}/src/main/licences"/>
                  <arg file="${generated}/THIRD-PARTY-NOTICES.txt"/>
                </java>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>archive.xml</descriptor>
              </descriptors>
              <finalName>freshet-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>gnu</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
