<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.freshet</groupId>
    <artifactId>freshet-parent</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>freshet-client-javax</artifactId>
  <description>The JMS provider for javax.jms 2.0, generated from the source of freshet-client.</description>

  <properties>
    <module.name>io.freshet.jms</module.name>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <generated>${project.build.directory}/generated-javax</generated>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.freshet</groupId>
      <artifactId>freshet-wire</artifactId>
    </dependency>
    <dependency>
      <groupId>javax.jms</groupId>
      <artifactId>javax.jms-api</artifactId>
      <version>2.0.1</version>
    </dependency>
    <dependency>
      <groupId>io.freshet</groupId>
      <artifactId>freshet-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${generated}/java</sourceDirectory>
    <resources>
      <resource>
        <directory>${generated}/resources</directory>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>rename</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- Deleting drops the copies of deleted files. Keeping the times saves a compile. -->
                <delete dir="${generated}"/>
                <copy todir="${generated}" encoding="UTF-8" preservelastmodified="true">
                  <fileset dir="${project.basedir}/../client/src/main"/>
                  <filterchain>
                    <replacestring from="jakarta.jms" to="javax.jms"/>
                  </filterchain>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Renaming puts the generated source's imports out of order. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/test/java/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the shaded jar, and keep its old wire classes. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <!-- The jar has its own copy of wire, so it needs no other and cannot clash with a server's. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createSourcesJar>${sources.attached}</createSourcesJar>
              <shadeSourcesContent>true</shadeSourcesContent>
              <artifactSet>
                <includes>
                  <include>io.freshet:freshet-wire</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>io.freshet:freshet-wire</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>io.freshet.wire</pattern>
                  <shadedPattern>io.freshet.jms.internal.wire</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
