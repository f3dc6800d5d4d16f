name: cdsift_bammtrain
description: Train and cross-validate binary abstraction Markov models
keywords: [cdsift, training, markov]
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
    - schemes:
        type: file
        description: A list, perhaps empty, of scheme files. Built-in schemes go in ext.args
output:
  model:
    - - meta:
          type: map
          description: As in the input
      - "*.json":
          type: file
          description: The model
  scores:
    - - meta:
          type: map
          description: As in the input
      - "*.cv.tsv":
          type: file
          description: Out-of-fold scores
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
