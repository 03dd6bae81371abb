<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep-hive-module-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>skep-hive-module-flink-2.3</artifactId>
  <name>Skep HiveModule for Flink 2</name>
  <description>HiveModule for Flink 2.0 to 2.3, as one jar for Flink's lib directory.</description>

  <dependencies>
    <!-- Only so that the catalog is built first. The tests put its jar beside this one. -->
    <dependency>
      <groupId>dev.skep</groupId>
      <artifactId>skep-hive-catalog-flink-2.3</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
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
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Jars that only the slow tests need, and so only a build that sets left.out. -->
    <profile>
      <id>slow</id>
      <activation>
        <property>
          <name>left.out</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <!-- What a user adds for Flink's own ORC format. -->
              <execution>
                <id>orc</id>
                <phase>pre-integration-test</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/orc</outputDirectory>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.apache.flink</groupId>
                      <artifactId>flink-sql-orc</artifactId>
                      <version>${flink.version}</version>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
