name: cdsift_gtftoparents
description: Cut an annotated genome into labelled segments
keywords: [cdsift, annotation, genome]
tools:
  - cdsift:
      description: Tell protein-coding from non-coding DNA with no alignment or reading frame
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map with an `id` that is safe in file names
    - genome:
        type: file
        description: FASTA. `meta.species`, if set, labels the segments
    - annotation:
        type: file
        description: GTF or GFF3
output:
  parents:
    - - meta:
          type: map
          description: As in the input
      - "*.parents.fa":
          type: file
          description: Labelled FASTA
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
