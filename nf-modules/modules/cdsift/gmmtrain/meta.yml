name: cdsift_gmmtrain
description: Train and cross-validate Gaussian mixtures on feature tables
keywords: [cdsift, training, mixture]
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
        description: Labelled feature tables, to be joined on id
    - base_models:
        type: file
        description: A list, perhaps empty, of the bamm-train models behind those tables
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
