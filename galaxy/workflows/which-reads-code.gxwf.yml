class: GalaxyWorkflow
label: "cdsift: which of my reads code?"
doc: Call reads, contigs or transcripts from any species with the ready model.
license: MIT
release: "0.1.0"
creator:
  - class: Organization
    name: The cdsift developers
inputs:
  Sequences:
    doc: FASTA, FASTQ or unaligned BAM.
    position: {left: 0, top: 0}
    type: data
    format: [fasta, fasta.gz, fastq, fastq.gz, unsorted.bam]
outputs:
  Calls:
    outputSource: Score/scores
  Coding sequences:
    outputSource: Score/records
  Translations:
    outputSource: Score/proteins
steps:
  Score:
    doc: Call each sequence, and extract and translate those that code.
    position: {left: 300, top: 0}
    tool_id: cdsift_coding_score
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sequences
    state:
      mates: null  # default
      transcripts: null  # default
      prior: "0.5"  # default
      model: null  # default
      extras: ["records", "proteins"]
      advanced:
        genetic_code: "auto"  # default
        strand: "both"  # default
        scores_only: false  # default
