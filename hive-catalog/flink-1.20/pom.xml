<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep-hive-catalog-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>skep-hive-catalog-flink-1.20</artifactId>
  <name>Skep HiveCatalog for Flink 1.20</name>
  <description>HiveCatalog for Flink 1.20, as one jar for Flink's lib directory.</description>

  <properties>
    <flink.version>1.20.1</flink.version>
    <flink.line>1.20</flink.line>
    <optional.jars>flink-parquet,parquet-hadoop,parquet-column,parquet-common,parquet-encoding,parquet-format-structures,parquet-jackson,commons-pool,zstd-jni</optional.jars>
  </properties>

  <dependencies>
    <!-- The parts of flink-sql-parquet. -->
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-parquet</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
      <version>1.13.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
