<!-- The oldest Nextflow that the pipeline supports. Later 24.10 releases lack some dependencies on Maven Central. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>cdsift</groupId>
  <artifactId>engine</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nextflow</artifactId>
      <version>24.10.0</version>
    </dependency>
  </dependencies>
</project>
