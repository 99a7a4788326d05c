<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.singer4j</groupId>
    <artifactId>singer4j</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>target-duckdb</artifactId>
  <description>Loads Singer streams into DuckDB</description>

  <properties>
    <launcher.main>dev.singer4j.duckdb.DuckDbTarget</launcher.main>
    <launcher.extra>${launcher.duckdb}</launcher.extra>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>singer-sdk</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>${duckdb.version}</version>
      <classifier>nolib</classifier>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>native-library</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <condition property="duckdb.os" value="macos" else="linux">
                  <os family="mac"/>
                </condition>
                <condition property="duckdb.arch" value="arm64" else="amd64">
                  <os arch="aarch64"/>
                </condition>
                <copy file="${org.duckdb:duckdb_jdbc:jar:nolib}" todir="${dist.dir}/lib"/>
                <unzip src="${org.duckdb:duckdb_jdbc:jar}" dest="${dist.dir}/lib">
                  <patternset includes="libduckdb_java.so_${duckdb.os}_${duckdb.arch}"/>
                </unzip>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
