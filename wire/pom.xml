<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.freshet</groupId>
    <artifactId>freshet-parent</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>freshet-wire</artifactId>
  <description>The encoding of a message and of the native protocol's frames.</description>

  <properties>
    <module.name>io.freshet.wire</module.name>
  </properties>
</project>
