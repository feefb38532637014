<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.perch</groupId>
    <artifactId>perch</artifactId>
    <version>1.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>perch-rig</artifactId>
  <description>Runs template.yaml on the ports in memory. For tests and the simulation alone.</description>

  <dependencies>
    <dependency>
      <groupId>dev.perch</groupId>
      <artifactId>perch-memory</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.perch</groupId>
      <artifactId>perch-template</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
