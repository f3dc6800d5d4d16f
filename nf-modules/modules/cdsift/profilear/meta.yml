name: cdsift_profilear
description: Compute autoregressive and period-3 features
keywords: [cdsift, features, spectrum]
tools:
  - cdsift:
      description: Tell protein-coding from non-coding DNA with no alignment or reading frame
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map with an `id` that is safe in file names
    - sequences:
        type: file
        description: FASTA, FASTQ or unaligned BAM, plain or compressed
output:
  profiles:
    - - meta:
          type: map
          description: As in the input
      - "*.profiles.tsv":
          type: file
          description: A row of features for each sequence or window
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
