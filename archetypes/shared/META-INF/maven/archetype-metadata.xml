<?xml version="1.0" encoding="UTF-8"?>
<archetype-descriptor xmlns="https://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.1.0" name="@project.artifactId@">
  <requiredProperties>
    <requiredProperty key="className">
      <defaultValue>@main.class@</defaultValue>
    </requiredProperty>
  </requiredProperties>
  <fileSets>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/main/java</directory>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/test/java</directory>
    </fileSet>
    <fileSet filtered="true" encoding="UTF-8">
      <directory>src/main/sh</directory>
    </fileSet>
    <!-- On JDK 24 and later, this keeps Maven 3.8 from warning about its own use of Unsafe. -->
    <fileSet encoding="UTF-8">
      <directory>.mvn</directory>
    </fileSet>
  </fileSets>
</archetype-descriptor>
