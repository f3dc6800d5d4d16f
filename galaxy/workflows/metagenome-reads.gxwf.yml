class: GalaxyWorkflow
label: "cdsift: sift a metagenome's paired reads"
doc: Estimate how much of a sample codes, keep the pairs that do, and translate them.
license: MIT
release: "0.1.0"
creator:
  - class: Organization
    name: The cdsift developers
inputs:
  First reads:
    doc: FASTQ, as it came off the sequencer.
    position: {left: 0, top: 0}
    type: data
    format: [fastq, fastq.gz]
  Second reads:
    doc: Their mates, in the same order.
    position: {left: 0, top: 150}
    type: data
    format: [fastq, fastq.gz]
outputs:
  Calls:
    outputSource: Score/scores
  Coding first reads:
    outputSource: Score/kept
  Coding second reads:
    outputSource: Score/kept_mates
  Peptides:
    outputSource: Score/proteins
  Coding share:
    outputSource: Score/multiqc
steps:
  Score:
    doc: Score each pair together, with the sample's own coding share as the prior.
    position: {left: 300, top: 0}
    tool_id: cdsift_coding_score
    tool_version: 0.1.0+galaxy0
    in:
      sequences: First reads
      mates: Second reads
    state:
      transcripts: null  # default
      prior: "auto"
      model: null  # default
      extras: ["kept", "proteins", "multiqc"]
      advanced:
        genetic_code: "auto"  # default
        strand: "both"  # default
        scores_only: false  # default
