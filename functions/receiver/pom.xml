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

  <artifactId>perch-receiver</artifactId>
  <description>Verifies and stores each delivery.</description>

  <dependencies>
    <!-- The receiver looks no one up. -->
    <dependency>
      <groupId>dev.perch</groupId>
      <artifactId>perch-aws</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>com.googlecode.libphonenumber</groupId>
          <artifactId>libphonenumber</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.perch</groupId>
      <artifactId>perch-providers</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
      <exclusions>
        <exclusion>
          <groupId>com.googlecode.libphonenumber</groupId>
          <artifactId>libphonenumber</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.amazonaws</groupId>
      <artifactId>aws-lambda-java-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <!-- Drops the classes that nothing refers to. The worker keeps all, for handlers that use reflection. -->
          <minimizeJar>true</minimizeJar>
          <filters combine.children="append">
            <filter>
              <artifact>software.amazon.awssdk:*</artifact>
              <excludes>
                <!-- The SDK's own warm-up, which Perch does not call, refers to every asynchronous client. -->
                <exclude>META-INF/services/software.amazon.awssdk.core.warmup.*</exclude>
                <!-- Files that are read only by the SDK's own build, by uploads of files, and by GraalVM. -->
                <exclude>**/region/endpoints.json</exclude>
                <exclude>**/mime.types</exclude>
                <exclude>META-INF/native-image/**</exclude>
                <!--
                  A client refers to every call. The receiver administers no table or queue, and only reads secrets.
                  The JVM loads each call's request, response and exceptions to verify the client, so those stay.
                -->
                <exclude>%regex[.*/dynamodb/(model|transform)/[A-Za-z]*(Table|Index|Replica|Backup|Export|Import|Kinesis|AutoScaling|Insights|Policy|Tag|TimeToLive|Statement|BulkOperation|Search|SSE|Throughput|PointInTime|Transact|BatchWrite|Limits)[A-Za-z]*((?&lt;!Exception)[$].*|(?&lt;!Request|Response|Exception|Copier)[.]class)]</exclude>
                <exclude>**/services/*/waiters/**</exclude>
                <exclude>**/services/*/paginators/**</exclude>
                <exclude>%regex[.*/sqs/(model|transform)/(List|Create|DeleteQueue|Purge|Tag|Untag|Add|Remove|Set|Start|Cancel)[A-Za-z]+((Request|Response)[$].*|Marshaller.class)]</exclude>
                <exclude>%regex[.*/secretsmanager/(model|transform)/(?!GetSecretValue|SecretsManager)[A-Za-z]+((Request|Response)[$].*|Marshaller.class)]</exclude>
              </excludes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
