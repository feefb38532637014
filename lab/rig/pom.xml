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
    <dependency>
      <groupId>dev.perch</groupId>
      <artifactId>perch-receiver</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.perch</groupId>
      <artifactId>perch-reconciler</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.perch</groupId>
      <artifactId>perch-audit</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.perch</groupId>
      <artifactId>perch-bird-simulator</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.standardwebhooks</groupId>
      <artifactId>standardwebhooks</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>
</project>
