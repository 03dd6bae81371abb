<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep-hive-catalog-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>skep-hive-catalog-flink-2.3</artifactId>
  <name>Skep HiveCatalog for Flink 2</name>
  <description>HiveCatalog for Flink 2.0 to 2.3, as one jar for Flink's lib directory.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-sql-parquet</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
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
        <executions>
          <!-- What Flink's sql-client.sh adds to the class path. -->
          <execution>
            <id>sql-client</id>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/sql-client</outputDirectory>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.flink</groupId>
                  <artifactId>flink-sql-client</artifactId>
                  <version>${flink.version}</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.flink</groupId>
                  <artifactId>flink-sql-gateway</artifactId>
                  <version>${flink.version}</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.flink</groupId>
                  <artifactId>flink-python</artifactId>
                  <version>${flink.version}</version>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
