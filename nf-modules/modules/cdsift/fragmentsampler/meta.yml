name: cdsift_fragmentsampler
description: Draw non-overlapping labelled fragments
keywords: [cdsift, sampling, fragments]
tools:
  - cdsift:
      description: Tell protein-coding from non-coding DNA with no alignment or reading frame
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map with an `id` that is safe in file names
    - parents:
        type: file
        description: Labelled FASTA, or a list of a coding and a non-coding FASTA file
output:
  fragments:
    - - meta:
          type: map
          description: As in the input
      - "*.fragments.fa":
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
