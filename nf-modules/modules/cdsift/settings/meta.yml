name: cdsift_settings
description: Check an experiment's settings, and fill in the defaults
keywords: [cdsift, settings, experiment]
tools:
  - cdsift:
      description: Tell protein-coding from non-coding DNA with no alignment or reading frame
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map with an `id` that is safe in file names
    - given:
        type: map
        description: The keys and values of an experiment's YAML file
output:
  settings:
    - - meta:
          type: map
          description: As in the input
      - "*.json":
          type: file
          description: Every setting of the experiment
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
