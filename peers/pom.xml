<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Not a child of Skep's parent, whose versions would override those that each peer was released with. -->
  <groupId>dev.skep</groupId>
  <artifactId>skep-peers</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>Released programs that the tests and the benchmark run. Each module copies one's class path to its target/lib.</description>

  <modules>
    <module>apache-hms-3.1.3</module>
    <module>apache-hms-4.0.1</module>
    <module>apache-flink-connector</module>
    <module>file-systems</module>
    <module>flink</module>
    <module>flink-lakehouse</module>
    <module>hadoop-client</module>
    <module>hive-2.3.10</module>
    <module>hive-3.1.3</module>
    <module>hive-4.0.1</module>
    <module>iceberg-rest-1.11.0</module>
    <module>kafka</module>
    <module>spark-3.5</module>
    <module>spark-4.1</module>
    <module>trino</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
