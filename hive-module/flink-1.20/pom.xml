<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep-hive-module-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>skep-hive-module-flink-1.20</artifactId>
  <name>Skep HiveModule for Flink 1.20</name>
  <description>HiveModule for Flink 1.20, as one jar for Flink's lib directory.</description>

  <properties>
    <flink.version>1.20.1</flink.version>
    <flink.line>1.20</flink.line>
  </properties>

  <dependencies>
    <!-- Only so that the catalog is built first. The tests put its jar beside this one. -->
    <dependency>
      <groupId>dev.skep</groupId>
      <artifactId>skep-hive-catalog-flink-1.20</artifactId>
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
                      <artifactId>flink-orc</artifactId>
                      <version>${flink.version}</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.orc</groupId>
                      <artifactId>orc-core</artifactId>
                      <version>1.5.6</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.orc</groupId>
                      <artifactId>orc-shims</artifactId>
                      <version>1.5.6</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.hive</groupId>
                      <artifactId>hive-storage-api</artifactId>
                      <version>2.6.0</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>com.google.protobuf</groupId>
                      <artifactId>protobuf-java</artifactId>
                      <version>2.5.0</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>commons-lang</groupId>
                      <artifactId>commons-lang</artifactId>
                      <version>2.6</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>io.airlift</groupId>
                      <artifactId>aircompressor</artifactId>
                      <version>2.0.2</version>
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
