<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep-peers</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>skep-peer-spark-3.5</artifactId>
  <packaging>pom</packaging>
  <description>Spark 3.5 with Iceberg. Its Hive jars also serve as Apache's metastore 2.3.9.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.12</artifactId>
      <version>3.5.10</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
      <version>1.12.0</version>
    </dependency>
  </dependencies>
</project>
