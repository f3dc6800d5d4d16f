class: GalaxyWorkflow
label: "cdsift: find the proteins of a transcriptome"
doc: Sort assembled transcripts into coding and non-coding, and find their coding sequences.
license: MIT
release: "0.1.0"
creator:
  - class: Organization
    name: The cdsift developers
inputs:
  Transcripts:
    doc: FASTA, as from Trinity. They may lie on either strand.
    position: {left: 0, top: 0}
    type: data
    format: [fasta, fasta.gz]
outputs:
  Calls:
    outputSource: Score/scores
  Proteins:
    outputSource: Score/proteins
  CDS:
    outputSource: Score/cds
  Genes:
    outputSource: Score/gff
  Non-coding transcripts:
    outputSource: Score/discarded
steps:
  Score:
    doc: Call each transcript, and find the CDS of those that code.
    position: {left: 300, top: 0}
    tool_id: cdsift_coding_score
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Transcripts
    state:
      mates: null  # default
      transcripts: null  # default
      prior: "0.5"  # default
      model: null  # default
      extras: ["discarded", "proteins", "cds", "gff"]
      advanced:
        genetic_code: "auto"  # default
        strand: "both"  # default
        scores_only: false  # default
