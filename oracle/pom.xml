<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>segspec</groupId>
  <artifactId>oracle</artifactId>
  <version>0</version>

  <properties>
    <lucene.version>9.12.3</lucene.version>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-core</artifactId>
      <version>${lucene.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.10.1</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- This version also updates the indexes of earlier ones. -->
    <profile>
      <id>backward</id>
      <activation>
        <property>
          <name>lucene.version</name>
          <value>10.5.1</value>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.apache.lucene</groupId>
          <artifactId>lucene-backward-codecs</artifactId>
          <version>${lucene.version}</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>

  <build>
    <directory>../target/oracle/${lucene.version}</directory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <release>17</release>
          <failOnWarning>true</failOnWarning>
          <!-- One source serves all versions, so it calls what the later ones deprecate. -->
          <compilerArgument>-Xlint:all,-deprecation</compilerArgument>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
