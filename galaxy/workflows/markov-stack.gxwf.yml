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
    position: {left: 0, top: 0}
    type: data
    format: [fasta, fasta.gz]
  Annotation:
    doc: GTF or GFF3 for the same assembly.
    position: {left: 0, top: 120}
    type: data
    format: [gtf, gff3, gff, gff3.gz]
  Bases a class:
    doc: How much sequence to draw.
    position: {left: 0, top: 240}
    type: int
    default: 6000000
  Match lengths:
    doc: Turn this off only to repeat the paper. The model then learns length, and the report shows what length alone tells.
    position: {left: 0, top: 360}
    type: boolean
    default: true
  Seed:
    doc: The same seed gives the same result.
    position: {left: 0, top: 480}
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
    position: {left: 300, top: 0}
    tool_id: cdsift_gtf_to_parents
    tool_version: 0.1.0+galaxy0
    in:
      genome|fasta: Genome
      annotation: Annotation
    state:
      genome:
        source: "history"
      species: null  # default
      classes: ["coding", "intron"]
      advanced:
        protocol: "default"  # default
  Sample:
    doc: Draw whole exons and introns.
    position: {left: 600, top: 0}
    tool_id: cdsift_fragment_sampler
    tool_version: 0.1.0+galaxy0
    in:
      source|parents: Label/parents
      draw|bases: Bases a class
      draw|match_lengths: Match lengths
      advanced|seed: Seed
    state:
      source:
        kind: "parents"
      draw:
        kind: "whole"
        count: 2000  # default
        min_length: 45  # default
        frame: "random"  # default
      advanced:
        classes: null  # default
        species: null  # default
        min_groups: 0  # default
  Chains:
    doc: Train a chain of order 5 for each scheme.
    position: {left: 900, top: 0}
    tool_id: cdsift_bamm_train
    tool_version: 0.1.0+galaxy0
    in:
      labelled: Sample/fragments
      advanced|seed: Seed
    state:
      scheme: ["ba1", "ba2", "ba3", "ba4", "ap3", "splicing", "gt", "dup", "yr"]
      scheme_files: null  # default
      order: 5
      advanced:
        window: 1  # default
        step: 1  # default
        classes: null  # default
        name: null  # default
        folds: 5  # default
  Describe:
    doc: Compute average mutual information.
    position: {left: 900, top: 420}
    tool_id: cdsift_profile_eami
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
    state:
      profile: "ami"
      advanced:
        min_lag: 1  # default
        max_lag: 16  # default
  Stack:
    doc: Train a cubic SVM on the chains' out-of-fold scores and the profiles.
    position: {left: 1200, top: 0}
    tool_id: cdsift_svm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: Chains/scores
      more_tables: Describe/profiles
      base_model: Chains/model
      advanced|seed: Seed
    state:
      classifier: "svm"  # default
      kernel: "poly"
      advanced:
        best: null  # default
        cost: null  # default
        classes: null  # default
        name: null  # default
        folds: 5  # default
  Report:
    doc: Compare the stack with each chain.
    position: {left: 1500, top: 0}
    tool_id: cdsift_roc_report
    tool_version: 0.1.0+galaxy0
    in:
      tables: Stack/scores
      more_tables: Chains/scores
    state:
      profiles: null  # default
      scan:
        genome: null  # default
        annotation: null  # default
      advanced:
        title: null  # default
        threshold: null  # default
        classes: null  # default
