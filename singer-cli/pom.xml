<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.singer4j</groupId>
    <artifactId>singer4j</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>singer-cli</artifactId>
  <description>singer, the runner</description>

  <properties>
    <launcher.main>dev.singer4j.runner.Singer</launcher.main>
    <launcher.name>singer</launcher.name>
    <launcher.extra>${launcher.duckdb}</launcher.extra>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>singer-sdk</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>tap-orders-sim</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>tap-csv</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>tap-rest</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>tap-sql</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>target-jsonl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>target-sqlite</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>target-duckdb</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>target-postgres</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.samskivert</groupId>
      <artifactId>jmustache</artifactId>
    </dependency>
  </dependencies>
</project>
