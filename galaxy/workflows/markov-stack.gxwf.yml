class: GalaxyWorkflow
label: "cdsift: stack Markov chains on exons and introns"
doc: Train nine binary abstraction Markov chains on whole exons and introns, and stack them with AMI.
license: MIT
release: "0.1.0"
creator:
  - class: Organization
    name: The cdsift developers
inputs:
  Genome:
    doc: The assembly.
    type: data
    format: [fasta, fasta.gz]
  Annotation:
    doc: GTF or GFF3 for the same assembly.
    type: data
    format: [gtf, gff3, gff, gff3.gz]
  Bases a class:
    doc: How much sequence to draw.
    type: int
    default: 6000000
  Seed:
    doc: The same seed gives the same result.
    type: int
    default: 1
outputs:
  Model:
    outputSource: Stack/model
  Metrics:
    outputSource: Report/metrics
  Figures:
    outputSource: Report/figures
  Report page:
    outputSource: Report/report
steps:
  Label:
    doc: Cut the genome into labelled segments.
    tool_id: cdsift_gtf_to_parents
    tool_version: 0.1.0+galaxy0
    in:
      genome|fasta: Genome
      annotation: Annotation
    state:
      genome:
        source: history
      classes: [coding, intron]
  Sample:
    doc: Draw whole exons and introns.
    tool_id: cdsift_fragment_sampler
    tool_version: 0.1.0+galaxy0
    in:
      source|parents: Label/parents
      draw|bases: Bases a class
      advanced|seed: Seed
    state:
      source:
        kind: parents
      draw:
        kind: whole
  Chains:
    doc: Train a chain of order 5 for each scheme.
    tool_id: cdsift_bamm_train
    tool_version: 0.1.0+galaxy0
    in:
      labelled: Sample/fragments
      advanced|seed: Seed
    state:
      scheme: [ba1, ba2, ba3, ba4, ap3, splicing, gt, dup, yr]
      order: 5
  Describe:
    doc: Compute average mutual information.
    tool_id: cdsift_profile_eami
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
    state:
      profile: ami
  Stack:
    doc: Train a cubic SVM on the chains' out-of-fold scores and the profiles.
    tool_id: cdsift_svm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: Chains/scores
      more_tables: Describe/profiles
      base_model: Chains/model
      advanced|seed: Seed
    state:
      kernel: poly
  Report:
    doc: Compare the stack with each chain.
    tool_id: cdsift_roc_report
    tool_version: 0.1.0+galaxy0
    in:
      tables: Stack/scores
      more_tables: Chains/scores
