name: cdsift_split
description: Split sequences into FASTA files for parallel jobs
keywords: [cdsift, split, fasta]
tools:
  - cdsift:
      description: Tell protein-coding from non-coding DNA with no alignment or reading frame
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map with an `id` that is safe in file names
    - sequences:
        type: file
        description: FASTA, FASTQ or unaligned BAM, plain or compressed
output:
  chunks:
    - - meta:
          type: map
          description: As in the input
      - "chunks/*.fa":
          type: file
          description: FASTA files whose names sort in input order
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
