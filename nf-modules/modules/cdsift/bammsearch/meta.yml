name: cdsift_bammsearch
description: Find a binary abstraction scheme
keywords: [cdsift, search, markov]
tools:
  - cdsift:
      description: Tell protein-coding from non-coding DNA with no alignment or reading frame
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map with an `id` that is safe in file names
    - labelled:
        type: file
        description: Labelled FASTA from fragment-sampler
output:
  scheme:
    - - meta:
          type: map
          description: As in the input
      - "*.yaml":
          type: file
          description: The scheme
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
