name: cdsift_frametrain
description: Train a frame-aware model
keywords: [cdsift, training, frame]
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
        description: Labelled FASTA from gtf-to-parents, of one species or many
output:
  model:
    - - meta:
          type: map
          description: As in the input
      - "*.json":
          type: file
          description: The model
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
