<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.freshet</groupId>
    <artifactId>freshet-parent</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>freshet-adapter</artifactId>
  <description>What the adapters of the open protocols share.</description>

  <properties>
    <module.name>io.freshet.adapter</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.freshet</groupId>
      <artifactId>freshet-core</artifactId>
    </dependency>
  </dependencies>
</project>
