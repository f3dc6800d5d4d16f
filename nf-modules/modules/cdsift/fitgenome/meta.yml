name: cdsift_fitgenome
description: Fit the gene finder to a genome once, for the jobs that scan its chunks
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
output:
  fit:
    - - meta:
          type: map
          description: As in the input
      - "*.fit.json":
          type: file
          description: What was learned, for cdsift/codingscan with the same ext.args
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
