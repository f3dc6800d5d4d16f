name: cdsift_rocreport
description: Measure accuracy and write a report
keywords: [cdsift, roc, report]
tools:
  - cdsift:
      description: Tell protein-coding from non-coding DNA with no alignment or reading frame
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map with an `id` that is safe in file names
    - tables:
        type: file
        description: Labelled score tables; or, with a reference, scans as GFF3, GTF, BED or bedGraph
    - profiles:
        type: file
        description: A list, perhaps empty, of AMI profile tables whose centroids to draw
    - reference:
        type: file
        description: An empty list; or a genome and its annotation, if the tables are scans
output:
  metrics:
    - - meta:
          type: map
          description: As in the input
      - "*/metrics.tsv":
          type: file
          description: A row for each model, species and length
  html:
    - - meta:
          type: map
          description: As in the input
      - "*/report.html":
          type: file
          description: The self-contained report
  multiqc:
    - - meta:
          type: map
          description: As in the input
      - "*/metrics_mqc.json":
          type: file
          description: The metrics for MultiQC
  figures:
    - - meta:
          type: map
          description: As in the input
      - "*/*.png":
          type: file
          description: The figures
  matrix:
    - - meta:
          type: map
          description: As in the input
      - "*/matrix.tsv":
          type: file
          description: The cross-species matrix
  genes:
    - - meta:
          type: map
          description: As in the input
      - "*/genes.tsv":
          type: file
          description: How many genes were found, if the tables are GFF3 or GTF
  versions:
    - - "${task.process}":
          type: string
          description: The process
      - cdsift:
          type: string
          description: The tool
      - version:
          type: eval
          description: Its version
