name: cdsift_codingscan
description: Find the genes and proteins of a genome or any other assembly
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
        description: An empty list, to find genes; or one model file, whose sliding windows find regions
    - fit:
        type: file
        description: An empty list; or, for a chunk of a genome, the whole genome's fit from cdsift/fitgenome
output:
  regions:
    - - meta:
          type: map
          description: As in the input
      - "*.bed":
          type: file
          description: The coding segments of the genes, or the regions
  gff:
    - - meta:
          type: map
          description: As in the input
      - "*.gff3":
          type: file
          description: The genes, or the regions
  proteins:
    - - meta:
          type: map
          description: As in the input
      - "*.faa":
          type: file
          description: The proteins, unless a model is given
  cds:
    - - meta:
          type: map
          description: As in the input
      - "*.fna":
          type: file
          description: The coding sequences, unless a model is given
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
