<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.singer4j</groupId>
    <artifactId>singer4j</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>distribution</artifactId>
  <description>Packs dist into a relocatable archive</description>

  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>tap-orders-sim</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>tap-rest</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>tap-csv</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>tap-sql</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.singer4j</groupId>
      <artifactId>singer-cli</artifactId>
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
      <groupId>dev.singer4j</groupId>
      <artifactId>conformance-tests</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- The cache suits only this folder and this JDK, so it is left out. -->
                <tar destfile="${dist.dir}/singer4j-${project.version}.tar.gz" compression="gzip" longfile="posix">
                  <tarfileset dir="${dist.dir}" prefix="singer4j-${project.version}" includes="bin/*,libexec/*" filemode="755"/>
                  <tarfileset dir="${dist.dir}" prefix="singer4j-${project.version}" includes="lib/*"/>
                  <tarfileset dir="${root.dir}" prefix="singer4j-${project.version}" includes="LICENSE,README.md,docs/**"/>
                </tar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
