name: cdsift_codingscore
description: Score sequences as coding or non-coding
keywords: [cdsift, coding, classification]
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
        description: >-
          FASTA, FASTQ or unaligned BAM, plain or compressed; or the two files of paired reads; or, if meta.on_genome
          is true, a genome and a GTF of its transcripts
    - models:
        type: file
        description: A list of model files; if it is empty, the bundled model
output:
  scores:
    - - meta:
          type: map
          description: As in the input
      - "*.scores.tsv":
          type: file
          description: A row for each sequence
  coding:
    - - meta:
          type: map
          description: As in the input
      - "*.fna":
          type: file
          description: The records called coding, if ext.args has --coding-fasta
  proteins:
    - - meta:
          type: map
          description: As in the input
      - "*.faa":
          type: file
          description: Their translations, if ext.args has --proteins
  cds:
    - - meta:
          type: map
          description: As in the input
      - "*.cds.fa":
          type: file
          description: Their coding sequences, if ext.args has --cds
  gff:
    - - meta:
          type: map
          description: As in the input
      - "*.gff3":
          type: file
          description: Their genes, if ext.args has --gff
  kept:
    - - meta:
          type: map
          description: As in the input
      - "*.kept*":
          type: file
          description: The records called coding, in the input's format, if ext.args has --kept
  discarded:
    - - meta:
          type: map
          description: As in the input
      - "*.discarded*":
          type: file
          description: The other records, if ext.args has --discarded
  multiqc:
    - - meta:
          type: map
          description: As in the input
      - "*_mqc.json":
          type: file
          description: The sample's coding share, if ext.args has --multiqc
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
