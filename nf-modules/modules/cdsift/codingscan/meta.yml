name: cdsift_codingscan
description: Locate coding regions along long sequences
keywords: [cdsift, genome, annotation]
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
        description: FASTA, plain or compressed
    - model:
        type: file
        description: One model file, or an empty list for the bundled model
output:
  regions:
    - - meta:
          type: map
          description: As in the input
      - "*.bed":
          type: file
          description: The coding regions
  gff:
    - - meta:
          type: map
          description: As in the input
      - "*.gff3":
          type: file
          description: The same as GFF3, if ext.args has --gff
  track:
    - - meta:
          type: map
          description: As in the input
      - "*.bedgraph":
          type: file
          description: Window scores, if ext.args has --track
  plot:
    - - meta:
          type: map
          description: As in the input
      - "*.png":
          type: file
          description: One locus, if ext.args has --plot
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
